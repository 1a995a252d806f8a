/* The driver on a bare Cortex-M, and the system calls that newlib expects there. */
#include "port.h"

#include <reent.h>
#include <stdio.h>
#include <stdlib.h>

#include "bare.h"
#include "buffers.h"
#include "handlers.h"
#include "semihosting.h"

/* Flushed only if the implementation has brought stdio into the image. */
#pragma weak fflush

extern uint8_t lwc_arena[], lwc_data_start[], lwc_bss_end[], lwc_heap_start[], lwc_heap_end[];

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

static uint8_t printed[80];
static size_t printed_bytes;

int main(void) {
    REQUESTS->file = HOST_OPEN("requests", MODE_READ);
    REPLIES->file = HOST_OPEN("replies", MODE_APPEND);
    REQUESTS->taken = REQUESTS->filled = REPLIES->filled = 0;
    lwc_serve();
    semihost(SYS_CLOSE, REQUESTS->file, 0, 0);
    semihost(SYS_CLOSE, REPLIES->file, 0, 0);
    return 0;
}

/* Not memcpy: an implementation may bring its own. */
static void copy(uint8_t *to, const uint8_t *from, size_t count) {
    for (const uint8_t *const end = from + count; from < end;)
        *to++ = *from++;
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
        copy(to, queue->bytes + queue->taken, part);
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
        copy(REPLIES->bytes + REPLIES->filled, bytes, count);
        REPLIES->filled += count;
    }
}

void lwc_port_flush(void) {
    if (REPLIES->filled)
        semihost(SYS_WRITE, REPLIES->file, (uintptr_t)REPLIES->bytes, REPLIES->filled);
    REPLIES->filled = 0;
}

uint32_t lwc_port_state_fingerprint(void) {
    return lwc_fingerprint(lwc_data_start, (size_t)(lwc_bss_end - lwc_data_start));
}

uint8_t *lwc_port_slot(enum buffer_id id) {
    return lwc_arena + id * PORT_SLOT_STRIDE + PORT_SLOT_GAP;
}

size_t lwc_port_take_printed(uint8_t *text, size_t capacity) {
    if (fflush)
        fflush(stdout);
    size_t count = printed_bytes < capacity ? printed_bytes : capacity;
    for (size_t i = 0; i < count; i++)
        text[i] = printed[i];
    printed_bytes = 0;
    return count;
}

void *lwc_port_allocate(size_t bytes) {
    return _malloc_r(_REENT, bytes);
}

void lwc_port_release(void *block) {
    _free_r(_REENT, block);
}

int _write(int file, const char *text, int count) {
    (void)file;
    for (int i = 0; i < count && printed_bytes < sizeof printed; i++)
        printed[printed_bytes++] = (uint8_t)text[i];
    return count;
}

/* Few implementations look at what malloc returns, so running out is reported here. */
void *_sbrk(ptrdiff_t increment) {
    static uint8_t *end = lwc_heap_start;
    if (increment > lwc_heap_end - end)
        lwc_stop((struct fault){.cause = HEAP_EXHAUSTED});
    end += increment;
    return end - increment;
}

#define CALLER CALL_AT(__builtin_return_address(0))

void _exit(int status) {
    lwc_stop((struct fault){.cause = CALLED_EXIT, .detail = (uint32_t)status, .frames = {CALLER}});
}

/* This and __assert_func stand in for newlib's, which would hide the line that has called them. */
__attribute__((weak)) void exit(int status) {
    lwc_stop((struct fault){.cause = CALLED_EXIT, .detail = (uint32_t)status, .frames = {CALLER}});
}

void abort(void) {
    lwc_stop((struct fault){.cause = CALLED_ABORT, .frames = {CALLER}});
}

__attribute__((weak)) void __assert_func(const char *file, int line, const char *function,
                                         const char *condition) {
    (void)file, (void)line, (void)function, (void)condition;
    lwc_stop((struct fault){.cause = CALLED_ABORT, .frames = {CALLER}});
}
