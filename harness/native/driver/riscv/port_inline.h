#ifndef LWC_PORT_INLINE_H
#define LWC_PORT_INLINE_H

#include "firmware_inline.h"

/* Hints that no compiler emits; native/qemu/riscv.h knows them by their opcodes. */
#define PORT_BEGINNING_MARK "slti x0, x0, 1"
#define PORT_ENDING_MARK "slti x0, x0, 2"
#define PORT_RETURN "ret"

/* The platform's own flags need not name Zicsr. */
#define CSR(instruction) ".option push; .option arch, +zicsr; " instruction "; .option pop"

enum { INTERRUPTS_ENABLED = 8 }; /* in mstatus */

#define PORT_GUARDED_WORDS 15
#define PORT_MODES 1

static inline void port_read_modes(port_word *modes) {
    __asm__ volatile(CSR("csrr %0, mstatus") : "=r"(modes[0]));
    modes[0] &= INTERRUPTS_ENABLED;
}

static inline void port_set_modes(const port_word *modes) {
    __asm__ volatile(CSR("csrc mstatus, %0; csrs mstatus, %1")::"r"(INTERRUPTS_ENABLED),
                     "r"(modes[0]));
}

__attribute__((always_inline)) static inline void *port_stack_pointer(void) {
    void *pointer;
    __asm__ volatile("mv %0, sp" : "=r"(pointer));
    return pointer;
}

/* The three must be 32-bit instructions within one page. */
static inline uint32_t port_semihost(uint32_t operation, uintptr_t *block) {
    register uint32_t a0 __asm__("a0") = operation;
    register uintptr_t *a1 __asm__("a1") = block;
    __asm__ volatile(".balign 16; .option push; .option norvc;"
                     "slli x0, x0, 0x1f; ebreak; srai x0, x0, 7; .option pop"
                     : "+r"(a0)
                     : "r"(a1)
                     : "memory");
    return a0;
}

#define PORT_COUNTER_MASK UINT32_MAX
/* With 16-bit instructions, Hazard3's time for so short a loop would depend on its history. */
#define PORT_KNOWN_LOOP                                                                            \
    ".balign 4; .option push; .option norvc; 1: addi %0, %0, -1; bnez %0, 1b; .option pop"
#define PORT_LOW_REGISTER "r"

static inline void port_restart_counter(void) {}

__attribute__((always_inline)) static inline uint32_t port_counter(void) {
    uint32_t cycles;
    __asm__ volatile(CSR("csrr %0, mcycle") : "=r"(cycles)::"memory");
    return cycles;
}

static inline int port_counter_has_wrapped(void) {
    return 0;
}

#endif
