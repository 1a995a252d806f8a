"""Cycles and instructions of each point on a microcontroller."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from lwcbench.base.records import Figure, Metric, Omission
from lwcbench.base.vocabulary import InputLimits, Length, Shape
from lwcbench.measure import sample_calls
from lwcbench.measure.points import Measured, Point, points
from lwcbench.measure.sample_calls import PATIENCE_SECONDS, SampleCall
from lwcbench.operations.calls import Option
from lwcbench.targets.observers.meter import Count, Meter, NoCyclesError, Tally
from lwcbench.targets.processor import ProcessorTarget

# For one encryption or hash of each shape. The measurement makes up to eight such calls.
BUDGET_INSTRUCTIONS = 80_000_000
# Reached only if decryption is far slower than encryption.
TIMED_BUDGET_INSTRUCTIONS = 10 * BUDGET_INSTRUCTIONS


def measure_cycles(
    target: ProcessorTarget,
    lengths: Iterable[Length],
    limits: InputLimits,
    *,
    is_guarded: bool = False,
) -> Measured:
    """Nothing, on a processor that has to be timed."""
    wanted = points(target.api, lengths, limits)
    if (meter := target.meter()) is None:
        return Measured()
    try:
        return _Measurement(target, meter, is_guarded).of(wanted)
    except NoCyclesError as error:
        return _Measurement(target, error.instead, is_guarded).of(wanted)


@dataclass
class _Measurement:
    target: ProcessorTarget
    meter: Meter
    is_guarded: bool
    too_large: set[Shape] = field(default_factory=set)

    def of(self, wanted: Sequence[Point]) -> Measured:
        shapes = sample_calls.shapes_of(wanted)
        self.too_large = {shape for shape in shapes if max(shape) > self.target.capacity}
        affordable = self._affordable([s for s in shapes if s not in self.too_large])
        counts = self._count(affordable)
        figures: list[Figure] = []
        if self.target.sizes.shares:
            counts, figures = self._without_generator(counts, affordable)
        for point in filter(counts.__contains__, wanted):
            count, where = counts[point], point.as_fields()
            if method := self.meter.method:
                figures.append(Figure(metric="cycles", method=method, value=count.cycles, **where))
            if self.meter.counts_instructions:
                figures.append(
                    Figure(metric="instructions", method="exact", value=count.instructions, **where)
                )
        return Measured(figures, self._gaps(shapes, counts), _notes(counts))

    def _affordable(self, shapes: Sequence[Shape]) -> list[Shape]:
        # Rankings rest on messages without AD, so those are the last to be left out.
        ordered = sorted(shapes, key=lambda shape: (shape.ad_bytes > 0, sum(shape)))
        groups = [[sample_calls.forward_call(shape, self.target)] for shape in ordered]
        return [call.point.shape for (call,), _ in self._run(groups, "c", BUDGET_INSTRUCTIONS)]

    def _without_generator(
        self, counts: dict[Point, Count], shapes: Sequence[Shape]
    ) -> tuple[dict[Point, Count], list[Figure]]:
        """Our generator of masks costs what a call costs more when that does its work twice."""
        own, figures = {}, []
        for point, twice in self._count(shapes, Option.DRAW_TWICE).items():
            once = counts[point]
            own[point] = Count(*(2 * a - b for a, b in zip(once, twice, strict=True)))
            if method := self.meter.method:
                value, where = twice.cycles - once.cycles, point.as_fields()
                figures += [Figure(metric="generator_cycles", method=method, value=value, **where)]
        return own, figures

    def _count(self, shapes: Sequence[Shape], more: Option = Option.NONE) -> dict[Point, Count]:
        groups = []
        for shape in shapes:
            if calls := sample_calls.rehearsed_calls(
                shape, self.target, is_guarded=self.is_guarded
            ):
                groups.append([call.with_options(more) for call in calls])
            else:
                self.too_large.add(shape)
        rehearsed, measured = (
            len(self.target.api.entry_points),
            len(self.target.api.measured_functions),
        )
        plan = ("t" if self.meter.remembers else "c") * rehearsed + "t" * measured
        return {
            call.point: count
            for calls, tally in self._run(groups, plan, TIMED_BUDGET_INSTRUCTIONS)
            for call, count in zip(calls[rehearsed:], tally.counts[rehearsed:], strict=True)
        }

    def _run(
        self, groups: Sequence[list[SampleCall]], plan: str, budget: int
    ) -> list[tuple[list[SampleCall], Tally]]:
        """The groups that were finished, which leaves out those beyond the budget or the memory."""
        if not groups:
            return []
        requests = [call.request for group in groups for call in group]
        tally = self.meter.count(requests, plan, budget, PATIENCE_SECONDS)
        finished: list[tuple[list[SampleCall], Tally]] = []
        for index, group in enumerate(groups):
            span = slice(index * len(plan), (index + 1) * len(plan))
            part = Tally(tally.replies[span], tally.counts[span])
            if any(map(sample_calls.ran_out_of_memory, part.replies)):
                self.too_large.add(group[0].point.shape)
                left = budget - sum(count.instructions for count in tally.counts)
                return finished + self._run(groups[index + 1 :], plan, left)
            for call, reply in zip(group, part.replies, strict=False):
                call.verify(reply)
            if len(part.counts) == len(group):
                finished.append((group, part))
        return finished

    def _gaps(self, shapes: Sequence[Shape], counts: dict[Point, Count]) -> list[Omission]:
        gaps = []
        metric: Metric = "cycles" if self.meter.method else "instructions"
        if not self.meter.method:
            why = f"only instructions were counted: {self.meter.obstacle}"
            gaps.append(Omission(metric="cycles", reason=why))
        measured = sample_calls.shapes_of(counts)
        spent = f"the budget of {BUDGET_INSTRUCTIONS:,} instructions was used up"
        too_slow = self.meter.too_slow or spent
        for shape in shapes:
            if shape not in measured:
                why = "it does not fit in memory" if shape in self.too_large else too_slow
                gaps.append(Omission(metric=metric, reason=why, **shape._asdict()))
        return gaps


def _notes(counts: dict[Point, Count]) -> list[str]:
    if not (share := max((c.estimated / c.instructions for c in counts.values()), default=0)):
        return []
    return [
        f"up to {100 * share:.2g} % of a call's instructions take a time that depends on "
        "their operands, such as division; the model gives each a fixed cost"
    ]
