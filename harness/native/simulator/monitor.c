/* Runs the driver on a small processor (machine.h): serves its files, holds it to the part's
 * memory, and counts and watches its calls.
 *
 *   program IMAGE run              only answers the requests
 *   program IMAGE watch|trace      also writes the file "watched", as watch.h describes
 *   program IMAGE count PLAN BUDGET
 *
 * The last is as native/qemu/cycles.c describes, and writes the same file "cycles". It also
 * writes to "spare", a line for each call, how many bytes of the part's RAM were left unused. */
#include <inttypes.h>

#include "driver/bare.h"
#include "driver/protocol.h"
#include "driver/sessions.h"
#include "driver/simulated/mailbox.h"
#include "image.h"
#include "watch/watch.h"

/* Keeps addresses in a separate code space apart from those of data, in a trace. */
enum { CODE_SPACE = 1 << 20 };
enum { HANDLER_STACK_BYTES = 256 };

static struct machine machine;
static struct image image;
static FILE *requests, *replies, *cycles_file, *spare_file;

struct guard guard;
static uint16_t signal_address;
static uint32_t pc;

static const char *plan = "c";
static uint64_t budget = UINT64_MAX;
static uint64_t cycles_at[MOST_CODE_BYTES];

static struct {
    uint64_t index;
    bool is_running;
    char letter; /* of the plan */
    uint64_t instructions, cycles;
    uint16_t stack_base, heap_peak;
} call = {.letter = 'c'};
static uint16_t heap_bytes;

static struct {
    uint32_t count, most, last_pc;
    bool were_enabled;
} interrupts;

__attribute__((noreturn)) static void stop(enum cause cause, uint32_t detail, uint32_t address,
                                           uint32_t opcode) {
    struct fault fault = {cause, detail, address, opcode, {pc, guard.last_call}};
    FILE *file = fopen("fault", "ab");
    if (file)
        fwrite(&fault, sizeof fault, 1, file);
    exit(1);
}

void monitor_fault(enum mishap mishap, uint32_t address) {
    stop(PROCESSOR_FAULT, mishap, address, 0);
}

/* Stack and heap share what static data leaves of the RAM. The driver's frames do not count. */
static uint32_t ram_needed(void) {
    return (uint16_t)(call.stack_base - guard.lowest_stack_top) + call.heap_peak;
}

/* The record holds the bytes needed, those available, and whether the need may be greater still. */
__attribute__((noreturn)) static void stop_for_memory(enum cause cause, bool is_cut_short) {
    stop(cause, ram_needed(), image.heap.bytes, is_cut_short);
}

void monitor_stack(uint16_t top) {
    guard.stack_top = top;
    if ((uint16_t)(top - image.stack.start) > image.stack.bytes) {
        guard.lowest_stack_top = top;
        if (!call.is_running || (int16_t)(call.stack_base - top) < 0)
            monitor_fault(WILD_WRITE, top);
        stop_for_memory(STACK_OVERFLOW, true);
    }
    if (top < guard.lowest_stack_top)
        guard.lowest_stack_top = top;
}

__attribute__((noinline)) static void examine(uint16_t address, unsigned bytes, bool is_write) {
    if (address >= MAILBOX_CALL_BEGINS && address < MAILBOX_END) {
        if (is_write && address <= MAILBOX_COMMAND)
            signal_address = address;
    } else if (!(image.permissions[address] & (is_write ? WRITABLE : READABLE))) {
        monitor_fault(is_write ? WILD_WRITE : WILD_READ, address);
    } else {
        watch_access(address, bytes, is_write, pc);
    }
}

void monitor_access(uint16_t address, unsigned bytes, bool is_write) {
    if (!is_routine(address, is_write))
        examine(address, bytes, is_write);
}

/* What a handler may do to the stack. None comes just after interrupts have been enabled. */
static void interrupt(void) {
    const bool were_enabled = interrupts.were_enabled;
    interrupts.were_enabled = machine_takes_interrupts();
    if (!were_enabled || !interrupts.were_enabled)
        return;
    const uint16_t top = machine_stack_top();
    const unsigned bytes = top < HANDLER_STACK_BYTES + MAILBOX_END ? 0 : HANDLER_STACK_BYTES;
    memset(machine.data + top - bytes, 0xC3 + ++interrupts.count % 32, bytes);
    interrupts.last_pc = pc;
}

void monitor_instruction(uint32_t address) {
    pc = address;
    if (!guard.is_tracing)
        return;
    watch.last_call = guard.last_call;
    watch_instruction(address);
    if (interrupts.count < interrupts.most && call.is_running)
        interrupt();
}

void monitor_code_read(uint32_t address) {
    watch_access(CODE_SPACE + address, 1, false, pc);
}

static void begin_call(void) {
    call.is_running = true;
    call.letter = plan[call.index++ % strlen(plan)];
    call.instructions = call.cycles = 0;
    call.stack_base = guard.lowest_stack_top = guard.stack_top;
    call.heap_peak = heap_bytes;
    if (watch.out)
        watch_call_begins();
    if (call.letter != 'c')
        machine_timed_call_begins();
}

static void report_call(void) {
    fprintf(cycles_file, "call %" PRIu64 " %" PRIu64 " 0\n", call.instructions, call.cycles);
    fprintf(spare_file, "%" PRIu32 "\n", image.heap.bytes - ram_needed());
    for (uint32_t address = 0; call.letter == 'p' && address < MOST_CODE_BYTES; address++) {
        if (cycles_at[address])
            fprintf(cycles_file, "at %" PRIu32 " %" PRIu64 "\n", address, cycles_at[address]);
        cycles_at[address] = 0;
    }
}

static void end_call(void) {
    if (ram_needed() > image.heap.bytes)
        stop_for_memory(STACK_OVERFLOW, false);
    if (call.letter != 'c')
        machine_timed_call_ended(pc);
    if (watch.out)
        watch_call_ended();
    if (cycles_file)
        report_call();
    budget -= call.instructions;
    call.is_running = false;
    call.letter = 'c';
}

static void resize_heap(uint16_t bytes) {
    heap_bytes = bytes;
    if (bytes > call.heap_peak)
        call.heap_peak = bytes;
    if (bytes > image.heap.bytes)
        stop_for_memory(HEAP_EXHAUSTED, true);
}

static uint16_t argument(uint16_t address) {
    return (uint16_t)(machine.data[address] | machine.data[address + 1] << 8);
}

static void start_interrupts(uint32_t most) {
    interrupts.count = interrupts.last_pc = 0;
    interrupts.most = most;
    guard.is_tracing = true;
}

static void end_interrupts(uint16_t count_at, uint16_t place_at) {
    memcpy(machine.data + count_at, &interrupts.count, sizeof interrupts.count);
    memcpy(machine.data + place_at, &interrupts.last_pc, sizeof interrupts.last_pc);
    interrupts.most = 0;
    guard.is_tracing = watch.trace;
}

static void obey(uint8_t command) {
    uint16_t first = argument(MAILBOX_FIRST), second = argument(MAILBOX_SECOND);
    bool is_span = first + second <= SPACE_BYTES;
    if (command == COMMAND_HEAP)
        resize_heap(first);
    else if (command == COMMAND_STOP)
        stop(first, second, 0, 0);
    else if (call.is_running) /* what follows is for the driver alone */
        monitor_fault(WILD_WRITE, MAILBOX_COMMAND);
    else if (command == COMMAND_READ && is_span)
        machine.data[MAILBOX_SUCCEEDED] =
            fread(machine.data + first, 1, second, requests) == second;
    else if (command == COMMAND_WRITE && is_span)
        fwrite(machine.data + first, 1, second, replies);
    else if (command == COMMAND_FLUSH)
        fflush(replies);
    else if (command == COMMAND_INTERRUPT)
        start_interrupts(first | (uint32_t)second << 16);
    else if (command == COMMAND_END_INTERRUPTS &&
             (first > second ? first : second) <= SPACE_BYTES - 4)
        end_interrupts(first, second);
    else
        exit(0);
}

__attribute__((noinline)) static void answer_signal(void) {
    uint16_t address = signal_address;
    signal_address = 0;
    if (address == MAILBOX_COMMAND)
        obey(machine.data[MAILBOX_COMMAND]);
    else if (address == MAILBOX_CALL_BEGINS && !call.is_running)
        begin_call();
    else if (address == MAILBOX_CALL_ENDED && call.is_running)
        end_call();
    else
        monitor_fault(WILD_WRITE, address);
}

static void charge(struct work work) {
    if (call.letter != 'c')
        call.cycles += work.cycles;
    if ((call.instructions += work.instructions) > budget && call.is_running) {
        fputs("spent\n", cycles_file);
        exit(0);
    }
}

/* The markers around a call are not part of it. */
static void step(void) {
    pc = machine_pc();
    if (pc >= MOST_CODE_BYTES || !image.is_code[pc])
        monitor_fault(WILD_JUMP, pc);
    unsigned cycles = machine_step();
    if (signal_address) {
        bool is_marker = signal_address != MAILBOX_COMMAND;
        answer_signal();
        if (is_marker)
            return;
    }
    if (call.letter == 'p')
        cycles_at[pc] += cycles;
    charge((struct work){1, cycles});
}

static void run(void) {
    for (;;) {
        uint64_t left = call.is_running ? budget - call.instructions : UINT64_MAX;
        charge(machine_run(left < INT64_MAX ? (int64_t)left : INT64_MAX,
                           call.letter == 'p' ? cycles_at : NULL));
        step();
    }
}

static bool start_mode(int count, char **words) {
    if (count == 3 && strcmp(words[0], "count") == 0 && *words[1]) {
        plan = words[1];
        budget = strtoull(words[2], NULL, 10);
        return (cycles_file = fopen("cycles", "a")) && (spare_file = fopen("spare", "a"));
    }
    bool with_trace = strcmp(words[0], "trace") == 0;
    if (with_trace || strcmp(words[0], "watch") == 0) {
        const struct layout layout = {image.arena.start, image.arena.bytes / SLOTS,
                                      image.statics.start, image.statics.bytes};
        struct span seen = with_trace ? (struct span){0, SPACE_BYTES} : image.arena;
        memset(guard.routine + seen.start, 0, seen.bytes);
        memset(guard.routine + image.statics.start, with_trace ? 0 : READABLE, image.statics.bytes);
        guard.is_tracing = with_trace;
        return watch_start(layout, with_trace ? MOST_EVENTS : 0);
    }
    return strcmp(words[0], "run") == 0;
}

/* Everything that is the same for all sessions with one image. It leaves no file open. */
static bool prepare(const char *path) {
    machine = machine_create();
    if (!image_load(&image, path, &machine))
        return false;
    memcpy(guard.routine, image.permissions, sizeof guard.routine);
    guard.lowest_stack_top = UINT16_MAX;
    guard.stack_end = (uint16_t)(image.stack.start + image.stack.bytes);
    /* All but address 0, so that a null pointer shows. */
    for (uint16_t address = 1; address < machine.register_bytes; address++)
        image.permissions[address] = READABLE | WRITABLE;
    machine_prepare(&image);
    return true;
}

int main(int count, char **words) {
    if (count < 3 || !prepare(words[1])) {
        fputs("the simulator cannot load the program\n", stderr);
        return 2;
    }

    fork_for_each_session();
    requests = fopen("requests", "rb");
    replies = fopen("replies", "ab");
    if (!start_mode(count - 2, words + 2)) {
        fputs("the simulator cannot start in this mode\n", stderr);
        return 2;
    }
    machine_reset(image.entry);
    run();
}
