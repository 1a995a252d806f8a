"""The earlier nightlies that a nightly is compared with."""

import contextlib
import hashlib
from pathlib import Path

from pydantic import BaseModel

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import Change, Gap, Leakage, Run, Verdict
from lwcbench.base.workspace import Workspace
from lwcbench.results import store
from lwcbench.results.regressions.nights import FigureKey, JobRecords, Night, Timing, read_night
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.own_code import code_digest

HISTORY = 14
_MOST_READ = 4 * HISTORY
_SKIPPED = "it is left out of the history"
# No comparison reads these, and 14 nights of them would take most of a gigabyte.
_BULK = {"branches", "coverage", "notes", "findings", "repeat", "log"}


def history_of(tonight: Night, workspace: Workspace, warn: Warn) -> list[Night]:
    """Complete nightlies of its suite, newest first: the last one, and those of its machines.

    One that ran only a part of tonight's jobs is taken too, but takes no other's place.
    """
    run = tonight.run
    nights: list[Night] = []
    has_last, of_its_machines = False, 0
    for run_id, file in reversed(store.stored_runs(workspace).items()):
        head = _head(file, warn) if run_id != run.id else None
        if not head or not head.nightly or head.suite != run.suite:
            continue
        is_here = not _machines(head).isdisjoint(_machines(run))
        if (head.started, head.id) >= (run.started, run.id) or (has_last and not is_here):
            continue
        if night := _complete_night(file, Cache(workspace.cache), warn):
            nights.append(night)
            if night.covers(tonight):
                has_last, of_its_machines = True, of_its_machines + is_here
        if of_its_machines == HISTORY or len(nights) == _MOST_READ:
            break
    return nights


def _head(file: Path, warn: Warn) -> Run | None:
    try:
        head = store.read_head(file)
    except UserError as error:
        warn(f"{error}; {_SKIPPED}")
        return None
    if head is None:
        warn(f"{file} does not begin with a whole run record; {_SKIPPED}")
    return head


def _machines(run: Run) -> set[str]:
    return set(run.workers or [run.machine])


def _complete_night(file: Path, cache: Cache, warn: Warn) -> Night | None:
    """A run is read on 14 nights, and is far quicker to read once it has been condensed."""
    with file.open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    key = content_key(digest, code_digest("results/regressions", "base/records.py"))
    if stored := cache.load("nights", key):
        return _Condensed.model_validate_json(stored).night()
    problems: list[str] = []
    try:
        night = read_night(file, problems.append)
    except UserError as error:
        warn(f"{error}; {_SKIPPED}")
        return None
    for problem in problems:
        warn(problem)
    if not night.is_complete:
        warn(f"{file} has no end record; {_SKIPPED}")
        return None
    left_out = {"jobs": {"__all__": {"verdict": _BULK}}}
    stored = _Condensed.of(night).model_dump_json(exclude=left_out, exclude_none=True).encode()
    if not problems:  # else it is read again, and warned of again
        with contextlib.suppress(OSError):
            cache.save("nights", key, stored)
    return _Condensed.model_validate_json(stored).night()


class _CondensedJob(BaseModel):
    """A figure is named by its place in the night's `keys`."""

    verdict: Verdict
    exact: dict[int, int | float]
    timings: dict[int, tuple[float, float, bool]]
    gaps: tuple[Gap, ...]
    leakage: Leakage | None = None


class _Condensed(BaseModel):
    run: Run
    changes: list[Change]
    keys: list[FigureKey]
    jobs: list[_CondensedJob]

    @classmethod
    def of(cls, night: Night) -> "_Condensed":
        keys = {key for job in night.jobs.values() for key in (*job.exact, *job.timings)}
        places = {key: place for place, key in enumerate(keys)}
        jobs = [
            _CondensedJob(
                verdict=verdict,
                exact={places[key]: value for key, value in exact.items()},
                timings={places[key]: timing for key, timing in timings.items()},
                gaps=tuple(gaps),
                leakage=leakage,
            )
            for verdict, exact, timings, gaps, leakage in night.jobs.values()
        ]
        return cls(run=night.run, changes=night.changes, keys=list(places), jobs=jobs)

    def night(self) -> Night:
        keys = self.keys
        jobs = {
            job.verdict.job: JobRecords(
                job.verdict,
                {keys[place]: value for place, value in job.exact.items()},
                {keys[place]: Timing(*timing) for place, timing in job.timings.items()},
                job.gaps,
                job.leakage,
            )
            for job in self.jobs
        }
        return Night(self.run, jobs, self.changes, is_complete=True)
