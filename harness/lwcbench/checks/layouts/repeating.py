"""The known answers that are tried again in each layout."""

from collections.abc import Hashable

from lwcbench.checks.expectations import Answer, Expectation, all_ways
from lwcbench.checks.plan import Sample
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.subject import Subject

# Of the work of a repeated call, for a second layout of the same kind.
LESSER_SHARE = 1 / 8


def calls_to_repeat(
    subject: Subject, bulks: float = 1, share: float = 1
) -> tuple[list[Expectation], Sample]:
    """`bulks` is the check's part of the work for short inputs, and `share` that for long ones."""
    calls, short = short_calls(subject, bulks)
    answers, far = far_answers(subject, share)
    calls += all_ways(subject.api, answers, forging=_has_more_message)
    return calls, short.plus(far)


def short_calls(subject: Subject, bulks: float = 1) -> tuple[list[Expectation], Sample]:
    plan = subject.plan
    allowed = bulks * plan.budget.bulk / (2 * len(subject.api.entry_points))
    some, sample = plan.draw(subject.known.samples, allowed, lambda a: a.inputs.size, _kinds)
    return all_ways(subject.api, some), sample


def _has_more_message(_: int, answer: Answer) -> bool:
    return len(answer.inputs.message) > len(answer.inputs.ad)


def _kinds(answer: Answer) -> list[Hashable]:
    """Where each input ends within a word, and whether it is empty."""
    shape = answer.inputs.lengths
    return [(which, length % 8 if length else None) for which, length in enumerate(shape)]
