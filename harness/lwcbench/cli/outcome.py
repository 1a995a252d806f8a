"""Carries out a plan in front of the user: progress, results and the exit status."""

import contextlib
import dataclasses
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from lwcbench.base.errors import UserError
from lwcbench.base.records import Verdict
from lwcbench.base.vocabulary import Status, tally
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.checks import Rule
from lwcbench.cli import terminal
from lwcbench.cli.arguments import Arguments
from lwcbench.cli.leaks import print_leakage
from lwcbench.cli.options import open_workspace, threshold_of
from lwcbench.cli.progress import Progress
from lwcbench.cli.since_last import show_changes_since_last
from lwcbench.cli.verdicts import coverage_line, print_case, print_verdicts
from lwcbench.inputs import archives
from lwcbench.inputs.settings import load_settings, suggest
from lwcbench.report import print_rankings
from lwcbench.results.published import published_files
from lwcbench.results.regressions.nights import Night
from lwcbench.run import Plan, Selection, Stages, execute, make_plan
from lwcbench.run.execution import run_jobs
from lwcbench.run.executors import Assignment, Executor, open_executor
from lwcbench.run.nightly import run_nightly
from lwcbench.run.planning import require_named_tools
from lwcbench.run.resuming import last_unfinished
from lwcbench.run.selection import NIGHTLY_STAGES, NIGHTLY_SUITE
from lwcbench.run.stages import JobResult
from lwcbench.system.cache import Cache, using
from lwcbench.system.scratch import clear_abandoned

_INTERRUPTED = 130
_MANY_JOBS = 50
_REPLAY_FILES = {"transcript.txt": "the buses, cycle by cycle", "waveform.vcd": "the waveform"}


def run(given: Arguments, stages: Stages, *, report: bool) -> int:
    published = published_files(open_workspace(given.workspace)) if given.with_published else []
    if not (done := _executed(given, stages)):
        return _INTERRUPTED
    plan, file, results = done
    verdicts = [result.verdict for result in results]
    has_figures = plan.options.measure and any(verdict.status.measured for verdict in verdicts)
    if given.junit:
        _write_junit(verdicts, given.junit)
    if report:
        _report(plan, file, published=published)
    elif has_figures:
        terminal.say("`lwcbench report` makes pages, plots and tables of it")
    if plan.options.measure and not given.as_json:
        show_changes_since_last(file, plan.workspace)
    if has_figures and not given.as_json:
        print_rankings([file], terminal.console(), terminal.warn, published)
    return _exit_status(results) or (_leakage_status(results) if stages.assesses_all else 0)


def validate(given: Arguments, path: Path, out: Path | None) -> int:
    from lwcbench.report.validation import PAGE, conclusion, write_validation
    from lwcbench.run.packages import open_package, validation_of

    workspace = open_workspace(given.workspace)
    results: list[JobResult] = []
    if out and out.exists() and not out.is_dir():
        raise UserError(f"--out takes a folder, and {out} is a file")
    # Held from before the package is unpacked until it has been read again.
    with using(Cache(workspace.cache), load_settings(workspace).cache.max_megabytes):
        package = open_package(path, workspace)
        out = out or workspace.validations / archives.stem(package.path)
        if package.implementations:
            stages = Stages(measure=False, ignores_damaged_vectors=True)
            if not (done := _executed(given, stages)):
                return _INTERRUPTED
            _, _, results = done
        _require_no_machine_fault(results)
        validation = validation_of(package, [each.verdict for each in results], workspace, out)
    write_validation(validation, out)
    lines = [f"{each.variant}: {each.problem}" for each in validation.unmet]
    for line in (*lines, conclusion(validation)):
        print(terminal.printable(line), file=sys.stderr if given.as_json else sys.stdout)
    terminal.say(f"to send back: {out / PAGE}, or the Markdown beside it")
    return 0 if validation.is_accepted else 1


def _executed(given: Arguments, stages: Stages) -> tuple[Plan, Path, list[JobResult]] | None:
    """With the verdicts shown, and the run's file. None if it was interrupted."""
    try:
        with (
            _prepared(given, given.selection(), stages) as (plan, executor),
            Progress(as_json=given.as_json) as progress,
        ):
            file, results = execute(plan, executor, progress)
    except KeyboardInterrupt:
        terminal.say("interrupted; what had finished is stored and cached")
        return None
    if not given.as_json:
        print_verdicts(results)
        print_leakage(results)
    if plan.options.profiled:
        terminal.print_profiles(results, to_stderr=given.as_json)
    _say_stored([result.verdict for result in results], results, file)
    return plan, file, results


def _write_junit(verdicts: Sequence[Verdict], path: Path) -> None:
    from lwcbench.report import junit

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(junit.as_xml("lwcbench", (junit.of_job(each.job, each) for each in verdicts)))


def nightly(given: Arguments) -> int:
    from lwcbench.report.changes import headline

    workspace = open_workspace(given.workspace)
    threshold = threshold_of(given.threshold, load_settings(workspace))
    asked = dataclasses.replace(given.selection(), suite=given.suite or NIGHTLY_SUITE)
    try:
        with contextlib.ExitStack() as stack:
            unfinished = None
            if given.resume:
                found = last_unfinished(workspace, given.selection(), terminal.warn)
                unfinished = stack.enter_context(found)
                terminal.say(
                    f"resuming {unfinished.run.id}, which has {len(unfinished.verdicts)} jobs"
                    if unfinished
                    else "there is no nightly to resume; starting a new one"
                )
            asked = unfinished.selection if unfinished else asked
            plan, executor = stack.enter_context(_prepared(given, asked, NIGHTLY_STAGES))
            progress = stack.enter_context(Progress(as_json=given.as_json))
            done = run_nightly(plan, executor, progress, threshold, unfinished)
    except KeyboardInterrupt:
        terminal.say("interrupted; `lwcbench nightly --resume` finishes the run")
        return _INTERRUPTED

    changes = done.night.changes
    verdicts = [outcome.verdict for outcome in done.night.jobs.values()]
    if not given.as_json:
        terminal.print_changes(changes)
        if line := coverage_line(verdicts):
            print(f"coverage: {line}")
    _say_stored(verdicts, done.results, done.file)
    _report(plan, done.file, [done.night, *done.history])
    news = headline(changes, is_first=not done.history)
    terminal.say(f"{news}; see {workspace.latest_report / 'summary.md'}")
    if any(change.regression for change in changes):
        return 1
    _require_any_checked(verdicts)
    return 0


def replay(given: Arguments, check: str) -> int:
    """Stores no run, so that the latest run stays the one that is being looked into."""
    if check not in (known := [rule.check for rule in Rule]):
        raise UserError(f"no check {check}; {suggest(check, known)}")
    with (
        _prepared(given, given.selection(), Stages(measure=False, replayed=check)) as (
            plan,
            executor,
        ),
        Progress(as_json=False) as progress,
    ):
        results = list(run_jobs(plan, plan.jobs, executor, progress))
    for result in results:
        if given.as_json:
            sys.stdout.write(result.verdict.to_line())
        else:
            print_case(result.verdict, check)
        folder = plan.workspace.replays / result.verdict.implementation / result.verdict.build
        for name, content in result.replay.items():
            folder.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            terminal.say(
                f"{_REPLAY_FILES.get(name, 'the Verilog that was simulated')}: {folder / name}"
            )
    return _exit_status(results)


@contextlib.contextmanager
def _prepared(
    given: Arguments, asked: Selection, stages: Stages
) -> Iterator[tuple[Plan, Executor]]:
    workspace = open_workspace(given.workspace)
    settings, cache = load_settings(workspace), Cache(workspace.cache)
    clear_abandoned()
    with using(cache, settings.cache.max_megabytes):
        plan = make_plan(workspace, asked, stages)
        _announce(plan)
        assignment = Assignment(plan.platforms, plan.options, plan.tools(), settings)
        with open_executor(
            assignment, cache, given.scheduler, given.jobs, terminal.warn
        ) as executor:
            require_named_tools(plan, executor.tools)
            yield plan, executor


def _announce(plan: Plan) -> None:
    """Tells the size of the work while there is still time to think again."""
    asked, suite = plan.asked, plan.selection.suite
    implementations = {job.implementation for job in plan.jobs}
    terminal.say(
        f"{f'suite {suite}: ' if suite else ''}{terminal.counted(len(plan.jobs), 'job')}: "
        f"{terminal.counted(len(implementations), 'implementation')} on "
        + ", ".join(dict.fromkeys(job.platform.name for job in plan.jobs))
    )
    if len(plan.jobs) > _MANY_JOBS:
        terminal.say(
            "--only, --platform and --build select fewer; what has finished survives a Ctrl-C"
        )
    for folder, why in plan.passed_over.items():
        terminal.say(f"not an implementation: {folder} ({why})")
    for path in plan.unused_vectors:
        terminal.say(f"not for a selected cipher: {path}")
    own = [path for path in asked.paths if not _is_bundled(path)]
    if asked.with_bundled and own and all(_is_bundled(each.folder) for each in implementations):
        terminal.warn(
            f"nothing in {', '.join(map(str, own))} is selected, only bundled code; "
            "check --only, --suite and --platform"
        )


def _is_bundled(path: Path) -> bool:
    return path.resolve().is_relative_to(BUNDLED_IMPLEMENTATIONS)


def _say_stored(verdicts: Sequence[Verdict], results: Sequence[JobResult], file: Path) -> None:
    worked = sum(result.worked for result in results)
    statuses = tally(verdict.status for verdict in verdicts)
    terminal.say(f"{statuses}; {worked} done anew; stored in {file}")


def _report(
    plan: Plan, file: Path, nights: Sequence[Night] = (), published: Sequence[Path] = ()
) -> None:
    from lwcbench.report import write_report

    settings = load_settings(plan.workspace).report
    write_report([file], plan.workspace.latest_report, terminal.warn, nights, settings, published)
    terminal.say(f"report: {plan.workspace.latest_report / 'index.html'}")
    terminal.say(
        f"tables as CSV, JSON, Markdown and LaTeX: {plan.workspace.latest_report / 'tables'}"
    )


def _require_any_checked(verdicts: Sequence[Verdict]) -> None:
    if all(verdict.status is Status.SKIPPED for verdict in verdicts):
        raise UserError(f"nothing could be checked: every job was skipped ({verdicts[0].reason})")


def _exit_status(results: Sequence[JobResult]) -> int:
    verdicts = [result.verdict for result in results]
    _require_any_checked(verdicts)
    if not all(verdict.status.acceptable for verdict in verdicts):
        return 1
    _require_no_machine_fault(results)
    return 0


def _leakage_status(results: Sequence[JobResult]) -> int:
    """To whoever goes by the status alone, code that was not judged must not look clean."""
    checked = [each for each in results if each.verdict.status is not Status.SKIPPED]
    is_clean = all(each.assessment and each.assessment.outcome == "none-found" for each in checked)
    return 0 if is_clean else 1


def _require_no_machine_fault(results: Sequence[JobResult]) -> None:
    # To whoever goes by the status alone, a job that was not checked must not look like a pass.
    if lost := [r for r in results if r.machine_fault and r.verdict.status is Status.SKIPPED]:
        raise UserError(
            f"{terminal.counted(len(lost), 'job')} could not be checked, through no fault of the "
            f"code ({lost[0].machine_fault}); run it again"
        )
