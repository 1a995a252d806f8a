"""Faults that only some lengths or some values show: ranked, long, named in the code, solved."""

import subprocess
import sys

import pytest

from lwcbench.base.vocabulary import Depth, Shape
from lwcbench.checks.answers import huge_inputs, rare_values
from lwcbench.checks.conduct import constant_time
from lwcbench.checks.forgeries import inputs, tags
from lwcbench.checks.layouts import fences, in_place, odd_addresses
from lwcbench.inputs import discover
from lwcbench.inputs.vectors.catalogue import EDGES
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from planting import (
    DECRYPT_ENDS,
    ENCRYPT_BEGINS,
    ENCRYPT_ENDS,
    NEW_CIPHER,
    WIPE,
    checks,
    coverage,
    plant,
    verdict_on,
)
from support import REPOSITORY, bundled

# Valgrind drops a load whose value is not used.
USE = "(*(volatile uint8_t *)tag = ((const volatile uint8_t *)crypto_aead_encrypt)"
READ = "*(volatile const uint8_t *)&"
# Shifts keep these lengths from the reader of constants, so only the ladder can reach them.
WHEN_LONG = {
    "table": (
        constant_time,
        "constant-time",
        {ENCRYPT_ENDS: f"if (mlen >> 15) {USE}[k[0]]);"},
    ),
    "table after accepting": (
        constant_time,
        "constant-time",
        {DECRYPT_ENDS: f"if (count >> 12 && !result) {USE}[m[9]]);"},
    ),
    "table after refusing": (
        constant_time,
        "constant-time",
        {DECRYPT_ENDS: f"if (count >> 12 && result) {USE}[k[9]]);"},
    ),
    "wipe of the start alone": (
        tags,
        "plaintext-left",
        {WIPE: "wipe_if_rejected(result, m, count >> 15 ? count - 3 : count);"},
    ),
    "no wipe in place": (
        in_place,
        "plaintext-left",
        {WIPE: "wipe_if_rejected(result, m, m == c && count >> 15 ? 0 : count);"},
    ),
    "alignment": (
        odd_addresses,
        "odd-address",
        {ENCRYPT_BEGINS: "if (adlen >> 15 && (uintptr_t)ad & 1) abort();"},
    ),
    "over-read": (fences, "out-of-bounds", {ENCRYPT_ENDS: f"if (mlen >> 15) {READ}m[mlen];"}),
    "overlap": (in_place, "in-place", {ENCRYPT_BEGINS: "if (mlen >> 15) memset(c, 0, 9);"}),
}
AT_ONE_LENGTH = {
    "a number": ("mlen == 1500", "mlen=1500,"),
    "a product of macros": ("\n#define WORDS 3 * 2\nadlen == (WORDS) * 1111", "adlen=6666)"),
    "a count of blocks": ("mlen / 16 == 777", "mlen=12432,"),
    "two lengths": ("mlen == 213 && adlen == 77", "mlen=213, adlen=77"),
}


def altered(tmp_path, identifier, file, old, new):
    """A copy of shipped code with one change."""
    (shipped,) = discover([bundled(identifier)], Cache(tmp_path)).implementations
    folder = export_folder(shipped, tmp_path / "copy")
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    return folder


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
@pytest.mark.parametrize("name", WHEN_LONG)
def test_each_check_reaches_the_long_inputs(name, platform, tmp_path):
    module, check, changes = WHEN_LONG[name]
    verdict = verdict_on(plant(tmp_path, changes), tmp_path, platform, only=[module])
    assert checks(verdict) == [check], verdict.reason


def test_a_new_cipher_must_authenticate_all_of_a_long_input(tmp_path):
    changes = NEW_CIPHER | {"? ad[i] :": "? (i >> 15 ? 0 : ad[i]) :"}
    verdict = verdict_on(plant(tmp_path, changes, "crypto_aead/novel/ref"), tmp_path, only=[inputs])
    assert checks(verdict)[0] == "forged-input"


def test_a_length_that_the_user_ranks_is_checked(tmp_path):
    # Only 2,345 has this square.
    changes = {ENCRYPT_ENDS: f"if (mlen * mlen == 5499025 && adlen) {USE}[k[0]]);"}
    folder = plant(tmp_path, changes)
    assert verdict_on(folder, tmp_path, only=[constant_time]).status == "pass"
    verdict = verdict_on(folder, tmp_path, only=[constant_time], lengths=(Shape(2345, 7),))
    assert checks(verdict) == ["constant-time"]


@pytest.mark.parametrize("name", AT_ONE_LENGTH)
def test_a_length_that_the_code_names_is_tried(name, tmp_path):
    condition, call = AT_ONE_LENGTH[name]
    folder = plant(tmp_path, {ENCRYPT_ENDS: f"if ({condition}) c[*clen - 3] ^= 1;"})
    verdict = verdict_on(folder, tmp_path, "cortex-m4" if name == "a number" else "x86-64")
    assert (checks(verdict), call in verdict.reason) == (["reference"], True), verdict.reason


def test_a_length_that_only_the_reference_names_is_tried(tmp_path):
    special = {"s[39] ^= 1;": "s[39] ^= adlen == 65280 ? 3 : 2;"}
    plant(tmp_path, special, "crypto_aead/novel/ref")
    verdict = verdict_on(plant(tmp_path, NEW_CIPHER, "crypto_aead/novel/opt"), tmp_path)
    assert "adlen=65280" in verdict.reason


@pytest.mark.parametrize("position", [700, 999_999])
def test_a_wrong_answer_gives_its_first_wrong_byte(position, tmp_path):
    changes = {ENCRYPT_ENDS: f"if (mlen > {position}) c[{position}] ^= 1;"}
    verdict = verdict_on(plant(tmp_path, changes), tmp_path)
    assert f"CT differs from byte {position}:" in verdict.reason


@pytest.mark.parametrize(
    ("place", "change", "words"),
    [
        (ENCRYPT_ENDS, "if (mlen >> 22) c[3 << 20 | 5] ^= 1;", "CT differs from byte 3145733:"),
        (DECRYPT_ENDS, "if (count >> 22) m[3 << 20 | 5] ^= 1;", "PT differs from byte 3145733"),
    ],
)
def test_a_huge_input_is_tried_both_ways(place, change, words, tmp_path):
    folder = plant(tmp_path, {place: change})
    verdict = verdict_on(folder, tmp_path, only=[huge_inputs])
    assert (verdict.status, words in verdict.reason) == ("fail", True), verdict.reason
    assert verdict.longest_message_bytes > 1 << 22


def test_a_verdict_gives_the_longest_input_of_each_check(tmp_path):
    verdict = verdict_on(plant(tmp_path), tmp_path, "cortex-m4", only=[fences])
    assert (verdict.longest_message_bytes, verdict.longest_ad_bytes) == (65600, 65600)
    assert coverage(verdict)["out-of-bounds"].longest_bytes == 65600
    assert coverage(verdict)["kat-digest"].longest_bytes == 32


@pytest.mark.parametrize(
    ("identifier", "file", "old", "new"),
    [
        (
            "crypto_aead/chacha20poly1305/opt",
            "poly1305_opt.c",
            "h2 = (h2 & 3) + (uint64_t)(d1 >> 64);",
            "h2 &= 3;",
        ),
        (
            "crypto_aead/chacha20poly1305/opt",
            "poly1305_opt.c",
            "h2 += (uint64_t)(d1 >> 64) + 1;",
            "h2 += (h1 < load64_le(blocks + 8)) + 1 + (d1 >> 64 && h1 > load64_le(blocks + 8));",
        ),
    ],
    ids=["the carry after the fold", "a carry found by comparing"],
)
def test_solved_inputs_show_a_carry_that_random_ones_never_need(
    identifier, file, old, new, tmp_path
):
    folder = altered(tmp_path, identifier, file, old, new)
    assert verdict_on(folder, tmp_path, depth=Depth.QUICK, only=[]).status == "pass"
    verdict = verdict_on(folder, tmp_path / "again", depth=Depth.QUICK, only=[rare_values])
    assert verdict.reason.startswith("edges/chacha20poly1305.txt, Count = ")


def test_the_solved_inputs_are_what_the_script_writes(tmp_path):
    subprocess.run([sys.executable, REPOSITORY / "scripts/edges", tmp_path], check=True, timeout=99)
    written, stored = ({p.name: p.read_bytes() for p in f.iterdir()} for f in (tmp_path, EDGES))
    assert written == stored


def test_a_huge_input_that_exhausts_a_limit_is_left_out(tmp_path):
    hungry = "if (mlen >> 22) *(volatile char *)malloc(mlen << 9) = 0;"
    verdict = verdict_on(plant(tmp_path, {ENCRYPT_BEGINS: hungry}), tmp_path, only=[huge_inputs])
    assert verdict.status == "pass"
    assert "more than the limit of its memory" in coverage(verdict)["reference"].reason
