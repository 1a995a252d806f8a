"""Lengths around powers of two, up to 1 MiB, in the message, in the AD and in both."""

import itertools
import math
from collections.abc import Hashable

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.cases import Case

_BULKS = 8  # long inputs are where a second code path hides, so they get more than other bulk
_ORACLE_REACH = 4  # times what it could afford for its own sake


def _check(subject: Subject, result: Result) -> None:
    plan, known = subject.plan, subject.known
    steps = [
        [case for case in step if subject.limits.allow(*case.inputs.shape)]
        for step in cases.long(subject.api, subject.sizes)
    ]
    fitting = [[case for case in step if subject.allows(case.inputs)] for step in steps]
    longest = plan.budget.longest * (_ORACLE_REACH if subject.is_oracle else 1)
    affordable = [
        (number, case)
        for number, step in enumerate(fitting)
        for case in step
        if plan.work.of(case.inputs.size) <= longest
    ]
    allowed = _BULKS * plan.budget.bulk / len(subject.api.entry_points)
    drawn, sample = plan.draw(
        affordable,
        math.inf if subject.is_oracle else allowed,
        lambda row: row[1].inputs.size,
        _kinds,
    )
    by_step = itertools.groupby(drawn, key=lambda row: row[0])
    answers, shortage = answering.settle_in_steps(
        subject, result, ([case for _, case in rows] for _, rows in by_step)
    )
    known.long += answers
    tried = [case for _, case in drawn[: len(answers)]]

    reached = max(answer.inputs.size for answer in known.answers.values())
    answering.cover_settled(
        subject,
        result,
        tried,
        sample._replace(planned=sample.planned - len(drawn) + len(tried), ran=len(tried)),
    )
    all_fitting = sum(map(len, fitting))
    room = subject.target.capacity
    for count, why in (
        (
            len(drawn) - len(tried),
            f"inputs beyond {reached} bytes need too much memory: {shortage}",
        ),
        (all_fitting - len(affordable), plan.why_shorter(reached)),
        (sum(map(len, steps)) - all_fitting, f"this platform takes no input beyond {room} bytes"),
    ):
        if count:
            answering.cover_settled(subject, result, [], Sample(count, 0, why))


def _kinds(row: tuple[int, Case]) -> list[Hashable]:
    step, case = row
    message, ad = shape = case.inputs.shape
    # Exact powers of two are where the growth of the stack is looked at.
    length = max(shape)
    rung = length if length in cases.STACK_RUNGS else None
    if message > 4 and ad > 4:
        return ["both"]
    return [(step, message > ad), (rung, message > ad)]


CHECK = Check((Rule.REFERENCE,), _check, depth=Depth.QUICK, bears_on_answers=True)
