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
#ifndef CRYPTO_NSECBYTES
#define CRYPTO_NSECBYTES 0
#endif

#ifdef CRYPTO_INCREMENTAL
#include "crypto_incremental.h"
#define LWC_STATE_BYTES (uint32_t)(CRYPTO_INCREMENTAL)
#else
#define LWC_STATE_BYTES 0
#endif
#ifdef CRYPTO_SQUEEZES
#define LWC_SQUEEZES 1
#else
#define LWC_SQUEEZES 0
#endif

#define LWC_ANY(function) (lwc_any_function)(function)
/* "+ 0" lets the macro be empty; only the value 1 declares anything. */
#define LWC_SIZES(key, nonce, nsec, expansion, digest)                                             \
    {(uint32_t)(key),    (uint32_t)(nonce),           (uint32_t)(nsec), (uint32_t)(expansion),     \
     (uint32_t)(digest), (CRYPTO_NOOVERLAP + 0) == 1, LWC_STATE_BYTES,  LWC_SQUEEZES}
#define LWC_FORWARD_STEPS(name)                                                                    \
    LWC_ANY(name##_start), 0, {LWC_ANY(name##_update), 0}, {LWC_ANY(name##_finish), 0}

#if defined(LWC_AEAD)

#if !defined(CRYPTO_KEYBYTES) || !defined(CRYPTO_NPUBBYTES) || !defined(CRYPTO_ABYTES)
#error api.h does not define all of CRYPTO_KEYBYTES, CRYPTO_NPUBBYTES and CRYPTO_ABYTES
#endif
#ifdef LWC_MASKED
#include "shared_binding.inc"
#else
#define LWC_ENTRY_POINTS LWC_ANY(crypto_aead_encrypt), LWC_ANY(crypto_aead_decrypt)
#endif
const struct lwc_binding lwc_binding = {
    LWC_SIZES(CRYPTO_KEYBYTES, CRYPTO_NPUBBYTES, CRYPTO_NSECBYTES, CRYPTO_ABYTES, 0), lwc_is_aead,
    LWC_ENTRY_POINTS};
#define LWC_STEPS                                                                                  \
    LWC_ANY(crypto_aead_start), LWC_ANY(crypto_aead_update_ad),                                    \
        {LWC_ANY(crypto_aead_encrypt_update), LWC_ANY(crypto_aead_decrypt_update)}, {              \
        LWC_ANY(crypto_aead_encrypt_finish), LWC_ANY(crypto_aead_decrypt_finish)                   \
    }

#elif defined(LWC_HASH)

#ifndef CRYPTO_BYTES
#error api.h does not define CRYPTO_BYTES
#endif
const struct lwc_binding lwc_binding = {LWC_SIZES(0, 0, 0, 0, CRYPTO_BYTES), lwc_is_hash,
                                        LWC_ANY(crypto_hash), 0};
#define LWC_STEPS LWC_FORWARD_STEPS(crypto_hash)

#elif defined(LWC_XOF)

const struct lwc_binding lwc_binding = {LWC_SIZES(0, 0, 0, 0, 0), lwc_is_xof, LWC_ANY(crypto_xof),
                                        0};
#define LWC_STEPS LWC_FORWARD_STEPS(crypto_xof)

#elif defined(LWC_CXOF)

const struct lwc_binding lwc_binding = {LWC_SIZES(0, 0, 0, 0, 0), lwc_is_cxof, LWC_ANY(crypto_cxof),
                                        0};
#define LWC_STEPS LWC_FORWARD_STEPS(crypto_cxof)

#elif defined(LWC_AUTH)

#if !defined(CRYPTO_KEYBYTES) || !defined(CRYPTO_BYTES)
#error api.h does not define both CRYPTO_KEYBYTES and CRYPTO_BYTES
#endif
const struct lwc_binding lwc_binding = {LWC_SIZES(CRYPTO_KEYBYTES, 0, 0, 0, CRYPTO_BYTES),
                                        lwc_is_auth, LWC_ANY(crypto_auth),
                                        LWC_ANY(crypto_auth_verify)};
#define LWC_STEPS LWC_FORWARD_STEPS(crypto_auth)

#endif

#ifdef CRYPTO_INCREMENTAL
const struct lwc_steps_binding lwc_steps_binding = {LWC_STEPS, LWC_ANY(lwc_call_in_steps)};
#endif

#ifdef CRYPTO_BATCH
#include "../batch/batch_binding.inc"
#endif
