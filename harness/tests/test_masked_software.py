"""Masked software is checked, measured and ranked through GMU's interface."""

import pytest

from in_process import lwcbench_here
from lwcbench.checks.layouts import fences, masks
from planting import checks, coverage, plant, plant_masked, verdict_on
from support import lwcbench

ENDS = "/* SHARED CALL ENDS */"
QUICKLY = ("--build", "gcc-O2", "--depth", "quick")


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("masked")


def test_code_with_only_the_shared_functions_gets_every_check(tmp_path, workspace):
    verdict = verdict_on(plant_masked(tmp_path), workspace)
    assert verdict.status == "pass", verdict.reason
    assert set(verdict.shares.values()) == {2}
    assert all(coverage(verdict)[name].ran for name in ("masks", "constant-time", "forged-tag"))


@pytest.mark.parametrize(
    ("changes", "check", "words"),
    [
        ({ENDS: "outs[0] ^= !decrypts && !ks[1] && !ks[3];"}, "masks", "masks of all zeros"),
        ({"words[0] = word;": "words[0] |= word;"}, "share-buffers", "start as zeros"),
        ({ENDS: "((uint32_t *)ks)[0] ^= 1;"}, "const-write", "const input k"),
        ({ENDS: "if (!decrypts) outs[-1] = 0;"}, "out-of-bounds", "before the start of c"),
        ({ENDS: '__asm__ volatile("vmsr fpscr, %0" :: "r"(3 << 22));'}, "calling-convention", ""),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
def test_a_fault_behind_the_shares_is_found(changes, check, words, tmp_path, workspace):
    folder = plant_masked(tmp_path, changes)
    verdict = verdict_on(folder, workspace, "cortex-m4", only=[masks, fences], depth="standard")
    assert checks(verdict) == [check]
    assert words in verdict.reason


def test_shares_are_built_as_asked_and_ranked_among_their_kind(tmp_path, workspace):
    plant(tmp_path), plant_masked(tmp_path)
    asked = ("-p", "cortex-m4", "--lengths", "16+0", "--shares", 2, "--shares", 3, *QUICKLY)
    done = lwcbench_here("bench", tmp_path, *asked, workspace=workspace)
    shares = {v["implementation"].split("/")[2]: v.get("shares") for v in done.records("verdict")}
    assert {name: own and own["key"] for name, own in shares.items()} == {
        "planted": None,
        "shared+2-shares": 2,
        "shared+3-shares": 3,
    }
    figures = {
        (each["implementation"][-8:], each["metric"]): each["value"]
        for each in done.records("measurement")
        if each.get("function") == "encrypt"
    }
    # Key, nonce, message, and the ciphertext with its tag.
    assert [figures[f"{n}-shares", "random_bytes"] for n in (2, 3)] == [80, 160]
    assert 80 < figures["2-shares", "generator_cycles"] < figures["3-shares", "generator_cycles"]

    ranks = lwcbench_here("rank", "latest", "--length", 16, workspace=workspace).records("rank")
    assert [(each.get("masking"), each["rank"]) for each in ranks] == [
        (None, 1),
        ("masked in 2 shares", 1),
        ("masked in 3 shares", 1),
    ]


def test_the_generators_cycles_are_not_the_codes(tmp_path, workspace):
    def cycles(count):
        drawing = f"unsigned char spare[400]; randombytes(spare, {count});"
        folder = plant_masked(tmp_path / str(count), {ENDS: drawing})
        asked = ("-p", "cortex-m4", "--lengths", "0", *QUICKLY)
        figures = lwcbench_here("bench", folder, *asked, workspace=workspace).records("measurement")
        return {f["metric"]: f["value"] for f in figures if f.get("function") == "encrypt"}

    few, many = cycles(4), cycles(200)
    assert few["cycles"] == many["cycles"]
    assert many["generator_cycles"] > few["generator_cycles"] + 196


def test_shares_that_cannot_be_had_are_not_pretended(tmp_path, workspace):
    api = plant_masked(tmp_path / "fixed") / "api.h"
    api.write_text(api.read_text().replace("#ifndef", "#if 1 //"))
    verdict = verdict_on(api.parent, workspace, shares=(3,))
    assert (verdict.status, verdict.reason) == (
        "skipped",
        "its api.h does not let it be built with 3 shares",
    )
    refused = lwcbench("check", plant(tmp_path), "--shares", 3, workspace=workspace)
    assert (refused.status, "is for masked software" in refused.stderr) == (2, True)
