/* Unless `out` may lie over an input, add: #define CRYPTO_NOOVERLAP 1 */
