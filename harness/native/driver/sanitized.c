/* Takes the place of heap.c in a driver for the sanitizers, which have a heap of their own. */
#include <fcntl.h>
#include <unistd.h>

#include "heap.h"

struct lwc_heap lwc_heap;

/* lwcbench finds the lines itself, which is much quicker. Signals are the driver's. */
#define COMMON_OPTIONS "symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:print_summary=0"

const char *__asan_default_options(void) {
    return COMMON_OPTIONS ":halt_on_error=0:detect_leaks=0:detect_stack_use_after_return=1"
                          ":allocator_may_return_null=1:print_legend=0:malloc_context_size=2"
                          ":detect_odr_violation=0:quarantine_size_mb=8:verify_asan_link_order=0";
}

const char *__ubsan_default_options(void) {
    return COMMON_OPTIONS ":print_stacktrace=1";
}

/* So that what the implementation prints leaves room for the reports. */
__attribute__((constructor)) static void silence(void) {
    dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
}
