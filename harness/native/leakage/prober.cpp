/* One fixed-against-random experiment on a netlist, with a run in each bit of a word.
 * lwcbench/measure/leakage/cores.py is the other end.
 *
 * It reads numbers from the file "plan". It writes "t", with the rank test's, the chi-squared test's
 * and the width of a probe too wide for either, for each step and probe. Then it prints "done" with
 * the output of the first run; or else it prints why not. A step is a cycle, or half of one if a
 * flip-flop takes the falling edge.
 *
 * Nets are numbered with the constants first, then the other stable signals (inputs and flip-flops),
 * and then the gates in an order in which they can be worked out. */
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "probes.h"
#include "random.h"

namespace {

using Numbers = std::vector<uint32_t>;

// clang-format off
enum Pin {
    RESET, PDI_VALID, PDI_DATA, SDI_VALID, SDI_DATA, DO_READY, RDI_VALID, RDI_DATA, PDI_READY,
    SDI_READY, DO_VALID, DO_DATA, DO_LAST, RDI_READY, PIN_COUNT
};
// clang-format on
enum GateKind { NOT, AND, OR, XOR, MUX };
enum Source { CLEAR, SHARED, VARIED, OUTPUT }; /* of a byte of input */

const size_t MOST_RUNS_AT_ONCE = 16384; /* of each group */
const unsigned BLOCK_WORDS = 16, RESET_CYCLES = 2, QUIET_CYCLES = 2, MOST_CYCLES = 20000;

struct Plan {
    uint32_t traces, seed, has_masks, varies, reset_level, operations, shares, key_shares, stable;
    Numbers gates;      /* kind and three inputs */
    Numbers flip_flops; /* output, input, whether on the falling edge, first value */
    Numbers pins[PIN_COUNT];
    Numbers streams[2]; /* of PDI and SDI: for each byte its source, value and index */
    std::vector<Numbers> probes;
} plan;

struct Score {
    float rank = NAN;
    ChiSquared table;
    float excess_width = 0;
};

std::vector<Score> scores;
uint64_t random_state;

[[noreturn]] void give_up(const char *why) {
    puts(why);
    exit(EXIT_SUCCESS);
}

void read_plan() {
    std::ifstream file("plan");
    const auto read_list = [&file](Numbers &list) {
        size_t count = 0;
        file >> count;
        list.resize(count);
        for (uint32_t &number : list)
            file >> number;
    };
    size_t probe_count = 0;
    file >> plan.traces >> plan.seed >> plan.has_masks >> plan.varies >> plan.reset_level >>
        plan.operations >> plan.shares >> plan.key_shares >> plan.stable >> probe_count;
    plan.probes.resize(probe_count);
    read_list(plan.gates);
    read_list(plan.flip_flops);
    std::for_each(plan.pins, plan.pins + PIN_COUNT, read_list);
    std::for_each(plan.streams, plan.streams + 2, read_list);
    std::for_each(plan.probes.begin(), plan.probes.end(), read_list);
    if (!file)
        abort();
}

/* So many runs of each group, from reset to the last status. */
class Batch {
  public:
    Batch(size_t runs, bool is_first)
        : runs(runs), words(2 * std::max<size_t>(RANK_WORDS, (runs + 1023) / 1024 * BLOCK_WORDS)),
          is_first(is_first), now(plan.stable), before(plan.stable), changed(plan.stable),
          nets(BLOCK_WORDS * (plan.stable + plan.gates.size() / 4)) {
        for (Signal &signal : now)
            signal.lanes.assign(words, 0);
        set(1, true);
        for (size_t i = 0; i < plan.flip_flops.size(); i += 4) {
            set(plan.flip_flops[i], plan.flip_flops[i + 3]);
            has_falling_edge |= plan.flip_flops[i + 2];
            watched.push_back(plan.flip_flops[i + 1]);
        }
        for (unsigned pin = PDI_READY; pin < PIN_COUNT; pin++) {
            first_watched[pin] = watched.size();
            watched.insert(watched.end(), plan.pins[pin].begin(), plan.pins[pin].end());
        }
        results.assign(watched.size(), Lanes(words));
        before = now;
    }

    /* Returns the output of the first run. */
    std::vector<uint8_t> play() {
        size_t at[2] = {0, 0};
        bool offers[2] = {false, false};
        drive(DO_READY, true);
        drive(RDI_VALID, true);
        refresh_randomness();
        for (unsigned cycle = 0, statuses = 0; statuses < plan.operations; cycle++) {
            if (cycle == MOST_CYCLES)
                give_up("long");
            drive(RESET, (cycle < RESET_CYCLES) == plan.reset_level);
            for (unsigned port = 0; port < 2; port++) {
                if (!offers[port] && cycle >= RESET_CYCLES + QUIET_CYCLES)
                    offers[port] = offer(port, at[port]);
                drive(port ? SDI_VALID : PDI_VALID, offers[port]);
            }
            if (has_falling_edge) {
                step();
                clock(true);
            }
            step();
            offers[0] &= !control(PDI_READY);
            offers[1] &= !control(SDI_READY);
            if (cycle >= RESET_CYCLES && control(DO_VALID)) {
                take_output();
                statuses += control(DO_LAST);
            }
            if (control(RDI_READY))
                refresh_randomness();
            clock(false);
        }
        std::vector<uint8_t> first_run(output.size() / 8);
        for (size_t bit = 0; bit < output.size(); bit++)
            first_run[bit / 8] |= (output[bit][0] & 1) << bit % 8;
        return first_run;
    }

  private:
    void set(uint32_t net, bool value) {
        now[net].lanes.assign(words, value ? UINT64_MAX : 0);
    }

    void drive(Pin pin, bool value) {
        for (uint32_t net : plan.pins[pin])
            set(net, value);
    }

    Lanes mask() {
        Lanes lanes(words);
        for (uint64_t &word : lanes)
            word = plan.has_masks ? next_random(&random_state) : 0;
        return lanes;
    }

    void refresh_randomness() {
        for (uint32_t net : plan.pins[RDI_DATA])
            now[net].lanes = mask();
    }

    /* A varied bit is the same wherever it comes, as in the nonce of both operations. */
    Lanes bit_of(const uint32_t byte[3], unsigned bit) {
        const uint32_t source = byte[0], value = byte[1], index = byte[2];
        if (source == OUTPUT)
            return output[8 * index + bit];
        Lanes lanes(words, value >> bit & 1 ? UINT64_MAX : 0);
        uint64_t state = input_seed + (uint64_t{8 * index + bit} << 40);
        for (size_t i = words / 2; source == VARIED && plan.varies && i < words; i++)
            lanes[i] = next_random(&state);
        return lanes;
    }

    /* False if there is no next word, or if it is output that has yet to come. */
    bool offer(unsigned port, size_t &at) {
        const Numbers &stream = plan.streams[port], &pin = plan.pins[port ? SDI_DATA : PDI_DATA];
        const unsigned shares = port ? plan.key_shares : plan.shares, bits = pin.size() / shares;
        if (at == stream.size())
            return false;
        for (size_t i = at; i < at + 3 * bits / 8; i += 3)
            if (stream[i] == OUTPUT && 8 * stream[i + 2] >= output.size())
                return false;
        for (unsigned bit = 0; bit < bits; bit++) {
            const uint32_t *byte = &stream[at + 3 * ((bits - 1 - bit) / 8)];
            Lanes first = bit_of(byte, bit % 8);
            for (unsigned share = 0; share + 1 < shares; share++) {
                Lanes &lanes = now[pin[share * bits + bit]].lanes;
                lanes = byte[0] == CLEAR ? Lanes(words) : mask();
                for (size_t i = 0; i < words; i++)
                    first[i] ^= lanes[i];
            }
            now[pin[(shares - 1) * bits + bit]].lanes = first;
        }
        at += 3 * bits / 8;
        return true;
    }

    void take_output() {
        const unsigned bits = plan.pins[DO_DATA].size() / plan.shares;
        for (unsigned at = 0; at < bits; at++) {
            const unsigned bit = bits - 8 - at / 8 * 8 + at % 8;
            Lanes &lanes = output.emplace_back(words);
            for (unsigned share = 0; share < plan.shares; share++)
                for (size_t i = 0; i < words; i++)
                    lanes[i] ^= results[first_watched[DO_DATA] + share * bits + bit][i];
        }
    }

    bool control(Pin pin) {
        if (plan.pins[pin].empty())
            return false;
        const Lanes &lanes = results[first_watched[pin]];
        if (std::any_of(lanes.begin(), lanes.end(), [&](uint64_t w) { return w != -(lanes[0] & 1); }))
            give_up("path");
        return lanes[0] & 1;
    }

    void evaluate() {
        const size_t block_bytes = BLOCK_WORDS * sizeof(uint64_t);
        for (size_t at = 0; at < words; at += BLOCK_WORDS) {
            uint64_t *out = nets.data();
            for (; out < &nets[BLOCK_WORDS * plan.stable]; out += BLOCK_WORDS)
                memcpy(out, &now[(out - nets.data()) / BLOCK_WORDS].lanes[at], block_bytes);
            for (size_t gate = 0; gate < plan.gates.size(); gate += 4, out += BLOCK_WORDS)
                work_out(&plan.gates[gate], out);
            for (size_t i = 0; i < watched.size(); i++)
                memcpy(&results[i][at], &nets[BLOCK_WORDS * watched[i]], block_bytes);
        }
    }

    void work_out(const uint32_t gate[4], uint64_t *__restrict out) {
        const uint64_t *a = &nets[BLOCK_WORDS * gate[1]], *b = &nets[BLOCK_WORDS * gate[2]];
        const uint64_t *select = &nets[BLOCK_WORDS * gate[3]];
        const uint32_t kind = gate[0];
        for (unsigned i = 0; i < BLOCK_WORDS; i++)
            out[i] = kind == NOT   ? ~a[i]
                     : kind == AND ? a[i] & b[i]
                     : kind == OR  ? a[i] | b[i]
                     : kind == XOR ? a[i] ^ b[i]
                                   : a[i] ^ ((a[i] ^ b[i]) & select[i]);
    }

    void clock(bool is_falling) {
        for (size_t i = 0; i < plan.flip_flops.size(); i += 4)
            if (plan.flip_flops[i + 2] == is_falling)
                now[plan.flip_flops[i]].lanes = results[i / 4];
    }

    /* With glitches, a probe sees every stable signal that feeds it; with transitions, also what
     * those were a step before. If none has changed, the last step's test has covered it. */
    void step() {
        evaluate();
        for (size_t net = 0; net < plan.stable; net++)
            if ((changed[net] = now[net].lanes != before[net].lanes))
                now[net].settle();
        scores.resize(std::max(scores.size(), ++steps * plan.probes.size()));
        Score *score = &scores[(steps - 1) * plan.probes.size()];
        for (const Numbers &probe : plan.probes)
            test(probe, *score++);
        for (size_t net = 0; net < plan.stable; net++)
            if (changed[net])
                before[net] = now[net];
        /* The harness takes this as the sign of progress. */
        std::ofstream("progress", std::ios::app) << '.';
    }

    void test(const Numbers &probe, Score &score) {
        bool is_new = false;
        seen.clear();
        for (uint32_t net : probe)
            if (now[net].varies) {
                seen.push_back(&now[net]);
                is_new |= changed[net];
            }
        if (!is_new)
            return;
        const size_t with_glitches = seen.size();
        for (uint32_t net : probe)
            if (changed[net] && before[net].varies)
                seen.push_back(&before[net]);
        const size_t width = seen.size();
        if (is_first) {
            seen.resize(std::min<size_t>(width, MOST_RANKED));
            score.rank = rank_test(seen);
        }
        bool is_whole = width <= MOST_TABULATED && chi_squared_test(seen, runs, score.table);
        if (!is_whole && with_glitches < width && with_glitches <= MOST_TABULATED) {
            seen.resize(with_glitches);
            chi_squared_test(seen, runs, score.table);
        }
        if (!is_whole)
            score.excess_width = width;
    }

    const size_t runs, words;
    const bool is_first;
    const uint64_t input_seed = next_random(&random_state);
    bool has_falling_edge = false;
    size_t steps = 0, first_watched[PIN_COUNT] = {};
    std::vector<Signal> now, before;
    std::vector<uint8_t> changed;
    Lanes nets; /* all of them, for one block of runs */
    Numbers watched; /* the inputs of the flip-flops, and then the output pins */
    std::vector<Lanes> results, output;
    std::vector<Signal *> seen;
};

} // namespace

int main() {
    read_plan();
    random_state = uint64_t{plan.seed} << 32;
    /* The statistics of independent batches add up, so memory does not grow with the traces. */
    const size_t runs = (plan.traces + 1) / 2, batches = (runs + MOST_RUNS_AT_ONCE - 1) / MOST_RUNS_AT_ONCE;
    std::vector<uint8_t> output;
    for (size_t batch = 0; batch < batches; batch++)
        output = Batch((runs + batch) / batches, batch == 0).play();

    std::ofstream file("t", std::ios::binary);
    for (const Score &score : scores) {
        const float row[] = {score.rank, score.table.freedom ? score.table.t() : NAN, score.excess_width};
        file.write(reinterpret_cast<const char *>(row), sizeof row);
    }
    printf("done ");
    for (uint8_t byte : output)
        printf("%02x", byte);
    puts("");
    return file.flush() ? EXIT_SUCCESS : EXIT_FAILURE;
}
