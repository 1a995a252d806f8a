"""Does every item of a batch get what it gets alone, whatever is in the other lanes?

A batch is only another way to call, so the other checks' layouts, judge and searches serve for it.
"""

import functools
from collections.abc import Sequence

from lwcbench.checks.batches.cases import Batches
from lwcbench.checks.calling import junk_for
from lwcbench.checks.check import Check
from lwcbench.checks.conduct import constant_time, heap, shared_state, stack_growth
from lwcbench.checks.expectations import Expectation
from lwcbench.checks.forgeries import short_ciphertexts
from lwcbench.checks.judging import ENDED_EARLY, Blame, hold_and_cover
from lwcbench.checks.layouts import fences, in_place, null_buffers, odd_addresses, tight_outputs
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Option, Overlap, Request
from lwcbench.targets.lanes import in_every_lane, offers_batches
from lwcbench.targets.processor import ProcessorTarget

_ORDINARY = Blame("", Rule.BATCH)
_SHORT = Blame("with a ciphertext shorter than a tag", Rule.BATCH, Rule.SHORT_CIPHERTEXT)
# How far key, nonce, nsec, AD, input and output lie from a 64-byte boundary.
_SHIFTS = (bytes([1] * 6), bytes([3, 5, 7, 2, 8, 33]), bytes([16, 4, 1, 63, 32, 8]))
_LONGEST_RUNG = 4096


def _check(subject: Subject, result: Result) -> None:
    if not (lanes := subject.target_as(ProcessorTarget).lanes):
        result.cover(Rule.BATCH, Sample(1, 0, "batch functions are checked on the host only"))
        return
    batches = Batches(subject, result, lanes)
    kept_before = len(subject.known.kept_heap)
    for calls in (
        batches.of_every_count(),
        batches.of_equal_lengths(),
        batches.of_like_lengths(),
        batches.of_long_inputs(),
    ):
        _hold(subject, result, calls, _ORDINARY)
    if subject.api.backward:
        _forgeries(subject, result, batches)
    _layouts(subject, result, batches)
    heap.check(subject, result, subject.known.kept_heap[kept_before:])
    if not result.has(Rule.SHARED_STATE):
        shared_state.check(subject, result, _few_requests(batches), Sample(1, 1))
    _in_every_lane(subject, result, lanes)
    result.note(f"its batch functions were checked, with {lanes} lanes")


def requests_to_watch(subject: Subject, result: Result) -> list[Request]:
    """A few batches of each kind, if it has batch functions."""
    lanes = subject.target_as(ProcessorTarget).lanes
    return _few_requests(Batches(subject, result, lanes)) if lanes else []


def _few_requests(batches: Batches) -> list[Request]:
    return [call.request for call in batches.for_layouts()]


def _hold(subject: Subject, result: Result, calls: Sequence[Expectation], blame: Blame) -> None:
    plan = subject.plan
    some, sample = plan.draw(
        [call for call in calls if plan.takes(call.request.size // max(len(call.items), 1))],
        plan.budget.essential / 8,
        lambda call: call.request.size,
        lambda call: [(call.request.function, len(call.items))],
    )
    varied = [call.laid_out(junk=junk_for(turn)) for turn, call in enumerate(some)]
    hold_and_cover(subject, result, Rule.BATCH, varied, sample._replace(planned=len(calls)), blame)


def _forgeries(subject: Subject, result: Result, batches: Batches) -> None:
    if batches.can_forge:
        _hold(subject, result, batches.with_one_forged_lane(), _ORDINARY)
        _hold(subject, result, batches.with_many_forged_lanes(), _ORDINARY)
    else:
        result.cover(Rule.BATCH, Sample(1, 0, "the tag is too short to forge in each lane"))
    _hold(subject, result, batches.with_each_of(subject.known.refused), _ORDINARY)
    if not result.has(Rule.SHORT_CIPHERTEXT):
        calls = batches.with_short_ciphertexts()
        made = short_ciphertexts.hold_each(subject, result, calls, _SHORT)
        result.cover(Rule.BATCH, Sample(len(calls), made, ENDED_EARLY))


def _layouts(subject: Subject, result: Result, batches: Batches) -> None:
    calls = batches.for_layouts() + batches.of_long_inputs()[-len(subject.api.entry_points) :]
    shifted = [call.laid_out(shifts=_SHIFTS[n % len(_SHIFTS)]) for n, call in enumerate(calls)]
    _hold(subject, result, shifted, odd_addresses.BLAME)
    for side, blame in fences.BLAMES.items():
        _hold(subject, result, fences.fenced(result, calls, side), blame)
    if all(tight_outputs.has_exact_expansion(subject, each) for each in subject.known.samples):
        decryptions = [call for call in calls if call.request.function is Function.DECRYPT]
        _hold(subject, result, tight_outputs.tight(decryptions), fences.BLAMES[Option.FENCE_AFTER])
    if subject.allows_overlap:
        overlaid = [call.laid_out(options=Option.IN_PLACE) for call in calls]
        _hold(subject, result, overlaid, in_place.blame(subject, Overlap()))
    nulled = [
        call.laid_out(options=Option.NULL_IF_EMPTY)
        for call in batches.with_empty_inputs()
        if all(null_buffers.keeps_needed_output(subject, result, item) for item in call.items)
    ]
    _hold(subject, result, nulled, null_buffers.BLAME)


def _in_every_lane(subject: Subject, result: Result, lanes: int) -> None:
    """The checks that look at a call as a whole. Their findings are said to be of a batch."""
    way, earlier = functools.partial(in_every_lane, lanes), set(result.findings)
    stack_growth.check(subject, result, way, _LONGEST_RUNG)
    if not result.has(Rule.CONSTANT_TIME):
        constant_time.check(subject, result, way, _LONGEST_RUNG)
    for rule in result.findings.keys() - earlier:
        result.findings[rule].message = f"in a full batch, {result.findings[rule].message}"


def _has_batches(subject: Subject) -> bool:
    target = subject.target
    return isinstance(target, ProcessorTarget) and offers_batches(target.program)


CHECK = Check((Rule.BATCH,), _check, ProcessorTarget, applies=_has_batches)
