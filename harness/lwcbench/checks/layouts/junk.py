"""Does a result depend on what outputs, stack or heap held before?"""

from lwcbench.checks.check import Check
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import calls_to_repeat, short_calls
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.targets.processor import ProcessorTarget

_DEEP_STACK_BYTES = 32 << 10
_BLAME = Blame("with other junk in its outputs, stack and heap", Rule.UNINITIALISED)


def _check(subject: Subject, result: Result) -> None:
    calls, sample = calls_to_repeat(subject)
    short, _ = short_calls(subject)
    window = min(_DEEP_STACK_BYTES, subject.target_as(ProcessorTarget).stack_bytes // 2)
    varied = [
        each.laid_out(junk=value, stack_window=window if index % 8 == 0 else 2048)
        for value in (0xFF, 0x00, 0x6D)
        for index, each in enumerate(calls if value == 0xFF else short[:: 3 + value % 2])
    ]
    hold_and_cover(subject, result, Rule.UNINITIALISED, varied, sample, _BLAME)


CHECK = Check((Rule.UNINITIALISED,), _check, ProcessorTarget, bears_on_answers=True)
