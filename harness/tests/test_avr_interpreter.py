"""Our AVR interpreter against simavr, which follows it through every timed call."""

import random
import struct

import pytest

from bare_programs import UNLIMITED, counts, link, simulate

BEGIN, END = "sts MAILBOX_CALL_BEGINS, r1", "sts MAILBOX_CALL_ENDED, r1"
COMPARE = "sbi 0x1e, 0"  # left to simavr, so the two states are compared just before it
EDGES = (0, 0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xF0, 0xFE, 0xFF, 0xFF)

# The manual's patterns: a letter is any bit.
ON_REGISTERS = (
    *(f"00{n:04b}rdddddrrrr" for n in (1, 2, 3, 5, 6, 7, 8, 9, 10, 11)),
    *(f"{n:04b}kkkkddddkkkk" for n in (3, 4, 5, 6, 7, 14)),
    *(f"1001010ddddd{n:04b}" for n in (0, 1, 2, 3, 5, 6, 7, 10)),
    *("0000000000000000", "00000001ddddrrrr", "00000010ddddrrrr", "00000011sdddfrrr"),
    *("100111rdddddrrrr", "10010110kkddkkkk", "10010111kkddkkkk", "10010100csss1000"),
    *("1111100ddddd0bbb", "1111101ddddd0bbb", "1011s11ddddd1111", "1001010011111000"),
    *("1001010111001000", "1001000ddddd0100", "1001000ddddd0101"),
)
ON_MEMORY = (
    *("10q0qq0dddddyqqq", "10q0qq1dddddyqqq"),
    *(f"100100sddddd{mode:04b}" for mode in (1, 2, 9, 10, 12, 13, 14)),
)
SKIPS = ("000100rdddddrrrr", "111111sddddd0bbb", "11110s0000001bbb")  # the last is a branch


def random_program(draw, length):
    def word(pattern):
        return ".word 0b" + "".join(bit if bit in "01" else draw.choice("01") for bit in pattern)

    def register():
        return f"r{draw.randrange(32)}"

    def byte():
        return draw.choice([draw.choice(EDGES), draw.randrange(256)])

    def some(patterns):
        """Runs of one kind have handlers of their own."""
        pattern = draw.choice(patterns)
        return [word(pattern) for _ in range(draw.choice([1, 1, 1, 4]))]

    def arithmetic():
        return some(ON_REGISTERS) + some(ON_REGISTERS)

    def memory():
        place = f"lwc_heap_start + {draw.randrange(240, 270)}"
        pointers = [f"ldi r{n}, lo8({place})\nldi r{n + 1}, hi8({place})" for n in (26, 28, 30)]
        return [*pointers, word(draw.choice(ON_MEMORY)), *some(ON_REGISTERS)]

    def direct():
        place = draw.choice([f"lwc_heap_start + {draw.randrange(8)}", draw.randrange(1, 32), 0x5F])
        return [f"sts {place}, {register()}", f"lds {register()}, {place}"]

    def wide_shift():
        count = draw.choice([4, 8, draw.randrange(2, 10)])
        low = draw.randrange(33 - count)
        firsts, name, order = draw.choice([(["lsl", "rol"], "rol", 1), (["lsr", "ror"], "ror", -1)])
        first, *others = range(low, low + count)[::order]
        chain = [f"{draw.choice(firsts)} r{first}", *(f"{name} r{n}" for n in others)]
        counter = draw.choice([n for n in range(32) if not low <= n < low + count])
        turns = draw.choice([0, 1, 2, 7, 31, 32, 33, 63, 64, 65, 129])
        ends = [
            [],
            [f"dec {register()}"],
            *([f"dec r{counter}", f"{b} 1b"] for b in ("brne", "brpl")),
        ]
        start = [f"ldi r16, {turns}", f"mov r{counter}, r16", "rjmp 1f"]
        return [*start, "1:", *chain, *draw.choice(ends)]

    def skip():
        return [*some(ON_REGISTERS), word(draw.choice(SKIPS)), word(draw.choice(ON_REGISTERS))]

    def long_skip():
        return [word(draw.choice(SKIPS[:2])), f"lds {register()}, lwc_heap_start"]

    def stack():
        depth = range(draw.choice([1, 5]))
        pushes, pops = ([f"{name} {register()}" for _ in depth] for name in ("push", "pop"))
        return [*pushes, f"in {register()}, {draw.choice([0x3D, 0x3E])}", *pops]

    def subroutine():
        call, jump = draw.choice([("call 1f", "jmp"), ("rcall 1f", "rjmp"), ("icall", "rjmp")])
        pointer = ["ldi r30, pm_lo8(1f)", "ldi r31, pm_hi8(1f)"]
        return [
            *pointer,
            call,
            f"{jump} 2f",
            "1: ldi r30, pm_lo8(3f)",
            "ldi r31, pm_hi8(3f)",
            "ijmp",
            "3: ret",
            "2:",
        ]

    lines = []
    for _ in range(length):
        for _ in range(3):
            lines += [f"ldi r16, {byte()}", f"mov {register()}, r16"]
        if draw.random() < 0.3:
            lines += [f"ldi r16, {draw.randrange(256)}", "out 0x3f, r16"]
        kinds = [arithmetic] * 8 + [
            memory,
            memory,
            skip,
            skip,
            direct,
            wide_shift,
            long_skip,
            stack,
            subroutine,
        ]
        lines += [*draw.choice(kinds)(), COMPARE]
    return lines


@pytest.mark.parametrize("seed", range(3))
def test_simavr_agrees_on_random_instructions(tmp_path, seed):
    body = random_program(random.Random(seed), 3500)
    image = link(tmp_path, "avr", ["again:", BEGIN, *body, END, "jmp again"])
    complaint, timed = simulate("avr", image, "count", "t", 1_000_000)
    assert (complaint, timed.get("fault")) == ("", None)
    assert len(counts(timed)) > 5

    _, counted = simulate("avr", image, "count", "c", 1_000_000)
    assert [count for count, _ in counts(counted)] == [count for count, _ in counts(timed)]
    assert counted["spare"] == timed["spare"]


@pytest.mark.parametrize("plan", "ctp")
@pytest.mark.parametrize(("budget", "is_spent"), [(9, True), (10, False)])
def test_a_fault_beyond_the_budget_is_not_reached(tmp_path, plan, budget, is_spent):
    image = link(tmp_path, "avr", [BEGIN, *["inc r2"] * 10, "lds r2, 0", END, "ret"])
    _, files = simulate("avr", image, "count", plan, budget)
    assert (files["cycles"] == b"spent\n", "fault" in files) == (is_spent, not is_spent)


def test_a_skipped_adiw_is_one_word(tmp_path):
    image = link(tmp_path, "avr", [BEGIN, "sbrc r1, 7", "adiw r24, 15", "inc r2", END, "ret"])
    assert counts(simulate("avr", image, "count", "t", UNLIMITED)[1]) == [(2, 3)]


def test_an_endless_loop_ends_with_the_budget(tmp_path):
    image = link(tmp_path, "avr", [BEGIN, "1: rjmp 1b"])
    assert simulate("avr", image, "count", "c", 1000)[1]["cycles"] == b"spent\n"


def test_a_jump_past_the_code_is_a_fault(tmp_path):
    image = link(tmp_path, "avr", [BEGIN, "ldi r30, 0", "ldi r31, 0xf0", "ijmp"])
    _, files = simulate("avr", image, "count", "c", UNLIMITED)
    assert 0x1E000 in struct.unpack_from("<4I", files["fault"])
