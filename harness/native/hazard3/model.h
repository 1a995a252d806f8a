/* Cycles of Hazard3 from the instructions that it executed. ../cycles/model.h explains the
 * functions, which are the same. */
#ifndef LWC_MODEL_H
#define LWC_MODEL_H

#include <stddef.h>

#include "decode.h"

struct model;

/* With no wait states, an access costs the same wherever it goes. */
struct step {
    struct decoded instruction;
    uint32_t data_address;
    bool accessed;
};

struct totals {
    uint64_t cycles, instructions, estimated;
};

struct model *lwc_model_new(const char *settings);
struct decoded lwc_model_decode(const struct model *model, uint32_t address, uint32_t opcode);
void lwc_model_reset(struct model *model);
void lwc_model_begin(struct model *model);
size_t lwc_model_run(struct model *model, const struct step *steps, size_t count,
                     uint32_t next_address);
struct totals lwc_model_totals(const struct model *model);

#endif
