/* ACE-AE-128 (ACE specification, Algorithm 2), over the permutation that params.h names.
 *
 * Key, nonce and associated data are read before any output is written, so the output may take the
 * place of any input. */
#include "api.h"
#include "bytes.h"
#include "crypto_aead.h"
#include "params.h"
#include ACE_PERMUTATION

#define RATE 8

enum { DOMAIN_KEY = 0, DOMAIN_AD = 1, DOMAIN_MESSAGE = 2 };

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

static void absorb(ace_state *s, uint64_t block, unsigned domain) {
    ace_xor(s, block, domain);
    ace_permute(s);
}

static void absorb_key(ace_state *s, const uint64_t key[2]) {
    absorb(s, key[0], DOMAIN_KEY);
    absorb(s, key[1], DOMAIN_KEY);
}

static void initialize(ace_state *s, uint64_t key[2], const uint8_t *k, const uint8_t *nonce) {
    key[0] = load64_be(k);
    key[1] = load64_be(k + 8);
    const uint64_t words[5] = {key[0], load64_be(nonce), key[1], 0, load64_be(nonce + 8)};
    ace_load(s, words);
    ace_permute(s);
    absorb_key(s, key);
}

/* Absorbs associated data or plaintext, whose last block is always padded, even if it is empty. */
static void duplex(ace_state *s, uint8_t *out, const uint8_t *in, size_t length, direction how) {
    const unsigned domain = how == ABSORB ? DOMAIN_AD : DOMAIN_MESSAGE;
    size_t at = 0;
    for (; length - at >= RATE; at += RATE) {
        const uint64_t input = load64_be(in + at);
        uint64_t plaintext = input;
        if (how != ABSORB) {
            const uint64_t output = input ^ ace_rate(s);
            store64_be(out + at, output);
            if (how == DECRYPT)
                plaintext = output;
        }
#ifdef ACE_HAS_CLEAR_RATE
        /* The rate becomes the ciphertext, so the permutation need not wait for the plaintext. */
        if (how == DECRYPT) {
            ace_clear_rate(s);
            absorb(s, input, domain);
            continue;
        }
#endif
        absorb(s, plaintext, domain);
    }

    uint8_t keystream[RATE], last[RATE] = {0};
    store64_be(keystream, ace_rate(s));
    for (size_t i = 0; i < length - at; i++) {
        const uint8_t input = in[at + i], output = input ^ keystream[i];
        last[i] = how == DECRYPT ? output : input;
        if (how != ABSORB)
            out[at + i] = output;
    }
    last[length - at] = 0x80;
    absorb(s, load64_be(last), domain);
}

/* Both directions, up to the tag. Empty associated data is skipped, padding included. */
static void run(uint8_t tag[CRYPTO_ABYTES], uint8_t *out, const uint8_t *in, size_t length,
                const uint8_t *ad, size_t ad_length, const uint8_t *nonce, const uint8_t *k,
                direction how) {
    ace_state s;
    uint64_t key[2], words[2];
    initialize(&s, key, k, nonce);
    if (ad_length > 0)
        duplex(&s, NULL, ad, ad_length, ABSORB);
    duplex(&s, out, in, length, how);
    absorb_key(&s, key);
    ace_tag(&s, words);
    store64_be(tag, words[0]);
    store64_be(tag + 8, words[1]);
}

#include "entry_points.h"
