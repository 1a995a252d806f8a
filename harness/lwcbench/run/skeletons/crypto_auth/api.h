#define CRYPTO_KEYBYTES $key
#define CRYPTO_BYTES $digest
