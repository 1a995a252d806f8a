"""Reads result files into jobs, each with its verdict, figures and gaps."""

import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from lwcbench.base.errors import Warn
from lwcbench.base.records import (
    TIMED_METHODS,
    Gap,
    JobKey,
    Leakage,
    Measurement,
    Omission,
    Run,
    Verdict,
)
from lwcbench.results.old_records import gaps_in_notes
from lwcbench.results.store import read_numbered
from lwcbench.results.verdicts import severity

_LARGEST_NUMBER = 2**53  # a float holds every whole number up to here


class StoredFigure(NamedTuple):
    """A measurement in a tenth of the memory."""

    metric: str
    method: str
    value: float
    function: str | None
    message_bytes: int | None
    ad_bytes: int | None
    batch: int | None
    key: str | None
    spread: float | None
    noisy: bool
    machine: str | None
    imported: bool
    met: bool | None
    confidence: str | None
    clock_mhz: float | None = None


@dataclass(eq=False)
class StoredJob:
    """What one run holds on one implementation, platform and build."""

    run: Run
    implementation: str
    source_hash: str
    platform: str
    build: str
    verdict: Verdict | None = None
    figures: list[StoredFigure] = field(default_factory=list)
    gaps: list[Omission] = field(default_factory=list)
    leakage: Leakage | None = None
    imported: bool = False
    is_published: bool = False
    machines: set[str] = field(default_factory=set)  # those that timed it


@dataclass(frozen=True)
class Stored:
    runs: list[Run]  # oldest first
    jobs: list[StoredJob]
    owners: list[StoredJob]  # of the figures, in the order of the files


def split_id(implementation: str) -> tuple[str, str, str]:
    """Operation, primitive and name."""
    operation, _, rest = implementation.partition("/")
    primitive, _, name = rest.partition("/")
    return operation, primitive, name


def run_order(run: Run) -> tuple[str, str]:
    return run.started, run.id


def read_runs(files: Sequence[Path], warn: Warn, figures_of: Collection[str] = ()) -> Stored:
    """If `figures_of` names platforms, the measurements of others may be left unread."""
    reader = _Reader(warn, figures_of)
    for file in {file.resolve(): file for file in files}.values():
        reader.read(file)
    for (run, *_), job in reader.jobs.items():
        job.gaps += reader.gaps.get((run, (job.implementation, job.platform, job.build)), ())
        job.leakage = reader.leakage.get((run, (job.implementation, job.platform, job.build)))
        job.gaps += gaps_in_notes(job.verdict) if job.verdict else ()
    return Stored(sorted(reader.runs, key=run_order), list(reader.jobs.values()), reader.owners)


class _Reader:
    def __init__(self, warn: Warn, figures_of: Collection[str]) -> None:
        self.warn = warn
        self.figures_of = figures_of
        self.runs: list[Run] = []
        self.owners: list[StoredJob] = []
        # Both by the number of the run first. A gap names no source, so it finds its job later.
        self.jobs: dict[tuple[int, str, str, str, str, str], StoredJob] = {}
        self.gaps: dict[tuple[int, JobKey], list[Gap]] = defaultdict(list)
        self.leakage: dict[tuple[int, JobKey], Leakage] = {}

    def read(self, file: Path) -> None:
        adders = {"verdict": self._verdict, "measurement": self._measurement, "gap": self._gap}
        adders["leakage"] = self._leakage
        runs_before, line, kind = len(self.runs), 0, None
        for line, record in read_numbered(file, self.warn, self.figures_of):
            kind = str(record["kind"])
            try:
                if kind == "run":
                    self.runs.append(Run.model_validate(record))
                elif kind in adders:
                    if len(self.runs) == runs_before:
                        self.runs.append(_unknown_run(file))
                    adders[kind](record)
            except ValueError as error:
                self.warn(f"{file}, line {line}: {_problem(error)}; this {kind} is left out")
        if len(self.runs) > runs_before and kind != "end":
            self.warn(f"{file}, line {line}: the run stops here without its end record")

    def _verdict(self, record: dict[str, Any]) -> None:
        verdict = Verdict.model_validate(record)
        job = self._job_of(verdict)
        job.verdict = max(verdict, job.verdict or verdict, key=severity)

    def _gap(self, record: dict[str, Any]) -> None:
        gap = Gap.model_validate(record)
        self.gaps[len(self.runs), gap.job].append(gap)

    def _leakage(self, record: dict[str, Any]) -> None:
        leakage = Leakage.model_validate(record)
        self.leakage[len(self.runs), leakage.job] = leakage

    def _measurement(self, record: dict[str, Any]) -> None:
        found = Measurement.model_validate(record)
        for name in ("value", "spread", "message_bytes", "ad_bytes", "batch"):
            if name in record and not 0 <= (getattr(found, name) or 0) <= _LARGEST_NUMBER:
                raise ValueError(f"{name}: out of range")
        job, machine = self._job_of(found), found.machine
        if found.method in TIMED_METHODS:
            machine = sys.intern(machine or job.run.machine)
            job.machines.add(machine)
        self.owners.append(job)
        job.figures.append(
            StoredFigure(
                found.metric,
                found.method,
                float(found.value),
                found.function,
                found.message_bytes,
                found.ad_bytes,
                found.batch or None,  # 0 is an ordinary call too
                found.key,
                found.spread,
                bool(found.noisy),
                machine,
                bool(found.imported),
                found.met,
                found.confidence,
                found.clock_mhz,
            )
        )

    def _job_of(self, record: Verdict | Measurement) -> StoredJob:
        # One import may hold the same job from several machines.
        origin = (record.machine or "") if record.imported else ""
        names = (record.implementation, record.source_hash, record.platform, record.build)
        key = (len(self.runs), *names, origin)
        if (job := self.jobs.get(key)) is None:
            job = self.jobs[key] = StoredJob(self.runs[-1], *names)
        if record.imported:
            job.imported = True
        if origin:
            job.machines.add(origin)
        return job


def _unknown_run(file: Path) -> Run:
    """Stands in for a lost `run` record. Its timings must not pass for another machine's."""
    return Run(id=file.name, started="", version="", command="", machine=f"unknown ({file.name})")


def _problem(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{first['loc'][0]}: {first['msg']}"
