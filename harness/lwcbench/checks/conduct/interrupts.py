"""Does it keep live data where an interrupt or a signal handler may write, below the stack?

The rest of the calling convention is looked at in every call, by `calling`.
"""

import bisect
import functools

from lwcbench.building.software.suitability import has_assembly
from lwcbench.checks import wording
from lwcbench.checks.calling import note_hang
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Expectation, all_ways
from lwcbench.checks.judging import ENDED_EARLY
from lwcbench.checks.layouts.repeating import LESSER_SHARE
from lwcbench.checks.plan import Sample
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Interrupts, Option, Reply, Request
from lwcbench.targets.processor import ProcessorTarget

_SHORT_SHAPES = ((21, 21), (0, 0), (64, 64), (1, 0))
# How many a call gets where interrupts are dear. The first are enough for every instruction.
_IN_FIRST_CALLS, _IN_OTHER_CALLS = 1 << 13, 1 << 7
_UNLIMITED = (1 << 32) - 1
_LEAST_SECONDS = 30


def _check(subject: Subject, result: Result) -> None:
    guarded = subject.known.answers.values()
    result.cover(Rule.CALLING_CONVENTION, Sample(len(guarded), len(guarded)))
    target = subject.target_as(ProcessorTarget)
    recipe = target.recipe
    # No compiler keeps anything there.
    if not recipe.is_opaque and not has_assembly(recipe.sources):
        for answer in guarded:
            result.reach(answer.inputs.shape)
    elif why := target.why_uninterrupted():
        result.cover(Rule.CALLING_CONVENTION, Sample(1, 0, f"it was not interrupted: {why}"))
    elif not result.has(Rule.CALLING_CONVENTION):
        _interrupt_calls(subject, result)


def _interrupt_calls(subject: Subject, result: Result) -> None:
    first, *short = subject.nearest_samples(*_SHORT_SHAPES)
    far, _ = far_answers(subject, LESSER_SHARE)
    closely = all_ways(subject.api, [first], forging=lambda *_: False)
    calls = [_interrupted(subject, call, _IN_FIRST_CALLS) for call in closely]
    calls += [_interrupted(subject, c, _IN_OTHER_CALLS) for c in all_ways(subject.api, short + far)]
    replies = _run(subject, [call.request for call in calls])
    note_hang(result, replies)
    result.cover(Rule.CALLING_CONVENTION, Sample(len(calls), len(replies), ENDED_EARLY))
    for call, reply in zip(calls, replies, strict=False):
        result.reach(call.request.shape(subject.sizes))
        if _goes_wrong(call, reply) and not _goes_wrong(call, _with_only(subject, call, 0)):
            text = "goes wrong if an interrupt uses the stack below its stack pointer"
            place = _place(subject, call, reply)
            message = f"{wording.call(call.request)} {text}{place}"
            result.report(Rule.CALLING_CONVENTION, message, call.request, reply)
            return


def _interrupted(subject: Subject, call: Expectation, count: int) -> Expectation:
    gap = max(round(subject.plan.work.of(call.request.size) / count), 1)
    interrupts = Interrupts(_UNLIMITED, gap)
    return call.laid_out(options=Option.INTERRUPTED, interrupts=interrupts, stack_window=0)


def _goes_wrong(call: Expectation, reply: Reply) -> bool:
    return bool(reply.fault or call.objection(reply))


def _place(subject: Subject, call: Expectation, reply: Reply) -> str:
    """Of the first interrupt that does harm, or of the one before it if the call then crashes."""
    count = reply.event.extent if reply.event else 1 << 24
    with_only = functools.cache(functools.partial(_with_only, subject, call))
    harmful = bisect.bisect_left(
        range(count), True, key=lambda most: _goes_wrong(call, with_only(most))
    )
    events = (with_only(most).event for most in (harmful, max(harmful - 1, 0)))
    address = next((event.code_address for event in events if event), 0)
    place = subject.target_as(ProcessorTarget).places.describe([address])
    return f", in {place}" if place else ""


def _with_only(subject: Subject, call: Expectation, most: int) -> Reply:
    assert call.request.interrupts
    interrupts = call.request.interrupts._replace(most=most)
    return _run(subject, [call.request._replace(interrupts=interrupts)])[-1]


def _run(subject: Subject, requests: list[Request]) -> list[Reply]:
    patience = max(subject.patience.for_all(requests, subject.plan.work), _LEAST_SECONDS)
    return subject.target_as(ProcessorTarget).run_interrupted(requests, patience)


CHECK = Check((Rule.CALLING_CONVENTION,), _check, ProcessorTarget)
