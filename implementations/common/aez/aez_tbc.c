#include "aez_tbc.h"
#include "aez_blake2b.h"

#define EXTRACTED_BYTES (3 * AES_BLOCK_BYTES)

/* 2^e X */
static aes_block doubled(size_t e, aes_block x) {
    for (; e > 0; e--)
        x = aez_double(x);
    return x;
}

static void tabulate_multiples(aes_block times[8], aes_block x) {
    times[0] = aes_block_zero();
    for (unsigned n = 1; n < 8; n++)
        times[n] = n % 2 ? aes_block_xor(times[n - 1], x) : aez_double(times[n / 2]);
}

static void prepare(aez_key *key, const uint8_t extracted[EXTRACTED_BYTES]) {
    const aes_block I = key->I = aes_block_load(extracted);
    const aes_block J = key->J = aes_block_load(extracted + AES_BLOCK_BYTES);
    const aes_block L = key->L = aes_block_load(extracted + 2 * AES_BLOCK_BYTES);
    aes_prepare_schedule(key->aes4, (aes_block[]){J, I, L, aes_block_zero()}, 4);
    aes_prepare_schedule(key->aes10, (aes_block[]){I, J, L, I, J, L, I, J, L, I}, 10);
#if AEZ_VERSION == 4
    aes_prepare_schedule(key->aes4_prime, (aes_block[]){L, I, J, L}, 4);
    tabulate_multiples(key->times_I, I);
    tabulate_multiples(key->times_J, J);
#else
    tabulate_multiples(key->times_L, L);
#endif
}

void aez_extract(aez_key *key, aez_string bytes) {
    uint8_t digest[AEZ_BLAKE2B_BYTES];
    if (bytes.length != EXTRACTED_BYTES) {
        aez_blake2b(digest, bytes.bytes, bytes.length);
        bytes.bytes = digest;
    }
    prepare(key, bytes.bytes);
}

#if AEZ_VERSION == 4

/*   j      offset
 *   -1     i J
 *   0      i I
 *   1, 2   g(i, I)                 g(0, B) = 0
 *   3...   2^(j-3) L + g(i, J)     g(i, B) = 2^(3 + floor((i-1)/8)) B + ((i-1) mod 8) B */
aez_tweak aez_tweak_at(const aez_key *key, ptrdiff_t j, unsigned i) {
    aez_tweak tweak = {.j = j, .times = j == -1 || j >= 3 ? key->times_J : key->times_I};
    if (j >= 3)
        tweak.fixed = doubled((size_t)j - 3, key->L);
    if (j <= 0) {
        tweak.fixed = tweak.times[i];
    } else if (i > 0) {
        tweak.doubling = doubled(3, tweak.times[1]);
        tweak.turn = i - 1;
    }
    return tweak;
}

#else

/* n X */
static aes_block multiple(size_t n, aes_block x) {
    aes_block sum = aes_block_zero();
    for (; n > 0; n /= 2, x = aez_double(x))
        if (n % 2)
            sum = aes_block_xor(sum, x);
    return sum;
}

/*   j      offset
 *   -1     i L
 *   0...   j J + 2^ceil(i/8) I + (i mod 8) L */
aez_tweak aez_tweak_at(const aez_key *key, ptrdiff_t j, unsigned i) {
    aez_tweak tweak = {.j = j, .times = key->times_L, .turn = (i + 7) % 8};
    if (j >= 0) {
        tweak.fixed = multiple((size_t)j, key->J);
        tweak.doubling = doubled((i + 7) / 8, key->I);
    }
    return tweak;
}

#endif

static void add_offsets(aes_block x[], const aes_block offsets[], size_t count) {
    for (size_t k = 0; k < count; k++)
        x[k] = aes_block_xor(x[k], offsets[k]);
}

void aez_e_many(const aez_key *key, ptrdiff_t j, const aes_block offsets[], aes_block x[],
                size_t count) {
    add_offsets(x, offsets, count);
    if (j == -1)
        aes_full_rounds(x, count, key->aes10, 10);
    else
        aes_full_rounds(x, count, aez_four_round_keys(key, j), 4);
    if (AEZ_VERSION == 4 && j >= 3)
        add_offsets(x, offsets, count);
}

aes_block aez_e_at(const aez_key *key, const aez_tweak *tweak, aes_block x) {
    const aes_block offset = aez_offset(tweak);
    aez_e_many(key, tweak->j, &offset, &x, 1);
    return x;
}

aes_block aez_e(const aez_key *key, ptrdiff_t j, unsigned i, aes_block x) {
    const aez_tweak tweak = aez_tweak_at(key, j, i);
    return aez_e_at(key, &tweak, x);
}
