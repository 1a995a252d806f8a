/* Interrupts a call again and again, with a handler that uses the stack below the call's.
 *
 * Under -icount the timer counts instructions, so the interrupts fall alike in every run. */
#include "firmware.h"
#include "timer.h"

enum { HANDLER_STACK_WORDS = 256 };

static volatile struct {
    uint32_t count, most, gap, last_pc;
    uint32_t least_ticks; /* that let one instruction run */
    uint32_t noise;
} interrupts BEYOND_RAM;

static inline void await_next(uint32_t ticks) {
    if (interrupts.count != interrupts.most)
        start_timer(ticks);
}

void lwc_on_interrupt(uint32_t pc, uint32_t *free) {
    stop_timer();
    if (pc == interrupts.last_pc)
        interrupts.least_ticks += TICKS_OF_AN_INSTRUCTION / 4;
    interrupts.last_pc = pc;
    const uint32_t junk = 0xC3C3C3C3 + ++interrupts.count;
    if (free >= lwc_stack_bottom + HANDLER_STACK_WORDS)
        for (const uint32_t *const end = free - HANDLER_STACK_WORDS; free > end; free -= 4)
            free[-1] = free[-2] = free[-3] = free[-4] = junk;
    /* Gaps vary, lest they keep step with a loop. */
    const uint32_t noise = interrupts.noise = interrupts.noise * 1664525 + 1013904223;
    const uint32_t skipped = (interrupts.gap - 1) * (128 + (noise >> 24)) >> 8;
    await_next(interrupts.least_ticks + TICKS_OF_AN_INSTRUCTION * skipped);
}

void lwc_port_before_call(const struct request *request, const struct reply *reply) {
    (void)reply;
    if (!(request->options & INTERRUPTED))
        return;
    interrupts.count = interrupts.last_pc = interrupts.noise = 0;
    interrupts.most = request->parameter;
    interrupts.gap = request->interrupt_gap;
    await_next(interrupts.least_ticks = TICKS_OF_AN_INSTRUCTION);
}

void lwc_port_after_call(const struct request *request, struct reply *reply) {
    if (!(request->options & INTERRUPTED))
        return;
    mask_interrupts();
    stop_timer();
    unmask_interrupts();
    reply->count = interrupts.count;
    reply->code_address = interrupts.last_pc;
}
