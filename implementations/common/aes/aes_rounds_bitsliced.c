/* Bitsliced AES rounds; aes_slice.h gives the layout.
 *
 * ShiftRows is dear on bit planes, so rounds 0, 2, 4, ... leave it out. Their MixColumns follows
 * the columns where they then lie, and their keys are stored skewed to match. The round after
 * catches up with a double ShiftRows, which is cheap. This is why rounds come in pairs.
 *
 * A 64-bit processor works on several slices side by side. Each step is a loop over independent
 * slices with a constant count, which a compiler can turn into vector instructions. */
#include "aes_rounds.h"
#include "aes_sbox.h"
#include "aes_slice.h"

#define BATCH_SLICES (AES_BATCH_BLOCKS / SLICE_BLOCKS)

/* The planes whose NOTs the S-box leaves to the round keys. MixColumns lets that constant through.
 */
#ifdef AES_ARMV7M
#define COMPLEMENTED_PLANES 0x63
#else
#define COMPLEMENTED_PLANES 0
#endif

/* Moves row r right by r columns, to where it lies when ShiftRows has been left out. */
static aes_block skewed(aes_block key) {
    uint32_t old[4], column[4];
    aes_block_to_columns(old, key);
    for (unsigned c = 0; c < 4; c++)
        column[c] = (old[c] & 0x000000FF) | (old[(c + 3) % 4] & 0x0000FF00) |
                    (old[(c + 2) % 4] & 0x00FF0000) | (old[(c + 1) % 4] & 0xFF000000);
    return aes_block_from_columns(column);
}

void aes_prepare_schedule(aes_round_key schedule[], const aes_block keys[], unsigned rounds) {
    /* Slice several keys at once, then copy each to all the places of a slice of its own. */
    for (unsigned first = 0; first < rounds; first += SLICE_BLOCKS) {
        const unsigned count = rounds - first < SLICE_BLOCKS ? rounds - first : SLICE_BLOCKS;
        aes_block group[SLICE_BLOCKS] = {{0, 0}};
        aes_word q[8];
        for (unsigned k = 0; k < count; k++)
            group[k] = k % 2 == 0 ? skewed(keys[first + k]) : keys[first + k];
        slice_pack(q, group, 1);
        for (unsigned k = 0; k < count; k++)
            for (unsigned b = 0; b < 8; b++) {
                const aes_word bits = (COMPLEMENTED_PLANES >> b & 1 ? ~q[b] : q[b]) >> k &
                                      AES_REPEAT(1, SLICE_BLOCKS);
                schedule[first + k].plane[b] = (bits << SLICE_BLOCKS) - bits;
            }
    }
}

typedef struct {
    const aes_round_key *schedule;
    unsigned rounds;
    int mix_in_last_round;
} round_plan;

#ifdef AES_ARMV7M

void aes_armv7m_rounds(aes_block blocks[2], const aes_round_key *first, const aes_round_key *end,
                       const aes_round_key *unmixed);

LWC_ALWAYS_INLINE void run_one_slice(aes_block blocks[SLICE_BLOCKS], const round_plan *plan) {
    const aes_round_key *const end = plan->schedule + plan->rounds;
    aes_armv7m_rounds(blocks, plan->schedule, end, plan->mix_in_last_round ? NULL : end - 1);
}

#else

typedef enum { SUB_BYTES, FINISH_EVEN_ROUND, FINISH_ODD_ROUND, FINISH_LAST_ROUND } step;

/* Plane b of slice s is state[b * slices + s]. */
LWC_ALWAYS_INLINE void apply(step what, aes_word *restrict state, unsigned slices,
                             const aes_word *restrict key) {
    for (unsigned s = 0; s < slices; s++) {
        aes_word q[8];
        slice_copy(q, 1, state + s, slices);
        if (what == SUB_BYTES) {
            aes_sbox(q);
        } else {
            if (what != FINISH_EVEN_ROUND)
                slice_shift_rows_twice(q);
            if (what != FINISH_LAST_ROUND)
                slice_mix_columns(q, what == FINISH_EVEN_ROUND);
            slice_add_key(q, key);
        }
        slice_copy(state + s, slices, q, 1);
    }
}

LWC_ALWAYS_INLINE void run_slices(aes_block blocks[], aes_word state[], unsigned slices,
                                  const round_plan *plan) {
    for (unsigned s = 0; s < slices; s++) {
        aes_word q[8];
        slice_pack(q, blocks + s, slices);
        slice_copy(state + s, slices, q, 1);
    }
    for (unsigned r = 0; r < plan->rounds; r++) {
        const aes_word *key = plan->schedule[r].plane;
        apply(SUB_BYTES, state, slices, key);
        if (r % 2 == 0)
            apply(FINISH_EVEN_ROUND, state, slices, key);
        else if (r + 1 < plan->rounds || plan->mix_in_last_round)
            apply(FINISH_ODD_ROUND, state, slices, key);
        else
            apply(FINISH_LAST_ROUND, state, slices, key);
    }
    for (unsigned s = 0; s < slices; s++) {
        aes_word q[8];
        slice_copy(q, 1, state + s, slices);
        slice_unpack(blocks + s, slices, q);
    }
}

static void run_one_slice(aes_block blocks[SLICE_BLOCKS], const round_plan *plan) {
    aes_word state[8];
    run_slices(blocks, state, 1, plan);
}

#endif

static void run_batch(aes_block blocks[AES_BATCH_BLOCKS], const round_plan *plan) {
#if BATCH_SLICES == 1
    run_one_slice(blocks, plan);
#else
    aes_word state[8 * BATCH_SLICES];
    run_slices(blocks, state, BATCH_SLICES, plan);
#endif
}

static void run_any(aes_block blocks[], size_t count, const round_plan *plan) {
    for (; count >= AES_BATCH_BLOCKS; count -= AES_BATCH_BLOCKS, blocks += AES_BATCH_BLOCKS)
        run_batch(blocks, plan);
    if (count == 0)
        return;

    aes_block padded[AES_BATCH_BLOCKS];
    const size_t width = count <= SLICE_BLOCKS ? SLICE_BLOCKS : AES_BATCH_BLOCKS;
    for (size_t i = 0; i < width; i++)
        padded[i] = i < count ? blocks[i] : aes_block_zero();
    if (width == SLICE_BLOCKS)
        run_one_slice(padded, plan);
    else
        run_batch(padded, plan);
    for (size_t i = 0; i < count; i++)
        blocks[i] = padded[i];
}

LWC_ALWAYS_INLINE void run(aes_block blocks[], size_t count, const round_plan *plan) {
#ifdef AES_ARMV7M
    /* Beside four rounds in assembly, the frame and loops of run_any would cost a tenth. */
    if (count == SLICE_BLOCKS)
        run_one_slice(blocks, plan);
    else
#endif
        run_any(blocks, count, plan);
}

void aes_full_rounds(aes_block blocks[], size_t count, const aes_round_key schedule[],
                     unsigned rounds) {
    run(blocks, count, &(round_plan){schedule, rounds, 1});
}

void aes_cipher_rounds(aes_block blocks[], size_t count, const aes_round_key schedule[],
                       unsigned rounds) {
    run(blocks, count, &(round_plan){schedule, rounds, 0});
}
