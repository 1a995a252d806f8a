/* $primitive. A buffer may lie at any address, and may be null when its length is 0. */
#include "api.h"
#include "crypto_xof.h"

int crypto_xof(unsigned char *out, long long outlen, const unsigned char *in, long long inlen) {
    /* TODO: write outlen bytes to out, and return 0. */
    (void)out, (void)outlen, (void)in, (void)inlen;
    return -1;
}
