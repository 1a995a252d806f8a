/* A QEMU plugin that faults where Hazard3 does and QEMU does not: on a misaligned access, and on an
 * instruction outside `extensions`, a sum of `enum extension`. With none given, all are allowed.
 *
 * It leaves the record that the driver's own handler would. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "decode.h"
#include "driver/bare.h"
#include "driver/protocol.h"
#include "qemu/plugin_api.h"

enum { ILLEGAL_INSTRUCTION = 2, MISALIGNED_LOAD = 4, MISALIGNED_STORE = 6, SP = 2 };

static unsigned extensions;

static void stop(uint32_t cause, uint32_t opcode, void *instruction) {
    const struct fault fault = {PROCESSOR_FAULT, cause, 0, opcode, {(uintptr_t)instruction}};
    FILE *file = fopen("fault", "a");
    _exit(file && fwrite(&fault, sizeof fault, 1, file) == 1 && fclose(file) == 0 ? 1 : 127);
}

static void on_lacking(unsigned cpu, void *instruction) {
    (void)cpu;
    stop(ILLEGAL_INSTRUCTION, UINT32_MAX, instruction);
}

static inline void check(uint32_t access, uint64_t address, unsigned bytes, void *instruction) {
    if (address % bytes)
        stop(qemu_plugin_mem_is_store(access) ? MISALIGNED_STORE : MISALIGNED_LOAD, 0, instruction);
}

static void on_halfword(unsigned cpu, uint32_t access, uint64_t address, void *instruction) {
    (void)cpu;
    check(access, address, 2, instruction);
}

static void on_word(unsigned cpu, uint32_t access, uint64_t address, void *instruction) {
    (void)cpu;
    check(access, address, 4, instruction);
}

/* Most accesses are to the stack, and need not be followed if their offset is aligned. */
static bool is_aligned_on_stack(struct decoded it, uint32_t opcode) {
    const uint32_t offset = it.size == 2 ? 0 : opcode >> (it.kind == LOAD ? 20 : 7);
    return it.base == SP && offset % it.access_bytes == 0;
}

static void on_translation(struct block *block) {
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        const uint32_t opcode = opcode_of(instruction);
        const struct decoded it = lwc_decode(qemu_plugin_insn_vaddr(instruction), opcode);
        void *const address = (void *)(uintptr_t)it.address;
        if (extensions && !(it.extensions & extensions) && !is_trap(opcode))
            qemu_plugin_register_vcpu_insn_exec_cb(instruction, on_lacking, NO_REGISTERS, address);
        else if (it.access_bytes > 1 && !is_aligned_on_stack(it, opcode))
            qemu_plugin_register_vcpu_mem_cb(instruction,
                                             it.access_bytes == 2 ? on_halfword : on_word,
                                             NO_REGISTERS, READS_AND_WRITES, address);
    }
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    const char *text = plugin_argument(argc, argv, "extensions");
    (void)info;
    extensions = text ? strtoul(text, NULL, 10) : 0;
    watch_translations(id);
    return 0;
}
