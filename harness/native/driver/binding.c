/* Compiled once for each implementation: api.h is arbitrary C, so only the compiler can read it. */
#include "binding.h"

#include "lwc_entry_points.h"
#include "lwc_api.h"

#ifdef LWC_NO_OVERLAP
#undef CRYPTO_NOOVERLAP
#define CRYPTO_NOOVERLAP 1
#endif
#ifndef CRYPTO_NOOVERLAP
#define CRYPTO_NOOVERLAP 0
#endif
/* "+ 0" lets the macro be empty; only the value 1 declares anything. */
#define NO_OVERLAP ((CRYPTO_NOOVERLAP + 0) == 1)

#ifdef LWC_HASH

#ifndef CRYPTO_BYTES
#error api.h does not define CRYPTO_BYTES
#endif
const struct lwc_binding lwc_binding = {
    {0, 0, 0, 0, (uint32_t)(CRYPTO_BYTES), NO_OVERLAP}, 0, 0, crypto_hash};

#else

#if !defined(CRYPTO_KEYBYTES) || !defined(CRYPTO_NPUBBYTES) || !defined(CRYPTO_ABYTES)
#error api.h does not define all of CRYPTO_KEYBYTES, CRYPTO_NPUBBYTES and CRYPTO_ABYTES
#endif
#ifndef CRYPTO_NSECBYTES
#define CRYPTO_NSECBYTES 0
#endif
const struct lwc_binding lwc_binding = {{(uint32_t)(CRYPTO_KEYBYTES), (uint32_t)(CRYPTO_NPUBBYTES),
                                         (uint32_t)(CRYPTO_NSECBYTES), (uint32_t)(CRYPTO_ABYTES), 0,
                                         NO_OVERLAP},
                                        crypto_aead_encrypt,
                                        crypto_aead_decrypt,
                                        0};

#endif

#ifdef CRYPTO_BATCH
#include "../batch/batch_binding.inc"
#endif
