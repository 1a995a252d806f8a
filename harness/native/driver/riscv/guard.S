/* As ../guard.h describes, for the RISC-V psABI. The words are s0 to s11, gp, tp and sp. */
#define SAVED 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11

.macro store words
    la t0, \words
    .irp n, SAVED
    sw s\n, 4 * \n(t0)
    .endr
    sw gp, 48(t0)
    sw tp, 52(t0)
    sw sp, 56(t0)
.endm

.macro load words
    la t0, \words
    .irp n, SAVED
    lw s\n, 4 * \n(t0)
    .endr
    lw gp, 48(t0)
    lw tp, 52(t0)
    lw sp, 56(t0)
.endm

    .section .text.lwc_guarded_call, "ax", @progbits
    .global lwc_guarded_call
    .type lwc_guarded_call, @function
lwc_guarded_call:
    store saved
    sw ra, return_address, t0
    la t0, lwc_guard_given
    sw tp, 52(t0)
    sw sp, 56(t0)
    load lwc_guard_given
    lw t1, lwc_guard_function
    jalr t1
    store lwc_guard_left
    load saved
    lw ra, return_address
    ret
    .size lwc_guarded_call, . - lwc_guarded_call

    .section .beyond_ram, "aw", @progbits
    .global lwc_guard_function, lwc_guard_given, lwc_guard_left
    .balign 4
lwc_guard_function: .zero 4
return_address: .zero 4
saved: .zero 60
lwc_guard_given: .zero 60
lwc_guard_left: .zero 60
