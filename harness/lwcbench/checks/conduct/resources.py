"""Does it work in a process that may open no file and start no thread, as under SUPERCOP?"""

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import all_ways
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Option
from lwcbench.targets.host import HostTarget

_BLAME = Blame(
    "when it may open no file and start no thread", Rule.SYSTEM_RESOURCES, Rule.SYSTEM_RESOURCES
)


def _check(subject: Subject, result: Result) -> None:
    answers, sample = far_answers(subject, LESSER_SHARE)
    calls = [call.laid_out(options=Option.NO_RESOURCES) for call in all_ways(subject.api, answers)]
    hold_and_cover(subject, result, Rule.SYSTEM_RESOURCES, calls, sample, _BLAME)


CHECK = Check((Rule.SYSTEM_RESOURCES,), _check, HostTarget)
