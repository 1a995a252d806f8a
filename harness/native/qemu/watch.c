/* A QEMU plugin that shows watch.h the instructions and accesses of each call.
 *
 * Its arguments are the fields of `struct layout`; `trace`; and `operands`, the address of 256
 * bytes through which the driver shows the operands of a trapped instruction (firmware/operands.h).
 */
#define _GNU_SOURCE
#include "watch/watch.h"

#include "plugin_api.h"

enum { OPERAND_WINDOW_BYTES = 256 };

static uint64_t operand_window;
static uint32_t trapped_at;

static void on_instruction(unsigned cpu, void *address) {
    (void)cpu;
    watch_instruction((uint32_t)(uintptr_t)address);
}

static void on_call_instruction(unsigned cpu, void *address) {
    on_instruction(cpu, address);
    watch.last_call = (uint32_t)(uintptr_t)address;
}

static void on_trap(unsigned cpu, void *address) {
    on_instruction(cpu, address);
    trapped_at = (uint32_t)(uintptr_t)address;
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *instruction) {
    (void)cpu;
    if (!watch.in_call)
        return;
    if (address - operand_window < OPERAND_WINDOW_BYTES) {
        watch.pc = trapped_at;
        watch_operand((uint8_t)(address - operand_window));
        return;
    }
    watch_access(address, 1u << qemu_plugin_mem_size_shift(access),
                 qemu_plugin_mem_is_store(access), (uint32_t)(uintptr_t)instruction);
}

static void on_call_begins(unsigned cpu, void *user) {
    (void)cpu, (void)user;
    watch_call_begins();
}

static void on_call_ended(unsigned cpu, void *address) {
    on_instruction(cpu, address);
    watch_call_ended();
}

static void on_translation(struct block *block) {
    for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(block, i);
        const uint32_t opcode = opcode_of(instruction);
        /* The first instruction of a block and its last are enough to tell where a trace went. */
        const bool is_traced = watch.trace && (i == 0 || i + 1 == qemu_plugin_tb_n_insns(block));
        void (*callback)(unsigned, void *) = opcode == OPCODE_CALL_BEGINS  ? on_call_begins
                                             : opcode == OPCODE_CALL_ENDED ? on_call_ended
                                             : !watch.trace                ? NULL
                                             : is_call(opcode)             ? on_call_instruction
                                             : is_trap(opcode)             ? on_trap
                                             : is_traced                   ? on_instruction
                                                                           : NULL;
        void *address = (void *)(uintptr_t)qemu_plugin_insn_vaddr(instruction);
        if (callback)
            qemu_plugin_register_vcpu_insn_exec_cb(instruction, callback, NO_REGISTERS, address);
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                         address);
    }
}

static uint64_t number(int argc, char **argv, const char *key) {
    const char *text = plugin_argument(argc, argv, key);
    return text ? strtoull(text, NULL, 0) : 0;
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info;
    const struct layout layout = {number(argc, argv, "arena"), number(argc, argv, "stride"),
                                  number(argc, argv, "statics"),
                                  number(argc, argv, "static_bytes")};
    operand_window = number(argc, argv, "operands");
    if (!layout.stride || !watch_start(layout, number(argc, argv, "trace") ? MOST_EVENTS : 0))
        return 1;
    watch_translations(id);
    return 0;
}
