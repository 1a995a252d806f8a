/* Breakpoints in the implementation's own code, from the file "probes". They show which code runs,
 * stand for interrupts, and give ../../watch/watch.h what an emulator would see of branches and
 * divisions. lwcbench/targets/observers/probes.py writes the file, and reads it afterwards. */
#define _GNU_SOURCE
#include "host.h"

#ifdef __x86_64__

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../../watch/watch.h"

enum kind {
    REACH,        /* once in a session */
    INTERRUPT,    /* once in each call */
    BRANCH,       /* these three every time */
    LIBRARY_CALL, /* which is followed step by step */
    DIVISION,
};

/* A file has those of the first kind, or of the second, or of the others, by rising address. */
struct probe {
    uint32_t address;
    uint8_t kind, was_hit, original, operand_bytes;
    /* The divisor: in the register `base` if `scale` is 0, and otherwise in memory. */
    int32_t displacement;
    uint8_t base, index, scale, unused;
};

enum { BREAKPOINT = 0xCC, TRAP_FLAG = 0x100, RED_ZONE_BYTES = 128, HANDLER_STACK_BYTES = 4096 };
enum { MOST_PROBED_EVENTS = 1 << 13, FROM_ADDRESS = 16 };

static struct probe *probes;
static size_t probe_count;

static const struct probe *stepping; /* whose own instruction runs now */
static bool has_left_program;
static uint32_t interrupts, most_interrupts, interrupted_at;

static volatile uint8_t *code_of(const struct probe *probe) {
    return (uint8_t *)(lwc_load_address + probe->address);
}

static void plant_all(bool is_planted) {
    for (const struct probe *probe = probes; probe < probes + probe_count; probe++)
        *code_of(probe) = is_planted ? BREAKPOINT : probe->original;
}

static bool is_tracing(void) {
    return probe_count && probes->kind > INTERRUPT;
}

/* If the code cannot be written, no probe is ever hit. */
void lwc_load_probes(void) {
    const int file = open("probes", O_RDWR);
    const off_t bytes = lseek(file, 0, SEEK_END);
    if (bytes > 0)
        probes = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (!probes || probes == MAP_FAILED)
        return;
    const size_t count = (size_t)bytes / sizeof *probes;
    const uintptr_t start = (uintptr_t)code_of(probes) / PAGE_BYTES * PAGE_BYTES;
    const uintptr_t end = (uintptr_t)code_of(&probes[count - 1]) + 1;
    if (mprotect((void *)start, end - start, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return;
    for (probe_count = 0; probe_count < count; probe_count++)
        probes[probe_count].original = *code_of(&probes[probe_count]);
    if (probes->kind == REACH)
        plant_all(true);
    if (is_tracing() && !watch_start((struct layout){0}, MOST_PROBED_EVENTS))
        lwc_port_give_up();
}

void lwc_start_probing(const struct request *request) {
    if (!probe_count || probes->kind == REACH)
        return;
    interrupts = interrupted_at = 0;
    most_interrupts = request->parameter;
    plant_all(true);
    if (is_tracing())
        watch_call_begins();
}

void lwc_stop_probing(const struct request *request, struct reply *reply) {
    (void)request;
    if (!probe_count || probes->kind == REACH)
        return;
    stepping = NULL;
    plant_all(false);
    reply->code_address = interrupted_at;
    reply->count = interrupts;
    if (is_tracing())
        watch_call_ended();
}

static int compare_address(const void *address, const void *probe) {
    const uint32_t wanted = *(const uint32_t *)address, own = ((struct probe *)probe)->address;
    return (wanted > own) - (wanted < own);
}

static uint64_t value_of(const greg_t *registers, const struct probe *probe, uint8_t number) {
    static const uint8_t places[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                     REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15};
    if (number < FROM_ADDRESS)
        return (uint64_t)registers[places[number]];
    return number == FROM_ADDRESS ? (uintptr_t)code_of(probe) : 0;
}

static void show_operands(const greg_t *registers, const struct probe *probe) {
    const unsigned bytes = probe->operand_bytes;
    uint64_t operands[3] = {value_of(registers, probe, probe->base), (uint64_t)registers[REG_RAX],
                            (uint64_t)(bytes == 1 ? registers[REG_RAX] >> 8 : registers[REG_RDX])};
    if (probe->scale) {
        const uint64_t offset = value_of(registers, probe, probe->index) * probe->scale;
        memcpy(operands, (void *)(operands[0] + offset + (uint64_t)probe->displacement), bytes);
    }
    for (unsigned i = 0; i < 3 * bytes; i++)
        watch_operand((uint8_t)(operands[i / bytes] >> 8 * (i % bytes)));
}

/* What a signal handler may do to the stack. */
static void interrupt(const greg_t *registers, const struct probe *probe) {
    if (interrupts == most_interrupts)
        return;
    interrupted_at = probe->address;
    uint8_t *const top = (uint8_t *)registers[REG_RSP] - RED_ZONE_BYTES;
    memset(top - HANDLER_STACK_BYTES, 0xC3 + ++interrupts % 32, HANDLER_STACK_BYTES);
}

static void end_step(greg_t *registers) {
    if (stepping && !watch_is_full())
        *code_of(stepping) = BREAKPOINT;
    stepping = NULL;
    registers[REG_EFL] &= ~TRAP_FLAG;
}

/* In a library, the address stands as it is, for it is the same in every call. */
static void after_step(greg_t *registers) {
    const uintptr_t next = (uintptr_t)registers[REG_RIP];
    const uint32_t own = lwc_file_address(next);
    if (stepping)
        watch_destination(own ? own : (uint32_t)next);
    if (!stepping || stepping->kind != LIBRARY_CALL || watch_is_full() || (own && has_left_program))
        end_step(registers);
    has_left_program |= !own;
}

/* In the order of the conditions' numbers, of which the odd ones are the opposites. */
static bool holds(unsigned condition, greg_t flags) {
    const bool carry = flags & 1, parity = flags & 4, zero = flags & 0x40, sign = flags & 0x80;
    const bool overflow = flags & 0x800, less = sign != overflow;
    const bool even[] = {overflow, carry, zero, carry || zero, sign, parity, less, less || zero};
    return even[condition / 2] != condition % 2;
}

/* A single step takes many times as long as a breakpoint, so conditional jumps are done here. */
static bool jump(const struct probe *probe, greg_t *registers) {
    const uint8_t *const code = (const uint8_t *)code_of(probe);
    const bool is_short = probe->original >> 4 == 7;
    if (!is_short && !(probe->original == 0x0F && code[1] >> 4 == 8))
        return false;
    int32_t distance = (int8_t)code[1];
    if (!is_short)
        memcpy(&distance, code + 2, sizeof distance);
    const bool is_taken = holds((is_short ? probe->original : code[1]) & 15, registers[REG_EFL]);
    registers[REG_RIP] += (is_short ? 2 : 6) + (is_taken ? distance : 0);
    watch_instruction(watch.last_call = probe->address);
    watch_destination(lwc_file_address((uintptr_t)registers[REG_RIP]));
    return true;
}

bool lwc_answer_probe(const siginfo_t *info, ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    if (info->si_code == TRAP_TRACE && is_tracing()) {
        after_step(registers);
        return true;
    }
    const uint32_t address = lwc_file_address((uintptr_t)registers[REG_RIP] - 1);
    struct probe *probe =
        probe_count ? bsearch(&address, probes, probe_count, sizeof *probes, compare_address) : 0;
    if (!probe || probe->original == BREAKPOINT || info->si_code != SI_KERNEL)
        return false;
    registers[REG_RIP]--;
    probe->was_hit = true;
    if (is_tracing())
        end_step(registers);
    if (probe->kind == BRANCH && !watch_is_full() && jump(probe, registers))
        return true;
    *code_of(probe) = probe->original;
    if (probe->kind == INTERRUPT)
        interrupt(registers, probe);
    if (is_tracing() && !watch_is_full()) {
        watch_instruction(address);
        watch.last_call = address;
        if (probe->kind == DIVISION)
            show_operands(registers, probe);
        stepping = probe;
        has_left_program = false;
        registers[REG_EFL] |= TRAP_FLAG;
    }
    return true;
}

#else

void lwc_load_probes(void) {}

void lwc_start_probing(const struct request *request) {
    (void)request;
}

bool lwc_answer_probe(const siginfo_t *info, ucontext_t *context) {
    (void)info, (void)context;
    return false;
}

void lwc_stop_probing(const struct request *request, struct reply *reply) {
    (void)request, (void)reply;
}

#endif
