"""Sets published results beside a user's own, as far as they can be compared."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import Warn
from lwcbench.base.vocabulary import CYCLE_MODEL, PLATFORM_FILE
from lwcbench.results.rankings.loading import Stored, StoredJob, read_runs, run_order, split_id
from lwcbench.results.rankings.merging import SYNTHESIS_TOOLS, Entry


def with_published(
    own: Stored, files: Sequence[Path], platforms: Sequence[str], warn: Warn
) -> Stored:
    """With no runs of one's own that is all of them, though with figures of `platforms` only."""
    wanted = platforms or {job.platform for job in own.jobs}
    published = read_runs(files, warn, figures_of=wanted)
    jobs = _comparable(published.jobs, own.jobs) if own.runs else published.jobs
    for job in jobs:
        job.is_published = True
    used = {job.run.id for job in jobs}
    runs = [*own.runs, *(run for run in published.runs if run.id in used)]
    return Stored(sorted(runs, key=run_order), own.jobs + jobs, own.owners)


def _comparable(published: list[StoredJob], own: list[StoredJob]) -> list[StoredJob]:
    """Timings belong to their machine, and a user's ID names the user's code."""
    timed = {job.platform for job in (*published, *own) if job.machines}
    places = {(job.platform, split_id(job.implementation)[0]) for job in own}
    taken = {(job.platform, job.implementation) for job in own}
    return [
        job
        for job in published
        if (job.platform, split_id(job.implementation)[0]) in places
        if job.platform not in timed and (job.platform, job.implementation) not in taken
    ]


def mark_other_conditions(entries: Sequence[Entry]) -> None:
    """Each site's conditions are those of the user's jobs, or else of the newest published run."""
    by_site = defaultdict(list)
    for entry in entries:
        if entry.measured:
            by_site[entry.site].append((entry.measured, entry))
    for own in by_site.values():
        conditions: dict[str, str] = {}
        for job, _ in sorted(own, key=lambda e: (not e[0].is_published, run_order(e[0].run))):
            conditions |= _conditions(job)
        for job, entry in own:
            found = _conditions(job)
            # A run that names no model is from before the models that are named.
            differs = any(conditions.get(n) != found.get(n) for n in (*found, CYCLE_MODEL))
            entry.has_other_conditions = job.is_published and differs


def _conditions(job: StoredJob) -> dict[str, str]:
    """The versions of what decides its figures."""
    if job.verdict is None:
        return {}
    compiler = (job.verdict.flags or "").partition(" ")[0]
    return {
        name: version
        for name, version in (job.verdict.tools or {}).items()
        if name in (compiler, PLATFORM_FILE, CYCLE_MODEL) or name.startswith(SYNTHESIS_TOOLS)
    }
