/* Ascon-80pq, of Ascon v1.2. */
#define ASCON_SP800_232 0
#define ASCON_IV UINT64_C(0xA0400C0600000000)
#define ASCON_RATE 8
#define ASCON_ROUNDS_B 6
#define ASCON_PERMUTATION "permutation_rv32.h"
