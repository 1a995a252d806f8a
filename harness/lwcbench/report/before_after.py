"""Two runs side by side: a table for each job, or one for all where they are many."""

from collections.abc import Iterator, Mapping, Sequence

from lwcbench.base.records import Change, JobKey
from lwcbench.base.vocabulary import Shape
from lwcbench.operations import FORWARD_NAMES
from lwcbench.report.changes import change_tables, percentage
from lwcbench.report.strips import EMPTY
from lwcbench.report.table import Cell, Column, Table, figure
from lwcbench.results.regressions.causes import Setting, differences
from lwcbench.results.regressions.changes import is_worse_figure
from lwcbench.results.regressions.nights import FigureKey, JobRecords, Night, Timing
from lwcbench.results.regressions.timings import Band
from lwcbench.results.verdicts import depth_of

MOST_JOBS = 8  # that get a table each
_COLUMNS = [
    Column("figure", "Figure"),
    Column("before", "Before", numeric=True),
    Column("after", "After", numeric=True),
    Column("change", "Change", numeric=True),
    Column("judgement", ""),
]


def comparison_tables(before: Night, after: Night, changes: Sequence[Change]) -> list[Table]:
    common = sorted(before.jobs.keys() & after.jobs.keys())
    changed = {change.job for change in changes}
    jobs = common if len(common) <= MOST_JOBS else [job for job in common if job in changed]
    jobs = jobs if len(jobs) <= MOST_JOBS else []
    tables = [job_table(job, [before], after) for job in jobs]
    others = change_tables([change for change in changes if change.job not in jobs])
    return tables + list(map(_narrowed, others))


def has_changed(job: JobKey, earlier: Sequence[Night], night: Night) -> bool:
    """Beyond the noise of timings. `earlier` is as for `job_table`."""
    then, now = earlier[0].jobs[job], night.jobs[job]
    old, new = _figures(earlier[-1].jobs[job]), _figures(now)
    calls = {key for key in new if key.message_bytes is not None}
    # Code that was edited and then measured at other lengths is not known to be as it was.
    if calls and calls.isdisjoint(old) and then.verdict.source_hash != now.verdict.source_hash:
        return True
    return (
        (then.verdict.status, depth_of(then.verdict)) != (now.verdict.status, depth_of(now.verdict))
        or any(key not in new and now.gap_at(key) for key in old)
        or any(_side(old[key], new[key], key) for key in old.keys() & new.keys())
    )


def job_table(job: JobKey, earlier: Sequence[Night], night: Night) -> Table:
    """The verdict is set against the first of `earlier`, and the figures against the last."""
    last, measured, now = earlier[0].jobs[job], earlier[-1].jobs[job], night.jobs[job]
    old, new = _figures(measured), _figures(now)
    moved = [key for key in old if key in new and _side(old[key], new[key], key)]
    shown = _main_figures(new or old)
    # Whatever else has moved is stood for by the figure of its metric that moved most.
    for key in sorted(moved, key=lambda key: -abs(new[key].value / (old[key].value or 1) - 1)):
        if not any(each.metric == key.metric and each in moved for each in shown):
            shown.append(key)
    shown += {
        key.metric: key for key in old if all(key.metric != k.metric for k in (*new, *shown))
    }.values()

    rows = [[Cell("verdict"), _verdict(last, now), _verdict(now, last), Cell(""), Cell("")]]
    rows += [_row(key, old.get(key), new.get(key), now) for key in shown]
    differing = differences(Setting(earlier[0].run, last.verdict), Setting(night.run, now.verdict))
    others = len(set(moved) - set(shown))
    notes = [
        f"Differs: {'; '.join(differing.values())}." if differing else "",
        f"Other figures that moved: {others}." if others else "",
        f"The earlier figures are of run {earlier[-1].run.id}." if earlier[1:] else "",
    ]
    title = f"{job[0]}  {job[1]} {job[2]}: since run {earlier[0].run.id}"
    return Table("", title, _COLUMNS, rows, [" ".join(filter(None, notes))])


def _figures(job: JobRecords) -> dict[FigureKey, Timing]:
    return {key: Timing(value, 0, False) for key, value in job.exact.items()} | job.timings


def _main_figures(figures: Mapping[FigureKey, Timing]) -> list[FigureKey]:
    """A short and a long message, lengths that were asked for by name, and every size."""
    metric = "cycles" if any(key.metric == "cycles" for key in figures) else "instructions"
    calls = sorted(
        (
            key
            for key in figures
            if key.metric == metric and key.function in FORWARD_NAMES
            if not key.batch and key.key != "reused"
        ),
        key=lambda key: (key.message_bytes or 0, key.ad_bytes or 0),
    )
    alone = [key for key in calls if key.message_bytes and not key.ad_bytes]
    named = [key for key in calls if key.ad_bytes and key.message_bytes not in (0, key.ad_bytes)]
    sizes = [key for key in figures if key.function is None and key.message_bytes is None]
    chosen = [*alone[:1], *named[:3], *alone[-1:]] or calls[:1]
    return list(dict.fromkeys([*chosen, *sizes]))


def _side(old: Timing, new: Timing, key: FigureKey) -> int:
    if key.machine:
        return Band(old.value, max(old.spread, new.spread)).side(new.value)
    return (new.value > old.value) - (new.value < old.value)


def _verdict(job: JobRecords, other: JobRecords) -> Cell:
    depth = depth_of(job.verdict)
    return Cell(job.verdict.status + f" ({depth})" * (depth is not depth_of(other.verdict)))


def _row(key: FigureKey, old: Timing | None, new: Timing | None, now: JobRecords) -> list[Cell]:
    change, judgement = "", ""
    if old and new:
        change = percentage(new.value / old.value - 1) if old.value else ""
        if _side(old, new, key):
            judgement = "worse" if is_worse_figure(key.metric, old.value, new.value) else "better"
        else:
            change, judgement = (change, "within noise") if key.machine else ("", "same")
    elif old and (gap := now.gap_at(key)):
        judgement = gap.reason
    cells = (_cell(each) if each else EMPTY for each in (old, new))
    return [Cell(", ".join(_words(key))), *cells, Cell(change), Cell(judgement)]


def _cell(timing: Timing) -> Cell:
    value = round(timing.value) if timing.value % 1 == 0 or timing.value > 100 else timing.value
    return figure(value, timing.spread, timing.noisy)


def _words(key: FigureKey) -> Iterator[str]:
    yield key.metric
    if key.function:
        yield f"{key.function} {Shape(key.message_bytes or 0, key.ad_bytes or 0)} B"
    if key.batch:
        yield f"{key.batch} at once"
    if key.key == "reused":
        yield "reused key"


def _narrowed(table: Table) -> Table:
    """For a terminal: the job in one column, and what differs in a note."""
    rows = [
        [Cell(" ".join(texts[:3])), *row[3:-1]]
        for row, texts in zip(table.rows, table.texts, strict=True)
    ]
    causes = "; ".join(list(dict.fromkeys(texts[-1] for texts in table.texts))[:MOST_JOBS])
    columns = [Column("job", "Job"), *table.columns[3:-1]]
    return Table("", table.title, columns, rows, [f"Differs: {causes}."])
