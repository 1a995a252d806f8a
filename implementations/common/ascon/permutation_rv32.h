/* The Ascon permutation in RV32 assembly, for aead_opt.c and hash_opt.c. permutation_opt64.h and
 * permutation_armv7m_fast.h describe the interface.
 *
 * With Zbkb, words are bit-interleaved as in interleave.h. Without a rotation that gains nothing.
 */
#ifndef ASCON_PERMUTATION_RV32_H
#define ASCON_PERMUTATION_RV32_H

#include "bytes.h"

typedef struct {
    uint64_t x[5];
} ascon_state;

#ifdef __riscv_zbkb

uint64_t ascon_rv32_encode(uint64_t word);
uint64_t ascon_rv32_decode(uint64_t word);
#define ascon_encode ascon_rv32_encode
#define ascon_decode ascon_rv32_decode

#else

#define ascon_encode(word) (word)
#define ascon_decode(word) (word)

#endif

/* `rounds` is 12 or ASCON_ROUNDS_B. */
void ascon_rv32_permute(ascon_state *s, unsigned rounds);
#define ascon_permute ascon_rv32_permute

#define ASCON_HAS_BLOCK_LOOPS
void ascon_rv32_absorb_blocks(ascon_state *s, const uint8_t *in, const uint8_t *end);
void ascon_rv32_duplex_blocks(ascon_state *s, const uint8_t *in, const uint8_t *end, uint8_t *out,
                              int decrypting);
#define ascon_absorb_blocks ascon_rv32_absorb_blocks
#define ascon_duplex_blocks ascon_rv32_duplex_blocks

#endif
