/* What a call takes from the system: memory, descriptors, and room in files. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host.h"

/* lwcbench/targets/host_faults.py names the first of these. */
enum { MOST_WRITTEN_BYTES = 1 << 20, CALLS_WITH_WRITES_COUNTED = 4 };
enum { KEPT_DESCRIPTORS = 48, WATCHED_DESCRIPTORS = 64, SPARE_BYTES = 1 << 20 };

extern void *__libc_malloc(size_t bytes);
extern void __libc_free(void *block);

bool lwc_allocation_failed PORT_DRIVER_DATA;

static const int withheld[] = {RLIMIT_NOFILE, RLIMIT_NPROC};
static struct rlimit usual[2];
static int accounts, open_count;
static long long written_before;
static void *spare_memory;

void *lwc_port_allocate(size_t bytes) {
    void *block = __libc_malloc(bytes);
    lwc_allocation_failed |= !block;
    return block;
}

void lwc_port_release(void *block) {
    __libc_free(block);
}

/* It can close those past a number, so that a leak does not end in another fault. */
static int count_descriptors(bool is_closing) {
    struct pollfd watched[WATCHED_DESCRIPTORS];
    int count = 0;
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++)
        watched[i] = (struct pollfd){.fd = i};
    poll(watched, WATCHED_DESCRIPTORS, 0);
    for (int i = 0; i < WATCHED_DESCRIPTORS; i++)
        if (watched[i].revents != POLLNVAL && !(is_closing && i >= KEPT_DESCRIPTORS && !close(i)))
            count++;
    return count;
}

/* By this process, less what it has printed. 0 where the system keeps no account. */
static long long bytes_written(void) {
    char text[256] = "";
    const char *field = pread(accounts, text, sizeof text - 1, 0) > 0 ? strstr(text, "wchar:") : 0;
    return field ? atoll(field + strlen("wchar:")) - lseek(STDERR_FILENO, 0, SEEK_CUR) : 0;
}

void lwc_start_counting_resources(void) {
    accounts = open("/proc/self/io", O_RDONLY);
    open_count = count_descriptors(false);
    spare_memory = lwc_map_pages(SPARE_BYTES);
    for (int i = 0; i < 2; i++)
        getrlimit(withheld[i], &usual[i]);
}

void lwc_lend_resources(const struct request *request, const struct reply *reply) {
    lwc_allocation_failed = false;
    if (reply->index < CALLS_WITH_WRITES_COUNTED && request->count <= 1)
        written_before = bytes_written();
    for (int i = 0; i < 2 && request->options & NO_RESOURCES; i++)
        setrlimit(withheld[i], &(struct rlimit){0, usual[i].rlim_max});
}

static void restore_limits(void) {
    for (int i = 0; i < 2; i++)
        setrlimit(withheld[i], &usual[i]);
}

void lwc_count_resources(const struct request *request, struct reply *reply) {
    if (request->options & NO_RESOURCES)
        restore_limits();
    if (reply->index < CALLS_WITH_WRITES_COUNTED && request->count <= 1 &&
        bytes_written() - written_before > MOST_WRITTEN_BYTES)
        lwc_stop((struct fault){.cause = SIGXFSZ});
    const int count = count_descriptors(false);
    reply->damage |= count > open_count ? KEPT_DESCRIPTOR : 0;
    reply->damage |= lwc_allocation_failed ? ALLOCATION_FAILED : 0;
    open_count = count > KEPT_DESCRIPTORS ? count_descriptors(true) : count;
}

void lwc_make_room_to_unwind(void) {
    restore_limits();
    munmap(spare_memory, SPARE_BYTES);
}
