/* Interrupts a call again and again, with a handler that uses the stack below the call's.
 *
 * Under -icount SysTick counts instructions, so the interrupts fall alike in every run. */
#include "handlers.h"

#define SYST_CSR (*(volatile uint32_t *)0xE000E010)
#define SYST_RVR (*(volatile uint32_t *)0xE000E014)
#define SYST_CVR (*(volatile uint32_t *)0xE000E018)
#define ICSR (*(volatile uint32_t *)0xE000ED04)

enum {
    INTERRUPTING = 7,
    CLEAR_PENDING_TICK = 1 << 25,
    FRAME_WAS_PADDED = 1 << 9,
    HANDLER_STACK_WORDS = 256
};
enum { TICKS_OF_AN_INSTRUCTION = 16 }; /* at the least; it depends on the machine's clock */

extern uint32_t lwc_stack_bottom[];

static volatile struct {
    uint32_t count, most, gap, last_pc;
    uint32_t least_ticks; /* that let one instruction run */
    uint32_t noise;
} interrupts BEYOND_RAM;

static inline void start_timer(uint32_t ticks) {
    if (interrupts.count == interrupts.most)
        return;
    SYST_RVR = ticks;
    SYST_CVR = 0;
    SYST_CSR = INTERRUPTING;
}

/* It may have run out a second time meanwhile. */
static inline void stop_timer(void) {
    SYST_CSR = 0;
    ICSR = CLEAR_PENDING_TICK;
}

void lwc_on_tick(void) {
    stop_timer();
    struct frame *const frame = interrupted_frame();
    if (frame->pc == interrupts.last_pc)
        interrupts.least_ticks += TICKS_OF_AN_INSTRUCTION / 4;
    interrupts.last_pc = frame->pc;
    const uint32_t junk = 0xC3C3C3C3 + ++interrupts.count;
    uint32_t *word = (uint32_t *)frame;
    if (frame->status & FRAME_WAS_PADDED)
        *(uint32_t *)(frame + 1) = junk;
    if (word >= lwc_stack_bottom + HANDLER_STACK_WORDS)
        for (const uint32_t *const end = word - HANDLER_STACK_WORDS; word > end; word -= 4)
            word[-1] = word[-2] = word[-3] = word[-4] = junk;
    /* Gaps vary, lest they keep step with a loop. */
    const uint32_t noise = interrupts.noise = interrupts.noise * 1664525 + 1013904223;
    const uint32_t skipped = (interrupts.gap - 1) * (128 + (noise >> 24)) >> 8;
    start_timer(interrupts.least_ticks + TICKS_OF_AN_INSTRUCTION * skipped);
}

void lwc_port_before_call(const struct request *request, const struct reply *reply) {
    (void)reply;
    if (!(request->options & INTERRUPTED))
        return;
    interrupts.count = interrupts.last_pc = interrupts.noise = 0;
    interrupts.most = request->parameter;
    interrupts.gap = request->interrupt_gap;
    start_timer(interrupts.least_ticks = TICKS_OF_AN_INSTRUCTION);
}

void lwc_port_after_call(const struct request *request, struct reply *reply) {
    if (!(request->options & INTERRUPTED))
        return;
    __asm__ volatile("cpsid i");
    stop_timer();
    __asm__ volatile("cpsie i");
    reply->count = interrupts.count;
    reply->code_address = interrupts.last_pc;
}
