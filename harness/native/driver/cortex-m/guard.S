/* As ../guard.h describes, for the AAPCS, in instructions that every Cortex-M has. The words are r4
 * to r11, sp, and with an FPU s16 to s31. */
    .syntax unified
    .thumb

/* r4 to r7 are lost. */
.macro store pointer
    stmia \pointer!, {r4-r7}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    stmia \pointer!, {r4-r7}
    mov r4, sp
    stmia \pointer!, {r4}
#ifdef __ARM_FP
    vstmia \pointer, {s16-s31}
#endif
.endm

/* All but sp. */
.macro load words
    ldr r7, =\words
#ifdef __ARM_FP
    add r4, r7, #36
    vldmia r4, {s16-s31}
#endif
    ldr r4, [r7, #16]
    mov r8, r4
    ldr r4, [r7, #20]
    mov r9, r4
    ldr r4, [r7, #24]
    mov r10, r4
    ldr r4, [r7, #28]
    mov r11, r4
    ldmia r7, {r4-r7}
.endm

    .section .text.lwc_guarded_call, "ax", %progbits
    .global lwc_guarded_call
    .type lwc_guarded_call, %function
lwc_guarded_call:
    mov ip, r0
    ldr r0, =saved
    store r0
    ldr r0, =lwc_guard_given
    str r4, [r0, #32]
    ldr r4, =lwc_guard_function
    mov r5, lr
    str r5, [r4, #4]
    mov r0, ip
    ldr r4, [r4]
    mov ip, r4
    load lwc_guard_given
    blx ip
    ldr r1, =lwc_guard_left
    store r1
    ldr r1, =saved
    ldr r1, [r1, #32]
    mov sp, r1
    load saved
    ldr r1, =return_address
    ldr r1, [r1]
    bx r1
    .size lwc_guarded_call, . - lwc_guarded_call
    .ltorg

    .section .beyond_ram, "aw", %progbits
    .global lwc_guard_function, lwc_guard_given, lwc_guard_left
    .balign 4
lwc_guard_function: .zero 4
return_address: .zero 4
saved: .zero 100
lwc_guard_given: .zero 100
lwc_guard_left: .zero 100
