/* What a stretch costs, and the situation that it leaves, follow from the situation before, the
 * kinds of its accesses, whether it branches at its end, and which of its lines a large cache
 * lacks. All of these are compared exactly; there is no guessing. */
#include "stretch.h"

#include <stdlib.h>
#include <string.h>

#include "state.h"

enum { SMALL_CACHE_LINES = 8, MOST_SITUATIONS = 1 << 15, OUTCOMES = 8 };

/* A stretch that keeps meeting something new is left to the model for a while. */
enum { MOST_CREDIT = 32, RUNS_LEFT_ALONE = 512 };

/* The pipeline and the flash interface, with times counted from the present. It has no padding. */
struct situation {
    uint32_t written, kind, size, conditional_left, word;
    int32_t word_ready, bus_free, last_use[QUEUE_WORDS], prefetched_at, busy_until;
    uint32_t code_line, prefetched_line, data_word, small_cache[SMALL_CACHE_LINES];
};

/* Situations go by their place in this table, where 0 is none. */
static struct situation situations[MOST_SITUATIONS];
static uint16_t by_hash[2 * MOST_SITUATIONS], situation_count;

static uint16_t present;
static bool is_model_behind; /* then only `present` is right */

struct outcome {
    uint32_t circumstances; /* the situation before, and above it whether it branches */
    uint32_t cycles;
    uint64_t absent_lines;
    uint16_t after;
};

struct access {
    const struct step *step;
    uint32_t ram_mask, flash_mask; /* the bits of an address that matter */
    uint32_t kind;                 /* as it was for all the outcomes */
};

struct stretch {
    const struct step *steps;
    uint32_t count, estimated, end;
    uint32_t first_line, lines; /* in a large cache */
    int32_t credit;
    uint32_t runs_left_alone, recorded, access_count;
    bool is_predictable;
    struct outcome outcomes[OUTCOMES];
    struct access accesses[];
};

static bool has_small_cache(const struct model *model) {
    return model->flash.settings.cache_lines <= SMALL_CACHE_LINES;
}

static struct situation situation_of(const struct model *model) {
    const struct pipeline *pipe = &model->pipeline;
    const struct flash *flash = &model->flash;
    int64_t now = (int64_t)model->totals.cycles;
    struct situation it = {.written = pipe->previous.written,
                           .kind = pipe->previous.kind,
                           .size = pipe->previous.size,
                           .conditional_left = pipe->conditional_left,
                           .word = pipe->word,
                           .code_line = flash->code_line,
                           .prefetched_line = flash->prefetched_line,
                           .data_word = flash->data_word};
    if (model->core->architecture != ARMV6M) {
        it.word_ready = (int32_t)(pipe->word_ready - now);
        it.bus_free = (int32_t)(pipe->bus_free - now);
        for (unsigned age = 0; age < QUEUE_WORDS; age++)
            it.last_use[age] = (int32_t)(pipe->last_use[(pipe->fetches - age) % QUEUE_WORDS] - now);
    }
    /* No fetch starts before the bus is free, so all times before that are alike. */
    int64_t long_ago = (it.bus_free < 0 ? it.bus_free : 0) - 1;
    int64_t prefetched_at = (int64_t)flash->prefetched_at - now;
    int64_t busy_until = (int64_t)flash->busy_until - now;
    it.prefetched_at = (int32_t)(prefetched_at > long_ago ? prefetched_at : long_ago);
    it.busy_until = (int32_t)(busy_until > long_ago ? busy_until : long_ago);
    if (has_small_cache(model))
        memcpy(it.small_cache, flash->cache, sizeof it.small_cache);
    return it;
}

static void restore(struct model *model, const struct situation *it) {
    struct pipeline *pipe = &model->pipeline;
    struct flash *flash = &model->flash;
    uint64_t now = model->totals.cycles;
    *pipe = (struct pipeline){.previous = {it->written, it->kind, it->size},
                              .conditional_left = it->conditional_left,
                              .word = it->word,
                              .word_ready = now + it->word_ready,
                              .bus_free = now + it->bus_free};
    for (unsigned age = 0; age < QUEUE_WORDS; age++)
        pipe->last_use[(pipe->fetches - age) % QUEUE_WORDS] = now + it->last_use[age];
    flash->prefetched_at = now + it->prefetched_at;
    flash->busy_until = now + it->busy_until;
    flash->code_line = it->code_line;
    flash->prefetched_line = it->prefetched_line;
    flash->data_word = it->data_word;
    if (has_small_cache(model))
        memcpy(flash->cache, it->small_cache, sizeof it->small_cache);
}

/* The number of the model's situation; 0 if it is new and the table is full. */
static uint16_t recognise(const struct model *model) {
    struct situation it = situation_of(model);
    uint32_t words[sizeof it / sizeof(uint32_t)], sum = 0;
    memcpy(words, &it, sizeof it);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        sum = sum * 33 + words[i];
    uint16_t slot = (uint16_t)(sum * 0x9E3779B1u >> 16); /* 2^32 over the golden ratio */
    while (by_hash[slot] && memcmp(&situations[by_hash[slot]], &it, sizeof it) != 0)
        slot++;
    if (!by_hash[slot] && situation_count + 1 < MOST_SITUATIONS)
        situations[by_hash[slot] = ++situation_count] = it;
    return by_hash[slot];
}

void lwc_stretch_settle(struct model *model) {
    if (is_model_behind)
        restore(model, &situations[present]);
    is_model_behind = false;
    present = 0;
}

/* A large cache is no part of a situation. That is right if the stretch changes it in only one way:
 * its own lines, no two of which share a place, are there afterwards. */
static bool find_lines(const struct model *model, struct stretch *stretch) {
    const struct flash_settings *settings = &model->flash.settings;
    if (!settings->line_bytes || has_small_cache(model))
        return true;
    stretch->first_line = line_of(stretch->steps->instruction.address, settings->line_bytes);
    stretch->lines = line_of(stretch->end - 1, settings->line_bytes) - stretch->first_line + 1;
    return model->core->architecture != ARMV6M && !settings->cache_holds_data &&
           stretch->end <= FLASH_END && stretch->lines <= settings->cache_lines &&
           stretch->lines <= 64;
}

static uint32_t *place_of(struct flash *flash, uint32_t line) {
    return &flash->cache[line & (flash->settings.cache_lines - 1)];
}

static uint64_t absent_lines(struct flash *flash, const struct stretch *stretch) {
    uint64_t absent = 0;
    for (uint32_t i = 0, line = stretch->first_line; i < stretch->lines; i++, line++)
        absent |= (uint64_t)(*place_of(flash, line) != line) << i;
    return absent;
}

struct stretch *lwc_stretch_new(const struct model *model, const struct step *steps, size_t count) {
    const struct flash_settings *settings = &model->flash.settings;
    bool keeps_data =
        settings->line_bytes && (!settings->cache_lines || settings->cache_holds_data);
    size_t accesses = 0;
    for (size_t i = 0; i < count; i++)
        accesses += may_be_skipped(&steps[i].instruction);
    struct stretch *stretch = calloc(1, sizeof *stretch + accesses * sizeof *stretch->accesses);
    if (!stretch)
        return NULL;
    stretch->steps = steps;
    stretch->count = (uint32_t)count;
    stretch->credit = MOST_CREDIT;
    for (const struct step *step = steps; step < steps + count; step++) {
        const struct decoded *it = &step->instruction;
        uint32_t alignment = it->transfer_bytes - 1u;
        if (may_be_skipped(it))
            stretch->accesses[stretch->access_count++] =
                (struct access){step, alignment, keeps_data ? UINT32_MAX : alignment, 0};
        stretch->estimated += model->core->estimated_kinds >> it->kind & 1;
        stretch->end = it->address + it->size;
    }
    stretch->is_predictable = count && find_lines(model, stretch);
    return stretch;
}

static void forget_if_accesses_differ(struct stretch *stretch) {
    enum { IN_RAM = FLASH_END, ACCESSED = FLASH_END << 1 };
    for (uint32_t i = 0; i < stretch->access_count; i++) {
        struct access *access = &stretch->accesses[i];
        uint32_t address = access->step->data_address;
        uint32_t kind = address < FLASH_END ? address & access->flash_mask
                                            : (address & access->ram_mask) | IN_RAM;
        kind |= access->step->accessed * ACCESSED;
        if (kind != access->kind) {
            access->kind = kind;
            stretch->recorded = 0;
        }
    }
}

static size_t run_in_model(struct model *model, struct stretch *stretch, uint32_t next_address) {
    lwc_stretch_settle(model);
    return lwc_model_run(model, stretch->steps, stretch->count, next_address);
}

__attribute__((noinline)) static size_t record(struct model *model, struct stretch *stretch,
                                               uint32_t next_address, struct outcome outcome) {
    uint64_t start = model->totals.cycles;
    bool is_known = present;
    size_t charged = run_in_model(model, stretch, next_address);
    outcome.cycles = (uint32_t)(model->totals.cycles - start);
    outcome.after = present = recognise(model);
    if (is_known && present && charged == stretch->count)
        stretch->outcomes[stretch->recorded++ % OUTCOMES] = outcome;
    if (--stretch->credit < 0) {
        stretch->credit = MOST_CREDIT / 2;
        stretch->runs_left_alone = RUNS_LEFT_ALONE;
    }
    return charged;
}

static void repeat(struct model *model, struct stretch *stretch, const struct outcome *outcome) {
    for (uint64_t absent = outcome->absent_lines; absent; absent &= absent - 1) {
        uint32_t line = stretch->first_line + __builtin_ctzll(absent);
        *place_of(&model->flash, line) = line;
    }
    model->totals.cycles += outcome->cycles;
    model->totals.instructions += stretch->count;
    model->totals.estimated += stretch->estimated;
    present = outcome->after;
    is_model_behind = true;
    stretch->credit += stretch->credit < MOST_CREDIT;
}

size_t lwc_stretch_run(struct model *model, struct stretch *stretch, uint32_t next_address) {
    if (!stretch->is_predictable || stretch->runs_left_alone) {
        stretch->runs_left_alone -= stretch->is_predictable;
        return run_in_model(model, stretch, next_address);
    }
    if (!present)
        present = recognise(model);
    forget_if_accesses_differ(stretch);
    struct outcome wanted = {.circumstances = present | (next_address != stretch->end) << 16,
                             .absent_lines = absent_lines(&model->flash, stretch)};
    for (uint32_t i = 0; i < OUTCOMES && i < stretch->recorded; i++) {
        const struct outcome *outcome = &stretch->outcomes[i];
        if (outcome->circumstances == wanted.circumstances &&
            outcome->absent_lines == wanted.absent_lines) {
            repeat(model, stretch, outcome);
            return stretch->count;
        }
    }
    return record(model, stretch, next_address, wanted);
}
