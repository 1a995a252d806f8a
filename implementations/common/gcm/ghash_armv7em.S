/* The nine carry-less products of ghash_armv7m.c, from integer ones.
 *
 * Each operand keeps every fourth bit, which leaves three bits for the carries of a sum. A product's
 * sums reach 8, and only in its middle. So two products can be added as integers if their middles lie
 * apart, which they do if one has wrapped round to the next group of four bits and the other has not. */
#ifdef __ARM_FEATURE_DSP
#include "armv7m.inc"

/* The parts of x are r0 to r3, and those of the key r4 to r7. */
result_low .req r8
result_high .req r9
low .req r10
high .req r11
other_low .req r12
other_high .req lr

.macro keep mask
    and low, low, #\mask
    and high, high, #\mask
    orr result_low, result_low, low
    orr result_high, result_high, high
.endm

.macro add_other
    eor low, low, other_low
    eor high, high, other_high
.endm

.macro add_product x, y
    umull other_low, other_high, \x, \y
    add_other
.endm

/* (z, x, key). The three pointers stay on the stack, and move on there. */
begin_function ghash_armv7em_products
    add r3, r0, #9 * 8
    push {r0-r11, lr}
.Lproduct:
    ldr r3, [r1], #4
    ldm r2!, {r4-r7}
    strd r1, r2, [sp, #4]
    and r0, r3, #0x11111111
    and r1, r3, #0x22222222
    and r2, r3, #0x44444444
    and r3, r3, #0x88888888

    umull low, high, r0, r4
    umlal low, high, r1, r7
    add_product r2, r6
    add_product r3, r5
    and result_low, low, #0x11111111
    and result_high, high, #0x11111111

    umull low, high, r0, r5
    umlal low, high, r2, r7
    umull other_low, other_high, r1, r4
    umlal other_low, other_high, r3, r6
    add_other
    keep 0x22222222

    umull low, high, r0, r6
    umlal low, high, r3, r7
    add_product r1, r5
    add_product r2, r4
    keep 0x44444444

    umull low, high, r0, r7
    add_product r1, r6
    add_product r2, r5
    add_product r3, r4
    keep 0x88888888

    ldm sp, {r0-r3}
    stm r0!, {result_low, result_high}
    str r0, [sp]
    cmp r0, r3
    bne .Lproduct
    add sp, #16
    pop {r4-r11, pc}
end_function ghash_armv7em_products

#endif
