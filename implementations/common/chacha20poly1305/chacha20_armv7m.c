/* ChaCha20 over chacha20_block_armv7m.S. */
#include "chacha20.h"

#include <string.h>

/* out = in XOR the key stream; the two may be the same. */
void chacha20_armv7m_block(const uint32_t state[16], uint8_t *out, const uint8_t *in);

void chacha20_xor(uint32_t state[16], uint8_t *out, const uint8_t *in, size_t length) {
    for (; length >= CHACHA20_BLOCK_BYTES; length -= CHACHA20_BLOCK_BYTES) {
        chacha20_armv7m_block(state, out, in);
        state[CHACHA20_COUNTER_WORD]++;
        in += CHACHA20_BLOCK_BYTES;
        out += CHACHA20_BLOCK_BYTES;
    }
    if (length > 0) {
        /* Any block serves as the input, if it is taken off again; the state is at hand. */
        uint32_t stream[16];
        chacha20_armv7m_block(state, (uint8_t *)stream, (const uint8_t *)state);
        size_t i = 0;
        for (uint32_t word; i + 4 <= length; i += 4) {
            memcpy(&word, in + i, 4);
            word ^= stream[i / 4] ^ state[i / 4];
            memcpy(out + i, &word, 4);
        }
        for (; i < length; i++)
            out[i] = in[i] ^ ((uint8_t *)stream)[i] ^ ((uint8_t *)state)[i];
        state[CHACHA20_COUNTER_WORD]++;
    }
}
