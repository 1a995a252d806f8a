/* The Ascon permutation in Cortex-M0 assembly. With ASCON_COMPACT in params.h it has the interface
 * of permutation_armv7m_small.h, and else that of permutation_opt64.h. */
#ifndef ASCON_PERMUTATION_ARMV6M_H
#define ASCON_PERMUTATION_ARMV6M_H

#include "bytes.h"
#include "params.h"

#ifdef ASCON_COMPACT

#define ASCON_STATE_IN_BYTES
#define ASCON_BYTEWISE /* no word can be loaded from the caller's buffers */

typedef union {
    uint8_t bytes[40];
    uint32_t words[10];
} ascon_state;

#else

typedef struct {
    uint64_t x[5];
} ascon_state;

#define ascon_encode(word) (word)
#define ascon_decode(word) (word)

#endif

/* The last `rounds` of the 12. */
void ascon_armv6m_permute(ascon_state *s, unsigned rounds);
#define ascon_permute ascon_armv6m_permute

#endif
