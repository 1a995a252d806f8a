"""Every length that is ranked. The later checks repeat all of these."""

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject

# Above the most that a figure may cost, on any target.
_MOST_LONGEST_CALLS = 4


def _check(subject: Subject, result: Result) -> None:
    plan, shapes = subject.plan, subject.api.shapes(subject.lengths)
    most = _MOST_LONGEST_CALLS * subject.target.budget.longest
    affordable = [shape for shape in shapes if plan.work.of(sum(shape)) <= most]
    subject.known.ranked += answering.settle_shapes(subject, result, shapes, affordable)


CHECK = Check((Rule.REFERENCE,), _check, depth=Depth.QUICK, bears_on_answers=True)
