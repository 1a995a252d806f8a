#ifndef LWC_PORT_INLINE_H
#define LWC_PORT_INLINE_H

#include "firmware_inline.h"

/* No-ops that no compiler emits; native/qemu/thumb.h knows them by their opcodes. */
#define PORT_BEGINNING_MARK "mov r11, r11"
#define PORT_ENDING_MARK "mov r10, r10"
#define PORT_RETURN "bx lr"

#ifdef __ARM_FP
#define PORT_GUARDED_WORDS 25
#else
#define PORT_GUARDED_WORDS 9
#endif
#define PORT_MODES 5

static inline void port_read_modes(port_word *modes) {
    enum { FPSCR_CONTROL_BITS = 0x07C00000 };
    modes[2] = modes[3] = modes[4] = 0;
    __asm__ volatile("mrs %0, primask; mrs %1, control" : "=r"(modes[0]), "=r"(modes[1]));
#ifdef __thumb2__
    __asm__ volatile("mrs %0, basepri; mrs %1, faultmask" : "=r"(modes[2]), "=r"(modes[3]));
#endif
#ifdef __ARM_FP
    __asm__ volatile("vmrs %0, fpscr" : "=r"(modes[4]));
    modes[4] &= FPSCR_CONTROL_BITS;
#endif
}

static inline void port_set_modes(const port_word *modes) {
    __asm__ volatile("msr primask, %0; msr control, %1" ::"r"(modes[0]), "r"(modes[1]));
#ifdef __thumb2__
    __asm__ volatile("msr basepri, %0; msr faultmask, %1" ::"r"(modes[2]), "r"(modes[3]));
#endif
#ifdef __ARM_FP
    __asm__ volatile("vmsr fpscr, %0" ::"r"(modes[4]));
#endif
}

__attribute__((always_inline)) static inline void *port_stack_pointer(void) {
    void *pointer;
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
    return pointer;
}

static inline uint32_t port_semihost(uint32_t operation, uintptr_t *block) {
    register uint32_t r0 __asm__("r0") = operation;
    register uintptr_t *r1 __asm__("r1") = block;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

#define SYST_CSR (*(volatile uint32_t *)0xE000E010)
#define SYST_RVR (*(volatile uint32_t *)0xE000E014)
#define SYST_CVR (*(volatile uint32_t *)0xE000E018)
enum { SYST_ENABLE = 1, SYST_INTERRUPT = 2, SYST_PROCESSOR_CLOCK = 4, SYST_HAS_WRAPPED = 1 << 16 };
enum { SYST_MASK = 0xFFFFFF };

#define PORT_KNOWN_LOOP ".syntax unified; .balign 8; 1: subs %0, #1; bne 1b"
#define PORT_LOW_REGISTER "l"

#ifdef LWC_SYSTICK

#define PORT_COUNTER_MASK SYST_MASK

/* It counts down, and takes its first value a tick after it has been cleared. */
static inline void port_restart_counter(void) {
    SYST_RVR = SYST_MASK;
    SYST_CVR = 0;
    SYST_CSR = SYST_ENABLE | SYST_PROCESSOR_CLOCK;
    for (unsigned i = 0; i < 64 && !SYST_CVR; i++) {
    }
    (void)SYST_CSR;
}

#define PORT_COUNTER -SYST_CVR

static inline int port_counter_has_wrapped(void) {
    return (SYST_CSR & SYST_HAS_WRAPPED) != 0;
}

#else

#define PORT_COUNTER_MASK UINT32_MAX

/* DEMCR.TRCENA, the lock that some Cortex-M7 have, and DWT_CTRL.CYCCNTENA. */
static inline void port_restart_counter(void) {
    *(volatile uint32_t *)0xE000EDFC |= 1u << 24;
    *(volatile uint32_t *)0xE0001FB0 = 0xC5ACCE55;
    *(volatile uint32_t *)0xE0001000 |= 1;
}

#define PORT_COUNTER *(volatile uint32_t *)0xE0001004

static inline int port_counter_has_wrapped(void) {
    return 0;
}

#endif

__attribute__((always_inline)) static inline uint32_t port_counter(void) {
    __asm__ volatile("" ::: "memory");
    const uint32_t cycles = PORT_COUNTER;
    __asm__ volatile("" ::: "memory");
    return cycles;
}

#endif
