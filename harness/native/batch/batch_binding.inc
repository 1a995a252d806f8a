/* The end of driver/binding.c, for an implementation whose api.h defines CRYPTO_BATCH. */
#include "batch_binding.h"

#if CRYPTO_BATCH + 0 < 1 || CRYPTO_BATCH + 0 > LWC_MOST_LANES
#error CRYPTO_BATCH must be a number from 1 to 256
#elif defined(LWC_HASH)
const struct lwc_batch_binding lwc_batch_binding = {CRYPTO_BATCH, 0, 0, crypto_hash_batch};
#elif !defined(LWC_AEAD)
#error only crypto_aead and crypto_hash have batch functions
#else
const struct lwc_batch_binding lwc_batch_binding = {CRYPTO_BATCH, crypto_aead_encrypt_batch,
                                                    crypto_aead_decrypt_batch, 0};
#endif
