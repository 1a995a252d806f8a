/* Ascon's authenticated encryption, a byte at a time, in the phases of its specification.
 *
 * params.h gives the generation, ASCON_IV, ASCON_RATE in bytes and ASCON_ROUNDS_B, the rounds
 * between blocks. Key, nonce and associated data are read before any output is written, so the
 * output may take the place of any input. */
#include "api.h"
#include "crypto_aead.h"
#include "permutation_ref.h"

#include <string.h>

#define ROUNDS_A 12

typedef struct {
    uint8_t state[ASCON_STATE_BYTES];
    uint8_t key[CRYPTO_KEYBYTES];
} ascon_aead;

static void xor_key(ascon_aead *a, size_t offset) {
    for (size_t i = 0; i < CRYPTO_KEYBYTES; i++)
        a->state[offset + i] ^= a->key[i];
}

/* The state starts as IV || key || nonce. A 20-byte key overwrites the IV's four zero bytes. */
static void initialize(ascon_aead *a, const uint8_t *key, const uint8_t *nonce) {
    const size_t nonce_offset = ASCON_STATE_BYTES - CRYPTO_NPUBBYTES;
    memcpy(a->key, key, CRYPTO_KEYBYTES);
    ascon_store(a->state, ASCON_IV);
    memcpy(a->state + nonce_offset - CRYPTO_KEYBYTES, key, CRYPTO_KEYBYTES);
    memcpy(a->state + nonce_offset, nonce, CRYPTO_NPUBBYTES);
    ascon_permute(a->state, ROUNDS_A);
    xor_key(a, ASCON_STATE_BYTES - CRYPTO_KEYBYTES);
}

/* Call after byte i of the data: a full block is followed by the permutation. */
static void permute_if_block_ends(ascon_aead *a, size_t i) {
    if (i % ASCON_RATE == ASCON_RATE - 1)
        ascon_permute(a->state, ASCON_ROUNDS_B);
}

static void pad(ascon_aead *a, size_t length) {
    a->state[length % ASCON_RATE] ^= ASCON_PAD;
}

/* Empty associated data skips the padding too, but not the separator. */
static void process_associated_data(ascon_aead *a, const uint8_t *ad, size_t length) {
    if (length > 0) {
        for (size_t i = 0; i < length; i++) {
            a->state[i % ASCON_RATE] ^= ad[i];
            permute_if_block_ends(a, i);
        }
        pad(a, length);
        ascon_permute(a->state, ASCON_ROUNDS_B);
    }
    a->state[ASCON_STATE_BYTES - 1] ^= ASCON_SEPARATOR;
}

static void process_plaintext(ascon_aead *a, uint8_t *c, const uint8_t *m, size_t length) {
    for (size_t i = 0; i < length; i++) {
        a->state[i % ASCON_RATE] ^= m[i];
        c[i] = a->state[i % ASCON_RATE];
        permute_if_block_ends(a, i);
    }
    pad(a, length);
}

static void process_ciphertext(ascon_aead *a, uint8_t *m, const uint8_t *c, size_t length) {
    for (size_t i = 0; i < length; i++) {
        m[i] = a->state[i % ASCON_RATE] ^ c[i];
        a->state[i % ASCON_RATE] ^= m[i];
        permute_if_block_ends(a, i);
    }
    pad(a, length);
}

static void finalize(ascon_aead *a, uint8_t tag[CRYPTO_ABYTES]) {
    xor_key(a, ASCON_RATE);
    ascon_permute(a->state, ROUNDS_A);
    xor_key(a, ASCON_STATE_BYTES - CRYPTO_KEYBYTES);
    memcpy(tag, a->state + ASCON_STATE_BYTES - ASCON_TAG_BYTES, CRYPTO_ABYTES);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_aead a;
    (void)nsec;
    initialize(&a, k, npub);
    process_associated_data(&a, ad, (size_t)adlen);
    process_plaintext(&a, c, m, (size_t)mlen);
    finalize(&a, c + mlen);
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_aead a;
    uint8_t tag[CRYPTO_ABYTES];
    (void)nsec;
    if (clen < CRYPTO_ABYTES)
        return -1;
    const size_t length = (size_t)(clen - CRYPTO_ABYTES);
    initialize(&a, k, npub);
    process_associated_data(&a, ad, (size_t)adlen);
    process_ciphertext(&a, m, c, length);
    finalize(&a, tag);
    const int result = verify_bytes(tag, c + length, CRYPTO_ABYTES);
    wipe_if_rejected(result, m, length);
    *mlen = length;
    return result;
}
