"""Does it matter where a buffer lies?"""

from lwcbench.checks.check import Check
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE, calls_to_repeat
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.targets.processor import ProcessorTarget

BLAME = Blame("at other addresses", Rule.ADDRESS_DEPENDENCE, Rule.ODD_ADDRESS)


def _check(subject: Subject, result: Result) -> None:
    calls, sample = calls_to_repeat(subject)
    together = [
        each.laid_out(shifts=bytes([1 + 2 * (i % 2)]) * 6, swapped=i % 3 == 0)
        for i, each in enumerate(calls)
    ]
    # Input and output out of step with each other, and aligned for words but not for vectors.
    offsets = (0, 1, 2, 3, 4, 5, 7, 8, 12, 16, 32, 63, 192)
    apart = [
        each.laid_out(shifts=bytes(offsets[(i + k * (i // 13 + 1)) % 13] for k in range(6)))
        for i, each in enumerate(calls_to_repeat(subject, 1, LESSER_SHARE)[0])
    ]
    hold_and_cover(subject, result, Rule.ODD_ADDRESS, together + apart, sample, BLAME)


CHECK = Check((Rule.ODD_ADDRESS,), _check, ProcessorTarget, bears_on_answers=True)
