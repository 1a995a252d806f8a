"""Renders stored runs. What a whole report needs is imported only for one."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lwcbench.base.errors import Warn

if TYPE_CHECKING:
    from rich.console import Console

    from lwcbench.inputs.settings import ReportSettings
    from lwcbench.results.regressions.nights import Night


def write_report(
    runs: Sequence[Path],
    folder: Path,
    warn: Warn,
    nights: Sequence["Night"] = (),
    settings: "ReportSettings | None" = None,
    published: Sequence[Path] = (),
) -> None:
    """The whole report, in place of what `folder` held. Its entry page is index.html.

    It shows all that the runs hold, whatever `settings.only` says.
    """
    from lwcbench.inputs.settings import ReportSettings
    from lwcbench.report.chapters import chapters_of
    from lwcbench.report.files import replace_report
    from lwcbench.report.ranking_tables import Choice
    from lwcbench.results.rankings.analysis import View, analyse, shapes_of

    settings = settings or ReportSettings()
    view = View(lengths=shapes_of(settings.lengths), names=settings.names, published=published)
    analysis = analyse(runs, view, warn)
    chapters = chapters_of(analysis, Choice(settings.columns, settings.top))
    replace_report(analysis, chapters, folder, nights)


def print_rankings(
    runs: Sequence[Path], console: "Console", warn: Warn, published: Sequence[Path] = ()
) -> None:
    """One compact table for each platform and operation that has figures."""
    from lwcbench.report.terminal import print_summary
    from lwcbench.results.rankings.analysis import View, analyse

    print_summary(analyse(runs, View(published=published), warn), console)
