/* Does for an emulated processor what unmapped pages and memcheck do on the host. Include it in one
 * file of a program that sees every instruction and access; observers/watch.py reads it.
 *
 * For each call, even one that does not return, it writes one line to the file "watched":
 *   how the trace first differs from the previous call's (`enum difference`), the address of that
 *   instruction and of the last call before it; then a range for reads and one for writes, of each
 *   of the driver's slots and of the implementation's static data.
 * A range is the lowest offset and one past the highest, and the instructions that reached these.
 * An untouched one is all zeros. */
#ifndef LWC_WATCH_H
#define LWC_WATCH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SLOTS = 7, MOST_EVENTS = 1 << 26 };

/* The first three are also the kinds of event, in an event's lowest bits. */
enum difference { BRANCH_TAKEN, ADDRESS_USED, OPERAND_GIVEN, SAME, TOO_LONG };

/* The slots lie `stride` apart from `arena` on. */
struct layout {
    uint64_t arena, stride, statics, static_bytes;
};

struct range {
    uint32_t low, high, low_by, high_by;
};

static struct {
    FILE *out;
    struct layout layout;
    bool in_call;
    struct range ranges[SLOTS + 1][2];

    uint32_t *trace; /* the previous call's events, overwritten by this call's as it goes */
    size_t previous_events, events, most_events;
    uint32_t pc, last_call, differs_at, differs_after_call;
    enum difference difference;
} watch;

static inline void watch_record(enum difference kind, uint32_t value) {
    if (watch.events == watch.most_events)
        return;
    const uint32_t event = value << 2 | kind;
    uint32_t *previous = &watch.trace[watch.events];
    const bool is_new = watch.events++ >= watch.previous_events;
    if ((is_new || *previous != event) && watch.difference == SAME) {
        watch.difference = !is_new && (*previous & 3) == kind ? kind : BRANCH_TAKEN;
        watch.differs_at = watch.pc;
        watch.differs_after_call = watch.last_call;
    }
    *previous = event;
}

static inline bool watch_is_full(void) {
    return watch.events == watch.most_events;
}

/* Where the last instruction has led, if what runs there is not watched. */
static inline void watch_destination(uint32_t address) {
    watch_record(BRANCH_TAKEN, address);
}

static inline void watch_instruction(uint32_t address) {
    if (watch.in_call) {
        watch_record(BRANCH_TAKEN, address);
        watch.pc = address;
    }
}

/* One byte that the time of the last instruction depends on. */
static inline void watch_operand(uint8_t byte) {
    watch_record(OPERAND_GIVEN, byte);
}

static inline void watch_extend(struct range *range, uint32_t low, unsigned bytes, uint32_t by) {
    if (!range->high || low < range->low) {
        range->low = low;
        range->low_by = by;
    }
    if (low + bytes > range->high) {
        range->high = low + bytes;
        range->high_by = by;
    }
}

static inline void watch_access(uint64_t address, unsigned bytes, bool is_write, uint32_t by) {
    if (!watch.in_call)
        return;
    watch.pc = by;
    watch_record(ADDRESS_USED, (uint32_t)address);
    const struct layout *layout = &watch.layout;
    const uint64_t offset = address - layout->arena;
    if (offset < SLOTS * layout->stride) {
        const uint32_t slot = (uint32_t)offset / (uint32_t)layout->stride;
        watch_extend(&watch.ranges[slot][is_write], (uint32_t)(offset - slot * layout->stride),
                     bytes, by);
    } else if (address - layout->statics < layout->static_bytes) {
        watch_extend(&watch.ranges[SLOTS][is_write], (uint32_t)address, bytes, by);
    }
}

static inline void watch_call_begins(void) {
    watch.in_call = true;
    watch.previous_events = watch.events;
    watch.events = 0;
    watch.difference = SAME;
    memset(watch.ranges, 0, sizeof watch.ranges);
}

static inline void watch_call_ended(void) {
    if (!watch.in_call)
        return;
    watch.in_call = false;
    if (watch.difference == SAME && watch.trace && watch_is_full())
        watch.difference = TOO_LONG;
    fprintf(watch.out, "%u %u %u", watch.difference, watch.differs_at, watch.differs_after_call);
    for (int slot = 0; slot <= SLOTS; slot++)
        for (int is_write = 0; is_write < 2; is_write++) {
            const struct range *range = &watch.ranges[slot][is_write];
            fprintf(watch.out, " %u %u %u %u", range->low, range->high, range->low_by,
                    range->high_by);
        }
    fputc('\n', watch.out);
    fflush(watch.out);
}

/* With no events, it does not trace. False if it cannot start. */
static inline bool watch_start(struct layout layout, size_t most_events) {
    watch.layout = layout;
    watch.most_events = most_events;
    watch.out = fopen("watched", "a");
    watch.trace = most_events ? calloc(most_events, sizeof *watch.trace) : NULL;
    return watch.out && (watch.trace || !most_events) && atexit(watch_call_ended) == 0;
}

#endif
