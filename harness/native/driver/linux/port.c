/* The driver as a Linux process. Slots lie between unmapped pages.
 * Standard output and error must be one regular file, which is emptied after every call. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "../batch/batch_binding.h"
#include "host.h"
#include "sessions.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(bytes, count) ((void)(bytes), (void)(count))
#define VALGRIND_MAKE_MEM_DEFINED(bytes, count) ((void)(bytes), (void)(count))
#define VALGRIND_MONITOR_COMMAND(command) 0
#define VALGRIND_PRINTF(text) 0
#endif

enum { GAP_BYTES = 1 << 20, STRIDE = PORT_BYTES_OF_SLOT_IN(0) + 2 * GAP_BYTES };

extern char _end[];

static FILE *requests, *replies;
static uint8_t *arena;
static size_t arena_bytes;
static uintptr_t lowest_address;
unsigned lwc_port_slot_set;
uintptr_t lwc_load_address;

bool lwc_port_read(void *bytes, size_t count) {
    return fread(bytes, 1, count, requests) == count;
}

void lwc_port_write(const void *bytes, size_t count) {
    fwrite(bytes, 1, count, replies);
}

void lwc_port_flush(void) {
    fflush(replies);
}

uint8_t *lwc_port_slot(enum buffer_id id) {
    return arena + ((size_t)lwc_port_slot_set * BUFFER_COUNT + id) * STRIDE + GAP_BYTES;
}

void lwc_port_set_writable(enum buffer_id id, bool writable) {
    mprotect(lwc_port_slot(id), PORT_SLOT_BYTES, PROT_READ | (writable ? PROT_WRITE : 0));
}

uint32_t lwc_place_in_arena(const void *address) {
    const size_t offset = (uintptr_t)address - (uintptr_t)arena, within = offset % STRIDE;
    if (offset >= arena_bytes)
        return 0;
    const size_t end = GAP_BYTES + PORT_BYTES_OF_SLOT_IN(offset / STRIDE / BUFFER_COUNT);
    const enum side side = within < GAP_BYTES ? BEFORE : within < end ? INSIDE : AFTER;
    return 1 + SIDE_COUNT * (uint32_t)(offset / STRIDE) + side;
}

void lwc_port_before_call(const struct request *request, const struct reply *reply) {
    lwc_lend_resources(request, reply);
    lwc_start_probing(request);
    if (request->options & WATCH_STATICS)
        lwc_protect_statics();
}

void lwc_port_after_call(const struct request *request, struct reply *reply) {
    if (request->options & WATCH_STATICS)
        lwc_release_statics(reply);
    lwc_stop_probing(request, reply);
    lwc_count_resources(request, reply);
}

size_t lwc_port_take_printed(uint8_t *text, size_t capacity) {
    fflush(stdout);
    ssize_t count = pread(STDERR_FILENO, text, capacity, 0);
    if (count <= 0 || ftruncate(STDERR_FILENO, 0) != 0)
        return 0;
    lseek(STDERR_FILENO, 0, SEEK_SET);
    return (size_t)count;
}

void lwc_port_mark_secret(void *bytes, size_t count) {
    VALGRIND_MAKE_MEM_UNDEFINED(bytes, count);
}

void lwc_port_mark_public(void *bytes, size_t count) {
    VALGRIND_MAKE_MEM_DEFINED(bytes, count);
}

void lwc_port_report_secret_uses(void) {
    /* A leak on purpose, which shows that the tool sees leaks at all. */
    static volatile uint8_t table[256];
    uint8_t secret = 0;
    lwc_port_mark_secret(&secret, 1);
    table[0] = table[*(volatile uint8_t *)&secret];

    (void)VALGRIND_PRINTF("lwcbench: call ended\n");
    (void)VALGRIND_MONITOR_COMMAND("v.info all_errors");
    (void)VALGRIND_PRINTF("lwcbench: report ended\n");
}

void lwc_port_report_work(void) {
    (void)VALGRIND_MONITOR_COMMAND("v.info stats");
}

void lwc_port_give_up(void) {
    for (;;)
        syscall(SYS_kill, getpid(), SIGKILL);
}

void *lwc_map_pages(size_t bytes) {
    void *pages = (void *)syscall(SYS_mmap, NULL, bytes, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, (off_t)0);
    if (pages == MAP_FAILED)
        lwc_port_give_up();
    return pages;
}

uint32_t lwc_file_address(uintptr_t address) {
    const bool is_own = address >= lowest_address && address < (uintptr_t)_end;
    return is_own ? (uint32_t)(address - lwc_load_address) : 0;
}

/* The first object is the program itself. */
static int note_load_address(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    lwc_load_address = object->dlpi_addr;
    lowest_address = (uintptr_t)object->dlpi_phdr;
    return 1;
}

int main(void) {
    /* So that a first printf does not count as the implementation's heap. */
    fflush(stdout);
    setvbuf(stdout, lwc_map_pages(BUFSIZ), _IOFBF, BUFSIZ);
    dl_iterate_phdr(note_load_address, NULL);

    arena_bytes = (size_t)(&lwc_batch_binding ? PORT_SLOT_SETS : 1) * BUFFER_COUNT * STRIDE;
    arena = mmap(NULL, arena_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (arena == MAP_FAILED)
        lwc_port_give_up();
    for (enum buffer_id id = KEY; id < BUFFER_COUNT; id++)
        lwc_port_set_writable(id, true);

    fork_for_each_session();
    requests = fopen("requests", "rb");
    replies = fopen("replies", "ab");
    const int fault_file = open("fault", O_WRONLY);
    if (!requests || !replies || fault_file < 0)
        lwc_port_give_up();
    lwc_catch_faults(fault_file);
    lwc_load_probes();
    lwc_start_counting_resources();
    lwc_serve();
    _exit(0);
}
