"""A report in Markdown and SVG alone, to be read on a code host: an index, a page a platform."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from lwcbench.report.category_tables import builds_table
from lwcbench.report.chapters import Chapter
from lwcbench.report.comparisons import comparison_tables
from lwcbench.report.findings import ciphers_table, conformance_table, findings_table, status_counts
from lwcbench.report.formats import as_markdown, markdown_body, markdown_text
from lwcbench.report.leakage import leakage_tables
from lwcbench.report.overview import Criterion, figures_table, overview_tables
from lwcbench.report.palette import palette_of
from lwcbench.report.papers import papers_page
from lwcbench.report.plot_files import Plot
from lwcbench.report.plots import plots_of
from lwcbench.report.table import METHODS, Cell, Column, Table, printable, slug
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import operation_title
from lwcbench.results.rankings.conventions import conventions

_INDEX = "README.md"  # what a code host shows for a folder
_CONFORMANCE = "conformance.md"
_PAPERS = "papers.md"
_COMPARISONS = "comparisons.md"
_BACK = f"[All platforms]({_INDEX})\n"


def write_markdown_pages(analysis: Analysis, chapters: list[Chapter], folder: Path) -> None:
    palette, papers = palette_of(analysis), papers_page(analysis)
    by_platform: dict[str, dict[Chapter, list[Plot]]] = defaultdict(dict)
    plots = list(papers.plots) if papers else []
    for chapter in chapters:
        plots += by_platform[chapter.category.site.platform].setdefault(
            chapter, plots_of(chapter, palette)
        )
    (folder / "plots").mkdir()
    for plot in plots:
        plot.write(folder / "plots", for_print=False)

    def write(name: str, blocks: Iterable[str]) -> None:
        (folder / name).write_text("\n".join(blocks), encoding="utf-8")

    pages: dict[str, str] = {}
    for platform, own in by_platform.items():
        page = f"{slug(platform)}.md"
        while page in (*pages.values(), _INDEX.lower(), _CONFORMANCE, _PAPERS, _COMPARISONS):
            page = f"on-{page}"
        pages[platform] = page
        write(page, _platform_page(platform, own))
    verdicts = markdown_body(conformance_table(analysis)), as_markdown(findings_table(analysis))
    write(
        _CONFORMANCE,
        ["# Verdicts\n", _BACK, *verdicts, *map(as_markdown, leakage_tables(analysis))],
    )
    further = {}
    if papers:
        write(_PAPERS, papers.markdown(_BACK))
        further[_PAPERS] = "These figures beside those of the ciphers' papers"
    if comparisons := comparison_tables(chapters):
        further[_COMPARISONS] = title = "Our code beside other people's"
        write(_COMPARISONS, [f"# {title}\n", _BACK, *map(as_markdown, comparisons)])
    write(_INDEX, _index(analysis, chapters, pages, further))


def headline_tables(chapters: list[Chapter]) -> list[Table]:
    """One for each operation, with a column for each criterion that conventions.toml names."""
    by_operation: dict[str, list[Criterion]] = defaultdict(list)
    for platform, keys in conventions().headline.items():
        for chapter in chapters:
            category = chapter.category
            if category.site[:2] == (False, platform) and category.is_usual:
                criteria = filter(None, map(category.criteria.get, keys))
                by_operation[category.operation] += [Criterion(chapter, q) for q in criteria]
    return [
        figures_table(
            "", f"At a glance: {operation_title(operation)}", criteria, "family", by_first=True
        )
        for operation, criteria in sorted(by_operation.items())
        if criteria
    ]


def _index(
    analysis: Analysis, chapters: list[Chapter], pages: dict[str, str], further: dict[str, str]
) -> Iterator[str]:
    """`pages` has each platform's file, and `further` the title of each other file."""
    yield "# Published results\n"
    for run in analysis.runs:
        facts = f"Run {run.id} of lwcbench {run.version}, on {run.machine}, "
        if run.origin:
            facts += f"of the code in {run.origin}. Its IDs end in @{run.origin.name}."
        else:
            facts += f"by: {run.command}"
        yield f"{markdown_text(facts)}\n"
    implementations = len({entry.implementation for entry in analysis.entries})
    counts = ", ".join(f"{n:,} {status}" for status, n in sorted(status_counts(analysis).items()))
    yield f"Implementations: {implementations:,}. [Verdicts]({_CONFORMANCE}): {counts}.\n"
    links = ", ".join(f"[{markdown_text(platform)}]({page})" for platform, page in pages.items())
    yield f"Rankings, plots and every build's figures: {links}.\n"
    yield from (f"[{title}]({page}).\n" for page, title in further.items())

    yield "## Rankings\n"
    yield from map(as_markdown, headline_tables(chapters))
    yield from map(as_markdown, overview_tables(chapters, "family"))
    yield from (_folded(table) for table in overview_tables(chapters, "primitive"))
    if (ciphers := ciphers_table(analysis)).rows:
        yield as_markdown(ciphers)

    yield "## How the figures were got\n"
    used = analysis.methods
    yield _pairs("Method", "Means", {m: text for m, text in METHODS.items() if m in used})
    yield _pairs("Tool", "Version", {n: v for run in analysis.runs for n, v in run.tools.items()})
    yield "For pages to sort and filter, and for CSV, JSON and LaTeX:\n"
    yield "    lwcbench report results/published/*.jsonl.gz\n"


def _pairs(left: str, right: str, values: dict[str, str]) -> str:
    rows = [[Cell(name), Cell(value)] for name, value in values.items()]
    return markdown_body(Table("", "", [Column(left, left), Column(right, right)], rows))


def _platform_page(platform: str, chapters: dict[Chapter, list[Plot]]) -> Iterator[str]:
    yield f"# {markdown_text(platform)}\n"
    yield _BACK
    for chapter, plots in chapters.items():
        category = chapter.category
        yield f"## {markdown_text(category.title)}\n"
        headline = chapter.analysis.headline(category, "family")
        if headline:
            yield as_markdown(chapter.table_of(headline))
        for plot in plots:
            yield f"![{plot.title}](plots/{plot.name}.svg)\n\n{markdown_text(plot.notes)}\n"
        others = [chapter.table_of(each) for each in chapter.rankings if each.level == "primitive"]
        every_build = builds_table(chapter.name, category) if headline else None
        for table in filter(None, (*others, chapter.field_table, every_build, chapter.unranked)):
            yield _folded(table, f"{category.title}: ") if headline else as_markdown(table)


def _folded(table: Table, known_start: str = "") -> str:
    title = printable(table.title.removeprefix(known_start))
    summary = escape(title[:1].upper() + title[1:])
    return f"<details><summary>{summary}</summary>\n\n{markdown_body(table)}\n</details>\n"
