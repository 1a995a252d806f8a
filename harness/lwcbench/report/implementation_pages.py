"""What an implementation's page shows: its builds at each site, with every figure."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple, get_args

from lwcbench.base.records import Branches, FunctionName, Metric, Omission, Run
from lwcbench.report.conditions import called_by
from lwcbench.report.links import whereabouts
from lwcbench.report.strips import EMPTY
from lwcbench.report.table import METHODS, Cell, Column, Table, figure
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import site_titles
from lwcbench.results.rankings.conventions import stated_error
from lwcbench.results.rankings.loading import StoredFigure
from lwcbench.results.rankings.merging import Entry
from lwcbench.results.rankings.quantities import unit_of
from lwcbench.results.rankings.speed import SPEED_METRICS, Speed, slope_of
from lwcbench.results.verdicts import longest_input, shape_of, share_of

# Metric: its title and unit.
_METRICS = {
    "code_bytes": ("Code", "bytes"),
    "library_bytes": ("Library routines", "bytes"),
    "static_ram_bytes": ("Static RAM", "bytes"),
    "stack_bytes": ("Stack", "bytes"),
    "heap_bytes": ("Heap", "bytes"),
    "luts": ("LUTs", "count"),
    "ffs": ("Flip-flops", "count"),
    "slices": ("Slices", "count"),
    "brams": ("Block RAMs", "count"),
    "dsps": ("DSPs", "count"),
    "gate_equivalents": ("Area", "GE"),
    "fmax_mhz": ("Frequency", "MHz"),
    "power_mw": ("Power", "mW"),
    "energy_pj": ("Energy", "pJ"),
}
_OF_MASKS = {"random_bytes": "random bytes", "generator_cycles": "cycles of the generator"}
_ORDER = {name: n for n, name in enumerate(("", *get_args(FunctionName), *get_args(Metric)))}

# The cells of a table: by what tells its rows apart, then by column.
_Grid = dict[tuple[Any, ...], dict[Column, Cell]]


class Fact(NamedTuple):
    label: str
    text: str
    is_code: bool = False


class Section(NamedTuple):
    """One site."""

    title: str
    entries: list[Entry]


class ImplementationPage(NamedTuple):
    sections: list[Section]
    runs: list[Run]

    @property
    def first(self) -> Entry:
        return self.sections[0].entries[0]

    @property
    def methods(self) -> set[str]:
        entries = (entry for section in self.sections for entry in section.entries)
        return {figures[0].method for entry in entries for figures in entry.by_metric.values()}


def implementation_pages(analysis: Analysis) -> Iterator[ImplementationPage]:
    titles = site_titles({entry.site for entry in analysis.entries})
    grouped = defaultdict(list)
    for entry in analysis.entries:
        grouped[entry.implementation].append(entry)
    for entries in grouped.values():
        by_site = groupby(entries, lambda entry: entry.site)
        jobs = (job for entry in entries for job in (entry.judged, entry.measured) if job)
        runs = {job.run.id: job.run for job in jobs}
        yield ImplementationPage(
            [Section(titles[site], list(builds)) for site, builds in by_site],
            [runs[name] for name in sorted(runs)],
        )


def facts_of(entry: Entry) -> list[Fact]:
    """How one build was made, and how to get it again."""
    verdict, job = entry.verdict, entry.judged
    facts = [Fact("Not measured", text) for text in _gaps(entry.gaps)]
    if frequencies := entry.by_metric.get("fmax_mhz"):
        facts.append(Fact("Frequency", _how_clocked(frequencies[0], entry.site.platform)))
    if verdict:
        libraries = ", ".join(called_by(entry))
        parameters = ", ".join(f"{k} = {v}" for k, v in (verdict.parameters or {}).items())
        facts += [
            Fact("Longest input", longest_input(verdict)),
            *_branch_facts(verdict.branches),
            Fact("Shares", ", ".join(f"{k}: {n}" for k, n in (verdict.shares or {}).items())),
            Fact("Part", verdict.part or ""),
            Fact("Parameters", parameters or "its defaults" * (verdict.parameters == {})),
            Fact("Shared libraries", libraries and f"{libraries}, so its size is not ranked"),
            Fact("Compiler line", verdict.flags or "", is_code=True),
            Fact("Tools", "; ".join(f"{k}: {v}" for k, v in (verdict.tools or {}).items())),
            Fact("Log", verdict.log or "", is_code=True),
        ]
    facts += [
        Fact("Source hash", job.source_hash, is_code=True),
        Fact("To repeat", (verdict and verdict.repeat) or job.run.command, is_code=True),
        Fact(*whereabouts(entry), is_code=True),
    ]
    return [fact for fact in facts if fact.text]


def _branch_facts(branches: Branches | None) -> Iterator[Fact]:
    if branches:
        yield Fact("Branches", share_of(branches))
        yield Fact("Lines that no case ran", "; ".join(branches.lines_not_run), is_code=True)
        yield Fact("Lines that ran in part", "; ".join(branches.lines_partly_run), is_code=True)


def coverage_of(entry: Entry) -> tuple[str, Table] | None:
    """In a sentence, and in full."""
    if not (entry.verdict and (coverage := entry.verdict.coverage)):
        return None
    ran, planned = (sum(getattr(each, name) for each in coverage) for name in ("ran", "planned"))
    unmade = dict.fromkeys(each.check for each in coverage if not each.ran)
    sentence = f"{ran:,} of {planned:,} cases" + f"; not made: {', '.join(unmade)}" * bool(unmade)
    columns = [Column("check", "Check"), Column("ran", "Ran", numeric=True)]
    columns += [Column("planned", "Planned", numeric=True)]
    columns += [Column("longest", "Longest input", "bytes", numeric=True)]
    columns += [Column("why", "Why fewer", prose=True)]
    rows = [
        [
            Cell(each.check + f" ({each.file})" * bool(each.file)),
            Cell(each.ran),
            Cell(each.planned),
            Cell(each.longest_bytes) if each.longest_bytes else EMPTY,
            Cell(each.reason or ""),
        ]
        for each in coverage
    ]
    return sentence, Table("", "Coverage", columns, rows)


def _gaps(gaps: list[Omission]) -> Iterator[str]:
    lengths: dict[tuple[str, str], list[str]] = defaultdict(list)
    for gap in gaps:
        has_length = gap.message_bytes is not None or gap.ad_bytes is not None
        lengths[gap.metric, gap.reason] += [str(shape_of(gap))] * has_length
    for (metric, reason), own in lengths.items():
        where = f" at {', '.join(own)} bytes" * bool(own)
        yield f"{_title_and_unit(metric)[0]}{where}: {reason}"


def _how_clocked(frequency: StoredFigure, platform: str) -> str:
    words = [f"{frequency.value:,.1f} MHz, {frequency.method}: {METHODS[frequency.method]}."]
    if frequency.met is not None:
        words.append(f"The clock constraint was {'met' if frequency.met else 'missed'}.")
    return " ".join([*words, stated_error(frequency.method, platform)]).rstrip()


def _title_and_unit(metric: str) -> tuple[str, str]:
    return _METRICS.get(metric) or (metric.replace("_", " ").capitalize(), "")


def figure_tables(entries: list[Entry]) -> tuple[list[Table], Table | None]:
    """Those to show, and that of every call."""
    sizes: _Grid = defaultdict(dict)
    lines: _Grid = defaultdict(dict)
    calls: _Grid = defaultdict(dict)
    for entry in entries:
        build = entry.build
        columns: dict[tuple[str, str], Column] = {}
        for each in entry.figures:
            metric, method, value = each[:3]
            cell = figure(int(value) if value.is_integer() else value, each.spread or 0, each.noisy)
            if metric not in (*SPEED_METRICS, *_OF_MASKS):
                marks = (*cell.marks, *["timing not met"] * (each.met is False))
                sizes[_size(each)][Column(build, build, numeric=True)] = cell._replace(marks=marks)
                continue
            if (metric, method) not in columns:
                places = None if metric == "nanoseconds" else 0
                unit = _OF_MASKS.get(metric) or unit_of(metric)
                columns[metric, method] = Column(build, build, unit, method, True, places)
            call = _call(each.batch or 1, each.function or "", each.key or "")
            calls[*call, each.message_bytes or 0, each.ad_bytes or 0][columns[metric, method]] = (
                cell
            )
        if entry.speed:
            _add_slopes(lines, build, entry.speed)
    tables = [
        _table("Size and resources", ["Figure", "Unit", "Method"], sizes),
        _table("Long inputs", ["Function", "Input", "Between (bytes)"], lines),
    ]
    each_call = _table("Every call", ["Function", "Message (bytes)", "AD (bytes)"], calls)
    return list(filter(None, tables)), each_call


def _size(stored: StoredFigure) -> tuple[int, str, str, str]:
    name, unit = _title_and_unit(stored.metric)
    lengths = f"{stored.message_bytes}+{stored.ad_bytes or 0} B" * (
        stored.message_bytes is not None
    )
    call = ", ".join(filter(None, (stored.function, lengths)))
    how = stored.method + f", confidence {stored.confidence}" * bool(stored.confidence)
    return _ORDER[stored.metric], name + f" ({call})" * bool(call), unit, how


def _add_slopes(lines: _Grid, build: str, speed: Speed) -> None:
    unit = unit_of(speed.metric)
    per_byte = Column(build, build, f"{unit}/B", speed.method, True)
    setup = Column(build, f"{build} set-up", unit, speed.method, True, 0)
    for call, costs in speed.calls.items():
        for growing in ("message", "AD", "both"):
            if slope := slope_of(costs, growing):
                row = lines[*_call(*call), growing, slope.between]
                row[per_byte], row[setup] = figure(*slope.per_byte), figure(*slope.setup)


def _call(batch: int, function: str, key: str) -> tuple[int, str]:
    name = function or "round trip"
    return _ORDER[function], name + f", {key} key" * bool(key) + f", batch of {batch}" * (batch > 1)


def _table(title: str, heads: list[str], grid: _Grid) -> Table | None:
    """The first part of a row's key only orders it."""
    if not grid:
        return None
    keys = sorted(grid)
    columns = sorted({column for row in grid.values() for column in row}, key=lambda c: c[:4])
    leading = [
        Column(head, head, numeric=isinstance(sample, int))
        for head, sample in zip(heads, keys[0][1:], strict=True)
    ]
    rows = [[*map(Cell, key[1:]), *(grid[key].get(c, EMPTY) for c in columns)] for key in keys]
    return Table("", title, leading + columns, rows)
