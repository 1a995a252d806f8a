"""Does its stack stay bounded?"""

import itertools
import math

from lwcbench.checks import wording
from lwcbench.checks.calling import attempt
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, all_ways, backward, forward
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.calls import Option, Request
from lwcbench.targets.observers.leaks import Way
from lwcbench.targets.processor import ProcessorTarget

_LEAST_GROWTH = 1 / 64  # stack bytes for each byte of input
_RUNGS = 3
_SHORT_SHAPES = ((0, 0), (1, 0), (21, 21), (64, 64))


def check(
    subject: Subject, result: Result, way: Way = lambda request: request, longest: float = math.inf
) -> None:
    """It must go on over the three longest rungs: one larger frame for long inputs is no fault."""
    api = subject.api
    series: list[list[Request]] = []
    least = cases.STACK_RUNGS[_RUNGS - 1]
    # A customisation string, say, is too short to have rungs.
    for which in (each for each in api.varying if each != 1 or subject.limits.allow(0, least)):
        rungs = _rungs(subject, which, longest)[-_RUNGS:]
        series.append([forward(api, answer).request for answer in rungs])
        if api.backward:
            series.append([backward(answer).request for answer in rungs])
    climbs = [request for rungs in series if len(rungs) == _RUNGS for request in rungs]
    # Short inputs take paths of their own, which may be the ones that need the most.
    short = [each.request for each in all_ways(api, subject.nearest_samples(*_SHORT_SHAPES))]
    room = subject.target_as(ProcessorTarget).stack_bytes
    requests = [
        request._replace(
            options=Option.MEASURE_STACK, stack_window=min(room, (256 << 10) + 32 * request.size)
        )
        for request in climbs + short
    ]
    replies = attempt(subject, result, list(map(way, requests)))
    is_whole = not replies[-1].fault
    ran = len(climbs) if is_whole else 0
    result.cover(
        Rule.STACK_GROWTH, Sample(_RUNGS * len(series), ran, "too few lengths could be run")
    )
    if ran:
        subject.known.stack_bytes = max(reply.stack_bytes for reply in replies)
    for start in range(0, ran, _RUNGS):
        points = list(zip(requests, replies, strict=True))[start : start + _RUNGS]
        if all(
            after.stack_bytes - before.stack_bytes >= _LEAST_GROWTH * (longer.size - shorter.size)
            for (shorter, before), (longer, after) in itertools.pairwise(points)
        ):
            usage = ", ".join(f"{r.stack_bytes} bytes in {wording.call(q)}" for q, r in points)
            result.report(
                Rule.STACK_GROWTH, f"the stack grows with the input: {usage}", *points[-1]
            )


def _rungs(subject: Subject, which: int, longest: float) -> list[Answer]:
    """For each rung reached, the answer with that for one of its lengths, the rest shortest."""
    by_length: dict[int, Answer] = {}
    for answer in sorted(subject.known.answers.values(), key=lambda each: -each.inputs.size):
        by_length[answer.inputs.lengths[which]] = answer
    return [by_length[n] for n in cases.STACK_RUNGS if n in by_length and n <= longest]


CHECK = Check((Rule.STACK_GROWTH,), check, ProcessorTarget)
