"""Groups entries into categories: the sets within which figures may be compared."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from lwcbench.base.records import FunctionName
from lwcbench.base.vocabulary import Shape
from lwcbench.operations import APIS, api_named
from lwcbench.results.rankings.hardware_quantities import add_hardware
from lwcbench.results.rankings.memory_quantities import add_memory
from lwcbench.results.rankings.merging import HARDWARE_METRICS, Entry, Site
from lwcbench.results.rankings.quantities import Quantity, Row, Sheet, featured_lengths
from lwcbench.results.rankings.speed_quantities import add_speed, gap_for
from lwcbench.results.verdicts import TOO_BIG

_OPERATION_TITLES = {operation.value: api.title for operation, api in APIS.items()}
_MOST_LEFT_OUT = 0.25  # of the contestants, by the length that stands for a category


@dataclass(frozen=True, eq=False)
class Category:
    """One site and operation, with one method for each figure."""

    site: Site
    operation: str
    batch: int  # messages in a call; figures are for one of them
    is_hardware: bool
    quantities: dict[str, Quantity]
    rows: list[Row]  # ranked or not, shown or not
    place: str = ""  # the platform, and whatever tells this category from others on it
    masking: str = ""  # the kind of masked code that it is for

    @property
    def is_usual(self) -> bool:
        return self.batch == 1 and not self.masking

    @property
    def function(self) -> FunctionName:
        return api_named(self.operation).forward.name

    @property
    def title(self) -> str:
        return f"{self.place}, {operation_title(self.operation)}"

    @cached_property
    def contestants(self) -> list[Row]:
        return [row for row in self.rows if row.entry.ranked and row.shown]

    @cached_property
    def criteria(self) -> dict[str, Quantity]:
        """What its contestants can be ranked by."""
        present = {key for row in self.contestants for key in row.amounts}
        return {
            key: each for key, each in self.quantities.items() if each.metric and key in present
        }

    @cached_property
    def headline(self) -> Quantity | None:
        """The one criterion that stands for the category in overviews."""
        length = self.longest_fitting(self.criteria.values())
        lengths = [length.key] if length else []
        wanted = ["throughput-per-area", "area", "round-trip", *lengths, *self.criteria]
        return next((self.criteria[key] for key in wanted if key in self.criteria), None)

    def longest_fitting(self, quantities: Iterable[Quantity]) -> Quantity | None:
        """On a small part, the longest message would leave out much of the best code."""
        longest_first = featured_lengths(quantities)[::-1]
        return next(chain(filter(self._fits_most, longest_first), longest_first), None)

    def _fits_most(self, length: Quantity) -> bool:
        lacking = (row for row in self.contestants if length.key not in row.amounts)
        gaps = (length.shape and gap_for(row, self.function, length.shape) for row in lacking)
        too_big = sum(bool(gap and TOO_BIG.search(gap.reason)) for gap in gaps)
        return too_big <= _MOST_LEFT_OUT * len(self.contestants)

    @property
    def short_packet(self) -> Quantity | None:
        """The criterion that is shown beside the headline."""
        lengths = featured_lengths(self.criteria.values())
        return lengths[0] if lengths and lengths[0] is not self.headline else None

    def per_byte(self, quantity: Quantity) -> Quantity:
        """The cost of a message as a cost per byte; any other quantity as it is."""
        return self.quantities.get(f"{quantity.key}_per_byte", quantity)


def operation_title(operation: str) -> str:
    return _OPERATION_TITLES.get(operation, operation)


def make_categories(
    entries: list[Entry], shown: set[Entry], lengths: Collection[Shape]
) -> list[Category]:
    """Those with figures come first: software, cores, and then what was imported."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.site, entry.operation, entry.masking].append(entry)
    titles = site_titles({entry.site for entry in shown})
    categories = []
    order = list(_OPERATION_TITLES)
    for key in sorted(groups, key=lambda k: (k[0], [*order, k[1]].index(k[1]), k[1:])):
        for variant, members in _by_methods(groups[key]):
            if shown.isdisjoint(members):
                continue
            for category in _categories_of(members, shown, lengths):
                batch = f"batches of {category.batch}" if category.batch > 1 else ""
                place = ", ".join(filter(None, (titles[category.site], key[2], variant, batch)))
                if any(row.shown for row in category.rows):
                    categories.append(replace(category, place=place, masking=key[2]))
    return sorted(
        categories, key=lambda each: (not each.criteria, each.site.imported, each.is_hardware)
    )


def site_titles(sites: set[Site]) -> dict[Site, str]:
    """Each site's platform, with its machine if there is more than one."""
    machines = Counter((site.imported, site.platform) for site in sites)
    return {
        site: site.platform
        + (f" on {site.machine}" if machines[site.imported, site.platform] > 1 else "")
        + (" (imported)" if site.imported else "")
        for site in sites
    }


def _by_methods(entries: list[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Entries whose figures were got alike, with what tells them from the others."""
    methods = [_methods(entry) for entry in entries]
    counts = [Counter(sorted(filter(None, column))) for column in zip(*methods, strict=True)]
    # An entry that lacks a figure goes with the majority.
    usual = [count.most_common(1)[0][0] if count else "" for count in counts]
    alike = defaultdict(list)
    for entry, own in zip(entries, methods, strict=True):
        told = zip(own, usual, counts, strict=True)
        alike[", ".join(mine or most for mine, most, count in told if len(count) > 1)].append(entry)
    return iter(sorted(alike.items()))


def _methods(entry: Entry) -> list[str]:
    """How each of its figures was got that can be got in several ways."""
    sizes = (entry.by_metric.get(metric) for metric in HARDWARE_METRICS)
    firsts = (entry.speed, *(figures[0] if figures else None for figures in sizes))
    return [f"{each.metric} {each.method}" if each else "" for each in firsts]


def _categories_of(
    entries: list[Entry], shown: set[Entry], lengths: Collection[Shape]
) -> Iterator[Category]:
    site, operation = entries[0].site, entries[0].operation
    is_hardware = any(entry.is_core for entry in entries)
    batches = {entry: {1, *(entry.speed.batches if entry.speed else ())} for entry in entries}
    for batch in sorted(set().union(*batches.values())):
        sheet = Sheet([Row(e, batch, e in shown) for e in entries if batch in batches[e]])
        add_speed(sheet, api_named(operation), lengths)
        if is_hardware:
            add_hardware(sheet)
        elif batch == 1:
            add_memory(sheet)
        yield Category(site, operation, batch, is_hardware, sheet.quantities, sheet.rows)
