/* Written from the AVR Instruction Set Manual. machine.c holds it against simavr in every timed
 * call. Peripherals, registers that are reached by their address, and opcodes that plain code has
 * no use for are refused. */
#include "interpreter.h"

#include "driver/simulated/mailbox.h"

/* clang-format off */
#define FIRSTS(X) \
    X(add) X(adc) X(sub) X(sbc) X(subi) X(sbci) X(cp) X(cpc) X(cpi) X(and) X(andi) X(or) X(eor) \
    X(com) X(dec) X(lsr) X(ror) X(swap) X(adiw) X(sbiw) X(mov) X(movw) X(ldi) X(bst) X(bld) \
    X(ldd) X(std) X(ld_up) X(st_up) X(push) X(pop)
#define SECONDS(X, a) \
    X(a, add) X(a, adc) X(a, sub) X(a, sbc) X(a, subi) X(a, sbci) X(a, cpc) X(a, and) X(a, andi) \
    X(a, or) X(a, eor) X(a, com) X(a, dec) X(a, lsr) X(a, ror) X(a, adiw) X(a, sbiw) X(a, mov) \
    X(a, movw) X(a, ldi) X(a, bld) X(a, ldd) X(a, std) X(a, ld_up) X(a, st_up) X(a, brne) \
    X(a, breq) X(a, brpl)
#define KINDS(X) \
    X(refused) FIRSTS(X) X(nop) X(ori) X(neg) X(inc) X(asr) X(multiply) X(ld_down) X(st_down) \
    X(lds) X(sts) X(lpm) X(lpm_up) X(in_status) X(out_status) X(bset) X(bclr) X(cli) X(breq) \
    X(brne) X(brcs) X(brcc) X(brpl) X(brbs) X(brbc) X(cpse) X(sbrc) X(sbrs) X(jmp) X(ijmp) \
    X(call) X(icall) X(ret)
/* clang-format on */

#include "simulator/decoded.h"

enum flag { CARRY, ZERO, NEGATIVE, OVERFLOW, SIGN, HALF, TRANSFER, INTERRUPTS };
enum { SIGNED_TO = 1, SIGNED_FROM = 2, FRACTIONAL = 4 }; /* the constant of a multiplication */

struct avr_state core;

#define TO core.data[hot->op->to]
#define FROM core.data[hot->op->from]
#define CONSTANT hot->op->constant

/* In `signs`, bit 7 is N and bit 8 is S. V is their sum, except in a status that the program has
 * made up: then bits 9 and 10 differ, as they do in no result. T and I stay in the data space. */
INLINE uint8_t status(const struct hot *hot) {
    unsigned overflow = __builtin_parity(hot->signs >> 7 & 15);
    return (uint8_t)(hot->carry << CARRY | !hot->nonzero << ZERO |
                     (hot->signs >> 7 & 1) << NEGATIVE | overflow << OVERFLOW |
                     (hot->signs >> 8 & 1) << SIGN | (hot->half >> 4 & 1) << HALF |
                     (core.data[STATUS] & (1 << TRANSFER | 1 << INTERRUPTS)));
}

INLINE void set_status(struct hot *hot, unsigned flags) {
    unsigned is_made_up = (flags >> NEGATIVE ^ flags >> OVERFLOW ^ flags >> SIGN) & 1;
    hot->carry = flags >> CARRY & 1;
    hot->nonzero = ~flags >> ZERO & 1;
    hot->signs = (flags >> NEGATIVE & 1) << 7 | (flags >> SIGN & 1) << 8 | is_made_up << 9;
    hot->half = (flags >> HALF & 1) << 4;
    core.data[STATUS] = (uint8_t)flags;
}

INLINE uint8_t result(struct hot *hot, int value) {
    hot->signs = (unsigned)value;
    return (uint8_t)(hot->nonzero = (uint8_t)value);
}

/* Each bit of a ^ b ^ sum is the carry, or the borrow, into that place. */
INLINE uint8_t arithmetic(struct hot *hot, int8_t a, int8_t b, int sum) {
    hot->half = (unsigned)(a ^ b ^ sum);
    hot->carry = hot->half >> 8 & 1;
    return result(hot, sum);
}

INLINE uint8_t add(struct hot *hot, int8_t a, int8_t b, unsigned carry) {
    return arithmetic(hot, a, b, a + b + (int)carry);
}

INLINE uint8_t subtract(struct hot *hot, int8_t a, int8_t b) {
    return arithmetic(hot, a, b, a - b);
}

/* Z stays set only if the bytes before were zero too. */
INLINE uint8_t subtract_on(struct hot *hot, int8_t a, int8_t b) {
    unsigned before = hot->nonzero;
    uint8_t difference = arithmetic(hot, a, b, a - b - (int)hot->carry);
    hot->nonzero |= before;
    return difference;
}

INLINE uint8_t logic(struct hot *hot, int8_t value) {
    return result(hot, value);
}

/* V is N xor C, so S is C. */
INLINE uint8_t shift_right(struct hot *hot, uint8_t value, unsigned top) {
    hot->carry = value & 1;
    return result(hot, (int)(value >> 1 | top << 7 | hot->carry << 8));
}

INLINE void add_to_word(struct hot *hot, int amount) {
    uint16_t word = word_in(&TO);
    int sum = (int16_t)word + amount;
    hot->carry = (unsigned)(word + amount) >> 16 & 1;
    hot->signs = (unsigned)sum >> 8;
    hot->nonzero = (uint16_t)sum;
    put_word(&TO, (uint16_t)sum);
}

INLINE void multiply(struct hot *hot) {
    int a = CONSTANT & SIGNED_TO ? (int8_t)TO : TO,
        b = CONSTANT & SIGNED_FROM ? (int8_t)FROM : FROM;
    uint16_t product = (uint16_t)(a * b);
    hot->carry = product >> 15;
    hot->nonzero = (uint16_t)(product << (CONSTANT & FRACTIONAL ? 1 : 0));
    put_word(core.data, (uint16_t)hot->nonzero);
}

INLINE void copy_bit(uint8_t *to, unsigned to_bit, uint8_t from, unsigned from_bit) {
    *to = (uint8_t)((*to & ~(1 << to_bit)) | (from >> from_bit & 1) << to_bit);
}

INLINE bool memory_allows(uint16_t address, bool is_write, bool is_careful) {
    if (is_careful ? address < MAILBOX_END : !is_routine(address, is_write))
        return false;
    /* The stack pointer is set a byte at a time, so it is looked at only when memory is used. */
    if (!stack_allows(word_in(core.data + STACK_POINTER) + 1, is_careful))
        return false;
    if (is_careful)
        monitor_access(address, 1, is_write);
    return true;
}

/* Between the register `to` and memory. The pointer `from` moves by `step`: down first, or up
 * after. */
INLINE bool transfer(struct hot *hot, int step, bool is_write, bool is_careful) {
    uint16_t pointer = word_in(&FROM);
    uint16_t address = (uint16_t)(pointer + (step == 0 ? CONSTANT : step < 0 ? step : 0));
    if (!memory_allows(address, is_write, is_careful))
        return false;
    uint8_t value = is_write ? TO : core.data[address];
    if (step)
        put_word(&FROM, (uint16_t)(pointer + step));
    *(is_write ? &core.data[address] : &TO) = value;
    return advance(hot, 1);
}

INLINE bool transfer_direct(struct hot *hot, bool is_write, bool is_careful) {
    if (!memory_allows(CONSTANT, is_write, is_careful))
        return false;
    if (is_write)
        core.data[CONSTANT] = TO;
    else
        TO = core.data[CONSTANT];
    return advance(hot, 2);
}

INLINE bool load_program(struct hot *hot, bool is_stepping, bool is_careful) {
    uint16_t address = word_in(core.data + REGISTER_Z);
    if (is_careful)
        monitor_code_read(address);
    TO = core.code[address];
    if (is_stepping)
        put_word(core.data + REGISTER_Z, address + 1);
    return advance(hot, 1);
}

INLINE bool push_or_pop(struct hot *hot, bool is_push, bool is_careful) {
    uint16_t top = word_in(core.data + STACK_POINTER) + !is_push;
    if (!stack_allows(top, is_careful))
        return false;
    if (is_push)
        core.data[top] = TO;
    else
        TO = core.data[top];
    put_word(core.data + STACK_POINTER, top - is_push);
    return advance(hot, 1);
}

/* A return address lies on the stack with its high byte first. */
INLINE bool call(struct hot *hot, uint16_t word, bool is_careful) {
    uint16_t top = word_in(core.data + STACK_POINTER) - 1;
    if (!may_jump(hot, word) || !stack_allows(top, is_careful))
        return false;
    guard.last_call = address_of(hot->op);
    put_word(core.data + top, __builtin_bswap16(address_of(hot->op) / 2 + hot->op->words));
    put_word(core.data + STACK_POINTER, top - 1);
    hot->op = &ops[word];
    return true;
}

INLINE bool return_from_call(struct hot *hot) {
    uint16_t top = word_in(core.data + STACK_POINTER) + 1;
    if (!stack_allows(top, false) || !jump(hot, __builtin_bswap16(word_in(core.data + top))))
        return false;
    put_word(core.data + STACK_POINTER, top + 1);
    return true;
}

/* `from` is the number of a bit, where an instruction has one. */
#define BIT hot->op->from

/* clang-format off */
PLAIN(nop, 0)
PLAIN(add, TO = add(hot, TO, FROM, 0))
PLAIN(adc, TO = add(hot, TO, FROM, hot->carry))
PLAIN(sub, TO = subtract(hot, TO, FROM))
PLAIN(sbc, TO = subtract_on(hot, TO, FROM))
PLAIN(subi, TO = subtract(hot, TO, CONSTANT))
PLAIN(sbci, TO = subtract_on(hot, TO, CONSTANT))
PLAIN(cp, subtract(hot, TO, FROM))
PLAIN(cpc, subtract_on(hot, TO, FROM))
PLAIN(cpi, subtract(hot, TO, CONSTANT))
PLAIN(neg, TO = subtract(hot, 0, TO))
PLAIN(and, TO = logic(hot, TO & FROM))
PLAIN(andi, TO = logic(hot, TO & CONSTANT))
PLAIN(or, TO = logic(hot, TO | FROM))
PLAIN(ori, TO = logic(hot, TO | CONSTANT))
PLAIN(eor, TO = logic(hot, TO ^ FROM))
PLAIN(com, TO = logic(hot, ~TO), hot->carry = 1)
PLAIN(inc, TO = result(hot, (int8_t)TO + 1))
PLAIN(dec, TO = result(hot, (int8_t)TO - 1))
PLAIN(lsr, TO = shift_right(hot, TO, 0))
PLAIN(ror, TO = shift_right(hot, TO, hot->carry))
PLAIN(asr, TO = shift_right(hot, TO, TO >> 7))
PLAIN(swap, TO = (uint8_t)(TO << 4 | TO >> 4))
PLAIN(adiw, add_to_word(hot, CONSTANT))
PLAIN(sbiw, add_to_word(hot, -CONSTANT))
PLAIN(multiply, multiply(hot))
PLAIN(mov, TO = FROM)
PLAIN(movw, put_word(&TO, word_in(&FROM)))
PLAIN(ldi, TO = (uint8_t)CONSTANT)
PLAIN(bst, copy_bit(&core.data[STATUS], TRANSFER, TO, BIT))
PLAIN(bld, copy_bit(&TO, BIT, core.data[STATUS], TRANSFER))
PLAIN(cli, core.data[STATUS] &= ~(1 << INTERRUPTS))
PLAIN(in_status, TO = status(hot))
PLAIN(out_status, set_status(hot, FROM))
PLAIN(bset, set_status(hot, status(hot) | 1 << BIT))
PLAIN(bclr, set_status(hot, status(hot) & ~(1 << BIT)))
REFUSABLE(ldd, transfer(hot, 0, false, is_careful))
REFUSABLE(std, transfer(hot, 0, true, is_careful))
REFUSABLE(ld_up, transfer(hot, 1, false, is_careful))
REFUSABLE(st_up, transfer(hot, 1, true, is_careful))
REFUSABLE(ld_down, transfer(hot, -1, false, is_careful))
REFUSABLE(st_down, transfer(hot, -1, true, is_careful))
REFUSABLE(lds, transfer_direct(hot, false, is_careful))
REFUSABLE(sts, transfer_direct(hot, true, is_careful))
REFUSABLE(lpm, load_program(hot, false, is_careful))
REFUSABLE(lpm_up, load_program(hot, true, is_careful))
REFUSABLE(push, push_or_pop(hot, true, is_careful))
REFUSABLE(pop, push_or_pop(hot, false, is_careful))
REFUSABLE(breq, jump_if(hot, !hot->nonzero))
REFUSABLE(brne, jump_if(hot, hot->nonzero))
REFUSABLE(brcs, jump_if(hot, hot->carry))
REFUSABLE(brcc, jump_if(hot, !hot->carry))
REFUSABLE(brpl, jump_if(hot, !(hot->signs & 0x80)))
REFUSABLE(brbs, jump_if(hot, status(hot) >> BIT & 1))
REFUSABLE(brbc, jump_if(hot, !(status(hot) >> BIT & 1)))
REFUSABLE(cpse, jump_if(hot, TO == FROM))
REFUSABLE(sbrs, jump_if(hot, TO >> BIT & 1))
REFUSABLE(sbrc, jump_if(hot, !(TO >> BIT & 1)))
REFUSABLE(jmp, jump(hot, CONSTANT))
REFUSABLE(ijmp, jump(hot, word_in(core.data + REGISTER_Z)))
REFUSABLE(call, call(hot, CONSTANT, is_careful))
REFUSABLE(icall, call(hot, word_in(core.data + REGISTER_Z), is_careful))
REFUSABLE(ret, return_from_call(hot))
REFUSABLE(refused, false)
/* clang-format on */

#include "decode.h"
#include "simulator/threaded.h"
#include "wide_shifts.h"

void interpreter_prepare(const struct image *image) {
    decode_all(image, decode);
    find_wide_shifts();
}

uint64_t interpreter_run(int64_t budget) {
    if (core.pc / 2 >= op_count)
        return 0;
    set_status(&parked, core.data[STATUS]);
    parked.op = &ops[core.pc / 2];
    uint64_t instructions = run_parked(budget, NULL);
    core.pc = address_of(parked.op);
    core.data[STATUS] = status(&parked);
    return instructions;
}
