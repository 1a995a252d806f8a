/* Ascon's hashes and extendable-output functions in little code, for microcontrollers.
 *
 * params.h names the permutation; permutation_armv7m_small.h says what that header must offer. */
#include "hash_interface.h"
#include ASCON_PERMUTATION

#include <string.h>

#define RATE 8
#define ROUNDS_A 12

/* All blocks of the padded input, with the permutation between them but not after the last. */
static inline void absorb(ascon_state *s, const uint8_t *in, size_t left) {
    for (; left >= RATE; left -= RATE, in += RATE) {
#ifdef ASCON_BYTEWISE
        for (size_t i = 0; i < RATE; i++)
            s->bytes[i] ^= in[i];
#else
        uint32_t first, second;
        memcpy(&first, in, 4);
        memcpy(&second, in + 4, 4);
        s->words[0] ^= first;
        s->words[1] ^= second;
#endif
        ascon_permute(s, ASCON_ROUNDS_B);
    }
    s->bytes[left] ^= ASCON_PAD;
    while (left-- > 0)
        s->bytes[left] ^= in[left];
}

LWC_ALWAYS_INLINE void hash(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                            const uint8_t *string, size_t string_length) {
    ascon_state s = {{0}};
    ascon_store(s.bytes, ASCON_IV);
    ascon_permute(&s, ROUNDS_A);
    if (IS_CUSTOMISED) {
        s.bytes[0] ^= (uint8_t)(8 * string_length);
        s.bytes[1] ^= (uint8_t)(8 * string_length >> 8);
        ascon_permute(&s, ROUNDS_A);
        absorb(&s, string, string_length);
        ascon_permute(&s, ROUNDS_A);
    }
    absorb(&s, in, length);

    for (size_t at = 0; at < out_length; at += RATE) {
        ascon_permute(&s, at == 0 ? ROUNDS_A : ASCON_ROUNDS_B);
        if (IS_EXTENDABLE)
            for (size_t i = 0; i < RATE && i < out_length - at; i++)
                out[at + i] = s.bytes[i];
        else
            memcpy(out + at, s.bytes, RATE);
    }
}
