"""Is every changed tag refused?"""

import itertools
import math
from collections.abc import Iterable, Sequence

from lwcbench.base.vocabulary import Depth
from lwcbench.checks import wording
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, Forgery
from lwcbench.checks.forgeries import tampering, trying
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Request

_SHORT_BYTES = 4200


def _check(subject: Subject, result: Result) -> None:
    smallest, *others = trying.bases(subject)
    if subject.sizes.expansion and not smallest.output:
        request = Request.forward(smallest.inputs, subject.api)
        text = f"{wording.call(request)} gave an empty ciphertext, which anyone can forge"
        result.fail(Rule.FORGED_LENGTH, text, request)
    # Never fewer: this is what other tools leave out.
    every_bit = tampering.single_bits(smallest, range(len(smallest.output))[-96:])
    trying.try_all(subject, result, trying.drawn(subject, result, every_bit, math.inf))

    budget, samples = subject.plan.budget, subject.known.samples
    known = sorted(subject.known.answers.values(), key=lambda answer: answer.inputs.size)
    typical = others[0] if others else smallest
    short = [answer for answer in known if answer.inputs.size <= _SHORT_BYTES]
    in_other_tags = (tampering.single_bits(base, tampering.tag_positions(base)) for base in others)
    whole = (tampering.whole_tags(base, samples[-1]) for base in (smallest, typical))
    groups: tuple[tuple[Iterable[Forgery], float], ...] = (
        (itertools.chain(*in_other_tags), budget.bulk / 2),
        (tampering.after_zero_bytes(short), budget.bulk / 2),
        (tampering.cancelling(typical), budget.bulk / 2),
        (tampering.every_value(typical), budget.bulk / 2),
        (itertools.chain(*whole), budget.bulk / 2),
        # The samples have every length to 130 in each input.
        (tampering.one_bit_each(samples), budget.essential / 2),
        (tampering.one_bit_each(_without(short, samples)), budget.bulk),
        (tampering.one_bit_each(known[len(short) :]), 2 * budget.bulk),
        (tampering.one_bit_each(far_answers(subject)[0]), math.inf),
    )
    forgeries = [each for group in groups for each in trying.drawn(subject, result, *group)]
    trying.try_all(subject, result, forgeries)


def _without(answers: Sequence[Answer], others: Sequence[Answer]) -> list[Answer]:
    labels = {answer.label for answer in others}
    return [answer for answer in answers if answer.label not in labels]


CHECK = Check(
    (Rule.FORGED_TAG,), _check, needs_backward=True, depth=Depth.QUICK, bears_on_answers=True
)
