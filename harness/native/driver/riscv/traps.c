/* Interrupts, faults, and the divisions that have been made to trap for a tracer. */
#include "firmware.h"
#include "operands.h"

enum { PC, RA, SP };
enum { ILLEGAL_INSTRUCTION = 2 };
enum operation { DIV, DIVU, REM, REMU };

/* A division, with the major opcode custom-0. */
#define TRAP_MASK UINT32_C(0xFE00407F)
#define TRAP_BITS UINT32_C(0x0200400B)

/* The one function that has no traps. */
__attribute__((noinline)) void lwc_run_trapped(uint32_t registers[32], uint32_t opcode) {
#ifdef __riscv_div
    const unsigned to = opcode >> 7 & 31, first = opcode >> 15 & 31, second = opcode >> 20 & 31;
    const uint32_t a = shown(first ? registers[first] : 0);
    const uint32_t b = shown(second ? registers[second] : 0);
    uint32_t results[4];
    __asm__("div %0, %4, %5; divu %1, %4, %5; rem %2, %4, %5; remu %3, %4, %5"
            : "=&r"(results[DIV]), "=&r"(results[DIVU]), "=&r"(results[REM]), "=&r"(results[REMU])
            : "r"(a), "r"(b));
    if (to)
        registers[to] = results[opcode >> 12 & 3];
#else
    (void)opcode;
#endif
    registers[PC] += 4;
}

/* detail: mcause. */
void lwc_handle_trap(uint32_t registers[32], int32_t cause) {
    extern const uint16_t lwc_flash_start[];
    if (cause < 0) {
        lwc_on_interrupt(registers[PC], (uint32_t *)(registers[SP] & ~3u));
        return;
    }
    if ((uint32_t *)registers[SP] < lwc_stack_bottom)
        lwc_stop((struct fault){.cause = STACK_OVERFLOW});
    const uint16_t *const pc = (const uint16_t *)registers[PC];
    const bool is_in_code = pc >= lwc_flash_start && pc < (const uint16_t *)lwc_code_end;
    const uint32_t opcode = !is_in_code        ? 0
                            : (pc[0] & 3) == 3 ? pc[0] | (uint32_t)pc[1] << 16
                                               : *pc;
    if (cause == ILLEGAL_INSTRUCTION && (opcode & TRAP_MASK) == TRAP_BITS) {
        lwc_run_trapped(registers, opcode);
        return;
    }
    lwc_stop((struct fault){
        PROCESSOR_FAULT, (uint32_t)cause, 0, opcode, {registers[PC], CALL_AT(registers[RA])}});
}
