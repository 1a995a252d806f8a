/* The Ascon permutation for RV32, unrolled, with the loops over whole blocks around it.
 *
 * Half 0 of a word is its low bits, or with Zbkb its even ones. Without Zbkb, x2 is held
 * complemented, as in permutation_opt64.h. */
#include "params.h"

#if !defined(__riscv) || __riscv_xlen != 32 || defined(__riscv_32e)
#error "this code needs a 32-bit RISC-V processor with all 32 registers"
#endif

#ifndef ASCON_RATE
#define ASCON_RATE 8 /* of a hash */
#define HASHES
#endif

#define STATE a0
#define IN a1
#define END a2
#define OUT a3
#define DECRYPTING a4
#define RETURN t6
#define MISALIGNED s5
#define X0 a5, a6
#define X1 a7, t3
#define X2 t4, t5
#define X3 s0, s1
#define X4 s2, s3
#define HALVES_0 a5, a7, t4, s0, s2
#define HALVES_1 a6, t3, t5, s1, s3
#define FRAME_BYTES 32

    .text

.macro begin_function name
    .balign 4
    .global \name
    .type \name, @function
\name:
.endm

.macro end_function name
    .size \name, . - \name
.endm

.macro each_saved transfer
    .irp n, 0, 1, 2, 3, 4, 5
        \transfer s\n, 4 * \n(sp)
    .endr
.endm

.macro complement_x2
#ifndef __riscv_zbkb
    not t4, t4
    not t5, t5
#endif
.endm

.macro each_half transfer, halves:vararg
    .set .Lat, 0
    .irp half, \halves
        \transfer \half, .Lat(STATE)
        .set .Lat, .Lat + 4
    .endr
.endm

/* In the order of round_armv7m.inc, which leaves each word in its own register. */
.macro substitute x0, x1, x2, x3, x4
    xor t0, \x0, \x4
    xor t1, \x3, \x4
    xor t2, \x1, \x3
    xor \x2, \x2, \x1
    or t2, t2, \x2
#ifdef __riscv_zbkb
    orn \x4, \x3, \x4
#else
    and \x4, \x4, t1
#endif
    or \x0, \x0, t1
    xor \x3, \x2, \x0
    xor \x0, \x2, t0
    or \x0, \x0, \x1
    xor \x0, \x0, t1
    xor \x2, \x2, \x4
#ifdef __riscv_zbkb
    andn \x4, \x1, t0
#else
    and \x4, \x1, t0
    xor \x4, \x4, \x1
#endif
    xor \x4, \x4, t1
    xor \x1, t2, t0
.endm

/* to = x ^ the 32 bits of `half` and `other` that a rotation right by n brings to `half`'s place. */
.macro xor_rotated_half to, x, half, other, n, is_half_1
#ifdef __riscv_zbkb
    .if (\n) % 2 == 0
        rori t2, \half, (\n) / 2
        xor \to, \x, t2
    .elseif (\n) / 2 + \is_half_1 == 0
        xor \to, \x, \other
    .else
        rori t2, \other, (\n) / 2 + \is_half_1
        xor \to, \x, t2
    .endif
#else
    .if (\n) < 32
        srli t2, \half, \n
        slli s4, \other, 32 - (\n)
    .else
        srli t2, \other, (\n) - 32
        slli s4, \half, 64 - (\n)
    .endif
    xor \to, \x, t2
    xor \to, \to, s4
#endif
.endm

/* x ^= (x ^ x >>> (n - m)) >>> m */
.macro diffuse x_0, x_1, m, n
    xor_rotated_half t0, \x_0, \x_0, \x_1, (\n - \m), 0
    xor_rotated_half t1, \x_1, \x_1, \x_0, (\n - \m), 1
    xor_rotated_half \x_0, \x_0, t0, t1, \m, 0
    xor_rotated_half \x_1, \x_1, t1, t0, \m, 1
.endm

#define EVEN_BITS(c) (((c) & 1) | ((c) >> 1 & 2) | ((c) >> 2 & 4) | ((c) >> 3 & 8))

.macro round constant
#ifdef __riscv_zbkb
    xori t4, t4, EVEN_BITS(\constant)
    xori t5, t5, EVEN_BITS(\constant / 2)
#else
    xori t4, t4, ~\constant
    not t5, t5
#endif
    substitute HALVES_0
    substitute HALVES_1
    diffuse X0, 19, 28
    diffuse X1, 39, 61
    diffuse X2, 1, 6
    diffuse X3, 10, 17
    diffuse X4, 7, 41
.endm

    .balign 4
    .type ascon_rv32_rounds, @function
ascon_rv32_rounds:
    .set .Lleft, 12
    .irp constant, 0xF0, 0xE1, 0xD2, 0xC3, 0xB4, 0xA5, 0x96, 0x87, 0x78, 0x69, 0x5A, 0x4B
        .if .Lleft == ASCON_ROUNDS_B
.Lblock_rounds:
        .endif
        round \constant
        .set .Lleft, .Lleft - 1
    .endr
    jr RETURN
end_function ascon_rv32_rounds

.macro enter
    addi sp, sp, -FRAME_BYTES
    each_saved sw
    each_half lw, X0, X1, X2, X3, X4
    complement_x2
.endm

begin_function ascon_rv32_permute
    enter
    li t0, 12
    beq a1, t0, 1f
    jal RETURN, .Lblock_rounds
    j .Lleave
1:  jal RETURN, ascon_rv32_rounds
.Lleave:
    complement_x2
    each_half sw, X0, X1, X2, X3, X4
    each_saved lw
    addi sp, sp, FRAME_BYTES
    ret
end_function ascon_rv32_permute

/* These two work in place, and spoil t2. Bytes are as in a word of the specification. */
.macro encode low, high
#ifdef __riscv_zbkb
    unzip \low, \low
    unzip \high, \high
    exchange_halfwords \low, \high
#endif
.endm

.macro decode low, high
#ifdef __riscv_zbkb
    exchange_halfwords \low, \high
    zip \low, \low
    zip \high, \high
#endif
.endm

.macro exchange_halfwords low, high
    srli t2, \low, 16
    pack \low, \low, \high
    srli \high, \high, 16
    pack \high, t2, \high
.endm

#ifdef __riscv_zbkb
begin_function ascon_rv32_encode
    encode a0, a1
    ret
end_function ascon_rv32_encode

begin_function ascon_rv32_decode
    decode a0, a1
    ret
end_function ascon_rv32_decode
#endif

/* Where byte i of a half lies, the least significant being 0. */
#if ASCON_SP800_232
#define BYTE(half, i) (4 * (half) + (i))
#else
#define BYTE(half, i) (7 - 4 * (half) - (i))
#endif

/* Without a byte swap, big-endian words come by bytes at any address. */
#if ASCON_SP800_232 || defined(__riscv_zbkb)
#define WAYS 1, 0
#else
#define WAYS 0
#endif

.macro load_half to, at, half, is_aligned
    .if \is_aligned
        lw \to, \at + (BYTE(\half, 0) & 4)(IN)
#if !ASCON_SP800_232
        rev8 \to, \to
#endif
    .else
        lbu \to, \at + BYTE(\half, 0)(IN)
        .irp i, 1, 2, 3
            lbu t2, \at + BYTE(\half, \i)(IN)
            slli t2, t2, 8 * \i
            or \to, \to, t2
        .endr
    .endif
.endm

.macro store_half from, at, half, is_aligned
    .if \is_aligned
#if ASCON_SP800_232
        sw \from, \at + (BYTE(\half, 0) & 4)(OUT)
#else
        rev8 t2, \from
        sw t2, \at + (BYTE(\half, 0) & 4)(OUT)
#endif
    .else
        sb \from, \at + BYTE(\half, 0)(OUT)
        .irp i, 1, 2, 3
            srli t2, \from, 8 * \i
            sb t2, \at + BYTE(\half, \i)(OUT)
        .endr
    .endif
.endm

#define ABSORB 0
#define ENCRYPT 1
#define DECRYPT 2

.macro duplex_word x_0, x_1, at, how, is_aligned
    load_half t0, \at, 0, \is_aligned
    load_half t1, \at, 1, \is_aligned
    .if \how == ABSORB
        encode t0, t1
    .else
        decode \x_0, \x_1
    .endif
    xor \x_0, \x_0, t0
    xor \x_1, \x_1, t1
    .if \how != ABSORB
        store_half \x_0, \at, 0, \is_aligned
        store_half \x_1, \at, 1, \is_aligned
        .if \how == DECRYPT
            mv \x_0, t0
            mv \x_1, t1
        .endif
        encode \x_0, \x_1
    .endif
.endm

/* A loop for buffers that lie on words, if there is one, and one for any. */
.macro blocks how
    .irp is_aligned, WAYS
        .if \is_aligned
            bnez MISALIGNED, 2f
        .endif
1:      duplex_word X0, 0, \how, \is_aligned
        .if ASCON_RATE == 16
            duplex_word X1, 8, \how, \is_aligned
        .endif
        addi IN, IN, ASCON_RATE
        .if \how != ABSORB
            addi OUT, OUT, ASCON_RATE
        .endif
        jal RETURN, .Lblock_rounds
        bne IN, END, 1b
        j .Lleave
2:
    .endr
.endm

begin_function ascon_rv32_absorb_blocks
    enter
    andi MISALIGNED, IN, 3
    blocks ABSORB
end_function ascon_rv32_absorb_blocks

#ifndef HASHES
begin_function ascon_rv32_duplex_blocks
    enter
    or MISALIGNED, IN, OUT
    andi MISALIGNED, MISALIGNED, 3
    bnez DECRYPTING, .Ldecrypt
    blocks ENCRYPT
.Ldecrypt:
    blocks DECRYPT
end_function ascon_rv32_duplex_blocks
#endif
