/* Ascon's hashes and extendable-output functions, a byte at a time.
 *
 * params.h gives the generation, ASCON_IV and ASCON_ROUNDS_B, the rounds between blocks. An XOF
 * differs from a hash only in its IV. */
#include "hash_interface.h"
#include "permutation_ref.h"

#define RATE 8
#define ROUNDS_A 12

/* The last block, which holds the padding, gets the longer permutation. */
static void absorb(uint8_t state[ASCON_STATE_BYTES], const uint8_t *in, size_t length) {
    for (size_t i = 0; i < length; i++) {
        state[i % RATE] ^= in[i];
        if (i % RATE == RATE - 1)
            ascon_permute(state, ASCON_ROUNDS_B);
    }
    state[length % RATE] ^= ASCON_PAD;
    ascon_permute(state, ROUNDS_A);
}

/* SP 800-232, section 5.3: the string's length in bits has a block to itself. */
static void customise(uint8_t state[ASCON_STATE_BYTES], const uint8_t *string, size_t length) {
    ascon_store(state, ascon_load(state) ^ 8 * length);
    ascon_permute(state, ROUNDS_A);
    absorb(state, string, length);
}

static void squeeze(uint8_t state[ASCON_STATE_BYTES], uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && i % RATE == 0)
            ascon_permute(state, ASCON_ROUNDS_B);
        out[i] = state[i % RATE];
    }
}

LWC_ALWAYS_INLINE void hash(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                            const uint8_t *string, size_t string_length) {
    uint8_t state[ASCON_STATE_BYTES] = {0};
    ascon_store(state, ASCON_IV);
    ascon_permute(state, ROUNDS_A);
    if (IS_CUSTOMISED)
        customise(state, string, string_length);
    absorb(state, in, length);
    squeeze(state, out, out_length);
}
