/* Ascon-Hash, of Ascon v1.2. */
#define ASCON_SP800_232 0
#define ASCON_IV UINT64_C(0x00400C0000000100)
#define ASCON_ROUNDS_B 12
#define ASCON_PERMUTATION "permutation_armv6m.h"
#define ASCON_COMPACT 1
