/* Ascon's hashes and extendable-output functions, a word at a time. hash_ref.c is the same mode in
 * bytes.
 *
 * params.h also names the permutation, in ASCON_PERMUTATION, and gives ASCON_INITIAL_X0 to _X4: the
 * state that hash_ref.c reaches by permuting the IV. */
#include "hash_interface.h"
#include "partial_word.h"
#include ASCON_PERMUTATION

#define RATE 8
#define ROUNDS_A 12

/* All blocks of the padded input, with the permutation between them but not after the last. */
LWC_ALWAYS_INLINE void absorb(ascon_state *s, const uint8_t *in, size_t length) {
    size_t at = 0;
#ifdef ASCON_HAS_BLOCK_LOOPS
    at = length - length % RATE;
    if (at > 0)
        ascon_absorb_blocks(s, in, in + at);
#else
    for (; length - at >= RATE; at += RATE) {
        s->x[0] ^= ascon_encode(ascon_load(in + at));
        ascon_permute(s, ASCON_ROUNDS_B);
    }
#endif
    s->x[0] ^= ascon_encode(ascon_load_padded(in, at, length));
}

/* The string's length in bits, and then the string. One loop, so that the permutation is laid out
 * once for both. */
LWC_ALWAYS_INLINE void customise(ascon_state *s, const uint8_t *string, size_t length) {
    uint64_t word = 8 * length;
    for (size_t at = 0; at <= length + RATE; at += RATE) {
        s->x[0] ^= ascon_encode(word);
        ascon_permute(s, ROUNDS_A);
        word =
            at + RATE <= length ? ascon_load(string + at) : ascon_load_padded(string, at, length);
    }
}

LWC_ALWAYS_INLINE void hash(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                            const uint8_t *string, size_t string_length) {
    ascon_state s = {{ascon_encode(ASCON_INITIAL_X0), ascon_encode(ASCON_INITIAL_X1),
                      ascon_encode(ASCON_INITIAL_X2), ascon_encode(ASCON_INITIAL_X3),
                      ascon_encode(ASCON_INITIAL_X4)}};
    if (IS_CUSTOMISED)
        customise(&s, string, string_length);
    absorb(&s, in, length);

    for (size_t at = 0; at < out_length; at += RATE) {
        ascon_permute(&s, at == 0 ? ROUNDS_A : ASCON_ROUNDS_B);
        if (IS_EXTENDABLE && out_length - at < RATE)
            ascon_store_partial(out, at, out_length, ascon_decode(s.x[0]));
        else
            ascon_store(out + at, ascon_decode(s.x[0]));
    }
}
