/* The MSP430's share of native/driver/simulated/port_inline.h. */
#ifndef LWC_PROCESSOR_H
#define LWC_PROCESSOR_H

#include <stdint.h>

typedef uint16_t port_word;

#define PORT_SIGNAL(address) __asm__ volatile("clr.b &%c0" ::"n"(address) : "memory")

#define PORT_GUARDED_WORDS 8
#define PORT_MODES 1

/* The bits of the status that enable interrupts and stop clocks. The driver has only the first. */
static inline void port_read_modes(port_word *modes) {
    __asm__ volatile("mov r2, %0" : "=r"(modes[0]));
    modes[0] &= 0xF8;
}

static inline void port_set_modes(const port_word *modes) {
    __asm__ volatile("mov %0, r2" ::"r"(modes[0]));
}

__attribute__((always_inline)) static inline void *port_stack_pointer(void) {
    void *pointer;
    __asm__ volatile("mov r1, %0" : "=r"(pointer));
    return pointer;
}

#endif
