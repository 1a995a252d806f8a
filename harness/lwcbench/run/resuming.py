"""Finds the nightly that was interrupted, and decides whether it can be finished."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue, TypeAdapter

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import JobKey, Record, Run, Verdict
from lwcbench.base.workspace import Workspace
from lwcbench.building.software import Toolchain
from lwcbench.results import store
from lwcbench.run.execution import request_of
from lwcbench.run.planning import Plan, make_plan
from lwcbench.run.selection import NIGHTLY_STAGES, Selection
from lwcbench.run.stages import Job
from lwcbench.run.stages.files import read_files
from lwcbench.run.stages.runner import own_versions
from lwcbench.system.locks import locked


@dataclass(frozen=True)
class Unfinished:
    file: Path
    run: Run
    records: list[Record]  # those that stay
    length: int  # of those, in bytes
    verdicts: dict[JobKey, Verdict]
    timed: set[JobKey]
    selection: Selection

    def obstacle(self, plan: Plan, now: Run) -> str | None:
        """Why it cannot go on: a run must show one state of the code and the tools."""
        if _without_paths(self.run) != _without_paths(now):
            return "the selection has changed"
        for name in ("version", "machine", "tools"):
            if getattr(self.run, name) != getattr(now, name):
                return f"the {name} {'have' if name == 'tools' else 'has'} changed"
        jobs = {job.key: job for job in plan.jobs}
        for key, verdict in self.verdicts.items():
            if key not in jobs or _state(jobs[key], plan) != (verdict.source_hash, verdict.flags):
                return f"{' '.join(key)} has changed"
            for name, version in own_versions(jobs[key].platform).items():
                if (verdict.tools or {}).get(name, version) != version:
                    return f"{name} has changed"
        return None

    def trim(self) -> None:
        os.truncate(self.file, self.length)


@contextlib.contextmanager
def last_unfinished(
    workspace: Workspace, asked: Selection, warn: Warn
) -> Iterator[Unfinished | None]:
    """The last nightly, if it has no end. Where `asked` selects anything, the last such one."""
    file, head = _last_nightly(workspace, request_of(asked)) or (None, None)
    if not file or not head or _is_closed(file):
        yield None
        return
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(file, wait=False))
        except BlockingIOError as error:
            raise UserError(f"the nightly {head.id} is still running") from error
        yield None if _is_closed(file) else _usable(file, head, workspace, warn)


def _usable(file: Path, run: Run, workspace: Workspace, warn: Warn) -> Unfinished | None:
    """An error here would come again every night, since this run would stay the last."""
    try:
        unfinished = _read(file, run)
        make_plan(workspace, unfinished.selection, NIGHTLY_STAGES)
    except (KeyError, TypeError, ValueError):
        warn(f"{run.id} cannot be resumed, since it holds a damaged record")
    except UserError as error:
        warn(f"{run.id} cannot be resumed: {error}")
    else:
        return unfinished
    return None


def _last_nightly(workspace: Workspace, request: dict[str, JsonValue]) -> tuple[Path, Run] | None:
    for file in reversed(store.stored_runs(workspace).values()):
        head = store.read_head(file)
        if head and head.nightly and request.items() <= (head.request or {}).items():
            return file, head
    return None


def _is_closed(file: Path) -> bool:
    records = store.read_run(file, warn=lambda _: None)
    return file.suffix == ".gz" or any(record["kind"] == "end" for record in records)


def _without_paths(run: Run) -> dict[str, JsonValue]:
    """They are stored as they were typed, and come back absolute."""
    return run.selection | {"paths": None}


def _state(job: Job, plan: Plan) -> tuple[str, str | None]:
    source_hash = read_files(job.implementation, job.build, plan.options).source_hash
    is_compiled = source_hash and job.platform.processor
    return source_hash, Toolchain.of(job.platform, job.build).line if is_compiled else None


def _read(file: Path, run: Run) -> Unfinished:
    records, length, timed = store.finished_part(file)
    verdicts = [Verdict.model_validate(each) for each in records if each["kind"] == "verdict"]
    kept = [Record.model_validate(each) for each in records]
    selection = TypeAdapter(Selection).validate_python(run.request or {})
    by_job = {each.job: each for each in verdicts}
    return Unfinished(file, run, kept, length, by_job, timed, selection)
