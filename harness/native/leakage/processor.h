/* A Cortex-M under Unicorn, which turns each instruction of a call into samples of leakage. */
#ifndef LWC_LEAKAGE_PROCESSOR_H
#define LWC_LEAKAGE_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A sample is the weight of a value, or of its difference from what was in that place before. */
enum channel { VALUE, REGISTER, CELL, BUS_A, BUS_B, SHIFTED_B, RESULT_BUS, MEMORY_BUS };

/* A sample's place in the trace. Steps are instructions, and -1 is what came before the call. */
struct point {
    int32_t step, earlier_step, channel;
};

/* The first trace lays these out, and every other must follow its instructions. */
struct trace {
    uint32_t *addresses;
    struct point *points;
    uint8_t *samples;
    size_t step_count, point_count;
};

extern struct trace trace;

/* From the numbers that lwcbench/measure/leakage/tracer.py writes. */
void processor_load(FILE *plan);

uint8_t *processor_memory(uint32_t address);

/* What stands in for randombytes. */
extern void (*processor_draw)(uint8_t *bytes, size_t count);

void processor_begin_trace(void);
void processor_end_trace(void);

/* With registers and stack wiped. `words` are the arguments, as the calling convention lays them
 * out. Returns r0. */
uint32_t processor_call(uint32_t function, const uint32_t *words, size_t count, bool is_traced);

/* Ends the program with a line that says why, and the address concerned. */
__attribute__((noreturn)) void give_up(const char *why, uint32_t address);

uint32_t read_number(FILE *plan);

#endif
