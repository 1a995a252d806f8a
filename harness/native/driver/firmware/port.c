/* What the driver needs of a port, apart from its transport, and the ways for code to end. */
#include <stdio.h>
#include <stdlib.h>

#include "buffers.h"
#include "firmware.h"

/* Flushed only if the implementation has brought stdio into the image. */
#pragma weak fflush

extern uint8_t lwc_arena[];
extern const uint32_t lwc_flash_start[], lwc_flash_end[];
extern uint32_t lwc_data_image[], lwc_data_start[], lwc_data_end[], lwc_bss_end[];
extern void (*lwc_constructors_start[])(void), (*lwc_constructors_end[])(void);

/* C++ names it when it registers a destructor. */
void *__dso_handle __attribute__((weak));

static uint8_t printed[80];
static size_t printed_bytes;

void lwc_run_program(void) {
    const uint32_t *image = lwc_data_image;
    for (volatile uint32_t *word = lwc_data_start; word < lwc_bss_end; word++)
        *word = word < lwc_data_end ? *image++ : 0;
    for (void (**construct)(void) = lwc_constructors_start; construct < lwc_constructors_end;
         construct++)
        (*construct)();
    lwc_serve();
}

uint32_t lwc_code_sum(void) {
    uint32_t sum = 0;
    for (const volatile uint32_t *word = lwc_flash_start; word != lwc_flash_end; word++)
        sum = sum * 31 + *word;
    return sum;
}

uint32_t lwc_port_state_fingerprint(void) {
    return lwc_fingerprint((uint8_t *)lwc_data_start, 4 * (size_t)(lwc_bss_end - lwc_data_start));
}

uint8_t *lwc_port_slot(enum buffer_id id) {
    return lwc_arena + id * PORT_SLOT_STRIDE + PORT_SLOT_GAP;
}

void lwc_port_print(char character) {
    if (printed_bytes < sizeof printed)
        printed[printed_bytes++] = (uint8_t)character;
}

size_t lwc_port_take_printed(uint8_t *text, size_t capacity) {
    if (fflush)
        fflush(stdout);
    const size_t count = printed_bytes < capacity ? printed_bytes : capacity;
    copy_bytes(text, printed, count);
    printed_bytes = 0;
    return count;
}

#define CALLER CALL_AT(__builtin_return_address(0))

void _exit(int status) {
    lwc_stop((struct fault){.cause = CALLED_EXIT, .detail = (uint32_t)status, .frames = {CALLER}});
}

/* This and __assert_func stand in for the library's, which would hide the line that called them. */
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
