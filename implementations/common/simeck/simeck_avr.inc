/* The Simeck box for AVRs that have a multiplier. The includer defines HALF_BYTES: 4, or 3.
 *
 * A word is in eight registers: from the first on its low half, and from the fifth on its high half,
 * each with its lowest byte first. In memory it is big-endian. Constants come from the flash at Z, and
 * the state is at Y.
 *
 * The ones of a round's constant are never XORed in. Instead each round leaves the half that it has
 * changed complemented, or plain again, and a round on a complemented half uses OR for AND. So the
 * result is plain after eight rounds, and complemented after six. */
#define WORD 2
#define OTHER 10
#define T 18
#define CONSTANT 22
#define THIRTY_TWO 23
#define ONE 24
#define ZERO 25
#define STEPS 26

#define IS_COMPLEMENTED (HALF_BYTES == 3)
#if HALF_BYTES == 4
#define BYTES_OF_HALF 0, 1, 2, 3
#define BYTES_OF_WORD 0, 1, 2, 3, 4, 5, 6, 7
#else
#define BYTES_OF_HALF 0, 1, 2
#define BYTES_OF_WORD 0, 1, 2, 4, 5, 6
#endif

/* Where register i of word n lies. */
#define BYTE(n, i) Y + HALF_BYTES * (2 * (n) + 2 - (i) / 4) - 1 - (i) % 4

.macro load to, n
    .irp i, BYTES_OF_WORD
    ldd \to + \i, BYTE(\n, \i)
    .endr
.endm

.macro store n, from
    .irp i, BYTES_OF_WORD
    std BYTE(\n, \i), \from + \i
    .endr
.endm

.macro copy to, from
    .irp i, 0, 2, 4, 6
    movw \to + \i, \from + \i
    .endr
.endm

.macro for_half operation, to, from
    .irp i, BYTES_OF_HALF
    \operation \to + \i, \from + \i
    .endr
.endm

.macro round high, low, j, operation
    movw T, \high
    movw T + 2, \high + 2
    lsl T
    .irp i, 1, 2, 3
    .if \i < HALF_BYTES
    rol T + \i
    .endif
    .endr
    adc T, ZERO
    for_half eor, \low, T

    /* Rotated left by five, which for each byte is a multiplication. */
    mul \high, THIRTY_TWO
    movw T, r0
    mul \high + 2, THIRTY_TWO
#if HALF_BYTES == 4
    movw T + 2, r0
    mul \high + 3, THIRTY_TWO
    or T + 3, r0
#else
    mov T + 2, r0
#endif
    or T, r1
    mul \high + 1, THIRTY_TWO
    or T + 1, r0
    or T + 2, r1
    for_half \operation, T, \high
    for_half eor, \low, T
    sbrs CONSTANT, \j
    eor \low, ONE
.endm

/* The state's place is in r25:r24. */
.macro enter constants, steps
    .irp n, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
    push \n
    .endr
    movw r28, r24
    ldi r30, lo8(\constants)
    ldi r31, hi8(\constants)
    ldi THIRTY_TWO, 32
    ldi ONE, 1
    clr ZERO
    ldi STEPS, \steps
.endm

.macro leave
    .irp n, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
    pop \n
    .endr
    clr r1
    ret
.endm

/* The last byte of a step constant, complemented in the table, as the other bytes are all ones. */
.macro add_step_constant to
    lpm T, Z+
    eor \to, T
.endm

    .text
    .type simeck_box, @function
/* On WORD, with the next constant. */
simeck_box:
    lpm CONSTANT, Z+
    round (WORD + 4), WORD, 0, and
    round WORD, (WORD + 4), 1, or
    round (WORD + 4), WORD, 2, or
    round WORD, (WORD + 4), 3, and
    round (WORD + 4), WORD, 4, and
    round WORD, (WORD + 4), 5, or
#if HALF_BYTES == 4
    round (WORD + 4), WORD, 6, or
    round WORD, (WORD + 4), 7, and
#endif
    ret
    .size simeck_box, . - simeck_box
