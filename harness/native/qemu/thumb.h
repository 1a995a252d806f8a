/* What the plugins must know of Thumb. A 32-bit opcode has its first halfword on top. */
#ifndef LWC_OPCODES_H
#define LWC_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

/* The no-ops with which the driver brackets each call. */
enum { OPCODE_CALL_BEGINS = 0x46DB, OPCODE_CALL_ENDED = 0x46D2, OPCODE_UNDEFINED = 0xDE00 };

static inline uint32_t opcode_at(const uint16_t *code) {
    return code[0] >= 0xE800 ? (uint32_t)code[0] << 16 | code[1] : code[0];
}

static inline bool is_call(uint32_t opcode) {
    return (opcode & 0xF800D000) == 0xF000D000;
}

/* One that stands for a division or a long multiplication (driver/firmware/operands.h). */
static inline bool is_trap(uint32_t opcode) {
    return (opcode & 0xFF8000F0) == 0xFB800010;
}

static inline uint32_t untrapped(uint32_t trap) {
    return (trap & ~0xF0u) | (trap >> 20 & 1 ? 0xF0 : 0);
}

#endif
