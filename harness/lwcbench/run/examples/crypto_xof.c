/* To build it: $command */
/* For a microcontroller, use its compiler in place of cc. */
#include <stdio.h>

#include "api.h"
#include "crypto_xof.h"

/* SUPERCOP compiles every file of a folder, and has a main of its own. */
#ifndef SUPERCOP

/* Weak, so that a main of yours takes its place. */
__attribute__((weak)) int main(void) {
    const unsigned char message[] = "abc";
    unsigned char output[32];
    unsigned i;

    if (crypto_xof(output, sizeof output, message, 3) != 0)
        return 1;
    for (i = 0; i < sizeof output; i++)
        printf("%02x", output[i]);
    printf("\n");
    return 0;
}

#endif
