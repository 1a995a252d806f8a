"""Our trace of an MSP430 against mspdebug, and the compiler's runtime against Python."""

import operator
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.errors import MachineError
from lwcbench.operations.calls import FaultKind
from lwcbench.targets.mspdebug import replay
from lwcbench.targets.observers.meter import Count
from small_support import assembly_hash, c_hash, figures, hash_target, hashing, leaks_between

DOUBLE = ("mov", "add", "addc", "subc", "sub", "cmp", "bit", "bic", "bis", "xor", "and")
JUMPS = ("jne", "jeq", "jnc", "jc", "jn", "jge", "jl", "jmp")


def random_program(draw, length):
    """Every kind of instruction and operand, on r12 to r15 and on memory at r10 and r11."""

    def place():
        offset = draw.randrange(0, 32, 2)
        registers = [f"r{number}" for number in range(12, 16)]
        return draw.choice([*registers, f"{offset}(r10)", f"&scratch+{offset}"])

    def source():
        constant = draw.choice([0, 1, 2, 4, 8, -1, draw.randrange(128)])
        return draw.choice([place(), place(), f"#{constant}", "@r10", "@r11+"])

    def encoded(operation, size):
        """The assembler lacks some forms with @r11+."""
        opcode = 4 + (*DOUBLE[:6], "dadd", *DOUBLE[6:]).index(operation) << 12
        return f".short {opcode | 0x0BBA | (0x40 if size else 0)}, 2"  # @r11+, 2(r10)

    lines = ["push r10", "mov #scratch, r10"]
    for _ in range(length):
        size, operation, origin = draw.choice(["", ".b"]), draw.choice(DOUBLE), source()
        double = f"{operation}{size} {origin}, {place()}"
        single = draw.choice([f"rrc{size}", f"rra{size}", "swpb", "sxt"])
        lines += [
            "mov #scratch+6, r11",
            encoded(operation, size) if origin == "@r11+" else double,
            f"{draw.choice(JUMPS)} 1f",
            f"add #{draw.randrange(1 << 16)}, {place()}",
            f"1: {single} {draw.choice([place(), '@r10', '@r11+'][: 2 + (origin != '@r11+')])}",
            f"addc r2, {place()}",  # the flags
        ]
    return assembly_hash(*lines, "clr r12", "pop r10", "ret", ".bss", "scratch: .skip 40")


@pytest.fixture(scope="module")
def random_target(tmp_path_factory):
    program = random_program(random.Random(1), 1200)
    return hash_target(tmp_path_factory.mktemp("random"), "msp430", program)


def test_trace_and_mspdebug_agree_on_random_instructions(random_target):
    tally = random_target.meter().count([hashing(b"")] * 14, "t", 1 << 20, 10)
    assert len(tally.counts) == 14
    assert len(set(tally.counts)) > 7


def test_the_raw_count_is_never_reported(tmp_path):
    """Whatever this mspdebug makes of the loop, which is 5 cycles a turn in version 0.22."""
    code = """int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n) {
        unsigned turns = n;
        __asm__ volatile("1: dec %0\\n jnz 1b" : "+r"(turns));
        return turns;
    }"""
    target = hash_target(tmp_path, "msp430", {"hash.c": code})
    cycles = figures(target, (1, 1001))
    assert cycles[1001] - cycles[1] == 3000


def test_a_count_that_the_correction_does_not_explain_gives_no_figure(random_target, monkeypatch):
    errors = {form: error + 1 for form, error in replay._errors().items()}
    monkeypatch.setattr(replay, "_errors", lambda: errors)
    with pytest.raises(MachineError, match="mspdebug cannot be trusted: a call of"):
        figures(random_target, (0,))


def test_results_that_mspdebug_does_not_share_end_a_check(random_target, monkeypatch):
    read = replay.read_snapshots

    def with_other_memory(data):
        for snapshot in read(data):
            after = replay.State(snapshot.after.registers, b"?" + snapshot.after.memory[1:])
            yield replay.Snapshot(snapshot.before, after, snapshot.times_run)

    monkeypatch.setattr(replay, "read_snapshots", with_other_memory)
    monkeypatch.setattr(random_target, "_repeated", frozenset())
    with pytest.raises(MachineError, match="differ on a call's results"):
        random_target.run([hashing(b"")] * 3, 10)


def test_code_for_the_multiplier_is_not_given_wrong_products(tmp_path):
    target = hash_target(tmp_path, "msp430", assembly_hash("mov r12, &0x130", "ret"))
    (reply,) = target.run([hashing(b"")], 10)
    assert reply.fault.kind is FaultKind.UNKNOWN_INSTRUCTION
    assert "multiplier" in reply.fault.description


@given(st.text(), st.integers(0, 1 << 40), st.integers(0, 1 << 40), st.integers(0, 0xFFFF))
def test_answers_are_read_among_any_other_output(noise, instructions, cycles, value):
    text = f"( R4: {value:05x})\nInstruction count: {instructions}\nMCLK:     {cycles}\n"
    count, registers = replay.read_answers(f"{noise}\n{text}")[-1]
    assert (count, registers[4]) == (Count(instructions, cycles), value)


@given(st.integers(0, 2 * 65568 + 4))
def test_a_snapshot_that_was_cut_short_is_left_out(kept):
    whole = bytes(2 * 65568) + struct.pack("<3I", 1, 0x4303, 7)
    (snapshot,) = replay.read_snapshots(whole + whole[:kept])
    assert snapshot.times_run == {0x4303: 7}


def test_the_runtime_computes_as_c_says_and_multiplies_in_constant_time(tmp_path):
    def truncated(a, b):
        return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

    operations = {
        "a * b": operator.mul,
        "a / b": truncated,
        "a % b": lambda a, b: a - truncated(a, b) * b,
        "a << in[16]": operator.lshift,
        "a >> in[16]": operator.rshift,
    }
    cases = [(bits, u, text) for bits in (16, 32, 64) for u in ("u", "") for text in operations]
    body = "".join(
        f"if (in[17] == {index}) {{ {u}int{bits}_t a, b; memcpy(&a, in, sizeof a);"
        f"memcpy(&b, in + 8, sizeof b); a = {text}; memcpy(out, &a, sizeof a); }}\n"
        for index, (bits, u, text) in enumerate(cases)
    )
    target = hash_target(tmp_path, "msp430", c_hash(body, "#include <string.h>"), digest_bytes=8)
    draw = random.Random(2)
    requests, expected = [], []
    for index, (bits, u, text) in enumerate(cases):
        for shift in range(bits):
            low = 0 if u else -1 << bits - 1
            a, b = (draw.randrange(low, low + (1 << bits)) for _ in range(2))
            b = b >> shift or 1
            words = b"".join((x % (1 << 64)).to_bytes(8, "little") for x in (a, b))
            requests.append(hashing(words + bytes([shift, index]), junk=0))
            result = operations[text](a, shift if "in" in text else b) % (1 << bits)
            expected.append(result.to_bytes(8, "little"))
    assert [reply.output for reply in target.run(requests, 10)] == expected

    products = [[r for r in requests if r.data[17] == index][:9] for index in (0, 10, 20)]
    search = leaks_between(target, *products)
    assert (search.leaks, search.searched) == ((), 3)
