"""The first calls: that they return and fit, how long they take, and how much work they are."""

import dataclasses
import random
import time

from lwcbench.base.vocabulary import Depth, Inputs
from lwcbench.checks.answers import answering
from lwcbench.checks.calling import NoRoomError, does_not_fit
from lwcbench.checks.patience import Patience
from lwcbench.checks.plan import UNCOUNTED, CasePlan, Work
from lwcbench.checks.result import Result
from lwcbench.checks.subject import Subject
from lwcbench.operations import cases
from lwcbench.operations.calls import Request

_FEW = 15
_COUNTED_SIZES = (0, 32, 128, 512, 2048, 8192)


def prepared(subject: Subject, result: Result) -> Subject:
    """With its patience and its plan. One call alone and then a few, before there are thousands."""
    allowed = [
        case for case in cases.samples(subject.api, subject.sizes) if subject.allows(case.inputs)
    ]
    seconds = []
    for group in (allowed[:1], allowed[1 : 1 + _FEW]):
        start = time.monotonic()
        try:
            answering.answer(subject, result, group, may_not_fit=True)
        except NoRoomError as error:
            raise does_not_fit(error) from error
        seconds.append((time.monotonic() - start) / max(len(group), 1))
    subject = dataclasses.replace(subject, patience=Patience(subject.patience.timeout, *seconds))
    depth = subject.plan.depth
    # The quick plan is the same for all code.
    work = UNCOUNTED if depth is Depth.QUICK else _work(subject, allowed[0].inputs)
    return dataclasses.replace(subject, plan=CasePlan.at(depth, subject.target.budget, work))


def _work(subject: Subject, empty: Inputs) -> Work:
    draw = random.Random("work").randbytes
    calls = []
    for size in _COUNTED_SIZES:
        ad_bytes = size // 2 if subject.api.has_ad and subject.limits.allow(0, size // 2) else 0
        output_bytes = size // 4 * subject.api.is_extendable
        message = draw(size - ad_bytes - output_bytes)
        inputs = dataclasses.replace(
            empty, message=message, ad=draw(ad_bytes), output_bytes=output_bytes
        )
        if subject.allows(inputs):
            calls.append(Request.forward(inputs, subject.api))
    # The first is made twice, for whatever is set up on first use.
    patience = subject.patience.for_all(calls, UNCOUNTED)
    counts = subject.target.count_work([calls[0], *calls], patience)
    if counts is None:
        return UNCOUNTED
    return Work.fitted(
        [call.size for call in calls], counts[1:] or [subject.target.budget.longest / 4]
    )
