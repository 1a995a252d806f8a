/* The incremental functions of Ascon's hashes and extendable-output functions. */
#include "duplex_steps.h"

#define RATE 8

typedef struct {
    duplex_state duplex;
    uint8_t is_squeezing;
} hash_state;

typedef char state_fits[sizeof(hash_state) <= CRYPTO_INCREMENTAL ? 1 : -1];

static void start(hash_state *h) {
    *h = (hash_state){0};
    ascon_store(h->duplex.state.bytes, ASCON_IV);
    permute(&h->duplex, ROUNDS_A);
}

static int update(hash_state *h, const uint8_t *in, unsigned long long length) {
    duplex(&h->duplex, RATE, NULL, in, (size_t)length, ABSORB);
    return 0;
}

static void end_input(hash_state *h) {
    pad(&h->duplex);
    permute(&h->duplex, ROUNDS_A);
}

static int finish(hash_state *h, uint8_t *out, unsigned long long length) {
    if (!h->is_squeezing)
        end_input(h);
    h->is_squeezing = 1;
    for (size_t i = 0; i < (size_t)length; i++) {
        if (h->duplex.at == RATE)
            permute(&h->duplex, ASCON_ROUNDS_B);
        out[i] = h->duplex.state.bytes[h->duplex.at++];
    }
    return 0;
}

#if defined(ASCON_CXOF)

int crypto_cxof_start(void *state, const unsigned char *cs, unsigned long long cslen) {
    uint8_t bits[8];
    if (cslen > ASCON_LONGEST_CUSTOMISATION)
        return -1;
    ascon_store(bits, 8 * cslen);
    start(state);
    update(state, bits, sizeof bits);
    update(state, cs, cslen);
    end_input(state);
    return 0;
}

int crypto_cxof_update(void *state, const unsigned char *in, unsigned long long inlen) {
    return update(state, in, inlen);
}

int crypto_cxof_finish(void *state, unsigned char *out, unsigned long long outlen) {
    return finish(state, out, outlen);
}

#elif defined(ASCON_XOF)

int crypto_xof_start(void *state) {
    start(state);
    return 0;
}

int crypto_xof_update(void *state, const unsigned char *in, unsigned long long inlen) {
    return update(state, in, inlen);
}

int crypto_xof_finish(void *state, unsigned char *out, unsigned long long outlen) {
    return finish(state, out, outlen);
}

#else

int crypto_hash_start(void *state) {
    start(state);
    return 0;
}

int crypto_hash_update(void *state, const unsigned char *in, unsigned long long inlen) {
    return update(state, in, inlen);
}

int crypto_hash_finish(void *state, unsigned char *out) {
    return finish(state, out, CRYPTO_BYTES);
}

#endif
