/* To build it: $command */
/* For a microcontroller, use its compiler in place of cc. */
#include <stdio.h>

#include "api.h"
#include "crypto_aead.h"

/* SUPERCOP compiles every file of a folder, and has a main of its own. */
#ifndef SUPERCOP

/* Weak, so that a main of yours takes its place. */
__attribute__((weak)) int main(void) {
    /* A real key is random, and no nonce may be used twice with it. */
    unsigned char key[CRYPTO_KEYBYTES] = {0}, nonce[CRYPTO_NPUBBYTES] = {0};
    const unsigned char message[] = "hello";
    unsigned char sealed[sizeof message + CRYPTO_ABYTES], opened[sizeof sealed];
    unsigned long long sealed_bytes, opened_bytes;

    if (crypto_aead_encrypt(sealed, &sealed_bytes, message, sizeof message, NULL, 0, NULL, nonce,
                            key) != 0)
        return 1;
    /* Unless this returns 0, the ciphertext is forged, and its plaintext must not be used. */
    if (crypto_aead_decrypt(opened, &opened_bytes, NULL, sealed, sealed_bytes, NULL, 0, nonce,
                            key) != 0)
        return 1;
    printf("%s\n", (const char *)opened);
    return 0;
}

#endif
