"""Has a core a latch? This comes last, so that its answers are checked all the same."""

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.check import Check
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.targets.core import CoreTarget

_SHOWN = 3


def _check(subject: Subject, result: Result) -> None:
    if latches := subject.target_as(CoreTarget).latches:
        more = f", and {len(latches) - _SHOWN} more" if latches[_SHOWN:] else ""
        result.report(Rule.BUILD, f"a latch is inferred for {', '.join(latches[:_SHOWN])}{more}")


CHECK = Check((), _check, CoreTarget, depth=Depth.QUICK, after_failure=_check)
