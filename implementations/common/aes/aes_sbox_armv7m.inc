/* The circuit of aes_sbox.h on planes r0 to r7, less its four NOTs, which the round keys make up for.
 * Simulated annealing chose the order of the gates, so that few values go to the stack. */
#define SBOX_STACK_BYTES 48

.macro sub_bytes
    eors r9, r6, r5         /* t0 */
    eors r5, r5, r4         /* t1 */
    eors r1, r1, r3         /* t2 */
    eors r10, r1, r9        /* t3 */
    eors lr, r10, r5        /* t4 */
    eors r11, lr, r7        /* t5 */
    eors r2, r2, r11        /* t9 */
    eors r12, r2, r1        /* t10 */
    eors r2, r11, r6        /* t6 */
    eors r8, r2, r0         /* t7 */
    eors r4, r8, r9         /* t8 */
    bics r1, r4, r5         /* p8 */
    eors r6, r12, r4        /* t11 */
    eors r3, r3, r6         /* t12 */
    str r5, [sp, #0]
    eors r5, r3, r11        /* t13 */
    str r4, [sp, #4]
    bics r4, r2, r11        /* p0 */
    str r2, [sp, #8]
    eors r2, r3, r10        /* t14 */
    str r11, [sp, #12]
    bics r11, r8, r5        /* p2 */
    str r8, [sp, #16]
    eors r8, r12, r0        /* t16 */
    eors r4, r4, r11        /* n0 */
    str r5, [sp, #20]
    orrs r5, r10, r12       /* p7 */
    str r12, [sp, #24]
    orrs r12, lr, r6        /* p6 */
    eors r12, r12, r4       /* n1 */
    eors r5, r5, r12        /* n3 */
    str r6, [sp, #28]
    bics r6, r0, r3         /* p1 */
    eors r1, r1, r12        /* n2 */
    eors r11, r11, r5       /* n4 */
    eors r6, r6, r11        /* n5 */
    eors r11, r6, lr        /* n11 */
    eors r6, r2, r7         /* t15 */
    orrs r12, r2, r8        /* p3 */
    str r2, [sp, #32]
    eors r2, r8, r9         /* t17 */
    str r8, [sp, #36]
    orrs r8, r7, r2         /* p5 */
    str lr, [sp, #40]
    orrs lr, r6, r9         /* p4 */
    eors r5, r5, lr         /* n6 */
    eors r12, r12, r8       /* n8 */
    eors r4, r4, r12        /* n9 */
    eors r4, r4, r10        /* n10 */
    eors r8, r8, r5         /* n7 */
    orrs r12, r8, r4        /* i0 */
    eors lr, r12, r11       /* i1 */
    eors r5, r12, r1        /* i2 */
    eors r1, r1, r8         /* i4 */
    eors r4, r4, lr         /* i3 */
    ands r1, r1, lr         /* i5 */
    eors r1, r1, r4         /* i8 */
    bics r4, r4, r5         /* i6 */
    eors lr, lr, r4         /* i9 */
    eors lr, lr, r1         /* i10 */
    eors r4, r4, r8         /* i7 */
    ands r8, lr, r4         /* i11 */
    eors r1, r1, r8         /* i12 */
    ands r0, r0, r1         /* m10 */
    eors r8, r1, lr         /* i13 */
    str r0, [sp, #44]
    eors r0, r8, r4         /* i14 */
    ands r9, r9, r0         /* m13 */
    eors r12, r12, r0       /* i15 */
    orrs r11, r11, r12      /* i16 */
    eors r11, r11, r5       /* i17 */
    ands r6, r6, r0         /* m4 */
    eors r12, r11, r1       /* i18 */
    eors r0, r0, r12        /* i19 */
    ands r5, r7, r0         /* m5 */
    eors r6, r6, r5         /* s0 */
    ands r7, r10, r11       /* m7 */
    ands r1, r1, r3         /* m1 */
    ands r3, r2, r0         /* m14 */
    eors r2, r6, r7         /* s1 */
    ldr r7, [sp, #4]        /* t8 */
    ands r7, r7, r4         /* m17 */
    ldr r10, [sp, #20]      /* t13 */
    ands r0, r10, r8        /* m2 */
    eors r6, r6, r0         /* s8 */
    eors r1, r1, r6         /* s9 */
    ldr r6, [sp, #12]       /* t5 */
    ands r6, r6, lr         /* m0 */
    eors r10, r0, r6        /* s12 */
    eors r6, r11, r4        /* i20 */
    ldr r0, [sp, #0]        /* t1 */
    ands r4, r4, r0         /* m8 */
    ldr r0, [sp, #40]       /* t4 */
    ands r0, r0, r6         /* m6 */
    eors r4, r4, r2         /* s2 */
    eors r2, r2, r0         /* s15 */
    ldr r0, [sp, #8]        /* t6 */
    ands r0, r0, lr         /* m9 */
    ldr lr, [sp, #24]       /* t10 */
    ands lr, lr, r11        /* m16 */
    eors r7, r7, r4         /* s7 */
    eors r2, r2, r10        /* s16 */
    ldr r11, [sp, #28]      /* t11 */
    ands r6, r6, r11        /* m15 */
    eors r11, r7, r3        /* s21 */
    eors r3, r3, r9         /* s13 */
    eors r7, r7, lr         /* s11 */
    ldr lr, [sp, #16]       /* t7 */
    ands r8, r8, lr         /* m11 */
    eors r0, r0, r9         /* s3 */
    ldr r9, [sp, #44]       /* m10 */
    eors r0, r0, r9         /* s4 */
    ldr lr, [sp, #32]       /* t14 */
    ands lr, lr, r12        /* m3 */
    eors r10, r10, lr       /* s20 */
    eors r3, r3, r7         /* s14 */
    eors r6, r6, r0         /* s19 */
    ldr lr, [sp, #36]       /* t16 */
    ands r12, r12, lr       /* m12 */
    eors r6, r6, r11        /* s22 */
    eors r0, r0, r12        /* s5 */
    eors r7, r7, r9         /* s17 */
    eors r9, r10, r0        /* s23 */
    eors r5, r5, r9         /* s24 */
    eors r4, r4, r0         /* s6 */
    eors r7, r7, r8         /* s18 */
    eors r0, r0, r1         /* s10 */
.endm
