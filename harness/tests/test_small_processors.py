"""What AVR and MSP430 have in common: the checks, the limits of memory, and the figures."""

import re

import pytest

from lwcbench.base.errors import BuildError, MachineError, UnsuitableError, UserError
from lwcbench.base.vocabulary import InputLimits, Shape
from lwcbench.base.workspace import Workspace
from lwcbench.building.software.symbols import symbol_values
from lwcbench.checks import References, examine
from lwcbench.checks.calling import ask
from lwcbench.checks.check import Check
from lwcbench.measure.emulated import measure_cycles
from lwcbench.measure.footprint import measure_footprint
from lwcbench.measure.profile import profile
from lwcbench.operations.calls import Buffer, FaultKind, Option, Side, Trespass
from lwcbench.run import Selection, Stages, make_plan
from lwcbench.run.stages import Runner
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from lwcbench.targets.observers.meter import Count
from planting import verdict_on
from small_support import (
    BUILDS,
    assembly_hash,
    c_hash,
    figures,
    hash_folder,
    hash_target,
    hashing,
    leaks_between,
    on_both,
)
from support import REPOSITORY, open_target

MISHAPS = (REPOSITORY / "harness/tests/fixtures/mishaps.c").read_text()
AVAILABLE = r"10[34]\d of the 2048 bytes of RAM are available"  # avr-libc's stdio takes a few


@pytest.fixture(scope="module", params=BUILDS)
def mishaps(request, tmp_path_factory):
    return hash_target(tmp_path_factory.mktemp("mishaps"), request.param, {"hash.c": MISHAPS})


def reply_at(target, length, patience=10, **layout):
    (reply,) = target.run([hashing(bytes(range(length)), **layout)], patience)
    return reply


def test_a_stack_and_a_heap_that_fit_are_measured(mishaps):
    reply = reply_at(mishaps, 10, options=Option.MEASURE_STACK, stack_window=2048)
    assert reply.output == bytes(range(4))
    assert 900 < reply.stack_bytes < 960
    replies = mishaps.run([hashing(bytes(14))] * 9, 10)
    assert [(r.fault, r.heap_peak_bytes, r.heap_kept_bytes) for r in replies] == [
        (None, 510, 0)
    ] * 9


@pytest.mark.parametrize(
    ("length", "text"),
    [
        (11, r"ran its stack into its data: stack and heap need 11[0-5]\d bytes"),
        (12, r"ran its stack into its data: stack and heap need at least 300\d\d bytes"),
        (13, r"ran its stack into its data: stack and heap need at least \d{4,5} bytes"),
        (15, r"ran its stack into its data: stack and heap need 11\d\d bytes"),
        (16, r"used up the heap: stack and heap need at least 12\d\d bytes"),
    ],
)
def test_running_out_of_ram_is_told_with_the_bytes(mishaps, length, text):
    fault = reply_at(mishaps, length).fault
    assert fault.kind is FaultKind.OUT_OF_MEMORY
    assert re.fullmatch(f"{text}, and {AVAILABLE}", fault.description)


def test_an_overflow_late_in_a_check_is_no_failure(mishaps):
    late = Check(
        (), lambda subject, result: ask(subject, result, [hashing(bytes(9)), hashing(bytes(11))])
    )
    with pytest.raises(UnsuitableError, match=r"does not fit.* ran its stack into its data"):
        examine(mishaps, References(""), InputLimits(0), 10, checks=[late])


@pytest.mark.parametrize(
    ("length", "kind", "text"),
    [
        (20, FaultKind.CRASH, "crashed with a read of 0x0000"),
        (21, FaultKind.CRASH, "crashed with a jump to"),
        (22, FaultKind.CRASH, "aborted"),
        (23, FaultKind.EXIT, "called exit(3)"),
        (24, FaultKind.HANG, "hung"),
        (26, FaultKind.UNKNOWN_INSTRUCTION, "ran an instruction that this processor lacks"),
    ],
)
def test_a_call_that_does_not_return_says_why(mishaps, length, kind, text):
    fault = reply_at(mishaps, length, patience=0.3 if kind is FaultKind.HANG else 10).fault
    assert (fault.kind, fault.description[: len(text)]) == (kind, text)


def test_printing_is_seen(mishaps):
    assert reply_at(mishaps, 25).printed == b"here\n"


def test_an_unaligned_word_is_a_fault_where_the_chip_would_misread_it(mishaps):
    fault = reply_at(mishaps, 27).fault
    is_avr = mishaps.recipe.platform.name == "atmega328p"
    assert fault is None if is_avr else fault.description == "crashed with an unaligned access"


@pytest.mark.parametrize(
    ("length", "found"),
    [
        (29, ()),
        (30, (Trespass(Buffer.INPUT, Side.AFTER, is_write=False),)),
        (31, (Trespass(Buffer.OUTPUT, Side.BEFORE),)),
        (32, (Trespass(Buffer.INPUT, Side.INSIDE),)),
    ],
)
def test_every_stray_access_is_seen(mishaps, length, found):
    reply = reply_at(mishaps, length, options=Option.FENCE_AFTER, shifts=bytes([3] * 6))
    assert tuple(each._replace(frames=()) for each in reply.trespasses) == found


def test_the_longest_input_fits_its_slot_at_the_largest_shift(mishaps):
    data = b"wxyz".ljust(mishaps.capacity)
    (reply,) = mishaps.run([hashing(data, shifts=bytes([255] * 6))], 10)
    assert (reply.output, reply.trespasses) == (b"wxyz", ())


@pytest.mark.parametrize(("length", "found"), [(39, []), (40, ["branch"]), (41, ["address"])])
def test_a_secret_that_decides_anything_is_found(mishaps, length, found):
    search = leaks_between(mishaps, [hashing(bytes([n]) * length) for n in (0, 1)])
    assert ([leak.what for leak in search.leaks], search.note) == (found, "")
    assert all(re.fullmatch(r"\w+ \(hash\.c:\d+\)", leak.place) for leak in search.leaks)


def test_a_table_in_an_avrs_flash_is_watched_too(tmp_path):
    table = "#include <avr/pgmspace.h>\nstatic const uint8_t table[256] PROGMEM = {7};"
    target = hash_target(tmp_path, "atmega328p", c_hash("*out = pgm_read_byte(table + *in)", table))
    (leak,) = leaks_between(target, [hashing(b"\0"), hashing(b"\1")]).leaks
    sizes = {f.metric: f.value for f in measure_footprint(target, (1,), InputLimits()).figures}
    assert (leak.what, sizes["static_ram_bytes"]) == ("address", 0)
    assert 256 < sizes["code_bytes"] < 300


def test_a_leak_in_the_compilers_runtime_is_named_for_it(tmp_path):
    body = "*(uint64_t *)out = (uint64_t)*(uint32_t *)in * *(uint32_t *)(in + 4)"
    target = hash_target(tmp_path, "atmega328p", c_hash(body), digest_bytes=8)
    (leak,) = leaks_between(target, [hashing(bytes(8)), hashing(b"\xff" * 8)]).leaks
    assert leak.place.startswith("__muldi3_6, called from")


def test_only_calls_whose_buffers_fit_the_part_get_figures(mishaps):
    measured = measure_cycles(mishaps, (5, 11, 950, 1100, 5000), InputLimits())
    assert {figure.message_bytes for figure in measured.figures} == {5, 950}
    assert [(gap.message_bytes, gap.reason) for gap in measured.gaps] == [
        (length, "it does not fit in memory") for length in (11, 1100, 5000)
    ]


def test_a_profile_adds_up_to_the_measured_cycles(mishaps):
    shares = profile(mishaps, Shape(14, 0)).functions
    assert sum(share.cycles for share in shares) == figures(mishaps, (14,))[14]
    assert {"crypto_hash", "free", "(caller)"} <= {share.place for share in shares}


@pytest.mark.parametrize(
    ("platform", "loop"),
    [
        ("atmega328p", ["1: sbiw r24, 1", "brne 1b"]),
        ("msp430", ["1: dec r12", "nop", "jnz 1b"]),
    ],
)
def test_a_loop_costs_what_the_manual_says(tmp_path, platform, loop):
    def target(turns):
        load = {
            "atmega328p": [f"ldi r24, lo8({turns})", f"ldi r25, hi8({turns})"],
            "msp430": [f"mov #{turns}, r12"],
        }[platform]
        return hash_target(tmp_path / str(turns), platform, assembly_hash(*load, *loop, "ret"))

    short, long = target(10), target(1010)
    assert figures(long, (0,))[0] - figures(short, (0,))[0] == 4000
    assert figures(short, (0,))[0] < 40 + 80
    counts = [figures(each, (0,), "instructions")[0] for each in (short, long)]
    assert counts[1] - counts[0] == 1000 * len(loop)


def test_a_simulator_that_miscounts_is_not_used(mishaps, monkeypatch):
    simulator = mishaps.simulator
    monkeypatch.setattr(simulator, "is_checked", False)
    monkeypatch.setattr(simulator, "known_loops", [Count(1400, 1), *simulator.known_loops[1:]])
    with pytest.raises(MachineError, match="cannot be trusted: loops of 1400/1, "):
        type(mishaps)(mishaps.recipe, mishaps.cache)


@on_both
def test_constants_take_ram_where_c_reads_them_from_there(tmp_path, platform):
    data = "static const uint8_t table[300] = {1}; static uint8_t count[20];"
    target = hash_target(tmp_path, platform, c_hash("*out = table[*in] + count[*in % 16]++", data))
    sizes = {f.metric: f.value for f in measure_footprint(target, (1,), InputLimits()).figures}
    assert sizes["static_ram_bytes"] == (320 if platform == "atmega328p" else 20)
    assert 300 < sizes["code_bytes"] < 400


@on_both
@pytest.mark.parametrize(
    "data",
    ["#define x 0", "volatile uint8_t x;", "volatile uint8_t x = 1;"],
    ids=["none", "0", "1"],
)
def test_code_without_constants_has_no_more_ram_than_the_part(tmp_path, platform, data):
    target = hash_target(tmp_path, platform, c_hash("*out = x", data))
    symbols = symbol_values(target.program.driver)
    assert 0 <= symbols["lwc_heap_start"] - symbols["lwc_ram_start"] <= 2


def test_code_that_needs_a_cxx_runtime_is_skipped_on_the_avr(tmp_path):
    source = c_hash("delete kept", 'char *volatile kept; extern "C"')["hash.c"]
    folder = hash_folder(tmp_path, {"hash.cpp": source})
    verdict = verdict_on(folder, tmp_path, "atmega328p", BUILDS["atmega328p"])
    assert (verdict.status, verdict.reason[:24]) == ("skipped", "it needs operator delete")


def test_an_assemblers_noinit_section_is_ram(tmp_path):
    files = c_hash("kept[29] = 7; *out = kept[29]", "extern volatile uint8_t kept[30];")
    files["kept.S"] = ".section .noinit\n.global kept\nkept: .fill 30, 1, 0\n"
    target = hash_target(tmp_path, "atmega328p", files)
    assert reply_at(target, 1).output[0] == 7
    figures = measure_footprint(target, (16,), InputLimits()).figures
    assert [each.value for each in figures if each.metric == "static_ram_bytes"] == [30]


@on_both
@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            assembly_hash(".fill 35000, 2, 0", "ret"),
            r"the code does not fit in flash: it needs 70\d\d\d bytes, and 32768 are available",
        ),
        (
            assembly_hash(".fill 16400, 2, 0", "ret"),
            r"the code does not fit in flash: it needs 3[23]\d\d\d bytes, and 32768 are available",
        ),
        (
            c_hash("big[*in] = 1", "volatile uint8_t big[3000];"),
            "the static data does not fit in RAM: it needs 3000 bytes, and 2048 are available",
        ),
        (
            c_hash("volatile uint8_t frame[2500]; frame[n] = 1; *out = frame[0]"),
            r"it does not fit .* ran its stack into its data: stack and heap need 25\d\d bytes, .*",
        ),
        (c_hash("", "#include <netdb.h>"), "it needs netdb.h, which this platform lacks.*"),
        (c_hash("*out = getpid()", "int getpid(void);"), "it needs getpid, .*"),
        (assembly_hash("movq %rax, %rdi"), "it is for another processor.*"),
    ],
    ids=["address space", "flash", "data", "stack", "header", "function", "x86"],
)
def test_code_that_the_part_cannot_take_is_skipped(tmp_path, platform, files, reason):
    verdict = verdict_on(hash_folder(tmp_path, files), tmp_path, platform, BUILDS[platform])
    assert verdict.status == "skipped", verdict.reason
    assert re.fullmatch(reason, verdict.reason)


@pytest.mark.parametrize(
    ("platform", "files", "reason"),
    [
        *((p, c_hash("", "#include <arpa/inet.h>"), "it needs arpa/inet.h, ") for p in BUILDS),
        ("atmega328p", {"hash.cpp": "#include <cstdint>\n"}, "it needs cstdint, "),
        *((p, c_hash("*out = t[n]", "const long t[20000] = {1};"), "16-bit") for p in BUILDS),
        ("atmega328p", c_hash("*out = t[n]", "const long t[] = {[9000] = 1};"), "16-bit"),
        ("atmega328p", c_hash("volatile char a[20000], b[20000]; a[n] = b[n]"), "16-bit"),
    ],
)
def test_what_only_a_larger_processor_can_build_is_no_failure(tmp_path, platform, files, reason):
    with pytest.raises(UnsuitableError, match=reason):
        hash_target(tmp_path, platform, files)


@pytest.mark.parametrize(
    ("platform", "files", "reason"),
    [
        ("atmega328p", assembly_hash("ldi r1, 5"), "register number above 15"),
        ("atmega328p", assembly_hash("rte") | {"lwc_arch_avr": ""}, "unknown opcode"),
        (
            "atmega328p",
            assembly_hash('#include "body.inc"', "rte") | {"body.inc": "ldi r24, 0\n"},
            "unknown opcode",
        ),
        ("atmega328p", c_hash("", '#include "mine/time.h"'), "mine/time.h: No such file"),
        ("msp430", assembly_hash("swpb r12, r13"), "invalid"),
        ("msp430", c_hash("mine()", "void mine(void);"), "undefined reference to `mine'"),
    ],
)
def test_a_slip_in_code_for_the_part_fails(tmp_path, platform, files, reason):
    with pytest.raises(BuildError, match=reason):
        hash_target(tmp_path, platform, files)


@pytest.mark.parametrize(
    ("platform", "tool"),
    [
        ("atmega328p", "avr-gcc"),
        ("atmega328p", tools.SIMAVR),
        ("msp430", "ld.lld"),
        ("msp430", "mspdebug"),
    ],
)
def test_without_a_tool_the_platform_is_skipped(tmp_path, monkeypatch, platform, tool):
    version = tools.version
    monkeypatch.setattr(tools, "version", lambda name: None if name == tool else version(name))
    (tmp_path / "lwcbench.toml").write_text(f'[suites.mine]\nplatforms = ["{platform}"]')
    folder = hash_folder(tmp_path, c_hash(""))
    plan = make_plan(Workspace(tmp_path), Selection((folder,), suite="mine"), Stages())
    verdict = Runner(plan.platforms, Cache(tmp_path), plan.options).run(plan.jobs[0]).verdict
    assert (verdict.status, verdict.reason) == ("skipped", tools.missing_text(tool))


def test_link_time_optimisation_is_held_to_the_same_memory(tmp_path):
    build = '{ cc = "avr-gcc", flags = ["-Os", "-flto", "-ffat-lto-objects"] }'
    (tmp_path / "lwcbench.toml").write_text(f"[platforms.atmega328p.builds]\nlto = {build}")
    folder = hash_folder(tmp_path, c_hash("big[*in] = 1", "volatile uint8_t big[3000];"))
    with pytest.raises(UnsuitableError, match="it needs 3000 bytes"):
        open_target(folder, "atmega328p", tmp_path, "lto")


def test_a_part_of_the_users_own(tmp_path):
    def target(parent, backend, ram_bytes):
        (part := tmp_path / "platforms/mine").mkdir(parents=True, exist_ok=True)
        (part / "platform.toml").write_text(
            f'description = "Mine"\nextends = "{parent}"\nbackend = "{backend}"\n'
            f"[memory]\nram_bytes = {ram_bytes}"
        )
        return open_target(folder, "mine", tmp_path, BUILDS[parent])

    folder = hash_folder(tmp_path, c_hash("*out = big[2999] + 1", "volatile uint8_t big[3000];"))
    assert reply_at(target("atmega328p", "simavr", 16384), 1).output[0] == 1
    with pytest.raises(UserError, match=r"\[memory\]: ram_bytes: .* 2048"):
        target("msp430", "mspdebug", 4096)
