/* Blackman and Vigna's xoshiro128**. Figures must repeat, and nothing here is secret. */
#include "randombytes.h"

#include <stddef.h>

#include "lwc_masks.h"

/* Kept apart, since it is not the implementation's shared state. */
#ifdef __linux__
static __thread struct lwc_masks masks = {{1, 2, 3, 4}, 0, 0, 0, 0};
#else
static struct lwc_masks masks
    __attribute__((section(".data.lwc_support"))) = {{1, 2, 3, 4}, 0, 0, 0, 0};
#endif

struct lwc_masks *lwc_masks(void) {
    return &masks;
}

static uint32_t rotate(uint32_t word, unsigned count) {
    return word << count | word >> (32 - count);
}

static uint32_t next_word(uint32_t *s) {
    const uint32_t word = rotate(s[1] * 5, 7) * 9, shifted = s[1] << 9;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotate(s[3], 11);
    return word;
}

__attribute__((noinline)) static void draw(unsigned char *bytes, size_t count) {
    const int is_even = masks.drawn_bytes < masks.even_bytes;
    uint32_t word = 0;
    size_t at;
    for (at = 0; at < count; at++, word >>= 8) {
        if (at % 4 == 0)
            word = is_even ? masks.even_word : next_word(masks.state);
        bytes[at] = (unsigned char)word;
    }
    masks.drawn_bytes += (uint32_t)count;
}

void randombytes(unsigned char *bytes, unsigned long long count) {
    uint32_t turns = masks.repeats;
    do
        draw(bytes, (size_t)count);
    while (turns--);
}
