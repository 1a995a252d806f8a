/* Leaves a record of why a call did not return, and where. */
#define _GNU_SOURCE
#include <execinfo.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"

enum { SPARE_STACK_BYTES = 1 << 17, MOST_FRAMES = 32, PAGE_FAULT_WAS_WRITE = 2 };

static int fault_file;
static uintptr_t stack_top;

static void record(const struct fault *fault) {
    if (pwrite(fault_file, fault, sizeof *fault, 0) <= 0)
        _exit(127);
}

/* Those above `innermost`, or else above the caller. A damaged stack can end the process here. */
static void add_callers(struct fault *fault, uintptr_t innermost) {
    void *frames[MOST_FRAMES];
    const int count = backtrace(frames, MOST_FRAMES);
    int at = 0, kept = 1;
    while (innermost && at < count && (uintptr_t)frames[at++] != innermost) {
    }
    for (; at < count && kept < FAULT_FRAMES; at++)
        if (lwc_file_address((uintptr_t)frames[at]))
            fault->frames[kept++] = lwc_file_address((uintptr_t)frames[at] - 1);
    record(fault);
}

__attribute__((noreturn)) static void stop_at(struct fault fault, uintptr_t instruction) {
    lwc_release_statics(NULL);
    fault.detail |= lwc_allocation_failed ? RAN_OUT_OF_MEMORY : 0;
    fault.frames[0] = lwc_file_address(instruction);
    record(&fault);
    lwc_make_room_to_unwind();
    add_callers(&fault, instruction);
    _exit(128 + (int)fault.cause);
}

void lwc_stop(struct fault fault) {
    stop_at(fault, 0);
}

/* SIGKILL cannot be caught. With these, one that leaves no record has come from outside. */
__attribute__((weak)) int kill(pid_t process, int number) {
    if (number == SIGKILL)
        lwc_stop((struct fault){.cause = SIGKILL});
    return (int)syscall(SYS_kill, process, number);
}

__attribute__((weak)) int raise(int number) {
    return kill(getpid(), number);
}

static void on_call_of_exit(int status, void *unused) {
    (void)unused;
    lwc_stop((struct fault){.opcode = (uint8_t)status});
}

static bool is_beyond_stack(const void *address) {
    struct rlimit limit;
    const uintptr_t depth = stack_top - (uintptr_t)address;
    return getrlimit(RLIMIT_STACK, &limit) == 0 && depth > limit.rlim_cur / 4 * 3 &&
           depth / 64 < limit.rlim_cur;
}

/* `address` is as lwc_place_in_arena gives it. Other processors than x86-64 run only oracles, for
 * which any fault is the end. */
static void on_signal(int number, siginfo_t *info, void *context) {
    if (info->si_code == SI_USER && info->si_pid != getpid())
        lwc_port_give_up();
    struct fault fault = {.cause = (uint32_t)number};
    uintptr_t instruction = 0;
    const bool is_access = number == SIGSEGV && info->si_code > 0 && info->si_code != SI_KERNEL;
#ifdef __x86_64__
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    instruction = (uintptr_t)registers[REG_RIP];
    if (is_access && registers[REG_ERR] & PAGE_FAULT_WAS_WRITE)
        fault.detail = WAS_WRITE;
#endif
    if (number == SIGTRAP ? lwc_answer_probe(info, context)
                          : is_access && lwc_note_static_write(info->si_addr, instruction))
        return;
    if (is_access && !(fault.address = lwc_place_in_arena(info->si_addr)))
        fault.detail |= (uintptr_t)info->si_addr < PAGE_BYTES ? WAS_NULL
                        : is_beyond_stack(info->si_addr)      ? RAN_OUT_OF_STACK
                                                              : 0;
    if (number == SIGILL) {
        const uint8_t *opcode = info->si_addr;
        fault.opcode = opcode[0] | (uint32_t)opcode[1] << 8;
    }
    stop_at(fault, instruction);
}

void lwc_catch_faults(int record_file) {
    fault_file = record_file;
    stack_top = (uintptr_t)port_stack_pointer();
    stack_t spare = {.ss_sp = lwc_map_pages(SPARE_STACK_BYTES), .ss_size = SPARE_STACK_BYTES};
    sigaltstack(&spare, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    const int fatal[] = {SIGSEGV, SIGBUS, SIGILL,  SIGFPE, SIGABRT, SIGTRAP,
                         SIGTERM, SIGINT, SIGALRM, SIGSYS, SIGHUP,  SIGQUIT};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
    on_exit(on_call_of_exit, NULL);
    /* Output past the size limit is dropped; if it never ends, the call counts as hung. */
    signal(SIGXFSZ, SIG_IGN);
}
