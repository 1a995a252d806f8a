/* GHASH from integer multiplications.
 *
 * Only products of two words that are cut to one word are used: the widening multiply ends early on
 * Cortex-M3, and is a library routine with branches on Cortex-M0+. The upper half of a carry-less
 * product comes from multiplying the mirrored operands. The time is constant wherever that of the
 * processor's one-word multiply is.
 *
 * A block is read as a big-endian integer and kept least significant word first. In GHASH's bit
 * order, the top bit of the last word is then the coefficient of x^0. */
#include "ghash.h"
#include "aes_word.h"
#include "bytes.h"
#include "params.h"

#if !(defined(AES_ARMV7M) && defined(__ARM_FEATURE_DSP)) /* else ghash_armv7m.c serves */

#define WORDS (128 / AES_WORD_BITS)
#define WORD_BYTES (AES_WORD_BITS / 8)

/* Inlining a block's 6 products pays on 64-bit processors. With 32-bit words there are 18, and
 * flash is short. */
#if AES_WORD_BITS == 64
#define PRODUCT_INLINE LWC_ALWAYS_INLINE
#else
#define PRODUCT_INLINE static inline
#endif

/* Word w of a block. */
LWC_ALWAYS_INLINE aes_word load_word(const uint8_t block[GHASH_BLOCK_BYTES], unsigned w) {
    const uint8_t *bytes = block + WORD_BYTES * (WORDS - 1 - w);
    return (aes_word)(AES_WORD_BITS == 64 ? load64_be(bytes) : load32_be(bytes));
}

LWC_ALWAYS_INLINE void store_word(uint8_t block[GHASH_BLOCK_BYTES], unsigned w, aes_word x) {
    uint8_t *bytes = block + WORD_BYTES * (WORDS - 1 - w);
    if (AES_WORD_BITS == 64)
        store64_be(bytes, x);
    else
        store32_be(bytes, (uint32_t)x);
}

/* Swaps neighbouring groups of `width` bits. */
LWC_ALWAYS_INLINE aes_word swap_groups(aes_word x, unsigned width) {
    const aes_word mask = (aes_word)(UINT64_MAX / ((1ULL << width) + 1));
    return (x & mask) << width | (x >> width & mask);
}

static inline aes_word mirror(aes_word x) {
    x = swap_groups(swap_groups(swap_groups(x, 1), 2), 4);
    x = swap_groups(swap_groups(x, 8), 16);
    return AES_WORD_BITS == 64 ? swap_groups(x, AES_WORD_BITS / 2) : x;
}

/* The low word of the carry-less product. Operands that keep every fourth bit leave three spare
 * bits for the carries of each sum. Only a sum in the top four bits can reach 16, and its carry
 * leaves the word. */
PRODUCT_INLINE aes_word low_product(aes_word x, aes_word y) {
    const aes_word m0 = AES_REPEAT(1, 4), m1 = m0 << 1, m2 = m0 << 2, m3 = m0 << 3;
    const aes_word x0 = x & m0, x1 = x & m1, x2 = x & m2, x3 = x & m3;
    const aes_word y0 = y & m0, y1 = y & m1, y2 = y & m2, y3 = y & m3;
    return ((x0 * y0 ^ x1 * y3 ^ x2 * y2 ^ x3 * y1) & m0) |
           ((x0 * y1 ^ x1 * y0 ^ x2 * y3 ^ x3 * y2) & m1) |
           ((x0 * y2 ^ x1 * y1 ^ x2 * y0 ^ x3 * y3) & m2) |
           ((x0 * y3 ^ x1 * y2 ^ x2 * y1 ^ x3 * y0) & m3);
}

/* z[k] is the sum of low_product(x[i], y[j]) over i + j = k, by Karatsuba's method. */
LWC_ALWAYS_INLINE void convolve_pairs(aes_word z[3], const aes_word x[2], const aes_word y[2]) {
    z[0] = low_product(x[0], y[0]);
    z[2] = low_product(x[1], y[1]);
    z[1] = low_product(x[0] ^ x[1], y[0] ^ y[1]) ^ z[0] ^ z[2];
}

/* The same for whole blocks. */
PRODUCT_INLINE void convolve(aes_word z[2 * WORDS - 1], const aes_word x[WORDS],
                             const aes_word y[WORDS]) {
#if WORDS == 2
    convolve_pairs(z, x, y);
#else
    const aes_word x_sum[2] = {x[0] ^ x[2], x[1] ^ x[3]}, y_sum[2] = {y[0] ^ y[2], y[1] ^ y[3]};
    aes_word middle[3];
    convolve_pairs(z, x, y);
    convolve_pairs(z + 4, x + 2, y + 2);
    convolve_pairs(middle, x_sum, y_sum);
    for (unsigned k = 0; k < 3; k++)
        middle[k] ^= z[k] ^ z[k + 4];
    z[2] ^= middle[0];
    z[3] = middle[1];
    z[4] ^= middle[2];
#endif
}

/* x becomes x h. */
static void multiply(aes_word x[WORDS], const aes_word h[WORDS], const aes_word h_mirrored[WORDS]) {
    aes_word x_mirrored[WORDS], low[2 * WORDS - 1], high_mirrored[2 * WORDS - 1], z[2 * WORDS];
    for (unsigned w = 0; w < WORDS; w++)
        x_mirrored[w] = mirror(x[w]);
    convolve(low, x, h);
    convolve(high_mirrored, x_mirrored, h_mirrored);

    /* The product has 255 bits. Moving it up one puts x^0 in the top bit; the mirrored halves
     * come out with that move already made. */
    z[0] = 0;
    for (unsigned w = 0; w < 2 * WORDS - 1; w++) {
        z[w] ^= low[w] << 1;
        z[w + 1] = mirror(high_mirrored[w]);
    }

    /* x^128 = 1 + x + x^2 + x^7, and multiplying by x shifts right. */
    for (unsigned w = 0; w < WORDS; w++) {
        z[w + WORDS] ^= z[w] ^ z[w] >> 1 ^ z[w] >> 2 ^ z[w] >> 7;
        z[w + WORDS - 1] ^=
            z[w] << (AES_WORD_BITS - 1) ^ z[w] << (AES_WORD_BITS - 2) ^ z[w] << (AES_WORD_BITS - 7);
    }
    for (unsigned w = 0; w < WORDS; w++)
        x[w] = z[w + WORDS];
}

void ghash_blocks(uint8_t y[GHASH_BLOCK_BYTES], const uint8_t h[GHASH_BLOCK_BYTES],
                  const uint8_t *blocks, size_t count) {
    aes_word sum[WORDS], key[WORDS], key_mirrored[WORDS];
    for (unsigned w = 0; w < WORDS; w++) {
        sum[w] = load_word(y, w);
        key[w] = load_word(h, w);
        key_mirrored[w] = mirror(key[w]);
    }
    for (; count > 0; count--, blocks += GHASH_BLOCK_BYTES) {
        for (unsigned w = 0; w < WORDS; w++)
            sum[w] ^= load_word(blocks, w);
        multiply(sum, key, key_mirrored);
    }
    for (unsigned w = 0; w < WORDS; w++)
        store_word(y, w, sum[w]);
}

#endif
