"""Lengths at which a narrow counter wraps: of 2^16 blocks, of 2^32 bits and of 2^32 bytes."""

import itertools
import random
from collections.abc import Iterator

from lwcbench.base.vocabulary import Depth
from lwcbench.checks import locating, wording
from lwcbench.checks.answers import answering
from lwcbench.checks.calling import ask, run
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import length_text
from lwcbench.checks.plan import Sample
from lwcbench.checks.references import Oracle
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function, cases
from lwcbench.operations.calls import Buffer, Huge, HugeStep, Reply, Request
from lwcbench.targets.host import HostTarget

_MEBIBYTE = 1 << 20
_PAST_BLOCK_COUNTER = 4 * _MEBIBYTE  # 2^16 blocks of 64 bytes
_PAST_LENGTH_COUNTERS = (1 << 29, 1 << 32)
_MOST_COMPARED = 2  # of the huge numbers in the code
_FINGERPRINT_BYTES = 4
_SPARE_MEMORY_BYTES = 1 << 30


def _check(subject: Subject, result: Result) -> None:
    plan = subject.plan
    is_thorough = plan.depth is Depth.THOROUGH
    most = 4 * (plan.budget.longest if is_thorough else plan.budget.repeated)
    for request in _requests(subject, is_thorough=is_thorough):
        shape = request.shape(subject.sizes)
        if not subject.limits.allow(*shape):
            continue
        why_not = ""
        if result.has(Rule.CONST_WRITE):
            why_not = "it writes to its inputs, and huge ones cannot be written to"
        elif plan.work.of(request.size) > most:
            why_not = f"inputs of {request.size >> 20} MiB are too much work"
        elif _lacks_memory(subject, request):
            why_not = f"this machine has too little free memory for {request.size >> 20} MiB"
            result.depends_on_machine = True
        if why_not:
            result.cover(Rule.REFERENCE, Sample(1, 0, why_not))
        else:
            _try(subject, result, request)


def _requests(subject: Subject, *, is_thorough: bool) -> Iterator[Request]:
    """Zeros, and then a random ending."""
    ending = cases.endings(subject.api, subject.sizes).inputs
    past = (_PAST_BLOCK_COUNTER, *(_PAST_LENGTH_COUNTERS if is_thorough else ()))
    lengths = [length + len(ending.message) for length in past]
    if is_thorough:
        huge = sorted(n for n in subject.constants.compared if n > subject.target.capacity)
        lengths += [n for n in huge[:_MOST_COMPARED] if n < max(past)]
    inputs = {Buffer.INPUT: "message", **({Buffer.AD: "ad"} if subject.api.has_ad else {})}
    for length, (buffer, name) in itertools.product(sorted(lengths), inputs.items()):
        if is_thorough or buffer is Buffer.INPUT:
            mebibytes, rest = divmod(length, _MEBIBYTE)
            given = ending.changed(**{name: random.Random(name).randbytes(rest)})
            yield Request.forward(given, subject.api)._replace(huge=Huge(buffer, mebibytes))


def _step(subject: Subject, result: Result) -> HugeStep:
    if not subject.api.decrypts:
        return HugeStep.FORWARDS
    may_overlap = subject.allows_overlap and not result.has(Rule.IN_PLACE)
    return HugeStep.AND_BACK_IN_PLACE if may_overlap else HugeStep.AND_BACK


def _has_huge_output(request: Request) -> bool:
    assert request.huge
    return request.function is Function.ENCRYPT and request.huge.buffer is Buffer.INPUT


def _lacks_memory(subject: Subject, request: Request) -> bool:
    if not _has_huge_output(request) or request.size < _SPARE_MEMORY_BYTES // 4:
        return False
    import psutil

    copies = 1 if subject.allows_overlap else 2
    return bool(psutil.virtual_memory().available < copies * request.size + _SPARE_MEMORY_BYTES)


def _try(subject: Subject, result: Result, request: Request) -> None:
    both_ways = _with_step(request, _step(subject, result))
    (reply,) = run(subject, result, [both_ways])
    if any(each.lacked_memory for each in (reply, *reply.items)):
        why = f"{request.size >> 20} MiB take more than the limit of its memory or its stack"
        result.cover(Rule.REFERENCE, Sample(1, 0, why))
        return
    if reply.fault:
        text = locating.fault(subject, both_ways, reply)
        result.fail(Rule.for_fault(reply.fault), text, request, reply)
    answering.check_convention(subject, result, request, reply)
    _compare(subject, result, request, reply)
    for back in reply.items:
        result.cover(Rule.ROUND_TRIP, Sample(1, 1))
        lead = f"decrypting the output of {wording.call(request)}"
        mlen = request.shape(subject.sizes).message_bytes
        if back.code:
            result.fail(Rule.ROUND_TRIP, f"{lead} refused it, returning {back.code}", request)
        if back.length != mlen:
            text = f"{lead} gave the length {length_text(back.length)}, not {mlen}"
            result.fail(Rule.OUTPUT_LENGTH, text, request)
        if back.written:
            at = int.from_bytes(back.written, "little")
            result.fail(Rule.ROUND_TRIP, f"{lead} is wrong: PT differs from byte {at}", request)


def _compare(subject: Subject, result: Result, request: Request, reply: Reply) -> None:
    oracle = subject.oracle
    if isinstance(oracle, str):
        result.cover(Rule.REFERENCE, Sample(1, 0, oracle))
        return
    if oracle.is_adapted:
        result.cover(
            Rule.REFERENCE, Sample(1, 0, f"{oracle.name} answers no huge input with options")
        )
        return
    expected = oracle.ask_huge(request) if oracle.sizes.digest == subject.sizes.digest else None
    why = f"{oracle.name} is too slow to answer the longest inputs, or does not take them"
    result.cover(Rule.REFERENCE, Sample(1, expected is not None, why))
    if expected is None or expected == reply.written:
        return
    actual, start = reply.written, 0
    if _has_huge_output(request):
        start, expected, actual = _first_wrong_part(subject, result, oracle, request, actual)
    text = wording.difference(wording.output_field(request), expected, actual, start)
    result.fail(Rule.REFERENCE, f"{wording.call(request)}: {text} (against {oracle.name})", request)


def _first_wrong_part(
    subject: Subject, result: Result, oracle: Oracle, request: Request, fingerprints: bytes
) -> tuple[int, bytes, bytes]:
    """Where that mebibyte starts, what it should hold, and what it does."""
    part = wording.first_difference(oracle.ask_huge(request) or b"", fingerprints)
    part //= _FINGERPRINT_BYTES
    excerpt = _with_step(request, HugeStep.FIRST_EXCERPT + part)
    (reply,) = ask(subject, result, [excerpt])
    return part * _MEBIBYTE, oracle.ask_huge(excerpt) or b"", reply.written


def _with_step(request: Request, step: int) -> Request:
    assert request.huge
    return request._replace(huge=request.huge._replace(step=step))


# The shares of such an input would take real memory.
CHECK = Check((), _check, HostTarget, applies=lambda subject: not subject.sizes.shares)
