/* Reset and faults. The program runs on the process stack, at the bottom of RAM so that it faults
 * when it overflows; handlers have a stack of their own, which a runaway write cannot spoil. */
#include "bare.h"
#include "handlers.h"
#include "semihosting.h"

#define CPACR (*(volatile uint32_t *)0xE000ED88)
#define FPCCR (*(volatile uint32_t *)0xE000EF34)
#define CFSR (*(volatile uint32_t *)0xE000ED28)

enum { UNDEFINED_INSTRUCTION = 1 << 16, THUMB_BIT = 1 << 24, INVALID_STATE = 1 << 17 };

extern uint32_t lwc_stack_bottom[], lwc_handler_stack_top[], lwc_code_end[];
extern const uint32_t lwc_flash_start[], lwc_flash_end[];
extern uint32_t lwc_data_image[], lwc_data_start[], lwc_data_end[], lwc_bss_end[];
extern void (*lwc_constructors_start[])(void), (*lwc_constructors_end[])(void);

int main(void);
void lwc_reset(void);

/* C++ names it when it registers a destructor. */
void *__dso_handle __attribute__((weak));

void lwc_stop(struct fault fault) {
    semihost(SYS_WRITE, HOST_OPEN("fault", MODE_APPEND), (uintptr_t)&fault, sizeof fault);
    host_exit(1);
}

/* detail: the fault status register. ARMv6-M has none, and gives the opcode alone. */
__attribute__((used)) static void handle_fault(uint32_t high[8]) {
    struct frame *frame = interrupted_frame();
    if ((uint32_t *)frame < lwc_stack_bottom)
        lwc_stop((struct fault){.cause = STACK_OVERFLOW});
    const bool is_in_code = frame->pc < (uintptr_t)lwc_code_end;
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

/* As in driver/sessions.h, but a session ends in a reset where that one forks. */
static bool pass_word(uint32_t pipe, uint32_t operation, uint32_t bytes) {
    uint32_t word = 0;
    const bool is_passed = semihost(operation, pipe, (uintptr_t)&word, bytes) == 0;
    semihost(SYS_CLOSE, pipe, 0, 0);
    return is_passed;
}

/* The emulator lets code write to its flash, which no reset would undo. */
static uint32_t flash_sum(void) {
    uint32_t sum = 0;
    for (const volatile uint32_t *word = lwc_flash_start; word != lwc_flash_end; word++)
        sum = sum * 31 + *word;
    return sum;
}

/* Not the processor's own reset, after which the emulator would translate all code again. */
__attribute__((naked, noreturn)) static void clear_and_restart(void) {
    __asm__(".syntax unified\n"
            "ldr r0, =lwc_stack_bottom; ldr r1, =lwc_heap_end\n"
            "movs r2, #0; movs r3, #0; movs r4, #0; movs r5, #0\n"
            "1: stmia r0!, {r2-r5}; cmp r0, r1; blo 1b\n"
            "bl lwc_reset\n"
            ".ltorg");
}

__attribute__((used)) static void start(void) {
    const uint32_t go = HOST_OPEN("go", MODE_READ), flash = flash_sum();
    const bool has_sessions = go != UINT32_MAX;
    if (has_sessions && !pass_word(go, SYS_READ, 1))
        host_exit(0);
#ifdef __ARM_FP
    CPACR |= 0xFu << 20;
    FPCCR = 0; /* no handler uses the FPU */
    __asm__ volatile("dsb; isb; vmsr fpscr, %0" ::"r"(0));
#endif
    const uint32_t *image = lwc_data_image;
    for (volatile uint32_t *word = lwc_data_start; word < lwc_bss_end; word++)
        *word = word < lwc_data_end ? *image++ : 0;
    for (void (**construct)(void) = lwc_constructors_start; construct < lwc_constructors_end;
         construct++)
        (*construct)();
    main();
    if (!has_sessions || flash_sum() != flash ||
        !pass_word(HOST_OPEN("done", MODE_APPEND), SYS_WRITE, sizeof(uint32_t)))
        host_exit(0);
    clear_and_restart();
}

__attribute__((naked)) void lwc_reset(void) {
    __asm__(".syntax unified\n"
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
              on_fault, on_fault, on_fault, on_fault, on_fault, on_fault, lwc_on_tick}};
