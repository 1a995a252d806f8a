/* What the exception handlers share. */
#ifndef LWC_HANDLERS_H
#define LWC_HANDLERS_H

#include "firmware.h"

/* What the processor stacks. startup.c keeps it from adding the FPU's registers. */
struct frame {
    uint32_t low[4], ip, lr, pc, status;
};

static inline struct frame *interrupted_frame(void) {
    struct frame *frame;
    __asm__ volatile("mrs %0, psp" : "=r"(frame));
    return frame;
}

/* Runs a trapped instruction, if the fault is one. `high` holds r4 to r11. */
bool lwc_run_trapped(struct frame *frame, uint32_t high[8]);

#endif
