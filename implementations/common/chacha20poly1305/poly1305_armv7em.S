/* Poly1305's loop for the Cortex-M4, by the method of poly1305_opt.c. The Cortex-M3 keeps that file,
 * since its long multiplication ends early on small operands. */
#include "armv7m.inc"

#ifdef __ARM_FEATURE_DSP

h0 .req r3
h1 .req r4
h2 .req r5
h3 .req r6
h4 .req r7

/* The frame: the limbs of r from the highest down, the wrapped ones likewise, two limbs of the
 * product, and the arguments. */
#define PRODUCT 28
#define STATE 36
#define END 40

/* As poly1305_blocks. */
begin_function poly1305_blocks
    cbnz r2, 1f
    bx lr
1:  add r2, r1, r2, lsl #4
    push {r0, r2, r4-r11, lr}
    sub sp, #STATE
    ldm r0, {h0-h4, r8-r11}
    str r11, [sp, #0]
    str r10, [sp, #4]
    str r9, [sp, #8]
    str r8, [sp, #12]
    add r11, r11, r11, lsr #2
    add r10, r10, r10, lsr #2
    add r9, r9, r9, lsr #2
    str r11, [sp, #16]
    str r10, [sp, #20]
    str r9, [sp, #24]

2:  ldr r9, [r1, #4]
    ldr r10, [r1, #8]
    ldr r11, [r1, #12]
    ldr r8, [r1], #16
    adds h0, h0, r8
    adcs h1, h1, r9
    adcs h2, h2, r10
    adcs h3, h3, r11
    adc h4, h4, #1

    /* h4 is at most 6, so its products fit in 32 bits. */
    ldr r8, [sp, #12]
    ldr r9, [sp, #16]
    ldr r10, [sp, #20]
    ldr r11, [sp, #24]
    ldr r12, [sp, #8]
    umull r0, r2, h0, r8
    umlal r0, r2, h1, r9
    umlal r0, r2, h2, r10
    umlal r0, r2, h3, r11
    str r0, [sp, #PRODUCT]

    movs r0, #0
    umlal r2, r0, h4, r11
    umlal r2, r0, h0, r12
    umlal r2, r0, h1, r8
    umlal r2, r0, h2, r9
    umlal r2, r0, h3, r10
    str r2, [sp, #PRODUCT + 4]

    ldr r11, [sp, #4]
    ldr lr, [sp, #0]
    movs r2, #0
    umlal r0, r2, h4, r10
    umlal r0, r2, h0, r11
    umlal r0, r2, h1, r12
    umlal r0, r2, h2, r8
    umlal r0, r2, h3, r9

    mov r10, #0
    umlal r2, r10, h4, r9
    umlal r2, r10, h0, lr
    umlal r2, r10, h1, r11
    umlal r2, r10, h2, r12
    umlal r2, r10, h3, r8
    mla h4, h4, r8, r10

    /* 2^130 is 5. */
    ldr h0, [sp, #PRODUCT]
    ldr h1, [sp, #PRODUCT + 4]
    ldr r9, [sp, #END]
    bic r8, h4, #3
    add r8, r8, h4, lsr #2
    and h4, h4, #3
    adds h0, h0, r8
    adcs h1, h1, #0
    adcs h2, r0, #0
    adcs h3, r2, #0
    adc h4, h4, #0
    cmp r1, r9
    bne 2b

    ldr r0, [sp, #STATE]
    stm r0, {h0-h4}
    add sp, #END + 4
    pop {r4-r11, pc}
end_function poly1305_blocks

#endif
