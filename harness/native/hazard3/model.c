/* Hazard3 as the RP2350 has it, a cycle at a time; docs/risc-v.md lists the rules.
 *
 * Most instructions take one cycle. What else there is comes from fetching, which runs ahead by
 * whole words and follows the one loop that it remembers, so that is followed here too. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

enum { QUEUE_WORDS = 2, DECODER_HALFWORDS = 3, DIVIDE_CYCLES = 18 };

/* The useful part of a word of code. A bit of `predicted` marks each halfword of a branch that
 * fetching has taken. */
struct parcel {
    uint8_t halfwords, predicted;
};

/* The last branch that was taken backwards, until it is predicted and not taken. */
struct loop {
    uint32_t branch, end, target;
    bool is_known;
};

struct model {
    struct totals totals;
    struct loop loop;
    uint32_t fetch_address; /* odd in halfwords only at the start of a loop */
    bool is_within_branch;  /* the last word fetched held the first half of the loop's */
    struct parcel arriving, queue[QUEUE_WORDS], decoder;
    unsigned queued;
    uint32_t being_loaded; /* a bit for the register */
};

static struct parcel fetch(struct model *model) {
    const struct loop *loop = &model->loop;
    const uint32_t start = model->fetch_address, word_end = (start | 3) + 1;
    const bool has_start = loop->is_known && start <= loop->branch && loop->branch < word_end;
    const bool has_end = model->is_within_branch || (has_start && loop->end <= word_end);
    const unsigned halfwords = ((has_end ? loop->end : word_end) - start) / 2;
    const unsigned before = has_start ? (loop->branch - start) / 2 : has_end ? 0 : halfwords;
    model->is_within_branch = has_start && !has_end;
    model->fetch_address = has_end ? loop->target : word_end;
    return (struct parcel){halfwords, (1u << halfwords) - (1u << before)};
}

/* One cycle, in which so many halfwords of code are executed. */
static inline void advance(struct model *model, unsigned used) {
    struct parcel *const decoder = &model->decoder, *const queue = model->queue;
    const bool may_fetch = model->queued + (model->arriving.halfwords > 0) < QUEUE_WORDS;
    decoder->halfwords -= used;
    decoder->predicted >>= used;
    if (model->arriving.halfwords)
        queue[model->queued++] = model->arriving;
    if (model->queued && decoder->halfwords + queue[0].halfwords <= DECODER_HALFWORDS) {
        decoder->predicted |= queue[0].predicted << decoder->halfwords;
        decoder->halfwords += queue[0].halfwords;
        queue[0] = queue[1];
        model->queued--;
    }
    model->arriving = may_fetch ? fetch(model) : (struct parcel){0, 0};
    model->being_loaded = 0;
    model->totals.cycles++;
}

/* The target's word is asked for at once, and so is never looked at for the loop's branch. */
static void jump(struct model *model, uint32_t target) {
    model->decoder = (struct parcel){0, 0};
    model->queued = 0;
    model->arriving = (struct parcel){target & 2 ? 1 : 2, 0};
    model->fetch_address = (target | 3) + 1;
    model->is_within_branch = false;
    model->totals.cycles++;
    advance(model, 0);
}

static void branch(struct model *model, const struct decoded *it, uint32_t next_address) {
    const uint32_t end = it->address + it->size;
    const bool is_taken = next_address != end, is_predicted = model->decoder.predicted & 1;
    if (is_taken == is_predicted) {
        advance(model, it->size / 2);
        return;
    }
    if (is_predicted)
        model->loop.is_known = false;
    else if (next_address < it->address)
        model->loop = (struct loop){it->address, end, next_address, true};
    jump(model, next_address);
}

/* A call begins in straight code, with its first instruction at hand. */
static void fill_pipeline(struct model *model, const struct decoded *first) {
    jump(model, first->address);
    for (unsigned cycle = 0; cycle < 2; cycle++)
        advance(model, 0);
    model->totals.cycles = 0;
}

size_t lwc_model_run(struct model *model, const struct step *steps, size_t count,
                     uint32_t next_address) {
    if (count && !model->totals.instructions)
        fill_pipeline(model, &steps->instruction);
    for (size_t i = 0; i < count; i++) {
        const struct decoded *it = &steps[i].instruction;
        const uint32_t next = i + 1 < count ? it->address + it->size : next_address;
        if (it->kind == UNKNOWN)
            return i;
        while (model->decoder.halfwords < it->size / 2 || it->awaited & model->being_loaded)
            advance(model, 0);
        for (unsigned cycle = 1; it->kind >= DIVIDE && cycle < DIVIDE_CYCLES; cycle++)
            advance(model, 0);
        if (it->kind == JUMP)
            jump(model, next);
        else if (it->kind == BRANCH)
            branch(model, it, next);
        else
            advance(model, it->size / 2);
        model->being_loaded = 1u << it->loaded;
        model->totals.instructions++;
        model->totals.estimated += it->kind == SIGNED_DIVIDE;
    }
    return count;
}

void lwc_model_begin(struct model *model) {
    memset(model, 0, sizeof *model);
}

void lwc_model_reset(struct model *model) {
    lwc_model_begin(model);
}

struct totals lwc_model_totals(const struct model *model) {
    return model->totals;
}

struct decoded lwc_model_decode(const struct model *model, uint32_t address, uint32_t opcode) {
    (void)model;
    return lwc_decode(address, opcode);
}

struct model *lwc_model_new(const char *settings) {
    return strcmp(settings, "core=hazard3") == 0 ? calloc(1, sizeof(struct model)) : NULL;
}
