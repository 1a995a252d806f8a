/* A way to call: masked code, through the functions of GMU's interface for protected software. */
#ifndef LWC_SHARES_H
#define LWC_SHARES_H

#include "binding.h"

enum lwc_shared { lwc_key, lwc_nonce, lwc_ad, lwc_message, lwc_ciphertext, lwc_shared_count };

struct lwc_masks;
struct request;
struct reply;

/* Those in pairs are for encryption and decryption. */
struct lwc_shared_binding {
    uint8_t shares[lwc_shared_count];
    lwc_any_function generate[2], run[2], combine[2];
    struct lwc_masks *(*masks)(void);
    /* shares.c's, around each call of the driver. So that file takes room only where it is needed.
     */
    void (*prepare)(const struct request *request, struct reply *reply, uint32_t turn);
    void (*finish)(void);
};

/* Weak: binding.c defines the first only for masked code, and only the driver the other two. */
extern const struct lwc_shared_binding lwc_shared_binding __attribute__((weak));
void lwc_prepare_shares(const struct request *request, struct reply *reply, uint32_t turn)
    __attribute__((weak));
void lwc_finish_shares(void) __attribute__((weak));

/* These stand for the plain entry points: they share the inputs, call, and combine the output. */
int lwc_encrypt_in_shares(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                          unsigned long long mlen, const unsigned char *ad,
                          unsigned long long adlen, const unsigned char *nsec,
                          const unsigned char *npub, const unsigned char *k);
int lwc_decrypt_in_shares(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                          const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                          unsigned long long adlen, const unsigned char *npub,
                          const unsigned char *k);

#endif
