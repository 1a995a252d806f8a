/* BLAKE2s's compression function, unrolled so that the message schedule costs nothing. */

/* Given AVX-512's rotations, GCC 12 moves single words into vector registers, at four times the
 * cost. */
#if defined(__AVX512F__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC target("no-avx512f")
#endif

#include "blake2s.h"
#include "bytes.h"

/* Half of the function G of RFC 7693, section 3.1. Taking four first halves and then four second
 * ones keeps independent work close together. */
LWC_ALWAYS_INLINE void half_g(uint32_t v[16], unsigned a, unsigned b, unsigned c, unsigned d,
                              uint32_t word, unsigned second) {
    v[a] = v[a] + word + v[b];
    v[d] = rotr32(v[d] ^ v[a], second ? 8 : 16);
    v[c] += v[d];
    v[b] = rotr32(v[b] ^ v[c], second ? 7 : 12);
}

#define WORD(i) load32_le(block + 4 * blake2s_sigma[round][(i) + second])

LWC_ALWAYS_INLINE void columns(uint32_t v[16], const uint8_t *block, unsigned round,
                               unsigned second) {
    half_g(v, 0, 4, 8, 12, WORD(0), second);
    half_g(v, 1, 5, 9, 13, WORD(2), second);
    half_g(v, 2, 6, 10, 14, WORD(4), second);
    half_g(v, 3, 7, 11, 15, WORD(6), second);
}

LWC_ALWAYS_INLINE void diagonals(uint32_t v[16], const uint8_t *block, unsigned round,
                                 unsigned second) {
    half_g(v, 0, 5, 10, 15, WORD(8), second);
    half_g(v, 1, 6, 11, 12, WORD(10), second);
    half_g(v, 2, 7, 8, 13, WORD(12), second);
    half_g(v, 3, 4, 9, 14, WORD(14), second);
}

LWC_ALWAYS_INLINE void mix_round(uint32_t v[16], const uint8_t *block, unsigned round) {
    columns(v, block, round, 0);
    columns(v, block, round, 1);
    diagonals(v, block, round, 0);
    diagonals(v, block, round, 1);
}

LWC_ALWAYS_INLINE void compress_block(uint32_t h[8], const uint8_t block[BLAKE2S_BLOCK_BYTES],
                                      uint64_t offset, int is_final) {
    const uint32_t *iv = blake2s_iv;
    uint32_t v[16] = {h[0],  h[1],  h[2],  h[3],  h[4],  h[5],  h[6],  h[7],
                      iv[0], iv[1], iv[2], iv[3], iv[4], iv[5], iv[6], iv[7]};
    v[12] ^= (uint32_t)offset;
    v[13] ^= (uint32_t)(offset >> 32);
    if (is_final)
        v[14] = ~v[14];

    mix_round(v, block, 0);
    mix_round(v, block, 1);
    mix_round(v, block, 2);
    mix_round(v, block, 3);
    mix_round(v, block, 4);
    mix_round(v, block, 5);
    mix_round(v, block, 6);
    mix_round(v, block, 7);
    mix_round(v, block, 8);
    mix_round(v, block, 9);

    h[0] ^= v[0] ^ v[8];
    h[1] ^= v[1] ^ v[9];
    h[2] ^= v[2] ^ v[10];
    h[3] ^= v[3] ^ v[11];
    h[4] ^= v[4] ^ v[12];
    h[5] ^= v[5] ^ v[13];
    h[6] ^= v[6] ^ v[14];
    h[7] ^= v[7] ^ v[15];
}

void blake2s_compress(uint32_t h[restrict 8], const uint8_t *blocks, size_t count, uint64_t offset,
                      int is_final) {
    for (; count > 0; count--, blocks += BLAKE2S_BLOCK_BYTES, offset += BLAKE2S_BLOCK_BYTES)
        compress_block(h, blocks, offset, is_final);
}
