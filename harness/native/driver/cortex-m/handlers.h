/* What the exception handlers share. */
#ifndef LWC_HANDLERS_H
#define LWC_HANDLERS_H

#include "port.h"

/* What the processor stacks. startup.c keeps it from adding the FPU's registers. */
struct frame {
    uint32_t low[4], ip, lr, pc, status;
};

/* An address within the call that returns to this one. */
#define CALL_AT(return_address) (((uint32_t)(uintptr_t)(return_address) & ~1u) - 2)

__attribute__((noreturn)) void lwc_stop(struct fault fault);

static inline struct frame *interrupted_frame(void) {
    struct frame *frame;
    __asm__ volatile("mrs %0, psp" : "=r"(frame));
    return frame;
}

void lwc_on_tick(void);

/* Runs a trapped instruction, if the fault is one. `high` holds r4 to r11. */
bool lwc_run_trapped(struct frame *frame, uint32_t high[8]);

#endif
