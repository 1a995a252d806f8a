/* As ../cycles/stretch.h. This model is quick enough to be asked every time. */
#ifndef LWC_STRETCH_H
#define LWC_STRETCH_H

#include <stdlib.h>

#include "model.h"

struct stretch {
    const struct step *steps;
    size_t count;
};

static inline struct stretch *lwc_stretch_new(const struct model *model, const struct step *steps,
                                              size_t count) {
    struct stretch *stretch = malloc(sizeof *stretch);
    (void)model;
    if (stretch)
        *stretch = (struct stretch){steps, count};
    return stretch;
}

static inline size_t lwc_stretch_run(struct model *model, struct stretch *stretch,
                                     uint32_t next_address) {
    return lwc_model_run(model, stretch->steps, stretch->count, next_address);
}

static inline void lwc_stretch_settle(struct model *model) {
    (void)model;
}

#endif
