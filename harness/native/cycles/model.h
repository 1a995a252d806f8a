/* Cycles of a Cortex-M0+, M3 or M4 from the instructions that it executed. Knows no emulator. */
#ifndef LWC_MODEL_H
#define LWC_MODEL_H

#include <stddef.h>

#include "decode.h"

struct model;

/* One executed instruction. */
struct step {
    struct decoded instruction;
    uint32_t data_address; /* the lowest */
    bool accessed;         /* false if its condition failed, where `may_be_skipped` */
};

struct totals {
    uint64_t cycles, instructions;
    uint64_t estimated; /* instructions whose true cost depends on values that the model lacks */
};

/* `settings` is words such as "core=m4 cache_lines=128". Null if one is unknown or out of range.
 * Release it with free(). */
struct model *lwc_model_new(const char *settings);

struct decoded lwc_model_decode(const struct model *model, uint32_t address, uint32_t opcode);

/* Empties caches and buffers. */
void lwc_model_reset(struct model *model);

/* Starts counting from zero, with an empty pipeline and the caches as they are. */
void lwc_model_begin(struct model *model);

/* `steps` lie one after another in memory, and execution went on at `next_address`. Returns how
 * many were charged: fewer than `count` only if the next one is UNKNOWN. */
size_t lwc_model_run(struct model *model, const struct step *steps, size_t count,
                     uint32_t next_address);

struct totals lwc_model_totals(const struct model *model);

#endif
