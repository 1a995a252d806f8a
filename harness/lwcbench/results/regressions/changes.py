"""Changes in what repeats exactly: verdicts, and figures other than host timings."""

from collections.abc import Iterator, Sequence
from typing import Any

from lwcbench.base.records import ABSENT, Change, JobKey, Leakage, Verdict
from lwcbench.base.vocabulary import Depth, Status, worst
from lwcbench.results.regressions.causes import Setting, differences
from lwcbench.results.regressions.nights import JobRecords, Night
from lwcbench.results.verdicts import depth_of, is_shallower

_HIGHER_IS_BETTER = ("fmax_mhz",)


def nightly_changes(night: Night, history: Sequence[Night], threshold: float) -> list[Change]:
    """Each job against the last night that asked for it. `history` is newest first."""
    peers = [each for each in history if night.could_lose_jobs_of(each)]
    jobs = {job for each in peers for job in each.jobs if night.asked_for(job, each)}
    changes: list[Change] = []
    for job in sorted(jobs | night.jobs.keys()):
        earlier = [
            each
            for each in history
            if job in each.jobs or (each.asked_for(job, night) and each.could_lose_jobs_of(night))
        ]
        changes += _job_changes(job, night, earlier, threshold)
    return changes


def changes_between(before: Night, after: Night, threshold: float) -> list[Change]:
    jobs = sorted(before.jobs.keys() | after.jobs.keys())
    return [each for job in jobs for each in _job_changes(job, after, [before], threshold)]


def change(job: JobKey, old: Night | None, new: Night, **fields: Any) -> Change:
    """With what differs between the two nights filled in."""
    found = differences(_setting(old, job), _setting(new, job)) if old else {}
    implementation, platform, build = job
    return Change(
        implementation=implementation,
        platform=platform,
        build=build,
        differs=list(found),
        detail="; ".join(found.values()),
        **fields,
    )


def is_worse_figure(metric: str, then: float, now: float) -> bool:
    return (now < then) == (metric in _HIGHER_IS_BETTER)


def _same_machine_first(job: JobKey, night: Night, earlier: Sequence[Night]) -> Sequence[Night]:
    """Native code differs between processors, so hosts that take turns would alarm every night."""
    now = _verdict(night, job)
    if not (now and earlier and _verdict(earlier[0], job)):
        return earlier

    def is_elsewhere(each: Night) -> bool:
        then = _verdict(each, job)
        return then is None or then.machine != now.machine

    return sorted(earlier, key=is_elsewhere)


def _job_changes(
    job: JobKey, night: Night, earlier: Sequence[Night], threshold: float
) -> Iterator[Change]:
    nearest = _same_machine_first(job, night, earlier)
    last = earlier if earlier and _edit_broke_it(job, earlier[0], night) else nearest
    old = _as_deep(job, night, last)
    yield from _status_change(job, old, night)
    yield from _depth_change(job, old, night)
    yield from _leakage_change(job, earlier, night)
    # Past the nights on which it failed, lest a slowdown hide behind those.
    measured = [each for each in nearest if _has_figures(each.jobs.get(job))]
    if measured and _was_measured(night.jobs.get(job)):
        yield from _figure_changes(job, measured, night, threshold)
        # A night on which every figure was a gap has told of their loss already.
        last_tried = next(each for each in nearest if _was_measured(each.jobs.get(job)))
        yield from _lost_figures(job, last_tried, night)


def _as_deep(job: JobKey, night: Night, earlier: Sequence[Night]) -> Night | None:
    """The last night, or the last before it that checked the job as hard as tonight did."""
    now = _verdict(night, job)
    for each in earlier:
        then = _verdict(each, job)
        if not (then and now and is_shallower(then, now)):
            return each if then else earlier[0]
    return next(iter(earlier), None)


def _edit_broke_it(job: JobKey, old: Night, new: Night) -> bool:
    """That is news even if it was just as bad when this machine last saw it."""
    then, now = _verdict(old, job), _verdict(new, job)
    if not (then and now) or then.source_hash == now.source_hash:
        return False
    return now.status is not Status.SKIPPED and _is_worse(now.status, then.status)


def _status_change(job: JobKey, old: Night | None, new: Night) -> Iterator[Change]:
    then, now = _verdict(old, job), _verdict(new, job)
    ran_then = then.status if then and then.status is not Status.SKIPPED else None
    ran_now = now.status if now and now.status is not Status.SKIPPED else None
    if ran_then == ran_now:
        return
    if ran_now is None:
        is_worse = True
    elif ran_then is None:
        is_worse = not ran_now.acceptable
    else:
        assert then and now
        is_worse = _is_worse(ran_now, ran_then)
        if not is_worse and is_shallower(now, then):
            return  # it may only have missed what the deeper check found
    # Without an earlier night all is new, and only the bad is news.
    if old or is_worse:
        yield change(
            job,
            old,
            new,
            metric="status",
            before=then.status.value if then else ABSENT,
            after=now.status.value if now else ABSENT,
            regression=is_worse,
            reason=now.reason or None if now else None,
        )


def _depth_change(job: JobKey, old: Night | None, new: Night) -> Iterator[Change]:
    then, now = _verdict(old, job), _verdict(new, job)
    if not (then and now) or Status.SKIPPED in (then.status, now.status):
        return
    before, after = depth_of(then), depth_of(now)
    if before is not after:
        is_worse = after is Depth.QUICK or (
            is_shallower(now, then) and _is_worse(then.status, now.status)
        )
        depths = {"before": before.value, "after": after.value}
        reason = f"{then.status} then, {now.status} now"
        yield change(job, old, new, metric="depth", regression=is_worse, reason=reason, **depths)


def _leakage_change(job: JobKey, earlier: Sequence[Night], new: Night) -> Iterator[Change]:
    """Against the last night that assessed it. Lines move, so a leak is known by its function."""
    if not (now := _leakage(new, job)):
        return
    old = next((each for each in earlier if _leakage(each, job)), None)
    then = _leakage(old, job)
    known = {(each.function, each.net, each.grade) for each in then.findings} if then else set()
    fresh = [each for each in now.findings if (each.function, each.net, each.grade) not in known]
    before = then.outcome if then else ABSENT
    is_worse = now.outcome != "none-found"
    if (before != now.outcome and (then or is_worse)) or (fresh and now.outcome == "leaks"):
        if then and not is_worse and now.traces < then.traces:
            return  # it may only have missed what more traces found
        fields = {"before": before, "after": now.outcome, "regression": is_worse}
        reason = fresh[0].message if fresh and now.outcome == "leaks" else now.reason
        yield change(job, old, new, metric="leakage", reason=reason, **fields)


def _leakage(night: Night | None, job: JobKey) -> Leakage | None:
    return night.jobs[job].leakage if night and job in night.jobs else None


def _figure_changes(
    job: JobKey, earlier: Sequence[Night], new: Night, threshold: float
) -> Iterator[Change]:
    for figure, now in new.jobs[job].exact.items():
        old = next((each for each in earlier if figure in each.jobs[job].exact), new)
        then = old.jobs[job].exact[figure]
        if 100 * abs(now - then) > threshold * then:
            is_worse = is_worse_figure(figure.metric, then, now)
            fields = figure._asdict()
            yield change(job, old, new, before=then, after=now, regression=is_worse, **fields)


def _lost_figures(job: JobKey, old: Night, new: Night) -> Iterator[Change]:
    """A whole metric that is gone, such as the timings, and any figure that has become a gap."""
    then, now = old.jobs[job], new.jobs[job]
    kept = {(figure.metric, figure.method) for figure in now.exact}
    kept |= {(metric, "estimate") for metric, _ in kept}  # any figure makes up for an estimate
    gone = {(f.metric, f.method): (f, value) for f, value in then.exact.items()}
    lost = [gone[kind] for kind in gone if kind not in kept]
    if not now.timings:
        lost += [(figure, timing.value) for figure, timing in then.timings.items()][-1:]
    if now.gaps:
        told = {figure.metric for figure, _ in lost}
        earlier = then.exact | {figure: timing.value for figure, timing in then.timings.items()}
        left = {each._replace(machine=None) for each in (*now.exact, *now.timings)}
        lost += [
            (figure, value)
            for figure, value in earlier.items()
            if figure.metric not in told and figure._replace(machine=None) not in left
            if now.gap_at(figure)
        ]
    for figure, value in lost:
        gap = now.gap_at(figure) or next((g for g in now.gaps if g.metric == figure.metric), None)
        fields = figure._asdict() | {"reason": gap.reason if gap else None}
        yield change(job, old, new, before=value, after=ABSENT, regression=True, **fields)


def _is_worse(now: Status, then: Status) -> bool:
    return worst([then, now]) is not then


def _setting(night: Night, job: JobKey) -> Setting:
    return Setting(night.run, _verdict(night, job))


def _verdict(night: Night | None, job: JobKey) -> Verdict | None:
    return night.jobs[job].verdict if night and job in night.jobs else None


def _was_measured(job: JobRecords | None) -> bool:
    """Whether figures were asked for, even if none could be taken."""
    return _has_figures(job) or bool(job and job.gaps and job.verdict.status.measured)


def _has_figures(records: JobRecords | None) -> bool:
    return bool(records and (records.exact or records.timings))
