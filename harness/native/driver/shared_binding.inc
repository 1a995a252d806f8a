/* binding.c's part for masked code. The types of shares are the implementation's, and not needed. */
#include "lwc_masks.h"
#include "shares.h"

#if !defined(NUM_SHARES_KEY) || !defined(NUM_SHARES_NPUB) || !defined(NUM_SHARES_AD) || \
    !defined(NUM_SHARES_M) || !defined(NUM_SHARES_C)
#error api.h does not define all of NUM_SHARES_KEY, _NPUB, _AD, _M and _C
#endif
#define LWC_IS_COUNT(n) ((n) >= 1 && (n) < 64)
#if !LWC_IS_COUNT(NUM_SHARES_KEY) || !LWC_IS_COUNT(NUM_SHARES_NPUB) || \
    !LWC_IS_COUNT(NUM_SHARES_AD) || !LWC_IS_COUNT(NUM_SHARES_M) || !LWC_IS_COUNT(NUM_SHARES_C)
#error api.h gives a number of shares that is not from 1 to 63
#endif

/* Under names of ours, in case api.h has brought in the true prototypes. */
void lwc_generate_to_encrypt(void) __asm__("generate_shares_encrypt");
void lwc_generate_to_decrypt(void) __asm__("generate_shares_decrypt");
void lwc_encrypt_shared(void) __asm__("crypto_aead_encrypt_shared");
void lwc_decrypt_shared(void) __asm__("crypto_aead_decrypt_shared");
void lwc_combine_ciphertext(void) __asm__("combine_shares_encrypt");
void lwc_combine_message(void) __asm__("combine_shares_decrypt");

const struct lwc_shared_binding lwc_shared_binding = {
    {NUM_SHARES_KEY, NUM_SHARES_NPUB, NUM_SHARES_AD, NUM_SHARES_M, NUM_SHARES_C},
    {lwc_generate_to_encrypt, lwc_generate_to_decrypt},
    {lwc_encrypt_shared, lwc_decrypt_shared},
    {lwc_combine_ciphertext, lwc_combine_message},
    lwc_masks,
    lwc_prepare_shares,
    lwc_finish_shares};

#define LWC_ENTRY_POINTS LWC_ANY(lwc_encrypt_in_shares), LWC_ANY(lwc_decrypt_in_shares)
