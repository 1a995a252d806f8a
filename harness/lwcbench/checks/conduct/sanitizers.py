"""Does it overrun memory of its own, or have undefined behaviour? A second build shows that."""

from collections.abc import Sequence

from lwcbench.base.errors import BuildError, TimeLimitError, UnsuitableError
from lwcbench.checks import wording
from lwcbench.checks.batches import check as batches
from lwcbench.checks.calling import note_hang, with_junk
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import all_ways
from lwcbench.checks.layouts.repeating import calls_to_repeat
from lwcbench.checks.plan import Sample, kinds_of_shape
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.steps import check as steps
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Request
from lwcbench.targets.host import HostTarget
from lwcbench.targets.sanitized import SanitizedTarget

_RULES = (Rule.SANITIZER, Rule.UNDEFINED_BEHAVIOUR)
_SHORT_BYTES = 1600
_SLOWDOWN = 16  # as a rule, against the build that is measured
_UNALIGNED = bytes([1] * 6)


def _check(subject: Subject, result: Result) -> None:
    requests, sample = _requests(subject, result)
    plain = subject.target_as(HostTarget)
    if plain.recipe.is_opaque:
        for rule in _RULES:
            result.cover(rule, Sample(len(requests), 0, "only C and C++ sources get sanitizers"))
        return
    try:
        target = SanitizedTarget(plain.recipe, plain.cache)
    except (BuildError, UnsuitableError, TimeLimitError) as error:
        # That may be for want of the compiler's sanitizer library, which can yet be installed.
        result.depends_on_machine = not isinstance(error, BuildError) or "asan" in error.reason
        for rule in _RULES:
            why = f"it cannot be built with the sanitizers: {error.reason}"
            result.cover(rule, Sample(len(requests), 0, why))
        return
    with target:
        _run(subject, result, target, requests, sample)


def _requests(subject: Subject, result: Result) -> tuple[list[Request], Sample]:
    """An overrun of a block buffer often needs one length, so short inputs get most of the work."""
    plan = subject.plan
    calls, repeated = calls_to_repeat(subject, 1 / _SLOWDOWN, 4 / _SLOWDOWN)
    short = [each for each in subject.known.answers.values() if each.inputs.size <= _SHORT_BYTES]
    more, drawn = plan.draw(
        [each for each in short if not each.label.startswith("KAT")],
        2 * plan.budget.bulk / _SLOWDOWN,
        lambda answer: answer.inputs.size,
        lambda answer: kinds_of_shape(answer.inputs.lengths),
    )
    requests = [call.request for call in calls + all_ways(subject.api, more)]
    if not result.has(Rule.ODD_ADDRESS):
        requests += [call.request._replace(shifts=_UNALIGNED) for call in calls[::3]]
    requests += batches.requests_to_watch(subject, result) + steps.requests_to_watch(subject)
    return with_junk(sorted(requests, key=lambda request: request.size)), repeated.plus(drawn)


def _run(
    subject: Subject,
    result: Result,
    target: SanitizedTarget,
    requests: Sequence[Request],
    sample: Sample,
) -> None:
    patience = _SLOWDOWN * subject.patience.for_all(requests, subject.plan.work)
    replies = target.run(requests, patience)
    note_hang(result, replies)
    fault = replies[-1].fault
    why = f"under the sanitizers, it {fault.description}" if fault else sample.reason
    for rule in _RULES:
        result.cover(rule, Sample(sample.scaled(len(requests)), len(replies) - bool(fault), why))
    for request, reply in zip(requests, replies, strict=False):
        result.reach(request.shape(subject.sizes))
        for report in target.reports_in(reply) if reply.printed or reply.fault else ():
            rule = Rule.SANITIZER if report.is_memory_fault else Rule.UNDEFINED_BEHAVIOUR
            result.report(rule, f"{wording.call(request)} {report.what}", request)


CHECK = Check(_RULES, _check, HostTarget)
