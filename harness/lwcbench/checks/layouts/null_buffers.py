"""May an empty buffer be a null pointer?"""

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Expectation, all_ways
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE
from lwcbench.checks.plan import Sample
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Option
from lwcbench.targets.processor import ProcessorTarget

BLAME = Blame("with null for its empty buffers", Rule.NULL_BUFFER, Rule.NULL_BUFFER)


def keeps_needed_output(subject: Subject, result: Result, call: Expectation) -> bool:
    """The driver passes no m for a ciphertext that is no longer than CRYPTO_ABYTES."""
    request = call.request
    if request.function is not Function.DECRYPT or len(request.data) > subject.sizes.expansion:
        return True
    is_bare_tag = len(request.data) == len(subject.known.samples[0].output) and not call.output
    return is_bare_tag and not result.has(Rule.WRITES_PAST_MLEN)


def _check(subject: Subject, result: Result) -> None:
    samples = subject.known.samples
    empty = [a for a in samples if not a.inputs.message or not a.inputs.ad][:20]
    empty += [a for a in far_answers(subject, LESSER_SHARE)[0] if not all(a.inputs.shape)]
    empty += subject.known.short_outputs[:1]
    calls = [
        each.laid_out(options=Option.NULL_IF_EMPTY)
        for each in all_ways(subject.api, [*empty, *samples[5:7]])
        if keeps_needed_output(subject, result, each)
    ]
    hold_and_cover(subject, result, Rule.NULL_BUFFER, calls, Sample(1, 1), BLAME)


CHECK = Check((Rule.NULL_BUFFER,), _check, ProcessorTarget)
