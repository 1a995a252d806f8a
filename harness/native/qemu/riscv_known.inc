/* The start of a whole image, and the way to end it. */
.macro leave
    li a0, 0x18 /* semihosting: exit */
    li a1, 0x20026
    .balign 16
    .option push
    .option norvc
    slli x0, x0, 0x1f
    ebreak
    srai x0, x0, 7
    .option pop
.endm

    .text
    .global _start
_start:
