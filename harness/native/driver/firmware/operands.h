/* Shows a tracer the operands of an instruction whose time depends on them.
 *
 * lwcbench/targets/qemu/traps.py makes a copy of the image in which each is an undefined
 * instruction with the same fields. Its operands become addresses here, which a plugin can see. */
#ifndef LWC_OPERANDS_H
#define LWC_OPERANDS_H

#include <stdint.h>

extern const volatile uint8_t lwc_operand_window[256];

static inline uint32_t shown(uint32_t operand) {
    for (unsigned shift = 0; shift < 32; shift += 8)
        (void)lwc_operand_window[operand >> shift & 0xFF];
    return operand;
}

#endif
