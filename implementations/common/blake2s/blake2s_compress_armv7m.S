/* BLAKE2s's compression function for Cortex-M3 and M4, unrolled.
 *
 * Rotations cost nothing: a word of row b or d is kept as it was before its last rotation, which each
 * reader makes in its shifted operand. That leaves one register for a word of row c and one for a
 * word of the message. The rest are in 20 slots: the FPU's registers if there are any, since a move
 * takes one cycle and a load two, and else the stack. */
#include "armv7m.inc"

#ifdef __ARM_FP

#define SLOT_BYTES 16
.macro open_slots
    vpush {s16-s19}
.endm
.macro close_slots
    vpop {s16-s19}
.endm
.macro get register, slot
    vmov \register, s\slot
.endm
.macro put register, slot
    vmov s\slot, \register
.endm

#else

#define SLOT_BYTES 80
.macro open_slots
    sub sp, #SLOT_BYTES
.endm
.macro close_slots
    add sp, #SLOT_BYTES
.endm
.macro get register, slot
    ldr \register, [sp, #4 * \slot]
.endm
.macro put register, slot
    str \register, [sp, #4 * \slot]
.endm

#endif

/* The arguments, above the slots. The offset's two words follow the saved registers and a gap. */
#define HASH SLOT_BYTES
#define BLOCKS SLOT_BYTES + 4
#define COUNT SLOT_BYTES + 8
#define OFFSET SLOT_BYTES + 48
#define IS_FINAL SLOT_BYTES + 56

/* The function G of RFC 7693, section 3.1. The word of row c is in lr already if it was the last. */
.macro g a, b, c, d, x, y, is_loaded=0, stays=0
    get r12, \x
    .if !\is_loaded
    get lr, \c
    .endif
    add \a, r12
    add \a, \a, \b, ror #7
    eor \d, \a, \d, ror #8
    add lr, lr, \d, ror #16
    eor \b, lr, \b, ror #7
    get r12, \y
    add \a, r12
    add \a, \a, \b, ror #12
    eor \d, \a, \d, ror #16
    add lr, lr, \d, ror #8
    eor \b, lr, \b, ror #12
    .if !\stays
    put lr, \c
    .endif
.endm

/* Takes a row of section 2.7's schedule. The diagonals go in an order that begins and ends with the
 * word of row c that the columns do. */
.macro round m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11, m12, m13, m14, m15
    g r0, r4, 16, r8, \m0, \m1, is_loaded=1
    g r1, r5, 17, r9, \m2, \m3
    g r2, r6, 18, r10, \m4, \m5
    g r3, r7, 19, r11, \m6, \m7, stays=1
    g r1, r6, 19, r8, \m10, \m11, is_loaded=1
    g r0, r5, 18, r11, \m8, \m9
    g r3, r4, 17, r10, \m14, \m15
    g r2, r7, 16, r9, \m12, \m13, stays=1
.endm

/* Words may lie at any address, so there is no load of several. */
.macro take_words w0, w1, w2, w3, w4, w5, w6, w7
    ldr r4, [r1, #4 * \w0]
    ldr r5, [r1, #4 * \w1]
    ldr r6, [r1, #4 * \w2]
    ldr r7, [r1, #4 * \w3]
    ldr r8, [r1, #4 * \w4]
    ldr r9, [r1, #4 * \w5]
    ldr r10, [r1, #4 * \w6]
    ldr r11, [r1, #4 * \w7]
    put r4, \w0
    put r5, \w1
    put r6, \w2
    put r7, \w3
    put r8, \w4
    put r9, \w5
    put r10, \w6
    put r11, \w7
.endm

/* Section 2.6. */
    .balign 4
iv: .word 0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a
    .word 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19

/* As blake2s.h declares it. */
begin_function blake2s_compress
    cbnz r2, 1f
    bx lr
1:  push {r0-r2, r4-r11, lr}
    open_slots

2:  take_words 0, 1, 2, 3, 4, 5, 6, 7
    take_words 8, 9, 10, 11, 12, 13, 14, 15
    adds r1, #64
    str r1, [sp, #BLOCKS]
    adr r1, iv
    ldm r1, {r4-r11}
    mov lr, r4
    put r5, 17
    put r6, 18
    put r7, 19
    ldr r2, [sp, #OFFSET]
    ldr r3, [sp, #OFFSET + 4]
    ldr r4, [sp, #IS_FINAL]
    eor r8, r2
    eor r9, r3
    cbz r4, 3f
    mvn r10, r10
3:  adds r2, #64
    adc r3, r3, #0
    str r2, [sp, #OFFSET]
    str r3, [sp, #OFFSET + 4]
    ldm r0, {r0-r7}
    .irp b, r4, r5, r6, r7
    ror \b, \b, #32 - 7
    .endr
    .irp d, r8, r9, r10, r11
    ror \d, \d, #32 - 8
    .endr

    round 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    round 14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3
    round 11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4
    round 7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8
    round 9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13
    round 2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9
    round 12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11
    round 13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10
    round 6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5
    round 10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0

    eor r0, lr
    get r12, 17
    get lr, 18
    eor r1, r12
    eor r2, lr
    get r12, 19
    ldr lr, [sp, #HASH]
    eor r3, r12
    eor r4, r4, r8, ror #1
    eor r5, r5, r9, ror #1
    eor r6, r6, r10, ror #1
    eor r7, r7, r11, ror #1
    ldm lr, {r8-r11}
    eor r0, r8
    eor r1, r9
    eor r2, r10
    eor r3, r11
    stm lr!, {r0-r3}
    ldm lr, {r8-r11}
    eor r4, r8, r4, ror #7
    eor r5, r9, r5, ror #7
    eor r6, r10, r6, ror #7
    eor r7, r11, r7, ror #7
    stm lr, {r4-r7}

    ldr r2, [sp, #COUNT]
    ldr r0, [sp, #HASH]
    ldr r1, [sp, #BLOCKS]
    subs r2, #1
    str r2, [sp, #COUNT]
    bne 2b
    close_slots
    add sp, #12
    pop {r4-r11, pc}
end_function blake2s_compress
