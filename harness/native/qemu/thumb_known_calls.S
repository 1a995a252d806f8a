/* A whole image, to check the emulator and watch.c together. Of its four calls the second repeats
 * the first, the third reads elsewhere, and the fourth takes another branch.
 * lwcbench/targets/observers/watch.py has the answers. */
    .syntax unified
    .thumb
    .text
    .word RAM + 0x1000, _start

    .global _start
    .thumb_func
_start:
    ldr r1, =ARENA
    movs r2, #4
    movs r3, #0
    bl call
    bl call
    movs r2, #16
    bl call
    movs r3, #1
    bl call
    movs r0, #0x18 /* semihosting: exit */
    ldr r1, =0x20026
    bkpt 0xab

call:
    mov r11, r11
    ldr r0, [r1, r2]
    strb r0, [r1, #9]
    cmp r3, #0
    beq 1f
    nop
1:  mov r10, r10
    bx lr
