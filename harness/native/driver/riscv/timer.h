/* The timer of QEMU's machine "virt", for firmware/interrupts.c. */
#ifndef LWC_TIMER_H
#define LWC_TIMER_H

#include "port.h"

#define MTIMECMP ((volatile uint32_t *)0x02004000)
#define MTIME ((volatile uint32_t *)0x0200BFF8)

enum { TICKS_OF_AN_INSTRUCTION = 10, TIMER_ENABLED = 1 << 7 };

/* Time is set back, so that its upper word never matters. */
static inline void start_timer(uint32_t ticks) {
    MTIME[1] = MTIMECMP[1] = 0;
    MTIME[0] = 0;
    MTIMECMP[0] = ticks;
    __asm__ volatile(CSR("csrs mie, %0")::"r"(TIMER_ENABLED));
}

static inline void stop_timer(void) {
    __asm__ volatile(CSR("csrc mie, %0")::"r"(TIMER_ENABLED));
}

static inline void mask_interrupts(void) {
    __asm__ volatile(CSR("csrc mstatus, %0")::"r"(INTERRUPTS_ENABLED));
}

static inline void unmask_interrupts(void) {
    __asm__ volatile(CSR("csrs mstatus, %0")::"r"(INTERRUPTS_ENABLED));
}

#endif
