"""A table as every format sees it, and how its figures and names are spelt."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

# Mark: its symbol after a figure, and what it means.
MARKS = {
    "warn": ("!", "right, with a hazard"),
    "unsafe": ("!!", "right on ordinary input, but not safe to use"),
    "own vectors": ("*", "checked only against the vectors it came with"),
    "quick": ("q", "checked only at depth quick"),
    "constant time not checked": ("^", "its timing may depend on secrets"),
    "addresses not checked": ("^a", "its branches do not depend on secrets, but its addresses may"),
    "no overlap": ("o", "its output may not overlap an input, as CRYPTO_NOOVERLAP declares"),
    "leaks": ("L", "it is masked, but leaks at the first order in a simulation"),
    "other conditions": ("p", "published with another compiler, platform or model than the rest"),
    "noisy": ("~", "timed while the machine was disturbed"),
    "estimate": ("est.", "not measured at this length, but worked out from those that were"),
    "timing not met": ("?", "the design missed its clock constraint"),
}
METHODS = {
    "counter": "the processor's cycle counter",
    "calibrated": "time-stamp ticks, scaled to core cycles",
    "ticks": "fixed-rate ticks, not scaled to core cycles",
    "clock": "the system clock",
    "board": "the chip's own counter, on a real board",
    "model": "a model of the core, fed with the emulated instructions; not real silicon",
    "simulation": "clock cycles counted in simulation",
    "exact": "counted exactly",
    "synthesized": "after synthesis, before placing and routing",
    "routed": "after placing and routing",
    "estimate": "a frequency worked out without routing, or not met after it; modelled power",
}
NOTHING = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"
_MOST_ABSENT = 30
_LONGEST_REASON = 300
# By whether a figure is noisy, and whether it is estimated.
_FIGURE_MARKS: dict[tuple[bool, bool], tuple[str, ...]] = {
    (False, False): (),
    (True, False): ("noisy",),
    (False, True): ("estimate",),
    (True, True): ("noisy", "estimate"),
}


class Column(NamedTuple):
    key: str
    title: str
    unit: str = ""
    method: str = ""
    numeric: bool = False
    decimals: int | None = None  # by default, three or four digits in all
    prose: bool = False  # long text, to be wrapped
    group: str = ""  # a heading that it shares with its neighbours
    beneath: bool = False  # in print it goes under the row's name, to save a column
    late: bool = False  # for programs it comes last, so that older columns keep their places

    @property
    def detail(self) -> str:
        return ", ".join(filter(None, (self.unit, self.method)))

    @property
    def heading(self) -> str:
        title = ", ".join(filter(None, (self.group, self.title)))
        return printable(f"{title} ({self.detail})" if self.detail else title)


class Cell(NamedTuple):
    value: str | float | None
    spread: float | None = None
    marks: tuple[str, ...] = ()
    label: str | None = None  # for people, where `value` is for programs
    link: str = ""  # from the top of the report
    tone: str = ""  # a class of the style sheet
    hint: str = ""
    rank: int | None = None  # shown after the figure


# A table is put together from these: a column with its cells.
Strip = tuple[Column, list[Cell]]


@dataclass(eq=False)
class Table:
    name: str  # of its files
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)
    conditions: Sequence[str] = ()  # how the figures were got: in print, the caption
    absent: Sequence[tuple[list[str], str]] = ()  # who is not in it, and why
    details: Sequence[Strip] = ()  # for programs, what a cell or a note tells people
    printed: Collection[str] = ()  # the columns for a paper, if not all
    spare: Sequence[str] = ()  # those of them that give way to fit one column, the last first
    name_column: int = 0  # up to here, the columns say which row it is

    @cached_property
    def texts(self) -> list[list[str]]:
        return [list(map(text_of, row, self.columns)) for row in self.rows]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each shared heading, with the number of columns under it."""
        return [(name, len(list(own))) for name, own in groupby(c.group for c in self.columns)]

    @cached_property
    def marks(self) -> set[str]:
        return {mark for row in self.rows for cell in row for mark in cell.marks}

    @cached_property
    def footnotes(self) -> list[str]:
        parts = (*self.notes, " ".join(self.conditions), *absence_notes(self.absent))
        return [printable(note) for note in (*parts, legend(self.marks)) if note]


def table_of(
    name: str, title: str, strips: Sequence[Strip], notes: Iterable[str] = (), **more: Any
) -> Table:
    rows = list(map(list, zip(*(cells for _, cells in strips), strict=True)))
    columns = [column for column, _ in strips]
    return Table(name, title, columns, rows, list(filter(None, notes)), **more)


def absence_notes(absent: Sequence[tuple[list[str], str]], most: int = _MOST_ABSENT) -> list[str]:
    """A sentence for each reason, up to `most` of them with `most` names each."""
    notes = [
        f"Not shown: {listing(names, most)} ({shortened(reason).rstrip('.')})."
        for names, reason in absent[:most]
    ]
    if rest := [name for names, _ in absent[most:] for name in names]:
        notes.append(f"Not shown, for reasons that the report gives: {listing(rest, most)}.")
    return notes


def listing(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def shortened(text: str) -> str:
    """A compiler's error line can be longer than a page."""
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + "..."


def figure(value: float, spread: float = 0, noisy: bool = False, estimated: bool = False) -> Cell:
    return Cell(value, spread if spread > 0 else None, _FIGURE_MARKS[noisy, estimated])


def text_of(cell: Cell, column: Column) -> str:
    value = cell.value if cell.label is None else cell.label
    if value is None:
        return NOTHING
    if isinstance(value, str):
        text = printable(value)
    else:
        text = number(value, column.decimals)
        if cell.spread:
            places = len(text.partition(".")[2])
            if round(cell.spread, places):
                text += f" ±{cell.spread:,.{places}f}"
    if cell.rank:
        text += f" ({cell.rank})"
    return f"{text} {symbols(cell.marks)}" if cell.marks else text


@lru_cache(maxsize=1 << 16, typed=True)
def number(value: float, decimals: int | None = None) -> str:
    size = abs(value)
    if 0 < size < 0.1 and decimals != 0:
        decimals = min(2 - math.floor(math.log10(size)), 12)
    elif decimals is None:
        is_whole = isinstance(value, int) or size >= 1000
        decimals = 0 if is_whole else 1 if size >= 10 else 2 if size >= 1 else 3
    return f"{value:z,.{decimals}f}"


def symbols(marks: Iterable[str]) -> str:
    return " ".join(MARKS[mark][0] for mark in marks)


def short_legend(marks: set[str]) -> str:
    return "; ".join(f"{symbol} {name}" for name, (symbol, _) in MARKS.items() if name in marks)


def legend(marks: set[str]) -> str:
    used = (f"{symbol} {name}: {text}." for name, (symbol, text) in MARKS.items() if name in marks)
    return " ".join(used)


def printable(text: str) -> str:
    """Line breaks, escape sequences and direction marks are shown, not obeyed."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def slug(text: str) -> str:
    """Safe as a file name, in a link and in LaTeX."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:80].strip("-")
