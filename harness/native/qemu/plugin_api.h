/* The part of QEMU's plugin interface that the plugins use. Distributions ship no header for it;
 * the emulator's executable supplies the symbols. Include this in one file of a plugin, and define
 * LWC_PLUGIN_VERSION as a version of the interface that the emulator takes, and LWC_OPCODES as the
 * header of its instruction set. */
#ifndef LWC_PLUGIN_API_H
#define LWC_PLUGIN_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include LWC_OPCODES

typedef uint64_t plugin_id;
struct block;
struct instruction;

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3 };

size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
size_t qemu_plugin_insn_size(const struct instruction *instruction);
/* Opcodes are read through this, because qemu_plugin_insn_data changed its signature in 9.1. */
void *qemu_plugin_insn_haddr(const struct instruction *instruction);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *instruction,
                                            void (*callback)(unsigned cpu, void *user), int flags,
                                            void *user);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction,
                                      void (*callback)(unsigned cpu, uint32_t access,
                                                       uint64_t address, void *user),
                                      int flags, int directions, void *user);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
bool qemu_plugin_mem_is_store(uint32_t access);

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv);

int qemu_plugin_version = LWC_PLUGIN_VERSION;

/* Each plugin defines it. */
static void on_translation(struct block *block);

#if LWC_PLUGIN_VERSION >= 7
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, void (*callback)(struct block *, void *),
                                           void *user);

static void pass_block_on(struct block *block, void *user) {
    (void)user;
    on_translation(block);
}

static inline void watch_translations(plugin_id id) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, pass_block_on, NULL);
}
#else
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id,
                                           void (*callback)(plugin_id, struct block *));

static void pass_block_on(plugin_id id, struct block *block) {
    (void)id;
    on_translation(block);
}

static inline void watch_translations(plugin_id id) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, pass_block_on);
}
#endif

/* Code need not be in memory. */
static inline uint32_t opcode_of(const struct instruction *instruction) {
    const uint16_t *code = qemu_plugin_insn_haddr(instruction);
    return code ? opcode_at(code) : OPCODE_UNDEFINED;
}

/* The value of a "key=value" argument, or null. */
static inline const char *plugin_argument(int argc, char **argv, const char *key) {
    size_t length = strlen(key);
    for (int i = 0; i < argc; i++)
        if (strncmp(argv[i], key, length) == 0 && argv[i][length] == '=')
            return argv[i] + length + 1;
    return NULL;
}

#endif
