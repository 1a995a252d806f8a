/* The Ascon permutation in AVR assembly, for aead_compact.c and hash_compact.c.
 * permutation_armv7m_small.h describes the interface. */
#ifndef ASCON_PERMUTATION_AVR_H
#define ASCON_PERMUTATION_AVR_H

#include <stdint.h>

#define ASCON_STATE_IN_BYTES

typedef union {
    uint8_t bytes[40];
    uint32_t words[10];
} ascon_state;

/* The last `rounds` of the 12; at least one. */
void ascon_avr_permute(ascon_state *s, uint8_t rounds);
#define ascon_permute ascon_avr_permute

#endif
