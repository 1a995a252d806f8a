"""The arguments of the commands that run jobs."""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Depth, Length, parse_length
from lwcbench.cli.options import (
    AsOption,
    JsonOption,
    OnlyOption,
    PathsArgument,
    PlatformsOption,
    ThresholdOption,
    WithBundledOption,
    WithPublishedOption,
    WorkspaceOption,
)

if TYPE_CHECKING:
    from lwcbench.run import Selection

BuildsOption = Annotated[
    list[str] | None,
    typer.Option("--build", metavar="NAME", help="Only this build, such as gcc-O2. Repeatable."),
]
SuiteOption = Annotated[
    str | None,
    typer.Option(
        "--suite", metavar="NAME", help="quick, nightly, published, or one of lwcbench.toml."
    ),
]
KatOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--kat",
        metavar="PATH",
        help="A NIST, CAVP, ACVP or Wycheproof file, or a folder of them. Repeatable.",
    ),
]
LengthsOption = Annotated[
    str | None,
    typer.Option(
        "--lengths",
        metavar="N,N",
        help="The lengths to check and measure, in bytes: 16,1536, or 32+8 for 32 with 8 of AD.",
    ),
]
DepthOption = Annotated[
    Depth | None,
    typer.Option("--depth", help="How hard to check. Default: the suite's, or else standard."),
]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", metavar="N", min=1, help="Jobs at once. Default: one for each core."
    ),
]
TimeoutOption = Annotated[
    float | None,
    typer.Option("--timeout", metavar="SECONDS", help="When a call counts as hung. Default: 10."),
]
ReplayOption = Annotated[
    str | None,
    typer.Option("--replay", metavar="CHECK", help="Check afresh, and show this finding's case."),
]
JunitOption = Annotated[
    Path | None,
    typer.Option("--junit", metavar="FILE", help="Write the verdicts as JUnit XML too."),
]
ProfileOption = Annotated[
    bool, typer.Option("--profile", help="Show the modelled cycles of each function and line.")
]
SchedulerOption = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run jobs on this Dask scheduler's workers or, with `slurm`, as Slurm jobs.",
    ),
]
UncheckedOption = Annotated[
    bool,
    typer.Option("--unchecked", help="Give area and frequency of a core with ports of its own."),
]
SharesOption = Annotated[
    list[int] | None,
    typer.Option(
        "--shares", metavar="N", min=1, max=63, help="Build masked software so. Repeatable."
    ),
]
TracesOption = Annotated[
    int | None,
    typer.Option(
        "--traces",
        metavar="N",
        min=100,
        max=10**9,
        help="Of each experiment on leakage. Default: 20000.",
    ),
]
UnmaskedOption = Annotated[
    list[str] | None,
    typer.Option(
        "--unmasked",
        metavar="GLOB",
        help="A function or a net that is in the clear by design. Repeatable.",
    ),
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Finish the last nightly, if it was interrupted.")
]


@dataclass(frozen=True)
class Arguments:
    paths: PathsArgument = None
    platforms: PlatformsOption = None
    builds: BuildsOption = None
    only: OnlyOption = None
    suite: SuiteOption = None
    with_bundled: WithBundledOption = False
    with_published: WithPublishedOption = False
    named: AsOption = None
    kat_files: KatOption = None
    lengths: LengthsOption = None
    depth: DepthOption = None
    shares: SharesOption = None
    traces: TracesOption = None
    unmasked: UnmaskedOption = None
    replay: ReplayOption = None
    junit: JunitOption = None
    profile: ProfileOption = False
    unchecked: UncheckedOption = False
    resume: ResumeOption = False
    threshold: ThresholdOption = None
    jobs: JobsOption = None
    scheduler: SchedulerOption = None
    timeout: TimeoutOption = None
    workspace: WorkspaceOption = Path()
    as_json: JsonOption = False

    def selection(self) -> "Selection":
        from lwcbench.run import Selection

        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise UserError(f"--timeout must be a positive number of seconds, not {self.timeout:g}")
        return Selection(
            paths=tuple(self.paths or ()),
            platforms=tuple(self.platforms or ()),
            builds=tuple(self.builds or ()),
            only=tuple(self.only or ()),
            suite=self.suite,
            with_bundled=self.with_bundled,
            named=self.named,
            kat_files=tuple(self.kat_files or ()),
            lengths=_parse_lengths(self.lengths),
            timeout=self.timeout,
            depth=self.depth,
            shares=tuple(dict.fromkeys(self.shares or ())),
            traces=self.traces,
            unmasked=tuple(self.unmasked or ()),
        )


def _parse_lengths(text: str | None) -> tuple[Length, ...]:
    if text is None:
        return ()
    words = re.sub(r"\s*\+\s*", "+", text).replace(",", " ").split()
    try:
        lengths = {parse_length(word) for word in words or [text]}
    except ValueError as error:
        usage = "--lengths takes byte counts with commas between, as in 16,64,1536"
        raise UserError(f"{usage}: {error}") from error
    return tuple(sorted(lengths, key=lambda n: (0, n) if isinstance(n, int) else (1, *n)))
