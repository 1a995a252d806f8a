"""Why a cipher is not in a ranking."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lwcbench.base.vocabulary import Status
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.merging import UNCHECKED, Entry
from lwcbench.results.rankings.quantities import Quantity, Row
from lwcbench.results.rankings.ranking import Level, Ranking, identity
from lwcbench.results.rankings.speed import SHORTEST_LONG_MESSAGE, SPEED_METRICS
from lwcbench.results.rankings.speed_quantities import gap_for
from lwcbench.results.verdicts import TOO_BIG, shape_of

# By status, the most telling first: the word for a cell, and how the reason begins.
_UNRANKED: dict[str, tuple[str, str]] = {
    Status.FAIL: ("failed", "it failed"),
    Status.UNVERIFIED: ("unverified", "it could not be verified"),
    UNCHECKED: ("unchecked", "it was not checked"),
    Status.SKIPPED: ("skipped", "it was skipped"),
}
_NOT_MEASURED = "not measured"


class Why(NamedTuple):
    word: str  # short enough for a cell
    reason: str


class Absence(NamedTuple):
    entry: Entry  # one of the cipher's, perhaps on another platform
    name: str
    why: Why


def lack(row: Row, quantity: Quantity) -> Why:
    """Why a row has no amount of a quantity."""
    entry = row.entry
    if quantity.unit == "bytes" and entry.calls_shared_library:
        return Why("shared library", "it calls a shared library, so its size is not known")
    if quantity.shape:
        gap = gap_for(row, quantity.function or "", quantity.shape)
    else:
        absent = set(quantity.needs) - entry.by_metric.keys()
        gaps = sorted(entry.gaps, key=lambda gap: (gap.metric not in absent, bool(gap.ad_bytes)))
        gap = next((gap for gap in gaps if gap.metric in quantity.needs), None)
    if gap:
        where = f" at {shape_of(gap)} bytes" * (gap.message_bytes is not None)
        return Why(_NOT_MEASURED, f"it could not be measured{where}: {gap.reason}")
    if not entry.figures:
        return Why(_NOT_MEASURED, "it was checked, but not measured in these runs")
    if quantity.shape and entry.speed:
        return Why(_NOT_MEASURED, "it was not measured at this length")
    if entry.speed and "long" not in row.amounts and set(quantity.needs) & set(SPEED_METRICS):
        needed = f"two steady figures, one of them for {SHORTEST_LONG_MESSAGE} bytes or more"
        return Why(_NOT_MEASURED, f"the cost of a long message needs {needed}")
    return Why(_NOT_MEASURED, "this figure was not measured")


def name_at(entry: Entry, level: Level) -> str:
    if level == "implementation":
        return f"{entry.cipher.name} ({entry.label})"
    is_alone = entry.cipher.family == entry.primitive
    return entry.cipher.family if level == "family" and not is_alone else entry.cipher.name


class Absences:
    """Knows every cipher that a report shows anywhere."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._known: dict[tuple[bool, str], dict[str, Entry]] = defaultdict(dict)
        self._ranked_at = Counter[str]()
        self._cores: set[str] = set()
        self._present: set[tuple[object, ...]] = set()
        self._masked: set[tuple[object, ...]] = set()
        for entry in entries:
            self._known[entry.site.imported, entry.operation].setdefault(entry.primitive, entry)
            self._ranked_at[entry.implementation] += entry.ranked
            place = (entry.site, entry.operation, entry.primitive)
            (self._masked if entry.masking else self._present).add(place)
            if entry.is_core:
                self._cores.add(entry.primitive)

    def outside(self, category: Category) -> list[Absence]:
        """The primitives that have no contestant in a category, the most telling reason first."""
        within = {row.entry.primitive for row in category.contestants}
        unranked = sorted(
            (row.entry for row in category.rows if row.shown and not row.entry.ranked),
            key=self._telling_first,
        )
        found: dict[str, Absence] = {}
        for entry in unranked:
            word, opening = _UNRANKED[entry.status]
            why = Why(word, ": ".join(filter(None, (opening, entry.reason))))
            found.setdefault(entry.primitive, Absence(entry, entry.cipher.name, why))
        # Hardly any cipher has masked code, so that is no news.
        known = {} if category.masking else self._known[category.site.imported, category.operation]
        for primitive, entry in known.items():
            why = self._never_entered(category, entry)
            found.setdefault(primitive, Absence(entry, entry.cipher.name, why))
        return [absence for primitive, absence in found.items() if primitive not in within]

    def of(self, ranking: Ranking, outside: list[Absence]) -> list[Absence]:
        """`outside` is that of the ranking's category."""
        level = ranking.level
        told = {identity(row.entry, level) for row in ranking.rows}
        rows = defaultdict(list)
        for row in ranking.category.contestants:
            if (key := identity(row.entry, level)) not in told:
                rows[key].append(row)
        found = {
            key: Absence(own[0].entry, name_at(own[0].entry, level), _left_out(own, ranking))
            for key, own in rows.items()
        }
        for each in outside:
            if level != "family":
                found[each.entry.primitive] = each
            elif (key := each.entry.cipher.family) not in told:
                found.setdefault(key, each._replace(name=name_at(each.entry, level)))
        return sorted(found.values(), key=lambda absence: absence.name.lower())

    def _telling_first(self, entry: Entry) -> tuple[int, bool, int]:
        """Skipped code came nearest if it was only too big, or runs in the most other places."""
        status = list(_UNRANKED).index(entry.status)
        return status, not TOO_BIG.search(entry.reason), -self._ranked_at[entry.implementation]

    def _never_entered(self, category: Category, entry: Entry) -> Why:
        if category.batch > 1:
            return Why("no batches", "it has no batch code that was measured here")
        if (category.site, entry.operation, entry.primitive) in self._present:
            return Why("other method", "it was measured by another method, and is ranked apart")
        if (category.site, entry.operation, entry.primitive) in self._masked:
            return Why("masked", "it has only masked code here, which is ranked apart")
        if category.is_hardware and entry.primitive not in self._cores:
            return Why("no core", "it has no core in these runs")
        return Why("not run", "it was not run on this platform")


def _left_out(rows: list[Row], ranking: Ranking) -> Why:
    """Of rows that are all without the figure or beyond a limit."""
    quantity, known = ranking.quantity, ranking.category.quantities
    able = [row for row in rows if quantity.key in row.amounts]
    if not able:
        return lack(rows[0], quantity)
    sized = [row for row in able if ranking.limits.keys() <= row.amounts.keys()]
    if not sized:
        return lack(able[0], known[min(ranking.limits.keys() - able[0].amounts.keys())])
    nearest = min(sized, key=lambda row: _excess(row, ranking.limits))
    needs = " and ".join(
        f"{nearest.amounts[key].value:,.0f} {known[key].unit} of {_lowered(known[key].title)}"
        for key, most in ranking.limits.items()
        if nearest.amounts[key].value > most
    )
    return Why("too big", f"it is over the limit: its nearest code needs {needs}")


def _excess(row: Row, limits: Mapping[str, float]) -> float:
    return max(row.amounts[key].value / max(most, 1) for key, most in limits.items())


def _lowered(title: str) -> str:
    return title if title.isupper() else title.lower()
