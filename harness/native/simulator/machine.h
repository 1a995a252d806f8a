/* What a back end supplies to monitor.c, and what it tells the monitor in turn. */
#ifndef LWC_MACHINE_H
#define LWC_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

enum { SPACE_BYTES = 1 << 16, MOST_CODE_BYTES = 1 << 17 };

struct machine {
    uint8_t *code, *data;    /* MOST_CODE_BYTES and SPACE_BYTES; the same, if there is one space */
    uint32_t data_origin;    /* the address of data[0] in an ELF file */
    uint16_t register_bytes; /* data addresses from 1 up to this are the processor's own */
};

struct machine machine_create(void);

/* Once the image is loaded: all the set-up that does not depend on the mode. */
struct image;
void machine_prepare(const struct image *image);

void machine_reset(uint32_t entry);

/* The byte address of the next instruction. */
uint32_t machine_pc(void);

/* Between two instructions: whether interrupts are enabled, and the lowest byte of stack in use. */
bool machine_takes_interrupts(void);
uint16_t machine_stack_top(void);

struct work {
    uint64_t instructions, cycles;
};

/* Runs ordinary instructions, and stops before one that needs machine_step, as any use of the
 * mailbox does. It also stops some time after it has run more than `budget`, with no fault in
 * between. Cycles are counted only in a timed call, and also added to `cycles_at`, by address,
 * unless that is null. */
struct work machine_run(int64_t budget, uint64_t *cycles_at);

/* Runs one instruction of any kind, and returns its cycles if the call is timed. */
unsigned machine_step(void);

/* Just after the marker before a call whose cycles are wanted, and after the one that follows it,
 * which lies at `marker`. */
void machine_timed_call_begins(void);
void machine_timed_call_ended(uint32_t marker);

enum permission { READABLE = 1, WRITABLE = 2 };

/* What machine_run may do without telling the monitor. */
extern struct guard {
    uint8_t routine[SPACE_BYTES];         /* the permissions, less those that need a closer look */
    uint16_t lowest_stack_top, stack_end; /* the stack may move between these */
    uint16_t stack_top;                   /* must be up to date at a marker */
    uint32_t last_call;                   /* the address of the last call of a subroutine */
    bool is_tracing;                      /* then nothing is routine */
} guard;

static inline bool is_routine(uint16_t address, bool is_write) {
    return guard.routine[address] & (is_write ? WRITABLE : READABLE);
}

/* `detail` of a PROCESSOR_FAULT; lwcbench/targets/simulated/faults.py has the same list. */
enum mishap { WILD_READ, WILD_WRITE, WILD_JUMP, UNALIGNED_ACCESS, UNKNOWN_OPCODE, FELL_ASLEEP };

__attribute__((noreturn)) void monitor_fault(enum mishap mishap, uint32_t address);

/* In a trace, machine_run tells of every instruction, and of the one that it stops before. */
void monitor_instruction(uint32_t address);

/* Before the access is made. Pushes and pops need not be told. */
void monitor_access(uint16_t address, unsigned bytes, bool is_write);
void monitor_code_read(uint32_t address);

/* `top` is the lowest byte in use, or about to be. */
void monitor_stack(uint16_t top);

#endif
