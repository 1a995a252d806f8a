#ifndef LWC_PORT_INLINE_H
#define LWC_PORT_INLINE_H

#include <stdint.h>

typedef uintptr_t port_word;

/* Each item of a batch has a set of smaller slots; the driver says which set it means. */
extern unsigned lwc_port_slot_set;
#define PORT_SLOT_SETS 258
#define PORT_BYTES_OF_SLOT_IN(set) ((set) ? 128u << 10 : 4u << 20)
#define PORT_SLOT_BYTES PORT_BYTES_OF_SLOT_IN(lwc_port_slot_set)
#define PORT_LEAD_BYTES 1024
#define PORT_MARGIN_BYTES 64

/* For a fault that is the machine's: the process ends as if killed from outside. */
__attribute__((noreturn)) void lwc_port_give_up(void);

#define PORT_IS_HOST 1
#define PORT_HAS_FENCES 1
#define PORT_GUARDS_HEAP 1
#define PORT_CALL_BEGINS()
#define PORT_CALL_ENDED()

/* guard.S pads this section to whole pages. */
#define PORT_DRIVER_DATA __attribute__((section("lwc_driver_data")))
#define PORT_MODES 3

#ifdef __x86_64__
#define PORT_GUARDED_WORDS 8

/* The control bits of MXCSR, the x87 control word, and the tags that MMX leaves set. */
static inline void port_read_modes(port_word *modes) {
    uint32_t vector, x87[7];
    __asm__ volatile("stmxcsr %0; fnstenv %1; fldcw %1" : "=m"(vector), "=m"(x87));
    modes[0] = vector & 0xFFC0;
    modes[1] = x87[0] & 0xFFFF;
    modes[2] = x87[2] & 0xFFFF;
}

static inline void port_set_modes(const port_word *modes) {
    __asm__ volatile("fninit; ldmxcsr %0; fldcw %1" ::"m"(modes[0]), "m"(modes[1]));
}

__attribute__((always_inline)) static inline void *port_stack_pointer(void) {
    void *pointer;
    __asm__ volatile("mov %%rsp, %0" : "=r"(pointer));
    return pointer;
}
#else
#define PORT_GUARDED_WORDS 0

/* A few words too low, which is near enough where no stack is measured for a figure. */
__attribute__((noinline, unused)) static void *port_stack_pointer(void) {
    return __builtin_frame_address(0);
}
#endif

#endif
