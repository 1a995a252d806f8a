/* GHASH with carry-less multiplication. With each block's bytes reversed it is POLYVAL, whose
 * product is a * b / x^128 (RFC 8452, appendix A). Blocks are multiplied by falling powers of the
 * key, and their sum is reduced once. */
#ifndef GHASH_X86_H
#define GHASH_X86_H

#include "gcm_lanes.h"

X86_TARGET_BEGIN(GCM_FEATURES)

typedef struct {
    __m128i sum;
    __m128i powers[GROUP_BLOCKS]; /* the key itself is the last */
} ghash_state;

typedef struct {
    __m128i low, middle, high;
} block_product;

typedef struct {
    lanes low, middle, high;
} lanes_product;

/* x^127 + x^126 + x^121 + 1: the modulus, less its top term. */
#define POLYVAL_MODULUS _mm_setr_epi32(1, 0, 0, (int)0xC2000000)

LWC_ALWAYS_INLINE void add_product(block_product *p, __m128i a, __m128i b) {
    p->low ^= _mm_clmulepi64_si128(a, b, 0x00);
    p->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    p->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

/* Divides by x^64. */
LWC_ALWAYS_INLINE __m128i folded(__m128i x) {
    return _mm_shuffle_epi32(x, 0x4E) ^ _mm_clmulepi64_si128(x, POLYVAL_MODULUS, 0x10);
}

LWC_ALWAYS_INLINE __m128i reduced(block_product p) {
    return p.high ^ folded(p.middle ^ folded(p.low));
}

/* Only the powers that strings of at most `longest` blocks need. */
LWC_ALWAYS_INLINE void ghash_start(ghash_state *g, __m128i h, size_t longest) {
    h = block_reversed(h);
    const __m128i carries = _mm_shuffle_epi32(_mm_srai_epi32(h, 31), 0xD7);
    h = _mm_add_epi64(h, h) ^ (carries & (POLYVAL_MODULUS | _mm_setr_epi32(0, 0, 1, 0)));
    __m128i *const end = g->powers + GROUP_BLOCKS;
    end[-1] = h;
    for (size_t n = 2; n <= GROUP_BLOCKS && n <= longest; n++) {
        block_product p = {{0}, {0}, {0}};
        add_product(&p, *(end - n / 2), *(end - (n + 1) / 2));
        *(end - n) = reduced(p);
    }
    g->sum = _mm_setzero_si128();
}

/* Vector i of a whole group. */
LWC_ALWAYS_INLINE void ghash_vector(lanes_product *p, const ghash_state *g, const uint8_t *group,
                                    unsigned i) {
    lanes x = lanes_reversed(lanes_load(group + i * sizeof x));
    const lanes power = lanes_load(g->powers + i * GCM_LANES);
    if (i == 0)
        x ^= lanes_first(g->sum);
    p->low ^= lanes_multiply(x, power, 0x00);
    p->middle ^= lanes_multiply(x, power, 0x01) ^ lanes_multiply(x, power, 0x10);
    p->high ^= lanes_multiply(x, power, 0x11);
    /* Else GCC makes all the products first, and has to keep them on the stack. */
    __asm__("" : "+x"(p->low), "+x"(p->middle), "+x"(p->high));
}

LWC_ALWAYS_INLINE void ghash_end_group(ghash_state *g, lanes_product p) {
    g->sum = reduced((block_product){lanes_sum(p.low), lanes_sum(p.middle), lanes_sum(p.high)});
}

LWC_ALWAYS_INLINE __m128i load_partial(const uint8_t *bytes, size_t length) {
    uint64_t low = 0, high = 0;
    for (; length > 8; length--)
        high = high << 8 | bytes[length - 1];
    if (length == 8)
        low = load64_le(bytes);
    for (; length % 8 > 0; length--)
        low = low << 8 | bytes[length - 1];
    return _mm_set_epi64x((long long)high, (long long)low);
}

/* A string, padded with zeros to whole blocks. */
static void ghash_padded(ghash_state *g, const uint8_t *bytes, size_t length) {
    for (; length >= GROUP_BYTES; length -= GROUP_BYTES, bytes += GROUP_BYTES) {
        lanes_product p = {{0}, {0}, {0}};
        X86_UNROLLED
        for (unsigned i = GROUP_VECTORS; i > 0; i--)
            ghash_vector(&p, g, bytes, i - 1);
        ghash_end_group(g, p);
    }
    if (length == 0)
        return;
    const __m128i *power = g->powers + GROUP_BLOCKS - (length + BLOCK_BYTES - 1) / BLOCK_BYTES;
    block_product p = {{0}, {0}, {0}};
    __m128i before = g->sum;
    for (; length >= BLOCK_BYTES; length -= BLOCK_BYTES, bytes += BLOCK_BYTES) {
        add_product(&p, block_reversed(block_load(bytes)) ^ before, *power++);
        before = _mm_setzero_si128();
    }
    if (length > 0)
        add_product(&p, block_reversed(load_partial(bytes, length)) ^ before, *power);
    g->sum = reduced(p);
}

LWC_ALWAYS_INLINE __m128i ghash_finish(const ghash_state *g, uint64_t ad_length, uint64_t length) {
    const __m128i bits = _mm_set_epi64x((long long)(8 * ad_length), (long long)(8 * length));
    block_product p = {{0}, {0}, {0}};
    add_product(&p, g->sum ^ bits, g->powers[GROUP_BLOCKS - 1]);
    return block_reversed(reduced(p));
}

X86_TARGET_END

#endif
