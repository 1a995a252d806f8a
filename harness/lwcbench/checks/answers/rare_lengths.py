"""Lengths taken from the numbers in the code and in its reference, for a fault at exactly one."""

import dataclasses
from collections.abc import Iterator

from lwcbench.base.vocabulary import Shape
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.references import Oracle
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.inputs.constants import Constants
from lwcbench.operations import cases

_BLOCK_BYTES = (4, 8, 16, 32, 64)  # a number may count blocks
_OTHER_BYTES = 13  # of the other input, where that is not empty
_MOST_CERTAIN = 24  # of the numbers that are compared with; further ones share the bulk's work
_MOST_OTHERS = 300


def _check(subject: Subject, result: Result) -> None:
    plan, constants = subject.plan, subject.constants
    if isinstance(subject.oracle, Oracle):
        constants = constants.union(subject.oracle.constants)
    numbers = sorted(n for n in constants.compared if cases.EVERY_LENGTH_TO < n <= _room(subject))
    certain = _in_either_input(subject, _around(subject, numbers[:_MOST_CERTAIN]), 0)
    others = [*_around(subject, numbers[_MOST_CERTAIN:]), *_derived(constants)]
    likely = [
        *_in_either_input(subject, others, 0),
        *_in_either_input(subject, numbers, _OTHER_BYTES),
        *(Shape(*pair) for pair in sorted(constants.pairs) if subject.api.has_ad),
        *(Shape(n, n) for n in numbers if subject.api.has_ad),
    ]
    likely = [s for s in dict.fromkeys(likely) if s not in certain and max(s) <= _room(subject)]
    # Each case costs the harness something too, however fast the code.
    priced = dataclasses.replace(plan, work=plan.work.at_least(plan.budget.bulk / _MOST_OTHERS))
    drawn, _ = priced.draw(likely, plan.budget.bulk, sum, lambda _: [])
    affordable = [shape for shape in certain if plan.takes(sum(shape))] + drawn
    answers = answering.settle_shapes(subject, result, certain + likely, affordable)
    own = {n + off for n in subject.constants.compared for off in (0, 1)}
    subject.known.compared = [
        each for each in answers if each.inputs.size in own and not all(each.inputs.shape)
    ]


def _room(subject: Subject) -> int:
    return subject.target.capacity - 1


def _around(subject: Subject, numbers: list[int]) -> list[int]:
    """A number may also be compared with the length of a ciphertext."""
    offsets = {-1, 0, 1, -subject.sizes.expansion}
    return [number + offset for number in numbers for offset in sorted(offsets)]


def _derived(constants: Constants) -> Iterator[int]:
    yield from sorted(constants.others)
    for number in sorted(constants.compared):
        yield from (number * block for block in _BLOCK_BYTES)
        yield number // 8  # it may count bits


def _in_either_input(subject: Subject, lengths: list[int], other: int) -> list[Shape]:
    long = [length for length in lengths if length > cases.EVERY_LENGTH_TO]
    shapes = [Shape(*pair) for length in long for pair in ((length, other), (other, length))]
    if not subject.api.has_ad:
        shapes = [Shape(length, 0) for length in long]
    return list(dict.fromkeys(shapes))


CHECK = Check((Rule.REFERENCE,), _check, bears_on_answers=True)
