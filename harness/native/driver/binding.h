/* All that the driver and the benchmark runners know of an implementation. */
#ifndef LWC_BINDING_H
#define LWC_BINDING_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum lwc_operation { lwc_is_aead, lwc_is_hash, lwc_is_xof, lwc_is_cxof, lwc_is_auth };

struct lwc_sizes {
    uint32_t key, nonce, nsec, expansion, digest, no_overlap;
    uint32_t state, squeezes; /* of the incremental functions, if it has them */
};

typedef void (*lwc_any_function)(void);

/* What an entry point is cast back to. */
typedef int (*lwc_encrypt)(unsigned char *c, unsigned long long *clen, const unsigned char *m,
                           unsigned long long mlen, const unsigned char *ad,
                           unsigned long long adlen, const unsigned char *nsec,
                           const unsigned char *npub, const unsigned char *k);
typedef int (*lwc_decrypt)(unsigned char *m, unsigned long long *mlen, unsigned char *nsec,
                           const unsigned char *c, unsigned long long clen, const unsigned char *ad,
                           unsigned long long adlen, const unsigned char *npub,
                           const unsigned char *k);
typedef int (*lwc_hash)(unsigned char *out, const unsigned char *in, unsigned long long inlen);
typedef int (*lwc_xof)(unsigned char *out, unsigned long long outlen, const unsigned char *in,
                       unsigned long long inlen);
typedef int (*lwc_cxof)(unsigned char *out, unsigned long long outlen, const unsigned char *in,
                        unsigned long long inlen, const unsigned char *cs,
                        unsigned long long cslen);
/* Both of a MAC's: they differ only in whether the tag is const. */
typedef int (*lwc_auth)(unsigned char *tag, const unsigned char *in, unsigned long long inlen,
                        const unsigned char *k);

struct lwc_binding {
    struct lwc_sizes sizes;
    enum lwc_operation operation;
    lwc_any_function forward, backward; /* the second decrypts or verifies, and may be null */
};

extern const struct lwc_binding lwc_binding;

/* The functions of crypto_incremental.h. Those in pairs are forward and backward. */
struct lwc_steps_binding {
    lwc_any_function start, update_ad, update[2], finish[2];
    lwc_any_function caller; /* steps.h's, which so takes room only where it is needed */
};

/* Weak: binding.c defines the one only for CRYPTO_INCREMENTAL, and only the driver the other. */
extern const struct lwc_steps_binding lwc_steps_binding __attribute__((weak));
struct lwc_stepping;
int lwc_call_in_steps(struct lwc_stepping *stepping) __attribute__((weak));

#ifdef __cplusplus
}
#endif

#endif
