"""Memory that cannot be touched, on one side of every buffer at a time, and inputs read-only."""

from collections.abc import Sequence

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Expectation
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE, calls_to_repeat
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Option
from lwcbench.targets.processor import ProcessorTarget

_WHEN = "with buffers at the edge of a page"
# A buffer that ends at a fence starts wherever its length puts it.
BLAMES = {
    Option.FENCE_BEFORE: Blame(_WHEN, Rule.ADDRESS_DEPENDENCE, Rule.OUT_OF_BOUNDS),
    Option.FENCE_AFTER: Blame(_WHEN, Rule.ADDRESS_DEPENDENCE, Rule.ODD_ADDRESS),
}


def fenced(result: Result, calls: Sequence[Expectation], side: Option) -> list[Expectation]:
    # A write to a const input ends the session, so it must not hide the rest.
    options = side if result.has(Rule.CONST_WRITE) else side | Option.READ_ONLY
    return [each.laid_out(options=options) for each in calls]


def _check(subject: Subject, result: Result) -> None:
    calls, sample = calls_to_repeat(subject, 1 / 2)
    if why := subject.target_as(ProcessorTarget).why_unwatched():
        result.cover(Rule.OUT_OF_BOUNDS, Sample(2 * len(calls), 0, f"reads cannot be seen: {why}"))
        return
    for side, (some, drawn) in (
        (Option.FENCE_BEFORE, calls_to_repeat(subject, 1 / 8, LESSER_SHARE)),
        (Option.FENCE_AFTER, (calls, sample)),
    ):
        laid_out = fenced(result, some, side)
        hold_and_cover(subject, result, Rule.OUT_OF_BOUNDS, laid_out, drawn, BLAMES[side])


CHECK = Check((Rule.OUT_OF_BOUNDS,), _check, ProcessorTarget)
