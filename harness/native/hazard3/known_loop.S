/* A whole image, to check emulator, plugin and model together: one call of 1000 turns of a loop
 * whose cost the manual gives. lwcbench/targets/qemu/riscv.py has the answers. */
#include "../qemu/riscv_known.inc"
    .option norvc
    li a0, 1000
    li a1, RAM
    slti x0, x0, 1
1:  lw a2, 0(a1)
    add a2, a2, a0
    sw a2, 4(a1)
    addi a0, a0, -1
    bnez a0, 1b
    slti x0, x0, 2
    j 2f /* the plugin sees a block when the next one starts */
2:  leave
