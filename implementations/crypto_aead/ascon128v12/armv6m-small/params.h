/* Ascon-128, of Ascon v1.2. */
#define ASCON_SP800_232 0
#define ASCON_IV UINT64_C(0x80400C0600000000)
#define ASCON_RATE 8
#define ASCON_ROUNDS_B 6
#define ASCON_PERMUTATION "permutation_armv6m.h"
#define ASCON_COMPACT 1
