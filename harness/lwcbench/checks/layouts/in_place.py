"""May an output start where any input does, as it must without CRYPTO_NOOVERLAP?"""

from collections.abc import Iterator, Sequence

from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Expectation
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import LESSER_SHARE, calls_to_repeat
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Buffer, Option, Overlap
from lwcbench.targets.processor import ProcessorTarget

_UNALIGNED = bytes([1] * 6)


def overlaps(subject: Subject) -> Iterator[Overlap]:
    """Those that SUPERCOP tries. A secret message number is an output of decryption."""
    sizes = subject.sizes
    has = {Buffer.INPUT: 1, Buffer.AD: subject.api.has_ad, Buffer.KEY: sizes.key}
    inputs = [each for each, size in (has | {Buffer.NONCE: sizes.nonce}).items() if size]
    yield from (Overlap(Buffer.OUTPUT, each) for each in inputs)
    if sizes.nsec:
        yield Overlap(Buffer.OUTPUT, Buffer.NSEC)
        yield from (Overlap(Buffer.NSEC, each) for each in inputs)


def overlaid(result: Result, calls: Sequence[Expectation], overlap: Overlap) -> list[Expectation]:
    """Those calls that have both buffers. Every other one is unaligned too, as under SUPERCOP."""
    shifts = (bytes(6), bytes(6) if result.has(Rule.ODD_ADDRESS) else _UNALIGNED)
    is_backward = overlap.output is Buffer.NSEC
    return [
        each.laid_out(options=Option.IN_PLACE, overlap=overlap, shifts=shifts[index // 2 % 2])
        for index, each in enumerate(calls)
        if each.request.function is not Function.VERIFY  # which has no output
        if Buffer.NSEC not in overlap or (each.request.function is Function.DECRYPT) == is_backward
    ]


def blame(subject: Subject, overlap: Overlap) -> Blame:
    upper, lower = (
        {Buffer.OUTPUT: "the output", Buffer.INPUT: "the input"}.get(buffer)
        or buffer.parameter(subject.api.forward.function)
        for buffer in overlap
    )
    excuse = " and no CRYPTO_NOOVERLAP" if subject.api.may_forbid_overlap else ""
    return Blame(f"with {upper} over {lower}{excuse}", Rule.IN_PLACE, Rule.IN_PLACE)


def _check(subject: Subject, result: Result) -> None:
    for overlap in overlaps(subject):
        if not result.has(Rule.IN_PLACE):
            shares = (1, 1) if overlap == Overlap() else (1 / 4, LESSER_SHARE)
            calls, sample = calls_to_repeat(subject, *shares)
            calls = overlaid(result, calls, overlap)
            hold_and_cover(subject, result, Rule.IN_PLACE, calls, sample, blame(subject, overlap))


CHECK = Check(
    (Rule.IN_PLACE,), _check, ProcessorTarget, applies=lambda subject: subject.allows_overlap
)
