/* The wire format between the harness and the driver; lwcbench/operations/wire.py is its twin.
 * Every processor that the driver runs on is little-endian, so structs are sent as they are. */
#ifndef LWC_PROTOCOL_H
#define LWC_PROTOCOL_H

#include <stdint.h>

/* To VERIFY, the data is the tag, and the message takes the place of the AD. */
enum function { ENCRYPT, DECRYPT, HASH, XOF, CXOF, AUTH, VERIFY };

enum buffer_id { KEY, NONCE, NSEC, AD, INPUT, OUTPUT, LENGTH, BUFFER_COUNT };

enum side { BEFORE, INSIDE, AFTER, SIDE_COUNT };

#define HEAP_DAMAGE (UINT32_C(1) << 31)
#define STATE_CHANGED (UINT32_C(1) << 30)
#define KEPT_DESCRIPTOR (UINT32_C(1) << 29)
#define ALLOCATION_FAILED (UINT32_C(1) << 28)

/* How the function is called. Only the host has the ways after the second. */
enum way { SINGLE, STEPS, BATCH, HUGE_DATA, HUGE_AD };

/* What is looked into besides the result. */
enum inquiry { NOTHING, SECRET_USES, WORK, STATE, RANDOM_BYTES };

/* Any greater number seeds the masks, and 0 leaves that to the driver. */
enum masks { ZERO_MASKS = 1, ONE_MASKS };

enum option {
    IN_PLACE = 1,
    NULL_IF_EMPTY = 2,
    READ_ONLY = 4,
    FENCE_BEFORE = 8,
    FENCE_AFTER = 16,
    MEASURE_STACK = 32,
    MARK_SECRETS = 64,
    MARK_BYTE = 128,
    UNGUARDED = 256,
    INTERRUPTED = 512,
    WATCH_STATICS = 1024,
    NO_RESOURCES = 2048,
    JUNK_IN_SHARES = 4096,
    DRAW_TWICE = 8192,
};

/* Followed by key, nonce, nsec (to encrypt), AD and data. `count` is of calls in a row, of the
 * items of a batch, or of the mebibytes of zeros that stand before a huge input. `parameter` is the
 * marked byte, the most interrupts, or what to do with a huge input. */
struct request {
    uint8_t function, junk;
    uint16_t options;
    uint8_t shifts[LENGTH];
    uint8_t inquiry, tight_output, swapped;
    uint8_t upper, lower; /* in place, this output lies over this input */
    uint8_t never_null;   /* a bit for each buffer */
    uint32_t data_bytes, ad_bytes, stack_window, count, parameter, interrupt_gap, way;
    union {
        uint32_t output_bytes; /* that an XOF is asked for */
        uint32_t masks;
    };
};

/* Followed by output, nsec and printed text. */
struct reply {
    char magic[4];
    int32_t code;
    uint32_t length_low, length_high;
    uint32_t index;
    uint32_t damage;   /* bit SIDE_COUNT * buffer + side: those bytes were changed; or a flag */
    uint32_t breaches; /* a bit for each of the caller's modes, and then registers, that changed */
    uint32_t stack_bytes, heap_peak_bytes, heap_kept_bytes;
    uint32_t code_address; /* of the last interrupt, or of the first write to static data */
    uint32_t data_address; /* of that write */
    uint32_t count;        /* of interrupts, of random bytes, or of those that a write spans */
    uint32_t cycles;       /* where the processor counts them itself */
    uint32_t output_bytes, nsec_bytes, printed_bytes;
};

enum { FAULT_FRAMES = 6 };

/* Goes to a file of its own, since the call that did not return may have damaged anything. */
struct fault {
    uint32_t cause; /* in the port's own numbering */
    uint32_t detail;
    uint32_t address;
    uint32_t opcode; /* the first bytes of the faulting instruction, where they can be read */
    uint32_t frames[FAULT_FRAMES]; /* that instruction, and the calls that led to it; else 0 */
};

#endif
