/* AES-128-GCM with AES-NI or VAES; ../gcm_aead.c is the same mode in plain steps.
 *
 * Key, nonce and associated data are read before any output is written, so the output may take the
 * place of any input. Decryption checks the tag first and writes nothing if it is wrong. */
#include "crypto_aead.h"
#include "api.h"

#include "ghash_x86.h"

/* Section 5.2.1.1. A longer message would wrap the 32-bit counter and repeat key stream. */
#define MAX_MESSAGE_BYTES ((1ULL << 36) - 32)
#define ROUNDS 10

X86_TARGET_BEGIN(GCM_FEATURES)

typedef struct {
    __m128i keys[ROUNDS + 1];
    __m128i counter; /* with its bytes reversed, so that the count is the lowest word */
    __m128i tag_mask;
    ghash_state hash;
} gcm_state;

#define COUNT(n) _mm_setr_epi32(n, 0, 0, 0)

/* FIPS 197, section 5.2. With four equal columns, a last round is SubWord and the constant. */
LWC_ALWAYS_INLINE __m128i next_key(__m128i key, int constant) {
    const __m128i rotated = _mm_shuffle_epi8(key, _mm_set1_epi32(0x0C0F0E0D));
    const __m128i word = _mm_aesenclast_si128(rotated, _mm_set1_epi32(constant));
    key ^= _mm_slli_si128(key, 4);
    return key ^ _mm_slli_si128(key, 8) ^ word;
}

LWC_ALWAYS_INLINE __m128i encrypt_block(const gcm_state *gcm, __m128i block) {
    block ^= gcm->keys[0];
    X86_UNROLLED
    for (unsigned round = 1; round < ROUNDS; round++)
        block = _mm_aesenc_si128(block, gcm->keys[round]);
    return _mm_aesenclast_si128(block, gcm->keys[ROUNDS]);
}

LWC_ALWAYS_INLINE __m128i next_stream(gcm_state *gcm) {
    const __m128i block = block_reversed(gcm->counter);
    gcm->counter = _mm_add_epi32(gcm->counter, COUNT(1));
    return encrypt_block(gcm, block);
}

LWC_ALWAYS_INLINE void start(gcm_state *gcm, const uint8_t *key, const uint8_t *nonce,
                             const uint8_t *ad, size_t ad_length, size_t length) {
    static const uint8_t constants[ROUNDS] = {1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1B, 0x36};
    gcm->keys[0] = block_load(key);
    X86_UNROLLED
    for (unsigned round = 0; round < ROUNDS; round++)
        gcm->keys[round + 1] = next_key(gcm->keys[round], constants[round]);
    const size_t longest = ad_length > length ? ad_length : length;
    ghash_start(&gcm->hash, encrypt_block(gcm, _mm_setzero_si128()),
                (longest + BLOCK_BYTES - 1) / BLOCK_BYTES);
    const __m128i padded = _mm_set_epi64x(load32_le(nonce + 8), (long long)load64_le(nonce));
    gcm->counter = block_reversed(padded) | COUNT(1);
    gcm->tag_mask = next_stream(gcm);
    if (ad_length > 0)
        ghash_padded(&gcm->hash, ad, ad_length);
}

/* Between its rounds it hashes the group before `out`, if `hashes`: the two use different units. */
LWC_ALWAYS_INLINE void crypt_group(gcm_state *gcm, uint8_t *out, const uint8_t *in, int hashes) {
    lanes x[GROUP_VECTORS], counter = LANES(add_epi32)(lanes_each(gcm->counter), LANES_STEPS);
    lanes_product product = {{0}, {0}, {0}};
    X86_UNROLLED
    for (unsigned i = 0; i < GROUP_VECTORS; i++) {
        x[i] = lanes_reversed(counter) ^ lanes_each(gcm->keys[0]);
        counter = LANES(add_epi32)(counter, lanes_each(COUNT(GCM_LANES)));
    }
    gcm->counter = _mm_add_epi32(gcm->counter, COUNT(GROUP_BLOCKS));
    X86_UNROLLED
    for (unsigned round = 1; round < ROUNDS; round++) {
        X86_UNROLLED
        for (unsigned i = 0; i < GROUP_VECTORS; i++)
            x[i] = lanes_encrypt(x[i], lanes_each(gcm->keys[round]));
        if (hashes && round <= GROUP_VECTORS)
            ghash_vector(&product, &gcm->hash, out - GROUP_BYTES, GROUP_VECTORS - round);
    }
    if (hashes)
        ghash_end_group(&gcm->hash, product);
    X86_UNROLLED
    for (unsigned i = 0; i < GROUP_VECTORS; i++) {
        const lanes last = lanes_each(gcm->keys[ROUNDS]) ^ lanes_load(in + i * sizeof last);
        lanes_store(out + i * sizeof last, lanes_encrypt_last(x[i], last));
    }
}

/* GCTR, section 6.5. Returns how many bytes of its output it has hashed. */
LWC_ALWAYS_INLINE size_t crypt(gcm_state *gcm, uint8_t *out, const uint8_t *in, size_t length,
                               int hashes) {
    size_t at = 0, hashed = 0;
    if (hashes && length >= GROUP_BYTES) {
        crypt_group(gcm, out, in, 0);
        at = GROUP_BYTES;
    }
    for (; length - at >= GROUP_BYTES; at += GROUP_BYTES) {
        crypt_group(gcm, out + at, in + at, hashes);
        hashed = at;
    }
    for (; length - at >= BLOCK_BYTES; at += BLOCK_BYTES)
        block_store(out + at, block_load(in + at) ^ next_stream(gcm));
    if (at < length) {
        uint8_t stream[BLOCK_BYTES];
        block_store(stream, next_stream(gcm));
        for (size_t i = 0; at + i < length; i++)
            out[at + i] = in[at + i] ^ stream[i];
    }
    return hashed;
}

LWC_ALWAYS_INLINE void store_tag(const gcm_state *gcm, uint8_t tag[CRYPTO_ABYTES], size_t ad_length,
                                 size_t length) {
    block_store(tag, ghash_finish(&gcm->hash, ad_length, length) ^ gcm->tag_mask);
}

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    gcm_state gcm;
    (void)nsec;
    if (mlen > MAX_MESSAGE_BYTES)
        return -1;
    start(&gcm, k, npub, ad, adlen, mlen);
    const size_t hashed = crypt(&gcm, c, m, mlen, 1);
    ghash_padded(&gcm.hash, c + hashed, mlen - hashed);
    store_tag(&gcm, c + mlen, adlen, mlen);
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    gcm_state gcm;
    uint8_t tag[CRYPTO_ABYTES];
    (void)nsec;
    if (clen < CRYPTO_ABYTES || clen - CRYPTO_ABYTES > MAX_MESSAGE_BYTES)
        return -1;
    const size_t length = clen - CRYPTO_ABYTES;
    *mlen = length;
    start(&gcm, k, npub, ad, adlen, length);
    ghash_padded(&gcm.hash, c, length);
    store_tag(&gcm, tag, adlen, length);
    if (verify_bytes(tag, c + length, CRYPTO_ABYTES) != 0)
        return -1;
    crypt(&gcm, m, c, length, 0);
    return 0;
}

X86_TARGET_END
