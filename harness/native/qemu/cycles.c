/* A QEMU plugin that feeds the timing model with what runs between the driver's markers. The
 * model's folder is on the include path.
 *
 * No plugin can see whether an instruction's condition has held. Where that decides its cost, the
 * image has a trap in its place, and the handler that runs it is not counted.
 *
 * Arguments:
 *   model=WORDS   for lwc_model_new
 *   plan=LETTERS  one for each call, over and over, with caches emptied before the first:
 *                 c counts instructions, t also times them, p also says where the cycles went
 *   budget=N      QEMU is ended when the calls together have run more instructions than this
 *
 * It writes lines to the file "cycles". Any but the first two kinds is the last.
 *   call INSTRUCTIONS CYCLES ESTIMATED
 *   at ADDRESS CYCLES
 *   unknown ADDRESS OPCODE
 *   unbalanced ADDRESS
 *   spent */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "model.h"
#include "plugin_api.h"
#include "stretch.h"

void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block,
                                          void (*callback)(unsigned cpu, void *user), int flags,
                                          void *user);

/* A block as QEMU translated it. Only a fault leaves one before its end. It is charged when the
 * next one starts: only then are its accesses known, and where its last instruction led. */
struct translated {
    struct translated *older;
    size_t count;
    bool has_marker, ends_in_trap;
    uint32_t *opcodes;
    uint64_t *profile;
    struct stretch *stretch;
    struct step **accessing; /* ends with a null */
    struct step steps[];
};

static FILE *out;
static struct model *model;
static char *plan;
static bool is_any_timed;
static uint64_t budget;

static struct translated *newest, *running;
static size_t calls;
static char task; /* the plan's letter for the call under way; 0 between calls */
static uint64_t instructions, instructions_before_call;

#define STOP(...) (fprintf(out, __VA_ARGS__), fflush(out), _exit(0))

static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static void time_steps(struct translated *block, size_t from, size_t to, uint32_t next_address) {
    if (to < block->count)
        next_address = block->steps[to].instruction.address;
    if (to - from == block->count) {
        from = lwc_stretch_run(model, block->stretch, next_address);
    } else {
        lwc_stretch_settle(model);
        from += lwc_model_run(model, &block->steps[from], to - from, next_address);
    }
    if (from < to)
        STOP("unknown %" PRIu32 " %" PRIu32 "\n", block->steps[from].instruction.address,
             block->opcodes[from]);
}

static void charge(struct translated *block, size_t from, size_t to, uint32_t next_address) {
    if (!task)
        return;
    if ((instructions += to - from) > budget)
        STOP("spent\n");
    if (task == 't')
        time_steps(block, from, to, next_address);
    for (size_t i = from; task == 'p' && i < to; i++) {
        uint64_t before = lwc_model_totals(model).cycles;
        time_steps(block, i, i + 1, next_address);
        block->profile[i] += lwc_model_totals(model).cycles - before;
    }
}

static void begin_call(void) {
    size_t place = calls++ % strlen(plan);
    lwc_stretch_settle(model);
    if (place == 0)
        lwc_model_reset(model);
    lwc_model_begin(model);
    task = plan[place];
    instructions_before_call = instructions;
}

static void end_call(void) {
    struct totals totals = lwc_model_totals(model);
    fprintf(out, "call %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            instructions - instructions_before_call, totals.cycles, totals.estimated);
    for (struct translated *block = newest; task == 'p' && block; block = block->older)
        for (size_t i = 0; i < block->count; block->profile[i++] = 0)
            if (block->profile[i])
                fprintf(out, "at %" PRIu32 " %" PRIu64 "\n", block->steps[i].instruction.address,
                        block->profile[i]);
    fflush(out);
    task = 0;
}

static bool is_marker(uint32_t opcode) {
    return opcode == OPCODE_CALL_BEGINS || opcode == OPCODE_CALL_ENDED;
}

static void finish(struct translated *block, uint32_t next_address) {
    size_t from = 0;
    for (size_t i = 0; block->has_marker && i < block->count; i++) {
        if (!is_marker(block->opcodes[i]))
            continue;
        if ((block->opcodes[i] == OPCODE_CALL_BEGINS) != !task)
            STOP("unbalanced %" PRIu32 "\n", block->steps[i].instruction.address);
        charge(block, from, i, next_address);
        from = i + 1;
        task ? end_call() : begin_call();
    }
    charge(block, from, block->count, next_address);
}

static void start(struct translated *block) {
    running = block;
    for (struct step **step = block->accessing; *step; step++)
        (*step)->accessed = false;
}

__attribute__((noinline)) static void change_block(struct translated *block) {
    const uint32_t address = block->steps[0].instruction.address;
    if (running && running->ends_in_trap) {
        struct step *const trap = &running->steps[running->count - 1];
        if (address != trap->instruction.address + trap->instruction.size) {
            trap->accessed = true;
            return;
        }
    }
    if (running)
        finish(running, address);
    running = NULL;
    if (task || block->has_marker)
        start(block);
}

/* This runs every few instructions, so the usual cases come first. */
static void on_block(unsigned cpu, void *user) {
    (void)cpu;
    struct translated *block = user, *ended = running;
    if (!ended && !block->has_marker)
        return;
    if (!ended || ended->has_marker || ended->ends_in_trap || block->has_marker || task == 'p' ||
        instructions + ended->count > budget) {
        change_block(block);
        return;
    }
    instructions += ended->count;
    running = block;
    if (task == 't') {
        time_steps(ended, 0, ended->count, block->steps[0].instruction.address);
        start(block);
    }
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *user) {
    (void)cpu, (void)access;
    struct step *step = user;
    if (!step->accessed || address < step->data_address)
        step->data_address = (uint32_t)address;
    step->accessed = true;
}

static void on_translation(struct block *source) {
    size_t count = qemu_plugin_tb_n_insns(source);
    if (!count)
        return;
    struct translated *block = allocate(sizeof *block + count * sizeof *block->steps);
    block->older = newest;
    block->count = count;
    block->opcodes = allocate(count * sizeof *block->opcodes);
    block->profile = allocate(count * sizeof *block->profile);
    struct step **accessing = block->accessing = allocate((count + 1) * sizeof *accessing);
    newest = block;
    for (size_t i = 0; i < count; i++) {
        struct instruction *instruction = qemu_plugin_tb_get_insn(source, i);
        block->ends_in_trap = is_trap(opcode_of(instruction));
        const uint32_t opcode =
            block->ends_in_trap ? untrapped(opcode_of(instruction)) : opcode_of(instruction);
        struct step *step = &block->steps[i];
        step->instruction = lwc_model_decode(model, qemu_plugin_insn_vaddr(instruction), opcode);
        block->opcodes[i] = opcode;
        block->has_marker |= is_marker(opcode);
        step->accessed = true;
        if (block->ends_in_trap) {
            *accessing++ = step;
        } else if (step->instruction.transfers && is_any_timed) {
            *accessing++ = step;
            qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, READS_AND_WRITES,
                                             step);
        }
    }
    if (is_any_timed && !(block->stretch = lwc_stretch_new(model, block->steps, count)))
        abort();
    qemu_plugin_register_vcpu_tb_exec_cb(source, on_block, NO_REGISTERS, block);
}

int qemu_plugin_install(plugin_id id, const void *info, int argc, char **argv) {
    (void)info;
    const char *model_text = plugin_argument(argc, argv, "model");
    const char *plan_text = plugin_argument(argc, argv, "plan");
    const char *budget_text = plugin_argument(argc, argv, "budget");
    if (!model_text || !plan_text || !*plan_text || !budget_text)
        return 1;
    is_any_timed = plan_text[strspn(plan_text, "c")];
    budget = strtoull(budget_text, NULL, 10);
    if (!(model = lwc_model_new(model_text)) || !(plan = strdup(plan_text)) ||
        !(out = fopen("cycles", "w")))
        return 1;
    watch_translations(id);
    return 0;
}
