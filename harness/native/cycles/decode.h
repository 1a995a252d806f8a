/* What a Thumb opcode means for timing. */
#ifndef LWC_DECODE_H
#define LWC_DECODE_H

#include <stdbool.h>
#include <stdint.h>

enum architecture { ARMV6M, ARMV7M, ARMV7EM };

enum kind {
    UNKNOWN,
    DATA,
    IF_THEN,
    MULTIPLY,
    MULTIPLY_ADD,
    LONG_MULTIPLY,
    LONG_MULTIPLY_ADD,
    DIVIDE,
    SYSTEM,
    FLOAT_MOVE_PAIR,
    FLOAT_MULTIPLY_ADD,
    FLOAT_DIVIDE,
    BRANCH_IF,
    BRANCH,
    CALL,
    BRANCH_TO_REGISTER,
    /* From here on they access memory. */
    LOAD,
    STORE,
    MULTIPLE, /* several words, in either direction */
    TABLE_BRANCH,
    KIND_COUNT
};

struct decoded {
    uint32_t address;
    uint16_t written;           /* a bit for each register */
    uint16_t address_registers; /* likewise */
    uint8_t kind, size;
    uint8_t transfers, transfer_bytes;
    uint8_t conditional_count; /* the length of an IT block */
    bool has_index;            /* the offset is a register */
    bool may_branch;
};

/* Whether the model must be told if its condition has failed. */
static inline bool may_be_skipped(const struct decoded *it) {
    return it->kind >= LOAD || (it->kind >= LONG_MULTIPLY && it->kind <= DIVIDE);
}

/* A 32-bit opcode has its first halfword on top. The kind is UNKNOWN for what `architecture` lacks,
 * and for what has no cost of its own: exceptions, and waiting for an event. */
struct decoded lwc_decode(enum architecture architecture, uint32_t address, uint32_t opcode);

#endif
