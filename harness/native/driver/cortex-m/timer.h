/* SysTick, for firmware/interrupts.c. */
#ifndef LWC_TIMER_H
#define LWC_TIMER_H

#include "port.h"

#define ICSR (*(volatile uint32_t *)0xE000ED04)

enum { TICKS_OF_AN_INSTRUCTION = 16 }; /* at the least; it depends on the machine's clock */

static inline void start_timer(uint32_t ticks) {
    SYST_RVR = ticks;
    SYST_CVR = 0;
    SYST_CSR = SYST_ENABLE | SYST_INTERRUPT | SYST_PROCESSOR_CLOCK;
}

/* It may have run out a second time meanwhile. */
static inline void stop_timer(void) {
    enum { CLEAR_PENDING_TICK = 1 << 25 };
    SYST_CSR = 0;
    ICSR = CLEAR_PENDING_TICK;
}

static inline void mask_interrupts(void) {
    __asm__ volatile("cpsid i");
}

static inline void unmask_interrupts(void) {
    __asm__ volatile("cpsie i");
}

#endif
