#ifndef LWC_PORT_INLINE_H
#define LWC_PORT_INLINE_H

#include <stdint.h>

typedef uintptr_t port_word;

/* Slots lie 128 KiB apart with gaps between, so that the watch plugin can tell whose neighbourhood
 * an address is in. It also stands in for fences. */
#define PORT_SLOT_STRIDE (128u << 10)
#define PORT_SLOT_GAP (4u << 10)
#define PORT_SLOT_BYTES (PORT_SLOT_STRIDE - 2 * PORT_SLOT_GAP)
#define PORT_LEAD_BYTES 1024
#define PORT_MARGIN_BYTES 64
#define PORT_IS_HOST 0
#define PORT_HAS_FENCES 0
#define PORT_GUARDS_HEAP 0

/* No-ops that no compiler emits; the plugins know them by their opcodes, 46DB and 46D2. */
#define PORT_CALL_BEGINS() __asm__ volatile("mov r11, r11" ::: "memory")
#define PORT_CALL_ENDED() __asm__ volatile("mov r10, r10" ::: "memory")

#define PORT_DRIVER_DATA

/* The driver's variables that take none of the part's RAM. They have no first value. */
#define BEYOND_RAM __attribute__((section(".beyond_ram")))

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

#endif
