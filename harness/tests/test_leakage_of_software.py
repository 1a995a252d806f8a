"""`lwcbench leakage` on our masked Ascon, on damaged copies of it, and on unmasked code."""

import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from in_process import lwcbench_here
from lwcbench.measure.leakage.statistics import threshold_for
from lwcbench.measure.leakage.thumb import CONSTANT, NONE, instructions_in
from lwcbench.report import write_report
from lwcbench.results.regressions.changes import changes_between
from lwcbench.results.regressions.nights import read_night
from planting import changed_copy, plant, plant_masked
from support import bundled, lwcbench

OURS = "crypto_aead/asconaead128/armv7m-masked"
CLEARING = "str state, [state, #4 * (ASCON_SHARES * SPARE + \\i)]"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("leakage")


def assess(folder, workspace, *more, platform="cortex-m4", build="gcc-O2", depth="quick"):
    asked = ("-p", platform, "--build", build, "--depth", depth, "--traces", 300, *more)
    done = lwcbench_here("leakage", folder, *asked, workspace=workspace)
    (found,) = done.records("leakage")
    assert done.status == (found["outcome"] != "none-found" or done.verdict["status"] != "pass")
    return found, done


@pytest.mark.parametrize(
    ("shares", "platform", "build", "depth"),
    [(2, "cortex-m4", "gcc-O2", "standard"), (3, "cortex-m3", "gcc-Os", "quick")],
)
def test_our_masked_code_passes_with_no_leak_found(shares, platform, build, depth, workspace):
    where = {"platform": platform, "build": build, "depth": depth}
    found, done = assess(bundled(f"{OURS}{shares}"), workspace, "--traces", 1000, **where)
    assert (done.verdict["status"], done.verdict["shares"]["key"]) == ("pass", shares)
    assert found["reason"] == "no first-order leak in this model in 1,000 traces"
    assert max(found["curve"]) < found["threshold"]
    assert not any("refus" in note for note in found["notes"])


def test_a_new_overwrite_is_placed_plotted_and_a_regression(tmp_path, workspace):
    folder = changed_copy(tmp_path, f"{OURS}2")
    assess(folder, workspace)
    source = folder / "permutation_armv7m.S"
    source.write_text(source.read_text().replace(CLEARING, ""))
    found, _ = assess(folder, workspace)
    assert (found["outcome"], found["traces"]) == ("leaks", 300)
    assert {(f["grade"], f["channel"]) for f in found["findings"]} == {("overwrite", "memory cell")}
    first = found["findings"][0]
    assert (first["instruction"][:3], first["function"]) == ("str", "ascon_masked_permute")
    assert re.fullmatch(r"permutation_armv7m.S:\d+", first["line"])
    assert first["earlier"].startswith("`str")

    before, after = sorted((workspace / "results/runs").iterdir())[-2:]
    nights = [read_night(file, pytest.fail) for file in (before, after)]
    (change,) = changes_between(*nights, 0)
    assert (change.before, change.after, change.regression) == ("none-found", "leaks", True)
    assert changes_between(nights[1], nights[1], 0) == []

    write_report([after], tmp_path / "report", pytest.fail)
    (page,) = (tmp_path / "report/implementations").iterdir()
    assert 'alt="t along the calls"' in page.read_text()
    assert "first-order leaks" in (tmp_path / "report/tables/leakage.csv").read_text()


def test_shares_that_meet_on_a_bus_leak_there_and_in_no_value(tmp_path, workspace):
    folder = changed_copy(tmp_path, f"{OURS}2", {"ASCON_TURN 5": "ASCON_TURN 0"})
    assembly = folder / "permutation_armv7m.S"
    assembly.write_text(assembly.read_text().replace("ror y1, y0, #32 - ASCON_TURN", "mov y1, y0"))
    found, _ = assess(folder, workspace)
    assert "pipeline" in (grades := {each["grade"] for each in found["findings"]})
    assert "value" not in grades


def test_a_part_in_the_clear_leaks_until_it_is_declared(tmp_path, workspace):
    peeking = """__attribute__((noinline)) static void peek(const ascon_word *key) {
        volatile uint32_t word = key->shares[0] ^ ascon_turn_right(key->shares[1], ASCON_TURN);
        word = 0 * word;
    }
    /* Both directions."""
    changes = {"/* Both directions.": peeking, "    copy(s->x + 2,": "peek(key); copy(s->x + 2,"}
    folder = changed_copy(tmp_path, f"{OURS}2", changes)
    found, _ = assess(folder, workspace)
    assert {f["function"] for f in found["findings"] if f["grade"] == "value"} == {"peek"}
    (folder / "implementation.toml").write_text('unmasked = ["pee?"]')
    found, done = assess(folder, workspace, "--unmasked", "gone")
    assert (found["outcome"], found["unmasked"]) == ("none-found", ["pee?"])
    again = lwcbench_here(*shlex.split(done.verdict["repeat"])[1:], workspace=workspace)
    assert again.records("leakage") == [found]
    assert any(note.startswith("gone is declared") for note in found["notes"])
    found, _ = assess(folder, workspace, "--unmasked", "*")
    assert found["outcome"] == "inconclusive"
    assert "a control went wrong" in found["reason"]


def test_unmasked_code_leaks_its_values_on_the_m0plus(tmp_path, workspace):
    found, _ = assess(plant(tmp_path), workspace, "--traces", 100, platform="cortex-m0plus")
    assert (found["outcome"], found["findings"][0]["grade"]) == ("leaks", "value")


def test_levelled_code_is_said_to_be_unmasked_and_not_to_leak(tmp_path, workspace):
    found, _ = assess(plant_masked(tmp_path, data_shares=1), workspace, "--traces", 100)
    assert found["outcome"] == "inconclusive"
    assert found["reason"].startswith("it is unmasked between combine (shared.c:")
    assert "--unmasked" in found["reason"]


def test_a_branch_on_a_mask_is_no_clean_bill(tmp_path, workspace):
    branch = {
        "/* SHARED CALL ENDS */": 'if (ks[1] & 1) __asm__ volatile("nop; nop; nop; nop; nop");'
    }
    found, _ = assess(plant_masked(tmp_path, branch), workspace, "--traces", 100)
    assert found["outcome"] == "inconclusive"
    assert "differ from call to call after" in found["reason"]


def test_a_processor_without_a_model_is_refused(workspace):
    done = lwcbench("leakage", "-p", "x86-64", workspace=workspace)
    assert (done.status, "Cortex-M0+, M3 or M4 alone" in done.stderr) == (2, True)


def test_the_threshold_allows_for_the_points():
    assert [round(threshold_for(n, 10**6), 1) for n in (10_000, 10**6)] == [6.1, 6.8]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("eor.w\tr0, r1, r2, ror #5", {"a": 1, "b": 2, "shift": 4, "results": (0,)}),
        ("eors\tr3, r4", {"a": 3, "b": 4, "results": (3,)}),
        ("movs\tr3, #7", {"a": NONE, "b": CONSTANT, "constant": 7}),
        ("lsls\tr3, r4", {"b": 3, "shift": 1, "shift_register": 4}),
        ("umull\tr0, r1, r2, r3", {"a": 2, "b": 3, "results": (0, 1)}),
        ("strd\tr4, r5, [sp, #8]!", {"transfers": 2, "results": (), "moved": (13,)}),
        ("vpop\t{d8-d9}", {"transfers": 4, "results": (32, 33, 34, 35)}),
        ("bls.n\t1a <d8>", {"a": NONE, "results": (), "moved": ()}),
        ("bl\t1a <r4>", {"results": (), "moved": (14,)}),
    ],
)
def test_operands_are_read_from_the_disassembly(text, expected):
    (instruction,) = instructions_in(f"     1f0:\tea81 1072 \t{text}\t@ a comment\n")
    assert instruction.operands()._asdict().items() >= expected.items()


@given(
    st.sampled_from(["add", "ldr", "str", "strd", "push", "vmov", "lsl", "cbz", "ldmia", "x"]),
    st.lists(st.sampled_from(["r1", "pc", "s3", "d1", "#4", "#-1", "[sp]", "{r0-r3}", "lsl #2"])),
)
def test_any_line_gives_an_instruction_of_the_same_size(mnemonic, operands):
    (instruction,) = instructions_in(f"  10:\t4770      \t{mnemonic}\t{', '.join(operands)}\n")
    assert len(instruction.packed()) == 32
