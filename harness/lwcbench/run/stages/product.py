"""What a job builds, checks and measures, be that software or a core."""

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lwcbench.base.records import Assessment, Finding, Metric
from lwcbench.base.vocabulary import InputLimits, Length, Sizes, Sources
from lwcbench.building.software import Toolchain
from lwcbench.measure.points import Measured
from lwcbench.operations.calls import Reply, Request
from lwcbench.run.stages.job import JobResult, Options
from lwcbench.run.stages.outcomes import StageOutcome
from lwcbench.targets.target import Target


class Built(StageOutcome):
    """The outcome of the first stage."""

    sizes: Sizes
    notes: list[str] = []
    shared_libraries: list[str] = []
    stack_bytes: int = 0  # that its calls have


class Measure(NamedTuple):
    """Figures that are taken together, and repeat exactly."""

    name: str
    metrics: tuple[Metric, ...]  # those that have a gap if it cannot be taken
    key: object  # all that they depend on besides the build
    take: Callable[[], Measured]


class Product(ABC):
    """Reading the sources is quick; nothing is built until `target` is asked for."""

    sources: Sources
    toolchain: Toolchain | None = None
    is_guarded = False  # it breaks the calling convention, and so cannot be measured directly
    is_repeatable = True  # `identity` says all about it, so its verdict can be reused
    witnesses: Mapping[str, tuple[Request, Reply]] = {}  # by the check, if that was just made
    _target: Any = None

    @property
    @abstractmethod
    def target(self) -> Target: ...

    @abstractmethod
    def identity(self) -> object:
        """All that its build and its answers depend on, but for `memory`."""

    def memory(self) -> object:
        """What a board may change of its parent's without a change to most code's behaviour."""
        return None

    @abstractmethod
    def description(self) -> dict[str, Any]:
        """Fields of its verdict."""

    @abstractmethod
    def build(self) -> Built: ...

    @abstractmethod
    def measures(self, lengths: Sequence[Length], limits: InputLimits) -> list[Measure]: ...

    def why_unassessed(self) -> str:
        """Empty if it has `assess`."""
        return "only compiled code and masked cores can be tested for leakage"

    def assess(self, traces: int, unmasked: Sequence[str]) -> Assessment:
        raise NotImplementedError(self.why_unassessed())

    def tools(self) -> list[str]:
        """That it needs besides those of its platform and build."""
        return []

    def held(self) -> contextlib.AbstractContextManager[None]:
        """For all its stages, lest a job that has a board wait for a stage of one that wants it."""
        return contextlib.nullcontext()

    def require_suitable(self) -> None:  # noqa: B027 - only software can be unsuitable
        """Raises if this machine cannot run it."""

    def finish(self, result: JobResult, options: Options, limits: InputLimits) -> None:  # noqa: B027
        """Adds what is never cached."""

    def replay(self, finding: Finding) -> dict[str, bytes]:
        """Files with which it can be debugged."""
        return {}

    def log(self) -> str:
        return ""

    def close(self) -> None:
        if self._target:
            self._target.close()
