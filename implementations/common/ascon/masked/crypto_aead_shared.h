/* GMU's interface for masked software. Lengths count the bytes that the shares stand for.
 *
 * Here a buffer of n bytes takes (n + 7) / 8 * 2 words, and a ciphertext four more for its tag. The
 * caller supplies randombytes, from a good generator. */
#ifndef CRYPTO_AEAD_SHARED_H
#define CRYPTO_AEAD_SHARED_H

#include <stdint.h>

#include "api.h"

typedef struct {
    uint32_t shares[NUM_SHARES_KEY];
} mask_key_uint32_t, mask_npub_uint32_t, mask_ad_uint32_t, mask_m_uint32_t, mask_c_uint32_t;

void randombytes(unsigned char *bytes, unsigned long long count);

void generate_shares_encrypt(const unsigned char *m, mask_m_uint32_t *ms, unsigned long long mlen,
                             const unsigned char *ad, mask_ad_uint32_t *ads,
                             unsigned long long adlen, const unsigned char *npub,
                             mask_npub_uint32_t *npubs, const unsigned char *k,
                             mask_key_uint32_t *ks);
void generate_shares_decrypt(const unsigned char *c, mask_c_uint32_t *cs, unsigned long long clen,
                             const unsigned char *ad, mask_ad_uint32_t *ads,
                             unsigned long long adlen, const unsigned char *npub,
                             mask_npub_uint32_t *npubs, const unsigned char *k,
                             mask_key_uint32_t *ks);

int crypto_aead_encrypt_shared(mask_c_uint32_t *cs, unsigned long long *clen,
                               const mask_m_uint32_t *ms, unsigned long long mlen,
                               const mask_ad_uint32_t *ads, unsigned long long adlen,
                               const mask_npub_uint32_t *npubs, const mask_key_uint32_t *ks);
int crypto_aead_decrypt_shared(mask_m_uint32_t *ms, unsigned long long *mlen,
                               const mask_c_uint32_t *cs, unsigned long long clen,
                               const mask_ad_uint32_t *ads, unsigned long long adlen,
                               const mask_npub_uint32_t *npubs, const mask_key_uint32_t *ks);

void combine_shares_encrypt(const mask_c_uint32_t *cs, unsigned char *c, unsigned long long clen);
void combine_shares_decrypt(const mask_m_uint32_t *ms, unsigned char *m, unsigned long long mlen);

#endif
