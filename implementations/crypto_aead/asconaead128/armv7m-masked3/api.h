#define CRYPTO_KEYBYTES 16
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES 16
#define CRYPTO_ABYTES 16

#ifndef NUM_SHARES_KEY
#define NUM_SHARES_KEY 3
#endif
#ifndef NUM_SHARES_NPUB
#define NUM_SHARES_NPUB 3
#endif
#ifndef NUM_SHARES_AD
#define NUM_SHARES_AD 3
#endif
#ifndef NUM_SHARES_M
#define NUM_SHARES_M 3
#endif
#ifndef NUM_SHARES_C
#define NUM_SHARES_C 3
#endif
