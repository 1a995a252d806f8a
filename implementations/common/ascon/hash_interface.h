/* The entry point of Ascon's hashes and extendable-output functions, over each source's `hash`.
 *
 * params.h defines ASCON_XOF for crypto_xof, ASCON_CXOF for crypto_cxof, and neither for
 * crypto_hash, which gives CRYPTO_BYTES bytes even of an XOF. */
#ifndef ASCON_HASH_INTERFACE_H
#define ASCON_HASH_INTERFACE_H

#include "api.h"
#include "generation.h"

/* All inputs are read before any output is written. */
LWC_ALWAYS_INLINE void hash(uint8_t *out, size_t out_length, const uint8_t *in, size_t length,
                            const uint8_t *string, size_t string_length);

#if defined(ASCON_CXOF)

#include "crypto_cxof.h"

enum { IS_EXTENDABLE = 1, IS_CUSTOMISED = 1 };

int crypto_cxof(unsigned char *out, unsigned long long outlen, const unsigned char *in,
                unsigned long long inlen, const unsigned char *cs, unsigned long long cslen) {
    if (cslen > ASCON_LONGEST_CUSTOMISATION)
        return -1;
    hash(out, (size_t)outlen, in, (size_t)inlen, cs, (size_t)cslen);
    return 0;
}

#elif defined(ASCON_XOF)

#include "crypto_xof.h"

enum { IS_EXTENDABLE = 1, IS_CUSTOMISED = 0 };

int crypto_xof(unsigned char *out, long long outlen, const unsigned char *in, long long inlen) {
    hash(out, (size_t)outlen, in, (size_t)inlen, NULL, 0);
    return 0;
}

#else

#include "crypto_hash.h"

enum { IS_EXTENDABLE = 0, IS_CUSTOMISED = 0 };

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long inlen) {
    hash(out, CRYPTO_BYTES, in, (size_t)inlen, NULL, 0);
    return 0;
}

#endif

#endif
