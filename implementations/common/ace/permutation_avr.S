/* The ACE permutation for AVR, on the state's 40 bytes. A stays in the registers from step to step. */
#include "ace_constants.h"

#define HALF_BYTES 4
#include "simeck_avr.inc"

#define A 0
#define B 1
#define C 2
#define D 3
#define E 4

    .global ace_permute
    .type ace_permute, @function
ace_permute:
    enter .Lconstants, ACE_STEPS
    load WORD, A
.Lstep:
    rcall simeck_box
    copy OTHER, WORD
    load WORD, C
    store C, OTHER
    rcall simeck_box
    .irp i, BYTES_OF_WORD
    ldd T + 1, BYTE(B, \i)
    std BYTE(B, \i), WORD + \i
    eor T + 1, WORD + \i
    com T + 1
    .if \i == 0
    add_step_constant (T + 1)
    .endif
    ldd WORD + \i, BYTE(E, \i)
    std BYTE(E, \i), T + 1
    .endr
    rcall simeck_box
    .irp i, BYTES_OF_WORD
    com WORD + \i
    eor OTHER + \i, WORD + \i
    ldd T, BYTE(D, \i)
    eor WORD + \i, T
    .endr
    add_step_constant WORD
    add_step_constant OTHER
    store D, OTHER
    dec STEPS
    breq .Ldone
    rjmp .Lstep
.Ldone:
    store A, WORD
    leave
    .size ace_permute, . - ace_permute

/* In the order in which they are used. */
#define ROW(rc0, rc1, rc2, sc0, sc1, sc2) rc0, rc1, 0xFF ^ sc0, rc2, 0xFF ^ sc1, 0xFF ^ sc2,
    .section .progmem.data, "a"
.Lconstants:
    .byte ACE_FOR_EACH_STEP(ROW) 0
    .balign 2
