/* $primitive. A buffer may lie at any address. `in` may be null when inlen is 0, and `out` may lie
 * over `in` or `k`. */
#include "api.h"
#include "crypto_auth.h"

int crypto_auth(unsigned char *out, const unsigned char *in, unsigned long long inlen,
                const unsigned char *k) {
    /* TODO: write CRYPTO_BYTES bytes to out, and return 0. */
    (void)out, (void)in, (void)inlen, (void)k;
    return -1;
}

int crypto_auth_verify(const unsigned char *h, const unsigned char *in, unsigned long long inlen,
                       const unsigned char *k) {
    /* TODO: compare the whole tag with h, in constant time. Return 0 if it is right, or else -1. */
    (void)h, (void)in, (void)inlen, (void)k;
    return -1;
}
