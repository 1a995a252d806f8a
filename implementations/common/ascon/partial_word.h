/* The last 0 to 7 bytes of data as a word, touching no byte beyond them. Every shift is by a
 * constant, because 32-bit processors call a library for the others. */
#ifndef ASCON_PARTIAL_WORD_H
#define ASCON_PARTIAL_WORD_H

#include "generation.h"

/* The word that holds `first`, then all but the last byte of `word`. */
LWC_ALWAYS_INLINE uint64_t ascon_prepend_byte(uint8_t first, uint64_t word) {
    return ASCON_SP800_232 ? word << 8 | first : word >> 8 | (uint64_t)first << 56;
}

/* bytes[start..end), then the padding. */
static inline uint64_t ascon_load_padded(const uint8_t *bytes, size_t start, size_t end) {
    uint64_t word = ascon_prepend_byte(ASCON_PAD, 0);
    while (end > start)
        word = ascon_prepend_byte(bytes[--end], word);
    return word;
}

/* out[start..end) = in[start..end) XOR the first bytes of `word`. */
static inline void ascon_xor_partial(uint8_t *out, const uint8_t *in, size_t start, size_t end,
                                     uint64_t word) {
    for (size_t i = start; i < end; i++) {
        out[i] = in[i] ^ (uint8_t)(ASCON_SP800_232 ? word : word >> 56);
        word = ASCON_SP800_232 ? word >> 8 : word << 8;
    }
}

/* out[start..end) = the first bytes of `word`. */
static inline void ascon_store_partial(uint8_t *out, size_t start, size_t end, uint64_t word) {
    for (size_t i = start; i < end; i++) {
        out[i] = (uint8_t)(ASCON_SP800_232 ? word : word >> 56);
        word = ASCON_SP800_232 ? word >> 8 : word << 8;
    }
}

#endif
