/* Ascon-128a, of Ascon v1.2. */
#define ASCON_SP800_232 0
#define ASCON_IV UINT64_C(0x80800C0800000000)
#define ASCON_RATE 16
#define ASCON_ROUNDS_B 8
#define ASCON_PERMUTATION "permutation_armv6m.h"
#define ASCON_COMPACT 1
