"""A core's clock cycles for whole operations, counted in simulation."""

import random
from collections.abc import Sequence
from typing import Any, Literal

from lwcbench.base.errors import BuildError, HangError
from lwcbench.base.records import Figure
from lwcbench.base.vocabulary import InputLimits, Inputs, Length, Shape
from lwcbench.measure.sample_calls import PATIENCE_SECONDS
from lwcbench.operations import API_OF_FUNCTION, ENTRY_POINTS, Function
from lwcbench.operations.calls import FaultKind, Reply, Request
from lwcbench.targets.core import CoreTarget
from lwcbench.targets.core.blocks import block_bytes, block_names
from lwcbench.targets.core.target import Timed

_LONG_MESSAGE_BYTES = 512


def measure_core(
    target: CoreTarget, lengths: Sequence[Length], limits: InputLimits
) -> list[Figure]:
    """Each length as message, as AD and as both; with a new key and, if it works, a reused one."""
    cases = _cases(target, lengths, limits & target.design.sources.limits)
    forward = [Request.forward(case, target.api) for case in cases]
    encrypted = _count(target, forward, cases)
    if not target.api.backward:
        return _figures(forward, cases, encrypted, None)
    backward = [
        Request.backward(case, answer.reply.output, target.api)
        for case, answer in zip(cases, encrypted, strict=True)
    ]
    requests, answers = forward + backward, encrypted + _count(target, backward, cases)
    figures = _figures(requests, cases * 2, answers, "new")
    # An extra request in front loads the key.
    reused = target.count_cycles(requests[:1] + requests, PATIENCE_SECONDS, reuse_key=True)[1:]
    if [answer.reply for answer in reused] == [answer.reply for answer in answers]:
        figures += _figures(requests, cases * 2, reused, "reused")
    return figures


def _cases(target: CoreTarget, lengths: Sequence[Length], limits: InputLimits) -> list[Inputs]:
    shapes = target.api.shapes(lengths)
    shapes += _whole_blocks_below(target, [n for n in lengths if isinstance(n, int)])
    limits &= InputLimits(target.capacity, target.capacity)
    cases = []
    for message_bytes, ad_bytes in dict.fromkeys(shapes):
        if limits.allow(message_bytes, ad_bytes):
            # The same seed for each, so that all have one key and none depends on the others.
            draw = random.Random(0).randbytes
            key, nonce = draw(target.sizes.key), draw(target.sizes.nonce)
            nsec = draw(target.sizes.nsec)
            cases.append(Inputs(draw(message_bytes), draw(ad_bytes), key, nonce, nsec))
    return cases


def _whole_blocks_below(target: CoreTarget, lengths: Sequence[int]) -> list[Shape]:
    """Shapes that make the long-message speed exact for blocks of an odd size.

    That speed is the slope from the longest input down to the longest of at most 3/4 its length.
    """
    longest = max(lengths, default=0)
    highest = longest * 3 // 4
    lower = max((length for length in lengths if length <= highest), default=0)
    shapes = []
    for name, block in block_bytes(target).items() if longest >= _LONG_MESSAGE_BYTES else ():
        length = highest - (highest - longest) % block
        if name in block_names(target) and (longest - lower) % block and length > lower:
            shapes.append(Shape(0, length) if name == "ad" else Shape(length, 0))
    return shapes


def _count(target: CoreTarget, requests: Sequence[Request], cases: Sequence[Inputs]) -> list[Timed]:
    """The cycles of an operation that went wrong are no figure."""
    answers = target.count_cycles(requests, PATIENCE_SECONDS)
    for request, case, (reply, *_) in zip(requests, cases, answers, strict=False):
        if problem := _problem(request, case, reply):
            timed_out = (
                reply.fault and reply.fault.kind is FaultKind.HANG and not reply.fault.repeats
            )
            raise (HangError if timed_out else BuildError)(
                f"while cycles were counted, {ENTRY_POINTS[request.function].name} of "
                f"{len(case.message)} bytes with {len(case.ad)} of AD {problem}",
                check=("hang" if reply.fault.kind is FaultKind.HANG else "crash")
                if reply.fault
                else "round-trip",
            )
    return answers


def _problem(request: Request, case: Inputs, reply: Reply) -> str:
    if reply.fault:
        return reply.fault.description
    if reply.code:
        return "ended with FAILURE"
    if request.function is Function.DECRYPT and reply.output != case.message:
        return "did not give the message back"
    return ""


def _figures(
    requests: Sequence[Request],
    cases: Sequence[Inputs],
    answers: Sequence[Timed],
    key: Literal["new", "reused"] | None,
) -> list[Figure]:
    figures = []
    for request, case, answer in zip(requests, cases, answers, strict=True):
        where: dict[str, Any] = {
            "method": "simulation",
            "function": ENTRY_POINTS[request.function].name,
            "message_bytes": len(case.message),
            "ad_bytes": len(case.ad) if API_OF_FUNCTION[request.function].has_ad else None,
            "key": key,
        }
        figures.append(Figure(metric="cycles", value=answer.cycles, **where))
        if answer.random_bits:
            figures.append(Figure(metric="random_bytes", value=answer.random_bits / 8, **where))
    return figures
