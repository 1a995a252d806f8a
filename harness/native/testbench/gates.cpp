/*
 * core.h for a netlist, as a graph of AND gates and inverters. It reads two files.
 *
 *   graph  in the ASCII form of AIGER. Its latches take a step at each level of the clock.
 *   pins   numbers: a CoreShape, the level of reset, and then for each of `enum Pin` a count and
 *          that many literals, the least significant bit first
 *
 * While it records, it counts for each of NETS the cycles in which it has changed, and those in
 * which it was 1. The file "activity" gets the number of cycles, and then those pairs.
 */
#include "core.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <vector>

namespace {

// clang-format off
enum Pin {
    CLOCK, RESET, PDI_VALID, PDI_DATA, SDI_VALID, SDI_DATA, DO_READY, FDI_VALID, FDI_DATA,
    FDO_READY, PDI_READY, SDI_READY, DO_VALID, DO_DATA, DO_LAST, FDI_READY, FDO_VALID, FDO_DATA,
    RDI_VALID, RDI_DATA, RDI_READY, NETS, PIN_COUNT
};
// clang-format on

struct Gate {
    uint32_t output, left, right;
};

struct Latch {
    uint32_t output, input, first;
    uint8_t next;
};

struct Activity {
    uint64_t changes, ones;
    uint8_t last;
};

std::vector<uint8_t> values; /* by literal: twice a variable, and 1 more for its inverse */
std::vector<Gate> gates;
std::vector<Latch> latches;
std::vector<uint32_t> pins[PIN_COUNT];
std::vector<Activity> activity;
bool reset_level, is_recording;
uint64_t recorded_cycles;

void set(uint32_t literal, bool value) {
    values[literal] = value;
    values[literal ^ 1] = !value;
}

void read_graph() {
    std::ifstream file("graph");
    std::string line, format;
    size_t variables = 0, inputs = 0, latch_count = 0, outputs = 0, gate_count = 0;
    file >> format >> variables >> inputs >> latch_count >> outputs >> gate_count;
    for (size_t i = 0; i <= inputs; i++)
        getline(file, line);
    latches.resize(latch_count);
    for (Latch &latch : latches) {
        getline(file, line);
        std::istringstream(line) >> latch.output >> latch.input >> latch.first;
    }
    for (size_t i = 0; i < outputs; i++)
        getline(file, line);
    gates.resize(gate_count);
    for (Gate &gate : gates)
        file >> gate.output >> gate.left >> gate.right;
    if (!file)
        abort();
    values.resize(2 * variables + 2);
}

CoreShape read_files() {
    read_graph();
    std::ifstream file("pins");
    CoreShape shape = {};
    file >> shape.word_bytes >> shape.key_word_bytes >> shape.has_do_last >> shape.shares >> shape.key_shares >> shape.random_bits >> reset_level;
    for (std::vector<uint32_t> &pin : pins) {
        size_t count = 0;
        file >> count;
        pin.resize(count);
        for (uint32_t &literal : pin)
            file >> literal;
    }
    if (!file)
        abort();
    activity.resize(pins[NETS].size());
    return shape;
}

void drive(Pin pin, const uint8_t *word) {
    for (size_t bit = 0; bit < pins[pin].size(); bit++)
        if (pins[pin][bit] > 1)
            set(pins[pin][bit], word[bit / 8] >> bit % 8 & 1);
}

void drive(Pin pin, const Word &word) {
    drive(pin, word.data());
}

Word sample(Pin pin) {
    Word word = {};
    for (size_t bit = 0; bit < pins[pin].size(); bit++)
        word[bit / 8] |= values[pins[pin][bit]] << bit % 8;
    return word;
}

void settle(bool clock) {
    drive(CLOCK, Word{clock});
    uint8_t *const value = values.data();
    for (const Gate &gate : gates) {
        const uint8_t both = value[gate.left] & value[gate.right];
        value[gate.output] = both;
        value[gate.output + 1] = !both;
    }
}

void step() {
    for (Latch &latch : latches)
        latch.next = values[latch.input];
    for (const Latch &latch : latches)
        set(latch.output, latch.next);
}

void count_activity() {
    recorded_cycles += is_recording;
    for (size_t i = 0; i < activity.size(); i++) {
        const uint8_t value = values[pins[NETS][i]];
        activity[i].changes += is_recording & (value ^ activity[i].last);
        activity[i].ones += is_recording & value;
        activity[i].last = value;
    }
}

} // namespace

const CoreShape core_shape = read_files();

/* Whatever the start, registers hold what the netlist gives them, or else 0. */
void core_power_up(uint32_t) {
    for (uint32_t literal = 0; literal < values.size(); literal += 2)
        set(literal, false);
    for (const Latch &latch : latches)
        set(latch.output, latch.first == 1);
}

CoreOutputs core_cycle(const CoreInputs &inputs) {
    drive(RESET, Word{inputs.reset == reset_level});
    drive(PDI_VALID, Word{inputs.pdi_valid});
    drive(PDI_DATA, inputs.pdi_data);
    drive(SDI_VALID, Word{inputs.sdi_valid});
    drive(SDI_DATA, inputs.sdi_data);
    drive(DO_READY, Word{inputs.do_ready});
    drive(FDI_VALID, Word{inputs.fdi_valid});
    drive(FDI_DATA, inputs.fdi_data);
    drive(FDO_READY, Word{inputs.fdo_ready});
    drive(RDI_VALID, Word{inputs.rdi_valid});
    drive(RDI_DATA, inputs.rdi_data);
    /* A masked core may take its inputs at the falling edge. */
    if (core_shape.shares > 1) {
        settle(true);
        step();
    }
    settle(false);
    count_activity();

    CoreOutputs outputs = {};
    outputs.pdi_ready = sample(PDI_READY)[0];
    outputs.sdi_ready = sample(SDI_READY)[0];
    outputs.do_valid = sample(DO_VALID)[0];
    outputs.do_data = sample(DO_DATA);
    outputs.do_last = sample(DO_LAST)[0];
    outputs.fdi_ready = sample(FDI_READY)[0];
    outputs.fdo_valid = sample(FDO_VALID)[0];
    outputs.rdi_ready = sample(RDI_READY)[0];
    outputs.fdo_data = sample(FDO_DATA);

    step();
    settle(true);
    step();
    return outputs;
}

void core_record() {
    is_recording = true;
}

void core_flush() {
    std::ofstream file("activity");
    file << recorded_cycles << '\n';
    for (const Activity &net : activity)
        file << net.changes << ' ' << net.ones << '\n';
}
