"""A nightly in a few lines of Markdown, and as JUnit XML."""

import dataclasses
from collections import defaultdict

from lwcbench.base.records import Change, JobKey
from lwcbench.base.vocabulary import tally
from lwcbench.report import junit
from lwcbench.report.changes import change_tables, headline, sentences
from lwcbench.report.formats import as_markdown, markdown_text
from lwcbench.results.regressions.nights import Night
from lwcbench.results.regressions.timings import FEWEST_NIGHTS

_MOST_ROWS = 20


def facts(night: Night, history: list[Night]) -> list[str]:
    """What was run and what it was compared with, a sentence each."""
    run = night.run
    found = [f"Run {run.id}, suite {run.suite}, on {'; '.join(run.workers or [run.machine])}."]
    found.append(f"Verdicts: {tally(job.verdict.status for job in night.jobs.values())}.")
    found.append(
        f"Compared with {len(history)} earlier, the last being {history[0].run.id}."
        if history
        else "There is no earlier nightly to compare with."
    )
    for machine in sorted(night.timing_machines):
        nights = sum(machine in each.timing_machines for each in history)
        if nights < FEWEST_NIGHTS:
            found.append(
                f"Timings on {machine} are not judged yet: "
                f"that takes {FEWEST_NIGHTS} earlier nightlies, and it has {nights}."
            )
    timings = [each for job in night.jobs.values() for each in job.timings.values()]
    if noisy := sum(each.noisy for each in timings):
        found.append(f"{noisy:,} of {len(timings):,} timings are noisy.")
    return found


def as_summary(night: Night, history: list[Night]) -> str:
    lines = [f"## lwcbench nightly: {headline(night.changes, is_first=not history)}\n"]
    lines += [f"- {markdown_text(fact)}" for fact in facts(night, history)]
    for table in change_tables(night.changes):
        left_out = len(table.rows) - _MOST_ROWS
        notes = [f"The report has {left_out} more rows."] if left_out > 0 else []
        short = dataclasses.replace(table, rows=table.rows[:_MOST_ROWS], notes=notes)
        lines.append("\n" + as_markdown(short).rstrip())
    return "\n".join(lines) + "\n"


def as_junit(night: Night) -> bytes:
    """A test for each job. One with a bad verdict fails for as long as that lasts."""
    regressions: dict[JobKey, list[Change]] = defaultdict(list)
    for change in night.changes:
        if change.regression:
            regressions[change.job].append(change)
    tests = []
    for job in sorted(night.jobs.keys() | regressions.keys()):
        verdict = night.jobs[job].verdict if job in night.jobs else None
        tests.append(junit.of_job(job, verdict, sentences(regressions.get(job, []))))
    return junit.as_xml(f"lwcbench {night.run.suite}", tests)
