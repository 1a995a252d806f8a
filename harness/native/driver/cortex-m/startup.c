/* Reset and faults. The program runs on the process stack, at the bottom of RAM so that it faults
 * when it overflows; handlers have a stack of their own, which a runaway write cannot spoil. */
#include "handlers.h"

#define VTOR (*(volatile uint32_t *)0xE000ED08)
#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define FPCCR (*(volatile uint32_t *)0xE000EF34)
#define CFSR (*(volatile uint32_t *)0xE000ED28)

enum { UNDEFINED_INSTRUCTION = 1 << 16, THUMB_BIT = 1 << 24, INVALID_STATE = 1 << 17 };
enum { FRAME_WAS_PADDED = 1 << 9 };

extern uint32_t lwc_flash_start[], lwc_handler_stack_top[];

void lwc_reset(void);

/* detail: the fault status register. ARMv6-M has none, and gives the opcode alone. */
__attribute__((used)) static void handle_fault(uint32_t high[8]) {
    struct frame *frame = interrupted_frame();
    if ((uint32_t *)frame < lwc_stack_bottom)
        lwc_stop((struct fault){.cause = STACK_OVERFLOW});
    const bool is_in_code =
        (uint32_t *)frame->pc >= lwc_flash_start && (uint32_t *)frame->pc < lwc_code_end;
#ifdef __thumb2__
    if (is_in_code && CFSR == UNDEFINED_INSTRUCTION && lwc_run_trapped(frame, high)) {
        CFSR = UNDEFINED_INSTRUCTION;
        return;
    }
    const uint32_t detail = CFSR;
#else
    (void)high;
    const uint32_t detail = frame->status & THUMB_BIT ? 0 : INVALID_STATE;
#endif
    const uint32_t opcode = is_in_code ? *(const uint16_t *)frame->pc : 0;
    lwc_stop((struct fault){PROCESSOR_FAULT, detail, 0, opcode, {frame->pc, CALL_AT(frame->lr)}});
}

__attribute__((naked)) static void on_fault(void) {
#ifdef __thumb2__
    __asm__("push {r4-r12, lr}; mov r0, sp; bl handle_fault; pop {r4-r12, pc}");
#else
    __asm__("bl handle_fault");
#endif
}

static void on_tick(void) {
    struct frame *const frame = interrupted_frame();
    if (frame->status & FRAME_WAS_PADDED)
        *(uint32_t *)(frame + 1) = 0xC3C3C3C3 + frame->pc;
    lwc_on_interrupt(frame->pc, (uint32_t *)frame);
}

__attribute__((naked)) void lwc_clear_and_restart(void) {
    __asm__(".syntax unified\n"
            "ldr r0, =lwc_stack_bottom; ldr r1, =lwc_heap_end\n"
            "movs r2, #0; movs r3, #0; movs r4, #0; movs r5, #0\n"
            "1: stmia r0!, {r2-r5}; cmp r0, r1; blo 1b\n"
            "bl lwc_reset\n"
            ".ltorg");
}

__attribute__((used)) static void start(void) {
#ifdef LWC_BOARD
    VTOR = (uintptr_t)lwc_flash_start;
#endif
#ifdef __ARM_FP
    CPACR |= 0xFu << 20;
    FPCCR = 0; /* no handler uses the FPU */
    __asm__ volatile("dsb; isb; vmsr fpscr, %0" ::"r"(0));
#endif
    lwc_start();
}

__attribute__((naked)) void lwc_reset(void) {
    __asm__(".syntax unified\n"
            "ldr r0, =lwc_handler_stack_top\n"
            "msr msp, r0\n"
            "ldr r0, =lwc_stack_top\n"
            "msr psp, r0\n"
            "movs r0, #2\n" /* CONTROL.SPSEL */
            "msr control, r0\n"
            "isb\n"
            "bl start\n"
            ".ltorg");
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[15])(void);
} vectors = {lwc_handler_stack_top,
             {lwc_reset, on_fault, on_fault, on_fault, on_fault, on_fault, on_fault, on_fault,
              on_fault, on_fault, on_fault, on_fault, on_fault, on_fault, on_tick}};
