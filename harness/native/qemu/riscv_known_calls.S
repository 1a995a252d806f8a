/* As thumb_known_calls.S, for RISC-V. */
#include "riscv_known.inc"
    li s1, ARENA
    li s2, 4
    li s3, 0
    jal call
    jal call
    li s2, 16
    jal call
    li s3, 1
    jal call
    leave

call:
    add t1, s1, s2
    slti x0, x0, 1
    lw t0, 0(t1)
    sb t0, 9(s1)
    beqz s3, 1f
    nop
1:  slti x0, x0, 2
    ret
