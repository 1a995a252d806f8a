"""Tables in the terminal."""

import re
from textwrap import wrap

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lwcbench.report.conditions import site_note
from lwcbench.report.ranking_tables import ranking_name, stem_of
from lwcbench.report.strips import (
    RANK,
    STANDING,
    plain_strip,
    quantity_strip,
    ratio_strip,
    standing_cell,
    subject_of,
)
from lwcbench.report.table import NOTHING, Cell, Column, Table, printable, table_of
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.quantities import Quantity, Row, featured_lengths
from lwcbench.results.rankings.ranking import best_first, firsts

_MOST_ROWS = 60
_LONGEST_WORD = 24
_NARROWEST_NAME = 12
_SHORT_TITLES = {"long": "Long", "frequency": "Clock", "throughput-per-area": "Per area"}


def print_table(table: Table, console: Console) -> None:
    """Names fold where the terminal is narrow; a figure is never cut short."""
    columns = table.columns
    titles = [" ".join(filter(None, (column.group, column.title))) for column in columns]
    parts = (titles, [column.unit for column in columns], [column.method for column in columns])
    headings = [list(map(printable, line)) for line in parts if any(line)]
    widths = _widths(columns, headings, table.texts, console.width)
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= console.width else " "

    def lines(texts: list[str]) -> str:
        folded = list(map(_folded, texts, widths))
        return "\n".join(
            gap.join(
                _padded(own[line] if line < len(own) else "", width, column.numeric)
                for own, width, column in zip(folded, widths, columns, strict=True)
            ).rstrip()
            for line in range(max(map(len, folded)))
        )

    rule = "-" if console.options.ascii_only else "\N{BOX DRAWINGS LIGHT HORIZONTAL}"
    blocks = [
        ("\n" + "\n".join(wrap(printable(table.title), console.width)), "bold"),
        *((lines(each), "dim" if count else "bold") for count, each in enumerate(headings)),
        (rule * (sum(widths) + len(gap) * (len(widths) - 1)), ""),
        ("\n".join(map(lines, table.texts)), ""),
        *(("\n".join(wrap(note, console.width)), "dim") for note in table.footnotes),
    ]
    for text, style in blocks:
        console.print(Text(text, style), soft_wrap=True)


def _widths(
    columns: list[Column], headings: list[list[str]], rows: list[list[str]], room: int
) -> list[int]:
    """The columns with the most to spare give way first, and a word is cut only if none has any."""
    widths, least = [], []
    for column, texts in zip(columns, zip(*headings, *rows, strict=True), strict=True):
        widths.append(max(map(cell_len, texts)))
        words = (word for text in texts for word in re.findall(r"[^/ ]+/?", text))
        whole = texts[len(headings) :] if column.numeric else ()
        longest_word = min(max(map(cell_len, words), default=1), _LONGEST_WORD)
        least.append(max([longest_word, *map(cell_len, whole)]))
    names = [index for index, column in enumerate(columns) if not column.numeric]
    for _ in range(sum(widths) + len(widths) - 1 - room):
        roomiest = max(range(len(widths)), key=lambda index: widths[index] - least[index])
        if widths[roomiest] > least[roomiest]:
            widths[roomiest] -= 1
        elif cuttable := [n for n in names if widths[n] > _NARROWEST_NAME]:
            widths[max(cuttable, key=widths.__getitem__)] -= 1
    return widths


def _folded(text: str, width: int) -> list[str]:
    """After a slash or a space, if there is one."""
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for piece in re.findall(rf"[^/ ]{{0,{width - 1}}}/|[^/ ]{{1,{width}}} *| +", text):
        if lines[-1] and cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _padded(text: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_the_right else text + padding


def print_summary(analysis: Analysis, console: Console) -> None:
    for category in analysis.categories:
        if table := _summary(analysis, category):
            print_table(table, console)


def _summary(analysis: Analysis, category: Category) -> Table | None:
    """Each implementation in its best build; then, without a rank, what could not be ranked."""
    measured = [row for row in category.rows if row.shown and row.amounts]
    if not measured:
        return None
    quantities = [q for q in _quantities(category) if any(q.key in row.amounts for row in measured)]
    ranking = analysis.headline(category, "implementation")
    ranks = {place.row: place.rank for place in ranking.places} if ranking else {}
    by_figure = best_first(measured, quantities[0]) if quantities else []
    rows = firsts([*ranks, *by_figure, *measured], "implementation")

    notes = [site_note(category)]
    if len(rows) > _MOST_ROWS:
        chosen = _most_telling(rows)
        notes.append(f"The report has {len(rows) - len(chosen):,} more.")
        if ranking:
            name = ranking_name(stem_of(category), ranking)
            notes.append(f"The whole ranking: lwcbench report --table {name}")
        rows = chosen
    entries = [row.entry for row in rows]
    if not all(row in ranks for row in rows):
        notes.append(f"Rank {NOTHING}: unverified, or without the figure that is ranked.")
    if any(entry.calls_shared_library for entry in entries):
        notes.append("Code that calls a shared library has no size.")

    names = [Cell(f"{entry.primitive}/{entry.name}", marks=entry.marks) for entry in entries]
    strips = [
        plain_strip(RANK._replace(title="#"), map(ranks.get, rows)),
        (Column("name", "Implementation"), names),
    ]
    if any(entry.cipher.standing for entry in entries):
        strips.append((STANDING, list(map(standing_cell, entries))))
    title, has_one_build = category.title, len({entry.build for entry in entries}) == 1
    if not has_one_build:
        strips.append(plain_strip(Column("build", "Build"), (entry.build for entry in entries)))
    elif not category.is_hardware:
        title += f", {entries[0].build}"
    for quantity in quantities:
        column, cells = quantity_strip(rows, quantity)
        strips.append((column._replace(title=_SHORT_TITLES.get(column.key, column.title)), cells))
    if ranking:
        title += f": by {subject_of(ranking.quantity)}"
        if has_one_build and not category.is_hardware:
            amounts = (row.amounts[ranking.quantity.key] if row in ranks else None for row in rows)
            strips.append(ratio_strip("to_best", "Best", amounts, ranking.places[0].amount))
    return table_of("", title, strips, notes)


def _most_telling(rows: list[Row]) -> list[Row]:
    """The reader's own code, among the best published code of each primitive."""
    own = [row for row in rows if not row.entry.judged.is_published]
    rivals = firsts((row for row in rows if row.entry.judged.is_published), "primitive")
    kept = set([*own, *rivals][:_MOST_ROWS])
    return [row for row in rows if row in kept]


def _quantities(category: Category) -> list[Quantity]:
    known = category.quantities
    lengths = [each.key for each in featured_lengths(known.values())]
    fitting = category.longest_fitting(known.values())
    longest = [key] if fitting and (key := f"{fitting.key}_per_byte") in known else []
    # A length with AD is there only because the reader asked for it.
    own = [key for key, each in known.items() if each.shape and each.shape.ad_bytes][:1]
    if category.is_hardware:
        speed = ["long"] if "long" in known else longest or lengths
        keys = [*own, *speed, "area", "frequency", "throughput-per-area"]
    else:
        keys = [*own, *lengths[:1], *longest, "round-trip", "code", "ram"]
    return [known[key] for key in dict.fromkeys(keys) if key in known]
