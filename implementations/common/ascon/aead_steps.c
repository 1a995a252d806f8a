/* The incremental functions of Ascon-AEAD128. No byte is held back. */
#include "duplex_steps.h"

#include <string.h>

#define KEY_AT 8
#define NONCE_AT 24
#define TAG_AT 24

typedef enum { BEFORE_AD, IN_AD, IN_TEXT } phase;

typedef struct {
    duplex_state duplex;
    uint8_t key[CRYPTO_KEYBYTES];
    uint8_t phase;
} aead_state;

typedef char state_fits[sizeof(aead_state) <= CRYPTO_INCREMENTAL ? 1 : -1];

static void xor_key(aead_state *a, size_t offset) {
    for (size_t i = 0; i < CRYPTO_KEYBYTES; i++)
        a->duplex.state.bytes[offset + i] ^= a->key[i];
}

/* Empty associated data skips the padding too, but not the separator. */
static void end_associated_data(aead_state *a) {
    if (a->phase == IN_AD) {
        pad(&a->duplex);
        permute(&a->duplex, ASCON_ROUNDS_B);
    }
    if (a->phase != IN_TEXT)
        a->duplex.state.bytes[39] ^= ASCON_SEPARATOR;
    a->phase = IN_TEXT;
}

static int update(aead_state *a, uint8_t *out, unsigned long long *written, const uint8_t *in,
                  unsigned long long length, direction how) {
    end_associated_data(a);
    duplex(&a->duplex, ASCON_RATE, out, in, (size_t)length, how);
    *written = length;
    return 0;
}

/* Leaves no key in the caller's memory. */
static void finalize(aead_state *a, uint8_t tag[CRYPTO_ABYTES]) {
    end_associated_data(a);
    pad(&a->duplex);
    xor_key(a, ASCON_RATE);
    permute(&a->duplex, ROUNDS_A);
    xor_key(a, TAG_AT);
    memcpy(tag, a->duplex.state.bytes + TAG_AT, CRYPTO_ABYTES);
    memset(a, 0, sizeof *a);
}

int crypto_aead_start(void *state, const unsigned char *npub, const unsigned char *k,
                      int decrypts) {
    aead_state *a = state;
    (void)decrypts;
    memcpy(a->key, k, CRYPTO_KEYBYTES);
    ascon_store(a->duplex.state.bytes, ASCON_IV);
    memcpy(a->duplex.state.bytes + KEY_AT, k, CRYPTO_KEYBYTES);
    memcpy(a->duplex.state.bytes + NONCE_AT, npub, CRYPTO_NPUBBYTES);
    permute(&a->duplex, ROUNDS_A);
    xor_key(a, NONCE_AT);
    a->phase = BEFORE_AD;
    return 0;
}

int crypto_aead_update_ad(void *state, const unsigned char *ad, unsigned long long adlen) {
    aead_state *a = state;
    if (a->phase == IN_TEXT)
        return -1;
    if (adlen > 0)
        a->phase = IN_AD;
    duplex(&a->duplex, ASCON_RATE, NULL, ad, (size_t)adlen, ABSORB);
    return 0;
}

int crypto_aead_encrypt_update(void *state, unsigned char *c, unsigned long long *clen,
                               const unsigned char *m, unsigned long long mlen) {
    return update(state, c, clen, m, mlen, ENCRYPT);
}

int crypto_aead_encrypt_finish(void *state, unsigned char *c, unsigned long long *clen,
                               unsigned char *tag) {
    (void)c;
    *clen = 0;
    finalize(state, tag);
    return 0;
}

int crypto_aead_decrypt_update(void *state, unsigned char *m, unsigned long long *mlen,
                               const unsigned char *c, unsigned long long clen) {
    return update(state, m, mlen, c, clen, DECRYPT);
}

int crypto_aead_decrypt_finish(void *state, unsigned char *m, unsigned long long *mlen,
                               const unsigned char *tag) {
    uint8_t right[CRYPTO_ABYTES];
    (void)m;
    *mlen = 0;
    finalize(state, right);
    return verify_bytes(right, tag, CRYPTO_ABYTES);
}
