/* SpoC-64 and SpoC-128 a byte at a time, for processors of 8 bits. aead.c is the same mode in
 * words, and describes it. */
#include "api.h"
#include "bytes.h"
#include "crypto_aead.h"
#include "params.h"

#include <string.h>

#define SPOC_128 (SLISCP_WORD_BITS == 64)
#define WORD_BYTES (SLISCP_WORD_BITS / 8)
#define BLOCK_BYTES (SPOC_128 ? 16 : 8)
#define HALF_BLOCK (BLOCK_BYTES / 2)

/* Where the first word of each pair starts. */
enum { Y = 0, Z = WORD_BYTES };

enum { CONTROL_TAG = 0x80, CONTROL_MESSAGE = 0x40, CONTROL_AD = 0x20, CONTROL_PARTIAL = 0x10 };

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

void sliscp_permute(uint8_t s[4 * WORD_BYTES]);

/* Byte i of a block in Y; its place in Z is one word on. */
LWC_ALWAYS_INLINE uint8_t *place(uint8_t *s, uint8_t i) {
    return s + (uint8_t)(i < HALF_BLOCK ? i : i - HALF_BLOCK + 2 * WORD_BYTES);
}

static void xor_block(uint8_t *pair, const uint8_t bytes[BLOCK_BYTES]) {
    for (uint8_t i = 0; i < BLOCK_BYTES; i++)
        *place(pair, i) ^= bytes[i];
}

static void process(uint8_t *s, uint8_t *out, const uint8_t *in, size_t length, direction how) {
    while (length > 0) {
        const uint8_t count = length < BLOCK_BYTES ? (uint8_t)length : BLOCK_BYTES;
        length -= count;
        sliscp_permute(s);
        for (uint8_t i = 0; i < count; i++) {
            uint8_t *const byte = place(s, i);
            const uint8_t input = *in++, output = input ^ byte[Y];
            byte[Z] ^= how == DECRYPT ? output : input;
            if (how != ABSORB)
                *out++ = output;
        }
        s[0] ^= how == ABSORB ? CONTROL_AD : CONTROL_MESSAGE;
        if (count < BLOCK_BYTES) {
            place(s, count)[Z] ^= 0x80;
            s[0] ^= CONTROL_PARTIAL;
        }
    }
}

/* Both directions, up to the tag. */
static void run(uint8_t tag[CRYPTO_ABYTES], uint8_t *out, const uint8_t *in, size_t length,
                const uint8_t *ad, size_t ad_length, const uint8_t *nonce, const uint8_t *key,
                direction how) {
    uint8_t s[4 * WORD_BYTES] = {0};
    xor_block(s + Y, nonce);
    for (uint8_t half = 0; half < 2; half++, key += 8) {
        uint8_t *const words = s + 2 * WORD_BYTES * half;
        memcpy(words + Z, key, WORD_BYTES);
        memcpy(words + Y + HALF_BLOCK, key + WORD_BYTES, 8 - WORD_BYTES);
    }
    if (!SPOC_128) {
        sliscp_permute(s);
        xor_block(s + Z, nonce + 8);
    }
    process(s, NULL, ad, ad_length, ABSORB);
    process(s, out, in, length, how);
    s[0] ^= CONTROL_TAG;
    sliscp_permute(s);
    for (uint8_t i = 0; i < CRYPTO_ABYTES; i++)
        tag[i] = place(s, i)[Z];
}

#include "entry_points.h"
