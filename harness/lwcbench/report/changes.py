"""Changes as tables for people: one row stands for many that tell the same story."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lwcbench.base.records import ABSENT, Change
from lwcbench.report.table import Cell, Column, Table, number

_MOST_JOBS_NAMED = 5  # of those on one platform whose verdicts changed alike
_LONGEST_REASON = 200
_OF_VERDICTS = {"status": "verdict", "depth": "depth of the checks", "leakage": "leakage"}
_COLUMNS = [
    Column("implementation", "Implementation"),
    Column("platform", "Platform"),
    Column("build", "Build"),
    Column("what", "What", prose=True),
    Column("before", "Before", numeric=True),
    Column("after", "After", numeric=True),
    Column("change", "Change", numeric=True),
    Column("differs", "What differs", prose=True),
]


def change_tables(changes: Sequence[Change]) -> list[Table]:
    """Those that have rows, the regressions first."""
    parts = {
        "Regressions": [each for each in changes if each.regression],
        "Improvements and additions": [each for each in changes if not each.regression],
    }
    return [
        Table("", title, _COLUMNS, [*_verdict_rows(part), *_figure_rows(part)])
        for title, part in parts.items()
        if part
    ]


def sentences(changes: Iterable[Change]) -> list[str]:
    """A line for each row."""
    lines = []
    for row in (row for table in change_tables(list(changes)) for row in table.texts):
        implementation, platform, build, what, before, after, share, differs = row
        step = f"{before} to {after}" + (f" ({share})" if share else "")
        lines.append(f"{implementation}  {platform} {build}: {what}: {step}. Differs: {differs}")
    return lines


def headline(changes: Sequence[Change], *, is_first: bool = False) -> str:
    worse = {each.job for each in changes if each.regression}
    better = {each.job for each in changes if not each.regression}
    counts = [(len(worse), "regressed"), (len(better), "improved or new")]
    parts = [f"{count} job{'s' * (count > 1)} {how}" for count, how in counts if count]
    return ", ".join(parts) or (
        "nothing to compare with yet" if is_first else "nothing has changed"
    )


def _verdict_rows(changes: Sequence[Change]) -> Iterator[list[Cell]]:
    groups = defaultdict(list)
    for each in changes:
        if each.metric in _OF_VERDICTS:
            groups[each.platform, each.metric, each.before, each.after, each.detail].append(each)
    for group in groups.values():
        is_crowd = len(group) > _MOST_JOBS_NAMED
        for first in group[:1] if is_crowd else group:
            reason = _reason(first)
            others = f" and {len(group) - 1} more jobs" if is_crowd else ""
            yield _row(first, first.implementation + others, _OF_VERDICTS[first.metric] + reason)


def _figure_rows(changes: Sequence[Change]) -> Iterator[list[Cell]]:
    groups = defaultdict(list)
    for each in changes:
        if each.metric not in _OF_VERDICTS:
            groups[each.job, each.metric].append(each)
    largest = [(max(group, key=_size), len(group) - 1) for group in groups.values()]
    for first, others in sorted(largest, key=lambda pair: -_size(pair[0])):
        what = first.metric + _call(first) + (f", and {others} more" if others else "")
        yield _row(first, first.implementation, what + _reason(first))


def _reason(change: Change) -> str:
    return f" ({change.reason[:_LONGEST_REASON]})" if change.reason else ""


def _call(change: Change) -> str:
    if change.function is None:
        return ""
    ad = f" and {change.ad_bytes} of AD" if change.ad_bytes else ""
    batch = f", {change.batch} at once" if change.batch else ""
    key = f", {change.key} key" if change.key else ""
    return f" to {change.function} {change.message_bytes} bytes{ad}{batch}{key}"


def _share(change: Change) -> float | None:
    if isinstance(change.before, str) or isinstance(change.after, str) or not change.before:
        return None
    return change.after / change.before - 1


def percentage(share: float) -> str:
    return f"{'+' * (share > 0)}{number(round(100 * share, 9))} %"


def _size(change: Change) -> float:
    share = _share(change)
    return float("inf") if share is None else abs(share)


def _row(change: Change, who: str, what: str) -> list[Cell]:
    share = _share(change)
    percent = "" if share is None else percentage(share)
    unknown = "there is no earlier run" if change.before == ABSENT else "nothing that is recorded"
    texts = (who, change.platform, change.build, what)
    unknown = "the depth" if change.metric == "depth" else unknown
    values = (change.before, change.after, percent, change.detail or unknown)
    return [Cell(value) for value in (*texts, *values)]
