/* As driver/guard.h describes, for avr-gcc's convention. The words are r1, which must be left as 0,
 * r2 to r17, r28, r29, and the two halves of the stack pointer. r8 to r17 must be kept even if they
 * hold arguments, so these are given as they are. */
#include <avr/io.h>

#define OWNED 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29

.macro point_at words
    ldi r30, lo8(\words)
    ldi r31, hi8(\words)
.endm

    .section .text.lwc_guarded_call, "ax", @progbits
    .global lwc_guarded_call
    .type lwc_guarded_call, @function
lwc_guarded_call:
    pop r27
    pop r26
    sts return_address, r26
    sts return_address + 1, r27
    point_at saved
    rcall store
    point_at lwc_guard_given
    .irp n, 2, 3, 4, 5, 6, 7
    ldd r\n, Z + \n - 1
    .endr
    ldd r28, Z + 17
    ldd r29, Z + 18
    lds r0, lwc_guard_has_few_arguments
    tst r0
    breq 1f
    .irp n, 8, 9, 10, 11, 12, 13
    ldd r\n, Z + \n - 1
    .endr
1:  rcall store
    lds r30, lwc_guard_function
    lds r31, lwc_guard_function + 1
    icall
    point_at lwc_guard_left
    rcall store
    point_at saved
    .irp n, OWNED
    ld r\n, Z+
    .endr
    ld r26, Z+
    ld r27, Z+
    adiw r26, 2 /* as it was outside `store` */
    in r0, _SFR_IO_ADDR(SREG)
    cli
    out _SFR_IO_ADDR(SPH), r27
    out _SFR_IO_ADDR(SREG), r0
    out _SFR_IO_ADDR(SPL), r26
    lds r30, return_address
    lds r31, return_address + 1
    ijmp

store:
    .irp n, OWNED
    st Z+, r\n
    .endr
    in r0, _SFR_IO_ADDR(SPL)
    st Z+, r0
    in r0, _SFR_IO_ADDR(SPH)
    st Z+, r0
    ret
    .size lwc_guarded_call, . - lwc_guarded_call

    .section .bss.lwc_guard, "aw", @nobits
    .global lwc_guard_function, lwc_guard_has_few_arguments, lwc_guard_given, lwc_guard_left
lwc_guard_function: .zero 2
return_address: .zero 2
lwc_guard_has_few_arguments: .zero 1
saved: .zero 21
lwc_guard_given: .zero 21
lwc_guard_left: .zero 21
