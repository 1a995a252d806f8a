/* ACE-H-256 a byte at a time. hash.c is the same mode in words. */
#include "api.h"
#include "crypto_hash.h"
#include "permutation_bytes.h"

#include <stddef.h>

int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long inlen) {
    uint8_t s[ACE_STATE_BYTES] = {0}, i = 0;
    s[ACE_B] = 0x80;
    s[ACE_B + 1] = s[ACE_B + 2] = 0x40;
    ace_permute(s);
    for (size_t left = (size_t)inlen; left > 0; left--) {
        *ace_rate_byte(s, i) ^= *in++;
        if ((i = (i + 1) % ACE_RATE) == 0)
            ace_permute(s);
    }
    *ace_rate_byte(s, i) ^= 0x80;
    for (i = 0; i < CRYPTO_BYTES; i++) {
        if (i % ACE_RATE == 0)
            ace_permute(s);
        out[i] = *ace_rate_byte(s, i % ACE_RATE);
    }
    return 0;
}
