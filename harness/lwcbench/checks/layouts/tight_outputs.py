"""Reading past mlen, or writing back what was read there, changes no byte; a fence shows it."""

from collections.abc import Iterable

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, Expectation, backward
from lwcbench.checks.judging import hold_and_cover
from lwcbench.checks.layouts import fences
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Option
from lwcbench.targets.processor import ProcessorTarget


def has_exact_expansion(subject: Subject, answer: Answer) -> bool:
    return len(answer.output) - len(answer.inputs.message) == subject.sizes.expansion


def tight(calls: Iterable[Expectation]) -> list[Expectation]:
    return [each.laid_out(options=Option.FENCE_AFTER, tight_output=True) for each in calls]


def _check(subject: Subject, result: Result) -> None:
    answers = [a for a in subject.known.samples[:60] if has_exact_expansion(subject, a)]
    if answers and not result.has(Rule.WRITES_PAST_MLEN):
        some, sample = subject.plan.draw(
            answers,
            subject.plan.budget.bulk / 4,
            lambda answer: answer.inputs.size,
            lambda answer: [len(answer.inputs.message) % 8],
        )
        far = (a for a in far_answers(subject)[0] if len(a.inputs.message) > len(a.inputs.ad))
        some += [answer for answer in far if has_exact_expansion(subject, answer)]
        calls, blame = tight(map(backward, some)), fences.BLAMES[Option.FENCE_AFTER]
        hold_and_cover(subject, result, Rule.WRITES_PAST_MLEN, calls, sample, blame)


CHECK = Check((Rule.WRITES_PAST_MLEN,), _check, ProcessorTarget, needs_decryption=True)
