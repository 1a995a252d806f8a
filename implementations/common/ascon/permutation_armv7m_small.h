/* The Ascon permutation in Cortex-M3 and M4 assembly, for aead_compact.c and hash_compact.c.
 *
 * They need two things from a permutation header: ascon_state, which holds the 40 bytes of the
 * specification in its order, as `bytes` and as `words`; and ascon_permute. */
#ifndef ASCON_PERMUTATION_ARMV7M_SMALL_H
#define ASCON_PERMUTATION_ARMV7M_SMALL_H

#include <stdint.h>

#define ASCON_STATE_IN_BYTES

typedef union {
    uint8_t bytes[40];
    uint32_t words[10];
} ascon_state;

/* The last `rounds` of the 12. */
void ascon_armv7m_permute_bytes(ascon_state *s, unsigned rounds);
#define ascon_permute ascon_armv7m_permute_bytes

#endif
