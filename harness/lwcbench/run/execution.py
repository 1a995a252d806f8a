"""Runs a plan's jobs in parallel, then the timings alone, and stores the records as they come."""

import itertools
import shlex
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from pydantic import JsonValue

from lwcbench import __version__
from lwcbench.base.records import (
    JOB_FIELDS,
    End,
    Gap,
    JobKey,
    Leakage,
    Measurement,
    Record,
    Run,
    Verdict,
    storable,
)
from lwcbench.base.vocabulary import Shape, written_length
from lwcbench.measure.host_timing import not_timed
from lwcbench.measure.points import Measured
from lwcbench.results import store
from lwcbench.run.executors import Executor
from lwcbench.run.planning import Plan
from lwcbench.run.selection import Selection
from lwcbench.run.stages import Job, JobResult
from lwcbench.run.traces import add_commands, write_log
from lwcbench.system import tools

_TIMED_TOGETHER = 64  # their timings are stored together, so a crash costs minutes at most


class Listener(Protocol):
    def stage(self, name: str, steps: int) -> None: ...
    def started(self, job: Job) -> None: ...
    def finished(self, result: JobResult) -> None: ...
    def step(self) -> None: ...
    def stored(self, records: Sequence[Record]) -> None: ...
    def warn(self, text: str) -> None: ...


def execute(plan: Plan, executor: Executor, listener: Listener) -> tuple[Path, list[JobResult]]:
    """The run's file, and the results in the plan's order."""
    run = run_record(plan, executor)
    with store.begun(plan.workspace, run) as file:
        listener.stored([run])
        execution = Execution(plan, executor, listener, file)
        results = execution.check(plan.jobs)
        execution.time(results)
        execution.keep(End(finished=store.now()))
    return file, results


@dataclass(frozen=True)
class Execution:
    plan: Plan
    executor: Executor
    listener: Listener
    file: Path

    def keep(self, *records: Record) -> None:
        store.append(self.file, records)
        self.listener.stored(records)

    def check(self, jobs: Sequence[Job], stored: Collection[JobKey] = ()) -> list[JobResult]:
        """In the order of `jobs`. Those that are `stored` already are not stored again."""
        results = {}
        waiting: list[Record] = []
        for result in run_jobs(self.plan, jobs, self.executor, self.listener):
            if result.job.key not in stored:
                write_log(result, self.plan.workspace.logs / self.file.stem)
                waiting += [
                    *_records(result.verdict, Measured(result.figures, result.gaps)),
                    *_leakage(result),
                    result.verdict,
                ]
            # What was settled at planning comes all at once, and is written so.
            if waiting and result.job.key not in self.plan.settled:
                self.keep(*waiting)
                waiting.clear()
            # A run of thousands of jobs must stay small.
            result.log, result.figures, result.entries = "", [], {}
            results[result.job.key] = result
        if waiting:
            self.keep(*waiting)
        return [results[job.key] for job in jobs]

    def time(self, results: Sequence[JobResult]) -> None:
        """Timings that gave nothing are stored last, so that a resumed run tries them again."""
        failed: list[Record] = []
        for result, measured in self.timings(results, "timing"):
            result.gaps += measured.gaps
            if measured.figures:
                self.keep(*_records(result.verdict, measured))
            else:
                failed += _records(result.verdict, measured)
        if failed:
            self.keep(*failed)

    def timings(
        self, results: Sequence[JobResult], stage: str
    ) -> Iterator[tuple[JobResult, Measured]]:
        waiting = [result for result in results if result.to_time]
        if not waiting:
            return
        if tools.GOOGLE_BENCHMARK not in self.executor.tools:
            missing = tools.missing_text(tools.GOOGLE_BENCHMARK)
            self.listener.warn(f"nothing was timed: {missing}")
            yield from ((result, not_timed(missing)) for result in waiting)
            return
        self.listener.stage(stage, len(waiting))
        for start in range(0, len(waiting), _TIMED_TOGETHER):
            group = waiting[start : start + _TIMED_TOGETHER]
            for result, measured in zip(
                group, self.executor.time(group, self.listener.step), strict=True
            ):
                for note in measured.notes:
                    self.listener.warn(
                        f"{result.verdict.implementation}, {result.verdict.build}: {note}"
                    )
                yield result, measured


def run_jobs(
    plan: Plan, jobs: Sequence[Job], executor: Executor, listener: Listener
) -> Iterator[JobResult]:
    """In the order in which they finish."""
    if not executor.has_sandbox and not executor.workers:
        listener.warn("bubblewrap cannot run here, so submissions run with limits but no sandbox")
    settled = [plan.settled[job.key] for job in jobs if job.key in plan.settled]
    # Cores take longest, so they go first. One core's jobs lie apart, or they would wait for the
    # simulation that they share.
    rest = sorted(
        (job for job in jobs if job.key not in plan.settled),
        key=lambda job: (0, job.platform.name) if job.implementation.is_core else (1, ""),
    )
    listener.stage("checking and measuring" if plan.options.measure else "checking", len(rest))
    for result in itertools.chain(settled, executor.run(rest, listener.started)):
        add_commands(result.verdict, result.job, plan)
        if result.job.key not in plan.settled:
            listener.finished(result)
        yield result


def run_record(plan: Plan, executor: Executor) -> Run:
    selection = plan.selection
    return Run(
        id=store.new_run_id(),
        started=store.now(),
        version=__version__,
        command=storable(shlex.join(["lwcbench", *sys.argv[1:]])),
        suite=selection.suite or "",
        selection={
            "paths": [storable(str(path)) for path in selection.paths],
            "platforms": list(dict.fromkeys(job.platform.name for job in plan.jobs)),
            "builds": list(selection.builds),
            "only": list(selection.only),
            "lengths": [written_length(n) for n in plan.options.lengths if plan.options.measure],
            "depth": plan.options.depth.value,
        },
        request=request_of(plan.asked),
        machine=tools.machine_name(),
        workers=executor.workers or None,
        tools=executor.tools,
        sandbox=executor.has_sandbox,
    )


def request_of(asked: Selection) -> dict[str, JsonValue]:
    """The fields that were given. Paths are made absolute, to hold in any current folder."""

    def as_json(value: object) -> JsonValue:
        if isinstance(value, Shape):
            return written_length(value)
        if isinstance(value, tuple):
            return list(map(as_json, value))
        if isinstance(value, int | float):
            return value
        return storable(str(value.absolute() if isinstance(value, Path) else value))

    return {name: as_json(value) for name, value in vars(asked).items() if value}


def _records(verdict: Verdict, measured: Measured) -> list[Record]:
    job: dict[str, Any] = dict(zip(JOB_FIELDS, verdict.job, strict=True))
    figures = (figure.model_dump(exclude_none=True) for figure in measured.figures)
    return [
        *(Measurement(source_hash=verdict.source_hash, **job, **fields) for fields in figures),
        *(Gap(**job, **gap.model_dump(exclude_none=True)) for gap in measured.gaps),
    ]


def _leakage(result: JobResult) -> list[Leakage]:
    job: dict[str, Any] = dict(zip(JOB_FIELDS, result.verdict.job, strict=True))
    return [Leakage(**job, **dict(result.assessment))] if result.assessment else []
