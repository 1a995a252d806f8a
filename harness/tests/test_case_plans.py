"""The clock never picks the cases, and slow code gets every kind of them."""

import itertools
import math
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.plan import CasePlan, Work
from lwcbench.targets.target import Budget
from planting import (
    COMPARE,
    DECRYPT_ENDS,
    DUPLEX_BEGINS,
    ENCRYPT_ENDS,
    NEW_CIPHER,
    checks,
    coverage,
    plant,
    slowed,
    verdict_on,
)

SUMS_WORDS = {
    COMPARE: "uint32_t d = 0; for (int i = 0; i < 16; i += 4) "
    "d += load32_be(tag + i) ^ load32_be(given + i); int result = d ? -1 : 0;"
}
# Its price is that of code which takes milliseconds, though it takes next to none.
WAITS = {DUPLEX_BEGINS: f"int usleep(int); if (adlen >> 40) usleep(1); {DUPLEX_BEGINS}"}


@given(
    st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 12)), max_size=200),
    st.floats(0, 1e6),
)
def test_a_sample_has_every_kind_and_else_keeps_to_its_work(items, allowed):
    plan = CasePlan(Depth.STANDARD, Budget(0, 0, 0, 0), Work(100, 1))
    numbered = list(enumerate(items))
    drawn, sample = plan.draw(numbered, allowed, lambda n: n[1][0], lambda n: [n[1][1]])
    kinds = {kind for _, kind in items}
    assert {kind for _, (_, kind) in drawn} == kinds
    assert drawn == sorted(drawn)
    assert (sample.planned, sample.ran) == (len(items), len(drawn))
    assert bool(sample.reason) or len(drawn) == len(items)
    assert len(drawn) == len(kinds) or sum(100 + size for _, (size, _) in drawn) <= allowed


def test_work_that_grows_with_the_square_is_priced_so():
    sizes = (0, 32, 128, 512, 2048, 8192)
    work = Work.fitted(sizes, [1000 + 10 * size + size * size for size in sizes])
    assert 0.5 < work.of(1 << 20) / (1 << 40) < 2
    assert math.isclose(Work.fitted(sizes, [1024 + 8 * size for size in sizes]).of(1000), 9024)


@pytest.mark.parametrize(
    ("platform", "turns"), [("x86-64", 20_000), ("x86-64", 300_000), ("cortex-m4", 40_000)]
)
def test_a_sum_of_words_is_caught_at_any_speed(platform, turns, tmp_path):
    verdict = verdict_on(plant(tmp_path, SUMS_WORDS | slowed(turns)), tmp_path, platform)
    assert checks(verdict) == ["forged-tag"]


def test_a_slow_ref_answers_every_short_length(tmp_path):
    plant(tmp_path, NEW_CIPHER | WAITS, "crypto_aead/novel/ref")
    wrong = {ENCRYPT_ENDS: "if (mlen == 201) c[0] ^= 1;"}
    verdict = verdict_on(plant(tmp_path, NEW_CIPHER | wrong, "crypto_aead/novel/opt"), tmp_path)
    assert checks(verdict) == ["reference"]
    assert "mlen=201" in verdict.reason


def test_what_a_ref_has_not_answered_is_not_counted_as_agreement(tmp_path):
    ref = plant(tmp_path, NEW_CIPHER, "crypto_aead/novel/ref")
    (ref / "implementation.toml").write_text("max_message_bytes = 100\n")
    verdict = verdict_on(plant(tmp_path, NEW_CIPHER, "crypto_aead/novel/opt"), tmp_path)
    compared = coverage(verdict)["reference"]
    assert 0 < compared.ran < compared.planned
    assert "crypto_aead/novel/ref" in compared.reason


@pytest.mark.parametrize(
    ("check", "changes"),
    [
        ("constant-time", {ENCRYPT_ENDS: "if (mlen == 257 && k[0] & 1) *(volatile char *)ad;"}),
        ("constant-time", {ENCRYPT_ENDS: "if (!mlen && k[0] & 1) *(volatile char *)npub;"}),
        (
            "hidden-state",
            {DECRYPT_ENDS: "static __thread uint16_t calls; if (!++calls) result = -1;"},
        ),
    ],
    ids=["leak in the wide loop", "leak without a message", "counter wraps"],
)
def test_slow_code_gets_every_shape_and_the_endurance_check(check, changes, tmp_path):
    assert checks(verdict_on(plant(tmp_path, changes | WAITS), tmp_path)) == [check]


def test_slow_code_loses_only_bulk(tmp_path):
    fast = coverage(verdict_on(plant(tmp_path / "fast"), tmp_path))
    slow = verdict_on(plant(tmp_path / "slow", WAITS), tmp_path)
    assert slow.status == "pass"
    assert coverage(slow).keys() == fast.keys()
    assert all(entry.ran for entry in slow.coverage)
    assert coverage(slow)["forged-tag"].ran < fast["forged-tag"].ran
    assert all(bool(entry.reason) == (entry.ran < entry.planned) for entry in slow.coverage)


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_a_machine_of_another_speed_gives_the_same_verdict(platform, tmp_path, monkeypatch):
    folder = plant(tmp_path)
    usual = verdict_on(folder, tmp_path / "usual", platform)
    clock = SimpleNamespace(monotonic=itertools.count(step=5.0).__next__)
    monkeypatch.setattr("lwcbench.checks.first_calls.time", clock)
    assert verdict_on(folder, tmp_path / "slow", platform) == usual
