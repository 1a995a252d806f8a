"""A stored run as a comparison needs it."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import TIMED_METHODS, Change, Gap, JobKey, Leakage, Run, Verdict
from lwcbench.base.vocabulary import is_selected
from lwcbench.results import store
from lwcbench.results.verdicts import explains


class FigureKey(NamedTuple):
    """Figures are compared only if all of this is the same."""

    metric: str
    method: str
    function: str | None = None
    message_bytes: int | None = None
    ad_bytes: int | None = None
    batch: int | None = None
    key: str | None = None
    machine: str | None = None  # of a timing


class Timing(NamedTuple):
    value: float
    spread: float
    noisy: bool


_shared_key = functools.cache(TypeAdapter(FigureKey).validate_python)


@dataclass
class Figures:
    exact: dict[FigureKey, float] = field(default_factory=dict)
    timings: dict[FigureKey, Timing] = field(default_factory=dict)

    def add(self, record: Mapping[str, Any], machine: str) -> None:
        """Not as a `Measurement`, which would take too long: a history has millions."""
        metric, method, value = record["metric"], record["method"], record["value"]
        if not 0 <= value < math.inf:
            raise ValueError
        # Nanoseconds repeat what cycles say, but move with the processor's frequency.
        if metric == "nanoseconds":
            return
        get = record.get
        batch = get("batch") or None  # 0 is an ordinary call too
        call = (get("function"), get("message_bytes"), get("ad_bytes"), batch, get("key"))
        if method in TIMED_METHODS:
            key = _shared_key((metric, method, *call, get("machine") or machine))
            self.timings[key] = Timing(value, float(get("spread") or 0), bool(get("noisy")))
        else:
            self.exact[_shared_key((metric, method, *call))] = value


class JobRecords(NamedTuple):
    """What a night holds on one job."""

    verdict: Verdict
    exact: dict[FigureKey, float]
    timings: dict[FigureKey, Timing]
    gaps: Sequence[Gap] = ()
    leakage: Leakage | None = None

    def gap_at(self, figure: FigureKey) -> Gap | None:
        return next((gap for gap in self.gaps if explains(gap, figure.metric, *figure[3:5])), None)


@dataclass
class Night:
    run: Run
    jobs: dict[JobKey, JobRecords]
    changes: list[Change]
    is_complete: bool

    @property
    def timing_machines(self) -> set[str]:
        firsts = (next(iter(records.timings), None) for records in self.jobs.values())
        return {figure.machine for figure in firsts if figure and figure.machine}

    def covers(self, other: "Night") -> bool:
        """Whether it asked for all that the other has run."""
        return self.could_lose_jobs_of(other) and all(
            self.asked_for(job, other) for job in other.jobs
        )

    def asked_for(self, job: JobKey, other: "Night") -> bool:
        """False if its command line left out this job of the other's: absence then says nothing."""
        implementation, platform, build = job
        only, platforms, builds = self._filters
        # The patterns do not tell all: cores run although `builds` names compiler lines alone.
        return self._filters == other._filters or (
            is_selected(implementation, only)
            and (not platforms or platform in platforms)
            and (not builds or build in builds)
        )

    def could_lose_jobs_of(self, other: "Night") -> bool:
        """False if its PATHs name a part of the other's code, or other code altogether."""
        if other._has_bundled and not self._has_bundled and self.requested("paths"):
            return False
        mine, theirs = self.requested("paths"), other.requested("paths")
        if set(mine) >= set(theirs) and (theirs or not mine):
            return True
        is_part = all(any(Path(path).is_relative_to(each) for each in theirs) for path in mine)
        is_part = bool(mine) and (is_part or not theirs)
        return not is_part and not self.jobs.keys().isdisjoint(other.jobs)

    def requested(self, name: str) -> list[str]:
        values = (self.run.request or {}).get(name)
        return list(map(str, values)) if isinstance(values, list) else []

    @functools.cached_property
    def _filters(self) -> list[set[str]]:
        return [set(self.requested(name)) for name in ("only", "platforms", "builds")]

    @property
    def _has_bundled(self) -> bool:
        return "with_bundled" in (self.run.request or {})


def read_night(file: Path, warn: Warn) -> Night:
    return night_of(store.read_numbered(file, warn), file, warn)


def night_of(records: Iterable[tuple[int, dict[str, Any]]], file: Path, warn: Warn) -> Night:
    """`records` come with their line numbers."""
    run, is_complete = None, False
    verdicts: dict[JobKey, Verdict] = {}
    figures: dict[JobKey, Figures] = defaultdict(Figures)
    gaps: dict[JobKey, list[Gap]] = defaultdict(list)
    assessed: dict[JobKey, Leakage] = {}
    changes = []
    for line, record in records:
        kind = record["kind"]
        is_complete = kind == "end"
        try:
            if kind == "measurement":
                job = (record["implementation"], record["platform"], record["build"])
                figures[job].add(record, run.machine if run else "")
            elif kind == "verdict":
                verdict = Verdict.model_validate(record)
                verdicts[verdict.job] = verdict
            elif kind == "gap":
                gap = Gap.model_validate(record)
                gaps[gap.job].append(gap)
            elif kind == "leakage":
                leakage = Leakage.model_validate(record)
                assessed[leakage.job] = leakage
            elif kind == "change":
                changes.append(Change.model_validate(record))
            elif kind == "run":
                run = Run.model_validate(record)
        except (KeyError, TypeError, ValueError):
            warn(f"{file}, line {line}: not a whole {kind}; it is left out")
    if run is None:
        raise UserError(f"{file} holds no lwcbench run")
    jobs = {
        job: JobRecords(
            verdict,
            figures[job].exact,
            figures[job].timings,
            tuple(gaps.get(job, ())),
            assessed.get(job),
        )
        for job, verdict in verdicts.items()
    }
    return Night(run, jobs, changes, is_complete)
