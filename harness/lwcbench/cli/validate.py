"""`lwcbench validate`: a whole submission, and a document to send back."""

from pathlib import Path
from typing import Annotated

import typer

from lwcbench.cli.arguments import (
    Arguments,
    BuildsOption,
    DepthOption,
    JobsOption,
    TimeoutOption,
)
from lwcbench.cli.options import JsonOption, PlatformsOption, WorkspaceOption


def validate(
    package: Annotated[
        Path, typer.Argument(metavar="PACKAGE", help="A zip or tar archive, or a folder.")
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Default: reports/validation/NAME."),
    ] = None,
    platforms: PlatformsOption = None,
    builds: BuildsOption = None,
    depth: DepthOption = None,
    jobs: JobsOption = None,
    timeout: TimeoutOption = None,
    workspace: WorkspaceOption = Path(),
    as_json: JsonOption = False,
) -> None:
    """Check a submission, and write the answer to its sender."""
    from lwcbench.cli import outcome

    given = Arguments(
        [package],
        platforms,
        builds,
        depth=depth,
        jobs=jobs,
        timeout=timeout,
        workspace=workspace,
        as_json=as_json,
    )
    raise typer.Exit(outcome.validate(given, package, out))
