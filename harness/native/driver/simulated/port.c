/* The driver on an 8- or 16-bit processor under native/simulator/monitor.c, which has loaded all
 * variables with their first values. */
#include "port.h"

#include <stdlib.h>

#include "bare.h"
#include "buffers.h"

#define MAILBOX(type, address) (*(volatile type *)(address))

extern uint8_t lwc_ram_start[], lwc_heap_start[];
extern void (*lwc_constructors_start[])(void), (*lwc_constructors_end[])(void);

static uint8_t arena[BUFFER_COUNT][PORT_SLOT_BYTES] __attribute__((section(".bss.lwc_arena")));
static uint8_t printed[80];
static size_t printed_bytes;

/* In line, so that the last call before a stop is the implementation's. */
__attribute__((always_inline)) static inline void command(uint8_t which, uint16_t first,
                                                          uint16_t second) {
    __asm__ volatile("" ::: "memory");
    MAILBOX(uint16_t, MAILBOX_FIRST) = first;
    MAILBOX(uint16_t, MAILBOX_SECOND) = second;
    MAILBOX(uint8_t, MAILBOX_COMMAND) = which;
    __asm__ volatile("" ::: "memory");
}

/* start.S comes here once there is a stack. */
void lwc_main(void) {
    for (void (**construct)(void) = lwc_constructors_start; construct < lwc_constructors_end;
         construct++)
        (*construct)();
    lwc_serve();
}

bool lwc_port_read(void *bytes, size_t count) {
    command(COMMAND_READ, (uintptr_t)bytes, count);
    return MAILBOX(uint8_t, MAILBOX_SUCCEEDED);
}

void lwc_port_write(const void *bytes, size_t count) {
    command(COMMAND_WRITE, (uintptr_t)bytes, count);
}

void lwc_port_flush(void) {
    command(COMMAND_FLUSH, 0, 0);
}

uint8_t *lwc_port_slot(enum buffer_id id) {
    return arena[id];
}

uint32_t lwc_port_state_fingerprint(void) {
    return lwc_fingerprint(lwc_ram_start, (size_t)(lwc_heap_start - lwc_ram_start));
}

void lwc_port_before_call(const struct request *request, const struct reply *reply) {
    (void)reply;
    if (request->options & INTERRUPTED)
        command(COMMAND_INTERRUPT, (uint16_t)request->parameter, request->parameter >> 16);
}

void lwc_port_after_call(const struct request *request, struct reply *reply) {
    if (request->options & INTERRUPTED)
        command(COMMAND_END_INTERRUPTS, (uintptr_t)&reply->count, (uintptr_t)&reply->code_address);
}

void lwc_port_print(char character) {
    if (printed_bytes < sizeof printed)
        printed[printed_bytes++] = (uint8_t)character;
}

size_t lwc_port_take_printed(uint8_t *text, size_t capacity) {
    if (printed_bytes > capacity)
        printed_bytes = capacity;
    size_t count = 0;
    for (; printed_bytes; printed_bytes--, count++)
        text[count] = printed[count];
    return count;
}

/* The monitor ends the call if that is more than there is. */
static void resize_heap(size_t bytes) {
    command(COMMAND_HEAP, bytes, 0);
}

#include "stacked_heap.h"

void exit(int status) {
    for (;;)
        command(COMMAND_STOP, CALLED_EXIT, (uint16_t)status);
}

void abort(void) {
    for (;;)
        command(COMMAND_STOP, CALLED_ABORT, 0);
}
