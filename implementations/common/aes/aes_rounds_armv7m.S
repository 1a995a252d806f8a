/* run_one_slice of aes_rounds_bitsliced.c for Cortex-M3 and M4: AES rounds on two blocks. aes_slice.h
 * gives the layout and the steps. Plane b is in rb. */
#include "armv7m.inc"

#include "aes_sbox_armv7m.inc"

/* On the stack, as they are pushed. */
#define BLOCKS (SBOX_STACK_BYTES + 0)
#define KEY (SBOX_STACK_BYTES + 4)
#define END_OF_KEYS (SBOX_STACK_BYTES + 8)
#define UNMIXED_KEY (SBOX_STACK_BYTES + 12)

.macro trade_bits a, b, shift, mask
    eor r12, \b, \a, lsr #\shift
    and r12, r12, #\mask
    eors \b, r12
    eor \a, \a, r12, lsl #\shift
.endm

/* Its three steps commute, so it undoes itself. */
.macro transpose
    trade_bits r0, r4, 4, 0x0F0F0F0F
    trade_bits r1, r5, 4, 0x0F0F0F0F
    trade_bits r2, r6, 4, 0x0F0F0F0F
    trade_bits r3, r7, 4, 0x0F0F0F0F
    trade_bits r0, r2, 2, 0x33333333
    trade_bits r1, r3, 2, 0x33333333
    trade_bits r4, r6, 2, 0x33333333
    trade_bits r5, r7, 2, 0x33333333
    trade_bits r0, r1, 1, 0x55555555
    trade_bits r2, r3, 1, 0x55555555
    trade_bits r4, r5, 1, 0x55555555
    trade_bits r6, r7, 1, 0x55555555
.endm

.macro each_column transfer, base
    .set .Lat, 0
    .irp column, r0, r2, r4, r6, r1, r3, r5, r7
        \transfer \column, [\base, #.Lat]
        .set .Lat, .Lat + 4
    .endr
.endm

/* t = each cell of q plus the next in its column. */
.macro pair_sums t, q, skew
    .if \skew
        and r12, \q, #0xFCFCFCFC
        eor \t, \q, r12, ror #10
        and r12, \q, #0x03030303
        eor \t, \t, r12, ror #2
    .else
        eor \t, \q, \q, ror #8
    .endif
.endm

/* `lower` is t of the plane below, which doubling moves up. */
.macro mix_plane q, t, lower, skew
    .if \skew
        eor r12, \t, \t, ror #20
        and r12, r12, #0x0F0F0F0F
        eor \q, \q, r12
        eor \q, \q, r12, ror #12
        eor \q, \q, \lower
    .else
        eor \q, \lower, \q, ror #8
        eor \q, \q, \t, ror #16
    .endif
.endm

.macro mix_downwards q, t, q_below, t_below, skew
    pair_sums \t_below, \q_below, \skew
    mix_plane \q, \t, \t_below, \skew
.endm

.macro mix_columns skew
    pair_sums r8, r7, \skew
    mix_downwards r7, r8, r6, r9, \skew
    mix_downwards r6, r9, r5, r10, \skew
    mix_downwards r5, r10, r4, r9, \skew
    mix_downwards r4, r9, r3, r10, \skew
    mix_downwards r3, r10, r2, r9, \skew
    mix_downwards r2, r9, r1, r10, \skew
    mix_downwards r1, r10, r0, r9, \skew
    mix_plane r0, r9, r8, \skew
    .irp plane, r1, r3, r4
        eor \plane, \plane, r8
    .endr
.endm

/* From lr, which moves on. */
.macro add_key
    ldm lr!, {r8-r11}
    eor r0, r0, r8
    eor r1, r1, r9
    eor r2, r2, r10
    eor r3, r3, r11
    ldm lr!, {r8-r11}
    eor r4, r4, r8
    eor r5, r5, r9
    eor r6, r6, r10
    eor r7, r7, r11
.endm

/* (blocks, first key, end of the keys, the key of a round without MixColumns or null) */
begin_function aes_armv7m_rounds
    push {r0-r11, lr}
    sub sp, #SBOX_STACK_BYTES
    mov r8, r0
    each_column ldr, r8
    transpose
.Ltwo_rounds:
    sub_bytes
    mix_columns 1
    ldr lr, [sp, #KEY]
    add_key
    str lr, [sp, #KEY]

    sub_bytes
    .irp plane, r0, r1, r2, r3, r4, r5, r6, r7
        trade_bits \plane, \plane, 4, 0x0F000F00
    .endr
    ldr lr, [sp, #KEY]
    ldr r8, [sp, #UNMIXED_KEY]
    cmp r8, lr
    beq .Lmixed
    mix_columns 0
.Lmixed:
    add_key
    str lr, [sp, #KEY]
    ldr r8, [sp, #END_OF_KEYS]
    cmp r8, lr
    bne .Ltwo_rounds

    transpose
    ldr r8, [sp, #BLOCKS]
    each_column str, r8
    add sp, #SBOX_STACK_BYTES + 16
    pop {r4-r11, pc}
end_function aes_armv7m_rounds
