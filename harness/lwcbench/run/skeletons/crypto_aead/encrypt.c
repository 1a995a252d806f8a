/* $primitive. A buffer may lie at any address, and may be null when its length is 0. */
#include "api.h"
#include "crypto_aead.h"

int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    *clen = mlen + CRYPTO_ABYTES;

    /* TODO: write the ciphertext and the tag to c, and return 0. */
    (void)c, (void)m, (void)ad, (void)adlen, (void)nsec, (void)npub, (void)k;
    return -1;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    if (clen < CRYPTO_ABYTES)
        return -1;
    *mlen = clen - CRYPTO_ABYTES;

    /* TODO: write the message to m and compare the whole tag, in constant time. If it is right,
     * return 0; if not, return -1. The cipher's own code should then leave no plaintext in m. */
    (void)m, (void)nsec, (void)c, (void)ad, (void)adlen, (void)npub, (void)k;
    return -1;
}
