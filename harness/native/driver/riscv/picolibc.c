/* What picolibc leaves to the program, and a heap: its own allocator has no name but malloc. */
#include <stdio.h>

#include "firmware.h"

extern uint8_t lwc_heap_start[], lwc_heap_end[];

/* Few implementations look at what malloc returns, so running out is reported here. */
static void resize_heap(size_t bytes) {
    if (bytes > (size_t)(lwc_heap_end - lwc_heap_start))
        lwc_stop((struct fault){.cause = HEAP_EXHAUSTED});
}

#include "stacked_heap.h"

static int print(char character, FILE *file) {
    (void)file;
    lwc_port_print(character);
    return (unsigned char)character;
}

static FILE console = FDEV_SETUP_STREAM(print, NULL, NULL, _FDEV_SETUP_WRITE);
FILE *const stdout = &console, *const stderr = &console, *const stdin = &console;
