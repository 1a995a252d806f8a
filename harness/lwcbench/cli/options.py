"""Options that several commands share."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lwcbench.base.errors import UserError
from lwcbench.base.workspace import Workspace

if TYPE_CHECKING:
    from lwcbench.inputs.settings import Settings

WorkspaceOption = Annotated[
    Path,
    typer.Option(
        "--workspace",
        metavar="DIR",
        help="Holds results/, reports/, the cache and lwcbench.toml.",
        show_default="the current folder",
    ),
]
JsonOption = Annotated[
    bool, typer.Option("--json", help="Print records, one a line, and nothing else.")
]
PathsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="PATH",
        help="Implementation folders, folders above them, or zip or tar archives. "
        "Default: the workspace's implementations/, or else the bundled ones.",
        show_default=False,
    ),
]
PlatformsOption = Annotated[
    list[str] | None,
    typer.Option("--platform", "-p", metavar="NAME", help="Only this platform. Repeatable."),
]
OnlyOption = Annotated[
    list[str] | None,
    typer.Option(
        "--only",
        metavar="GLOB",
        help="Only whole IDs that match, as '*/ascon128v12/*'. Repeatable.",
    ),
]
AsOption = Annotated[
    str | None,
    typer.Option(
        "--as", metavar="ID", help="The ID of a single folder, as crypto_aead/ascon128v12/mine."
    ),
]
WithPublishedOption = Annotated[
    bool, typer.Option("--with-published", help="Rank the published results too, at no cost.")
]
WithBundledOption = Annotated[
    bool,
    typer.Option(
        "--with-bundled", help="Rank the bundled implementations too; --only picks among all."
    ),
]
ThresholdOption = Annotated[
    float | None,
    typer.Option(
        "--threshold",
        metavar="PERCENT",
        help="How far an exact figure may move unreported. Default: lwcbench.toml's, or else 0.",
    ),
]


def threshold_of(given: float | None, settings: "Settings") -> float:
    if given is None:
        return settings.regressions.threshold_percent
    if not 0 <= given < math.inf:
        raise UserError(f"--threshold must be a percentage of 0 or more, not {given:g}")
    return given


def open_workspace(root: Path) -> Workspace:
    if root.exists() and not root.is_dir():
        raise UserError(f"the workspace {root} is not a folder")
    return Workspace(root.resolve())
