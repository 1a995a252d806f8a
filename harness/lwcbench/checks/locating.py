"""Puts a fault or a stray access into words, with its function, line and buffer.

Where a reply does not tell these, the call is made again in ways that do.
"""

from collections.abc import Iterator

from lwcbench.checks import wording
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Buffer, FaultKind, Option, Reply, Request, Side, Trespass
from lwcbench.targets.bare import BareTarget
from lwcbench.targets.processor import ProcessorTarget

_SHIFTED = tuple(Buffer)[: Buffer.LENGTH]
_WATCHES = {
    Side.BEFORE: Option.FENCE_BEFORE,
    Side.INSIDE: Option.READ_ONLY,
    Side.AFTER: Option.FENCE_AFTER,
}


def fault(subject: Subject, request: Request, reply: Reply) -> str:
    assert reply.fault
    target = subject.target
    if not isinstance(target, ProcessorTarget) or reply.fault.kind is FaultKind.OUT_OF_MEMORY:
        return wording.fault(request, reply)
    is_plain = request.items is None and not request.huge and Option.IN_PLACE not in request.options
    place, cause = target.places.describe(reply.fault.frames, only_own=reply.fault.is_call), ""
    if reply.fault.kind is FaultKind.CRASH and is_plain:
        # An emulator's buffers have no fences, so a loop that runs away crashes far from them.
        if isinstance(target, BareTarget) and not reply.trespasses and not request.swapped:
            watched = _again(subject, request._replace(options=request.options | Option.READ_ONLY))
            reply = reply._replace(trespasses=watched.trespasses)
        if not reply.trespasses:
            cause = next(_layouts_to_blame(subject, request), "")
    return wording.fault(request, reply, place) + cause


def trespass(subject: Subject, request: Request, found: Trespass) -> str:
    text, target = f"{wording.call(request)} {wording.trespass(found, request)}", subject.target
    if not isinstance(target, ProcessorTarget) or found.buffer is None:
        return text
    if not found.frames and not request.huge and Option.IN_PLACE not in request.options:
        watched = _again(subject, request.laid_out(options=_WATCHES[found.side], swapped=False))
        found = next((each for each in watched.trespasses if each[:2] == found[:2]), found)
    place = target.places.describe(found.frames)
    return f"{text}, in {place}" if place else text


def _layouts_to_blame(subject: Subject, request: Request) -> Iterator[str]:
    """A buffer that brings the crash on when it alone is unusual."""
    is_null = Option.NULL_IF_EMPTY in request.options
    plain = request._replace(options=Option.NONE, shifts=bytes(len(_SHIFTED)))
    if not (is_null or any(request.shifts)) or _again(subject, plain).fault:
        return
    for buffer, shift in zip(_SHIFTED, request.shifts, strict=True):
        name = buffer.parameter(request.function)
        others = tuple(each for each in _SHIFTED if each is not buffer)
        alone = bytes(shift * (each is buffer) for each in _SHIFTED)
        if is_null and _again(subject, request._replace(never_null=others)).fault:
            yield f", because {name} is null"
        elif shift and _again(subject, plain._replace(shifts=alone)).fault:
            yield f", because {name} starts {shift} past a 64-byte boundary"


def _again(subject: Subject, request: Request) -> Reply:
    patience = subject.patience.for_all([request], subject.plan.work)
    return subject.target.run([request], patience)[-1]
