/* The Ascon permutation in shares, for Cortex-M3 and M4. shares.h gives the layout.
 *
 * Chi is five Toffoli gates, c ^= ~a & b, with a spare sharing of zero for the first to work on. That
 * is a permutation of the shares, so they stay uniform with no fresh randomness (Daemen, Dobraunig,
 * Eichlseder, Gross, Mendel and Primas, "Protecting against Statistical Ineffective Fault Attacks").
 *
 * The order of the instructions is part of the masking. A register of a slot only ever holds one
 * share's number, and no bus carries two shares of one bit in turn. Run `lwcbench leakage` after any
 * change. */
#include "armv7m.inc"
#include "shares.h"

#define SPARE 10
#define CONSTANTS_AT 0 /* on the stack */

.macro slot name, first, second, third
    \name\()0 .req \first
    \name\()1 .req \second
    \name\()2 .req \third
.endm

state .req r0
#if ASCON_SHARES == 2
    slot t, r1, r2, r12
    slot u, r3, r4, r12
    slot x, r5, r6, r12
    slot y, r7, r8, r12
other_product .req r9
#define SAVED r4-r9
#define EACH_SHARE 0, 1
#else
    slot t, r1, r2, r3
    slot u, r4, r5, r6
    slot x, r7, r8, r9
    slot y, r10, r11, r12
#define SAVED r4-r11
#define EACH_SHARE 0, 1, 2
#endif
product .req lr

.macro load to, word, base=state
    .irp i, EACH_SHARE
        ldr \to\()\i, [\base, #4 * (ASCON_SHARES * (\word) + \i)]
    .endr
.endm

.macro store from, word
    .irp i, EACH_SHARE
        str \from\()\i, [state, #4 * (ASCON_SHARES * (\word) + \i)]
    .endr
.endm

.macro add_to to, from
    .irp i, EACH_SHARE
        eors \to\()\i, \from\()\i
    .endr
.endm

/* Share j of b times share i of ~a, turned as share j is. */
.macro multiply to, a, i, b, j
    .if \i == 0
        bic \to, \b\()\j, \a\()\i, ror #((ASCON_TURN * (\i - \j)) & 31)
    .else
        and \to, \b\()\j, \a\()\i, ror #((ASCON_TURN * (\i - \j)) & 31)
    .endif
.endm

.macro term c, a, i, b, j
    multiply product, \a, \i, \b, \j
    eor \c\()\j, \c\()\j, product
.endm

.macro toffoli c, a, b
#if ASCON_SHARES == 2
    multiply product, \a, 0, \b, 0
    multiply other_product, \a, 1, \b, 1
    eor \c\()0, \c\()0, product
    eor \c\()1, \c\()1, other_product
    multiply other_product, \a, 1, \b, 0
    multiply product, \a, 0, \b, 1
    eor \c\()1, \c\()1, product
    eor \c\()0, \c\()0, other_product
#else
    .irp i, EACH_SHARE
        .irp j, EACH_SHARE
            term \c, \a, \i, \b, \j
        .endr
    .endr
#endif
.endm

/* On the even (0) or the odd (1) bits. Only four words fit in the registers. */
.macro substitute half
    ldr y0, [state, #4 * ASCON_SHARES * SPARE]
#if ASCON_SHARES == 3
    ldr y1, [state, #4 * (ASCON_SHARES * SPARE + 1)]
#endif
    load t, 0 + \half
    load u, 8 + \half
    load x, 6 + \half
    /* Its last share is dropped, and made again so that it shares zero. */
#if ASCON_SHARES == 2
    ror y1, y0, #32 - ASCON_TURN
#else
    ror y2, y0, #32 - 2 * ASCON_TURN
    eor y2, y2, y1, ror #32 - ASCON_TURN
#endif
    add_to t, u
    add_to u, x
    toffoli y, u, t
    /* The old shares and the new ones differ by the product, so something public goes between. */
    .irp i, EACH_SHARE
        str state, [state, #4 * (ASCON_SHARES * SPARE + \i)]
    .endr
    store y, SPARE

    ldr product, [sp, #CONSTANTS_AT]
    load x, 2 + \half
    load y, 4 + \half
    ldrb product, [product, #\half]
    add_to y, x
    eor y0, y0, product
    toffoli t, x, y
    load x, 6 + \half
    toffoli y, x, u
    load x, 2 + \half
    toffoli u, t, x
    store u, 8 + \half
    add_to x, t
    add_to t, u
    store t, 0 + \half

    load t, 6 + \half
    load u, SPARE
    toffoli x, y, t
    add_to t, u
    add_to t, y
    mvn y0, y0
    store x, 2 + \half
    store t, 6 + \half
    store y, 4 + \half
.endm

/* to = x ^ (y >>> count), on the halves of 64-bit lanes. */
.macro add_rotated to_even, to_odd, x_even, x_odd, y_even, y_odd, count
    .if (\count) % 2 == 0
        eor \to_even, \x_even, \y_even, ror #((\count) / 2)
        eor \to_odd, \x_odd, \y_odd, ror #((\count) / 2)
    .else
        eor \to_even, \x_even, \y_odd, ror #((\count) / 2)
        eor \to_odd, \x_odd, \y_even, ror #((\count) / 2 + 1)
    .endif
.endm

/* x ^= (x ^ x >>> (second - first)) >>> first. It commutes with the turn of a share. */
.macro diffuse lane, first, second
    load t, 2 * \lane
    load u, 2 * \lane + 1
    .irp i, EACH_SHARE
        add_rotated x\i, y\i, t\i, u\i, t\i, u\i, (\second - \first)
        add_rotated t\i, u\i, t\i, u\i, x\i, y\i, \first
    .endr
    store t, 2 * \lane
    store u, 2 * \lane + 1
.endm

/* A product must not be left for the caller's code to overwrite. */
.macro clear_products
    mov product, #0
#if ASCON_SHARES == 2
    mov other_product, #0
#endif
.endm

begin_function ascon_masked_permute
    movw r2, #:lower16:.Lafter_constants
    movt r2, #:upper16:.Lafter_constants
    sub r2, r2, r1, lsl #1
    push {r2, SAVED, lr}
.Lround:
    substitute 0
    substitute 1
    diffuse 0, 19, 28
    diffuse 1, 39, 61
    diffuse 2, 1, 6
    diffuse 3, 10, 17
    diffuse 4, 7, 41
    ldr product, [sp, #CONSTANTS_AT]
    add product, #2
    str product, [sp, #CONSTANTS_AT]
    ldrsb product, [product]
    cmp product, #0
    bge .Lround
    clear_products
    pop {r2, SAVED, pc}
end_function ascon_masked_permute

begin_function ascon_masked_add_product
    push {SAVED, lr}
    load u, 0, r1
    load x, 0, r2
    load y, 0
    toffoli y, u, x
    store y, 0
    clear_products
    pop {SAVED, pc}
end_function ascon_masked_add_product

/* The even and the odd bits of each round's constant. */
    .section .rodata
    .byte 0xC, 0xC, 0x9, 0xC, 0xC, 0x9, 0x9, 0x9, 0x6, 0xC, 0x3, 0xC
    .byte 0x6, 0x9, 0x3, 0x9, 0xC, 0x6, 0x9, 0x6, 0xC, 0x3, 0x9, 0x3
.Lafter_constants:
    .byte -1
