"""The HTML pages. They open from disk, and need no network and no script to be read."""

import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from lwcbench.base.workspace import BUNDLED_DOCS
from lwcbench.report.chapters import Chapter
from lwcbench.report.conditions import site_note
from lwcbench.report.explorer import explorer_of
from lwcbench.report.findings import leaders_of, status_counts, worst_entry
from lwcbench.report.formats import file_texts
from lwcbench.report.html_rows import html_rows
from lwcbench.report.implementation_pages import (
    ImplementationPage,
    coverage_of,
    facts_of,
    figure_tables,
)
from lwcbench.report.leakage import TONES, leakage_plot
from lwcbench.report.links import anchor, implementation_page
from lwcbench.report.plot_files import Plot
from lwcbench.report.ranking_tables import ranking_name
from lwcbench.report.reusing import Parts
from lwcbench.report.table import MARKS, METHODS, printable, slug, symbols
from lwcbench.results.rankings.analysis import Analysis

ACCURACY_PAGE = "accuracy.html"
_ACCURACY_SOURCES = (BUNDLED_DOCS / "cortex-m.md", BUNDLED_DOCS / "risc-v.md")
# Further rows wait in a <template>, which a browser reads but does not lay out.
_ROWS_AT_ONCE = 100


class Pages:
    def __init__(self, folder: Path, *, has_papers: bool, has_trends: bool) -> None:
        self._folder = folder
        self._templates = Environment(
            loader=PackageLoader(__package__),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        self._templates.filters |= {"printable": printable, "slug": slug, "symbols": symbols}
        functions = (
            anchor,
            coverage_of,
            facts_of,
            figure_tables,
            file_texts,
            html_rows,
            leaders_of,
            leakage_plot,
        )
        self._templates.globals |= {
            **{function.__name__: function for function in (*functions, ranking_name, worst_entry)},
            "rows_at_once": _ROWS_AT_ONCE,
            "leakage_tones": TONES,
            "marks": MARKS,
            "methods": METHODS,
            "accuracy_page": ACCURACY_PAGE,
            "has_papers": has_papers,
            "has_trends": has_trends,
        }
        shutil.copytree(
            Path(__file__).with_name("static"),
            folder,
            dirs_exist_ok=True,
            copy_function=shutil.copyfile,
        )

    def write(self, page: str, template: str = "", /, **values: Any) -> None:
        text = self._templates.get_template(template or page).render(
            root="../" * page.count("/"), **values
        )
        (self._folder / page).write_text(text, encoding="utf-8")

    def write_index(self, analysis: Analysis, chapters: Sequence[Chapter], **tables: Any) -> None:
        self.write(
            "index.html",
            analysis=analysis,
            chapters=chapters,
            counts=status_counts(analysis),
            platforms=len({entry.site.platform for entry in analysis.entries}),
            **tables,
        )
        own = (figures for entry in analysis.entries for figures in entry.by_metric.values())
        if any(figures[0].method == "model" for figures in own):
            self.write(ACCURACY_PAGE, body=_accuracy())

    def write_platform(
        self, chapter: Chapter, chapters: Sequence[Chapter], plots: Sequence[Plot]
    ) -> None:
        category = chapter.category
        headline = chapter.analysis.headline(category, "family")
        self.write(
            chapter.page,
            "platform.html",
            chapter=chapter,
            chapters=chapters,
            headline=chapter.table_of(headline) if headline else None,
            explorer=explorer_of(chapter),
            plots=plots,
            site_note=site_note(category),
            used_methods={quantity.method for quantity in category.quantities.values()},
        )

    def write_implementation(self, page: ImplementationPage, parts: Parts) -> None:
        name, has_runs = implementation_page(page.first.implementation), len(page.runs) > 1
        template = self._templates.get_template("site.html")
        sites = []
        for section in page.sections:
            jobs = [job for e in section.entries for job in (e.judged, e.measured) if job]
            inputs = (
                [section.title, *map(parts.digest, section.entries)],
                [(job.verdict and job.verdict.log, has_runs and job.run.id) for job in jobs],
            )
            render = partial(template.render, section=section, has_runs=has_runs, root="../")
            sites.append(Markup(parts.piece(name, inputs, render)))
        self.write(name, "implementation.html", page=page, sites=sites)


def _accuracy() -> Markup:
    """The manual's pages on the cycle models. Their links to other pages would lead nowhere."""
    if not all(page.is_file() for page in _ACCURACY_SOURCES):
        return Markup()
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse("\n".join(page.read_text(encoding="utf-8") for page in _ACCURACY_SOURCES))
    for child in (child for token in tokens for child in token.children or ()):
        if child.type == "link_open" and not str(child.attrs["href"]).startswith("https://"):
            child.attrs = {}
    return Markup(parser.renderer.render(tokens, parser.options, {}))
