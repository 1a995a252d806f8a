/* Static data: whether a call writes to the program's, and a fingerprint of all that there is. */
#define _GNU_SOURCE
#include <link.h>
#include <string.h>
#include <sys/mman.h>

#include "buffers.h"
#include "host.h"

extern uint8_t __data_start[], _end[], __start_lwc_driver_data[], __stop_lwc_driver_data[];
extern port_word lwc_guard_saved[8];

/* This file is linked last, so that with this the driver's own data ends with a page. */
static struct {
    _Alignas(PAGE_BYTES) bool is_protected;
    uint8_t *copy; /* as it was before the first write */
    uint32_t written_by, written_at;
} statics PORT_DRIVER_DATA;

static size_t static_bytes(void) {
    return (size_t)(_end - __data_start);
}

static void allow(int protection) {
    uint8_t *const start = __data_start - (uintptr_t)__data_start % PAGE_BYTES;
    mprotect(start, (size_t)(__start_lwc_driver_data - start), protection);
    mprotect(__stop_lwc_driver_data, (size_t)(_end - __stop_lwc_driver_data), protection);
}

void lwc_protect_statics(void) {
    statics.written_at = 0;
    statics.is_protected = true;
    allow(PROT_READ);
}

bool lwc_note_static_write(const void *address, uintptr_t instruction) {
    if (!statics.is_protected ||
        (size_t)((const uint8_t *)address - __data_start) >= static_bytes())
        return false;
    allow(PROT_READ | PROT_WRITE);
    statics.is_protected = false;
    statics.written_by = lwc_file_address(instruction);
    statics.written_at = lwc_file_address((uintptr_t)address);
    if (!statics.copy)
        statics.copy = lwc_map_pages(static_bytes());
    memcpy(statics.copy, __data_start, static_bytes());
    return true;
}

static bool has_changed(size_t at) {
    const uint8_t *const byte = __data_start + at;
    return *byte != statics.copy[at] &&
           (byte < __start_lwc_driver_data || byte >= __stop_lwc_driver_data);
}

void lwc_release_statics(struct reply *reply) {
    if (statics.is_protected) {
        allow(PROT_READ | PROT_WRITE);
        statics.is_protected = false;
    }
    if (!reply || !statics.written_at)
        return;
    size_t first = 0, end = static_bytes();
    while (first < end && !has_changed(first))
        first++;
    while (end > first && !has_changed(end - 1))
        end--;
    reply->code_address = statics.written_by;
    reply->data_address = statics.written_at;
    reply->count = (uint32_t)(end - first);
}

static int add_writable_segments(struct dl_phdr_info *object, size_t size, void *total) {
    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        const uint8_t *start = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_TLS)
            start = object->dlpi_tls_data;
        else if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_W))
            continue;
        if (start)
            *(uint32_t *)total += lwc_fingerprint(start, segment->p_memsz);
    }
    return 0;
}

/* The libraries' too: a call may keep its state in rand(), say. */
uint32_t lwc_port_state_fingerprint(void) {
    uint32_t total = 0;
    memset(lwc_guard_saved, 0, sizeof lwc_guard_saved);
    dl_iterate_phdr(add_writable_segments, &total);
    return total;
}
