/* Ascon-Hash256, of NIST SP 800-232. */
#define ASCON_SP800_232 1
#define ASCON_IV UINT64_C(0x0000080100CC0002)
#define ASCON_ROUNDS_B 12
#define ASCON_PERMUTATION "permutation_armv6m.h"
#define ASCON_COMPACT 1
