/* One block in a vector with AES-NI, or two with VAES. params.h sets GCM_LANES. */
#ifndef GCM_LANES_H
#define GCM_LANES_H

#include "bytes.h"
#include "params.h"
#include "x86_target.h"

#if GCM_LANES == 1

#define GCM_FEATURES "ssse3,aes,pclmul"
typedef __m128i lanes;
#define LANES(operation) _mm_##operation
#define LANES_WHOLE(operation) _mm_##operation##_si128
#define lanes_encrypt _mm_aesenc_si128
#define lanes_encrypt_last _mm_aesenclast_si128
#define lanes_multiply _mm_clmulepi64_si128
#define lanes_each(block) (block)
#define lanes_first(block) (block)
#define lanes_sum(x) (x)
#define LANES_STEPS _mm_setzero_si128()

#else

#define GCM_FEATURES "aes,pclmul,avx2,vaes,vpclmulqdq"
typedef __m256i lanes;
#define LANES(operation) _mm256_##operation
#define LANES_WHOLE(operation) _mm256_##operation##_si256
#define lanes_encrypt _mm256_aesenc_epi128
#define lanes_encrypt_last _mm256_aesenclast_epi128
#define lanes_multiply _mm256_clmulepi64_epi128
#define lanes_each _mm256_broadcastsi128_si256
#define lanes_first _mm256_zextsi128_si256
#define lanes_sum(x) (_mm256_castsi256_si128(x) ^ _mm256_extracti128_si256(x, 1))
#define LANES_STEPS _mm256_setr_epi32(0, 0, 0, 0, 1, 0, 0, 0)

#endif

#define BLOCK_BYTES 16
#define GROUP_VECTORS 8
#define GROUP_BLOCKS (GROUP_VECTORS * GCM_LANES)
#define GROUP_BYTES (GROUP_BLOCKS * BLOCK_BYTES)

#define block_load(bytes) _mm_loadu_si128((const __m128i *)(bytes))
#define block_store(bytes, block) _mm_storeu_si128((__m128i *)(bytes), block)
#define lanes_load(bytes) LANES_WHOLE(loadu)((const lanes *)(bytes))
#define lanes_store(bytes, x) LANES_WHOLE(storeu)((lanes *)(bytes), x)

#define REVERSAL _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define block_reversed(block) _mm_shuffle_epi8(block, REVERSAL)
#define lanes_reversed(x) LANES(shuffle_epi8)(x, lanes_each(REVERSAL))

#endif
