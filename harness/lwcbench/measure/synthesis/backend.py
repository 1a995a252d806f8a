"""What a back end is, and what it gives."""

from collections.abc import Callable
from typing import NamedTuple

from lwcbench.base.errors import BuildError
from lwcbench.base.records import Figure, Metric, Omission
from lwcbench.inputs.platforms import Platform
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis.subject import Subject

NO_TIMED_PATH = "no path leads from one register to another"
SECOND_CLOCK = "some registers have a clock of their own, and cannot be timed"


class Backend(NamedTuple):
    tools: Callable[[Platform], list[str]]  # also checks the platform's file
    synthesize: Callable[[Subject, Platform], Measured]
    metrics: tuple[Metric, ...]  # those that have a gap if it fails
    part: Callable[[Platform], str]


def without_frequency(figures: list[Figure], reason: str) -> Measured:
    return Measured(figures, [Omission(metric="fmax_mhz", reason=reason)])


def refuse_latches(count: int) -> None:
    if count:
        raise BuildError(f"synthesis infers {count} latch{'es' * (count > 1)}")
