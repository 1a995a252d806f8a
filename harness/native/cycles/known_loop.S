/* A whole image, to check emulator, plugin and model together: one call of 1000 turns of a loop
 * whose cost the manuals give. lwcbench/targets/qemu/thumb/core_model.py has the answers. */
    .syntax unified
    .thumb
    .text
    .word RAM + 0x1000, _start

    .global _start
    .thumb_func
_start:
    ldr r0, =1000
    ldr r1, =RAM
    mov r11, r11
1:  ldr r2, [r1]
    ldr r3, [r1, #4]
    str r2, [r1, #8]
    subs r0, #1
    bne 1b
    mov r10, r10
    b 2f /* the plugin sees a block when the next one starts */
2:  movs r0, #0x18 /* semihosting: exit */
    ldr r1, =0x20026
    bkpt 0xab
