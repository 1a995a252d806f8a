/* ACE's state as the 40 bytes of the specification, for aead_compact.c and hash_compact.c. A
 * processor of 8 bits would spend longer on 64-bit words than on the permutation. */
#ifndef ACE_PERMUTATION_BYTES_H
#define ACE_PERMUTATION_BYTES_H

#include <stdint.h>

enum { ACE_A = 0, ACE_B = 8, ACE_C = 16, ACE_D = 24, ACE_E = 32, ACE_STATE_BYTES = 40 };
enum { ACE_RATE = 8 };

void ace_permute(uint8_t s[ACE_STATE_BYTES]);

/* The rate is the upper half of A followed by the upper half of C. */
static inline uint8_t *ace_rate_byte(uint8_t s[ACE_STATE_BYTES], uint8_t i) {
    return s + (uint8_t)(i < 4 ? ACE_A + i : ACE_C + i - 4);
}

#endif
