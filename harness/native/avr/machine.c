/* An ATmega328P's core. interpreter.c runs nearly everything, and simavr the single instructions
 * that it refuses. simavr has no hook for accesses to RAM, so those are worked out here from the
 * opcode.
 *
 * All cycles are simavr's: in a timed call it follows the interpreter on a copy of the memory, and
 * must arrive at the same state after the same number of instructions. */
#include "simulator/machine.h"

#include <simavr/sim_avr.h>
#include <simavr/sim_core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/simulated/mailbox.h"
#include "interpreter.h"

enum { ELF_DATA_ORIGIN = 0x800000, REGISTER_BYTES = 0x100, RETURN_ADDRESS_BYTES = 2 };
enum { LPM_TO_R0 = 0x95C8, ICALL = 0x9509, SLEEP = 0x9588, BREAK = 0x9598, SPM = 0x95E8 };
enum { STORES = 0x0200 };

static avr_t *avr;
static uint8_t *copy; /* of the data space, in a timed call */
static bool is_timed;

static uint16_t word_at(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

/* The message is all that simavr makes of an opcode which it does not know. */
static void on_message(avr_t *from, const int level, const char *format, va_list arguments) {
    (void)format, (void)arguments;
    if (from && level == LOG_ERROR)
        monitor_fault(UNKNOWN_OPCODE, word_at(from->flash + from->pc));
}

struct machine machine_create(void) {
    avr_global_logger_set(on_message);
    if (!(avr = avr_make_mcu_by_name("atmega328p")))
        exit(2);
    /* Room for the driver. The linker script and the monitor hold the rest to the part's sizes. */
    avr->ramend = SPACE_BYTES - 1;
    avr->flashend = MOST_CODE_BYTES - 1;
    avr_init(avr);
    copy = avr->data;
    memset(core.code, 0xFF, sizeof core.code); /* erased */
    memcpy(core.data, avr->data, REGISTER_BYTES);
    avr->flash = core.code;
    return (struct machine){core.code, core.data, ELF_DATA_ORIGIN, REGISTER_BYTES};
}

void machine_prepare(const struct image *image) {
    interpreter_prepare(image);
}

void machine_reset(uint32_t entry) {
    core.pc = entry;
}

uint32_t machine_pc(void) {
    return core.pc;
}

bool machine_takes_interrupts(void) {
    return core.data[STATUS] >> S_I & 1;
}

uint16_t machine_stack_top(void) {
    return word_at(core.data + STACK_POINTER) + 1;
}

/* simavr keeps a byte for each flag, apart from the data space. */
static void enter_simavr(uint8_t *data) {
    avr->data = data;
    avr->pc = core.pc;
    for (unsigned flag = 0; flag < 8; flag++)
        avr->sreg[flag] = data[STATUS] >> flag & 1;
}

static void leave_simavr(void) {
    avr->data[STATUS] = 0;
    for (unsigned flag = 0; flag < 8; flag++)
        avr->data[STATUS] |= (avr->sreg[flag] != 0) << flag;
}

/* CPSE; SBRC and SBRS; SBIC and SBIS */
static bool is_skip(uint16_t opcode) {
    return (opcode & 0xFC00) == 0x1000 || (opcode & 0xFC00) == 0xFC00 ||
           (opcode & 0xFD00) == 0x9900;
}

static bool is_adiw_or_sbiw(uint16_t opcode) {
    return (opcode & 0xFE00) == 0x9600;
}

static inline unsigned step_simavr(void) {
    uint32_t address = avr->pc;
    avr_cycle_count_t before = avr->cycle;
    avr->run_cycle_count = 0; /* or it would run on */
    avr->pc = avr_run_one(avr);
    /* simavr 1.6 skips some ADIW and SBIW as if they had two words, as in gcc's signed x / 16. */
    if (avr->pc == address + 6 && is_skip(word_at(core.code + address)) &&
        is_adiw_or_sbiw(word_at(core.code + address + 2))) {
        avr->pc -= 2;
        avr->cycle--;
    }
    return (unsigned)(avr->cycle - before);
}

/* The stack pointer is set a byte at a time, so it is looked at only when memory is used. */
static void note_stack(unsigned pushed) {
    monitor_stack((uint16_t)(word_at(avr->data + R_SPL) + 1 - pushed));
}

static void note_access(uint16_t opcode, uint16_t address) {
    note_stack(0);
    monitor_access(address, 1, opcode & STORES);
}

/* 1001 00sd dddd mmmm */
static void note_load_or_store(uint16_t opcode) {
    enum { DIRECT = 0, FLASH = 4, FLASH_INCREMENT = 5, STACK = 15, DECREMENT = 2 };
    static const uint8_t pointer_of[4] = {R_ZL, R_ZL, R_YL, R_XL};
    unsigned mode = opcode & 15;
    uint16_t pointer = word_at(avr->data + pointer_of[mode >> 2]);
    if (mode == DIRECT)
        note_access(opcode, word_at(avr->flash + avr->pc + 2));
    else if (mode == FLASH || mode == FLASH_INCREMENT)
        monitor_code_read(pointer);
    else if (mode == STACK)
        note_stack(opcode & STORES ? 1 : 0);
    else
        note_access(opcode, pointer - ((mode & 3) == DECREMENT));
}

static void note_effects(uint16_t opcode) {
    if ((opcode & 0xD000) == 0x8000) { /* LDD and STD: 10q0 qqsd dddd yqqq */
        unsigned offset = (opcode >> 8 & 0x20) | (opcode >> 7 & 0x18) | (opcode & 7);
        note_access(opcode, (uint16_t)(word_at(avr->data + (opcode & 8 ? R_YL : R_ZL)) + offset));
    } else if ((opcode & 0xFC00) == 0x9000) {
        note_load_or_store(opcode);
    } else if ((opcode & 0xF000) == 0xD000 || (opcode & 0xFE0E) == 0x940E || opcode == ICALL) {
        note_stack(RETURN_ADDRESS_BYTES);
        guard.last_call = avr->pc;
    } else if (opcode == LPM_TO_R0) {
        monitor_code_read(word_at(avr->data + R_ZL));
    } else if (opcode == SLEEP) {
        monitor_fault(FELL_ASLEEP, avr->pc);
    } else if (opcode == BREAK || opcode == SPM) {
        monitor_fault(UNKNOWN_OPCODE, opcode);
    }
}

unsigned machine_step(void) {
    enter_simavr(core.data);
    note_effects(word_at(avr->flash + avr->pc));
    unsigned cycles = step_simavr();
    leave_simavr();
    core.pc = avr->pc;
    return cycles;
}

static void require_agreement(bool agrees) {
    if (agrees)
        return;
    fprintf(stderr, "simavr and lwcbench's interpreter differ on a call's results, before %#x\n",
            core.pc);
    exit(2);
}

struct work machine_run(int64_t budget, uint64_t *cycles_at) {
    if (!is_timed)
        return (struct work){interpreter_run(budget), 0};

    /* machine_step has run on the original, and what is left to it writes no higher than this. */
    memcpy(copy, core.data, MAILBOX_END);
    enter_simavr(copy);
    struct work work = {interpreter_run(budget), 0};
    if (work.instructions > (uint64_t)budget) /* the call will get no figure */
        return work;
    for (uint64_t left = work.instructions; left; left--) {
        uint32_t address = avr->pc;
        require_agreement(address < MOST_CODE_BYTES);
        unsigned cycles = step_simavr();
        work.cycles += cycles;
        if (cycles_at)
            cycles_at[address] += cycles;
    }
    leave_simavr();
    require_agreement(avr->pc == core.pc && memcmp(copy, core.data, MAILBOX_END) == 0);
    return work;
}

void machine_timed_call_begins(void) {
    is_timed = true;
    memcpy(copy, core.data, SPACE_BYTES);
}

void machine_timed_call_ended(uint32_t marker) {
    (void)marker;
    is_timed = false;
    require_agreement(
        memcmp(copy + MAILBOX_END, core.data + MAILBOX_END, SPACE_BYTES - MAILBOX_END) == 0);
}
