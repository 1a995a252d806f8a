/* Byte loops, as on Cortex-M, so that figures do not depend on a distribution's C library. A
 * platform asks for the library's own routines with -DLWC_LIBRARY_MEMCPY. */
#ifndef LWC_LIBRARY_MEMCPY

.macro function name
    .section .text.\name, "ax", @progbits
    .weak \name
    .type \name, @function
    .balign 4
\name:
.endm

function memcpy
    mv a3, a0
    add a2, a2, a0
    beq a2, a0, 2f
1:  lbu a4, 0(a1)
    addi a1, a1, 1
    sb a4, 0(a3)
    addi a3, a3, 1
    bne a3, a2, 1b
2:  ret
    .size memcpy, . - memcpy

function memset
    mv a3, a0
    add a2, a2, a0
    beq a2, a0, 2f
1:  sb a1, 0(a3)
    addi a3, a3, 1
    bne a3, a2, 1b
2:  ret
    .size memset, . - memset

#endif
