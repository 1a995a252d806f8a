"""How far a model's cycles are from those of a board that extends its platform."""

import statistics
from collections import defaultdict

from lwcbench.report.table import Cell, Column, Table
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.merging import Entry

_COLUMNS = [
    Column("board", "Board"),
    Column("model", "Model"),
    Column("builds", "Builds", numeric=True, decimals=0),
    Column("figures", "Figures", numeric=True, decimals=0),
    *(
        Column(key, title, "%", numeric=True, decimals=1)
        for key, title in (("bias", "Median"), ("median", "Median size"), ("worst", "Worst"))
    ),
    Column("worst_of", "Worst of"),
]
_NOTE = (
    "An error is the model's cycles less the board's, as a share of the board's, for one call of "
    "the same sources and compiler line."
)


def model_error_tables(analysis: Analysis) -> list[Table]:
    """One, or none if no board is there with its model."""
    errors: dict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    modelled = {(entry.site.platform, *_code(entry)): entry for entry in analysis.entries}
    for entry in analysis.entries:
        verdict = entry.measured_verdict
        for platform in (verdict and verdict.extends) or ():
            twin = modelled.get((platform, *_code(entry)))
            model = _cycles(twin, "model") if twin else {}
            for call, real in _cycles(entry, "board").items():
                if call in model and real:
                    error = 100 * (model[call] - real) / real
                    where = f"{entry.implementation} {entry.build}"
                    errors[entry.site.platform, platform].append((error, where))
    rows = []
    for pair, found in sorted(errors.items()):
        worst, where = max(found, key=lambda each: abs(each[0]))
        bias = statistics.median(error for error, _ in found)
        size = statistics.median(abs(error) for error, _ in found)
        builds = len({name for _, name in found})
        rows.append([Cell(each) for each in (*pair, builds, len(found), bias, size, worst, where)])
    title = "The models' error against the boards"
    return [Table("model-errors", title, _COLUMNS, rows, [_NOTE])] if rows else []


def _code(entry: Entry) -> tuple[str | None, ...]:
    verdict = entry.measured_verdict
    origin = (verdict.source_hash, verdict.flags) if verdict else ()
    return entry.implementation, entry.build, *origin


def _cycles(entry: Entry, method: str) -> dict[tuple[object, ...], float]:
    return {
        (each.function, each.message_bytes, each.ad_bytes): each.value
        for each in entry.figures
        if (each.metric, each.method) == ("cycles", method)
    }
