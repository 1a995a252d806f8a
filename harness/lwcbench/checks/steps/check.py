"""Do start, update and finish give the answer of one call, however the input is split?

Steps are only another way to call, so the other checks' layouts, judge and searches serve for them.
"""

from collections.abc import Iterable, Sequence

from lwcbench.checks.calling import junk_for
from lwcbench.checks.check import Check
from lwcbench.checks.conduct import constant_time, heap, shared_state
from lwcbench.checks.expectations import Answer, Expectation, all_ways
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts import fences, null_buffers, odd_addresses
from lwcbench.checks.plan import Sample
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.steps import splits
from lwcbench.checks.steps.splits import Split
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Option, Request
from lwcbench.targets.processor import ProcessorTarget

_ORDINARY = Blame("", Rule.INCREMENTAL)
# Nothing; partial blocks; whole blocks; more than the widest block of a sponge.
_SHORT_SHAPES = ((0, 0), (1, 0), (0, 8), (21, 21), (32, 32), (64, 64), (128, 0), (257, 255))
_THREE_PIECES_SHAPE = (50, 50)
_RANDOM_SPLITS = 8  # of each long input
_SHIFTS = bytes([1, 3, 0, 5, 7, 2])  # the state stays aligned


def _check(subject: Subject, result: Result) -> None:
    if why := _why_not(subject):
        result.cover(Rule.INCREMENTAL, Sample(1, 0, why))
        return
    sizes, budget = subject.sizes, subject.plan.budget
    kept_before = len(subject.known.kept_heap)
    short = _calls(subject, subject.nearest_samples(*_SHORT_SHAPES))
    middling = _calls(subject, subject.nearest_samples(_THREE_PIECES_SHAPE))
    far = _calls(subject, far_answers(subject)[0])
    groups: list[tuple[Iterable[Split], float]] = [
        ((s for call in short for s in splits.at_every_byte(call, sizes)), budget.essential),
        ((s for call in short for s in splits.evenly(call, sizes)), budget.bulk / 2),
        ((s for call in middling for s in splits.in_three(call, sizes)), budget.bulk),
        ((s for call in far for s in splits.at_random(call, sizes, _RANDOM_SPLITS)), budget.bulk),
        (_forgeries(subject), budget.bulk),
    ]
    for group, allowed in groups:
        _hold(subject, result, list(group), allowed, _ORDINARY)
    _layouts(subject, result)
    heap.check(subject, result, subject.known.kept_heap[kept_before:])
    if not result.has(Rule.SHARED_STATE):
        shared_state.check(subject, result, requests_to_watch(subject)[::8], Sample(1, 1))
    if not result.has(Rule.CONSTANT_TIME):
        constant_time.check(subject, result, lambda request: _in_steps(subject, request), 0)
        if finding := result.findings.get(Rule.CONSTANT_TIME):
            finding.message = f"in steps, {finding.message}"
    result.note("its incremental functions were checked")


def requests_to_watch(subject: Subject) -> list[Request]:
    """A few of each kind, if it has incremental functions."""
    if not subject.sizes.state or _why_not(subject):
        return []
    return [split.call.request for split in _few(subject)]


def _why_not(subject: Subject) -> str:
    if subject.sizes.nsec:
        return "the incremental functions take no secret message number"
    if subject.sizes.state > subject.target.capacity:
        return f"this platform has no room for a state of {subject.sizes.state} bytes"
    tags = {each.tag_bytes for each in subject.known.samples}
    if subject.api.decrypts and tags != {subject.sizes.expansion}:
        return "the incremental functions need a tag of exactly CRYPTO_ABYTES"
    return ""


def _in_steps(subject: Subject, request: Request) -> Request:
    return request if request.function is Function.VERIFY else splits.whole(request, subject.sizes)


def _calls(subject: Subject, answers: Iterable[Answer]) -> list[Expectation]:
    calls = all_ways(subject.api, answers, forging=lambda *_: False)
    return [call for call in calls if call.request.function is not Function.VERIFY]


def _forgeries(subject: Subject) -> Iterable[Split]:
    """The finish compares the tag with code of its own, so it gets what the one call refused."""
    for forgery in subject.known.refused if subject.api.decrypts else ():
        if len(forgery.request.data) >= subject.sizes.expansion and forgery.original.tag_bytes >= 6:
            request = splits.whole(forgery.request, subject.sizes)
            call = Expectation.refusing(forgery._replace(request=request))
            yield Split(call, ((forgery.rule, forgery.kind),))


def _few(subject: Subject) -> list[Split]:
    calls = _calls(subject, subject.nearest_samples((0, 0), (21, 21), (64, 64), (257, 255)))
    return [
        split
        for call in calls
        for split in (
            *splits.at_random(call, subject.sizes, 6),
            *splits.evenly(call, subject.sizes),
        )
    ]


def _layouts(subject: Subject, result: Result) -> None:
    calls = [split.call for split in _few(subject)]

    def hold(laid_out: Iterable[Expectation], blame: Blame) -> None:
        group = [Split(call, ((call.request.function, call.request.size),)) for call in laid_out]
        _hold(subject, result, group, subject.plan.budget.bulk / 8, blame)

    if not result.has(Rule.ODD_ADDRESS):
        hold((call.laid_out(shifts=_SHIFTS) for call in calls), odd_addresses.BLAME)
    for side, blame in fences.BLAMES.items():
        hold(fences.fenced(result, calls, side), blame)
    hold((call.laid_out(options=Option.NULL_IF_EMPTY) for call in calls), null_buffers.BLAME)


def _hold(
    subject: Subject, result: Result, group: Sequence[Split], allowed: float, blame: Blame
) -> None:
    some, sample = subject.plan.draw(
        group, allowed, lambda split: split.call.request.size, lambda split: split.kinds
    )
    calls = [split.call.laid_out(junk=junk_for(turn)) for turn, split in enumerate(some)]
    hold_and_cover(subject, result, Rule.INCREMENTAL, calls, sample, blame)


CHECK = Check(
    (Rule.INCREMENTAL,), _check, ProcessorTarget, applies=lambda subject: subject.sizes.state > 0
)
