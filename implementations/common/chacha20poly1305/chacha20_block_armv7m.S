/* One block of ChaCha20 for Cortex-M3 and M4.
 *
 * Rotations cost nothing: a word of row b or d is kept as it was before its last rotation, which each
 * reader makes in its shifted operand. Two words of row c are in registers, and two on the stack. */
#include "armv7m.inc"

/* The frame: row c, then the rounds that are left, and the three arguments. */
#define ROUNDS 16
#define STATE 20
#define OUT 24
#define IN 28

.macro quarter_round a, b, c, d
    add \a, \a, \b, ror #32 - 7
    eor \d, \a, \d, ror #32 - 8
    add \c, \c, \d, ror #32 - 16
    eor \b, \c, \b, ror #32 - 7
    add \a, \a, \b, ror #32 - 12
    eor \d, \a, \d, ror #32 - 16
    add \c, \c, \d, ror #32 - 8
    eor \b, \c, \b, ror #32 - 12
.endm

/* Two words of output, from the state at r0 and the input at r1, to r2. Loads go together, since
 * each after the first takes one cycle. */
.macro finish at, x, y, rotation
    ldr r3, [r0, #\at]
    ldr r12, [r0, #\at + 4]
    ldr lr, [r1, #\at]
    add \x, r3, \x, ror #\rotation
    add \y, r12, \y, ror #\rotation
    ldr r3, [r1, #\at + 4]
    eor \x, lr
    eor \y, r3
    str \x, [r2, #\at]
    str \y, [r2, #\at + 4]
.endm

/* Four, which are in r4 to r7. */
.macro finish_row at
    add lr, r0, #\at
    ldm lr, {r8-r11}
    add r4, r8
    add r5, r9
    add r6, r10
    add r7, r11
    ldr r8, [r1, #\at]
    ldr r9, [r1, #\at + 4]
    ldr r10, [r1, #\at + 8]
    ldr r11, [r1, #\at + 12]
    eor r4, r8
    eor r5, r9
    eor r6, r10
    eor r7, r11
    str r4, [r2, #\at]
    str r5, [r2, #\at + 4]
    str r6, [r2, #\at + 8]
    str r7, [r2, #\at + 12]
.endm

/* void chacha20_armv7m_block(const uint32_t state[16], uint8_t out[64], const uint8_t in[64]) */
begin_function chacha20_armv7m_block
    push {r0-r2, r4-r11, lr}
    sub sp, #20
    movs r3, #10
    str r3, [sp, #ROUNDS]
    ldr r2, [r0, #40]
    ldr r3, [r0, #44]
    ldr r12, [r0, #32]
    ldr lr, [r0, #36]
    str r2, [sp, #8]
    str r3, [sp, #12]
    add r1, r0, #48
    ldm r1, {r8-r11}
    ldm r0, {r0-r7}
    .irp b, r4, r5, r6, r7
    ror \b, \b, #7
    .endr
    .irp d, r8, r9, r10, r11
    ror \d, \d, #8
    .endr

    .balign 4
1:  quarter_round r0, r4, r12, r8
    quarter_round r1, r5, lr, r9
    str r12, [sp, #0]
    str lr, [sp, #4]
    ldr r12, [sp, #8]
    ldr lr, [sp, #12]
    quarter_round r2, r6, r12, r10
    quarter_round r3, r7, lr, r11
    quarter_round r0, r5, r12, r11
    quarter_round r1, r6, lr, r8
    str r12, [sp, #8]
    str lr, [sp, #12]
    ldr lr, [sp, #ROUNDS]
    ldr r12, [sp, #0]
    subs lr, #1
    str lr, [sp, #ROUNDS]
    ldr lr, [sp, #4]
    quarter_round r2, r7, r12, r9
    quarter_round r3, r4, lr, r10
    bne 1b

    str r12, [sp, #0]
    str lr, [sp, #4]
    push {r0-r3}
    add r0, sp, #16 + STATE
    ldr r2, [r0, #OUT - STATE]
    ldr r1, [r0, #IN - STATE]
    ldr r0, [r0]
    finish 16, r4, r5, 32 - 7
    finish 24, r6, r7, 32 - 7
    finish 48, r8, r9, 32 - 8
    finish 56, r10, r11, 32 - 8
    pop {r4-r7}
    finish_row 0
    pop {r4-r7}
    finish_row 32
    add sp, #16
    pop {r4-r11, pc}
end_function chacha20_armv7m_block
