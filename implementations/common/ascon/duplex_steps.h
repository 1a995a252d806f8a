/* What aead_steps.c and hash_steps.c share: a state that can be left in the middle of a block.
 *
 * It is kept as the 40 bytes of the specification, whichever permutation params.h names. */
#ifndef ASCON_DUPLEX_STEPS_H
#define ASCON_DUPLEX_STEPS_H

#include "api.h"
#include "crypto_incremental.h"
#include "generation.h"

#ifdef ASCON_PERMUTATION
#include ASCON_PERMUTATION
#else
#include "permutation_ref.h"
#endif

#define ROUNDS_A 12

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

typedef struct {
#ifdef ASCON_STATE_IN_BYTES
    ascon_state state;
#else
    struct {
        uint8_t bytes[40];
    } state;
#endif
    uint8_t at; /* how much of the block has been used */
} duplex_state;

static void permute(duplex_state *d, unsigned rounds) {
#if !defined(ASCON_PERMUTATION)
    ascon_permute(d->state.bytes, rounds);
#elif defined(ASCON_STATE_IN_BYTES)
    ascon_permute(&d->state, rounds);
#else
    ascon_state s;
    for (unsigned i = 0; i < 5; i++)
        s.x[i] = ascon_encode(ascon_load(d->state.bytes + 8 * i));
    ascon_permute(&s, rounds);
    for (unsigned i = 0; i < 5; i++)
        ascon_store(d->state.bytes + 8 * i, ascon_decode(s.x[i]));
#endif
    d->at = 0;
}

static void duplex(duplex_state *d, unsigned rate, uint8_t *out, const uint8_t *in, size_t length,
                   direction how) {
    for (size_t i = 0; i < length; i++) {
        const uint8_t input = in[i], output = input ^ d->state.bytes[d->at];
        d->state.bytes[d->at] = how == DECRYPT ? input : output;
        if (how != ABSORB)
            out[i] = output;
        if (++d->at == rate)
            permute(d, ASCON_ROUNDS_B);
    }
}

static void pad(duplex_state *d) {
    d->state.bytes[d->at] ^= ASCON_PAD;
}

#endif
