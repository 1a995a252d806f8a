/* AEZ's tweakable block cipher E(j, i, X), the only part in which v4 and v5 differ.
 *
 * E adds an offset, made from the key and the tweak (j, i), to X and runs four or ten AES rounds.
 */
#ifndef AEZ_TBC_H
#define AEZ_TBC_H

#include "aes_rounds.h"
#include "aez.h"
#include "params.h"

#if AEZ_VERSION != 4 && AEZ_VERSION != 5
#error "AEZ_VERSION must be 4 or 5"
#endif

typedef struct {
    aes_block I, J, L;
    aes_round_key aes4[4], aes10[10];
#if AEZ_VERSION == 4
    aes_round_key aes4_prime[4];
    aes_block times_I[8], times_J[8]; /* 0 I to 7 I, 0 J to 7 J */
#else
    aes_block times_L[8]; /* 0 L to 7 L */
#endif
} aez_key;

/* A tweak (j, i) with its offset in three terms, so that stepping i costs little. */
typedef struct {
    ptrdiff_t j;
    aes_block fixed;        /* does not change with i */
    aes_block doubling;     /* doubles after i = 8, 16, 24, ... */
    const aes_block *times; /* eight multiples, taken in turn */
    unsigned turn;          /* (i - 1) mod 8 */
} aez_tweak;

void aez_extract(aez_key *key, aez_string bytes);

/* The tweak (j, i), for j >= -1 and i <= 7. Larger i are reached with aez_step. */
aez_tweak aez_tweak_at(const aez_key *key, ptrdiff_t j, unsigned i);

/* 2 X in GF(2^128), where X is a big-endian integer. The words of a block are little-endian, so the
 * top bit of each byte moves to the bottom of the byte below it. */
static inline aes_block aez_double(aes_block x) {
    const uint64_t low_bits = 0x0101010101010101;
    const uint64_t reduction = (0 - (x.lo >> 7 & 1)) & (uint64_t)0x87 << 56;
    return (aes_block){(x.lo << 1 & ~low_bits) | ((x.lo >> 15 | x.hi << 49) & low_bits),
                       ((x.hi << 1 & ~low_bits) | (x.hi >> 15 & low_bits)) ^ reduction};
}

/* From (j, i) to (j, i + 1), for j >= 1 and i >= 1. */
static inline void aez_step(aez_tweak *tweak) {
    tweak->turn = (tweak->turn + 1) % 8;
    if (tweak->turn == 0)
        tweak->doubling = aez_double(tweak->doubling);
}

static inline aes_block aez_offset(const aez_tweak *tweak) {
    /* v4 takes multiple (i - 1) mod 8, and v5 multiple i mod 8. */
    const unsigned n = AEZ_VERSION == 4 ? tweak->turn : (tweak->turn + 1) % 8;
    return aes_block_xor(aes_block_xor(tweak->fixed, tweak->doubling), tweak->times[n]);
}

static inline const aes_round_key *aez_four_round_keys(const aez_key *key, ptrdiff_t j) {
#if AEZ_VERSION == 4
    return j == 2 ? key->aes4_prime : key->aes4;
#else
    (void)j;
    return key->aes4;
#endif
}

/* E on each block in place, given the offsets of tweaks that have the same j (or all j >= 3). */
void aez_e_many(const aez_key *key, ptrdiff_t j, const aes_block offsets[], aes_block x[],
                size_t count);

/* E on one block, under a tweak that is being stepped. */
aes_block aez_e_at(const aez_key *key, const aez_tweak *tweak, aes_block x);

/* E(j, i, X), for i <= 7. */
aes_block aez_e(const aez_key *key, ptrdiff_t j, unsigned i, aes_block x);

#endif
