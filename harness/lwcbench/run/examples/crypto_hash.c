/* To build it: $command */
/* For a microcontroller, use its compiler in place of cc. */
#include <stdio.h>

#include "api.h"
#include "crypto_hash.h"

/* SUPERCOP compiles every file of a folder, and has a main of its own. */
#ifndef SUPERCOP

/* Weak, so that a main of yours takes its place. */
__attribute__((weak)) int main(void) {
    unsigned char digest[CRYPTO_BYTES];
    unsigned i;

    if (crypto_hash(digest, (const unsigned char *)"abc", 3) != 0)
        return 1;
    for (i = 0; i < sizeof digest; i++)
        printf("%02x", digest[i]);
    printf("\n");
    return 0;
}

#endif
