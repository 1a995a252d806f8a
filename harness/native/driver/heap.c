/* Stands in for malloc and its kin, also for C++ and shared libraries. Sizes are those asked for,
 * not those an allocator rounds up to, so the figures do not depend on the C library.
 * The definitions are weak: an implementation may bring an allocator of its own. */
#include "heap.h"

#include <errno.h>
#include <string.h>

#include "port.h"

#define REPLACEMENT __attribute__((weak))

/* Where cycles are modelled, filling and searching blocks would count as the implementation's. */
enum { MARGIN_BYTES = PORT_GUARDS_HEAP ? 64 : 0, MARGIN_FILL = 0xD7 };
enum { DEFAULT_ALIGNMENT = SIZE_MAX > UINT16_MAX ? 16 : 2 };
enum { MOST_JUNK_BYTES = 32767, PAGE_BYTES = 4096 };

/* Stands just before each block. */
struct header {
    void *base;
    size_t bytes;
    uintptr_t seal; /* the block's address, inverted: tells our blocks from the library's */
};

struct lwc_heap lwc_heap PORT_DRIVER_DATA;

static struct header *header_of(void *block) {
    struct header *header = (struct header *)block - 1;
    return header->seal == ~(uintptr_t)block ? header : NULL;
}

static void *allocate(size_t alignment, size_t bytes) {
    if (alignment < DEFAULT_ALIGNMENT)
        alignment = DEFAULT_ALIGNMENT;
    size_t overhead = sizeof(struct header) + alignment - 1;
    void *base = bytes <= SIZE_MAX / 2 ? lwc_port_allocate(bytes + overhead + MARGIN_BYTES) : NULL;
    if (!base)
        return NULL;
    uintptr_t block = ((uintptr_t)base + overhead) & ~(uintptr_t)(alignment - 1);
    ((struct header *)block)[-1] = (struct header){base, bytes, ~block};
    if (MARGIN_BYTES)
        memset((uint8_t *)block + bytes, MARGIN_FILL, MARGIN_BYTES);
    lwc_heap.live_bytes += bytes;
    if (lwc_heap.live_bytes > lwc_heap.peak_bytes)
        lwc_heap.peak_bytes = lwc_heap.live_bytes;
    return (void *)block;
}

static void *fill_with_junk(void *block, size_t bytes) {
    if (block && PORT_GUARDS_HEAP)
        memset(block, lwc_heap.junk, bytes < MOST_JUNK_BYTES ? bytes : MOST_JUNK_BYTES);
    return block;
}

static void *allocate_junk(size_t alignment, size_t bytes) {
    return fill_with_junk(allocate(alignment, bytes), bytes);
}

REPLACEMENT void *malloc(size_t bytes) {
    return allocate_junk(0, bytes);
}

REPLACEMENT void free(void *block) {
    struct header *header = block ? header_of(block) : NULL;
    if (header) {
        lwc_heap.live_bytes -= header->bytes;
        header->seal = 0;
        fill_with_junk(block, header->bytes);
        for (int i = 0; i < MARGIN_BYTES; i++)
            lwc_heap.overrun |= ((uint8_t *)block)[header->bytes + i] != MARGIN_FILL;
    }
    lwc_port_release(header ? header->base : block);
}

REPLACEMENT void *calloc(size_t count, size_t each) {
    size_t bytes;
    void *block = __builtin_mul_overflow(count, each, &bytes) ? NULL : allocate(0, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

REPLACEMENT size_t malloc_usable_size(void *block) {
    struct header *header = block ? header_of(block) : NULL;
    return header ? header->bytes : 0;
}

REPLACEMENT void *realloc(void *old, size_t bytes) {
    void *block = old && !bytes ? NULL : malloc(bytes);
    size_t old_bytes = malloc_usable_size(old);
    if (block && old)
        memcpy(block, old, old_bytes < bytes ? old_bytes : bytes);
    if (block || !bytes)
        free(old);
    return block;
}

REPLACEMENT void *memalign(size_t alignment, size_t bytes) {
    return allocate_junk(alignment, bytes);
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t bytes) {
    return allocate_junk(alignment, bytes);
}

REPLACEMENT void *valloc(size_t bytes) {
    return allocate_junk(PAGE_BYTES, bytes);
}

REPLACEMENT int posix_memalign(void **block, size_t alignment, size_t bytes) {
    *block = allocate_junk(alignment, bytes);
    return *block ? 0 : ENOMEM;
}
