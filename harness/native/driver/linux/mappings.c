/* Counts the memory that an implementation maps for itself as heap, as ../heap.c counts blocks. */
#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "heap.h"
#include "host.h"

__attribute__((weak)) void *mmap(void *at, size_t bytes, int protection, int flags, int file,
                                 off_t offset) {
    void *start = (void *)syscall(SYS_mmap, at, bytes, protection, flags, file, offset);
    if (start == MAP_FAILED)
        lwc_allocation_failed = true;
    else if (!(flags & MAP_FIXED) && (lwc_heap.live_bytes += bytes) > lwc_heap.peak_bytes)
        lwc_heap.peak_bytes = lwc_heap.live_bytes;
    return start;
}

__attribute__((weak)) void *mmap64(void *at, size_t bytes, int protection, int flags, int file,
                                   off64_t offset) {
    return mmap(at, bytes, protection, flags, file, offset);
}

__attribute__((weak)) int munmap(void *start, size_t bytes) {
    const int result = (int)syscall(SYS_munmap, start, bytes);
    if (result == 0)
        lwc_heap.live_bytes -= bytes < lwc_heap.live_bytes ? bytes : lwc_heap.live_bytes;
    return result;
}
