"""The same call many times over, for a counter that wraps or a pool that runs dry.

A count can be kept only in memory or by the operating system. So code whose static data is the same
after a call as before it, and which keeps no heap, needs few calls; any other gets them all.
"""

from collections.abc import Sequence

from lwcbench.base.vocabulary import Depth
from lwcbench.checks import wording
from lwcbench.checks.calling import note_hang
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Expectation, backward, forward, refusal
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Inquiry, Reply
from lwcbench.targets.processor import ProcessorTarget

_WITH_STATE = 66_000  # wraps a 16-bit counter
_WITHOUT_STATE = 1100  # more than the usual limit on open files
_FEWEST = 16
_SETTLING_CALLS = 3
_MOST_WAYS = 3
_ESSENTIALS = 16  # little code has such state, so this can be the dearest check


def _check(subject: Subject, result: Result) -> None:
    if result.has(Rule.CONST_WRITE):
        why = "repeated calls share their inputs, which this code changes"
        result.cover(Rule.HIDDEN_STATE, Sample(_WITHOUT_STATE, 0, why))
        return
    samples, api, plan = subject.known.samples, subject.api, subject.plan
    answer = samples[min(3, len(samples) - 1)]
    ways = [refusal(answer, 0)] if api.backward and answer.tag_bytes >= 4 else []
    ways += [forward(api, answer), *([backward(answer)] if api.backward else [])]

    settled = _repeat(subject, result, ways, _SETTLING_CALLS, Inquiry.STATE)
    has_state = subject.known.kept_heap or any(reply.changed_state for reply in settled)
    planned = _WITH_STATE if has_state or plan.depth is Depth.THOROUGH else _WITHOUT_STATE
    cost = max(plan.work.of(answer.inputs.size), 1)
    allowed = _ESSENTIALS * plan.budget.essential if has_state else plan.budget.bulk
    if has_state and planned * _MOST_WAYS * cost > allowed:
        allowed = plan.budget.essential / 2  # most of the way to a wrap is worth no more
    affordable = allowed / len(ways) / cost
    count = max(min(planned, int(affordable)), _FEWEST)
    why = "all repetitions of one call would be too much work"
    result.cover(Rule.HIDDEN_STATE, Sample(planned, count, why).times(len(ways)))
    _repeat(subject, result, ways, count, Inquiry.NOTHING)


def _repeat(
    subject: Subject, result: Result, ways: Sequence[Expectation], count: int, inquiry: Inquiry
) -> list[Reply]:
    """In one session, which `attempt` would start afresh when memory runs out."""
    requests = [way.request._replace(calls=count, stack_window=0, inquiry=inquiry) for way in ways]
    replies = subject.target.run(requests, subject.patience.for_all(requests, subject.plan.work))
    note_hang(result, replies)
    for way, request, reply in zip(ways, requests, replies, strict=False):
        if reply.fault and result.has(Rule.MEMORY_LEAK):
            break
        if objection := reply.fault.description if reply.fault else way.objection(reply):
            text = f"within {count} like calls, {wording.call(request)} {objection}"
            result.fail(Rule.HIDDEN_STATE, text, request, reply)
    return replies


CHECK = Check((), _check, ProcessorTarget)
