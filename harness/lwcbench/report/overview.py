"""The tables that set the rankings of several platforms side by side."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlencode

from lwcbench.report.chapters import Chapter
from lwcbench.report.conditions import method_notes
from lwcbench.report.strips import EMPTY, RANK, STANDING, other_names, plain_strip, quantity_strip
from lwcbench.report.table import Cell, Column, Strip, Table, slug, table_of
from lwcbench.results.ciphers import Standing
from lwcbench.results.rankings.absences import Why, name_at
from lwcbench.results.rankings.categories import operation_title
from lwcbench.results.rankings.merging import Entry
from lwcbench.results.rankings.quantities import Quantity
from lwcbench.results.rankings.ranking import Level, Place, Ranking, identity

_TOP_RANKS = 3


class Criterion(NamedTuple):
    """One column of figures."""

    chapter: Chapter
    quantity: Quantity


def overview_tables(chapters: Sequence[Chapter], level: Level) -> list[Table]:
    """For each operation. Imported figures have their own, and by family so have cores."""
    groups: dict[tuple[bool, str, bool], list[Criterion]] = defaultdict(list)
    for chapter in chapters:
        category = chapter.category
        if category.is_usual and category.headline:
            is_apart = category.is_hardware and level == "family"
            groups[category.site.imported, category.operation, is_apart] += [
                Criterion(chapter, each)
                for each in (category.short_packet, category.headline)
                if each
            ]
    return [
        figures_table(
            f"overview-{slug(operation).removeprefix('crypto-')}"
            + "-cores" * cores
            + "-imported" * imported
            + "-families" * (level == "family"),
            f"{'Families' if level == 'family' else 'Rank'} on each platform: "
            + operation_title(operation)
            + " cores" * cores
            + " (imported)" * imported,
            groups[imported, operation, cores],
            level,
        )
        for imported, operation, cores in sorted(groups)
    ]


def figures_table(
    name: str, title: str, criteria: Sequence[Criterion], level: Level, *, by_first: bool = False
) -> Table:
    """A column for each criterion, with the figure and its rank.

    The rows are in the order of the first column if `by_first`, and else of their average rank.
    """
    rankings = [own.analysis.ranking(own.category, quantity, level) for own, quantity in criteria]
    places = [{identity(p.row.entry, level): p for p in each.places} for each in rankings]
    absences = [
        {identity(absence.entry, level): absence for absence in chapter.analysis.absent_from(each)}
        for (chapter, _), each in zip(criteria, rankings, strict=True)
    ]
    entries: dict[str, list[Entry]] = defaultdict(list)
    shares: dict[str, list[float]] = defaultdict(list)
    for column in places:
        for key, place in column.items():
            entries[key].append(place.row.entry)
            shares[key].append(place.rank / (len(column) + 1))
    keys = sorted(shares, key=lambda key: (fmean(shares[key]), key))
    if by_first:
        keys = [*places[0], *(key for key in keys if key not in places[0])]
    for key, absence in sorted(absences[0].items()) if absences else ():
        if key not in entries:
            entries[key] = [absence.entry]
            keys.append(key)

    names = {key: name_at(entries[key][0], level) for key in keys}
    hints = {key: "; ".join(dict.fromkeys(map(other_names, entries[key]))) for key in keys}
    named = [Cell(key, label=names[key], hint=hints[key]) for key in keys]
    strips = [(Column(level, level.capitalize()), named)]
    details = [plain_strip(Column("name", "Name", late=True), names.values())]
    standings = (STANDING, [_standing(entries[key]) for key in keys])
    (strips if any(cell.value for cell in standings[1]) else details).append(standings)
    reasons: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for criterion, ranking, found, absent in zip(criteria, rankings, places, absences, strict=True):
        whys = [absent[key].why if key in absent else None for key in keys]
        figures, *more = _figures(criterion.chapter, ranking, list(map(found.get, keys)), whys)
        strips.append(figures)
        details += more
        for key, why in zip(keys, whys, strict=True):
            if why:
                reasons[why.reason, names[key]][ranking.category.place] = None
    note = (
        f"Each figure is from the {level}'s best {'variant and ' * (level == 'family')}code for "
        "that column. The rank is in brackets; figures within each other's spread share it."
    ) + " The rows are in the order of the first column of figures." * by_first
    return table_of(
        name,
        title,
        strips,
        [note],
        conditions=_methods(rankings),
        absent=_by_reason(reasons),
        details=details,
    )


def _standing(entries: list[Entry]) -> Cell:
    """Of the variants whose figures the row has."""
    found = {entry.cipher.standing: entry.cipher for entry in entries}
    ordered = [found[each] for each in Standing if each in found]
    if not ordered:
        return EMPTY
    hint = " ".join(f"{cipher.name}: {cipher.because}" for cipher in ordered)
    return Cell(", ".join(each.standing for each in ordered), tone=ordered[-1].standing, hint=hint)


def _figures(
    chapter: Chapter, ranking: Ranking, places: list[Place | None], whys: list[Why | None]
) -> list[Strip]:
    """The column for people, and then those for programs."""
    category, quantity = ranking.category, ranking.quantity
    is_headline = quantity is category.headline
    shown = category.per_byte(quantity) if quantity is not category.short_packet else quantity
    column, cells = quantity_strip(ranking.rows, shown)
    by_row = dict(zip(ranking.rows, cells, strict=True))
    link = f"{chapter.page}?{urlencode({'by': quantity.key, 'level': ranking.level})}"

    def cell_of(place: Place | None, why: Why | None) -> Cell:
        if place is None:
            return Cell(None, label=why.word, tone="absent", hint=why.reason) if why else EMPTY
        cell, entry = by_row[place.row], place.row.entry
        return cell._replace(
            marks=entry.marks + cell.marks,
            rank=place.rank,
            link=link,
            tone=f"place-{min(place.rank, _TOP_RANKS + 1)}",
            hint=f"{entry.cipher.name}, {entry.label}, {entry.build}",
        )

    figures = list(map(cell_of, places, whys))
    stem = chapter.name if is_headline else f"{chapter.name}-{slug(quantity.key)}"
    measure = f"{shown.unit} at {shown.title}" if quantity.shape else shown.unit
    rank = RANK._replace(
        key=stem,
        title=category.place,
        unit=f"rank by {measure}",
        method=shown.method,
        late=not is_headline,
    )
    label = f"{category.place}, {shown.title}"
    has_ranks_first = ranking.level == "primitive"  # programs read that file by position
    return [
        (
            column._replace(key=f"{stem}_figure", group=category.place, late=has_ranks_first),
            figures,
        ),
        (rank, [Cell(cell.rank, marks=cell.marks * is_headline) for cell in figures]),
        plain_strip(
            Column(f"{stem}_implementation", f"{label} implementation", late=True),
            (place.row.entry.implementation if place else None for place in places),
        ),
        plain_strip(
            Column(f"{stem}_absent", f"{label} absent", late=True), (w and w.reason for w in whys)
        ),
    ]


def _methods(rankings: list[Ranking]) -> list[str]:
    """Each method's meaning once, and then its error on each platform."""
    sentences: dict[str, None] = {}
    for ranking in rankings:
        category = ranking.category
        for note in method_notes([ranking.quantity.method], category.site.platform):
            meaning, _, error = note.partition(". ")
            sentences[meaning.rstrip(".") + "."] = None
            if error:
                sentences[f"{category.place}: {error}"] = None
    return list(sentences)


def _by_reason(reasons: dict[tuple[str, str], dict[str, None]]) -> list[tuple[list[str], str]]:
    """`reasons` has the places for each reason and name."""
    names = defaultdict(list)
    for (reason, name), places in reasons.items():
        names[f"on {', '.join(places)}: {reason}"].append(name)
    return [(own, reason) for reason, own in names.items()]
