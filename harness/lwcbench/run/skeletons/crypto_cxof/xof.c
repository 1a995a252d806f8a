/* $primitive. A buffer may lie at any address, and may be null when its length is 0. */
#include "api.h"
#include "crypto_cxof.h"

int crypto_cxof(unsigned char *out, unsigned long long outlen, const unsigned char *in,
                unsigned long long inlen, const unsigned char *cs, unsigned long long cslen) {
    /* TODO: write outlen bytes to out, and return 0. */
    (void)out, (void)outlen, (void)in, (void)inlen, (void)cs, (void)cslen;
    return -1;
}
