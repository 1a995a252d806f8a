/* Instruction costs follow Arm's Technical Reference Manuals; docs/cortex-m.md lists them. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "state.h"

enum { NO_WORD = 1 };

static const struct core cores[] = {
    {"m0plus", ARMV6M, {[SYSTEM] = 3, [CALL] = 2}, 0},
    {"m3",
     ARMV7M,
     {[MULTIPLY_ADD] = 2, [LONG_MULTIPLY] = 4, [LONG_MULTIPLY_ADD] = 6, [DIVIDE] = 4, [SYSTEM] = 2},
     1 << LONG_MULTIPLY | 1 << LONG_MULTIPLY_ADD | 1 << DIVIDE | 1 << SYSTEM},
    {"m4",
     ARMV7EM,
     {[DIVIDE] = 4,
      [SYSTEM] = 2,
      [FLOAT_MOVE_PAIR] = 2,
      [FLOAT_MULTIPLY_ADD] = 3,
      [FLOAT_DIVIDE] = 14},
     1 << DIVIDE | 1 << SYSTEM},
};

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static unsigned flash_data_waits(struct model *model, const struct step *step, uint64_t now) {
    unsigned waits = 0;
    if (step->data_address < FLASH_END)
        for (unsigned i = 0; i < step->instruction.transfers; i++)
            waits += flash_read(&model->flash, step->data_address + 4 * i, now + i + waits);
    return waits;
}

/* Two stages and one bus: nothing overlaps, so waits simply add up. */
static void step_armv6m(struct model *model, const struct step *step, bool taken) {
    const struct decoded *it = &step->instruction;
    uint64_t now = model->totals.cycles;
    for (uint32_t at = it->address; at < it->address + it->size; at += 2)
        if ((at & ~3u) != model->pipeline.word)
            now += flash_fetch(&model->flash, model->pipeline.word = at & ~3u, now);
    now += model->cycles[it->kind];
    if (it->kind >= LOAD)
        now += it->transfers + flash_data_waits(model, step, now);
    /* An instruction that ends a word runs while the next word is being fetched. */
    if (it->kind >= LOAD && step->data_address < FLASH_END && it->address & 2)
        now += model->contention_cycles;
    if (taken) {
        /* What was fetched past the branch is thrown away, but was waited for. */
        now += flash_fetch(&model->flash, (it->address + it->size + 2) & ~3u, now);
        now += it->kind == MULTIPLE ? 2 : 1;
        model->pipeline.word = NO_WORD;
    }
    model->totals.cycles = now;
}

/* Fetching runs ahead of execution, so its waits may be hidden. Returns when `it` can start. */
static uint64_t fetch_armv7m(struct model *model, const struct decoded *it) {
    struct pipeline *pipe = &model->pipeline;
    uint64_t first = pipe->fetches + ((it->address & ~3u) != pipe->word);
    for (uint32_t at = it->address; at < it->address + it->size; at += 2) {
        if ((at & ~3u) == pipe->word)
            continue;
        uint64_t room = pipe->last_use[(++pipe->fetches - model->fetch_ahead_words) % QUEUE_WORDS];
        uint64_t start = later(pipe->bus_free + 1, room) - 1;
        pipe->word = at & ~3u;
        pipe->bus_free = start + 1 + flash_fetch(&model->flash, pipe->word, start);
        pipe->word_ready = pipe->bus_free + 1;
    }
    uint64_t start = later(model->totals.cycles, pipe->word_ready);
    pipe->last_use[first % QUEUE_WORDS] = pipe->last_use[pipe->fetches % QUEUE_WORDS] = start;
    return start;
}

static unsigned access_cycles_armv7m(struct model *model, const struct step *step, uint64_t now) {
    const struct decoded *it = &step->instruction;
    const struct previous *previous = &model->pipeline.previous;
    bool needs_previous = it->address_registers & previous->written;
    unsigned cycles = 1 + it->transfers;
    if (it->kind == TABLE_BRANCH)
        cycles = 3; /* the load, and an addition */
    else if (it->kind == STORE && !it->has_index)
        cycles = 1;
    else if (it->kind <= STORE && !it->may_branch && previous->kind == LOAD && !needs_previous)
        cycles = 1;
    cycles += needs_previous && previous->kind < LOAD;
    if (step->data_address & (it->transfer_bytes - 1))
        cycles += it->transfer_bytes == 4 && step->data_address & 1 ? 2 : 1;
    if (step->data_address >= FLASH_END && previous->kind != LOAD && previous->kind != MULTIPLE)
        cycles += model->ram_cycles;
    return cycles + flash_data_waits(model, step, now);
}

static void step_armv7m(struct model *model, const struct step *step, bool taken) {
    const struct decoded *it = &step->instruction;
    struct pipeline *pipe = &model->pipeline;
    uint64_t now = fetch_armv7m(model, it);
    if (may_be_skipped(it) && !step->accessed)
        now += 1;
    else if (it->kind >= LOAD)
        now += access_cycles_armv7m(model, step, now);
    else if (it->kind != IF_THEN || pipe->previous.kind != DATA || pipe->previous.size != 2)
        now += model->cycles[it->kind];
    pipe->previous = (struct previous){it->written, it->kind, it->size};
    if (taken || (may_be_skipped(it) && !step->accessed))
        pipe->previous = (struct previous){.kind = UNKNOWN};
    if (taken) {
        /* A target that the opcode itself gives is known a cycle sooner, and one that a single load
         * or a table gives a cycle later. */
        const bool is_loaded = it->kind == LOAD || it->kind == TABLE_BRANCH;
        unsigned refill = it->kind <= CALL ? model->branch_cycles - 1 : 2 + is_loaded;
        pipe->bus_free = later(pipe->bus_free, now + refill - 2);
        pipe->word = NO_WORD;
    }
    model->totals.cycles = now;
}

size_t lwc_model_run(struct model *model, const struct step *steps, size_t count,
                     uint32_t next_address) {
    struct pipeline *pipe = &model->pipeline;
    for (size_t i = 0; i < count; i++) {
        const struct decoded *it = &steps[i].instruction;
        if (it->kind == UNKNOWN)
            return i;
        /* An unconditional branch to the very next instruction is taken all the same. */
        bool taken = it->may_branch && ((it->kind != BRANCH_IF && !pipe->conditional_left) ||
                                        (i + 1 == count && next_address != it->address + it->size));
        pipe->conditional_left += it->conditional_count - (pipe->conditional_left > 0);
        if (model->core->architecture == ARMV6M)
            step_armv6m(model, &steps[i], taken);
        else
            step_armv7m(model, &steps[i], taken);
        model->totals.instructions++;
        model->totals.estimated += model->core->estimated_kinds >> it->kind & 1;
    }
    return count;
}

/* The clock starts here, so that the first fetch can have been made before it. */
enum { FIRST_CYCLE = 2 };

void lwc_model_begin(struct model *model) {
    model->totals = (struct totals){.cycles = FIRST_CYCLE};
    model->pipeline = (struct pipeline){.word = NO_WORD};
    model->flash.prefetched_at = model->flash.busy_until = 0;
}

void lwc_model_reset(struct model *model) {
    model->flash = (struct flash){.settings = model->flash.settings};
    lwc_model_begin(model);
}

struct totals lwc_model_totals(const struct model *model) {
    struct totals totals = model->totals;
    totals.cycles -= FIRST_CYCLE;
    return totals;
}

struct decoded lwc_model_decode(const struct model *model, uint32_t address, uint32_t opcode) {
    return lwc_decode(model->core->architecture, address, opcode);
}

static bool set(struct model *model, const char *name, const char *text) {
    if (strcmp(name, "core") == 0) {
        for (size_t i = 0; i < sizeof cores / sizeof *cores; i++)
            if (strcmp(text, cores[i].name) == 0)
                return (model->core = &cores[i]);
        return false;
    }
    struct flash_settings *flash = &model->flash.settings;
    const struct {
        const char *name;
        uint32_t *value, least, most;
        bool is_power_of_two;
    } numbers[] = {
        {"multiply_cycles", &model->multiply_cycles, 1, 32, false},
        {"fetch_ahead_words", &model->fetch_ahead_words, 1, QUEUE_WORDS - 1, false},
        {"branch_cycles", &model->branch_cycles, 2, 3, false},
        {"ram_cycles", &model->ram_cycles, 0, 64, false},
        {"contention_cycles", &model->contention_cycles, 0, 64, false},
        {"line_bytes", &flash->line_bytes, 4, 256, true},
        {"miss_cycles", &flash->miss_cycles, 0, 64, false},
        {"data_cycles", &flash->data_cycles, 0, 64, false},
        {"cache_lines", &flash->cache_lines, 1, MOST_CACHE_LINES, true},
        {"cache_holds_data", &flash->cache_holds_data, 0, 1, false},
        {"prefetch_cycles", &flash->prefetch_cycles, 0, 64, false},
        {"idle_cycles", &flash->idle_cycles, 0, 64, false},
    };
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (strcmp(name, numbers[i].name) == 0) {
            *numbers[i].value = value;
            return !*end && value >= numbers[i].least && value <= numbers[i].most &&
                   !(numbers[i].is_power_of_two && (value & (value - 1)));
        }
    return false;
}

struct model *lwc_model_new(const char *settings) {
    struct model *model = calloc(1, sizeof *model);
    if (!model)
        return NULL;
    model->multiply_cycles = 1;
    model->fetch_ahead_words = 3;
    model->branch_cycles = 2;
    char name[32], value[32];
    for (int used; sscanf(settings, " %31[^= ]=%31s%n", name, value, &used) == 2; settings += used)
        if (!set(model, name, value))
            break;
    if (settings[strspn(settings, " ")] || !model->core) {
        free(model);
        return NULL;
    }
    for (enum kind kind = UNKNOWN; kind < KIND_COUNT; kind++)
        model->cycles[kind] = model->core->cycles[kind] ? model->core->cycles[kind] : 1;
    model->cycles[MULTIPLY] = model->multiply_cycles;
    lwc_model_reset(model);
    return model;
}
