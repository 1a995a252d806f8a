/* Runs the divisions and long multiplications that have been made to trap. */
#include "operands.h"

#include "handlers.h"

#ifdef __thumb2__

enum operation { SMULL, SDIV, UMULL, UDIV, SMLAL, UMLAL = 6 };
enum { IP = 12 };

static inline uint32_t *place_of(struct frame *frame, uint32_t *high, unsigned number) {
    return number < 4     ? &frame->low[number]
           : number < IP  ? &high[number - 4]
           : number == IP ? &frame->ip
                          : &frame->lr;
}

/* The state of an IT block is in bits 15 to 10 and 26 to 25. */
static inline uint32_t advance_it_block(uint32_t status) {
    uint32_t state = (status >> 8 & 0xFC) | (status >> 25 & 3);
    state = state & 7 ? (state & 0xE0) | (state << 1 & 0x1F) : 0;
    return (status & ~0x0600FC00u) | (state & 0xFC) << 8 | (state & 3) << 25;
}

/* The one function that has no traps. */
bool lwc_run_trapped(struct frame *frame, uint32_t high[8]) {
    const uint16_t *opcode = (const uint16_t *)frame->pc;
    if ((opcode[0] & 0xFF80) != 0xFB80 || (opcode[1] & 0xF0) != 0x10)
        return false;
    const enum operation operation = opcode[0] >> 4 & 7;
    const uint32_t a = shown(*place_of(frame, high, opcode[0] & 15));
    const uint32_t b = shown(*place_of(frame, high, opcode[1] & 15));
    uint32_t *lower = place_of(frame, high, opcode[1] >> 12);
    uint32_t *upper = place_of(frame, high, opcode[1] >> 8 & 15);
    if (operation == UDIV) {
        __asm__("udiv %0, %1, %2" : "=r"(*upper) : "r"(a), "r"(b));
    } else if (operation == SDIV) {
        __asm__("sdiv %0, %1, %2" : "=r"(*upper) : "r"(a), "r"(b));
    } else {
        const bool is_signed = operation == SMULL || operation == SMLAL;
        uint64_t sum = is_signed ? (uint64_t)((int64_t)(int32_t)a * (int32_t)b) : (uint64_t)a * b;
        if (operation >= SMLAL)
            sum += (uint64_t)*upper << 32 | *lower;
        *lower = (uint32_t)sum;
        *upper = (uint32_t)(sum >> 32);
    }
    frame->pc += 4;
    frame->status = advance_it_block(frame->status);
    return true;
}

#endif
