/* Written from the MSP430x2xx Family User's Guide (SLAU144), chapter 3. Timed calls run through
 * these same functions, so mspdebug's replay tests them. Decimal sums, most uses of PC and SR as
 * operands, and code that can be overwritten are refused. */
#include "interpreter.h"

#include "driver/simulated/mailbox.h"

/* A kind with two operands is named for its operation, size, source and destination:
 *   w word, b byte
 *   r register, g generated constant, i immediate, x indexed or absolute, p @pointer, u @pointer+
 *   r register, x indexed or absolute
 * decode.h counts on the order of these lists. */
/* clang-format off */
#define BY_DESTINATION(X, name) X(name##r) X(name##x)
#define BY_SOURCE(X, name) \
    BY_DESTINATION(X, name##r) BY_DESTINATION(X, name##g) BY_DESTINATION(X, name##i) \
    BY_DESTINATION(X, name##x) BY_DESTINATION(X, name##p) BY_DESTINATION(X, name##u)
#define DOUBLE(X, name) BY_SOURCE(X, name##_w) BY_SOURCE(X, name##_b)
#define SINGLE(X, name) BY_DESTINATION(X, name##_w) BY_DESTINATION(X, name##_b)
#define KINDS(X) \
    X(refused) DOUBLE(X, mov) DOUBLE(X, add) DOUBLE(X, addc) DOUBLE(X, subc) DOUBLE(X, sub) \
    DOUBLE(X, cmp) DOUBLE(X, bit) DOUBLE(X, bic) DOUBLE(X, bis) DOUBLE(X, xor) DOUBLE(X, and) \
    SINGLE(X, rrc) SINGLE(X, swpb) SINGLE(X, rra) SINGLE(X, sxt) \
    X(jne) X(jeq) X(jnc) X(jc) X(jn) X(jge) X(jl) X(jmp) \
    X(clrc) X(read_status) X(move_stack) X(push) X(pop) X(call) X(call_register) X(ret)
#define FIRSTS(X) \
    X(mov_wrr) X(mov_wgr) X(mov_wxr) X(mov_wrx) X(mov_brr) X(mov_bxr) X(add_wrr) X(add_wgr) \
    X(addc_wrr) X(cmp_wrr) X(cmp_wgr) X(cmp_wir) X(bis_wrr) X(xor_wrr) X(xor_wxr) X(and_wrr) \
    X(and_wir) X(rrc_wr) X(rra_wr) X(swpb_wr) X(clrc) X(push) X(pop)
#define SECONDS(X, a) \
    X(a, mov_wrr) X(a, mov_wgr) X(a, mov_wxr) X(a, mov_wrx) X(a, mov_brr) X(a, add_wrr) \
    X(a, add_wgr) X(a, addc_wrr) X(a, bis_wrr) X(a, xor_wrr) X(a, xor_wxr) X(a, and_wrr) \
    X(a, and_wir) X(a, rrc_wr) X(a, rra_wr) X(a, swpb_wr) X(a, clrc) X(a, jne) X(a, jeq)
/* clang-format on */

#include "simulator/decoded.h"

enum place { IN_REGISTER, GENERATED, IMMEDIATE, AT_OFFSET, AT_POINTER, AT_STEPPING, PLACES };

struct msp430_state cpu;

#define TO cpu.r[hot->op->to]
#define FROM cpu.r[hot->op->from]
#define CONSTANT hot->op->constant

/* In `signs`, bit 15 is N and bit 16 is N xor V. The other bits of the status stay in r[SR]. */
INLINE bool is_negative(const struct hot *hot) {
    return hot->signs >> 15 & 1;
}

INLINE bool is_less(const struct hot *hot) {
    return hot->signs >> 16 & 1;
}

INLINE uint16_t status(const struct hot *hot) {
    return (uint16_t)((cpu.r[SR] & ~(CARRY | ZERO | NEGATIVE | OVERFLOW)) | hot->carry * CARRY |
                      !hot->nonzero * ZERO | is_negative(hot) * NEGATIVE |
                      (is_negative(hot) != is_less(hot)) * OVERFLOW);
}

INLINE void take_status(struct hot *hot) {
    bool negative = cpu.r[SR] & NEGATIVE, overflow = cpu.r[SR] & OVERFLOW;
    hot->carry = cpu.r[SR] & CARRY;
    hot->nonzero = ~cpu.r[SR] & ZERO;
    hot->signs = (unsigned)(negative << 15 | (negative != overflow) << 16);
}

INLINE int as_signed(unsigned value, bool is_byte) {
    return is_byte ? (int8_t)value : (int16_t)value;
}

INLINE unsigned result(struct hot *hot, int value, bool is_byte) {
    hot->signs = (unsigned)value << (is_byte ? 8 : 0);
    return hot->nonzero = (unsigned)value & mask_of(is_byte);
}

INLINE unsigned add(struct hot *hot, unsigned a, unsigned b, unsigned carry, bool is_byte) {
    hot->carry = (a + b + carry) >> (is_byte ? 8 : 16);
    return result(hot, as_signed(a, is_byte) + as_signed(b, is_byte) + (int)carry, is_byte);
}

INLINE unsigned logic(struct hot *hot, unsigned value, bool is_byte) {
    hot->carry = value != 0;
    return result(hot, as_signed(value, is_byte), is_byte);
}

INLINE unsigned combine(struct hot *hot, unsigned operation, unsigned from, unsigned to,
                        bool is_byte) {
    unsigned inverse = from ^ mask_of(is_byte);
    switch (operation) {
    case MOV:
        return from;
    case ADD:
    case ADDC:
        return add(hot, from, to, operation == ADDC ? hot->carry : 0, is_byte);
    case SUBC:
    case SUB:
    case CMP:
        return add(hot, inverse, to, operation == SUBC ? hot->carry : 1, is_byte);
    case BIC:
        return to & inverse;
    case BIS:
        return to | from;
    case XOR: /* overflows if both are negative */
        logic(hot, from ^ to, is_byte);
        hot->signs |= (from & to) << (is_byte ? 9 : 1) & 1 << 16;
        return hot->nonzero;
    default: /* AND and BIT */
        return logic(hot, from & to, is_byte);
    }
}

INLINE unsigned transform(struct hot *hot, unsigned operation, unsigned value, bool is_byte) {
    if (operation == SWPB)
        return __builtin_bswap16((uint16_t)value);
    if (operation == SXT)
        return logic(hot, (uint16_t)(int8_t)value, false);
    unsigned top_bit = is_byte ? 7 : 15, top = operation == RRC ? hot->carry : value >> top_bit;
    hot->carry = value & 1;
    return result(hot, as_signed(value >> 1 | top << top_bit, is_byte), is_byte);
}

/* An instruction asks this of all its accesses before it makes any. What is writable is readable.
 */
INLINE bool memory_allows(uint16_t address, bool is_byte, bool is_write, bool is_careful) {
    return (is_byte || !(address & 1)) &&
           (is_careful ? address >= MAILBOX_END : is_routine(address, is_write));
}

INLINE unsigned load(uint16_t address, bool is_byte, bool is_careful) {
    if (is_careful)
        monitor_access(address, is_byte ? 1 : 2, false);
    return is_byte ? cpu.memory[address] : word_in(cpu.memory + address);
}

INLINE void store(uint16_t address, unsigned value, bool is_byte, bool is_careful) {
    if (is_careful)
        monitor_access(address, is_byte ? 1 : 2, true);
    if (is_byte)
        cpu.memory[address] = (uint8_t)value;
    else
        put_word(cpu.memory + address, (uint16_t)value);
}

INLINE bool run_double(struct hot *hot, unsigned operation, bool is_byte, enum place source,
                       bool to_memory, bool is_careful) {
    bool writes = operation != CMP && operation != BIT, from_memory = source >= AT_OFFSET;
    uint16_t origin = FROM + (source == AT_OFFSET ? CONSTANT : 0), target = TO + hot->op->to_offset;
    if ((from_memory && !memory_allows(origin, is_byte, false, is_careful)) ||
        (to_memory && !memory_allows(target, is_byte, writes, is_careful)))
        return false;

    unsigned from = from_memory ? load(origin, is_byte, is_careful)
                                : (source == IN_REGISTER ? FROM : CONSTANT) & mask_of(is_byte);
    if (source == AT_STEPPING)
        FROM += is_byte ? 1 : 2;
    unsigned to = operation == MOV ? 0
                  : to_memory      ? load(target, is_byte, is_careful)
                                   : TO & mask_of(is_byte);
    unsigned value = combine(hot, operation, from, to, is_byte);
    if (writes && to_memory)
        store(target, value, is_byte, is_careful);
    else if (writes)
        TO = (uint16_t)value;
    return advance(hot, 1 + (source == IMMEDIATE || source == AT_OFFSET) + to_memory);
}

INLINE bool run_single(struct hot *hot, unsigned operation, bool is_byte, bool in_memory,
                       bool is_careful) {
    uint16_t address = TO + hot->op->to_offset;
    if (!in_memory)
        TO = (uint16_t)transform(hot, operation, TO & mask_of(is_byte), is_byte);
    else if (memory_allows(address, is_byte, true, is_careful))
        store(address, transform(hot, operation, load(address, is_byte, is_careful), is_byte),
              is_byte, is_careful);
    else
        return false;
    return advance(hot, 1 + in_memory);
}

INLINE bool set_stack(uint16_t top, bool is_careful) {
    if (!stack_allows(top, is_careful))
        return false;
    guard.stack_top = cpu.r[SP] = top;
    return true;
}

/* ADD or SUB, as `from` says, of a constant. */
INLINE bool move_stack(struct hot *hot, bool is_careful) {
    struct hot after = *hot;
    unsigned top = hot->op->from == ADD ? combine(&after, ADD, CONSTANT, cpu.r[SP], false)
                                        : combine(&after, SUB, CONSTANT, cpu.r[SP], false);
    if (!set_stack((uint16_t)top, is_careful))
        return false;
    *hot = after;
    return advance(hot, hot->op->words);
}

INLINE bool push(uint16_t value, bool is_careful) {
    uint16_t top = cpu.r[SP] - 2;
    if (!memory_allows(top, false, true, is_careful) || !set_stack(top, is_careful))
        return false;
    store(top, value, false, is_careful);
    return true;
}

INLINE bool pop(uint16_t *into, bool is_careful) {
    uint16_t top = cpu.r[SP];
    if (!memory_allows(top, false, false, is_careful))
        return false;
    uint16_t value = (uint16_t)load(top, false, is_careful);
    if (!set_stack(top + 2, is_careful))
        return false;
    *into = value;
    return true;
}

INLINE bool call(struct hot *hot, uint16_t address, bool is_careful) {
    uint16_t next = (uint16_t)(address_of(hot->op) + 2 * hot->op->words);
    if (address & 1 || !may_jump(hot, address / 2) || !push(next, is_careful))
        return false;
    guard.last_call = address_of(hot->op);
    hot->op = &ops[address / 2];
    return true;
}

INLINE bool return_from_call(struct hot *hot, bool is_careful) {
    uint16_t address = word_at(cpu.r[SP]);
    return !(address & 1) && may_jump(hot, address / 2) && pop(&address, is_careful) &&
           jump(hot, address / 2);
}

#define TO_EITHER(name, run, ...)                                                                  \
    REFUSABLE(name##r, run(hot, __VA_ARGS__, false, is_careful))                                   \
    REFUSABLE(name##x, run(hot, __VA_ARGS__, true, is_careful))
#define FROM_ANY(name, ...)                                                                        \
    TO_EITHER(name##r, run_double, __VA_ARGS__, IN_REGISTER)                                       \
    TO_EITHER(name##g, run_double, __VA_ARGS__, GENERATED)                                         \
    TO_EITHER(name##i, run_double, __VA_ARGS__, IMMEDIATE)                                         \
    TO_EITHER(name##x, run_double, __VA_ARGS__, AT_OFFSET)                                         \
    TO_EITHER(name##p, run_double, __VA_ARGS__, AT_POINTER)                                        \
    TO_EITHER(name##u, run_double, __VA_ARGS__, AT_STEPPING)
#define TWO_OPERANDS(name, operation)                                                              \
    FROM_ANY(name##_w, operation, false) FROM_ANY(name##_b, operation, true)
#define ONE_OPERAND(name, operation)                                                               \
    TO_EITHER(name##_w, run_single, operation, false)                                              \
    TO_EITHER(name##_b, run_single, operation, true)

/* clang-format off */
TWO_OPERANDS(mov, MOV)
TWO_OPERANDS(add, ADD)
TWO_OPERANDS(addc, ADDC)
TWO_OPERANDS(subc, SUBC)
TWO_OPERANDS(sub, SUB)
TWO_OPERANDS(cmp, CMP)
TWO_OPERANDS(bit, BIT)
TWO_OPERANDS(bic, BIC)
TWO_OPERANDS(bis, BIS)
TWO_OPERANDS(xor, XOR)
TWO_OPERANDS(and, AND)
ONE_OPERAND(rrc, RRC)
ONE_OPERAND(swpb, SWPB)
ONE_OPERAND(rra, RRA)
ONE_OPERAND(sxt, SXT)
PLAIN(clrc, hot->carry = 0)
PLAIN(read_status, TO = status(hot))
REFUSABLE(jne, jump_if(hot, hot->nonzero))
REFUSABLE(jeq, jump_if(hot, !hot->nonzero))
REFUSABLE(jnc, jump_if(hot, !hot->carry))
REFUSABLE(jc, jump_if(hot, hot->carry))
REFUSABLE(jn, jump_if(hot, is_negative(hot)))
REFUSABLE(jge, jump_if(hot, !is_less(hot)))
REFUSABLE(jl, jump_if(hot, is_less(hot)))
REFUSABLE(jmp, jump(hot, CONSTANT))
REFUSABLE(move_stack, move_stack(hot, is_careful))
REFUSABLE(push, push(TO, is_careful) && advance(hot, 1))
REFUSABLE(pop, pop(&TO, is_careful) && advance(hot, 1))
REFUSABLE(call, call(hot, CONSTANT, is_careful))
REFUSABLE(call_register, call(hot, TO, is_careful))
REFUSABLE(ret, return_from_call(hot, is_careful))
REFUSABLE(refused, false)
/* clang-format on */

#include "decode.h"
#include "simulator/threaded.h"

void interpreter_prepare(const struct image *image) {
    decode_all(image, decode);
}

uint64_t interpreter_run(int64_t budget, void (*after)(uint32_t address)) {
    if (cpu.r[PC] & 1 || cpu.r[PC] / 2 >= op_count)
        return 0;
    take_status(&parked);
    parked.op = &ops[cpu.r[PC] / 2];
    uint64_t instructions = run_parked(budget, after);
    cpu.r[PC] = (uint16_t)address_of(parked.op);
    cpu.r[SR] = status(&parked);
    return instructions;
}
