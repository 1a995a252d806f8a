"""What leads from a verdict back to its job: the commands that repeat it, and its log."""

import functools
import re
import shlex
import shutil
import sys
from pathlib import Path

from lwcbench.base.records import Verdict, storable
from lwcbench.base.vocabulary import Status, written_length
from lwcbench.run.planning import Plan
from lwcbench.run.stages import Job, JobResult
from lwcbench.run.stages.references import known_name
from lwcbench.system.cache import content_key


def add_commands(verdict: Verdict, job: Job, plan: Plan) -> None:
    selection = plan.selection
    words = [*job.implementation.locator, "-p", job.platform.name, "--build", job.build]
    cipher = (job.implementation.operation, known_name(job.implementation))
    files = (file for file in plan.options.given_files if file.is_for(*cipher))
    paths = (path for file in files for path in (file.path, file.answers) if path)
    words += [word for path in paths for word in ("--kat", str(path.absolute()))]
    words += ["--timeout", f"{selection.timeout:g}"] if selection.timeout else []
    words += ["--depth", selection.depth] if selection.depth else []
    listed = ",".join(str(written_length(length)) for length in selection.lengths)
    words += ["--lengths", listed] if listed else []
    words += ["--workspace", str(plan.workspace.root)]
    for finding in verdict.findings:
        finding.replay = _command("check", *words, "--replay", finding.check)
    verb, *options = _verb(job, plan)
    verdict.repeat = _command(verb, *words, *options)


def _verb(job: Job, plan: Plan) -> list[str]:
    """The command that takes this job as far as the run did, with the options that only it has."""
    if plan.options.assesses_all:
        unmasked = (word for glob in plan.options.unmasked for word in ("--unmasked", glob))
        return ["leakage", "--traces", str(plan.options.traces), *unmasked]
    if not plan.options.measure:
        return ["check"]
    if job.implementation.is_core:
        return ["synth", *["--unchecked"] * plan.options.unchecked]
    return ["bench"]


def _command(*words: str) -> str:
    return storable(shlex.join([_program(), *words]))


@functools.cache
def _program() -> str:
    """By its bare name if that leads to this very program."""
    running, on_path = Path(sys.argv[0]), shutil.which("lwcbench")
    is_bare = running.name != "lwcbench" or (on_path and running.samefile(on_path))
    return "lwcbench" if is_bare else str(running.absolute())


def write_log(result: JobResult, folder: Path) -> None:
    verdict = result.verdict
    if not result.log and verdict.status in (Status.PASS, Status.SKIPPED):
        return
    subject = f"{verdict.implementation} {verdict.platform} {verdict.build}"
    name = re.sub(r"[^\w.-]+", "_", subject, flags=re.ASCII)[-150:]
    path = folder / f"{name}-{content_key(subject)[:6]}.log"
    lines = [f"{subject}: {verdict.status}", verdict.reason, *verdict.notes]
    lines += dict.fromkeys(f"no {gap.metric}: {gap.reason}" for gap in result.gaps)
    for finding in verdict.findings:
        lines += [
            "",
            f"{finding.severity} {finding.check}: {finding.message}",
            *finding.case,
            finding.replay,
        ]
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*lines, "", result.log]), encoding="utf-8", errors="replace")
    verdict.log = storable(str(path))
