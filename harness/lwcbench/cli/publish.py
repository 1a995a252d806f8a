"""`lwcbench publish`: a run and its report, in a form to commit."""

from pathlib import Path
from typing import Annotated

import typer

from lwcbench.cli.options import JsonOption, WorkspaceOption, open_workspace

RunArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[RUN]",
        help="A run id, or a .jsonl or .jsonl.gz file. Default: the latest run.",
        show_default=False,
    ),
]
OriginOption = Annotated[
    str | None,
    typer.Option(
        "--origin",
        metavar="NAME=REPOSITORY@COMMIT",
        help="The run is of other people's code. Publish its figures only, beside your own.",
    ),
]


def publish(
    run: RunArgument = None,
    origin: OriginOption = None,
    workspace_root: WorkspaceOption = Path(),
    as_json: JsonOption = False,
) -> None:
    """Put a run in results/published/, and renew reports/published/. Uploads nothing."""
    from lwcbench.cli import terminal
    from lwcbench.report.publishing import publish_run
    from lwcbench.results.published import parse_origin
    from lwcbench.results.store import find_run

    workspace = open_workspace(workspace_root)
    source = None if origin is None else parse_origin(origin)
    for path in publish_run(workspace, find_run(workspace, run), source):
        terminal.print_written(path, as_json=as_json)
