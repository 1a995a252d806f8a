"""Has cases answered in both directions, and finds out why an answer is wrong."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

from lwcbench.base.vocabulary import Shape
from lwcbench.checks import wording
from lwcbench.checks.calling import NoRoomError, ask, attempt, junk_for, with_junk
from lwcbench.checks.expectations import Answer, backward, length_text
from lwcbench.checks.judging import check_writes_past_message
from lwcbench.checks.plan import Sample, kinds_of_shape
from lwcbench.checks.references import Oracle
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.calls import Buffer, Reply, Request
from lwcbench.operations.cases import Case

# Says what is wrong with a case's output, if anything.
Judge = Callable[[Case, bytes], str | None]


def answer(
    subject: Subject,
    result: Result,
    group: Sequence[Case],
    judge: Judge | None = None,
    rule: Rule = Rule.REFERENCE,
    *,
    may_not_fit: bool = False,
) -> list[Answer]:
    """Calls forwards on every case, and holds each reply to the C interface and to `judge`."""
    api = subject.api
    requests = [Request.forward(case.inputs, api, junk_for(n)) for n, case in enumerate(group)]
    replies = ask(subject, result, requests, may_not_fit=may_not_fit)
    by_size = sorted(zip(group, requests, replies, strict=True), key=lambda row: row[0].inputs.size)
    for case, request, reply in by_size:
        check_convention(subject, result, request, reply)
        if len(reply.written) > reply.length and not result.has(Rule.OUT_OF_BOUNDS):
            text = f"wrote {len(reply.written)} bytes to c, but set *clen to {reply.length}"
            result.report(Rule.OUT_OF_BOUNDS, f"{wording.call(request)} {text}", request, reply)
        if judge and (objection := judge(case, reply.output)):
            message = f"{case.label}, {wording.call(request)}: {objection}"
            object_to = functools.partial(_judge_reply, judge, case)
            _fail_with_cause(subject, result, rule, message, request, reply, object_to)
    pairs = zip(group, replies, strict=True)
    return [Answer(case.label, case.inputs, reply.output, api) for case, reply in pairs]


def round_trip(
    subject: Subject,
    result: Result,
    answers: Sequence[Answer],
    rule: Rule = Rule.ROUND_TRIP,
    *,
    may_not_fit: bool = False,
) -> None:
    """From a state in which nothing was encrypted, so that no answer can be remembered."""
    if not subject.api.backward:
        return
    expectations = [backward(each) for each in answers]
    requests = with_junk([each.request for each in expectations])
    replies = ask(subject, result, requests, may_not_fit=may_not_fit)
    rows = zip(answers, expectations, requests, replies, strict=True)
    for known, expected, request, reply in sorted(rows, key=lambda row: row[0].inputs.size):
        if objection := expected.objection(reply):
            message = f"{known.label}, {wording.call(request)} {objection}"
            if reply.code == 0 and reply.length != len(known.plaintext):
                result.fail(Rule.OUTPUT_LENGTH, message, request, reply)
            _fail_with_cause(subject, result, rule, message, request, reply, expected.objection)
        check_writes_past_message(result, request, reply, reply.length)


def round_trip_some(
    subject: Subject, result: Result, answers: Sequence[Answer], allowed: float
) -> None:
    """Raises NoRoomError if a call does not fit."""
    if subject.api.backward:
        some, sample = subject.plan.draw(
            answers, allowed, lambda a: a.inputs.size, lambda a: kinds_of_shape(a.inputs.lengths)
        )
        result.cover(Rule.ROUND_TRIP, sample)
        round_trip(subject, result, some, may_not_fit=True)


def judge_by_oracle(subject: Subject, hint: str = "") -> Judge | None:
    oracle, field_name = subject.oracle, subject.api.forward.fields[2]
    if isinstance(oracle, str):
        return None

    def judge(case: Case, output: bytes) -> str | None:
        objection = oracle.objection(case, field_name, output)
        return f"{objection} (against {oracle.name}){hint}" if objection else None

    return judge


def cover_comparison(
    subject: Subject, result: Result, tried: Sequence[Case], sample: Sample
) -> None:
    """A case that the oracle has not answered is no agreement."""
    oracle = subject.oracle
    if isinstance(oracle, str):
        result.cover(Rule.REFERENCE, Sample(sample.planned, 0, oracle))
        return
    oracle.expect(tried)
    unanswered = [case.inputs.size for case in tried if case.label not in oracle.answers]
    compared = len(tried) - len(unanswered)
    result.cover(Rule.REFERENCE, Sample(sample.planned - len(unanswered), compared, sample.reason))
    if unanswered:
        why = f"{oracle.name} is too slow to answer the longest inputs, or does not take them"
        result.cover(Rule.REFERENCE, Sample(len(unanswered), 0, why))
    if compared and oracle.evidence:
        result.evidence.add(oracle.evidence)


def settle(
    subject: Subject, result: Result, group: Sequence[Case], *, may_not_fit: bool = False
) -> list[Answer]:
    """Answers the cases both ways, and keeps the answers for the later checks."""
    if isinstance(subject.oracle, Oracle):
        subject.oracle.expect(group)
    answers = answer(subject, result, group, judge_by_oracle(subject), may_not_fit=may_not_fit)
    round_trip(subject, result, answers, may_not_fit=may_not_fit)
    subject.known.answers.update((each.label, each) for each in answers)
    return answers


def settle_shapes(
    subject: Subject, result: Result, planned: Sequence[Shape], affordable: Sequence[Shape]
) -> list[Answer]:
    """For lengths that differ from job to job, and that the oracle may have to be asked about."""
    planned = [shape for shape in planned if subject.limits.allow(*shape)]
    fitting = {shape for shape in planned if max(shape) <= subject.target.capacity}
    group = [cases.of_shape(s, subject.api, subject.sizes) for s in affordable if s in fitting]
    return settle_some(subject, result, group, len(fitting), len(planned))


def settle_some(
    subject: Subject, result: Result, group: Sequence[Case], fitting: int, planned: int
) -> list[Answer]:
    """`group` is what can be afforded of those among the planned cases that fit the platform."""
    group, room = sorted(group, key=lambda case: case.inputs.size), subject.target.capacity
    if isinstance(subject.oracle, Oracle):
        subject.oracle.learn(group)
    try:
        answers, shortage = settle(subject, result, group, may_not_fit=True), ""
    except NoRoomError:
        answers, shortage = settle_in_steps(subject, result, [[case] for case in group])
    cover_settled(subject, result, group[: len(answers)], Sample(len(answers), len(answers)))
    for count, why in (
        (len(group) - len(answers), f"longer inputs need too much memory: {shortage}"),
        (fitting - len(group), subject.plan.why_fewer),
        (planned - fitting, f"this platform takes no input beyond {room} bytes"),
    ):
        if count:
            cover_settled(subject, result, [], Sample(count, 0, why))
    return answers


def settle_in_steps(
    subject: Subject, result: Result, steps: Iterable[Sequence[Case]]
) -> tuple[list[Answer], str]:
    """The answers, up to the step that ran out of memory, and how it did."""
    answers: list[Answer] = []
    for step in steps:
        try:
            answers += settle(subject, result, step, may_not_fit=True)
        except NoRoomError as error:
            return answers, str(error)
    return answers, ""


def cover_settled(subject: Subject, result: Result, tried: Sequence[Case], sample: Sample) -> None:
    cover_comparison(subject, result, tried, sample)
    if subject.api.backward:
        result.cover(Rule.ROUND_TRIP, sample)


def check_convention(subject: Subject, result: Result, request: Request, reply: Reply) -> None:
    if reply.code != 0:
        text = f"{wording.call(request)} returned {reply.code}, not 0{wording.shortage(reply)}"
        result.fail(Rule.RETURN_VALUE, text, request, reply)
    if subject.api.is_extendable and reply.length != request.output_bytes:
        text = f"{wording.call(request)} gave {reply.length} bytes"
        result.fail(Rule.OUTPUT_LENGTH, text, request, reply)
    if not subject.api.decrypts:
        return
    least = len(request.data)
    if request.huge and request.huge.buffer is Buffer.INPUT:
        least += request.huge.mebibytes << 20
    most = least + subject.sizes.expansion
    if most < reply.length <= most + 4096 and reply.trespasses:
        text = f"gave {reply.length} bytes, but CRYPTO_ABYTES is {subject.sizes.expansion}"
        result.fail(Rule.API_SIZES, f"{wording.call(request)} {text}", request, reply)
    if not least <= reply.length <= most:
        text = f"set *clen to {length_text(reply.length)}, outside {least}..{most}"
        result.fail(Rule.OUTPUT_LENGTH, f"{wording.call(request)} {text}", request, reply)


def _judge_reply(judge: Judge, case: Case, reply: Reply) -> str | None:
    return judge(case, reply.output)


def _fail_with_cause(
    subject: Subject,
    result: Result,
    rule: Rule,
    message: str,
    request: Request,
    reply: Reply,
    object_to: Callable[[Reply], str | None],
) -> NoReturn:
    """A wrong answer that comes right in other circumstances is named for those."""

    def is_right(replies: list[Reply]) -> bool:
        (again,) = replies
        return not again.fault and again.code == 0 and not object_to(again)

    alone = attempt(subject, result, [request])
    if is_right(alone):
        result.fail(
            Rule.HIDDEN_STATE, f"{message}; it is right when it is the first call", request, reply
        )
    if request.junk and is_right(attempt(subject, result, [request._replace(junk=0)])):
        cause = "it is right when unused memory holds zeros"
        result.fail(Rule.UNINITIALISED, f"{message}; {cause}", request, reply)
    if fault := alone[0].fault:
        message += f"; as the first call, it {fault.description}"
    result.fail(rule, message, request, reply)
