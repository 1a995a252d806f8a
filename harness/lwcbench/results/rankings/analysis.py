"""The whole analysis of some runs: what every kind of report is drawn from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import Run
from lwcbench.base.vocabulary import Length, Shape
from lwcbench.inputs.settings import suggest
from lwcbench.results.ciphers import plain
from lwcbench.results.rankings.absences import Absence, Absences
from lwcbench.results.rankings.beside import mark_other_conditions, with_published
from lwcbench.results.rankings.categories import Category, make_categories
from lwcbench.results.rankings.conventions import conventions
from lwcbench.results.rankings.loading import read_runs
from lwcbench.results.rankings.merging import Entry, merge
from lwcbench.results.rankings.quantities import Quantity, Row
from lwcbench.results.rankings.ranking import Level, Ranking, is_called, named, rank


@dataclass(frozen=True)
class View:
    """What a report shows of its runs, and what its ratios refer to."""

    only: Sequence[str] = ()  # globs on the ID, or what `Cipher.words` holds
    platforms: Sequence[str] = ()
    baselines: Sequence[str] = ()  # each replaces the default of its own operation
    lengths: Sequence[Shape] = ()  # to rank at, whether they were measured or not
    names: Mapping[str, str] = field(default_factory=dict)  # by primitive, or PRIMITIVE/NAME
    published: Sequence[Path] = ()  # files of results to rank beside the runs, or in their place


@dataclass(frozen=True, eq=False)
class Analysis:
    runs: list[Run]
    problems: list[str]  # with the files, which are named without their folders
    entries: list[Entry]  # those selected
    categories: list[Category]
    references: dict[Category, list[Row]]  # the baseline's rows
    _outside: dict[Category, list[Absence]] = field(default_factory=dict)

    def ranking(
        self,
        category: Category,
        quantity: Quantity,
        level: Level,
        limits: Mapping[str, float] | None = None,
    ) -> Ranking:
        return rank(category, quantity, level, self.references[category], limits)

    def headline(self, category: Category, level: Level) -> Ranking | None:
        return self.ranking(category, category.headline, level) if category.headline else None

    def outside(self, category: Category) -> list[Absence]:
        """The primitives that are in none of its rankings."""
        if category not in self._outside:
            self._outside[category] = self._absences.outside(category)
        return self._outside[category]

    def absent_from(self, ranking: Ranking) -> list[Absence]:
        return self._absences.of(ranking, self.outside(ranking.category))

    @cached_property
    def methods(self) -> set[str]:
        return {q.method for category in self.categories for q in category.quantities.values()}

    @cached_property
    def _absences(self) -> Absences:
        return Absences(self.entries)


def shapes_of(lengths: Iterable[Length]) -> list[Shape]:
    """To rank at, a plain number is a message with no AD."""
    return [each if isinstance(each, Shape) else Shape(each, 0) for each in lengths]


def analyse(files: Sequence[Path], view: View, warn: Warn) -> Analysis:
    problems = []

    def note(problem: str) -> None:
        warn(problem)
        file = next(file for file in (*files, *view.published) if problem.startswith(f"{file},"))
        problems.append(file.name + problem.removeprefix(str(file)))

    stored = read_runs(files, note)
    if view.published and (stored.runs or not files):
        stored = with_published(stored, view.published, view.platforms, note)
    if not stored.runs:
        raise UserError(f"no lwcbench records in {', '.join(map(str, files or view.published))}")
    entries = merge(stored)
    mark_other_conditions(entries)
    _rename(entries, view.names)
    shown = _selected(entries, view, warn)
    asked = _baselines(entries, view.baselines)
    categories = make_categories(entries, set(shown), view.lengths)
    # A baseline that was asked for is not swapped for the default where it is missing.
    defaults = conventions().baselines
    references = {
        each: named(each.rows, asked.get(each.operation) or defaults.get(each.operation, ()))
        for each in categories
    }
    return Analysis(stored.runs, sorted(problems), shown, categories, references)


def _rename(entries: list[Entry], names: Mapping[str, str]) -> None:
    chosen = {plain(old): new for old, new in names.items()}
    for entry in entries if chosen else ():
        cipher = entry.cipher
        name = chosen.get(plain(cipher.primitive)) or chosen.get(plain(cipher.name))
        entry.cipher = cipher._replace(name=name or cipher.name)
        entry.label = chosen.get(plain(f"{entry.primitive}/{entry.name}"), entry.name)


def _selected(entries: list[Entry], view: View, warn: Warn) -> list[Entry]:
    platforms = {entry.site.platform for entry in entries}
    for name in view.platforms:
        if name not in platforms:
            raise UserError(f"these runs hold nothing for {name}; {suggest(name, platforms)}")
    here = [e for e in entries if not view.platforms or e.site.platform in view.platforms]
    if not view.only:
        return here
    # Those of other platforms count, so that a cipher that is absent here is not a misspelling.
    samples = {entry.implementation: entry for entry in entries}.values()
    found: dict[str, set[str]] = {}
    for given in view.only:
        is_list = "," in given and not _matching(samples, given)
        for word in filter(None, map(str.strip, given.split(","))) if is_list else [given]:
            found[word] = _matching(samples, word)
    wanted = set().union(*found.values())
    shown = [entry for entry in here if entry.implementation in wanted]
    unknown = [word for word, matching in found.items() if not matching]
    if not shown:
        place = f" on {' or '.join(view.platforms)}" if wanted else ""
        hint = _hint(unknown, entries)
        raise UserError(f"nothing in these runs matches {' or '.join(view.only)}{place}{hint}")
    if unknown:
        warn(f"nothing in these runs matches {' or '.join(unknown)}{_hint(unknown, entries)}")
    return shown


def _matching(entries: Iterable[Entry], word: str) -> set[str]:
    return {
        entry.implementation
        for entry in entries
        if fnmatchcase(entry.implementation, word)
        or plain(word) in entry.cipher.words
        or is_called(entry, word)
    }


def _hint(unknown: list[str], entries: list[Entry]) -> str:
    if not (unknown and entries):
        return ""
    names = {plain(n): n for e in entries for n in (e.primitive, e.cipher.name, e.cipher.family)}
    if nearest := get_close_matches(plain(unknown[0]), names, n=1):
        return f"; did you mean {names[nearest[0]]}?"
    sample = entries[0]
    return f"; a name looks like {sample.cipher.family}, and an ID like {sample.implementation}"


def _baselines(entries: list[Entry], names: Sequence[str]) -> dict[str, list[str]]:
    """By operation."""
    ranked = [entry for entry in entries if entry.ranked]
    found: dict[str, list[str]] = {}
    for name in names:
        operations = {entry.operation for entry in ranked if is_called(entry, name)}
        if not operations:
            nearest = get_close_matches(name, {entry.primitive for entry in ranked}, n=1)
            hint = f"; did you mean {nearest[0]}?" if nearest else ""
            raise UserError(f"the baseline {name} is not ranked in these runs{hint}")
        for operation in operations:
            found.setdefault(operation, []).append(name)
    return found
