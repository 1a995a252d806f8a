/* Masks for masked implementations. Not random: figures must repeat, and nothing here is secret. */
#include "randombytes.h"

#include <stdint.h>

/* Kept apart, since it is not the implementation's shared state. */
#ifdef __linux__
static __thread uint32_t state = 1;
#else
static uint32_t state __attribute__((section(".data.lwc_support"))) = 1;
#endif

void randombytes(unsigned char *bytes, unsigned long long count) {
    while (count--) {
        state = state * 1664525u + 1013904223u;
        *bytes++ = (unsigned char)(state >> 24);
    }
}
