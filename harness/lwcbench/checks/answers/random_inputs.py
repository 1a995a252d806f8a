"""Every length to 300, extreme bytes, and inputs one bit apart."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer
from lwcbench.checks.plan import kinds_of_shape
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.cases import Case

# The later checks take their cases from the samples, and need these among them.
_NEEDED_LENGTHS = {0, 1, 8, 16, 21, 32, 64, 255, 256, 257}


def _check(subject: Subject, result: Result) -> None:
    api, sizes, known = subject.api, subject.sizes, subject.known
    essential = subject.plan.budget.essential
    known.samples = _settle(subject, result, cases.samples(api, sizes), essential, _kinds_of_sample)
    known.samples += known.short_outputs
    _settle(subject, result, cases.short(api, sizes), essential, _kinds_by_shape)
    _settle(subject, result, cases.extremes(api, sizes), essential / 4, lambda case: [case.kind])
    neighbours = cases.neighbours(api, sizes)
    known.neighbours = _settle(subject, result, neighbours, essential / 4, lambda case: [case.kind])


def _settle(
    subject: Subject,
    result: Result,
    group: Sequence[Case],
    allowed: float,
    kinds: Callable[[Case], Iterable[Hashable]],
) -> list[Answer]:
    planned = [case for case in group if subject.allows(case.inputs)]
    if not subject.references.is_shipped:
        planned = [case for case in planned if not cases.has_plain_key(case)]
    # Whatever another implementation may be asked, its oracle must have answered.
    allowed = math.inf if subject.is_oracle else allowed / len(subject.api.entry_points)
    tried, sample = subject.plan.draw(planned, allowed, lambda case: case.inputs.size, kinds)
    answering.cover_settled(subject, result, tried, sample)
    return answering.settle(subject, result, tried)


def _kinds_by_shape(case: Case) -> list[Hashable]:
    return kinds_of_shape(case.inputs.lengths)


def _kinds_of_sample(case: Case) -> list[Hashable]:
    shape = case.inputs.shape
    return [*_kinds_by_shape(case), *([shape] if _NEEDED_LENGTHS.issuperset(shape) else [])]


CHECK = Check((Rule.REFERENCE,), _check, depth=Depth.QUICK, bears_on_answers=True)
