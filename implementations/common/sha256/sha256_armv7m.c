/* Hands sha256_compress_armv7m.S the constants. */
#include "sha256.h"

void sha256_armv7m_compress(uint32_t hash[8], const uint8_t *blocks, size_t count,
                            const uint32_t constants[64]);

void sha256_compress(uint32_t hash[8], const uint8_t *blocks, size_t count) {
    if (count > 0)
        sha256_armv7m_compress(hash, blocks, count, sha256_round_constants);
}
