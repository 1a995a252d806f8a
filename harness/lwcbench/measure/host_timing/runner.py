"""Links an implementation with native/timing/runner.cc, and runs one process of it."""

import contextlib
import dataclasses
import fcntl
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import JobError
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Program
from lwcbench.measure.points import Point
from lwcbench.system import process, tools
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.host import HostTarget
from lwcbench.targets.processor import DRIVER
from lwcbench.targets.server import read_left_file

SOURCES = NATIVE / "timing"
LOCK = Path("/tmp/lwcbench-timing.lock")  # not under TMPDIR: all users must agree on it

ROUNDS_PER_PROCESS = 20
_POINT_SECONDS = 0.004
_PATIENCE_SECONDS = 10  # for one point


class Round(NamedTuple):
    """One sample, per call, and the state of the core around it."""

    cycles: float
    nanoseconds: float
    probe_before: float
    probe_after: float
    drift: float  # the relative change in the core's frequency


class Timetable(NamedTuple):
    points: Sequence[Point]
    core: int
    quiet_limit: float  # the probe value that a round waits for
    wait_seconds: float
    total_seconds: float


@dataclass
class Samples:
    """What one process found. Points that it had no time for are absent."""

    cpu_seconds: float
    used_counter: bool = False
    rounds: dict[Point, list[Round]] = field(default_factory=dict)
    problems: dict[Point, str] = field(default_factory=dict)


def link(program: Program, output: Path, *, is_guarded: bool = False) -> None:
    tools.require([tools.GOOGLE_BENCHMARK])
    toolchain = program.toolchain.for_own_cxx
    flags = ["-std=c++17", *(["-DLWC_GUARDED"] if is_guarded else [])]
    objects = toolchain.native_objects(sorted(SOURCES.glob("*.cc")), flags)
    objects += toolchain.native_objects([DRIVER / "linux" / "guard.S"]) if is_guarded else []
    objects += toolchain.native_objects([DRIVER / "shares.c"], ["-DLWC_TIMED"])
    libraries = ["-lbenchmark", "-lstdc++", "-pthread"]
    dataclasses.replace(program, toolchain=toolchain).link(objects, libraries, output, cxx=True)


def run(binary: Path, timetable: Timetable) -> Samples:
    """Raises JobError if the implementation ends the process."""
    words = [
        timetable.core,
        timetable.quiet_limit,
        timetable.wait_seconds,
        _POINT_SECONDS,
        timetable.total_seconds,
    ]
    lines: list[Sequence[object]] = [
        words,
        *([*point, ROUNDS_PER_PROCESS] for point in timetable.points),
    ]
    limits = dataclasses.replace(HostTarget.limits, seconds=_PATIENCE_SECONDS)
    with scratch_folder() as folder:
        (folder / "plan").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
        with (folder / "rounds").open("wb") as results, _machine_lock():
            outcome = process.run(
                [binary], folder, limits=limits, progress=lambda: results.seek(0, 2)
            )
        text = read_left_file(folder / "rounds").decode(errors="replace")
    return _parse(text, timetable.points, outcome)


def describe(point: Point) -> str:
    ad = f" and {point.ad_bytes} of AD" if point.ad_bytes else ""
    batch = f" in a batch of {point.batch}" if point.batch else ""
    return f"{point.function} of {point.message_bytes} bytes{ad}{batch}"


def _parse(text: str, planned: Sequence[Point], outcome: process.Outcome) -> Samples:
    # The time of a process that was killed, or asleep, does not show in its outcome.
    report = Samples(_PATIENCE_SECONDS if outcome.timed_out else outcome.cpu_seconds)
    upcoming = iter(planned)
    point, ended = None, False
    for line in text.split("\n")[:-1]:
        match line.split():
            case ["round", *numbers] if point and (parsed := _round(numbers)):
                report.rounds.setdefault(point, []).append(parsed)
            case ["point"]:
                point = next(upcoming, None)
            case ["problem", *words] if point:
                report.problems[point] = " ".join(words)
            case ["method", method]:
                report.used_counter = method == "counter"
            case ["end"]:
                ended = True
            case _:
                raise JobError("the timing program's results are garbled")

    if outcome.timed_out and point:
        report.problems[point] = f"it took more than {_PATIENCE_SECONDS} s"
    elif not (outcome.ok and ended):
        raise JobError(_how_it_ended(outcome, point))
    return report


def _round(numbers: Sequence[str]) -> Round | None:
    try:
        values = [float(number) for number in numbers]
    except ValueError:
        return None
    is_whole = len(values) == len(Round._fields) and math.isfinite(sum(values))
    return Round(*values) if is_whole else None


def _how_it_ended(outcome: process.Outcome, point: Point | None) -> str:
    if outcome.timed_out:
        ending = "hung"
    elif outcome.status > 128:
        ending = f"crashed (signal {outcome.status - 128})"
    else:
        ending = f"called exit({outcome.status})"
    if point:
        return f"it {ending} in {describe(point)}"
    printed = outcome.output.strip().partition("\n")[0][:200]
    return f"it {ending} before the first call" + (f": {printed!a}" if printed else "")


@contextlib.contextmanager
def _machine_lock() -> Iterator[None]:
    try:
        # Linux may refuse O_CREAT on another user's file in /tmp, even if that exists.
        descriptor = os.open(LOCK, os.O_RDONLY)
    except FileNotFoundError:
        descriptor = os.open(LOCK, os.O_RDONLY | os.O_CREAT)
        with contextlib.suppress(PermissionError):
            os.fchmod(descriptor, 0o444)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
