/* SHA-256's compression function for Cortex-M3 and M4 (FIPS 180-4, section 6.2.2). Sixteen rounds are
 * unrolled, so that the working variables never move and the schedule has fixed places. */
#include "armv7m.inc"

/* The frame: the last 16 words of the schedule, then the end of the constants, and the arguments. */
#define CONSTANTS_END 64
#define HASH 68
#define BLOCKS 72
#define COUNT 76
#define CONSTANTS 80

/* W[t] into r0, and K[t] into r12, from the block at r1. */
.macro load_word t, spare
    ldr r0, [r1, #4 * \t]
    ldr r12, [lr], #4
    rev r0, r0
    str r0, [sp, #4 * \t]
.endm

/* The same, from the schedule. Each sigma takes two of its rotations as one. */
.macro expand_word t, spare
    ldr r1, [sp, #4 * ((\t + 1) % 16)]
    ldr r0, [sp, #4 * \t]
    ldr r12, [sp, #4 * ((\t + 9) % 16)]
    add r0, r12
    eor r12, r1, r1, ror #18 - 7
    lsrs r1, #3
    eor r1, r1, r12, ror #7
    add r0, r1
    ldr r1, [sp, #4 * ((\t + 14) % 16)]
    ldr r12, [lr], #4
    eor \spare, r1, r1, ror #19 - 17
    lsrs r1, #10
    eor r1, r1, \spare, ror #17
    add r0, r1
    str r0, [sp, #4 * \t]
.endm

/* \bc holds b ^ c, and \ab gets a ^ b, which is the next round's b ^ c. */
.macro round word, t, a, b, c, d, e, f, g, h, ab, bc
    \word \t, \ab
    add \h, r0
    add \h, r12
    eor r0, \f, \g
    ands r0, \e
    eors r0, \g
    add \h, r0
    eor r0, \e, \e, ror #11 - 6
    eor r0, r0, \e, ror #25 - 6
    add \h, \h, r0, ror #6
    add \d, \h
    eor r0, \a, \a, ror #13 - 2
    eor r0, r0, \a, ror #22 - 2
    add \h, \h, r0, ror #2
    eor \ab, \a, \b
    ands \bc, \ab
    eors \bc, \b
    add \h, \bc
.endm

.macro eight_rounds word, t
    round \word, (\t + 0), r4, r5, r6, r7, r8, r9, r10, r11, r2, r3
    round \word, (\t + 1), r11, r4, r5, r6, r7, r8, r9, r10, r3, r2
    round \word, (\t + 2), r10, r11, r4, r5, r6, r7, r8, r9, r2, r3
    round \word, (\t + 3), r9, r10, r11, r4, r5, r6, r7, r8, r3, r2
    round \word, (\t + 4), r8, r9, r10, r11, r4, r5, r6, r7, r2, r3
    round \word, (\t + 5), r7, r8, r9, r10, r11, r4, r5, r6, r3, r2
    round \word, (\t + 6), r6, r7, r8, r9, r10, r11, r4, r5, r2, r3
    round \word, (\t + 7), r5, r6, r7, r8, r9, r10, r11, r4, r3, r2
.endm

/* void sha256_armv7m_compress(uint32_t hash[8], const uint8_t *blocks, size_t count,
 *                             const uint32_t constants[64]), where count is not 0 */
begin_function sha256_armv7m_compress
    push {r0-r11, lr}
    sub sp, #HASH
    add r3, #256
    str r3, [sp, #CONSTANTS_END]
    ldm r0, {r4-r11}

1:  ldr lr, [sp, #CONSTANTS]
    eor r3, r5, r6
    eight_rounds load_word, 0
    eight_rounds load_word, 8
    adds r1, #64
    str r1, [sp, #BLOCKS]
2:  eight_rounds expand_word, 0
    eight_rounds expand_word, 8
    ldr r0, [sp, #CONSTANTS_END]
    cmp r0, lr
    bne 2b

    ldr lr, [sp, #HASH]
    ldr r12, [sp, #COUNT]
    ldm lr!, {r0-r3}
    add r4, r0
    add r5, r1
    add r6, r2
    add r7, r3
    ldm lr!, {r0-r3}
    add r8, r0
    add r9, r1
    add r10, r2
    add r11, r3
    stmdb lr, {r4-r11}
    subs r12, #1
    str r12, [sp, #COUNT]
    ldr r1, [sp, #BLOCKS]
    bne 1b
    add sp, #CONSTANTS + 4
    pop {r4-r11, pc}
end_function sha256_armv7m_compress
