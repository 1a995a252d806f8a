"""Has a reference implementation answer cases that it was not given when it was checked."""

from collections.abc import Sequence

from lwcbench.base.vocabulary import InputLimits
from lwcbench.checks.expectations import Answer, backward
from lwcbench.checks.plan import Work
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case
from lwcbench.targets.target import Target

_MOST_LONGEST_CALLS = 4
_SECONDS = 120
_HUGE_SECONDS = 3600


def consult(
    target: Target, limits: InputLimits, work: Work, group: Sequence[Case]
) -> dict[str, bytes]:
    """Outputs by label. Only those count that it decrypts again, up to its first fault."""
    most = _MOST_LONGEST_CALLS * target.budget.longest
    group = [
        case
        for case in group
        if limits.allow(*case.inputs.shape) and work.of(case.inputs.size) <= most
    ]
    requests = [Request.forward(case.inputs, target.api) for case in group]
    replies = target.run(requests, _SECONDS) if requests else []
    answers = [
        Answer(case.label, case.inputs, reply.output, target.api)
        for case, reply in zip(group, replies, strict=False)
        if not reply.fault and not reply.code
    ]
    if answers and target.api.backward:
        calls = [backward(answer) for answer in answers]
        replies = target.run([call.request for call in calls], _SECONDS)
        rows = zip(answers, calls, replies, strict=False)
        answers = [a for a, call, reply in rows if not reply.fault and not call.objection(reply)]
    return {answer.label: answer.output for answer in answers}


def consult_huge(target: Target, limits: InputLimits, request: Request) -> bytes | None:
    if not limits.allow(*request.shape(target.sizes)):
        return None
    (reply,) = target.run([request], _HUGE_SECONDS)
    return None if reply.fault or reply.code else reply.written
