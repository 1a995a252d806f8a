/* How the masked Ascon holds its data, for C and for assembly.
 *
 * A 64-bit lane is two words, its even bits and its odd bits, as in interleave.h. Each word is the
 * XOR of its shares, after share i has been rotated right by ASCON_TURN * i. So the same bit of two
 * shares never meets on a bus or in a register, whatever order the compiler moves them in. */
#ifndef ASCON_MASKED_SHARES_H
#define ASCON_MASKED_SHARES_H

#include "api.h"

#define ASCON_SHARES NUM_SHARES_KEY
#define ASCON_TURN 5

#if ASCON_SHARES < 2 || ASCON_SHARES > 3 || NUM_SHARES_NPUB != ASCON_SHARES ||                     \
    NUM_SHARES_AD != ASCON_SHARES || NUM_SHARES_M != ASCON_SHARES || NUM_SHARES_C != ASCON_SHARES
#error "all inputs must have 2 shares, or all 3"
#endif

#ifndef __ASSEMBLER__

#include "bytes.h"
#include "crypto_aead_shared.h"

typedef mask_key_uint32_t ascon_word;

/* The five lanes, and a sharing of zero that the S-box keeps using. */
typedef struct {
    ascon_word x[10], spare;
} ascon_masked_state;

/* The words of so many bytes, in whole lanes. */
static inline size_t ascon_words_of(size_t bytes) {
    return (bytes + 7) / 8 * 2;
}

LWC_ALWAYS_INLINE uint32_t ascon_turn_right(uint32_t word, unsigned count) {
    return word >> (count & 31) | word << (-count & 31);
}

/* Makes each a fresh sharing of zero. */
void ascon_share_zeros(ascon_word *words, size_t count);

/* The last `rounds` of the 12. */
void ascon_masked_permute(ascon_masked_state *s, unsigned rounds);

/* c ^= ~a & b. The sharings of all three must be independent. */
void ascon_masked_add_product(ascon_word *c, const ascon_word *a, const ascon_word *b);

#endif

#endif
