"""`lwcbench rank`: one ranking, for a reader's own lengths and limits."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lwcbench.base.errors import UserError
from lwcbench.base.workspace import BUNDLED_PUBLISHED
from lwcbench.cli.options import JsonOption, WithPublishedOption, WorkspaceOption, open_workspace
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


class Each(StrEnum):
    FAMILY = "family"
    PRIMITIVE = "primitive"
    IMPLEMENTATION = "implementation"


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


RunsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[RUN]...",
        help="Run ids, `latest`, or files, to merge. Default: the published results.",
        show_default=False,
    ),
]
PlatformOption = Annotated[
    str | None,
    typer.Option("--platform", "-p", metavar="NAME", help="Needed if your runs hold several."),
]
LengthOption = Annotated[
    str | None,
    typer.Option(
        "--length",
        metavar="M[+A]",
        help="Bytes of message, and of AD. One that was not measured is estimated.",
    ),
]
ByOption = Annotated[
    str | None,
    typer.Option(
        "--by", metavar="CRITERION", help="cycles, code or ram; or another, such as long or area."
    ),
]
FlashOption = Annotated[
    int | None,
    typer.Option("--max-flash", metavar="BYTES", min=0, help="For code and its library routines."),
]
RamOption = Annotated[
    int | None,
    typer.Option("--max-ram", metavar="BYTES", min=0, help="For stack, static data and heap."),
]
AreaOption = Annotated[
    int | None, typer.Option("--max-area", metavar="N", min=0, help="In LUTs or gate equivalents.")
]
OperationOption = Annotated[
    str | None,
    typer.Option(
        "--operation",
        metavar="NAME",
        help="aead, hash, xof, cxof or auth. Default: the first that there is.",
    ),
]
EachOption = Annotated[Each, typer.Option("--each", help="What gets a row.")]
FormatOption = Annotated[Format, typer.Option("--format", help="Of the table.")]


def rank(
    runs: RunsArgument = None,
    take_all: AllRunsOption = False,
    with_published: WithPublishedOption = False,
    platform: PlatformOption = None,
    length: LengthOption = None,
    by: ByOption = None,
    max_flash: FlashOption = None,
    max_ram: RamOption = None,
    max_area: AreaOption = None,
    ciphers: CiphersOption = None,
    operation: OperationOption = None,
    each: EachOption = Each.FAMILY,
    baselines: BaselineOption = None,
    columns: ColumnsOption = None,
    top: TopOption = None,
    names: NamesOption = None,
    form: FormatOption = Format.TEXT,
    workspace_root: WorkspaceOption = Path(),
    as_json: JsonOption = False,
) -> None:
    """Print one ranking, for your own length and limits."""
    from lwcbench.cli import terminal
    from lwcbench.report.answers import Question, answers
    from lwcbench.report.formats import as_csv, as_markdown
    from lwcbench.report.latex import as_latex
    from lwcbench.report.ranking_tables import Choice, rank_records
    from lwcbench.report.terminal import print_table
    from lwcbench.results.published import published_files
    from lwcbench.results.rankings.analysis import View, analyse, shapes_of
    from lwcbench.results.rankings.conventions import conventions
    from lwcbench.results.store import find_run, stored_runs

    workspace = open_workspace(workspace_root)
    given = None if length is None else [length]
    settings = report_settings(workspace, ciphers, given, columns, top, names)
    shapes = shapes_of(settings.lengths)
    if given and len(shapes) > 1:
        raise UserError(f"--length takes one length, not {length}")
    files = chosen_runs(workspace, runs, take_all=take_all)
    if with_published and not files and stored_runs(workspace):
        files = [find_run(workspace)]
    published = published_files(workspace) if with_published or not files else []
    if not files:
        terminal.say(
            f"the published results, in {published[0].parent}; "
            "`lwcbench rank latest` takes your last run"
        )
    if not (files or platform) and published[0].parent == BUNDLED_PUBLISHED:
        platform = next(iter(conventions().headline))
        terminal.say(f"on {platform}; -p names another platform")
    platforms = [platform] if platform else []
    view = View(settings.only, platforms, baselines or (), shapes, settings.names, published)
    analysis = analyse(files, view, terminal.warn)
    choice = Choice(settings.columns, settings.top)
    choice.check(analysis.categories, terminal.warn)
    limits = {"flash": max_flash, "ram": max_ram, "area": max_area}
    question = Question(
        operation,
        shapes[0] if shapes else None,
        by,
        each.value,
        {key: most for key, most in limits.items() if most is not None},
    )
    writers = {Format.CSV: as_csv, Format.MARKDOWN: as_markdown, Format.LATEX: as_latex}
    for ranking, table, advice in answers(analysis, question, choice):
        if as_json:
            records = rank_records(table.name, ranking, choice.top)
            sys.stdout.writelines(record.to_line() for record in records)
        elif form in writers:
            sys.stdout.write(writers[form](table))
        else:
            print_table(table, terminal.console())
            print()
        for line in advice:
            if as_json or form in writers:
                terminal.say(line)
            else:
                print(terminal.printable(line))
