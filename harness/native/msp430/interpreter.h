/* A fast MSP430 core for the common instructions. machine.c runs the others. */
#ifndef LWC_MSP430_INTERPRETER_H
#define LWC_MSP430_INTERPRETER_H

#include "simulator/image.h"

enum { PC, SP, SR, CG, REGISTERS = 16 };
enum { CARRY = 1, ZERO = 2, NEGATIVE = 4, INTERRUPTS = 8, CPU_OFF = 0x10, OVERFLOW = 0x100 };
enum mode { REGISTER, INDEXED, INDIRECT, INCREMENT };
enum { MOV = 4, ADD, ADDC, SUBC, SUB, CMP, DADD, BIT, BIC, BIS, XOR, AND };
enum { RRC, SWPB, RRA, SXT, PUSH, CALL };
enum { JNE, JEQ, JNC, JC, JN, JGE, JL, JMP };
enum { BYTE_OPERATION = 0x40, INDEXED_DESTINATION = 0x80 };
enum { FIRST_JUMP = 0x2000, FIRST_DOUBLE_OPERAND = 0x4000 };

/* The whole state, as a snapshot holds it. r[CG] is always 0. */
extern struct msp430_state {
    uint16_t r[REGISTERS];
    uint8_t memory[SPACE_BYTES];
} cpu;

static inline uint16_t word_at(uint16_t address) {
    const uint8_t *bytes = cpu.memory + (address & ~1);
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline unsigned mask_of(bool is_byte) {
    return is_byte ? 0xFF : 0xFFFF;
}

static inline bool is_generated(unsigned number, enum mode mode) {
    return number == CG || (number == SR && mode >= INDIRECT);
}

static inline uint16_t generated_constant(unsigned number, enum mode mode) {
    static const uint16_t constants[2][4] = {{0, 0, 4, 8}, {0, 1, 2, 0xFFFF}};
    return constants[number - SR][mode];
}

static inline int jump_words(uint16_t opcode) {
    return (opcode & 0x1FF) - (opcode & 0x200);
}

void interpreter_prepare(const struct image *image);

/* As machine_run. Returns the count of instructions; `after`, unless null, hears of each. */
uint64_t interpreter_run(int64_t budget, void (*after)(uint32_t address));

#endif
