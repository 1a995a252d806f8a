/*
 * Plays words to a core's PDI and SDI ports and records what comes from DO. It knows the handshake
 * and where an operation ends, and judges nothing; lwcbench/targets/core/playing.py is the other
 * end.
 *
 *     simulator OPERATIONS RESULTS IDLE_LIMIT PACE [FIRST LAST]
 *
 * OPERATIONS holds an OperationHead, PDI bytes and SDI bytes for each operation. RESULTS gets a
 * ResultHead and DO bytes for each, up to the first that does not end well. Input comes in
 * shares, and output and transcript have the shares of each word combined.
 *
 * The operations FIRST to LAST are recorded, and end the run. The file "transcript" gets a line for
 * each of their cycles: the operation, reset, and then valid, ready and data of PDI, SDI and DO.
 */
#include "../leakage/random.h"
#include "core.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

namespace {

using Bytes = std::vector<uint8_t>;

struct OperationHead {
    uint32_t power_up; /* 0 to go on with the same core, else what core_power_up takes */
    uint32_t stall_seed;
    uint32_t pdi_bytes, sdi_bytes, most_output_bytes;
};

struct Operation {
    OperationHead head;
    Bytes pdi, sdi;
};

enum Ending : uint32_t { DONE, IDLE, TOO_MUCH_OUTPUT, UNASKED_OUTPUT, FINISH_CALLED };

struct ResultHead {
    uint64_t cycles;
    Ending ending;
    uint32_t unread_pdi_words, unread_sdi_words, output_bytes;
    uint32_t random_words; /* that were taken before the status */
    uint32_t share_digest; /* of the output as it came */
};

/* The last three hold back RDI alone, and differ in what it shows meanwhile. */
enum Pace { SMOOTH, STALLS, NO_RANDOM, ZEROS_BETWEEN_RANDOM, ONES_BETWEEN_RANDOM };

const unsigned RESET_CYCLES = 2;
const unsigned CYCLES_AFTER_RESET = 2;
/* A core that tidies up after its status is idle again before the next count starts. */
const unsigned CYCLES_BETWEEN_OPERATIONS = 16;
/* Many times the longest message at any width, yet a bound on a core that only writes. */
const size_t FIFO_WORDS = 1 << 20;
const unsigned HEADER_BYTES = 4;

unsigned idle_limit;
Pace pace;
bool stalls;
long operation_number, first_recorded = -1, last_recorded = -1;
FILE *transcript;

uint64_t random_state = 1;

void seed_stalls(uint32_t seed) {
    random_state = (seed + uint64_t{1}) * 0x9E3779B97F4A7C15;
}

/* Marsaglia's xorshift64. */
uint32_t random_bits() {
    random_state ^= random_state << 13;
    random_state ^= random_state >> 7;
    random_state ^= random_state << 17;
    return random_state >> 32;
}

/* When one port holds back. Each operation draws new rates, so that any port can be the slowest. */
class Pauses {
  public:
    bool now() {
        if (!stalls)
            return false;
        if (remaining == 0 && random_bits() % 4 < quarters)
            remaining = random_bits() % 16 == 0 ? 1 + random_bits() % 64 : 1;
        if (remaining == 0)
            return false;
        remaining--;
        return true;
    }

  private:
    unsigned quarters = random_bits() % 4;
    unsigned remaining = 0;
};

class Sender {
  public:
    explicit Sender(unsigned word_bytes) : word_bytes(word_bytes) {}

    /* Starts on an operation's words. Those of the `next` are offered as soon as these are in. */
    void begin(const Bytes &own, const Bytes &next) {
        at -= own_bytes; /* what was taken ahead */
        own_bytes = own.size();
        stream = own;
        stream.insert(stream.end(), next.begin(), next.end());
        pauses = Pauses();
    }

    /* A word once offered stays until it is taken. */
    void drive(bool &valid, Word &data) {
        offering = offering || (at < stream.size() && !pauses.now());
        valid = offering;
        if (offering)
            std::reverse_copy(&stream[at], &stream[at] + word_bytes, data.begin());
        else if (stalls)
            std::generate_n(data.begin(), word_bytes, random_bits);
    }

    /* Whether a word moved at this edge. */
    bool clock(bool ready) {
        if (!offering || !ready)
            return false;
        at += word_bytes;
        offering = false;
        return true;
    }

    uint32_t unread_words() const {
        return at < own_bytes ? (own_bytes - at) / word_bytes : 0;
    }

  private:
    const unsigned word_bytes;
    Bytes stream;
    size_t at = 0, own_bytes = 0;
    bool offering = false;
    Pauses pauses;
};

/* The memory of a two-pass core. A word written at one edge can be read at the next. */
class Fifo {
  public:
    void drive(CoreInputs &inputs) const {
        inputs.fdo_ready = words.size() < FIFO_WORDS;
        inputs.fdi_valid = !words.empty();
        if (inputs.fdi_valid)
            inputs.fdi_data = words.front();
    }

    /* Whether a word moved at this edge. */
    bool clock(const CoreInputs &inputs, const CoreOutputs &outputs) {
        bool reads = inputs.fdi_valid && outputs.fdi_ready;
        bool writes = inputs.fdo_ready && outputs.fdo_valid;
        if (reads)
            words.pop_front();
        if (writes)
            words.push_back(outputs.fdo_data);
        return reads || writes;
    }

  private:
    std::deque<Word> words;
} fifo;

/* A new word whenever one has been taken, whatever the other ports do. */
class RandomSource {
  public:
    void drive(CoreInputs &inputs) {
        if (word.empty())
            fill(word, [this] { return next_random(&word_state); });
        const bool pauses = pace != SMOOTH && next_random(&pause_state) % 4 == 0;
        offering = pace != NO_RANDOM && (offering || !pauses);
        if (!offering)
            fill(junk, [] { return pace == ONES_BETWEEN_RANDOM ? 0xFF : 0; });
        inputs.rdi_valid = offering;
        inputs.rdi_data = (offering ? word : junk).data();
    }

    void clock(const CoreOutputs &outputs) {
        if (!offering || !outputs.rdi_ready || !core_shape.random_bits)
            return;
        word.clear();
        offering = false;
        taken++;
    }

    uint32_t taken = 0;

  private:
    /* With zeros beyond the port's width, as far as Verilator may round that up. */
    template <typename Draw> static void fill(Bytes &bytes, Draw draw) {
        const unsigned bits = core_shape.random_bits;
        bytes.assign(bits / 8 + 9, 0);
        std::generate_n(bytes.begin(), bits / 8 + 1, draw);
        bytes[bits / 8] &= (1 << bits % 8) - 1;
    }

    Bytes word, junk;
    uint64_t word_state = 1, pause_state = 2;
    bool offering = false;
} random_source;

/* Follows the headers on DO, for a core that has no do_last. */
class StatusFinder {
  public:
    /* To be asked after each word. */
    bool ends_with_status(const Bytes &output) {
        if (output.size() <= next)
            return false;
        /* The headers of types E and F, for the secret message number, have EOT set. */
        if (had_last || output[next] == 0xE0 || output[next] == 0xF0)
            return true;
        if (output.size() >= next + HEADER_BYTES) {
            had_last = output[next] & 1;
            next += in_words(HEADER_BYTES) + in_words(output[next + 2] << 8 | output[next + 3]);
        }
        return false;
    }

  private:
    static size_t in_words(size_t bytes) {
        return (bytes + core_shape.word_bytes - 1) / core_shape.word_bytes * core_shape.word_bytes;
    }

    size_t next = 0; /* where a header or the status starts */
    bool had_last = false;
};

Word combined(const Word &shared, unsigned bytes, unsigned shares) {
    Word word = {};
    for (unsigned at = 0; at < bytes * shares; at++)
        word[at % bytes] ^= shared[at];
    return word;
}

void append_word(Bytes &output, const Word &shared) {
    const Word word = combined(shared, core_shape.word_bytes, core_shape.shares);
    output.insert(output.end(), word.rend() - core_shape.word_bytes, word.rend());
}

void transcribe(bool valid, bool ready, const Word &shared, unsigned bytes, unsigned shares) {
    const Word word = combined(shared, bytes, shares);
    fprintf(transcript, " %d %d ", valid, ready);
    while (bytes--)
        fprintf(transcript, "%02X", word[bytes]);
}

CoreOutputs cycle(CoreInputs inputs) {
    const auto [bytes, key_bytes, has_do_last, shares, key_shares, random_bits] = core_shape;
    random_source.drive(inputs);
    const CoreOutputs outputs = core_cycle(inputs);
    random_source.clock(outputs);
    if (transcript) {
        fprintf(transcript, "%ld %d", operation_number, inputs.reset);
        transcribe(inputs.pdi_valid, outputs.pdi_ready, inputs.pdi_data, bytes, shares);
        transcribe(inputs.sdi_valid, outputs.sdi_ready, inputs.sdi_data, key_bytes, key_shares);
        transcribe(outputs.do_valid, inputs.do_ready, outputs.do_data, bytes, shares);
        fputc('\n', transcript);
    }
    return outputs;
}

void reset() {
    fifo = Fifo();
    CoreInputs inputs = {};
    inputs.reset = true;
    for (unsigned i = 0; i < RESET_CYCLES; i++)
        cycle(inputs);
}

/* False, with the word in `output`, if the core offers one meanwhile. */
bool stays_quiet(unsigned cycles, Bytes &output) {
    CoreInputs inputs = {};
    inputs.do_ready = true;
    for (unsigned i = 0; i < cycles; i++) {
        fifo.drive(inputs);
        CoreOutputs outputs = cycle(inputs);
        fifo.clock(inputs, outputs);
        if (outputs.do_valid) {
            output.clear();
            append_word(output, outputs.do_data);
            return false;
        }
    }
    return true;
}

/* Runs until the status is out and all input is in. `cycles` stops at the status. */
Ending exchange(Sender &pdi, Sender &sdi, size_t most_output, Bytes &output, ResultHead &result) {
    const uint32_t taken_before = random_source.taken;
    Pauses output_pauses;
    StatusFinder finder;
    bool has_status = false;
    unsigned idle = 0;
    while (!has_status || pdi.unread_words() > 0 || sdi.unread_words() > 0) {
        CoreInputs inputs = {};
        pdi.drive(inputs.pdi_valid, inputs.pdi_data);
        sdi.drive(inputs.sdi_valid, inputs.sdi_data);
        fifo.drive(inputs);
        inputs.do_ready = !has_status && !output_pauses.now();
        CoreOutputs outputs = cycle(inputs);
        result.cycles += !has_status;
        if (!has_status)
            result.random_words = random_source.taken - taken_before;

        bool moved = pdi.clock(outputs.pdi_ready);
        moved |= sdi.clock(outputs.sdi_ready);
        moved |= fifo.clock(inputs, outputs);
        if (outputs.do_valid && inputs.do_ready) {
            append_word(output, outputs.do_data);
            for (uint8_t byte : outputs.do_data)
                result.share_digest = (result.share_digest ^ byte) * 16777619;
            has_status = core_shape.has_do_last ? outputs.do_last : finder.ends_with_status(output);
            moved = true;
        }
        idle = moved ? 0 : idle + 1;
        if (outputs.finished)
            return FINISH_CALLED;
        if (output.size() > most_output)
            return TOO_MUCH_OUTPUT;
        if (idle >= idle_limit)
            return IDLE;
    }
    return DONE;
}

ResultHead play(const OperationHead &head, Sender &pdi, Sender &sdi, Bytes &output) {
    ResultHead result = {};
    if (head.power_up)
        core_power_up(head.power_up);
    if (operation_number == first_recorded) {
        transcript = fopen("transcript", "w");
        core_record();
    }
    if (head.power_up)
        reset();
    if (head.power_up && !stays_quiet(CYCLES_AFTER_RESET, output))
        result.ending = UNASKED_OUTPUT;
    else
        result.ending = exchange(pdi, sdi, head.most_output_bytes, output, result);
    if (transcript)
        core_flush();
    if (result.ending == DONE && !stalls && !stays_quiet(CYCLES_BETWEEN_OPERATIONS, output))
        result.ending = UNASKED_OUTPUT;
    result.unread_pdi_words = pdi.unread_words();
    result.unread_sdi_words = sdi.unread_words();
    result.output_bytes = output.size();
    return result;
}

bool read_bytes(FILE *file, Bytes &bytes) {
    return bytes.empty() || fread(bytes.data(), bytes.size(), 1, file) == 1;
}

/* False, with an empty operation, at the end of the file. */
bool read_operation(FILE *file, Operation &operation) {
    operation = {};
    if (fread(&operation.head, sizeof operation.head, 1, file) != 1)
        return false;
    operation.pdi.resize(operation.head.pdi_bytes);
    operation.sdi.resize(operation.head.sdi_bytes);
    return read_bytes(file, operation.pdi) && read_bytes(file, operation.sdi);
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 5 && argc != 7) {
        fputs("usage: simulator OPERATIONS RESULTS IDLE_LIMIT PACE [FIRST LAST]\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *operations = fopen(argv[1], "rb"), *results = fopen(argv[2], "wb");
    if (!operations || !results) {
        perror("simulator");
        return EXIT_FAILURE;
    }
    idle_limit = atoi(argv[3]);
    pace = static_cast<Pace>(atoi(argv[4]));
    stalls = pace == STALLS;
    if (argc == 7) {
        first_recorded = atol(argv[5]);
        last_recorded = atol(argv[6]);
    }

    Sender pdi(core_shape.word_bytes * core_shape.shares);
    Sender sdi(core_shape.key_word_bytes * core_shape.key_shares);
    Operation next;
    bool has_next = read_operation(operations, next);
    while (has_next) {
        const Operation current = next;
        has_next = read_operation(operations, next);
        /* Under stalls, as behind a FIFO, the next operation's input does not await the status. */
        const Operation ahead = stalls && !next.head.power_up ? next : Operation();
        seed_stalls(current.head.stall_seed);
        pdi.begin(current.pdi, ahead.pdi);
        sdi.begin(current.sdi, ahead.sdi);
        Bytes output;
        ResultHead result = play(current.head, pdi, sdi, output);
        fwrite(&result, sizeof result, 1, results);
        if (!output.empty())
            fwrite(output.data(), output.size(), 1, results);
        /* The harness takes the file's growth as the sign of progress. */
        fflush(results);
        if (result.ending != DONE || operation_number++ == last_recorded)
            break;
    }
    return EXIT_SUCCESS;
}
