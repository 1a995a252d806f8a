"""How many random bytes masked software draws: to share its inputs, and during the call."""

from collections.abc import Iterable

from lwcbench.base.records import Figure
from lwcbench.base.vocabulary import InputLimits, Length
from lwcbench.measure import sample_calls
from lwcbench.measure.points import Measured, points
from lwcbench.measure.sample_calls import PATIENCE_SECONDS
from lwcbench.operations.calls import Inquiry
from lwcbench.targets.processor import ProcessorTarget


def measure_randomness(
    target: ProcessorTarget, lengths: Iterable[Length], limits: InputLimits
) -> Measured:
    wanted = points(target.api, lengths, limits & InputLimits(target.capacity, target.capacity))
    figures = []
    for shape in sample_calls.shapes_of(wanted):
        calls = sample_calls.rehearsed_calls(shape, target, is_guarded=True)
        calls = calls[len(target.api.entry_points) :]
        requests = [call.request._replace(inquiry=Inquiry.RANDOM_BYTES) for call in calls]
        replies = target.run(requests, PATIENCE_SECONDS) if requests else []
        for call, reply in zip(calls, replies, strict=False):
            if not sample_calls.ran_out_of_memory(reply):
                call.verify(reply)
                drawn, where = reply.event.extent if reply.event else 0, call.point.as_fields()
                figures.append(Figure(metric="random_bytes", method="exact", value=drawn, **where))
    return Measured(figures)
