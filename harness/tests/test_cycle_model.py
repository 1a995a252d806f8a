"""The timing library by itself: real opcodes from the assembler, and no emulator."""

import ctypes
import re
import struct
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import host_library

RAM = 0x20000000
UNKNOWN = 0
CODE_CACHE = "core=m4 line_bytes=16 cache_lines=4 miss_cycles=3 data_cycles=2"
SHARED_CACHE = "core=m0plus line_bytes=8 cache_lines=8 miss_cycles=1 cache_holds_data=1"


class Decoded(ctypes.Structure):
    _fields_ = (
        ("address", ctypes.c_uint32),
        ("written", ctypes.c_uint16),
        ("address_registers", ctypes.c_uint16),
        ("kind", ctypes.c_uint8),
        ("size", ctypes.c_uint8),
        ("transfers", ctypes.c_uint8),
        ("transfer_bytes", ctypes.c_uint8),
        ("conditional_count", ctypes.c_uint8),
        ("has_index", ctypes.c_bool),
        ("may_branch", ctypes.c_bool),
    )


class Step(ctypes.Structure):
    _fields_ = (
        ("instruction", Decoded),
        ("data_address", ctypes.c_uint32),
        ("accessed", ctypes.c_bool),
    )


class Totals(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint64) for name in ("cycles", "instructions", "estimated"))


@pytest.fixture(scope="module")
def library():
    loaded = ctypes.CDLL(host_library(NATIVE / "cycles/model.c", NATIVE / "cycles/decode.c"))
    loaded.lwc_model_new.restype = ctypes.c_void_p
    loaded.lwc_model_decode.restype = Decoded
    loaded.lwc_model_totals.restype = Totals
    loaded.lwc_model_run.restype = ctypes.c_size_t
    return loaded


@pytest.fixture(scope="module")
def assemble(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assembly")

    def opcodes(lines):
        text = "\n".join([".syntax unified", ".thumb", *lines, ""])
        command = ["arm-none-eabi-as", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-o", "a.o"]
        subprocess.run(command, input=text, text=True, cwd=folder, check=True)
        subprocess.run(["arm-none-eabi-objcopy", "-Obinary", "a.o", "a"], cwd=folder, check=True)
        halves = (half for (half,) in struct.iter_unpack("<H", (folder / "a").read_bytes()))
        return [half << 16 | next(halves) if half >= 0xE800 else half for half in halves]

    return opcodes


class Model:
    def __init__(self, library, assemble, settings):
        self.library, self.assemble = library, assemble
        self.handle = ctypes.c_void_p(library.lwc_model_new(settings.encode()))
        assert self.handle

    def decode(self, opcode, address=0):
        return self.library.lwc_model_decode(self.handle, address, ctypes.c_uint32(opcode))

    def totals(self, trace, address=0x100):
        """After an instruction, `@ data=N` gives its access, `@ to=N` where it branched to, and
        `@ skipped` says that its condition failed."""
        lines = trace.split(";")
        self.library.lwc_model_begin(self.handle)
        for line, opcode in zip(lines, self.assemble(lines), strict=False):
            facts = {name: int(value, 0) for name, value in re.findall(r"(data|to)=(\w+)", line)}
            step = Step(self.decode(opcode, address), facts.get("data", RAM), "skipped" not in line)
            address = facts.get("to", address + step.instruction.size)
            arguments = (ctypes.byref(step), ctypes.c_size_t(1), address)
            if not self.library.lwc_model_run(self.handle, *arguments):
                return None
        return self.library.lwc_model_totals(self.handle)

    def cycles(self, trace, address=0x100):
        return self.totals(trace, address).cycles


@pytest.fixture(scope="module")
def model(library, assemble):
    return lambda settings: Model(library, assemble, settings)


@pytest.mark.parametrize(
    ("trace", "cycles"),
    [
        ("adds r0, r1; muls r0, r1; rev r0, r0; mov r8, r0", 4),
        ("ldr r0, [r1]; ldr r2, [r1]; str r0, [r1]", 6),
        ("push {r4-r7, lr}", 6),
        ("ldm r0!, {r1, r2}", 3),
        ("pop {r4, pc} @ to=0x200", 5),
        ("bne .", 1),
        ("bne . @ to=0x100", 2),
        ("b .+2", 2),
        ("bl . @ to=0x100", 3),
        ("bx lr @ to=0x200", 2),
        ("mov pc, r0 @ to=0x200", 2),
    ],
)
def test_costs_on_the_m0plus(model, trace, cycles):
    assert model("core=m0plus").cycles(trace) == cycles


@pytest.mark.parametrize("core", ["m3", "m4"])
@pytest.mark.parametrize(
    ("trace", "cycles"),
    [
        ("eor r0, r1, r2, ror #7; " * 8 + "mul r0, r1, r2", 9),
        ("nop; " + "eor r0, r1, r2, ror #7; " * 8 + "nop", 10),
        ("ldr r0, [r1]; ldr r2, [r1]", 3),
        ("ldr r0, [r1]; ldrb r2, [r1]; ldr.w r3, [r1, r4]", 4),
        ("ldr r0, [r1]; ldr r2, [r0]", 4),
        ("ldr r0, [r1]; str r0, [r1]", 3),
        ("str r0, [r1, r2]", 2),
        ("ldr r0, [r1]; str r0, [r1, r2]", 3),
        ("adds r1, #4; ldr r0, [r1]", 4),
        ("cmp r1, #4; ldr r0, [r1]", 3),
        ("ldr r0, [r1]; ldrd r2, r3, [r1]; ldr r0, [r1]", 7),
        ("push {r4-r11, lr}", 10),
        ("ldr r0, [r1] @ data=0x20000002", 3),
        ("ldr r0, [r1] @ data=0x20000001", 4),
        ("ldrb r0, [r1] @ data=0x20000001", 2),
        ("subs r0, #1; bne . @ to=0x100; subs r0, #1; bne .", 5),
        ("b . @ to=0x200; eor r0, r1, r2", 3),
        ("b . @ to=0x202; eor r0, r1, r2", 4),
        ("bx lr @ to=0x200; nop", 4),
        ("pop {r4, pc} @ to=0x200; nop", 6),
        ("ldr pc, [sp], #4 @ to=0x200; nop", 6),
        ("tbb [pc, r0] @ to=0x200; nop", 7),
        ("udiv r0, r1, r2 @ skipped; umull r0, r1, r2, r3 @ skipped", 2),
        ("cmp r0, #0; it eq; moveq r0, r1", 2),
        ("cmp.w r8, #0; it eq; moveq r0, r1", 3),
        ("cmp r0, #0; it eq; popeq {r4, pc} @ skipped; nop", 3),
    ],
)
def test_costs_on_the_m3_and_m4(model, core, trace, cycles):
    assert model(f"core={core}").cycles(trace) == cycles


@pytest.mark.parametrize(
    ("settings", "trace", "cycles", "estimated"),
    [
        ("core=m0plus multiply_cycles=32", "muls r0, r1", 32, 0),
        ("core=m3", "mla r0, r1, r2, r3", 2, 0),
        ("core=m3", "umull r0, r1, r2, r3; umlal r0, r1, r2, r3", 10, 2),
        ("core=m4", "umull r0, r1, r2, r3; umaal r0, r1, r2, r3", 2, 0),
        ("core=m4", "udiv r0, r1, r2", 4, 1),
        ("core=m4", "vmov s0, r0; vmov r0, r1, d0; vpush {d8-d9}; vldr d0, [r0]", 11, 0),
    ],
)
def test_costs_that_differ_between_cores(model, settings, trace, cycles, estimated):
    totals = model(settings).totals(trace)
    assert (totals.cycles, totals.estimated) == (cycles, estimated)


@pytest.mark.parametrize(
    ("core", "instruction"),
    [
        *(("m4", line) for line in ("udf #0", "udf.w #0", "svc 0", "bkpt 0", "wfi", "wfe.w")),
        *(("m3", line) for line in ("umaal r0, r1, r2, r3", "vmov s0, r0")),
        *(("m0plus", line) for line in ("eor r0, r1, r2", "it eq", "ldrd r0, r1, [r2]")),
    ],
)
def test_an_opcode_without_a_cost_is_refused(model, core, instruction):
    assert model(f"core={core}").totals(f"nop; {instruction}") is None


def test_a_cache_misses_once_for_each_line_until_it_is_evicted(model):
    board = model(CODE_CACHE)
    line = "nop; " * 7 + "nop"
    assert board.cycles(line) == 8 + 3
    assert board.cycles(line) == 8
    board.cycles(line, address=0x100 + 4 * 16)
    assert board.cycles(line) == 8 + 3
    board.library.lwc_model_reset(board.handle)
    assert board.cycles(line) == 8 + 3


def test_slow_instructions_hide_a_miss(model):
    assert model(CODE_CACHE).cycles("push {r0-r7}; " * 8 + "nop") == 3 + 8 * 9 + 1


def test_constants_wait_every_time_unless_the_cache_holds_them(model):
    load = "ldr r0, [r1] @ data=0x1010"
    bypassed, shared = model(CODE_CACHE), model(SHARED_CACHE)
    assert [bypassed.cycles(load) for _ in range(2)] == [2 + 3 + 2, 2 + 2]
    assert [shared.cycles(load) for _ in range(2)] == [2 + 1 + 1, 2]


def test_a_prefetch_hides_the_wait_for_the_next_line_but_not_for_a_far_one(model):
    buffer = "core=m3 fetch_ahead_words=2 line_bytes=16 miss_cycles=4"
    lines = "nop; " * 15 + "nop"
    prefetching = f"{buffer} prefetch_cycles=3"
    assert model(prefetching).cycles(lines) == 4 + 16
    assert model(buffer).cycles(lines) > 4 + 16
    assert model(prefetching).cycles("b . @ to=0x200; nop") == 4 + 2 + 4 + 1


def test_an_idle_bus_costs_a_cycle_to_wake(model):
    trace = "nop; ldr r0, [r1]; ldr r2, [r1]; str r0, [r1]; str r2, [r1]"
    assert model("core=m3 ram_cycles=1").cycles(trace) == model("core=m3").cycles(trace) + 2
    buffer, jump = "core=m3 line_bytes=16 miss_cycles=0", "push {r0-r7}; b . @ to=0x100; nop"
    assert model(f"{buffer} idle_cycles=1").cycles(jump) == model(buffer).cycles(jump) + 1


def test_a_read_of_flash_contends_with_the_fetch_only_at_the_end_of_a_word(model):
    core = model("core=m0plus contention_cycles=1")
    load = "ldr r0, [r1] @ data=0x1000"
    assert (core.cycles(load, address=0x100), core.cycles(load, address=0x102)) == (2, 3)


def test_code_in_ram_does_not_wait(model):
    assert model(CODE_CACHE).cycles("nop; nop", address=RAM) == 2


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "core=m7",
        "core=m4 colour=1",
        "core=m4 cache_lines=3",
        "core=m4 cache_lines=8192",
        "core=m4 miss_cycles=-1",
        "core=m4 miss_cycles=1x",
        "core=m4 stray",
    ],
)
def test_bad_settings_are_refused(library, settings):
    assert library.lwc_model_new(settings.encode()) is None


@given(st.integers(0, 0xE7FF) | st.integers(0xE800_0000, 0xFFFF_FFFF))
def test_a_later_core_decodes_whatever_an_earlier_one_does(model, opcode):
    decoded = [model(f"core={core}").decode(opcode) for core in ("m0plus", "m3", "m4")]
    assert {it.size for it in decoded} == {4 if opcode > 0xFFFF else 2}
    known = [it.kind != UNKNOWN for it in decoded]
    assert known == sorted(known)
    assert len({it.kind for it in decoded} - {UNKNOWN}) <= 1


def test_the_decoder_agrees_with_the_disassembler_on_the_c_library(model):
    flags = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=softfp", "-mfpu=fpv4-sp-d16"]
    archives = [
        subprocess.check_output(["arm-none-eabi-gcc", *flags, f"-print-file-name={name}"]).strip()
        for name in ("libc_nano.a", "libm.a")
    ]
    listing = subprocess.check_output(["arm-none-eabi-objdump", "-d", *archives], text=True)
    found = set(
        re.findall(r":\t([0-9a-f]{4}(?: [0-9a-f]{4})?) +\t([a-z]\S*)\t?([^@;\n]*)", listing)
    )
    assert len(found) > 10_000
    m4 = model("core=m4")
    conditions = "(eq|ne|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
    for digits, name, operands in found:
        it = m4.decode(int(digits.replace(" ", ""), 16))
        is_access = bool(re.match(r"v?(ld|st|push|pop)|tb[bh]", name))
        is_branch = bool(
            re.fullmatch(rf"(b|bl|bx|blx|cbn?z|tb[bh]){conditions}(\.[nw])?", name)
            or re.match(r"pc,|.*pc}", operands)
        )
        expected = (name not in ("udf", "svc", "bkpt"), is_access, is_branch)
        assert (it.kind != UNKNOWN, it.transfers > 0, it.may_branch) == expected, (name, operands)
        if re.match(r"ldr(?!d)|mov|add|eor|ls[lr]|mul", name) and operands[0] == "r":
            assert it.written == 1 << int(operands[1]), (name, operands)
