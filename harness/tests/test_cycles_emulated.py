"""Cycles through QEMU and the plugin, mostly of small programs whose cost is known."""

import re

import pytest

from lwcbench.base.errors import BuildError, UnsuitableError, UserError
from lwcbench.base.vocabulary import InputLimits, Operation, Shape
from lwcbench.measure import emulated
from lwcbench.measure.emulated import measure_cycles
from lwcbench.measure.points import Point, points
from lwcbench.measure.profile import CALLER, profile
from lwcbench.operations import APIS
from lwcbench.targets.qemu.emulator import Emulator
from lwcbench.targets.qemu.thumb.core_model import _KNOWN_LOOP, Count
from support import bundled, open_target

ANY = InputLimits()
AEAD, HASH = APIS[Operation.AEAD], APIS[Operation.HASH]
ASCON = bundled("crypto_aead/ascon128v12/opt32")
LOOP = "1: subs r2, #1; bpl 1b"  # r2 holds the length: one turn for each byte, and one more


def write(folder, files):
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def assembly_hash(root, platform, body):
    code = f".syntax unified; .thumb; .global crypto_hash; .thumb_func\ncrypto_hash: {body}\n"
    files = {"api.h": "#define CRYPTO_BYTES 4\n", "hash.S": code + "movs r0, #0; bx lr\n"}
    return open_target(write(root / "crypto_hash/toy/asm", files), platform, root)


def toy_aead(root, platform="cortex-m4", *, before="", verdict="c[clen - 1] == 7 ? 0 : -1"):
    code = f"""
        #include <stdlib.h>
        #include <string.h>
        #include "crypto_aead.h"
        typedef unsigned char u8;
        typedef unsigned long long u64;
        int crypto_aead_encrypt(u8 *c, u64 *clen, const u8 *m, u64 mlen, const u8 *ad, u64 adlen,
                                const u8 *nsec, const u8 *npub, const u8 *k) {{
            {before}
            memcpy(c, m, mlen), c[mlen] = 7, *clen = mlen + 1;
            return 0;
        }}
        int crypto_aead_decrypt(u8 *m, u64 *mlen, u8 *nsec, const u8 *c, u64 clen, const u8 *ad,
                                u64 adlen, const u8 *npub, const u8 *k) {{
            memcpy(m, c, *mlen = clen - 1);
            return {verdict};
        }}"""
    api = "".join(f"#define CRYPTO_{name}BYTES 1\n" for name in ("KEY", "NPUB", "A"))
    folder = write(root / "crypto_aead/toy/c", {"api.h": api, "aead.c": code})
    return open_target(folder, platform, root)


def values(measured, metric="cycles"):
    return {
        (figure.function, figure.message_bytes, figure.ad_bytes): figure.value
        for figure in measured.figures
        if figure.metric == metric
    }


def test_points_cover_each_shape_once_within_the_limits():
    found = points(AEAD, [16, 0, 16, 64], InputLimits(max_ad_bytes=16))
    shapes = [(0, 0), (16, 0), (0, 16), (16, 16), (64, 0)]
    assert found == [Point(f, *shape) for shape in shapes for f in ("encrypt", "decrypt", "reject")]
    assert points(HASH, [8, 99], InputLimits(64)) == [Point("hash", 8, 0)]


@pytest.mark.parametrize("platform", ["cortex-m0plus", "cortex-m3", "cortex-m4"])
def test_a_loop_costs_three_cycles_a_turn(tmp_path, platform):
    measured = measure_cycles(assembly_hash(tmp_path, platform, LOOP), (0, 1000), ANY)
    short, long = ("hash", 0, 0), ("hash", 1000, 0)
    cycles, instructions = values(measured), values(measured, "instructions")
    assert cycles[long] - cycles[short] == 3000
    assert instructions[long] - instructions[short] == 2000
    assert cycles[short] < 40
    assert {(f.metric, f.method) for f in measured.figures} == {
        ("cycles", "model"),
        ("instructions", "exact"),
    }
    assert {figure.batch for figure in measured.figures} == {None}
    assert (measured.gaps, measured.notes) == ([], [])


def test_a_load_whose_condition_fails_costs_one_cycle(tmp_path):
    body = "cmp r2, #0; it ne; ldmne r1, {r0, r2, r3}"
    cycles = values(measure_cycles(assembly_hash(tmp_path, "cortex-m4", body), (0, 16), ANY))
    assert cycles["hash", 16, 0] - cycles["hash", 0, 0] == 3


@pytest.mark.parametrize(
    ("instruction", "dearer"), [("udivne r0, r1, r1", 3), ("umlalne r0, r3, r1, r1", 5)]
)
def test_so_does_a_division_or_a_long_multiplication(tmp_path, instruction, dearer):
    body = f"cmp r2, #0; itt ne; {instruction}; addne r0, #1"
    measured = measure_cycles(assembly_hash(tmp_path, "cortex-m3", body), (0, 16), ANY)
    cycles, instructions = values(measured), values(measured, "instructions")
    assert cycles["hash", 16, 0] - cycles["hash", 0, 0] == dearer
    assert instructions["hash", 16, 0] == instructions["hash", 0, 0]


def test_the_cortex_m33_has_instructions_and_no_cycles(tmp_path):
    measured = measure_cycles(assembly_hash(tmp_path, "cortex-m33", LOOP), (0, 1000), ANY)
    instructions = values(measured, "instructions")
    assert instructions["hash", 1000, 0] - instructions["hash", 0, 0] == 2000
    assert [gap.metric for gap in measured.gaps] == ["cycles"]


def test_a_loop_that_overflows_the_cache_is_slower_on_the_board(tmp_path):
    def cycles_each(count):
        body = f"1: .rept {count}; eor r0, r0, r1; .endr; subs r2, #1; bpl 1b"
        target = assembly_hash(tmp_path / str(count), "nrf52840", body)
        return values(measure_cycles(target, (100,), ANY))["hash", 100, 0] / (101 * count)

    assert cycles_each(400) < 1.02
    assert cycles_each(1200) > 1.5


@pytest.mark.parametrize("platform", ["samd21", "sam3x8e", "nrf52840"])
def test_figures_depend_neither_on_the_folder_nor_on_the_other_lengths(tmp_path, platform):
    first = values(measure_cycles(open_target(ASCON, platform, tmp_path), (0, 16, 64), ANY))
    elsewhere = open_target(ASCON, platform, tmp_path / "libc, and more")
    second = values(measure_cycles(elsewhere, (64,), ANY))
    assert [Point(*call) for call in first] == points(AEAD, (0, 16, 64), ANY)
    assert len(second) == 9
    assert second.items() <= first.items()


def test_set_up_on_first_use_is_not_counted(tmp_path):
    before = "static volatile int done; while (done < 10000) done++;"
    cycles = values(measure_cycles(toy_aead(tmp_path, before=before), (0,), ANY))
    assert cycles["encrypt", 0, 0] < 200


@pytest.mark.parametrize(
    ("verdict", "complaint"),
    [
        ("0", "accepted a forgery"),
        ("-1", "returned -1 for valid input"),
        ("(m[0] ^= *mlen > 0, c[clen - 1] != 7)", "wrong message"),
        ("(abort(), 0)", "decrypt aborted at 16 bytes"),
    ],
)
def test_a_decryption_that_does_other_work_gets_no_figure(tmp_path, verdict, complaint):
    with pytest.raises(BuildError, match=complaint):
        measure_cycles(toy_aead(tmp_path, verdict=verdict), (16,), ANY)


@pytest.mark.parametrize(
    "body", ["mov r11, r11", "mov r10, r10", f"mov r10, r10; {LOOP}; mov r11, r11"]
)
def test_markers_in_the_implementation_give_no_figure(tmp_path, body):
    with pytest.raises(UnsuitableError, match="mov r10, r10"):
        measure_cycles(assembly_hash(tmp_path, "cortex-m4", body), (16,), ANY)


def test_an_unknown_opcode_gives_no_cycles(tmp_path):
    measured = measure_cycles(assembly_hash(tmp_path, "cortex-m4", "sev"), (16,), ANY)
    assert [figure.metric for figure in measured.figures] == ["instructions"]
    assert "no cost for opcode 0xbf40 in crypto_hash" in measured.gaps[0].reason


def test_a_fixed_cost_for_division_is_noted(tmp_path):
    measured = measure_cycles(assembly_hash(tmp_path, "cortex-m4", "udiv r0, r1, r1"), (0,), ANY)
    assert "fixed cost" in measured.notes[0]


@pytest.mark.parametrize("has_plugins", [True, False])
def test_the_budget_keeps_messages_before_ad(tmp_path, monkeypatch, has_plugins):
    monkeypatch.setattr(Emulator, "has_plugins", lambda _: has_plugins)
    monkeypatch.setattr(emulated, "BUDGET_INSTRUCTIONS", 7000)
    measured = measure_cycles(toy_aead(tmp_path), (16, 1024), ANY)
    shapes = {point[1:] for point in values(measured, "instructions")}
    assert shapes == {(16, 0), (1024, 0), (0, 16), (16, 16), (0, 1024)}
    gap = measured.gaps[-1]
    assert (gap.message_bytes, gap.ad_bytes) == (1024, 1024)
    assert "the budget of 7,000" in gap.reason


def test_points_that_do_not_fit_are_gaps_and_the_rest_are_measured(tmp_path):
    target = toy_aead(tmp_path, "samd21", before="void *volatile p = malloc(mlen); free(p);")
    measured = measure_cycles(target, (16, 20_000, 200_000), InputLimits(max_ad_bytes=16))
    assert {point[1:] for point in values(measured)} == {(16, 0), (0, 16), (16, 16)}
    assert [(gap.message_bytes, gap.reason) for gap in measured.gaps] == [
        (length, "it does not fit in memory") for length in (20_000, 200_000)
    ]


@pytest.mark.parametrize("platform", ["cortex-m0plus", "cortex-m4"])
def test_without_plugins_there_are_the_same_instructions_and_no_cycles(
    tmp_path, monkeypatch, platform
):
    target = open_target(ASCON, platform, tmp_path)
    lengths = (0, 16, 40_000)  # the last wraps SysTick
    expected = values(measure_cycles(target, lengths, ANY), "instructions")
    monkeypatch.setattr(Emulator, "has_plugins", lambda _: False)
    measured = measure_cycles(target, lengths, ANY)
    assert values(measured, "instructions") == expected
    assert values(measured) == {}
    assert [(gap.metric, gap.message_bytes) for gap in measured.gaps] == [("cycles", None)]
    with pytest.raises(UnsuitableError, match="no plugins"):
        profile(target, Shape(16, 0))


def test_a_failed_self_check_gives_no_cycles(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setitem(_KNOWN_LOOP, "m4", Count(5000, 1))
    measured = measure_cycles(assembly_hash(tmp_path, "cortex-m4", LOOP), (0,), ANY)
    assert values(measured) == {}
    assert "came out as 5000 and 6999" in measured.gaps[0].reason


def test_a_board_of_the_users_own(tmp_path):
    def cycles(name, tables):
        head = 'description = "Mine"\nextends = "cortex-m0plus"\nbackend = "qemu"\n'
        write(tmp_path / name / "platforms/mine", {"platform.toml": head + tables})
        target = assembly_hash(tmp_path / name, "mine", "muls r0, r1")
        return values(measure_cycles(target, (0,), ANY))["hash", 0, 0]

    assert cycles("slow", "[timing]\nmultiply_cycles = 32") == cycles("fast", "") + 31
    with pytest.raises(UserError, match=r"\[flash\]: line_bytes: .*power of two"):
        cycles("wrong", "[flash]\nline_bytes = 12\nmiss_cycles = 1")
    with pytest.raises(UserError, match="branch_cycles has no effect"):
        cycles("idle", "[timing]\nbranch_cycles = 3")


def test_a_profile_adds_up_to_the_measured_cycles(tmp_path):
    target = open_target(ASCON, "nrf52840", tmp_path)
    _, shares, lines = profile(target, Shape(1024, 0))
    cycles = values(measure_cycles(target, (1024,), ANY))
    assert sum(share.cycles for share in shares) == cycles["encrypt", 1024, 0]
    assert sum(share.fraction for share in shares) == pytest.approx(1)
    assert sum(line.cycles for line in lines) == cycles["encrypt", 1024, 0]
    assert re.fullmatch(r"\w+\.[ch]:\d+", lines[0].place)
    assert "permut" in shares[0].place
    assert {"crypto_aead_encrypt", CALLER} <= {share.place for share in shares}


def test_a_profile_names_assembly_that_gives_no_types(tmp_path):
    body = f"b.n 2f; .global inner; inner: 2: {LOOP}"
    shares = profile(assembly_hash(tmp_path, "cortex-m0plus", body), Shape(100, 0)).functions
    assert shares[0][:2] == ("inner", 3 * 100 + 2 + 1 + 2)
