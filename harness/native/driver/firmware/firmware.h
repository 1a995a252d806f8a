/* The driver on a bare 32-bit processor. This folder has what they all share. A processor's folder
 * brings its reset, its handlers and its C library's hooks. Requests come through semihosted.c on
 * an emulator, and through mailbox.c on a board. */
#ifndef LWC_FIRMWARE_H
#define LWC_FIRMWARE_H

#include "bare.h"
#include "port.h"

/* An address within the call that returns to this one. */
#define CALL_AT(return_address) (((uint32_t)(uintptr_t)(return_address) & ~1u) - 2)

extern uint32_t lwc_stack_bottom[], lwc_code_end[];

/* The transport's. Reset comes to the first once there is a stack. */
__attribute__((noreturn)) void lwc_start(void);
__attribute__((noreturn)) void lwc_stop(struct fault fault);

/* Gives variables their first values, runs constructors, and serves. */
void lwc_run_program(void);

/* Code can be overwritten in an emulator's flash, and where a board has it in RAM. */
uint32_t lwc_code_sum(void);

void lwc_port_print(char character);

/* Not memcpy: an implementation may bring its own. */
static inline void copy_bytes(volatile uint8_t *to, const volatile uint8_t *from, size_t count) {
    for (const volatile uint8_t *const end = from + count; from < end;)
        *to++ = *from++;
}

/* The processor's: clears RAM, and starts again as from reset. */
__attribute__((noreturn)) void lwc_clear_and_restart(void);

/* For the handler of its timer, which has interrupted code at `pc` whose stack ends at `free`. */
void lwc_on_interrupt(uint32_t pc, uint32_t *free);

#endif
