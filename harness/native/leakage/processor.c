#include "processor.h"

#include <stdlib.h>
#include <string.h>
#include <unicorn/unicorn.h>

enum { CORE_REGISTERS = 16, REGISTERS = 48, SP = 13, LR = 14, PC = 15, NONE = 255, CONSTANT = 254 };
enum { MOST_STEPS = 4 << 20, MOST_POINTS = 8 * MOST_STEPS, MOST_REGIONS = 4, RETURN = 0x4770 };
enum shift { NO_SHIFT, LSL, LSR, ASR, ROR };

/* As `Operands` in thumb.py. Registers from 16 on are those of the FPU. */
struct instruction {
    uint8_t size, is_in_it_block, a, b, shift, shift_count, shift_register, transfers;
    uint32_t constant;
    uint64_t results, changed;
};

/* Where a value stays until the next one comes. */
struct place {
    uint32_t value;
    int32_t step;
};

/* The first has the code, and the second starts with the stack. */
static struct region {
    uint32_t start, bytes;
    uint8_t *content;
    int32_t *last_writes; /* the step, for each word */
} regions[MOST_REGIONS];

struct trace trace;
void (*processor_draw)(uint8_t *bytes, size_t count);

static uc_engine *engine;
static struct instruction *instructions; /* for each halfword of the first region */
static uint32_t stack_top, lowest_written, generator, last_address;
static int register_names[REGISTERS];
static unsigned register_count;

static struct place registers[REGISTERS], buses[MEMORY_BUS + 1];
static const struct instruction *running;
static bool is_tracing, is_first_trace = true;
static size_t steps, points, points_after_transfers, untraced_steps;

void give_up(const char *why, uint32_t address) {
    printf("%s %u\n", why, address);
    exit(EXIT_SUCCESS);
}

uint32_t read_number(FILE *plan) {
    uint32_t number;
    if (fread(&number, sizeof number, 1, plan) != 1)
        abort();
    return number;
}

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        abort();
    return block;
}

static struct region *region_of(uint32_t address) {
    for (struct region *region = regions; region < regions + MOST_REGIONS; region++)
        if (address - region->start < region->bytes)
            return region;
    give_up("fault", last_address);
}

uint8_t *processor_memory(uint32_t address) {
    const struct region *region = region_of(address);
    return region->content + (address - region->start);
}

static uint32_t read_register(unsigned number) {
    uint64_t value = 0;
    uc_reg_read(engine, register_names[number], &value);
    return (uint32_t)value;
}

static inline void sample(enum channel channel, uint32_t bits, int32_t earlier_step) {
    if (is_first_trace) {
        if (points == MOST_POINTS)
            give_up("long", last_address);
        trace.points[points] = (struct point){(int32_t)steps - 1, earlier_step, channel};
    }
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    trace.samples[points++] = (uint8_t)(((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}

static inline void overwrite(enum channel channel, struct place *place, uint32_t value) {
    sample(channel, place->value ^ value, place->step);
    *place = (struct place){value, (int32_t)steps - 1};
}

static uint32_t shifted(uint32_t value, enum shift shift, unsigned count) {
    if (shift == ROR)
        return value >> (count & 31) | value << (-count & 31);
    if (shift == ASR)
        return (uint32_t)((int32_t)value >> (count < 32 ? count : 31));
    return count >= 32 ? 0 : shift == LSL ? value << count : value >> count;
}

/* One whose condition fails changes nothing, but keeps its place in the trace. */
static void begin_instruction(uint32_t address, const struct instruction *now, bool runs) {
    if (is_first_trace && steps == MOST_STEPS)
        give_up("long", address);
    if (is_first_trace)
        trace.addresses[steps] = address;
    else if (steps == trace.step_count || trace.addresses[steps] != address)
        give_up("path", steps ? trace.addresses[steps - 1] : address);
    steps++;
    if (now->a != NONE)
        overwrite(BUS_A, &buses[BUS_A], runs ? registers[now->a].value : buses[BUS_A].value);
    if (now->b != NONE) {
        const uint32_t b = now->b == CONSTANT ? now->constant : registers[now->b].value;
        const unsigned count = now->shift_register == NONE
                                   ? now->shift_count
                                   : registers[now->shift_register].value & 0xFF;
        overwrite(BUS_B, &buses[BUS_B], runs ? b : buses[BUS_B].value);
        overwrite(SHIFTED_B, &buses[SHIFTED_B],
                  !runs        ? buses[SHIFTED_B].value
                  : now->shift ? shifted(b, now->shift, count)
                               : b);
    }
    points_after_transfers = points + 2 * now->transfers;
    running = now;
}

static void end_instruction(bool has_run) {
    while (points < points_after_transfers) {
        sample(MEMORY_BUS, 0, -1);
        sample(CELL, 0, -1);
    }
    for (uint64_t left = running->changed; left; left &= left - 1) {
        const unsigned number = (unsigned)__builtin_ctzll(left);
        const uint32_t value = read_register(number);
        if (running->results >> number & 1) {
            sample(VALUE, has_run ? value : 0, (int32_t)steps - 1);
            overwrite(REGISTER, &registers[number], value);
            overwrite(RESULT_BUS, &buses[RESULT_BUS], has_run ? value : buses[RESULT_BUS].value);
        } else {
            registers[number] = (struct place){value, (int32_t)steps - 1};
        }
    }
    /* So that an instruction which was read wrongly cannot hide a leak. */
    for (unsigned number = 0; is_first_trace && number < register_count; number++)
        if (number != PC && registers[number].value != read_register(number))
            give_up("unknown", last_address);
    running = NULL;
}

static const struct instruction *instruction_at(uint32_t address) {
    return &instructions[(address - regions[0].start) / 2];
}

static void draw_masks(void) {
    const uint32_t start = read_register(0), count = read_register(2);
    if (count && region_of(start) != region_of(start + count - 1))
        give_up("fault", generator);
    processor_draw(count ? processor_memory(start) : NULL, count);
}

static void on_instruction(uc_engine *unused, uint64_t at, uint32_t size, void *user) {
    (void)unused, (void)size, (void)user;
    const uint32_t address = (uint32_t)at;
    if (address == generator)
        draw_masks();
    if (!is_tracing) {
        if (++untraced_steps > 16 * MOST_STEPS)
            give_up("long", address);
        last_address = address;
        return;
    }
    if (running) {
        uint32_t next = last_address + running->size;
        end_instruction(true);
        /* Unicorn passes over those of an IT block whose condition fails. */
        for (; next != address && instruction_at(next)->is_in_it_block;
             next += instruction_at(next)->size) {
            begin_instruction(next, instruction_at(next), false);
            end_instruction(false);
        }
    }
    if (address - regions[0].start >= regions[0].bytes || !instruction_at(address)->size)
        give_up("unknown", address);
    begin_instruction(last_address = address, instruction_at(address), true);
}

/* The bus carries whole words, however little of one is asked for. */
static void on_access(uc_engine *unused, uc_mem_type type, uint64_t at, int size, int64_t value,
                      void *user) {
    (void)unused, (void)user;
    const uint32_t address = (uint32_t)at;
    if (type == UC_MEM_WRITE && address < lowest_written && address >= regions[1].start)
        lowest_written = address;
    for (int done = 0; is_tracing && done < size && points < points_after_transfers; done += 4) {
        const struct region *region = region_of(address + done);
        const uint32_t offset = address + done - region->start;
        const uint32_t within = size < 4 ? offset % 4 : 0;
        uint8_t bytes[8];
        uint32_t before, after;
        memcpy(bytes, region->content + offset - within, sizeof bytes);
        memcpy(&before, bytes, 4);
        if (type == UC_MEM_WRITE)
            memcpy(bytes + within, (uint8_t *)&value + done, size < 4 ? size : 4);
        memcpy(&after, bytes, 4);
        overwrite(MEMORY_BUS, &buses[MEMORY_BUS], after);
        sample(CELL, before ^ after, is_first_trace ? region->last_writes[offset / 4] - 1 : -1);
        if (is_first_trace && type == UC_MEM_WRITE)
            region->last_writes[offset / 4] = (int32_t)steps;
    }
}

static void load_region(struct region *region, FILE *plan) {
    region->start = read_number(plan);
    region->bytes = read_number(plan);
    const uint32_t given = read_number(plan);
    region->content = aligned_alloc(4096, region->bytes + 4096);
    region->last_writes = allocate(region->bytes / 4, sizeof *region->last_writes);
    if (!region->content)
        abort();
    memset(region->content, 0, region->bytes + 4096);
    const uint32_t rights = UC_PROT_READ | (region == regions ? UC_PROT_EXEC : UC_PROT_WRITE);
    if (fread(region->content, 1, given, plan) != given ||
        uc_mem_map_ptr(engine, region->start, region->bytes, rights, region->content))
        abort();
}

void processor_load(FILE *plan) {
    static const int models[] = {UC_CPU_ARM_CORTEX_M0, UC_CPU_ARM_CORTEX_M3, UC_CPU_ARM_CORTEX_M4};
    const int model = models[read_number(plan)];
    register_count = model == UC_CPU_ARM_CORTEX_M4 ? REGISTERS : CORE_REGISTERS;
    for (int number = 0; number < REGISTERS; number++)
        register_names[number] = number < SP ? UC_ARM_REG_R0 + number
                                 : number >= CORE_REGISTERS
                                     ? UC_ARM_REG_S0 + number - CORE_REGISTERS
                                 : number == SP ? UC_ARM_REG_SP
                                 : number == LR ? UC_ARM_REG_LR
                                                : UC_ARM_REG_PC;
    if (uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &engine) || uc_ctl_set_cpu_model(engine, model))
        abort();
    stack_top = read_number(plan);
    lowest_written = stack_top - 64;
    generator = read_number(plan);
    for (uint32_t i = 0, count = read_number(plan); i < count; i++)
        load_region(&regions[i], plan);
    instructions = allocate(regions[0].bytes / 2 + 2, sizeof *instructions);
    for (uint32_t left = read_number(plan); left; left--)
        if (fread((void *)instruction_at(read_number(plan)), sizeof *instructions, 1, plan) != 1)
            abort();
    if (generator) {
        memcpy(processor_memory(generator), &(uint16_t){RETURN}, 2);
        *(struct instruction *)instruction_at(generator) =
            (struct instruction){.size = 2, .a = NONE, .b = NONE};
    }

    /* Pages that are never touched take no memory. */
    trace.addresses = allocate(MOST_STEPS, sizeof *trace.addresses);
    trace.points = allocate(MOST_POINTS, sizeof *trace.points);
    trace.samples = allocate(MOST_POINTS, 1);
    uc_hook hook;
    if (uc_hook_add(engine, &hook, UC_HOOK_CODE, on_instruction, NULL, 1, 0) ||
        uc_hook_add(engine, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, on_access, NULL, 1, 0))
        abort();
}

void processor_begin_trace(void) {
    steps = points = 0;
}

void processor_end_trace(void) {
    if (!is_first_trace && steps != trace.step_count)
        give_up("path", last_address);
    trace.step_count = steps;
    trace.point_count = points;
    is_first_trace = false;
}

uint32_t processor_call(uint32_t function, const uint32_t *words, size_t count, bool is_traced) {
    const uint32_t stack = stack_top - 64, ending = regions[0].start + regions[0].bytes - 2;
    memset(processor_memory(lowest_written), 0, stack_top - lowest_written);
    lowest_written = stack;
    if (count > 4)
        memcpy(processor_memory(stack), words + 4, (count - 4) * sizeof *words);
    for (unsigned number = 0; number < register_count; number++) {
        uint64_t value = number < 4 && number < count ? words[number] : 0;
        value = number == SP ? stack : number == LR ? ending | 1 : value;
        registers[number] = (struct place){(uint32_t)value, -1};
        if (number != PC)
            uc_reg_write(engine, register_names[number], &value);
    }
    for (unsigned bus = 0; bus <= MEMORY_BUS; bus++)
        buses[bus] = (struct place){0, -1};
    is_tracing = is_traced;
    untraced_steps = 0;
    if (uc_emu_start(engine, function | 1, ending, 0, 0) || read_register(PC) != ending)
        give_up("fault", last_address);
    if (running)
        end_instruction(true);
    is_tracing = false;
    return read_register(0);
}
