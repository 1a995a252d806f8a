/* Ascon-XOF128, of NIST SP 800-232. */
#define ASCON_SP800_232 1
#define ASCON_XOF
#define ASCON_IV UINT64_C(0x0000080000CC0003)
#define ASCON_ROUNDS_B 12
#define ASCON_PERMUTATION "permutation_armv7m_small.h"
