/* What an RV32 opcode means for timing, and which extension it belongs to. */
#ifndef LWC_DECODE_H
#define LWC_DECODE_H

#include <stdbool.h>
#include <stdint.h>

/* lwcbench/targets/qemu/riscv.py has the same list. */
enum extension {
    BASE = 1,
    M = 2,
    A = 4,
    C = 8,
    ZBA = 16,
    ZBB = 32,
    ZBC = 64,
    ZBS = 128,
    ZBKB = 256
};

enum kind { UNKNOWN, DATA, LOAD, STORE, BRANCH, JUMP, DIVIDE, SIGNED_DIVIDE };

struct decoded {
    uint32_t address;
    uint32_t awaited;    /* a bit for each register whose value it needs at once */
    uint16_t extensions; /* any of them has it; none, if it is not known here */
    uint8_t kind, size;
    uint8_t loaded; /* the register, or 0 */
    uint8_t access_bytes, base;
    uint8_t transfers; /* whose addresses the model needs: none */
};

/* The kind is UNKNOWN too for what has no cost of its own: traps, atomics, and waiting. */
struct decoded lwc_decode(uint32_t address, uint32_t opcode);

#endif
