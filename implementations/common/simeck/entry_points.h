/* The end of those modes of ACE and SpoC that have one `run` for both directions. */
int crypto_aead_encrypt(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                        unsigned long long mlen, const unsigned char *ad, unsigned long long adlen,
                        const unsigned char *nsec, const unsigned char *npub,
                        const unsigned char *k) {
    (void)nsec;
    run(c + mlen, c, m, (size_t)mlen, ad, (size_t)adlen, npub, k, ENCRYPT);
    *clen = mlen + CRYPTO_ABYTES;
    return 0;
}

int crypto_aead_decrypt(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                        const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                        unsigned long long adlen, const unsigned char *npub,
                        const unsigned char *k) {
    uint8_t tag[CRYPTO_ABYTES];
    (void)nsec;
    if (clen < CRYPTO_ABYTES)
        return -1;
    const size_t length = (size_t)(clen - CRYPTO_ABYTES);
    run(tag, m, c, length, ad, (size_t)adlen, npub, k, DECRYPT);
    const int result = verify_bytes(tag, c + length, CRYPTO_ABYTES);
    wipe_if_rejected(result, m, length);
    *mlen = length;
    return result;
}
