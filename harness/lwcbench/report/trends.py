"""How each job's main figures have moved over the last nightlies: a plot for each platform."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lwcbench.base.records import JobKey
from lwcbench.operations import FORWARD_NAMES
from lwcbench.report.drawing.canvas import Canvas
from lwcbench.report.drawing.scales import Scale, round_values
from lwcbench.report.palette import OTHER, STYLES
from lwcbench.report.plot_files import Plot
from lwcbench.report.table import number, slug
from lwcbench.results.regressions.nights import FigureKey, JobRecords, Night

_NAMED = 7
_MOST_DATES = 5
_SMALLEST_SPAN = 6  # per cent to either side, so that jitter looks as small as it is
_SIZES = {"code_bytes": "code size", "luts": "LUTs", "gate_equivalents": "gate equivalents"}
_TITLES = {"cycles": "cycles for the longest message", "fmax_mhz": "frequency", **_SIZES}


class _Line(NamedTuple):
    job: JobKey
    latest: float
    points: list[tuple[int, float]]  # the night, and per cent more than on its first

    @property
    def reach(self) -> float:
        return max(abs(percent) for _, percent in self.points)


def trend_plots(nights: Sequence[Night]) -> list[Plot]:
    """`nights` is oldest first."""
    lines: dict[tuple[str, str], list[_Line]] = defaultdict(list)
    for job, records in sorted(nights[-1].jobs.items()):
        for figure in _main_figures(records):
            if line := _line(job, figure, nights):
                lines[job[1], figure.metric].append(line)
    plots = []
    for index, ((platform, metric), group) in enumerate(sorted(lines.items())):
        title = f"{platform}: {_TITLES[metric]}"
        canvas = Canvas(title)
        _draw(canvas, group, nights)
        note = f"{title}. Those that moved most are named, with their latest figure."
        name = f"trend-{index}-{slug(f'{platform} {metric}')}"
        plots.append(Plot(name, title, canvas.picture(), note))
    return plots


def _main_figures(records: JobRecords) -> Iterator[FigureKey]:
    figures = [*records.exact, *records.timings]
    calls = [
        each
        for each in figures
        if each.metric == "cycles" and each.function in FORWARD_NAMES
        if not each.ad_bytes and each.key != "reused"
    ]
    if calls:
        yield max(calls, key=lambda each: (each.batch or 0, each.message_bytes or 0))
    yield from (e for e in figures if e.metric in (*_SIZES, "fmax_mhz") and e.function is None)


def _line(job: JobKey, figure: FigureKey, nights: Sequence[Night]) -> _Line | None:
    values = {}
    for index, records in enumerate(night.jobs.get(job) for night in nights):
        if records and figure in records.exact:
            values[index] = records.exact[figure]
        elif records and figure in records.timings:
            values[index] = records.timings[figure].value
    if not (first := values[min(values)]):
        return None
    points = [(index, 100 * (value / first - 1)) for index, value in values.items()]
    return _Line(job, values[max(values)], points)


def _draw(canvas: Canvas, lines: list[_Line], nights: Sequence[Night]) -> None:
    lines = sorted(lines, key=lambda line: -line.reach)
    percents = [percent for line in lines for _, percent in line.points]
    low, high = (1.1 * end([*percents, -_SMALLEST_SPAN, _SMALLEST_SPAN]) for end in (min, max))
    step = round_values((high - low) / 6, (high - low) / 2)[0]
    levels = (step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1))
    dated = range(len(nights) - 1, -1, -math.ceil(len(nights) / _MOST_DATES))[::-1]
    axes = canvas.axes(
        Scale(
            -0.5, len(nights) - 0.5, [(n, nights[n].run.started[5:10]) for n in dated], "Month-day"
        ),
        Scale(low, high, [(level, f"{level:zg}%") for level in levels], "Against its first night"),
        height=90,
    )
    # Most jobs have not moved, and their lines lie on each other.
    for points in dict.fromkeys(tuple(line.points) for line in lines[_NAMED:]):
        canvas.line([axes.at(*point) for point in points], OTHER.colour, 0.4)
    named = list(zip(lines[:_NAMED], STYLES, strict=False))
    for line, style in named:
        placed = [axes.at(*point) for point in line.points]
        canvas.line(placed, style.colour, 0.9)
        for point in placed:
            canvas.marker(point, style, 1.6)
    canvas.key(
        (style, f"{line.job[0].partition('/')[2]} {line.job[2]}: {number(line.latest)}")
        for line, style in named
    )
