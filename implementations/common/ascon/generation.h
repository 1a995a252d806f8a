/* What separates Ascon v1.2 from NIST SP 800-232, apart from the IVs: the order of bytes within a
 * word, the padding byte and the separator. params.h sets ASCON_SP800_232 to 0 or 1. */
#ifndef ASCON_GENERATION_H
#define ASCON_GENERATION_H

#include "bytes.h"
#include "params.h"

/* Follows the last byte of data. */
#define ASCON_PAD (ASCON_SP800_232 ? 0x01 : 0x80)

/* XORed into the last byte of the state between associated data and message. */
#define ASCON_SEPARATOR (ASCON_SP800_232 ? 0x80 : 0x01)

/* Of which CRYPTO_ABYTES may keep only the start: under SP 800-232, four bytes or more. */
#define ASCON_TAG_BYTES 16

#define ASCON_LONGEST_CUSTOMISATION 256

LWC_ALWAYS_INLINE uint64_t ascon_load(const uint8_t bytes[8]) {
    return ASCON_SP800_232 ? load64_le(bytes) : load64_be(bytes);
}

LWC_ALWAYS_INLINE void ascon_store(uint8_t bytes[8], uint64_t word) {
    if (ASCON_SP800_232)
        store64_le(bytes, word);
    else
        store64_be(bytes, word);
}

#endif
