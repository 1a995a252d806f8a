"""What the tests of software and of cores share: thresholds, confirmation, controls, outcomes."""

import random
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.records import Assessment, LeakFinding, LeakOutcome

FALSE_ALARM_RATE = 1e-5  # of an experiment, however many points it has
MOST_FINDINGS = 100

_ZERO_MASK_TRACES = 500
_FIXED_TRACES = 2000
_CURVE_PARTS = 200

Scores = NDArray[np.float32]  # t at each point; NaN where there was nothing to test
Points = NDArray[np.bool_]


class Trial(NamedTuple):
    """One run of an experiment."""

    traces: int
    seed: int = 1
    has_masks: bool = True
    varies: bool = True  # if not, both groups have the fixed inputs


Run = Callable[[Trial], Scores]  # with NaN for what is declared to be unmasked


class Tested(NamedTuple):
    scores: Scores
    leaking: Points  # on both seeds
    points: int
    threshold: float


def threshold_for(points: int, traces: int) -> float:
    """Bonferroni's, with the first term by which Student's tails exceed the normal ones."""
    z = -NormalDist().inv_cdf(FALSE_ALARM_RATE / max(points, 1) / 2)
    return z + (z**3 + z) / (2 * traces)


def once(run: Run, trial: Trial) -> Tested:
    scores = run(trial)
    points = int(np.count_nonzero(~np.isnan(scores)))
    threshold = threshold_for(points, trial.traces)
    return Tested(scores, scores > threshold, points, threshold)


def confirmed(run: Run, trial: Trial) -> Tested:
    """What crosses the threshold must do so again, under other masks and inputs."""
    first = once(run, trial)
    if not (suspects := int(np.count_nonzero(first.leaking))):
        return first
    again = run(trial._replace(seed=trial.seed + 1))
    if again.shape != first.scores.shape:
        raise UnsuitableError("it takes another course under other masks")
    return first._replace(leaking=first.leaking & (again > threshold_for(suspects, trial.traces)))


def require_controls(run: Run, traces: int) -> None:
    """Raises unless the test sees a leak where one must be, and none where none can be."""
    if not once(run, Trial(_ZERO_MASK_TRACES, 3, has_masks=False)).leaking.any():
        raise UnsuitableError(
            "a control went wrong: nothing leaks even with all masks at zero. Either the masks do "
            "not come from lwcbench, or all that would leak is declared to be unmasked"
        )
    if once(run, Trial(min(traces, _FIXED_TRACES), 4, varies=False)).leaking.any():
        raise UnsuitableError("a control went wrong: two groups with the same inputs differ")


def fixed_bytes(label: str, count: int) -> bytes:
    """A quarter of the bits are set, so that a word's weight is far from that of a random one."""
    draw = random.Random(label).getrandbits
    return bytes(draw(8) & draw(8) for _ in range(count))


def curve_of(parts: Sequence[tuple[Scores, NDArray[Any]]], steps: int) -> list[float]:
    """Each of `parts` has scores, and the step of each."""
    curve = np.zeros(min(steps, _CURVE_PARTS))
    for scores, own_steps in parts:
        np.maximum.at(curve, own_steps * np.int64(len(curve)) // steps, np.nan_to_num(scores))
    return [round(float(t), 1) for t in curve]


def concluded(findings: list[LeakFinding], traces: int, places: str, **fields: Any) -> Assessment:
    """`places` are what the findings are counted in."""
    outcome: LeakOutcome = "leaks" if findings else "none-found"
    reason = f"no first-order leak in this model in {traces:,} traces"
    if findings:
        reason = f"first-order leaks in this model in {traces:,} traces, at {places}"
    shown = findings[:MOST_FINDINGS]
    return Assessment(outcome=outcome, traces=traces, reason=reason, findings=shown, **fields)


def unused_declarations(unmasked: Sequence[str], used: Sequence[str], what: str) -> list[str]:
    return [
        f"{glob} is declared to be unmasked, but names no {what}"
        for glob in unmasked
        if glob not in used
    ]
