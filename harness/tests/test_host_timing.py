"""Host timing. Statistics and scheduling get scripted rounds; no test asserts a real speed."""

import fcntl
import itertools
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.errors import JobError
from lwcbench.base.vocabulary import InputLimits, Operation, Sizes
from lwcbench.measure.host_timing import (
    Candidate,
    not_timed,
    runner,
    schedule,
    series,
    time_programs,
)
from lwcbench.measure.host_timing.estimate import Estimate
from lwcbench.measure.host_timing.quiet import QuietLevel, is_quiet
from lwcbench.measure.host_timing.runner import Round, Samples
from lwcbench.measure.points import Point, points
from lwcbench.operations import APIS
from lwcbench.system import process, tools
from lwcbench.system.cache import Cache
from lwcbench.targets.lanes import BINDING
from support import bundled, open_target

QUIET, BUSY = 0.25, 0.32


def rounds(cycles=100.0, probe=QUIET, count=20):
    return [Round(cycles, cycles / 2, probe, probe, 0.0)] * count


@pytest.mark.parametrize(
    "change",
    [{"probe_before": 0.26}, {"probe_after": 0.26}, {"probe_after": 0.24}, {"drift": 0.02}],
)
def test_each_gauge_can_reject_a_round(change):
    (sample,) = rounds(count=1)
    assert is_quiet(sample, QUIET)
    assert not is_quiet(sample._replace(**change), QUIET)


def test_disturbed_rounds_do_not_count_even_as_the_majority():
    estimate = Estimate([rounds(count=8) + rounds(150, BUSY, 12)] * 5, QUIET)
    assert estimate.settled
    assert (estimate.reading("cycles"), estimate.reading("nanoseconds")) == ((100, 0), (50, 0))


def test_one_odd_process_shows_in_the_spread_and_asks_for_more():
    estimate = Estimate([rounds()] * 4 + [rounds(120)], QUIET)
    value, spread = estimate.reading("cycles")
    assert (value, estimate.noisy, estimate.settled) == (100, False, False)
    assert spread > 1


@pytest.mark.parametrize(
    ("processes", "noisy"),
    [
        ([rounds()] * 2, True),
        ([rounds(count=5)] * 5, True),
        ([rounds(probe=BUSY)] * 5, True),
        ([rounds(count=4) + rounds(probe=BUSY, count=16)] * 10, True),
        ([rounds()] * 3, False),
        ([rounds(20e6, count=1)] * 3, False),
    ],
)
def test_noisy_means_too_few_quiet_rounds(processes, noisy):
    assert Estimate(processes, QUIET).noisy is noisy


def learn_in_one_run(cache, *probes):
    level = QuietLevel(cache)
    for probe in probes:
        level.learn(rounds(probe=probe))
    level.save()
    return level.value


def test_one_odd_process_does_not_set_the_quiet_level(tmp_path):
    assert learn_in_one_run(Cache(tmp_path), BUSY, BUSY, 0.2, QUIET, QUIET) == QUIET


def test_disturbed_runs_remember_the_quiet_level(tmp_path):
    history = [QUIET, QUIET, BUSY, BUSY, BUSY]
    assert {learn_in_one_run(Cache(tmp_path), probe, probe) for probe in history} == {QUIET}


@pytest.mark.parametrize(("odd_runs", "runs_to_recover"), [(1, 2), (5, 50)])
def test_odd_runs_are_forgotten(tmp_path, odd_runs, runs_to_recover):
    history = [0.2] * odd_runs + [QUIET] * runs_to_recover
    assert [learn_in_one_run(Cache(tmp_path), probe, probe) for probe in history][-1] == QUIET


def test_a_core_that_is_always_shared_is_never_quiet(tmp_path, monkeypatch):
    monkeypatch.setattr(tools, "processor", lambda: {"flags": "adx"})
    assert learn_in_one_run(Cache(tmp_path), 0.5, 0.5, 0.5) is None


@pytest.fixture
def scripted(monkeypatch, tmp_path):
    """Times hashes on a machine whose probe reads `probe_in(n)` in its nth process."""

    def time(count, probe_in, cpu_seconds=0.01, lengths=(16,), binding=""):
        launches = []

        def run(binary, timetable):
            probe = probe_in(len(launches))
            launches.append((binary.name, timetable.core))
            found = {point: rounds(400 * probe, probe) for point in timetable.points}
            return Samples(cpu_seconds, rounds=found)

        monkeypatch.setattr(runner, "link", lambda program, output, is_guarded: None)
        monkeypatch.setattr(runner, "run", run)
        monkeypatch.setattr(schedule, "tool_cache", lambda: Cache(tmp_path))
        monkeypatch.setattr(schedule, "_usable_cores", lambda: [1, 0])
        (tmp_path / "binding.o").write_text(binding)
        program = SimpleNamespace(operation=Operation.HASH, folder=tmp_path)
        candidates = [Candidate(program, Sizes(digest=32), InputLimits())] * count
        return time_programs(candidates, lengths), launches

    return time


def cycles(measured):
    return [(f.value, f.noisy) for f in measured.figures if f.metric == "cycles"]


def test_candidates_take_turns_and_outlast_a_disturbed_spell(scripted):
    results, launches = scripted(2, lambda n: BUSY if 4 <= n < 12 else QUIET)
    assert [cycles(result) for result in results] == [[(100, False)]] * 2
    assert all(first[0] != second[0] for first, second in itertools.pairwise(launches))
    assert {core for _, core in launches[4:12]} == {0, 1}


def test_what_was_timed_before_the_machine_was_first_quiet_is_timed_again(scripted):
    results, _ = scripted(17, lambda n: BUSY if n < 80 else QUIET)
    assert [cycles(result) for result in results] == [[(100, False)]] * 17


def test_a_busy_machine_gives_marked_figures_and_advice(scripted):
    (result,), _ = scripted(1, lambda n: QUIET if n < 2 else BUSY)
    assert cycles(result) == [(100, True)]
    assert "when it is idle" in result.notes[0]


def test_slow_code_stops_at_its_budget(scripted):
    (result,), launches = scripted(1, lambda n: QUIET, cpu_seconds=2)
    assert len(launches) == 2
    assert cycles(result) == [(100, True)]
    assert "--lengths" in result.notes[0]


def test_batches_are_timed_only_at_lengths_that_are_checked(scripted):
    (result,), _ = scripted(1, lambda n: QUIET, lengths=(1 << 16, 1 << 22), binding=BINDING)
    timed = {(figure.message_bytes, figure.batch) for figure in result.figures}
    assert timed == {(1 << 16, None), (1 << 16, 16), (1 << 16, 128), (1 << 22, None)}
    assert "not timed: batches are checked only up to 65536 bytes" in result.gaps[0].reason


@given(st.lists(st.sampled_from(["point", "round 1 1 1 1 0", "round 1 nan", "end", "problem", ""])))
def test_no_garbled_results_escape_as_another_error(lines):
    planned = [Point("hash", 0, 0)]
    try:
        report = runner._parse("\n".join(lines) + "\n", planned, process.Outcome(0, "", 0, False))
    except JobError:
        return
    assert "end" in lines
    assert set(report.rounds) <= set(planned)


TOY_API = "#define CRYPTO_KEYBYTES 1\n#define CRYPTO_NPUBBYTES 1\n#define CRYPTO_ABYTES 1\n"
TOY = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
typedef unsigned char u8;
typedef unsigned long long u64;
int crypto_aead_encrypt(u8 *c, u64 *clen, const u8 *m, u64 mlen, const u8 *ad, u64 adlen,
                        const u8 *nsec, const u8 *npub, const u8 *k) {
    %s;
    memcpy(c, m, mlen);
    c[mlen] = 1;
    *clen = mlen + 1;
    return 0;
}
int crypto_aead_decrypt(u8 *m, u64 *mlen, u8 *nsec, const u8 *c, u64 clen, const u8 *ad, u64 adlen,
                        const u8 *npub, const u8 *k) {
    memcpy(m, c, *mlen = clen - 1);
    %s;
    return c[clen - 1] == 1 ? 0 : -1;
}
"""


def candidate(folder, workspace, build="gcc-O2", **limits):
    target = open_target(folder, "x86-64", workspace, build)
    return Candidate(target.program, target.sizes, InputLimits(**limits))


@pytest.fixture
def toy(tmp_path):
    numbers = itertools.count()

    def toy(encrypt="", decrypt=""):
        folder = tmp_path / "crypto_aead" / "toy" / f"v{next(numbers)}"
        folder.mkdir(parents=True)
        (folder / "api.h").write_text(TOY_API)
        (folder / "toy.c").write_text(TOY % (encrypt, decrypt))
        return candidate(folder, tmp_path, max_ad_bytes=0)

    return toy


@pytest.fixture
def few_processes(monkeypatch):
    """So that a test costs the same on a busy machine."""
    monkeypatch.setattr(series, "_MOST_PROCESSES", 2)


def timed_points(measured):
    return {Point(f.function, f.message_bytes, f.ad_bytes) for f in measured.figures}


def test_every_point_gets_cycles_and_nanoseconds(tmp_path):
    candidates = [
        candidate(bundled("crypto_aead/icepole128v1/ref"), tmp_path, max_ad_bytes=0),
        candidate(bundled("crypto_hash/sha256/ref"), tmp_path, "clang-Os"),
    ]
    finished = []
    results = time_programs(candidates, [0, 33], lambda: finished.append(True))
    assert len(finished) == 2
    for timed, result in zip(candidates, results, strict=True):
        expected = points(APIS[timed.program.operation], [0, 33], timed.limits)
        assert timed_points(result) == set(expected)
        assert [f.metric for f in result.figures] == ["cycles", "nanoseconds"] * len(expected)
        for figure in result.figures:
            methods = ("counter", "calibrated") if figure.metric == "cycles" else ("clock",)
            assert figure.method in methods
            assert figure.value > 0 and figure.spread >= 0
            assert figure.machine == tools.machine_name()
        assert bool(result.notes) == any(figure.noisy for figure in result.figures)


@pytest.mark.usefixtures("few_processes")
def test_one_that_cannot_be_timed_does_not_cost_the_others(toy):
    crashes, exits, prints = time_programs(
        [
            toy(decrypt="*(volatile int *)8 = 0"),
            toy(encrypt='puts("end"); exit(0)'),
            toy(encrypt='puts("round 1 1 1 1 0\\nproblem"); fputs("end\\n", stderr)'),
        ],
        [16],
    )
    assert crashes == not_timed("it crashed (signal 11) in decrypt of 16 bytes")
    assert exits == not_timed("it called exit(0) in encrypt of 16 bytes")
    assert len(timed_points(prints)) == 3


@pytest.mark.usefixtures("few_processes")
@pytest.mark.parametrize(
    ("encrypt", "decrypt", "timed", "problem"),
    [
        ("", "return 0", {"encrypt", "decrypt"}, "a forgery was accepted"),
        ("", "static int n; if (++n == 50) return -1", {"encrypt", "reject"}, "was refused"),
        ("", "m[0] ^= 1", {"encrypt", "reject"}, "another message"),
        ("return -1", "", set(), "returned an error"),
    ],
)
def test_only_calls_that_end_as_they_must_are_timed(toy, encrypt, decrypt, timed, problem):
    (result,) = time_programs([toy(encrypt, decrypt)], [16])
    assert {point.function for point in timed_points(result)} == timed
    assert problem in result.gaps[0].reason


def test_a_hang_ends_the_trial_and_keeps_the_earlier_points(toy, monkeypatch):
    monkeypatch.setattr(runner, "_PATIENCE_SECONDS", 0.5)
    monkeypatch.setattr(series, "BUDGET_SECONDS", 0.5)
    (result,) = time_programs([toy(encrypt="while (mlen) pause()")], [0, 16])
    assert timed_points(result) == {Point("encrypt", 0, 0), Point("decrypt", 0, 0)}
    reasons = "\n".join(gap.reason for gap in result.gaps)
    assert "encrypt of 16 bytes not timed: it took more than" in reasons
    assert "decrypt of 16 bytes, reject of 16 bytes not timed: the budget" in reasons


def test_a_missing_library_is_named(toy, monkeypatch):
    waiting = toy()
    monkeypatch.setattr(tools, "version", lambda tool: None)
    (result,) = time_programs([waiting], [0])
    assert not result.figures
    assert "libbenchmark-dev" in result.gaps[0].reason


def test_the_machine_is_locked_while_a_process_runs(monkeypatch, tmp_path):
    def try_the_lock(*arguments, **options):
        with runner.LOCK.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)

    monkeypatch.setattr(runner, "LOCK", tmp_path / "lock")
    monkeypatch.setattr(process, "run", try_the_lock)
    with pytest.raises(BlockingIOError):
        runner.run(tmp_path / "binary", runner.Timetable([], 0, 0, 0, 1))
    try_the_lock()
