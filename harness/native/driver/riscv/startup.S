/* Reset and traps. The stack lies at the bottom of RAM, so that it faults when it overflows;
 * handlers have a stack of their own, which a runaway write cannot spoil. */
    .option arch, +zicsr

#define ALL_BUT_SP 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, \
    23, 24, 25, 26, 27, 28, 29, 30, 31

    .section .vectors, "ax", @progbits
    .global lwc_reset
    .type lwc_reset, @function
lwc_reset:
    la sp, lwc_stack_top
    mv tp, sp
    la t0, lwc_handler_stack_top
    csrw mscratch, t0
#ifdef LWC_BOARD
    /* Hazard3 starts with its counters stopped. A core without that register traps instead. */
    la t0, 1f
    csrw mtvec, t0
    csrwi 0x320, 0 /* mcountinhibit */
    .balign 4
1:
#endif
    la t0, on_trap
    csrw mtvec, t0
#ifndef LWC_BOARD
    /* The emulator has memory below the stack too. This locks the 1 MiB there against access. */
    la t0, lwc_stack_bottom - 0x100000 + 0x7FFFF
    srli t0, t0, 2
    csrw pmpaddr0, t0
    li t0, 0x98
    csrw pmpcfg0, t0
#endif
    csrwi mie, 0
    csrsi mstatus, 8
    tail lwc_start
    .size lwc_reset, . - lwc_reset

    .section .text.lwc_clear_and_restart, "ax", @progbits
    .global lwc_clear_and_restart
lwc_clear_and_restart:
    la t0, lwc_stack_bottom
    la t1, lwc_heap_end
1:  .irp offset, 0, 4, 8, 12, 16, 20, 24, 28
    sw zero, \offset(t0)
    .endr
    addi t0, t0, 32
    bltu t0, t1, 1b
    tail lwc_reset

/* traps.c gets the registers by their numbers, with pc in the place of x0. */
    .section .text.on_trap, "ax", @progbits
    .balign 4
    .type on_trap, @function
on_trap:
    csrrw sp, mscratch, sp
    addi sp, sp, -128
    .irp n, ALL_BUT_SP
    sw x\n, 4 * \n(sp)
    .endr
    csrr t0, mscratch
    sw t0, 8(sp)
    csrr t0, mepc
    sw t0, 0(sp)
    mv a0, sp
    csrr a1, mcause
    call lwc_handle_trap
    lw t0, 0(sp)
    csrw mepc, t0
    .irp n, ALL_BUT_SP
    lw x\n, 4 * \n(sp)
    .endr
    addi sp, sp, 128
    csrrw sp, mscratch, sp
    mret
    .size on_trap, . - on_trap
