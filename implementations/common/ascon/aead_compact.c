/* Ascon's authenticated encryption in little code, for microcontrollers: one function takes in all
 * data, and one runs both directions. aead_ref.c is the same mode in its phases.
 *
 * params.h names the permutation; permutation_armv7m_small.h says what that header must offer. Key,
 * nonce and associated data are read before any output is written, so the output may take the place
 * of any input. */
#include "api.h"
#include "crypto_aead.h"
#include "generation.h"
#include ASCON_PERMUTATION

#include <string.h>

#define ROUNDS_A 12
#define STATE_BYTES 40
#define NONCE_AT (STATE_BYTES - CRYPTO_NPUBBYTES)
#define TAG_AT (STATE_BYTES - ASCON_TAG_BYTES)

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

/* In which data is moved. */
#ifdef ASCON_BYTEWISE
typedef uint8_t unit;
#define UNITS_OF(s) (s)->bytes
#else
typedef uint32_t unit;
#define UNITS_OF(s) (s)->words
#endif

typedef struct {
    ascon_state state;
    uint32_t key[CRYPTO_KEYBYTES / 4];
} ascon_aead;

/* `length` is a multiple of 4, and not 0. A memcpy of one word becomes a load and a store. */
static void copy_words(void *to, const uint8_t *from, size_t length) {
    do {
        length -= sizeof(unit);
        memcpy((uint8_t *)to + length, from + length, sizeof(unit));
    } while (length > 0);
}

static void xor_key(ascon_aead *a, size_t offset) {
    for (size_t i = 0; i < CRYPTO_KEYBYTES / 4; i++)
        a->state.words[offset / 4 + i] ^= a->key[i];
}

/* The step that ends both initialization and finalization. */
static void permute_and_xor_key(ascon_aead *a) {
    ascon_permute(&a->state, ROUNDS_A);
    xor_key(a, STATE_BYTES - CRYPTO_KEYBYTES);
}

/* All blocks of the padded input, with the permutation between them but not after the last. */
static void duplex(ascon_state *s, uint8_t *out, const uint8_t *in, size_t length, direction how) {
    for (; length >= ASCON_RATE; length -= ASCON_RATE) {
        for (size_t i = 0; i < ASCON_RATE / sizeof(unit); i++, in += sizeof(unit)) {
            unit input;
            memcpy(&input, in, sizeof input);
            const unit output = input ^ UNITS_OF(s)[i];
            UNITS_OF(s)[i] = how == DECRYPT ? input : output;
            if (how != ABSORB) {
                memcpy(out, &output, sizeof output);
                out += sizeof output;
            }
        }
        ascon_permute(s, ASCON_ROUNDS_B);
    }
    s->bytes[length] ^= ASCON_PAD;
    for (size_t i = 0; i < length; i++) {
        const uint8_t input = in[i], output = input ^ s->bytes[i];
        s->bytes[i] = how == DECRYPT ? input : output;
        if (how != ABSORB)
            out[i] = output;
    }
}

/* Both directions. The tag is left at the end of the state. */
static void run(ascon_aead *a, uint8_t *out, const uint8_t *in, size_t length, const uint8_t *ad,
                size_t ad_length, const uint8_t *nonce, const uint8_t *key, direction how) {
    /* A 20-byte key overwrites the IV's four zero bytes. */
    ascon_store(a->state.bytes, ASCON_IV);
    copy_words(a->key, key, CRYPTO_KEYBYTES);
    copy_words(a->state.bytes + NONCE_AT - CRYPTO_KEYBYTES, key, CRYPTO_KEYBYTES);
    copy_words(a->state.bytes + NONCE_AT, nonce, CRYPTO_NPUBBYTES);
    permute_and_xor_key(a);

    /* Empty associated data skips the padding too, but not the separator. */
    if (ad_length > 0) {
        duplex(&a->state, NULL, ad, ad_length, ABSORB);
        ascon_permute(&a->state, ASCON_ROUNDS_B);
    }
    a->state.bytes[STATE_BYTES - 1] ^= ASCON_SEPARATOR;

    duplex(&a->state, out, in, length, how);
    xor_key(a, ASCON_RATE);
    permute_and_xor_key(a);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_aead a;
    (void)nsec;
    *clen = mlen + CRYPTO_ABYTES;
    run(&a, c, m, (size_t)mlen, ad, (size_t)adlen, npub, k, ENCRYPT);
    if (CRYPTO_ABYTES % 4 != 0)
        memcpy(c + mlen, a.state.bytes + TAG_AT, CRYPTO_ABYTES);
    else
        copy_words(c + mlen, a.state.bytes + TAG_AT, CRYPTO_ABYTES);
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_aead a;
    (void)nsec;
    if (clen < CRYPTO_ABYTES)
        return -1;
    const size_t length = (size_t)(clen - CRYPTO_ABYTES);
    *mlen = length;
    run(&a, m, c, length, ad, (size_t)adlen, npub, k, DECRYPT);
    const int result = verify_bytes(a.state.bytes + TAG_AT, c + length, CRYPTO_ABYTES);
    wipe_if_rejected(result, m, length);
    return result;
}
