/* Steele, Lea and Flood's SplitMix64, for masks and inputs. It passes BigCrush. */
#ifndef LWC_LEAKAGE_RANDOM_H
#define LWC_LEAKAGE_RANDOM_H

#include <stdint.h>

static inline uint64_t next_random(uint64_t *state) {
    uint64_t word = *state += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

#endif
