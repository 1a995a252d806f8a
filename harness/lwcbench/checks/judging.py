"""Holds replies to expectations: the one judge, for single calls and for the items of a batch."""

from collections.abc import Sequence
from typing import NamedTuple

from lwcbench.checks import locating, plaintext, wording
from lwcbench.checks.calling import ask, attempt, report_trespasses
from lwcbench.checks.expectations import Answer, Expectation
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import FaultKind, Option, Reply, Request

ENDED_EARLY = "a call that did not return left the rest unmade"


class Blame(NamedTuple):
    """What it amounts to if calls go wrong."""

    when: str  # how they are unusual, if they are
    wrong: Rule
    crash: Rule | None = None  # None: as in an ordinary call


def hold(subject: Subject, result: Result, calls: Sequence[Expectation], blame: Blame) -> int:
    """Returns how many were made: a fault leaves those after it unmade."""
    requests = [each.request for each in calls]
    replies = (attempt if blame.crash else ask)(subject, result, requests)
    lead = f"{blame.when}, " if blame.when else ""
    for each, reply in zip(calls, replies, strict=False):
        if reply.fault:
            _report_fault(subject, result, each.request, reply, blame, lead)
        elif each.request.items is None:
            _judge(result, each, each.request, reply, blame, lead)
        else:
            _judge_batch(result, each, reply, blame, lead)
    return len(replies)


def hold_and_cover(
    subject: Subject,
    result: Result,
    rule: Rule,
    calls: Sequence[Expectation],
    sample: Sample,
    blame: Blame,
) -> None:
    """`calls` were made from `sample` of a group, and are counted in the same proportion."""
    if not calls:
        return
    planned = sample.scaled(len(calls))
    made = len(calls)
    try:
        made = hold(subject, result, calls, blame)
    finally:
        why = ENDED_EARLY if made < len(calls) else sample.reason
        result.cover(rule, Sample(planned, made, why))


def check_refusal(
    result: Result, original: Answer, request: Request, reply: Reply, lead: str = ""
) -> None:
    check_rejection_code(result, request, reply, lead)
    # Steps must give out text before the tag is known.
    if len(request.data) != len(original.output) or not original.api.decrypts or request.pieces:
        return
    check_writes_past_message(result, request, reply, len(original.inputs.message))
    if not result.has(Rule.PLAINTEXT_LEFT) and (buffer := plaintext.left(original, request, reply)):
        text = f"refused a forgery but left plaintext in {buffer.parameter(request.function)}"
        result.report(Rule.PLAINTEXT_LEFT, f"{lead}{wording.call(request)} {text}", request, reply)


def check_rejection_code(result: Result, request: Request, reply: Reply, lead: str = "") -> None:
    if reply.code != -1 and not result.has(Rule.REJECTION_CODE):
        text = f"{lead}{wording.call(request)} refused with {reply.code}, not -1"
        result.report(Rule.REJECTION_CODE, text, request, reply)


def check_writes_past_message(result: Result, request: Request, reply: Reply, mlen: int) -> None:
    # In place, the rest of the ciphertext is still there.
    if len(reply.written) > mlen and Option.IN_PLACE not in request.options:
        text = f"wrote {len(reply.written)} bytes to m for a message of {mlen}"
        result.report(Rule.WRITES_PAST_MLEN, f"{wording.call(request)} {text}", request, reply)


def _judge(
    result: Result, expected: Expectation, request: Request, reply: Reply, blame: Blame, lead: str
) -> None:
    if objection := expected.objection(reply):
        rule = blame.wrong
        if expected.forgery:
            rule = expected.forgery.rule
        elif expected.output is None and blame.crash:
            rule = Rule.FORGED_TAG
        elif rule is Rule.BATCH:
            objection += "; alone it is right"
        result.report(rule, f"{lead}{wording.call(request)} {objection}", request, reply)
    elif expected.forgery:
        check_refusal(result, expected.forgery.original, request, reply, lead)


def _judge_batch(result: Result, batch: Expectation, reply: Reply, blame: Blame, lead: str) -> None:
    call = lead + wording.call(batch.request)
    items = zip(batch.items, batch.request.items or (), reply.items, strict=True)
    for lane, (expected, request, own) in enumerate(items):
        _judge(result, expected, request, own, blame, f"{call}, item {lane}: ")
    any_refused = any(own.code for own in reply.items)
    if reply.code != -any_refused:
        rule = Rule.REJECTION_CODE if reply.code and any_refused else Rule.RETURN_VALUE
        outcome = "an item was refused" if any_refused else "every item succeeded"
        result.report(rule, f"{call} returned {reply.code}, although {outcome}")


def _report_fault(
    subject: Subject, result: Result, request: Request, reply: Reply, blame: Blame, lead: str
) -> None:
    assert reply.fault and blame.crash
    is_out_of_memory = reply.fault.kind is FaultKind.OUT_OF_MEMORY
    # A fault names a slot, which is not its usual buffer's in these layouts.
    if request.options & Option.IN_PLACE or request.swapped:
        reply = reply._replace(trespasses=())
    if reply.trespasses and blame.crash is not Rule.SHORT_CIPHERTEXT:
        report_trespasses(subject, result, request, reply)
    elif is_out_of_memory:
        result.note(lead + wording.fault(request, reply))
    elif not result.has(blame.crash):
        result.report(blame.crash, lead + locating.fault(subject, request, reply), request, reply)
