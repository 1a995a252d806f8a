/* The Ascon permutation for Cortex-M0 and M0+, as a loop of one round.
 *
 * Words are not bit-interleaved: with no rotation by a constant, that would save less in the rounds
 * than it costs to convert the data. Only r0 to r7 can compute, so between rounds they have the low
 * halves, and r8 to r12 the high ones. x2 is held complemented, as in permutation_opt64.h. */
#include "params.h"

#if !defined(__thumb__) || defined(__ARM_BIG_ENDIAN)
#error "this code needs a little-endian Arm processor in Thumb state"
#endif

    .syntax unified
    .thumb
    .text

#if defined(ASCON_COMPACT) && !ASCON_SP800_232
#define LOW 4
#define IS_BIG_ENDIAN 1
#else
#define LOW 0
#define IS_BIG_ENDIAN 0
#endif

/* Afterwards the words are, from x0 on, in x2, t, x4, x0 and x1. */
.macro substitute x0, x1, x2, x3, x4, t, u
    eors \x2, \x1
    movs \t, \x3
    eors \t, \x1
    orrs \t, \x2
    eors \x3, \x4
    movs \u, \x0
    eors \u, \x4
    eors \t, \u   /* y1 = x0 ^ x4 ^ ((x1 ^ x3) | (x1 ^ x2)) */
    ands \x4, \x3
    eors \x4, \x2 /* ~y2 = x1 ^ x2 ^ (x4 & ~x3) */
    orrs \x0, \x3
    eors \x0, \x2 /* y3 = x1 ^ x2 ^ (x0 | (x3 ^ x4)) */
    eors \x2, \u
    orrs \x2, \x1
    eors \x2, \x3 /* y0 = x3 ^ x4 ^ (x1 | (x0 ^ x1 ^ x2 ^ x4)) */
    bics \x1, \u
    eors \x1, \x3 /* y4 = x3 ^ x4 ^ (x1 & ~(x0 ^ x4)) */
.endm

/* What a rotation right by n takes from a half into that same half, or into the other. */
.macro shifted to, from, n, is_same
    .if ((\n / 32) ^ \is_same)
        lsrs \to, \from, #(\n % 32)
    .else
        lsls \to, \from, #(32 - \n % 32)
    .endif
.endm

/* x ^= (x >>> m) ^ (x >>> n). The high half comes in `high`, and the low half in `parked`, where the
 * new high half goes. The new low half goes to `low`. `high` and r7 are spoilt. */
.macro diffuse low, high, parked, t, m, n
    shifted \t, \high, \m, 0
    shifted r7, \high, \n, 0
    eors \t, r7
    shifted r7, \high, \m, 1
    eors r7, \high
    shifted \high, \high, \n, 1
    eors \high, r7
    mov \low, \parked
    shifted r7, \low, \m, 0
    eors \high, r7
    shifted r7, \low, \n, 0
    eors \high, r7
    mov \parked, \high
    shifted r7, \low, \m, 1
    eors \t, r7
    shifted r7, \low, \n, 1
    eors \low, r7
    eors \low, \t
.endm

.macro move_half transfer, register, word, at
    .ifc \transfer, str
        .if IS_BIG_ENDIAN
            rev \register, \register
        .endif
        str \register, [r7, #8 * \word + \at]
    .else
        ldr \register, [r7, #8 * \word + \at]
        .if IS_BIG_ENDIAN
            rev \register, \register
        .endif
    .endif
.endm

.macro move_halves transfer, at
    .irp word, 0, 1, 2, 3, 4
        move_half \transfer, r\word, \word, \at
    .endr
.endm

/* The constants fall by 0x0F a round, and the last is 0x4B. lr has them complemented. */
#define CONSTANT_STEP 0x0F
#define CONSTANT_AFTER_LAST 0x3C

    .balign 4
    .global ascon_armv6m_permute
    .type ascon_armv6m_permute, %function
ascon_armv6m_permute:
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r0, r4-r7}
    movs r7, r0
    lsls r5, r1, #4
    subs r5, r1, r5
    subs r5, #CONSTANT_AFTER_LAST + 1
    move_halves ldr, (4 - LOW)
    mvns r2, r2
    mov r8, r0
    mov r9, r1
    mov r10, r2
    mov r11, r3
    mov r12, r4
    move_halves ldr, LOW
    mvns r2, r2

.Lround:
    mov lr, r5
    eors r2, r5
    substitute r0, r1, r2, r3, r4, r5, r6
    mov r6, r10
    mov r10, r4
    mvns r6, r6
    mov r3, r12
    mov r12, r1
    mov r1, r11
    mov r11, r0
    mov r0, r9
    mov r9, r5
    mov r4, r8
    mov r8, r2
    substitute r4, r0, r6, r1, r3, r5, r7
    /* The high halves are now in r6, r5, r3, r4 and r0. Each word frees the place of the next. */
    diffuse r1, r5, r9, r2, 39, 61
    diffuse r2, r3, r10, r5, 1, 6
    diffuse r3, r4, r11, r5, 10, 17
    diffuse r4, r0, r12, r5, 7, 41
    diffuse r0, r6, r8, r5, 19, 28
    mov r5, lr
    adds r5, #CONSTANT_STEP
    movs r6, #CONSTANT_AFTER_LAST + 1
    cmn r5, r6
    beq .Ldone
    b .Lround

.Ldone:
    pop {r7}
    mvns r2, r2
    move_halves str, LOW
    mov r0, r8
    mov r1, r9
    mov r2, r10
    mov r3, r11
    mov r4, r12
    mvns r2, r2
    move_halves str, (4 - LOW)
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
    .size ascon_armv6m_permute, . - ascon_armv6m_permute
