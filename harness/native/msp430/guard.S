/* As driver/guard.h describes, for the MSP430's EABI. The words are r4 to r10, and sp. */
#define OWNED 4, 5, 6, 7, 8, 9, 10

.macro store words
    .irp n, OWNED
    mov r\n, &\words + 2 * (\n - 4)
    .endr
    mov sp, &\words + 14
.endm

.macro load words
    .irp n, OWNED
    mov &\words + 2 * (\n - 4), r\n
    .endr
.endm

    .section .text.lwc_guarded_call, "ax", @progbits
    .global lwc_guarded_call
    .type lwc_guarded_call, @function
lwc_guarded_call:
    pop r11
    mov r11, &return_address
    store saved
    mov sp, &lwc_guard_given + 14
    load lwc_guard_given
    mov &lwc_guard_function, r11
    call r11
    store lwc_guard_left
    mov &saved + 14, sp
    load saved
    mov &return_address, r11
    br r11
    .size lwc_guarded_call, . - lwc_guarded_call

    .section .bss.lwc_guard, "aw", @nobits
    .global lwc_guard_function, lwc_guard_given, lwc_guard_left
    .balign 2
lwc_guard_function: .zero 2
return_address: .zero 2
saved: .zero 16
lwc_guard_given: .zero 16
lwc_guard_left: .zero 16
