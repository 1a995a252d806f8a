"""Lays out the folder of a report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lwcbench.report import latex
from lwcbench.report.changes import change_tables, headline
from lwcbench.report.chapters import Chapter
from lwcbench.report.findings import ciphers_table, conformance_table, findings_table, leaders_table
from lwcbench.report.formats import file_texts, markdown_text
from lwcbench.report.implementation_pages import implementation_pages
from lwcbench.report.leakage import leakage_tables
from lwcbench.report.model_errors import model_error_tables
from lwcbench.report.nightly import as_junit, as_summary, facts
from lwcbench.report.overview import overview_tables
from lwcbench.report.pages import ACCURACY_PAGE, Pages
from lwcbench.report.palette import palette_of
from lwcbench.report.papers import papers_page
from lwcbench.report.plot_files import Plot
from lwcbench.report.plots import plots_of
from lwcbench.report.replacing import replacing
from lwcbench.report.reusing import Parts
from lwcbench.report.table import Table
from lwcbench.report.trends import trend_plots
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.regressions.nights import Night

# A title, and the files under it.
_Section = tuple[str, list[str]]


def replace_report(
    analysis: Analysis, chapters: list[Chapter], folder: Path, nights: Sequence[Night] = ()
) -> None:
    """`nights` is a nightly and its history."""
    with replacing(folder) as draft:
        parts = Parts(folder, draft)
        _write(analysis, chapters, nights, draft, parts)
        parts.close()


def general_tables(analysis: Analysis, chapters: list[Chapter]) -> dict[str, list[Table]]:
    """Those that belong to no one platform."""
    return {
        "leaders": [leaders_table(chapters)],
        "findings": [findings_table(analysis)],
        "overviews": overview_tables(chapters, "family"),
        "by_primitive": overview_tables(chapters, "primitive"),
        "model_errors": model_error_tables(analysis),
        "leakage": leakage_tables(analysis),
        "ciphers": [ciphers_table(analysis)],
        "conformance": [conformance_table(analysis)],
    }


def _write(
    analysis: Analysis, chapters: list[Chapter], nights: Sequence[Night], folder: Path, parts: Parts
) -> None:
    for name in ("tables", "plots", "platforms", "implementations"):
        (folder / name).mkdir()
    papers, palette = papers_page(analysis), palette_of(analysis)
    pages = Pages(folder, has_papers=bool(papers), has_trends=bool(nights))

    general = general_tables(analysis, chapters)
    pages.write_index(analysis, chapters, **general)
    first = [*general.pop("leaders"), *general.pop("findings")]
    others = [table for tables in general.values() for table in tables]
    sections = [
        (title, [name for table in tables for name in _write_table(table, folder)])
        for title, tables in (("Findings", first), ("Overview", others))
    ]

    def write_chapter(chapter: Chapter) -> list[str]:
        plots = plots_of(chapter, palette)
        pages.write_platform(chapter, chapters, plots)
        written = [chapter.page, *(name for plot in plots for name in _write_plot(plot, folder))]
        return written + [name for each in chapter.tables() for name in _write_table(each, folder)]

    shared = ([(c.name, c.category.title) for c in chapters], palette, bool(papers), bool(nights))
    for chapter in chapters:
        inputs = (shared, _inputs_of(chapter, parts))
        sections.append(
            (chapter.category.title, parts.files(inputs, partial(write_chapter, chapter)))
        )
    _write_documents(analysis, sections, folder)

    for page in implementation_pages(analysis):
        pages.write_implementation(page, parts)
    if papers:
        pages.write("papers.html", papers=papers)
        for plot in papers.plots:
            _write_plot(plot, folder)
    if nights:
        _write_nightly(nights, pages, folder)


def _inputs_of(chapter: Chapter, parts: Parts) -> object:
    analysis, category = chapter.analysis, chapter.category
    return (
        (chapter.name, chapter.choice, category.batch, category.quantities),
        [(parts.digest(row.entry), row.shown) for row in category.rows],
        [parts.digest(row.entry) for row in analysis.references[category]],
        [(e.implementation, e.cipher, e.label, why) for e, _, why in analysis.outside(category)],
    )


def _write_nightly(nights: Sequence[Night], pages: Pages, folder: Path) -> None:
    night, *history = nights
    (folder / "summary.md").write_text(as_summary(night, history), encoding="utf-8")
    (folder / "junit.xml").write_bytes(as_junit(night))
    plots = trend_plots(nights[::-1])
    for plot in plots:
        _write_plot(plot, folder)
    pages.write(
        "trends.html",
        headline=headline(night.changes, is_first=not history),
        facts=facts(night, history),
        tables=change_tables(night.changes),
        plots=plots,
    )


def _write_plot(plot: Plot, folder: Path) -> list[str]:
    plot.write(folder / "plots")
    stem = f"plots/{plot.name}"
    text = f"![{markdown_text(plot.title)}]({stem}.svg)\n\n{markdown_text(plot.notes)}\n"
    (folder / f"{stem}.md").write_text(text, encoding="utf-8")
    return [f"{stem}.{suffix}" for suffix in ("svg", "pdf", "tex", "md")]


def _write_table(table: Table, folder: Path) -> list[str]:
    files = {f"tables/{table.name}.{suffix}": text for suffix, text in file_texts(table).items()}
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return list(files)


def _write_documents(analysis: Analysis, sections: list[_Section], folder: Path) -> None:
    opening = [f"Run {run.id} on {run.machine}." for run in analysis.runs]
    opening += [f"Warning: {problem}" for problem in analysis.problems]
    inputs = [(title, [n for n in names if n.endswith(".tex")]) for title, names in sections]
    (folder / "report.tex").write_text(latex.document(opening, inputs), encoding="utf-8")

    lines = ["# lwcbench report\n", *(f"- {markdown_text(line)}" for line in opening)]
    if "model" in analysis.methods:
        lines.append(
            f"\nCycles marked `model` are modelled: see [their accuracy]({ACCURACY_PAGE})."
        )
    with (folder / "report.md").open("wb") as document:
        document.write("\n".join(lines).encode() + b"\n")
        for title, names in sections:
            document.write(f"\n## {markdown_text(title)}\n".encode())
            document.writelines(
                b"\n" + (folder / n).read_bytes() for n in names if n.endswith(".md")
            )
