/* Ascon's authenticated encryption, a word at a time. aead_ref.c is the same mode in bytes.
 *
 * params.h also names the permutation, in ASCON_PERMUTATION; permutation_opt64.h says what that
 * header must offer. Key, nonce and associated data are read before any output is written, so the
 * output may take the place of any input. */
#include "api.h"
#include "crypto_aead.h"
#include "partial_word.h"
#include ASCON_PERMUTATION

#define ROUNDS_A 12
#define RATE_WORDS (ASCON_RATE / 8)
#define LONG_KEY (CRYPTO_KEYBYTES == 20)

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

/* Encoded words that end with the key, so `head` is zero unless the key is long. */
typedef struct {
    uint64_t head, middle, tail;
} key_words;

LWC_ALWAYS_INLINE uint64_t load_encoded(const uint8_t bytes[8]) {
    return ascon_encode(ascon_load(bytes));
}

LWC_ALWAYS_INLINE void initialize(ascon_state *s, key_words *key, const uint8_t *k,
                                  const uint8_t *nonce) {
    key->head = LONG_KEY ? ascon_encode(load32_be(k)) : 0;
    key->middle = load_encoded(k + CRYPTO_KEYBYTES - 16);
    key->tail = load_encoded(k + CRYPTO_KEYBYTES - 8);
    s->x[0] = ascon_encode(ASCON_IV) ^ key->head;
    s->x[1] = key->middle;
    s->x[2] = key->tail;
    s->x[3] = load_encoded(nonce);
    s->x[4] = load_encoded(nonce + 8);
    ascon_permute(s, ROUNDS_A);
    s->x[2] ^= key->head;
    s->x[3] ^= key->middle;
    s->x[4] ^= key->tail;
}

/* Takes in[at..at + 8) into one word of the rate. */
LWC_ALWAYS_INLINE void duplex_word(uint64_t *x, uint8_t *out, const uint8_t *in, size_t at,
                                   direction how) {
    const uint64_t word = ascon_load(in + at);
    if (how == DECRYPT) {
        ascon_store(out + at, ascon_decode(*x) ^ word);
        *x = ascon_encode(word);
    } else {
        *x ^= ascon_encode(word);
        if (how == ENCRYPT)
            ascon_store(out + at, ascon_decode(*x));
    }
}

/* The same for the last 0 to 7 bytes and the padding. It is always the plaintext that goes into the
 * state, and `out` may be `in`: hence the order. */
LWC_ALWAYS_INLINE void duplex_last_word(uint64_t *x, uint8_t *out, const uint8_t *in, size_t at,
                                        size_t length, direction how) {
    if (how == DECRYPT)
        ascon_xor_partial(out, in, at, length, ascon_decode(*x));
    const uint64_t plaintext = ascon_load_padded(how == DECRYPT ? out : in, at, length);
    if (how == ENCRYPT)
        ascon_xor_partial(out, in, at, length, ascon_decode(*x));
    *x ^= ascon_encode(plaintext);
}

/* All blocks of the padded input, with the permutation between them but not after the last. */
LWC_ALWAYS_INLINE void duplex(ascon_state *s, uint8_t *out, const uint8_t *in, size_t length,
                              direction how) {
    size_t at = 0;
#ifdef ASCON_HAS_BLOCK_LOOPS
    at = length - length % ASCON_RATE;
    if (at > 0 && how == ABSORB)
        ascon_absorb_blocks(s, in, in + at);
    else if (at > 0)
        ascon_duplex_blocks(s, in, in + at, out, how == DECRYPT);
#else
    for (; length - at >= ASCON_RATE; at += ASCON_RATE) {
        duplex_word(&s->x[0], out, in, at, how);
        if (RATE_WORDS == 2)
            duplex_word(&s->x[1], out, in, at + 8, how);
        ascon_permute(s, ASCON_ROUNDS_B);
    }
#endif
    if (RATE_WORDS == 2 && length - at >= 8) {
        duplex_word(&s->x[0], out, in, at, how);
        duplex_last_word(&s->x[1], out, in, at + 8, length, how);
    } else {
        duplex_last_word(&s->x[0], out, in, at, length, how);
    }
}

/* Both directions share this code. It takes the state by value because a state whose address is
 * passed to a function no longer stays in the caller's registers. */
static ascon_state absorb(ascon_state s, const uint8_t *ad, size_t length) {
    duplex(&s, NULL, ad, length, ABSORB);
    ascon_permute(&s, ASCON_ROUNDS_B);
    return s;
}

/* Empty associated data skips the padding too, but not the separator. */
LWC_ALWAYS_INLINE void process_associated_data(ascon_state *s, const uint8_t *ad, size_t length) {
    static const uint8_t separator[8] = {0, 0, 0, 0, 0, 0, 0, ASCON_SEPARATOR};
    if (length > 0)
        *s = absorb(*s, ad, length);
    s->x[4] ^= load_encoded(separator);
}

LWC_ALWAYS_INLINE void store_tag_word(uint8_t tag[CRYPTO_ABYTES], size_t at, uint64_t word) {
    if (at + 8 <= CRYPTO_ABYTES)
        ascon_store(tag + at, word);
    else
        ascon_store_partial(tag, at, CRYPTO_ABYTES, word);
}

LWC_ALWAYS_INLINE void finalize(ascon_state *s, const key_words *key, uint8_t tag[CRYPTO_ABYTES]) {
    if (LONG_KEY) {
        /* This time the key starts on a word boundary, four bytes earlier than in `key`. */
        const uint64_t middle = ascon_decode(key->middle), tail = ascon_decode(key->tail);
        s->x[1] ^= ascon_encode(ascon_decode(key->head) << 32 | middle >> 32);
        s->x[2] ^= ascon_encode(middle << 32 | tail >> 32);
        s->x[3] ^= ascon_encode(tail << 32);
    } else {
        s->x[RATE_WORDS] ^= key->middle;
        s->x[RATE_WORDS + 1] ^= key->tail;
    }
    ascon_permute(s, ROUNDS_A);
    store_tag_word(tag, 0, ascon_decode(s->x[3] ^ key->middle));
    store_tag_word(tag, 8, ascon_decode(s->x[4] ^ key->tail));
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_state s;
    key_words key;
    (void)nsec;
    initialize(&s, &key, k, npub);
    process_associated_data(&s, ad, (size_t)adlen);
    duplex(&s, c, m, (size_t)mlen, ENCRYPT);
    finalize(&s, &key, c + mlen);
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    ascon_state s;
    key_words key;
    uint8_t tag[CRYPTO_ABYTES];
    (void)nsec;
    if (clen < CRYPTO_ABYTES)
        return -1;
    const size_t length = (size_t)(clen - CRYPTO_ABYTES);
    initialize(&s, &key, k, npub);
    process_associated_data(&s, ad, (size_t)adlen);
    duplex(&s, m, c, length, DECRYPT);
    finalize(&s, &key, tag);
    const int result = verify_bytes(tag, c + length, CRYPTO_ABYTES);
    wipe_if_rejected(result, m, length);
    *mlen = length;
    return result;
}
