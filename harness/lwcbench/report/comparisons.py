"""A workspace's own published code beside that of other origins, cipher by cipher."""

from collections.abc import Iterator, Sequence

from lwcbench.report.chapters import Chapter
from lwcbench.report.conditions import method_notes
from lwcbench.report.strips import quantity_strip
from lwcbench.report.table import TIMES, Cell, Column, Table, figure, text_of
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.quantities import Quantity, Row
from lwcbench.results.rankings.ranking import best_first, firsts

_COLUMNS = [
    Column("primitive", "Primitive"),
    Column("criterion", "Criterion"),
    Column("ours", "Ours"),
    Column("our_figure", "Our figure", numeric=True),
    Column("theirs", "Theirs"),
    Column("their_figure", "Their figure", numeric=True),
    Column("advantage", "Our advantage", TIMES, numeric=True, decimals=2),
]
_NOTE = "Each side has its best code and build for the row. An advantage below 1 means theirs wins."


def comparison_tables(chapters: Sequence[Chapter]) -> list[Table]:
    """One for each category in which both sides have ranked code of some primitive."""
    tables = []
    for chapter in chapters:
        category = chapter.category
        sizes = (category.criteria.get(key) for key in ("code", "area"))
        criteria = dict.fromkeys(filter(None, (category.headline, category.short_packet, *sizes)))
        rows = [row for quantity in criteria for row in _rows(category, quantity)]
        if rows:
            rows.sort(key=lambda row: str(row[0].label))
            methods = method_notes([each.method for each in criteria], category.site.platform)
            tables.append(Table("", category.title, _COLUMNS, rows, [_NOTE], list(methods)))
    return tables


def _rows(category: Category, quantity: Quantity) -> Iterator[list[Cell]]:
    ordered = best_first(category.contestants, quantity)
    others = firsts(filter(_has_origin, ordered), "primitive")
    best_other = {row.entry.primitive: row for row in others}
    shown = quantity if quantity is category.short_packet else category.per_byte(quantity)
    for ours in firsts((row for row in ordered if not _has_origin(row)), "primitive"):
        if not (theirs := best_other.get(ours.entry.primitive)):
            continue
        column, figures = quantity_strip([ours, theirs], shown)
        cells = [Cell(ours.entry.primitive, label=ours.entry.cipher.name), Cell(column.heading)]
        for row, cell in zip((ours, theirs), figures, strict=True):
            entry = row.entry
            cells += [
                Cell(f"{entry.label}, {entry.build}", marks=entry.marks),
                cell._replace(label=text_of(Cell(cell.value), column)),
            ]
        above, below = theirs.amounts[quantity.key], ours.amounts[quantity.key]
        if quantity.higher_is_better:
            above, below = below, above
        if below.value:
            yield [*cells, figure(above.value / below.value, noisy=above.noisy or below.noisy)]


def _has_origin(row: Row) -> bool:
    return bool(row.entry.measured and row.entry.measured.run.origin)
