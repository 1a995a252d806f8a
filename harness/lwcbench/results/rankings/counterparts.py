"""Finds the figure of a run that stands beside a published one."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs.settings import TomlTable
from lwcbench.results.ciphers import Standing
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.merging import Entry
from lwcbench.results.rankings.quantities import Row
from lwcbench.results.rankings.relative import relative_speeds

_FINALISTS = 10  # of NIST's lightweight process

# What follows from the cycles of one call, with its unit.
_FROM_CYCLES = {
    "cycles": "cycles",
    "cycles_per_credited_byte": "cycles/B",
    "kbps": "kbit/s",
    "nj_per_bit": "nJ/bit",
}


class Probe(TomlTable):
    """Names one figure of ours. `papers.toml` explains the fields."""

    platform: str = ""
    batch: int = 1
    code: str = ""
    build: str = ""
    quantity: str = ""
    function: str = ""
    message_bytes: int = 0
    ad_bytes: int = 0
    block_bytes: int = 0
    credited_bytes: int = 0
    mhz: float = math.nan
    milliwatts: float = math.nan
    within: float = 0
    over: "Probe | None" = None

    def amended(self, *others: "Probe") -> "Probe":
        """Later ones win, in the fields that they set."""
        fields = {
            name: getattr(probe, name)
            for probe in (self, *others)
            for name in probe.model_fields_set & Probe.model_fields.keys()
        }
        return Probe(**fields)


class Source(NamedTuple):
    category: Category
    entry: Entry
    method: str


@dataclass(frozen=True)
class Counterpart:
    value: float
    spread: float  # 0 if it has none
    noisy: bool
    unit: str
    sources: tuple[Source, ...]
    higher_is_better: bool = False
    terms: tuple["Counterpart", ...] = ()  # of a ratio

    @property
    def marks(self) -> tuple[str, ...]:
        marks = [mark for source in self.sources for mark in source.entry.marks]
        return tuple(dict.fromkeys(marks + ["noisy"] * self.noisy))


# By a probe's `code`: the implementation and build that were taken for it.
Choices = dict[str, tuple[str, str]]


class Counterparts:
    """Knows only ranked figures of shipped code, and of one machine on each platform."""

    def __init__(self, analysis: Analysis) -> None:
        ours = _shipped([entry for entry in analysis.entries if entry.ranked])
        sites, kept = Counter(entry.site for entry in ours), set(ours)
        fullest = {site.platform: site for site, _ in reversed(sites.most_common())}
        categories = [
            replace(category, rows=[row for row in category.rows if row.entry in kept])
            for category in analysis.categories
            if category.site in fullest.values() and not category.masking
        ]
        categories.sort(key=lambda each: len(each.rows))  # of several methods, the commonest wins
        self.categories = {(c.site.platform, c.batch, c.operation): c for c in categories}
        self.whole = [each for each in analysis.categories if each.is_usual]

    def find(self, probe: Probe, choices: Choices) -> Counterpart | None:
        """Figures found with the same `choices` are of the same code, which the first one picks."""
        if probe.quantity == "place_among_finalists":
            places = (_place(each, probe) for each in self.whole)
            return next(filter(None, places), None)
        above = self._best(probe, choices)
        if above is None or probe.over is None:
            return above
        below = self._best(probe.amended(probe.over), choices)
        if below is None or below.value <= 0:
            return None
        value = above.value / below.value
        spread = (above.spread + value * below.spread) / below.value
        noisy, sources = above.noisy or below.noisy, above.sources + below.sources
        return Counterpart(value, spread, noisy, "", sources, terms=(above, below))

    def _best(self, probe: Probe, choices: Choices) -> Counterpart | None:
        primitive, _, name = probe.code.partition("/")
        found = [
            figure
            for (platform, batch, _), category in self.categories.items()
            if (platform, batch) == (probe.platform, probe.batch)
            for row in category.rows
            if row.entry.primitive == primitive and name in ("", row.entry.name)
            if probe.build in ("", row.entry.build)
            if choices.get(probe.code) in (None, _choice(row.entry))
            if (figure := _read(category, row, probe))
        ]
        if not found:
            return None
        best = (max if found[0].higher_is_better else min)(found, key=lambda figure: figure.value)
        choices[probe.code] = _choice(best.sources[0].entry)
        return best


def _shipped(entries: list[Entry]) -> list[Entry]:
    """Submissions often have our IDs, as with `ref`, so nothing counts of a run given folders."""
    folders = BUNDLED_IMPLEMENTATIONS.glob("crypto_*/*/*")
    identifiers = {folder.relative_to(BUNDLED_IMPLEMENTATIONS).as_posix() for folder in folders}
    return [
        entry
        for entry in entries
        if entry.implementation in identifiers and not entry.site.imported
        if entry.measured and not entry.measured.run.selection.get("paths")
    ]


def _choice(entry: Entry) -> tuple[str, str]:
    return entry.implementation, entry.build


def _read(category: Category, row: Row, probe: Probe) -> Counterpart | None:
    if probe.quantity == "relative_speed":
        return _relative_speed(category, row, probe)
    if probe.quantity in _FROM_CYCLES:
        return _from_cycles(category, row, probe)
    return _ranked(category, row, probe.quantity)


def _ranked(category: Category, row: Row, name: str) -> Counterpart | None:
    """By its metric, which fixes the unit; a key such as `throughput` does not."""
    quantity = next((q for q in category.quantities.values() if name == (q.metric or q.key)), None)
    if quantity is None or quantity.key not in row.amounts:
        return None
    value, spread, noisy, _ = row.amounts[quantity.key]
    sources = (Source(category, row.entry, quantity.method),)
    return Counterpart(value, spread, noisy, quantity.unit, sources, quantity.higher_is_better)


def _from_cycles(category: Category, row: Row, probe: Probe) -> Counterpart | None:
    cycles = _block(category, row, probe) if probe.block_bytes else _call(category, row, probe)
    if cycles is None or cycles.value <= 0:
        return None
    credited = probe.credited_bytes or probe.message_bytes
    kbps = 8000 * credited * probe.mhz / cycles.value
    match probe.quantity:
        case "cycles":
            value = cycles.value
        case "cycles_per_credited_byte":
            value = cycles.value / credited
        case "kbps":
            value = kbps
        case _:
            value = 1000 * probe.milliwatts / kbps
    return replace(
        cycles,
        value=value,
        spread=value * cycles.spread / cycles.value,
        unit=_FROM_CYCLES[probe.quantity],
        higher_is_better=probe.quantity == "kbps",
    )


def _block(category: Category, row: Row, probe: Probe) -> Counterpart | None:
    """The cycles of one more block of a long message."""
    slope, size = _ranked(category, row, "cycles_per_byte"), probe.block_bytes
    return replace(slope, value=slope.value * size, spread=slope.spread * size) if slope else None


def _call(category: Category, row: Row, probe: Probe) -> Counterpart | None:
    speed, measured = row.entry.speed, row.costs(category.function)
    message, ad = probe.message_bytes, probe.ad_bytes
    terms = [((message, ad), 1)]
    if ad and (message, ad) not in measured:
        # A run has AD only alone, or as long as the message: add what it costs there.
        terms = [((message, 0), 1), ((ad, ad), 1), ((ad, 0), -1)]
    if not speed or speed.metric != "cycles" or any(shape not in measured for shape, _ in terms):
        return None
    used = [measured[shape] for shape, _ in terms]
    return Counterpart(
        value=sum(sign * measured[shape].value for shape, sign in terms),
        spread=sum(cost.spread for cost in used),
        noisy=any(cost.noisy for cost in used),
        unit="cycles",
        sources=(Source(category, row.entry, speed.method),),
    )


def _relative_speed(category: Category, row: Row, probe: Probe) -> Counterpart | None:
    speeds, entry = relative_speeds(category), row.entry
    own = [place.row for place in (speeds.places if speeds else ()) if place.row.entry is entry]
    if not (speeds and own and entry.speed):
        return None
    key = f"{probe.function}_{probe.message_bytes}" if probe.function else "average"
    value, spread, noisy, _ = own[0].amounts[key]
    method = entry.speed.method
    sources = (Source(category, entry, method), Source(category, speeds.baseline.entry, method))
    return Counterpart(value, spread, noisy, "", sources, higher_is_better=True)


def _place(category: Category, probe: Probe) -> Counterpart | None:
    """By relative speed, of other people's code alone. Each near rival may move it by one."""
    if category.site.platform != probe.platform:
        return None
    rows = [
        replace(row, shown=bool(row.entry.judged.run.origin) and _is_finalist(row.entry))
        for row in category.rows
    ]
    speeds = relative_speeds(replace(category, rows=rows))
    places = speeds.places if speeds else []
    own = next((each for each in places if each.row.entry.primitive == probe.code), None)
    if own is None or own.row.entry.speed is None or len(places) < _FINALISTS:
        return None
    near = sum(abs(each.amount.value / own.amount.value - 1) <= probe.within for each in places)
    source = Source(category, own.row.entry, own.row.entry.speed.method)
    return Counterpart(own.rank, near - 1, noisy=False, unit=f"of {len(places)}", sources=(source,))


def _is_finalist(entry: Entry) -> bool:
    return entry.cipher.standing == Standing.FINALIST
