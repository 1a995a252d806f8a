/* Ascon-AEAD128 in shares. Everything here is linear, and so treats each share by itself; whatever
 * multiplies shares is in assembly. */
#include "interleave.h"
#include "params.h"
#include "shares.h"

#define ROUNDS_A 12
#define RATE_WORDS (ASCON_RATE / 4)
#define KEY_WORDS (CRYPTO_KEYBYTES / 4)
#define TAG_WORDS (CRYPTO_ABYTES / 4)
#define LAST_LANES 6

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

/* Through volatile, so that the compiler makes no call of memcpy, which might move single bytes. */
static void copy(volatile ascon_word *to, const ascon_word *from, size_t count) {
    for (size_t at = 0; at < count; at++)
        for (unsigned i = 0; i < ASCON_SHARES; i++)
            to[at].shares[i] = from[at].shares[i];
}

static void add(ascon_word *to, const ascon_word *from, size_t count) {
    for (size_t at = 0; at < count; at++)
        for (unsigned i = 0; i < ASCON_SHARES; i++)
            to[at].shares[i] ^= from[at].shares[i];
}

/* `kept` has the bits of the word that hold data. It is always the plaintext that goes in. */
LWC_ALWAYS_INLINE void duplex_word(ascon_word *x, ascon_word *out, const ascon_word *in, size_t at,
                                   uint32_t kept, direction how) {
    for (unsigned i = 0; i < ASCON_SHARES; i++) {
        const uint32_t own = ascon_turn_right(kept, -(ASCON_TURN * i));
        const uint32_t input = in[at].shares[i] & own, output = (x->shares[i] & own) ^ input;
        x->shares[i] ^= how == DECRYPT ? output : input;
        if (how != ABSORB)
            out[at].shares[i] = output;
    }
}

/* All blocks of the padded input, with the permutation between them but not after the last. */
static void duplex(ascon_masked_state *s, ascon_word *out, const ascon_word *in, size_t length,
                   direction how) {
    size_t at = 0;
    for (; length >= ASCON_RATE; length -= ASCON_RATE) {
        for (unsigned i = 0; i < RATE_WORDS; i++, at++)
            duplex_word(&s->x[i], out, in, at, UINT32_MAX, how);
        ascon_masked_permute(s, ASCON_ROUNDS_B);
    }
    /* A byte has four bits in each word of its lane. */
    const uint32_t padding = UINT32_C(1) << 4 * (length % 8);
    for (unsigned i = 0; i < ascon_words_of(length); i++, at++)
        duplex_word(&s->x[i], out, in, at, i / 2 < length / 8 ? UINT32_MAX : padding - 1, how);
    s->x[length / 8 * 2].shares[0] ^= padding;
}

/* Both directions. The tag is left in the last two lanes. */
static void run(ascon_masked_state *s, ascon_word *out, const ascon_word *in, size_t length,
                const ascon_word *ad, size_t ad_length, const ascon_word *nonce,
                const ascon_word *key, direction how) {
    const uint64_t iv = ascon_encode(ASCON_IV);
    ascon_share_zeros(s->x, 2);
    ascon_share_zeros(&s->spare, 1);
    s->x[0].shares[0] ^= (uint32_t)iv;
    s->x[1].shares[0] ^= (uint32_t)(iv >> 32);
    copy(s->x + 2, key, KEY_WORDS);
    copy(s->x + LAST_LANES, nonce, CRYPTO_NPUBBYTES / 4);
    ascon_masked_permute(s, ROUNDS_A);
    add(s->x + LAST_LANES, key, KEY_WORDS);

    /* Empty associated data skips the padding too, but not the separator. */
    if (ad_length > 0) {
        duplex(s, NULL, ad, ad_length, ABSORB);
        ascon_masked_permute(s, ASCON_ROUNDS_B);
    }
    s->x[9].shares[0] ^= UINT32_C(1) << 31;

    duplex(s, out, in, length, how);
    add(s->x + RATE_WORDS, key, KEY_WORDS);
    ascon_masked_permute(s, ROUNDS_A);
    add(s->x + LAST_LANES, key, KEY_WORDS);
}

/* All ones if every bit of the tag's words is zero, and else zero. Nothing else is unmasked: each
 * product goes into a fresh sharing, until every bit of the last one depends on all 128. */
static uint32_t is_zero(ascon_word difference[TAG_WORDS]) {
    ascon_word products[TAG_WORDS - 1 + 5], turned, *all = difference;
    ascon_share_zeros(products, sizeof products / sizeof *products);
    all->shares[0] = ~all->shares[0];
    ascon_word *next = products;
    for (unsigned at = 1; at < TAG_WORDS; at++, all = next++)
        ascon_masked_add_product(next, &difference[at], all);
    for (unsigned distance = 16; distance > 0; distance /= 2, all = next++) {
        for (unsigned i = 0; i < ASCON_SHARES; i++)
            turned.shares[i] = ascon_turn_right(all->shares[i], distance);
        turned.shares[0] = ~turned.shares[0];
        ascon_masked_add_product(next, &turned, all);
    }
    uint32_t result = 0;
    for (unsigned i = 0; i < ASCON_SHARES; i++)
        result ^= ascon_turn_right(all->shares[i], ASCON_TURN * i);
    return result;
}

int crypto_aead_encrypt_shared(mask_c_uint32_t *cs, unsigned long long *clen,
                               const mask_m_uint32_t *ms, unsigned long long mlen,
                               const mask_ad_uint32_t *ads, unsigned long long adlen,
                               const mask_npub_uint32_t *npubs, const mask_key_uint32_t *ks) {
    ascon_masked_state s;
    *clen = mlen + CRYPTO_ABYTES;
    run(&s, cs, ms, (size_t)mlen, ads, (size_t)adlen, npubs, ks, ENCRYPT);
    copy(cs + ascon_words_of((size_t)mlen), s.x + LAST_LANES, TAG_WORDS);
    return 0;
}

int crypto_aead_decrypt_shared(mask_m_uint32_t *ms, unsigned long long *mlen,
                               const mask_c_uint32_t *cs, unsigned long long clen,
                               const mask_ad_uint32_t *ads, unsigned long long adlen,
                               const mask_npub_uint32_t *npubs, const mask_key_uint32_t *ks) {
    ascon_masked_state s;
    if (clen < CRYPTO_ABYTES)
        return -1;
    const size_t length = (size_t)clen - CRYPTO_ABYTES, words = ascon_words_of(length);
    *mlen = length;
    run(&s, ms, cs, length, ads, (size_t)adlen, npubs, ks, DECRYPT);
    add(s.x + LAST_LANES, cs + words, TAG_WORDS);
    const uint32_t is_right = is_zero(s.x + LAST_LANES);
    for (size_t at = 0; at < words; at++)
        for (unsigned i = 0; i < ASCON_SHARES; i++)
            ms[at].shares[i] &= is_right;
    return (int)(is_right & 1) - 1;
}
