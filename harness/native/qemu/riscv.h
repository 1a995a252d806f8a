/* What the plugins must know of RISC-V; thumb.h says what each is for. */
#ifndef LWC_OPCODES_H
#define LWC_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

enum { OPCODE_CALL_BEGINS = 0x00102013, OPCODE_CALL_ENDED = 0x00202013, OPCODE_UNDEFINED = 0 };

static inline uint32_t opcode_at(const uint16_t *code) {
    return (code[0] & 3) == 3 ? (uint32_t)code[1] << 16 | code[0] : code[0];
}

/* JAL and JALR to ra, and C.JAL. */
static inline bool is_call(uint32_t opcode) {
    return (opcode & 0xFF7) == 0x0E7 || (opcode & 0xFFFFE003) == 0x2001;
}

static inline bool is_trap(uint32_t opcode) {
    return (opcode & 0xFE00407F) == 0x0200400B;
}

static inline uint32_t untrapped(uint32_t trap) {
    return (trap & ~0x7Fu) | 0x33;
}

#endif
