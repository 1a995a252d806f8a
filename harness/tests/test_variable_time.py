"""Instructions whose time depends on a secret, and code that Valgrind cannot run."""

import re

import pytest

from lwcbench.checks.answers import random_inputs, ranked_lengths
from lwcbench.checks.conduct import constant_time
from planting import DECRYPT_ENDS, checks, coverage, examined, plant, verdict_on
from small_support import c_hash, hash_target

BEFORE = "#include <string.h>\nstatic volatile uint32_t modulus = 251; const volatile char t[256];"
SECRET = "uint32_t x = n ? in[0] * 0x1010101u | 1 : 1, m = modulus; uint64_t y = 0;"
KEEP = "memcpy(out, &y, 4); memcpy(out, (char *)&y + 4, 1)"
# Each statement, and the platforms on which it is found out.
DIVIDERS = ("x86-64", "cortex-m3", "cortex-m4", "rv32imc")
STATEMENTS = {
    "y = x / m": ("division", DIVIDERS),
    "y = (int)m % (int)x": ("division", DIVIDERS),
    "volatile uint32_t v = x; y = m / v": ("division", DIVIDERS),
    "y = (uint64_t)x * m": ("long multiplication", ["cortex-m3"]),
    "y = x + (uint32_t)n / m + (int)n % (int)m + (uint64_t)(uint32_t)n * m": ("", []),
}


def searched(tmp_path, platform, statement, files=None):
    files = c_hash(f"{SECRET} {statement}; {KEEP}", BEFORE) | (files or {})
    target = hash_target(tmp_path, platform, files)
    return examined(target, random_inputs, ranked_lengths, constant_time)


@pytest.mark.parametrize("platform", DIVIDERS)
@pytest.mark.parametrize("statement", STATEMENTS)
def test_only_secret_operands_are_a_finding(statement, platform, tmp_path):
    what, platforms = STATEMENTS[statement]
    found = searched(tmp_path, platform, statement)
    expected = [f"secret-dependent {what} in crypto_hash (hash.c:4)"] * (platform in platforms)
    assert [finding.message for finding in found.findings] == expected
    entry = coverage(found)["constant-time"]
    assert expected or entry.ran == entry.planned


@pytest.mark.parametrize("platform", ["cortex-m0plus", "atmega328p"])
def test_a_division_in_software_is_found_by_its_branches(platform, tmp_path):
    (finding,) = searched(tmp_path, platform, "y = x / m").findings
    assert re.search(r"branch in __\w*div\w*, called from crypto_hash", finding.message)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        (
            "for (int i = 0; n > 1000 && i < 9; i++) if (in[i] & 1) y = t[1]",
            "branch in crypto_hash (hash.c:4)",
        ),
        ("y = n > 200 && memchr(in, 0xFF, n)", "branch in crypto_hash (hash.c:4)"),
        ("for (unsigned i = 0; i < n; i++) y += t[i % 256] ^ in[i]", None),
    ],
)
def test_without_valgrind_branches_are_traced(statement, words, tmp_path, monkeypatch):
    monkeypatch.setattr("lwcbench.targets.observers.memcheck.cannot_run", lambda _: ["vaes"])
    found = searched(tmp_path, "x86-64", statement)
    messages = [finding.message for finding in found.findings]
    assert [words in message for message in messages] == [True] * bool(words), messages
    entry = coverage(found)["constant-time"]
    assert found.addresses_unchecked
    assert entry.ran
    assert "not its addresses: Valgrind cannot run vaes" in entry.reason


def test_a_table_that_the_public_ciphertext_indexes_is_no_leak(tmp_path):
    changes = {DECRYPT_ENDS: "static const volatile uint8_t table[256]; if (count) table[c[0]];"}
    verdict = verdict_on(plant(tmp_path, changes), tmp_path, "cortex-m4", only=[constant_time])
    assert checks(verdict) == []
    assert "depends on the ciphertext" in coverage(verdict)["constant-time"].reason
