#define CRYPTO_KEYBYTES $key
#define CRYPTO_NSECBYTES $nsec
#define CRYPTO_NPUBBYTES $nonce
#define CRYPTO_ABYTES $expansion
/* Unless an output may lie over any input, the key included, add: #define CRYPTO_NOOVERLAP 1 */
