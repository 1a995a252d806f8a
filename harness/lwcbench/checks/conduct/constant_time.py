"""Do secrets decide any branch, any address, or the time of any instruction?"""

import dataclasses
import random
from collections.abc import Callable, Sequence

from lwcbench.base.vocabulary import Inputs
from lwcbench.checks.calling import attempt
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, backward
from lwcbench.checks.forgeries import tampering
from lwcbench.checks.plan import Sample
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import flipped
from lwcbench.targets.observers.leaks import SecretCalls, Way
from lwcbench.targets.processor import ProcessorTarget

# Partial blocks; whole blocks; the empty message; enough for a wide main loop.
_TYPICAL_SHAPES = ((21, 21), (64, 0), (0, 16), (257, 255))
_SHOWN_LEAKS = 3
_CALLS_OF_A_SHAPE = 15


def check(
    subject: Subject, result: Result, way: Way = lambda request: request, longest: int | None = None
) -> None:
    plan, target = subject.plan, subject.target_as(ProcessorTarget)
    first, *rest = subject.nearest_samples(*_TYPICAL_SHAPES)
    typical = [first, *(answer for answer in rest if plan.takes(answer.inputs.size))]
    far, sample = far_answers(subject, target.leak_search_share)
    far = [each for each in far if longest is None or each.inputs.size <= longest]
    answers = typical + far
    shapes = _secret_calls(subject, result, answers, len(typical))
    search = target.find_leaks(shapes, subject.patience.timeout, way)
    result.note(search.note)
    result.depends_on_machine |= search.timed_out
    for answer in answers[: search.searched]:
        result.reach(answer.inputs.shape)

    planned = 1 + len(rest) + len(far) + sample.planned - sample.ran
    why = "it stopped at the first leak" if search.leaks else search.obstacle or sample.reason
    result.cover(Rule.CONSTANT_TIME, Sample(planned, search.searched, why))
    if search.unseen:
        why = f"its branches were traced for constant time, but not its addresses: {search.unseen}"
        result.note(why)
        result.cover(Rule.CONSTANT_TIME, Sample(planned, 0, why))
        subject.known.addresses_unchecked = True
    if leaks := search.leaks:
        # Several instructions can share a source line.
        places = list(dict.fromkeys(f"{leak.what} in {leak.place}" for leak in leaks))
        shown = "; ".join(places[:_SHOWN_LEAKS])
        more = f"; and {len(places) - _SHOWN_LEAKS} more" if places[_SHOWN_LEAKS:] else ""
        result.report(Rule.CONSTANT_TIME, f"secret-dependent {shown}{more}", leaks[0].request)


def _secret_calls(
    subject: Subject, result: Result, answers: Sequence[Answer], typical: int
) -> list[SecretCalls]:
    """Slow code, and any but the typical shapes, get one other set of secrets and not four."""
    plan, shapes = subject.plan, []
    groups = []
    for index, answer in enumerate(answers):
        is_cheap = _CALLS_OF_A_SHAPE * plan.work.of(answer.inputs.size) <= plan.budget.essential / 4
        groups.append(_with_other_secrets(answer.inputs, 4 if is_cheap and index < typical else 1))
    forward = [Request.forward(inputs, subject.api) for group in groups for inputs in group]
    # What these give is needed only to have valid ciphertexts under other keys.
    outputs = _outputs(subject, result, forward) if subject.api.backward else {}
    for index, (answer, group) in enumerate(zip(answers, groups, strict=True)):
        calls = [Request.forward(inputs, subject.api) for inputs in (answer.inputs, *group)]
        shape = SecretCalls(calls, [], [], [], index < typical)
        if subject.api.backward:
            others = (
                Request.backward(i, outputs[c], subject.api)
                for i, c in zip(group, calls[1:], strict=True)
                if c in outputs
            )
            shape.accepted.extend([backward(answer).request, *others])
        if subject.api.backward and answer.tag_bytes >= 2:
            _add_refusals(shape, answer, [each.key for each in group])
        shapes.append(shape)
    return shapes


def _outputs(subject: Subject, result: Result, calls: Sequence[Request]) -> dict[Request, bytes]:
    """A few ciphers refuse a key of one repeated byte, so those are left out."""
    usual = [call for call in calls if len(set(call.key)) != 1]
    replies = attempt(subject, Result(result.earlier), usual)
    pairs = zip(usual, replies, strict=False)
    return {call: reply.output for call, reply in pairs if not reply.fault and not reply.code}


def _add_refusals(shape: SecretCalls, answer: Answer, keys: Sequence[bytes]) -> None:
    tag, valid = tampering.tag_positions(answer), shape.accepted[0]
    first, last = (valid._replace(data=flipped(valid.data, at, 1)) for at in (tag[0], tag[-1]))
    other_keys = [last._replace(key=key) for key in keys]
    shape.refused.extend([first, *other_keys, last] if shape.is_typical else [first, *other_keys])
    shape.controls.extend(each._replace(data=flipped(each.data, -1, 1)) for each in shape.accepted)


def _with_other_secrets(inputs: Inputs, count: int) -> list[Inputs]:
    draw = random.Random("secrets").randbytes
    fills: tuple[Callable[[int], bytes], ...] = (draw, draw, bytes, lambda size: b"\xff" * size)
    return [
        dataclasses.replace(
            inputs,
            key=fill(len(inputs.key)),
            nsec=fill(len(inputs.nsec)),
            message=fill(len(inputs.message)),
        )
        for fill in fills[:count]
    ]


CHECK = Check((Rule.CONSTANT_TIME,), check, ProcessorTarget)
