/* The AVR's share of native/driver/simulated/port_inline.h. */
#ifndef LWC_PROCESSOR_H
#define LWC_PROCESSOR_H

#include <stdint.h>

typedef uint8_t port_word;

#define PORT_SIGNAL(address) __asm__ volatile("sts %0, __zero_reg__" ::"n"(address) : "memory")

#define PORT_PASSES_IN_SAVED_REGISTERS
#define PORT_GUARDED_WORDS 21
#define PORT_MODES 1

/* Whether interrupts are enabled, as they always are in the driver. */
static inline void port_read_modes(port_word *modes) {
    __asm__ volatile("in %0, __SREG__" : "=r"(modes[0]));
    modes[0] &= 0x80;
}

static inline void port_set_modes(const port_word *modes) {
    (void)modes;
    __asm__ volatile("sei");
}

__attribute__((always_inline)) static inline void *port_stack_pointer(void) {
    uint8_t *first_free;
    __asm__ volatile("in %A0, __SP_L__\n\tin %B0, __SP_H__" : "=r"(first_free));
    return first_free + 1;
}

#endif
