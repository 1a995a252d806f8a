"""`lwcbench report`: rankings of stored runs."""

import sys
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lwcbench.base.errors import UserError
from lwcbench.cli.options import (
    JsonOption,
    PlatformsOption,
    WithPublishedOption,
    WorkspaceOption,
    open_workspace,
)
from lwcbench.cli.report_options import (
    AllRunsOption,
    BaselineOption,
    CiphersOption,
    ColumnsOption,
    NamesOption,
    TopOption,
    chosen_runs,
    report_settings,
)

if TYPE_CHECKING:
    from lwcbench.report.chapters import Chapter
    from lwcbench.report.table import Table
    from lwcbench.results.rankings.analysis import Analysis

RunsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[RUN]...",
        help="Run ids, or .jsonl or .jsonl.gz files, to merge. Default: the latest run.",
        show_default=False,
    ),
]
LengthsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--length",
        metavar="M[+A]",
        help="Rank at this length too, as an estimate if it was not measured. Repeatable.",
    ),
]
TableOption = Annotated[
    list[str] | None,
    typer.Option(
        "--table",
        metavar="GLOB",
        help="Print the tables whose file names match, in place of the summary. Repeatable.",
    ),
]


def report(
    runs: RunsArgument = None,
    take_all: AllRunsOption = False,
    with_published: WithPublishedOption = False,
    platforms: PlatformsOption = None,
    ciphers: CiphersOption = None,
    baselines: BaselineOption = None,
    lengths: LengthsOption = None,
    columns: ColumnsOption = None,
    top: TopOption = None,
    names: NamesOption = None,
    table_globs: TableOption = None,
    workspace_root: WorkspaceOption = Path(),
    as_json: JsonOption = False,
) -> None:
    """Rank stored runs and write the report to reports/latest/."""
    from lwcbench.cli.terminal import console, warn
    from lwcbench.report.chapters import chapters_of
    from lwcbench.report.files import replace_report
    from lwcbench.report.ranking_tables import Choice
    from lwcbench.report.terminal import print_summary, print_table
    from lwcbench.results.published import published_files
    from lwcbench.results.rankings.analysis import View, analyse, shapes_of
    from lwcbench.results.regressions.history import history_of
    from lwcbench.results.regressions.nights import read_night
    from lwcbench.results.store import find_run, read_head, stored_runs

    workspace = open_workspace(workspace_root)
    settings = report_settings(workspace, ciphers, lengths, columns, top, names)
    files = chosen_runs(workspace, runs, take_all=take_all)
    if not files and (stored_runs(workspace) or not with_published):
        files = [find_run(workspace)]
    published = published_files(workspace) if with_published else []
    shapes = shapes_of(settings.lengths)
    view = View(settings.only, platforms or (), baselines or (), shapes, settings.names, published)
    analysis = analyse(files, view, warn)
    choice = Choice(settings.columns, settings.top)
    choice.check(analysis.categories, warn)
    chapters = chapters_of(analysis, choice)
    chosen = _matching_tables(analysis, chapters, table_globs) if table_globs else []
    nights = []
    if len(files) == 1 and (head := read_head(files[0])) and head.nightly:
        night = read_night(files[0], warn=lambda _: None)  # the analysis has told of any damage
        nights = [night, *history_of(night, workspace, warn)] if night.is_complete else []
    folder = workspace.latest_report
    replace_report(analysis, chapters, folder, nights)

    if as_json:
        wanted = {table.name for table in chosen}
        ranks = (rank for chapter in chapters for rank in chapter.rank_records())
        sys.stdout.writelines(
            rank.to_line() for rank in ranks if not wanted or rank.table in wanted
        )
        return
    for table in chosen:
        print_table(table, console())
        print(f"As LaTeX: {folder / 'tables' / table.name}.tex")
    if not chosen:
        print_summary(analysis, console())
    print(f"\nReport: {folder / 'index.html'}")
    print(f"Tables as CSV, JSON, Markdown and LaTeX: {folder / 'tables'}")


def _matching_tables(
    analysis: "Analysis", chapters: list["Chapter"], globs: list[str]
) -> list["Table"]:
    from lwcbench.report.files import general_tables

    groups = [*general_tables(analysis, chapters).values(), *(each.tables() for each in chapters)]
    names, chosen = [], []
    for table in (table for group in groups for table in group):
        names.append(table.name)
        if any(fnmatchcase(table.name, glob) for glob in globs):
            chosen.append(table)
    if not chosen:
        (nearest,) = get_close_matches(globs[0], names, n=1, cutoff=0)
        raise UserError(
            f"no table matches {' or '.join(globs)}; the nearest name is {nearest}, "
            "and * stands for any part of one"
        )
    return chosen
