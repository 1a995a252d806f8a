/* An optional extension of every operation: a message in pieces, by start, update and finish.
 *
 * An implementation offers it by defining CRYPTO_INCREMENTAL in api.h, as the size of its state in
 * bytes. The caller supplies that memory, with anything in it, aligned as for a type of that size.
 * However the input is split, the result is that of the ordinary function. An update may be called
 * any number of times, or never. A piece may be empty, and is then allowed to be null. It is gone
 * when its call returns, whereas key, nonce and customisation string stay until the finish. No
 * output overlaps an input. Every function returns 0, unless it refuses a tag. */
#ifndef CRYPTO_INCREMENTAL_H
#define CRYPTO_INCREMENTAL_H

#ifdef __cplusplus
extern "C" {
#endif

/* All of the AD comes before any of the text. The tag has CRYPTO_ABYTES bytes, and is no part of c.
 *
 * An update may hold bytes back for a later call, and sets *clen or *mlen to the number that it has
 * written. The finish writes the rest. Decryption gives out text before the tag is known, which the
 * caller must discard if the finish returns -1. */
int crypto_aead_start(void *state, const unsigned char *npub, const unsigned char *k, int decrypts);
int crypto_aead_update_ad(void *state, const unsigned char *ad, unsigned long long adlen);
int crypto_aead_encrypt_update(void *state, unsigned char *c, unsigned long long *clen,
                               const unsigned char *m, unsigned long long mlen);
int crypto_aead_encrypt_finish(void *state, unsigned char *c, unsigned long long *clen,
                               unsigned char *tag);
int crypto_aead_decrypt_update(void *state, unsigned char *m, unsigned long long *mlen,
                               const unsigned char *c, unsigned long long clen);
int crypto_aead_decrypt_finish(void *state, unsigned char *m, unsigned long long *mlen,
                               const unsigned char *tag);

int crypto_hash_start(void *state);
int crypto_hash_update(void *state, const unsigned char *in, unsigned long long inlen);
int crypto_hash_finish(void *state, unsigned char *out);

/* If api.h defines CRYPTO_SQUEEZES, an XOF's finish may be called again for the next bytes. */
int crypto_xof_start(void *state);
int crypto_xof_update(void *state, const unsigned char *in, unsigned long long inlen);
int crypto_xof_finish(void *state, unsigned char *out, unsigned long long outlen);

int crypto_cxof_start(void *state, const unsigned char *cs, unsigned long long cslen);
int crypto_cxof_update(void *state, const unsigned char *in, unsigned long long inlen);
int crypto_cxof_finish(void *state, unsigned char *out, unsigned long long outlen);

int crypto_auth_start(void *state, const unsigned char *k);
int crypto_auth_update(void *state, const unsigned char *in, unsigned long long inlen);
int crypto_auth_finish(void *state, unsigned char *out);

#ifdef __cplusplus
}
#endif

#endif
