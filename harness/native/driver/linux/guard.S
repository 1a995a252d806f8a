/* As ../guard.h describes, for the System V convention. The words are rbx, rbp, r12 to r15, rsp,
 * and the flags for direction and for alignment checks. */
#ifdef __x86_64__

#define OWNED_FLAGS 0x40400

.macro store words
    .set offset, 0
    .irp register, %rbx, %rbp, %r12, %r13, %r14, %r15, %rsp
    mov \register, \words + offset(%rip)
    .set offset, offset + 8
    .endr
.endm

.macro load words
    .set offset, 0
    .irp register, %rbx, %rbp, %r12, %r13, %r14, %r15
    mov \words + offset(%rip), \register
    .set offset, offset + 8
    .endr
.endm

    .text
    .globl lwc_guarded_call
    .type lwc_guarded_call, @function
lwc_guarded_call:
    .cfi_startproc
    .cfi_undefined %rip
    popq return_address(%rip)
    store lwc_guard_saved
    mov %rsp, lwc_guard_given + 48(%rip)
    movq $0, lwc_guard_given + 56(%rip)
    load lwc_guard_given
    call *lwc_guard_function(%rip)
    store lwc_guard_left
    mov lwc_guard_saved + 48(%rip), %rsp
    pushfq
    mov (%rsp), %rcx
    and $OWNED_FLAGS, %ecx
    mov %rcx, lwc_guard_left + 56(%rip)
    jz 1f
    xor %rcx, (%rsp)
    popfq
    pushfq
1:  mov return_address(%rip), %rcx
    mov %rcx, (%rsp)
    load lwc_guard_saved
    ret
    .cfi_endproc
    .size lwc_guarded_call, . - lwc_guarded_call

#endif

/* statics.c leaves this section writable. */
    .section lwc_driver_data, "aw"
    .globl lwc_guard_function, lwc_guard_saved, lwc_guard_given, lwc_guard_left
    .balign 8
lwc_guard_function: .zero 8
return_address: .zero 8
lwc_guard_saved: .zero 64
lwc_guard_given: .zero 64
lwc_guard_left: .zero 64

    .section .note.GNU-stack, "", %progbits
