"""Makes calls for a check, and sees what no call may do, whichever check it belongs to."""

import itertools
from collections.abc import Sequence

from lwcbench.base.errors import UnsuitableError
from lwcbench.checks import locating, wording
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import FaultKind, Option, Reply, Request
from lwcbench.targets.processor import ProcessorTarget

JUNK = (0xA5, 0xFF, 0x00, 0x5C, 0x01, 0x80, 0x3B)

_MOST_LEAK_SUSPECTS = 200  # of each session
_SHOWN_PRINTED_BYTES = 80
_FRAGILE_SECONDS = 1.0  # stands for the time-out where a hang is only `unsafe`
_PLAIN_OPTIONS = {Option.NONE, Option.IN_PLACE, Option.NULL_IF_EMPTY}


class NoRoomError(Exception):
    """A call that was the first since start-up ran out of the platform's memory."""


def does_not_fit(what_happened: object) -> UnsuitableError:
    return UnsuitableError(f"it does not fit this platform's memory: {what_happened}")


def ask(
    subject: Subject, result: Result, requests: Sequence[Request], *, may_not_fit: bool = False
) -> list[Reply]:
    """Calls that must all return."""
    replies = run(subject, result, requests)
    if replies and (fault := replies[-1].fault):
        request, reply = requests[len(replies) - 1], replies[-1]
        if fault.kind is FaultKind.OUT_OF_MEMORY and may_not_fit:
            raise NoRoomError(f"{wording.call(request)} {fault.description}")
        if fault.kind is FaultKind.OUT_OF_MEMORY and subject.target.has_little_memory:
            raise does_not_fit(f"{wording.call(request)} {fault.description}")
        result.fail(Rule.for_fault(fault), locating.fault(subject, request, reply), request, reply)
    return replies


def attempt(subject: Subject, result: Result, requests: Sequence[Request]) -> list[Reply]:
    """Calls that fragile code may not survive: the last reply can hold a fault."""
    # Watched calls are much slower on an emulator.
    is_quick = _PLAIN_OPTIONS.issuperset([request.options for request in requests])
    return run(subject, result, requests, _FRAGILE_SECONDS if is_quick else None)


def note_hang(result: Result, replies: Sequence[Reply]) -> None:
    """After one that only the clock has shown, the verdict is not to be cached."""
    result.timed_out |= _has_timed_out(replies)
    result.depends_on_machine |= result.timed_out


def report_trespasses(subject: Subject, result: Result, request: Request, reply: Reply) -> None:
    for found in reply.trespasses:
        if not result.has(rule := Rule.for_trespass(found, request)):
            text = locating.trespass(subject, request, found)
            if rule is Rule.WRITES_PAST_MLEN:
                text += ", when that has only mlen bytes"
            result.report(rule, text, request, reply)


def junk_for(turn: int) -> int:
    """Each call finds other junk in its buffers than the one before."""
    return JUNK[turn % len(JUNK)]


def with_junk(requests: Sequence[Request]) -> list[Request]:
    return [request._replace(junk=junk) for request, junk in zip(requests, itertools.cycle(JUNK))]


def run(
    subject: Subject,
    result: Result,
    requests: Sequence[Request],
    least_seconds: float | None = None,
) -> list[Reply]:
    """Up to the first fault, which is for the caller to judge."""
    replies: list[Reply] = []
    while rest := requests[len(replies) :]:
        more = _patiently(subject, rest, least_seconds)
        note_hang(result, more)
        fault = more[-1].fault
        if fault and fault.kind is FaultKind.UNKNOWN_INSTRUCTION:
            raise UnsuitableError(wording.fault(rest[len(more) - 1], more[-1]))
        _observe(subject, result, rest, more)
        is_out_of_memory = fault is not None and fault.kind is FaultKind.OUT_OF_MEMORY
        subject.known.ran_out_of_memory |= is_out_of_memory
        if not is_out_of_memory or len(more) == 1:
            return replies + more
        # Code that leaks fills a small heap in the end; a fresh start gives it back.
        replies += more[:-1]
    return replies


def _patiently(
    subject: Subject, requests: Sequence[Request], least_seconds: float | None
) -> list[Reply]:
    """A short call that hangs is not given the time of the longest call beside it."""
    replies: list[Reply] = []
    given, slowest = 0.0, requests[0]
    while (due := subject.patience.for_all([slowest], subject.plan.work, least_seconds)) > given:
        # Twice as much the next time, lest each longer call cost another try.
        given = max(due, 2 * given)
        replies = subject.target.run(requests, given)
        if not _has_timed_out(replies):
            break
        slowest = requests[len(replies) - 1]
    return replies


def _has_timed_out(replies: Sequence[Reply]) -> bool:
    fault = replies[-1].fault
    return bool(fault and fault.kind is FaultKind.HANG and not fault.repeats)


def _observe(
    subject: Subject, result: Result, requests: Sequence[Request], replies: list[Reply]
) -> None:
    known, kept = subject.known, 0
    for request, reply in zip(requests, replies, strict=False):
        if reply.trespasses and not reply.fault:
            report_trespasses(subject, result, request, reply)
        if reply.breaches:
            _report_breaches(subject, result, request, reply)
        if reply.printed and not result.has(Rule.PRINTING):
            printed = reply.printed[:_SHOWN_PRINTED_BYTES].decode(errors="replace")
            text = f"{wording.call(request)} printed {printed!r}"
            result.report(Rule.PRINTING, text, request, reply)
        known.uses_heap |= reply.heap_peak_bytes > 0
        keeps = reply.heap_kept_bytes or reply.kept_descriptor
        if keeps and not request.huge and (kept := kept + 1) <= _MOST_LEAK_SUSPECTS:
            known.kept_heap.append(request)
    made = requests[: len(replies)]
    for length in (lambda each: len(each.data), lambda each: len(each.ad), lambda each: each.size):
        result.reach(max(made, key=length).shape(subject.sizes))


def _report_breaches(subject: Subject, result: Result, request: Request, reply: Reply) -> None:
    subject.known.needs_guard = True
    if not result.has(Rule.CALLING_CONVENTION):
        owned = subject.target_as(ProcessorTarget).owned_by_caller
        changed = dict.fromkeys(name for bit, name in enumerate(owned) if reply.breaches >> bit & 1)
        text = f"{wording.call(request)} did not restore what its caller owns: {', '.join(changed)}"
        result.report(Rule.CALLING_CONVENTION, text, request, reply)
