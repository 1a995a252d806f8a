/* A port's allocator where the C library has none to offer. The heap is a stack of blocks: one that
 * is freed is given back when all above it have been.
 *
 * The port defines lwc_heap_start, and resize_heap, which ends the call if there is no room. */
struct block {
    struct block *below;
    uintptr_t is_free;
};

static struct block *top_block;
static size_t heap_bytes;

void *lwc_port_allocate(size_t bytes) {
    struct block *block = (struct block *)(lwc_heap_start + heap_bytes);
    resize_heap(heap_bytes += sizeof *block + bytes + -bytes % sizeof(uintptr_t));
    *block = (struct block){top_block, false};
    top_block = block;
    return block + 1;
}

void lwc_port_release(void *bytes) {
    if (bytes)
        ((struct block *)bytes)[-1].is_free = true;
    for (; top_block && top_block->is_free; top_block = top_block->below)
        resize_heap(heap_bytes = (size_t)((uint8_t *)top_block - lwc_heap_start));
}
