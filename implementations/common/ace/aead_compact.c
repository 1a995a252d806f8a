/* ACE-AE-128 a byte at a time. aead.c is the same mode in words, and says what may overlap. */
#include "api.h"
#include "bytes.h"
#include "crypto_aead.h"
#include "permutation_bytes.h"

#include <string.h>

enum { DOMAIN_AD = 1, DOMAIN_MESSAGE = 2 };

typedef enum { ABSORB, ENCRYPT, DECRYPT } direction;

static void absorb_key(uint8_t *s, const uint8_t key[CRYPTO_KEYBYTES]) {
    for (uint8_t at = 0; at < CRYPTO_KEYBYTES; at++) {
        *ace_rate_byte(s, at % ACE_RATE) ^= key[at];
        if (at % ACE_RATE == ACE_RATE - 1)
            ace_permute(s);
    }
}

/* The last block is always padded, even if it is empty. */
static void duplex(uint8_t *s, uint8_t *out, const uint8_t *in, size_t length, direction how) {
    uint8_t i;
    do {
        for (i = 0; i < ACE_RATE && length > 0; i++, length--) {
            uint8_t *const rate = ace_rate_byte(s, i);
            const uint8_t input = *in++, output = input ^ *rate;
            *rate = how == DECRYPT ? input : output;
            if (how != ABSORB)
                *out++ = output;
        }
        if (i < ACE_RATE)
            *ace_rate_byte(s, i) ^= 0x80;
        s[ACE_STATE_BYTES - 1] ^= how == ABSORB ? DOMAIN_AD : DOMAIN_MESSAGE;
        ace_permute(s);
    } while (i == ACE_RATE);
}

/* Both directions, up to the tag. Empty associated data is skipped, padding included. */
static void run(uint8_t tag[CRYPTO_ABYTES], uint8_t *out, const uint8_t *in, size_t length,
                const uint8_t *ad, size_t ad_length, const uint8_t *nonce, const uint8_t *k,
                direction how) {
    uint8_t s[ACE_STATE_BYTES], key[CRYPTO_KEYBYTES];
    memcpy(key, k, sizeof key);
    for (uint8_t i = 0; i < 8; i++) {
        s[ACE_A + i] = key[i];
        s[ACE_B + i] = nonce[i];
        s[ACE_C + i] = key[8 + i];
        s[ACE_D + i] = 0;
        s[ACE_E + i] = nonce[8 + i];
    }
    ace_permute(s);
    absorb_key(s, key);
    if (ad_length > 0)
        duplex(s, NULL, ad, ad_length, ABSORB);
    duplex(s, out, in, length, how);
    absorb_key(s, key);
    memcpy(tag, s + ACE_A, 8);
    memcpy(tag + 8, s + ACE_C, 8);
}

#include "entry_points.h"
