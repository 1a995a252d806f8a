/* GHASH from the Cortex-M4's long multiplications. Those of the M3 end early, so it gets
 * ghash_opt.c, which describes the method. Here whole products spare the mirroring, and H is split
 * only once. */
#ifdef __ARM_FEATURE_DSP

#include "bytes.h"
#include "ghash.h"

/* The nine factors of two steps of Karatsuba's method, each as its four sets of every fourth bit.
 */
typedef struct {
    uint32_t part[9][4];
} split_key;

/* z[k] = the carry-less product of x[k] and the key's factor k. */
void ghash_armv7em_products(uint64_t z[9], const uint32_t x[9], const split_key *key);

LWC_ALWAYS_INLINE void karatsuba_factors(uint32_t factor[9], const uint32_t x[4]) {
    factor[0] = x[0], factor[1] = x[1], factor[2] = x[0] ^ x[1];
    factor[3] = x[2], factor[4] = x[3], factor[5] = x[2] ^ x[3];
    factor[6] = x[0] ^ x[2], factor[7] = x[1] ^ x[3], factor[8] = factor[6] ^ factor[7];
}

typedef struct {
    uint64_t low, high;
} wide;

LWC_ALWAYS_INLINE wide combined(const uint64_t z[3]) {
    const uint64_t middle = z[0] ^ z[1] ^ z[2];
    return (wide){z[0] ^ middle << 32, z[1] ^ middle >> 32};
}

/* x^128 = 1 + x + x^2 + x^7, and multiplying by x shifts right. */
LWC_ALWAYS_INLINE void fold(uint32_t z[8], unsigned w) {
    z[w + 4] ^= z[w] ^ z[w] >> 1 ^ z[w] >> 2 ^ z[w] >> 7;
    z[w + 3] ^= z[w] << 31 ^ z[w] << 30 ^ z[w] << 25;
}

LWC_ALWAYS_INLINE void multiply(uint32_t x[4], const split_key *key) {
    uint32_t factors[9];
    uint64_t products[9];
    karatsuba_factors(factors, x);
    ghash_armv7em_products(products, factors, key);
    const wide low = combined(products), high = combined(products + 3),
               both = combined(products + 6);
    const uint64_t inner = low.high ^ high.low;
    const uint64_t second = inner ^ low.low ^ both.low, third = inner ^ high.high ^ both.high;
    uint32_t z[8] = {(uint32_t)low.low,   (uint32_t)(low.low >> 32),
                     (uint32_t)second,    (uint32_t)(second >> 32),
                     (uint32_t)third,     (uint32_t)(third >> 32),
                     (uint32_t)high.high, (uint32_t)(high.high >> 32)};
    fold(z, 0), fold(z, 1), fold(z, 2), fold(z, 3);
    x[0] = z[4], x[1] = z[5], x[2] = z[6], x[3] = z[7];
}

/* A product has 255 bits and would have to move up by one. H is divided by x instead. */
static void split(split_key *key, const uint8_t h[GHASH_BLOCK_BYTES]) {
    uint32_t words[4], factors[9], carry = h[0] >> 7;
    const uint32_t reduction = -carry & 0xC2000000;
    for (unsigned w = 0; w < 4; w++) {
        const uint32_t word = load32_be(h + 12 - 4 * w);
        words[w] = word << 1 | carry;
        carry = word >> 31;
    }
    words[3] ^= reduction;
    karatsuba_factors(factors, words);
    for (unsigned k = 0; k < 9; k++)
        for (unsigned i = 0; i < 4; i++)
            key->part[k][i] = factors[k] & UINT32_C(0x11111111) << i;
}

void ghash_blocks(uint8_t y[GHASH_BLOCK_BYTES], const uint8_t h[GHASH_BLOCK_BYTES],
                  const uint8_t *blocks, size_t count) {
    split_key key;
    uint32_t sum[4] = {load32_be(y + 12), load32_be(y + 8), load32_be(y + 4), load32_be(y)};
    split(&key, h);
    for (; count > 0; count--, blocks += GHASH_BLOCK_BYTES) {
        sum[0] ^= load32_be(blocks + 12), sum[1] ^= load32_be(blocks + 8);
        sum[2] ^= load32_be(blocks + 4), sum[3] ^= load32_be(blocks);
        multiply(sum, &key);
    }
    store32_be(y + 12, sum[0]), store32_be(y + 8, sum[1]);
    store32_be(y + 4, sum[2]), store32_be(y, sum[3]);
}

#endif
