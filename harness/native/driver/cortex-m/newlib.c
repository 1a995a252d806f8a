/* The system calls that newlib expects. */
#include <reent.h>
#include <stdlib.h>

#include "firmware.h"

extern uint8_t lwc_heap_start[], lwc_heap_end[];

void *lwc_port_allocate(size_t bytes) {
    return _malloc_r(_REENT, bytes);
}

void lwc_port_release(void *block) {
    _free_r(_REENT, block);
}

int _write(int file, const char *text, int count) {
    (void)file;
    for (int i = 0; i < count; i++)
        lwc_port_print(text[i]);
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
