/* The transport under an emulator: the files of lwcbench/targets/server.py, by semihosting. */
#include "firmware.h"
#include "semihosting.h"

extern uint8_t lwc_arena[];

/* Leaving the emulator costs as much as thousands of instructions, so small transfers are gathered.
 * That is done beyond the slots, where it takes none of the part's RAM. */
struct queue {
    uint32_t file;
    size_t taken, filled;
    uint8_t bytes[16 << 10];
};
#define REQUESTS ((struct queue *)(lwc_arena + BUFFER_COUNT * PORT_SLOT_STRIDE))
#define REPLIES (REQUESTS + 1)
enum { MOST_GATHERED_BYTES = 1024 };

/* As in driver/sessions.h, but a session ends in a reset where that one forks. */
static bool pass_word(uint32_t pipe, uint32_t operation, uint32_t bytes) {
    uint32_t word = 0;
    const bool is_passed = semihost(operation, pipe, (uintptr_t)&word, bytes) == 0;
    semihost(SYS_CLOSE, pipe, 0, 0);
    return is_passed;
}

void lwc_start(void) {
    const uint32_t go = HOST_OPEN("go", MODE_READ), code = lwc_code_sum();
    const bool has_sessions = go != UINT32_MAX;
    if (has_sessions && !pass_word(go, SYS_READ, 1))
        host_exit(0);
    REQUESTS->file = HOST_OPEN("requests", MODE_READ);
    REPLIES->file = HOST_OPEN("replies", MODE_APPEND);
    REQUESTS->taken = REQUESTS->filled = REPLIES->filled = 0;
    lwc_run_program();
    semihost(SYS_CLOSE, REQUESTS->file, 0, 0);
    semihost(SYS_CLOSE, REPLIES->file, 0, 0);
    if (!has_sessions || lwc_code_sum() != code ||
        !pass_word(HOST_OPEN("done", MODE_APPEND), SYS_WRITE, sizeof(uint32_t)))
        host_exit(0);
    /* Not the processor's own reset, after which the emulator would translate all code again. */
    lwc_clear_and_restart();
}

void lwc_stop(struct fault fault) {
    semihost(SYS_WRITE, HOST_OPEN("fault", MODE_APPEND), (uintptr_t)&fault, sizeof fault);
    host_exit(1);
}

bool lwc_port_read(void *bytes, size_t count) {
    struct queue *const queue = REQUESTS;
    for (uint8_t *to = bytes; count;) {
        size_t part = queue->filled - queue->taken;
        if (!part && count > MOST_GATHERED_BYTES)
            return semihost(SYS_READ, queue->file, (uintptr_t)to, count) == 0;
        if (!part) {
            const size_t room = sizeof queue->bytes;
            part = room - semihost(SYS_READ, queue->file, (uintptr_t)queue->bytes, room);
            if (!part || part > room)
                return false;
            queue->taken = 0;
            queue->filled = part;
        }
        part = part < count ? part : count;
        copy_bytes(to, queue->bytes + queue->taken, part);
        queue->taken += part;
        to += part;
        count -= part;
    }
    return true;
}

void lwc_port_write(const void *bytes, size_t count) {
    if (count > MOST_GATHERED_BYTES) {
        lwc_port_flush();
        semihost(SYS_WRITE, REPLIES->file, (uintptr_t)bytes, count);
    } else {
        copy_bytes(REPLIES->bytes + REPLIES->filled, bytes, count);
        REPLIES->filled += count;
    }
}

void lwc_port_flush(void) {
    if (REPLIES->filled)
        semihost(SYS_WRITE, REPLIES->file, (uintptr_t)REPLIES->bytes, REPLIES->filled);
    REPLIES->filled = 0;
}
