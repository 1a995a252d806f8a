"""A ranking as a table, and as `rank` records."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from lwcbench.base.errors import Warn
from lwcbench.base.records import Rank
from lwcbench.inputs.settings import suggest
from lwcbench.report.conditions import conditions
from lwcbench.report.strips import (
    NAME_KEYS,
    RANK,
    entry_name,
    name_strips,
    plain_strip,
    quantity_strip,
    ratio_strip,
    subject_of,
)
from lwcbench.report.table import Strip, Table, slug, table_of
from lwcbench.results.ciphers import plain
from lwcbench.results.rankings.absences import Absence
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.quantities import Quantity, Row
from lwcbench.results.rankings.ranking import LEVELS, Place, Ranking, identity

_BESIDE_A_LENGTH = ("_decrypt", "_verify", "_squeeze", "_per_byte")
_OTHER_COLUMNS = ("rank", *NAME_KEYS, "family", "to_best", "to_baseline")
_PRINTED_BESIDE = ("flash", "ram", "area", "throughput", "frequency")
_MOST_PRINTED_BESIDE = 2


class Choice(NamedTuple):
    """What a reader wants in the tables of rankings."""

    columns: Sequence[str] = ()  # beside the name and the ranked figure
    top: int | None = None

    def check(self, categories: Iterable[Category], warn: Warn) -> None:
        """No error, as the settings also meet runs that have other figures."""
        known = {*_OTHER_COLUMNS, *(key for each in categories for key in each.quantities)}
        for key in self.columns:
            if plain(key) not in map(plain, known):
                simple = (each for each in known if not each.endswith(_BESIDE_A_LENGTH))
                warn(f"these rankings have no column {key}; {suggest(key, simple)}")


def stem_of(category: Category) -> str:
    """What the names of its tables start with."""
    return f"{slug(category.place)}-{slug(category.operation).removeprefix('crypto-')}"


def ranking_name(stem: str, ranking: Ranking) -> str:
    return f"{stem}-{slug(ranking.quantity.key)}-{LEVELS[ranking.level]}"


def by_reason(absences: Iterable[Absence]) -> list[tuple[list[str], str]]:
    names = defaultdict(list)
    for absence in absences:
        names[absence.why.reason].append(absence.name)
    return [(own, reason) for reason, own in names.items()]


def criterion_note(ranking: Ranking) -> str:
    quantity, baseline = ranking.quantity, ranking.baseline
    direction = "Higher" if quantity.higher_is_better else "Lower"
    reference = f"is {entry_name(baseline.entry)}" if baseline else "has no such figure here"
    return f"{quantity.explanation} {direction} is better. The baseline {reference}.".strip()


def ranking_table(
    analysis: Analysis, stem: str, ranking: Ranking, choice: Choice, unranked: Sequence[Row] = ()
) -> Table:
    """`unranked` rows follow the others, with no rank."""
    category, quantity = ranking.category, ranking.quantity
    places = ranking.places[: choice.top]
    rows = [*(place.row for place in places), *unranked]
    names, details = name_strips(rows)
    strips = [
        plain_strip(RANK, [*(place.rank for place in places), *[None] * len(unranked)]),
        *names,
        quantity_strip(rows, quantity, with_spread=True),
        *_ratios(ranking, rows),
    ]
    wanted = set(map(plain, choice.columns))
    beside = [key for key in category.quantities if plain(key) in wanted] or quantity.companions
    strips += [
        _companion(rows, category.quantities[key], quantity)
        for key in beside
        if key != quantity.key and any(key in row.amounts for row in rows)
    ]
    if choice.columns:
        strips, details = _chosen([*strips, *details], choice.columns, quantity.key), []
    keys = [column.key for column, _ in strips]
    spare = [] if choice.columns else _printed_beside(keys, quantity.key)
    printed = keys if choice.columns else [*_printed_names(rows), quantity.key, *spare]

    limits = ", ".join(
        f"{category.quantities[key].title} at most {most:,.10g} {category.quantities[key].unit}"
        for key, most in ranking.limits.items()
        if math.isfinite(most)
    )
    notes = [
        criterion_note(ranking),
        "Each family by its best variant." * (ranking.level == "family"),
        f"The first {len(places)} of {len(ranking.places)}." * (places != ranking.places),
    ]
    listed = {identity(row.entry, ranking.level) for row in unranked}
    shown = [category.quantities[key] for key in keys if key in category.quantities]
    return table_of(
        ranking_name(stem, ranking),
        f"{category.title}: {LEVELS[ranking.level]} by {subject_of(quantity)}"
        + f" ({limits})" * bool(limits),
        strips,
        [" ".join(filter(None, notes))],
        conditions=conditions(category, [row.entry for row in rows], shown),
        absent=by_reason(
            a for a in analysis.absent_from(ranking) if _own(a, ranking) not in listed
        ),
        details=details,
        printed=printed,
        spare=spare,
        name_column=keys.index("primitive"),
    )


def _companion(rows: Sequence[Row], quantity: Quantity, ranked: Quantity) -> Strip:
    column, cells = quantity_strip(rows, quantity)
    return column._replace(late=quantity.key == "flash" and ranked.key != "code"), cells


def _own(absence: Absence, ranking: Ranking) -> str:
    return identity(absence.entry, ranking.level)


def _ratios(ranking: Ranking, rows: Sequence[Row]) -> Iterator[Strip]:
    key = ranking.quantity.key
    amounts = [row.amounts[key] for row in rows]
    if ranking.places:
        yield ratio_strip("to_best", "To best", amounts, ranking.places[0].amount)
    if ranking.baseline:
        yield ratio_strip("to_baseline", "To baseline", amounts, ranking.baseline.amounts[key])


def _chosen(strips: list[Strip], columns: Sequence[str], ranked: str) -> list[Strip]:
    """In the reader's order. The name and the ranked figure stay, and so do the marks."""
    by_key = {plain(c.key): (c._replace(late=False), cells) for c, cells in strips}
    keys = list(dict.fromkeys(map(plain, columns)))
    if "primitive" not in keys:
        keys.insert(keys[0] == "rank", "primitive")
    if plain(ranked) not in keys:
        naming = [place for place, key in enumerate(keys, 1) if key in (*NAME_KEYS, "family")]
        keys.insert(naming[-1], plain(ranked))
    if "implementation" not in keys:
        column, names = by_key["primitive"]
        pairs = zip(names, by_key["implementation"][1], strict=True)
        by_key["primitive"] = column, [name._replace(marks=code.marks) for name, code in pairs]
    return [by_key[key] for key in keys if key in by_key]


def _printed_beside(keys: list[str], ranked: str) -> list[str]:
    return [key for key in _PRINTED_BESIDE if key in keys and key != ranked][:_MOST_PRINTED_BESIDE]


def _printed_names(rows: Sequence[Row]) -> list[str]:
    builds = ["build"] * (len({row.entry.build for row in rows}) > 1)
    return ["rank", "primitive", "standing", "implementation", *builds]


def rank_records(table: str, ranking: Ranking, top: int | None = None) -> Iterator[Rank]:
    quantity = ranking.quantity
    message_bytes, ad_bytes = quantity.shape or (None, None)
    return place_records(
        ranking.category,
        ranking.places[:top],
        table=table,
        metric=quantity.metric,
        method=quantity.method,
        function=quantity.function,
        message_bytes=message_bytes,
        ad_bytes=ad_bytes,
    )


def place_records(category: Category, places: Iterable[Place], **fields: Any) -> Iterator[Rank]:
    site = category.site
    for rank, row, amount in places:
        entry, value = row.entry, amount.value
        yield Rank(
            platform=site.platform,
            machine=site.machine or None,
            imported=site.imported or None,
            batch=category.batch if category.batch > 1 else None,
            masking=category.masking or None,
            rank=rank,
            implementation=entry.implementation,
            build=entry.build,
            value=int(value) if value.is_integer() else value,
            name=entry.cipher.name,
            family=entry.cipher.family,
            standing=entry.cipher.standing or None,
            marks=[*entry.marks, *["noisy"] * amount.noisy, *["estimate"] * amount.estimated]
            or None,
            **(fields | {"method": "estimate"} if amount.estimated else fields),
        )
