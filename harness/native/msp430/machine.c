/* Follows an MSP430 program an instruction at a time, after TI's MSP430x2xx Family User's Guide
 * (SLAU144), chapter 3. mspdebug shows no accesses to memory, and takes 25 us to show an
 * instruction, so this is where checks and traces come from. interpreter.c runs the common
 * instructions faster; here is the whole set, and what each costs.
 *
 * It appends each timed call to the file "snapshots", for lwcbench/targets/mspdebug/replay.py to
 * run again in mspdebug: the state before and after, a count of opcodes, and for each a `struct
 * use`. */
#include "simulator/machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "interpreter.h"

static struct msp430_state before_call;
static bool is_timed;

struct use {
    uint32_t opcode, times;
};

static uint32_t times_run[1 << 16];

struct machine machine_create(void) {
    return (struct machine){cpu.memory, cpu.memory, 0, 0};
}

void machine_prepare(const struct image *image) {
    interpreter_prepare(image);
}

void machine_reset(uint32_t entry) {
    cpu.r[PC] = (uint16_t)entry;
}

uint32_t machine_pc(void) {
    return cpu.r[PC];
}

bool machine_takes_interrupts(void) {
    return cpu.r[SR] & INTERRUPTS;
}

uint16_t machine_stack_top(void) {
    return cpu.r[SP];
}

static unsigned sign_of(unsigned value, bool is_byte) {
    return value >> (is_byte ? 7 : 15) & 1;
}

static uint16_t fetch(void) {
    cpu.r[PC] += 2;
    return word_at(cpu.r[PC] - 2);
}

/* The chip would silently use the even address below, and so give a wrong answer. */
static void announce(uint16_t address, bool is_byte, bool is_write) {
    if (!is_byte && address & 1)
        monitor_fault(UNALIGNED_ACCESS, address);
    monitor_access(address, is_byte ? 1 : 2, is_write);
}

static unsigned load(uint16_t address, bool is_byte) {
    announce(address, is_byte, false);
    return is_byte ? cpu.memory[address] : word_at(address);
}

static void store(uint16_t address, unsigned value, bool is_byte) {
    announce(address, is_byte, true);
    cpu.memory[address] = (uint8_t)value;
    if (!is_byte)
        cpu.memory[address + 1] = (uint8_t)(value >> 8);
}

static void set_register(unsigned number, unsigned value) {
    cpu.r[number] = (uint16_t)value;
    if (number == SP)
        monitor_stack(cpu.r[SP]);
    else if (number == SR && value & CPU_OFF)
        monitor_fault(FELL_ASLEEP, cpu.r[PC]);
}

static void push(unsigned value) {
    set_register(SP, cpu.r[SP] - 2u);
    store(cpu.r[SP], value, false);
}

static uint16_t indexed_address(unsigned number) {
    uint16_t base = number == SR ? 0 : cpu.r[number];
    return base + fetch();
}

struct operand {
    unsigned value;
    enum mode mode; /* REGISTER for a generated constant */
    uint16_t address;
};

static struct operand source(unsigned number, enum mode mode, bool is_byte) {
    if (is_generated(number, mode))
        return (struct operand){generated_constant(number, mode) & mask_of(is_byte), REGISTER, 0};
    if (mode == REGISTER)
        return (struct operand){cpu.r[number] & mask_of(is_byte), mode, 0};
    uint16_t address = mode == INDEXED ? indexed_address(number) : cpu.r[number];
    struct operand operand = {load(address, is_byte), mode, address};
    if (mode == INCREMENT)
        set_register(number, address + (is_byte && number > SP ? 1u : 2u));
    return operand;
}

static unsigned with_flags(unsigned result, bool carry, bool overflow, bool is_byte) {
    result &= mask_of(is_byte);
    unsigned flags = carry * CARRY | !result * ZERO | sign_of(result, is_byte) * NEGATIVE;
    unsigned kept = cpu.r[SR] & ~(CARRY | ZERO | NEGATIVE | OVERFLOW);
    cpu.r[SR] = (uint16_t)(kept | flags | overflow * OVERFLOW);
    return result;
}

static unsigned add(unsigned a, unsigned b, unsigned carry, bool is_byte) {
    unsigned sum = a + b + carry;
    return with_flags(sum, sum > mask_of(is_byte), sign_of(~(a ^ b) & (a ^ sum), is_byte), is_byte);
}

static unsigned add_decimal(unsigned a, unsigned b, unsigned carry, bool is_byte) {
    unsigned sum = 0;
    for (unsigned shift = 0; shift < (is_byte ? 8 : 16); shift += 4) {
        unsigned digit = (a >> shift & 15) + (b >> shift & 15) + carry;
        carry = digit > 9;
        sum |= ((digit + 6 * carry) & 15) << shift;
    }
    return with_flags(sum, carry, false, is_byte);
}

static unsigned combine(unsigned operation, unsigned from, unsigned to, bool is_byte) {
    unsigned carry = cpu.r[SR] & CARRY, inverse = from ^ mask_of(is_byte);
    switch (operation) {
    case MOV:
        return from;
    case ADD:
        return add(from, to, 0, is_byte);
    case ADDC:
        return add(from, to, carry, is_byte);
    case SUBC:
        return add(inverse, to, carry, is_byte);
    case SUB:
    case CMP:
        return add(inverse, to, 1, is_byte);
    case DADD:
        return add_decimal(from, to, carry, is_byte);
    case BIC:
        return to & inverse;
    case BIS:
        return to | from;
    case XOR:
        return with_flags(from ^ to, from != to, sign_of(from & to, is_byte), is_byte);
    default: /* AND and BIT */
        return with_flags(from & to, from & to, false, is_byte);
    }
}

static void run_double_operand(uint16_t opcode, bool is_byte) {
    unsigned operation = opcode >> 12, number = opcode & 15;
    bool writes = operation != CMP && operation != BIT;
    struct operand from = source(opcode >> 8 & 15, opcode >> 4 & 3, is_byte);
    if (opcode & INDEXED_DESTINATION) {
        uint16_t address = indexed_address(number);
        unsigned old = operation == MOV ? 0 : load(address, is_byte);
        unsigned result = combine(operation, from.value, old, is_byte);
        if (writes)
            store(address, result, is_byte);
        return;
    }
    unsigned result = combine(operation, from.value, cpu.r[number] & mask_of(is_byte), is_byte);
    if (writes && number != CG)
        set_register(number, result);
}

static unsigned transform(unsigned operation, unsigned value, bool is_byte) {
    if (operation == SWPB)
        return (value << 8 | value >> 8) & 0xFFFF;
    if (operation == SXT)
        return with_flags((unsigned)(int8_t)value, value & 0xFF, false, false);
    unsigned top = operation == RRC ? cpu.r[SR] & CARRY : sign_of(value, is_byte);
    return with_flags(value >> 1 | top << (is_byte ? 7 : 15), value & 1, false, is_byte);
}

static void run_single_operand(uint16_t opcode, bool is_byte) {
    unsigned operation = opcode >> 7 & 7, number = opcode & 15;
    /* The rest are the MSP430X's, and the return from an interrupt. */
    if ((opcode & 0xFC00) != 0x1000 || operation > CALL)
        monitor_fault(UNKNOWN_OPCODE, opcode);
    struct operand operand = source(number, opcode >> 4 & 3, is_byte);
    if (operation == PUSH) {
        push(operand.value);
        return;
    }
    if (operation == CALL) {
        push(cpu.r[PC]);
        guard.last_call = cpu.r[PC] - 2u;
        cpu.r[PC] = (uint16_t)operand.value;
        return;
    }
    unsigned result = transform(operation, operand.value, is_byte);
    if (operand.mode != REGISTER)
        store(operand.address, result, is_byte);
    else if (number != CG)
        set_register(number, result);
}

static bool holds(unsigned condition) {
    unsigned flags = cpu.r[SR];
    switch (condition) {
    case JNE:
    case JEQ:
        return !(flags & ZERO) == (condition == JNE);
    case JNC:
    case JC:
        return !(flags & CARRY) == (condition == JNC);
    case JN:
        return flags & NEGATIVE;
    case JGE:
    case JL:
        return (!(flags & NEGATIVE) == !(flags & OVERFLOW)) == (condition == JGE);
    default:
        return true;
    }
}

/* Section 3.4.4. A generated constant costs the same as a register. */
static unsigned cycles_of(uint16_t opcode) {
    static const uint8_t to_register[] = {1, 3, 2, 2}, to_pc[] = {2, 3, 2, 3};
    static const uint8_t to_memory[] = {4, 6, 5, 5}, in_place[] = {1, 4, 3, 3};
    static const uint8_t pushing[] = {3, 5, 4, 5}, calling[] = {4, 5, 4, 5};
    bool is_double = opcode >= FIRST_DOUBLE_OPERAND;
    if (!is_double && opcode >= FIRST_JUMP)
        return 2;
    unsigned number = (is_double ? opcode >> 8 : opcode) & 15, operation = opcode >> 7 & 7;
    enum mode mode = is_generated(number, opcode >> 4 & 3) ? REGISTER : opcode >> 4 & 3;
    if (is_double && opcode & INDEXED_DESTINATION)
        return to_memory[mode];
    if (is_double)
        return ((opcode & 15) == PC ? to_pc : to_register)[mode];
    if (operation == PUSH)
        return pushing[mode] - (number == PC && mode == INCREMENT);
    return (operation == CALL ? calling : in_place)[mode];
}

unsigned machine_step(void) {
    if (cpu.r[PC] & 1)
        monitor_fault(WILD_JUMP, cpu.r[PC]);
    uint16_t opcode = fetch();
    if (opcode >= FIRST_DOUBLE_OPERAND)
        run_double_operand(opcode, opcode & BYTE_OPERATION);
    else if (opcode < FIRST_JUMP)
        run_single_operand(opcode, opcode & BYTE_OPERATION);
    else if (holds(opcode >> 10 & 7))
        cpu.r[PC] += 2 * jump_words(opcode);
    if (!is_timed)
        return 0;
    times_run[opcode]++;
    return cycles_of(opcode);
}

static uint64_t run_cycles, *profile;

static void count_instruction(uint32_t address) {
    uint16_t opcode = word_at((uint16_t)address);
    unsigned cycles = cycles_of(opcode);
    times_run[opcode]++;
    run_cycles += cycles;
    if (profile)
        profile[address] += cycles;
}

struct work machine_run(int64_t budget, uint64_t *cycles_at) {
    run_cycles = 0;
    profile = cycles_at;
    uint64_t instructions = interpreter_run(budget, is_timed ? count_instruction : NULL);
    return (struct work){instructions, run_cycles};
}

void machine_timed_call_begins(void) {
    is_timed = true;
    before_call = cpu;
    memset(times_run, 0, sizeof times_run);
}

void machine_timed_call_ended(uint32_t marker) {
    static struct use uses[1 << 16];
    uint32_t count = 0;
    is_timed = false;
    times_run[word_at((uint16_t)marker)]--;
    for (uint32_t opcode = 0; opcode < 1 << 16; opcode++)
        if (times_run[opcode])
            uses[count++] = (struct use){opcode, times_run[opcode]};

    FILE *file = fopen("snapshots", "ab");
    if (!file)
        exit(2);
    uint16_t next = cpu.r[PC];
    cpu.r[PC] = (uint16_t)marker;
    fwrite(&before_call, sizeof cpu, 1, file);
    fwrite(&cpu, sizeof cpu, 1, file);
    cpu.r[PC] = next;
    fwrite(&count, sizeof count, 1, file);
    fwrite(uses, sizeof *uses, count, file);
    fclose(file);
}
