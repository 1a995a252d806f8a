"""Known answers again: shuffled, twice over, and after calls that failed."""

import random

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, Expectation, backward, forward, refusal
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Api
from lwcbench.targets.core import CoreTarget

_BLAME = Blame("after other calls than before", Rule.HIDDEN_STATE)
_ORDERS = 8


def _check(subject: Subject, result: Result) -> None:
    known, plan = subject.known, subject.plan
    # A core is given no ciphertext shorter than a tag.
    is_core = isinstance(subject.target, CoreTarget)
    with_short = subject.api.decrypts and not is_core and not result.has(Rule.SHORT_CIPHERTEXT)
    pool = [*known.samples, *known.neighbours]
    random.Random("orders").shuffle(pool)
    turns, sample = plan.draw(
        list(enumerate(pool)),
        plan.budget.bulk / 4,
        lambda turn: turn[1].inputs.size,
        lambda turn: [turn[0] % _ORDERS],
    )
    far = far_answers(subject, LESSER_SHARE)[0]
    turns += enumerate(random.Random("orders").sample(far, len(far)))
    calls = [
        call for turn in turns for call in _in_order(subject.api, *turn, with_short=with_short)
    ]
    hold_and_cover(subject, result, Rule.HIDDEN_STATE, calls, sample, _BLAME)


def _in_order(api: Api, index: int, answer: Answer, *, with_short: bool) -> list[Expectation]:
    there = forward(api, answer)
    if not api.backward:
        return [there] * (1 + index % 2)
    back = backward(answer)
    failed = [refusal(answer, index)] if answer.tag_bytes >= 4 else []
    if with_short and index % _ORDERS >= 4 and answer.output:
        failed = [Expectation(answer.back(b""), None)]
    return (
        [there, *failed, back],
        [back, *failed, *failed, there],
        [*failed, there, there],
        [back, back, *failed],
    )[index % 4]


CHECK = Check((Rule.HIDDEN_STATE,), _check, bears_on_answers=True)
