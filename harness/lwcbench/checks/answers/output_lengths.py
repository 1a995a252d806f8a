"""An XOF at every length of output, of which a shorter must be the start of a longer."""

import math

from lwcbench.base.vocabulary import Depth
from lwcbench.checks import wording
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer
from lwcbench.checks.plan import Sample, kinds_of_shape
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.calls import Request

_SAMPLES = {*range(18), 64, 256}  # which every layout gets
_MOST_COMPARED = 24  # of the numbers in the code


def _check(subject: Subject, result: Result) -> None:
    plan, known, room = subject.plan, subject.known, subject.target.capacity
    ranked = {shape.message_bytes for shape in subject.api.shapes(subject.lengths)}
    numbers = sorted(n for n in subject.constants.compared if cases.EVERY_LENGTH_TO < n < room)
    named = {number + off for number in numbers[:_MOST_COMPARED] for off in (-1, 0, 1)}
    planned = {*range(cases.EVERY_LENGTH_TO + 1), *cases.long_outputs(), *ranked, *named}
    fitting = [length for length in sorted(planned) if length <= room]
    certain = _SAMPLES | ranked | named | set(cases.STACK_RUNGS)
    lengths, _ = plan.draw(
        [length for length in fitting if length in ranked or plan.takes(length)],
        math.inf if subject.is_oracle else plan.budget.essential,
        lambda length: length,
        lambda length: [*kinds_of_shape([length]), length * (length in certain)],
    )
    group = [cases.of_output(length, subject.api) for length in lengths]
    answers = answering.settle_some(subject, result, group, len(fitting), len(planned))
    result.cover(Rule.OUTPUT_PREFIX, Sample(len(planned), len(answers), plan.why_fewer))
    for answer in answers:
        _hold_to_longest(subject, result, answer, answers[-1])
    known.short_outputs = [each for each in answers if len(each.output) in _SAMPLES]
    known.ranked += [each for each in answers if len(each.output) in ranked]
    known.long += [each for each in answers if len(each.output) > cases.EVERY_LENGTH_TO]


def _hold_to_longest(subject: Subject, result: Result, answer: Answer, longest: Answer) -> None:
    if not longest.output.startswith(answer.output):
        request, start = Request.forward(answer.inputs, subject.api), len(answer.output)
        text = wording.difference("MD", longest.output[:start], answer.output)
        claim = f"is not the start of its output of {len(longest.output)} bytes"
        result.fail(Rule.OUTPUT_PREFIX, f"{wording.call(request)} {claim}: {text}", request)


CHECK = Check(
    (Rule.OUTPUT_PREFIX,),
    _check,
    applies=lambda subject: subject.api.is_extendable,
    depth=Depth.QUICK,
    bears_on_answers=True,
)
