/* The two tests of one probe, on the values of the signals that it sees in all runs.
 *
 * A signal is a bit for each run. The first half of the runs have the fixed inputs. */
#ifndef LWC_LEAKAGE_PROBES_H
#define LWC_LEAKAGE_PROBES_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

using Lanes = std::vector<uint64_t>;

const unsigned RANK_WORDS = 16; /* of each group */
const unsigned MOST_RANKED = 400, MOST_TABULATED = 12;

class Signal {
  public:
    Lanes lanes;
    bool varies = false; /* from run to run */

    void settle() {
        varies = std::any_of(lanes.begin(), lanes.end(),
                             [this](uint64_t word) { return word != -(lanes[0] & 1); });
        bytes.clear();
    }

    /* A byte for each run. */
    const uint8_t *spread() {
        if (bytes.empty()) {
            bytes.resize(8 * lanes.size());
            const uint8_t *packed = reinterpret_cast<const uint8_t *>(lanes.data());
            for (size_t i = 0; i < bytes.size(); i++)
                bytes[i] =
                    ((packed[i] * 0x0101010101010101 & 0x8040201008040201) + 0x7F7F7F7F7F7F7F7F) >>
                        7 &
                    0x0101010101010101;
        }
        return reinterpret_cast<const uint8_t *>(bytes.data());
    }

  private:
    Lanes bytes;
};

/* Looks for a XOR of the signals that the fixed inputs make constant, at any width. The XOR is
 * chosen by the fixed runs alone, so the others are a fair test of it. Returns the t of that test.
 */
inline float rank_test(const std::vector<Signal *> &signals) {
    using Row = std::array<uint64_t, 2 * RANK_WORDS>;
    static Row rows[MOST_RANKED];
    static unsigned pivots[MOST_RANKED];
    unsigned rank = 0, most_differing = 0;
    for (const Signal *signal : signals) {
        Row &row = rows[rank];
        const uint64_t *lanes = signal->lanes.data(), first = -(lanes[0] & 1);
        for (unsigned i = 0; i < RANK_WORDS; i++) {
            row[i] = lanes[i] ^ first;
            row[RANK_WORDS + i] = lanes[signal->lanes.size() / 2 + i] ^ first;
        }
        for (unsigned other = 0; other < rank; other++)
            if (row[pivots[other] / 64] >> pivots[other] % 64 & 1)
                for (unsigned i = 0; i < row.size(); i++)
                    row[i] ^= rows[other][i];
        const unsigned word =
            std::find_if(row.begin(), row.end(), [](uint64_t w) { return w; }) - row.begin();
        if (word < RANK_WORDS) {
            pivots[rank++] = 64 * word + __builtin_ctzll(row[word]);
            continue;
        }
        unsigned differing = 0;
        for (unsigned i = RANK_WORDS; i < row.size(); i++)
            differing += __builtin_popcountll(row[i]);
        most_differing = std::max(most_differing, differing);
    }
    /* Each pivot has used up one of the fixed runs. */
    return std::sqrt(most_differing * (1 - rank / (64.0f * RANK_WORDS)) / 2);
}

struct ChiSquared {
    float sum = 0, freedom = 0;

    /* By Wilson and Hilferty's cube root, so that one threshold serves all tests. */
    float t() const {
        const float variance = 2 / (9 * freedom);
        return std::max(0.0f, (std::cbrt(sum / freedom) - 1 + variance) / std::sqrt(variance));
    }
};

/* On the table of all their values, in `runs` of each group. False if that is too sparse to tell.
 */
inline bool chi_squared_test(const std::vector<Signal *> &signals, size_t runs, ChiSquared &total) {
    const unsigned fewest_in_a_cell = 20;
    static std::vector<uint16_t> cells;
    static uint32_t counts[2][1 << MOST_TABULATED];
    const size_t cell_count = size_t{1} << signals.size();
    for (unsigned group = 0; group < 2; group++) {
        cells.assign(runs, 0);
        uint16_t *__restrict cell = cells.data();
        for (Signal *signal : signals) {
            const uint8_t *__restrict bits = signal->spread() + group * 32 * signal->lanes.size();
            for (size_t run = 0; run < runs; run++)
                cell[run] = 2 * cell[run] + bits[run];
        }
        std::fill_n(counts[group], cell_count, 0);
        for (size_t run = 0; run < runs; run++)
            counts[group][cell[run]]++;
    }
    double sum = 0, pooled[2] = {0, 0};
    int freedom = -1;
    const auto add = [&](double fixed, double random) {
        sum += (fixed - random) * (fixed - random) / (fixed + random);
        freedom++;
    };
    for (size_t at = 0; at < cell_count; at++) {
        if (counts[0][at] + counts[1][at] >= fewest_in_a_cell)
            add(counts[0][at], counts[1][at]);
        else
            pooled[0] += counts[0][at], pooled[1] += counts[1][at];
    }
    if (pooled[0] + pooled[1] >= fewest_in_a_cell)
        add(pooled[0], pooled[1]);
    total.sum += sum;
    total.freedom += std::max(freedom, 0);
    return pooled[0] + pooled[1] <= runs;
}

#endif
