/* sLiSCP-light for AVR, on the bytes of the state. X1 and X3 stay in the registers throughout. */
#include "params.h"
#include "sliscp_constants.h"

#if SLISCP_WORD_BITS == 64
#define HALF_BYTES 4
#else
#define HALF_BYTES 3
#endif
#include "simeck_avr.inc"

/* Word n takes the result of the box, and WORD that plus word n and the step constant. */
.macro box_and_mix n
    rcall simeck_box
    .irp i, BYTES_OF_WORD
#if IS_COMPLEMENTED
    com WORD + \i
#endif
    ldd T, BYTE(\n, \i)
    std BYTE(\n, \i), WORD + \i
    eor WORD + \i, T
    com WORD + \i
    .endr
    add_step_constant WORD
.endm

    .global sliscp_permute
    .type sliscp_permute, @function
sliscp_permute:
    enter .Lconstants, SLISCP_STEPS
    load WORD, 1
    load OTHER, 3
.Lstep:
    box_and_mix 0
    .irp i, 0, 2, 4, 6
    movw T, WORD + \i
    movw WORD + \i, OTHER + \i
    movw OTHER + \i, T
    .endr
    box_and_mix 2
    dec STEPS
    breq .Ldone
    rjmp .Lstep
.Ldone:
    store 1, WORD
    store 3, OTHER
    leave
    .size sliscp_permute, . - sliscp_permute

/* In the order in which they are used. */
#define ROW(rc0, rc1, sc0, sc1) rc0, 0xFF ^ sc0, rc1, 0xFF ^ sc1,
    .section .progmem.data, "a"
.Lconstants:
    .byte SLISCP_FOR_EACH_STEP(ROW) 0
    .balign 2
