"""The timing of one candidate, a process at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import JobError
from lwcbench.base.records import Figure, Method, Omission
from lwcbench.base.vocabulary import InputLimits, Length, Shape, Sizes
from lwcbench.building.software import Program
from lwcbench.measure.host_timing import runner
from lwcbench.measure.host_timing.estimate import (
    FEWEST_PROCESSES,
    WANTED_PROCESSES,
    Estimate,
    Quantity,
)
from lwcbench.measure.host_timing.quiet import PROBE_TOLERANCE, QuietLevel
from lwcbench.measure.host_timing.runner import Round, Timetable, describe
from lwcbench.measure.points import Measured, Point, points
from lwcbench.operations import APIS
from lwcbench.system import tools
from lwcbench.targets.lanes import LONGEST_TIMED_BYTES, TIMED_COUNTS, offers_batches

BUDGET_SECONDS = 3.0  # of processor time; as much again for batches
_MOST_PROCESSES = 20
_WAIT_SECONDS = 0.02
_RETRY_WAIT_SECONDS = 0.06


@dataclass(frozen=True)
class Candidate:
    program: Program
    sizes: Sizes
    limits: InputLimits
    is_guarded: bool = False  # it breaks the calling convention


def _points_of(candidate: Candidate, lengths: Sequence[Length]) -> list[Point]:
    singly = [
        point
        for point in points(APIS[candidate.program.operation], lengths, candidate.limits)
        # Without redundancy in the ciphertext there is no forgery to refuse.
        if point.function != "reject" or candidate.sizes.expansion or candidate.sizes.digest
    ]
    counts = TIMED_COUNTS if offers_batches(candidate.program) else ()
    plain = [point for point in singly if not point.ad_bytes and point.function != "reject"]
    return singly + [point._replace(batch=count) for count in counts for point in plain]


def not_timed(reason: str) -> Measured:
    return Measured(gaps=[Omission(metric="cycles", reason=f"not timed: {reason}")])


class Series:
    def __init__(self, candidate: Candidate, lengths: Sequence[Length], binary: Path) -> None:
        self._candidate = candidate
        self._binary = binary
        self._rounds: dict[Point, list[list[Round]]] = {
            point: [] for point in _points_of(candidate, lengths)
        }
        self._problems = {
            point: f"batches are checked only up to {LONGEST_TIMED_BYTES} bytes"
            for point in self._rounds
            if point.batch and point.message_bytes > LONGEST_TIMED_BYTES
        }
        # If time runs out, it should be on the points that rankings need least.
        self._pending = sorted(
            (point for point in self._rounds if point not in self._problems),
            key=lambda point: (point.ad_bytes > 0, point.function == "reject"),
        )
        self._failure = ""
        self._processes = 0
        self._budget = BUDGET_SECONDS * (2 if any(point.batch for point in self._rounds) else 1)
        self._seconds_left = self._budget
        self._used_counter = True

    @property
    def finished(self) -> bool:
        is_spent = self._processes >= _MOST_PROCESSES or self._seconds_left <= 0
        return bool(self._failure) or is_spent or not self._pending

    def run_process(self, core: int, quiet: QuietLevel) -> list[Round]:
        """Returns the rounds, which tell how the core is doing."""
        limit = (quiet.value or 0) * (1 + PROBE_TOLERANCE)
        wait = _WAIT_SECONDS if self._processes < WANTED_PROCESSES else _RETRY_WAIT_SECONDS
        timetable = Timetable(self._pending, core, limit, wait if limit else 0, self._allowance())
        try:
            if not self._processes:
                runner.link(
                    self._candidate.program, self._binary, is_guarded=self._candidate.is_guarded
                )
            report = runner.run(self._binary, timetable)
        except (JobError, OSError) as error:
            self._failure = str(error)
            return []

        self._processes += 1
        self._seconds_left -= report.cpu_seconds
        self._used_counter &= report.used_counter
        self._problems |= report.problems
        for point, rounds in report.rounds.items():
            self._rounds[point].append(rounds)
        everything = [sample for rounds in report.rounds.values() for sample in rounds]
        quiet.learn(everything)
        self._choose_pending(quiet.value)
        return everything

    def _allowance(self) -> float:
        """The first process may spend all. The next ones share, so that some points get enough."""
        sharing = FEWEST_PROCESSES - self._processes if self._processes else 1
        return self._seconds_left / max(sharing, 1)

    def _choose_pending(self, quiet_level: float | None) -> None:
        self._pending = [point for point in self._pending if point not in self._problems]
        if self._processes >= WANTED_PROCESSES:
            self._pending = [
                point
                for point in self._pending
                if not Estimate(self._rounds[point], quiet_level).settled
            ]

    def result(self, quiet_level: float | None) -> Measured:
        if self._failure:
            return not_timed(self._failure)
        estimates = {
            point: Estimate(processes, quiet_level)
            for point, processes in self._rounds.items()
            if processes and point not in self._problems
        }
        methods: dict[Quantity, Method] = {
            "cycles": "counter" if self._used_counter else "calibrated",
            "nanoseconds": "clock",
        }
        figures = [
            _figure(point, estimate, quantity, method)
            for point, estimate in estimates.items()
            for quantity, method in methods.items()
        ]
        return Measured(figures, self._gaps(estimates), self._notes(estimates))

    def _gaps(self, estimates: dict[Point, Estimate]) -> list[Omission]:
        """One for each shape and reason."""
        out_of_time = f"the budget of {self._budget:g} s ran out; try fewer --lengths"
        counts = Counter(point.shape for point in self._rounds)
        left_out: dict[tuple[Shape, str], list[Point]] = {}
        for point in self._rounds:
            if point not in estimates:
                reason = self._problems.get(point, out_of_time)
                left_out.setdefault((point.shape, reason), []).append(point)
        gaps = []
        for (shape, why), missing in left_out.items():
            which = "" if len(missing) == counts[shape] else f"{', '.join(map(describe, missing))} "
            reason = f"{which}not timed: {why}"
            gaps.append(Omission(metric="cycles", reason=reason, **shape._asdict()))
        return gaps

    def _notes(self, estimates: dict[Point, Estimate]) -> list[str]:
        notes = []
        if noisy := sum(estimate.noisy for estimate in estimates.values()):
            advice = (
                "the code is too slow to repeat often. Run it again with fewer or shorter --lengths"
                if self._processes < WANTED_PROCESSES
                else "the machine looks busy. Run again when it is idle"
            )
            notes.append(f"{noisy} of {len(estimates)} timings are noisy: {advice}.")
        return notes


def _figure(point: Point, estimate: Estimate, quantity: Quantity, method: Method) -> Figure:
    value, spread = estimate.reading(quantity)
    return Figure(
        metric=quantity,
        method=method,
        value=round(value, 1),
        spread=round(spread, 2),
        noisy=estimate.noisy,
        machine=tools.machine_name(),
        **point.as_fields(),
    )
