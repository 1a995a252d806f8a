/* To build it: $command */
/* For a microcontroller, use its compiler in place of cc. */
#include <stdio.h>

#include "api.h"
#include "crypto_auth.h"

/* SUPERCOP compiles every file of a folder, and has a main of its own. */
#ifndef SUPERCOP

/* Weak, so that a main of yours takes its place. */
__attribute__((weak)) int main(void) {
    /* In use, the key is random and secret. */
    const unsigned char key[CRYPTO_KEYBYTES] = {1}, message[] = "abc";
    unsigned char tag[CRYPTO_BYTES];
    unsigned i;

    if (crypto_auth(tag, message, 3, key) != 0 || crypto_auth_verify(tag, message, 3, key) != 0)
        return 1;
    for (i = 0; i < sizeof tag; i++)
        printf("%02x", tag[i]);
    printf("\n");
    return 0;
}

#endif
