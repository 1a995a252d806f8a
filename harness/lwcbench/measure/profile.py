"""Where an implementation's cycles go, by function and by source line."""

import bisect
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Length, Shape
from lwcbench.building.software.symbols import starts_function, symbols_of
from lwcbench.measure import emulated, sample_calls
from lwcbench.measure.points import Point
from lwcbench.targets.observers.meter import Tally
from lwcbench.targets.processor import ProcessorTarget

CALLER = "(caller)"  # passes the arguments


class Share(NamedTuple):
    place: str  # a function, or a file and line
    cycles: int  # its own, without those of the functions that it calls
    fraction: float


class Profile(NamedTuple):
    """Each list has the largest first, and adds up to the cycles of the point."""

    point: Point
    functions: list[Share]
    lines: list[Share]  # code that has none stands under its function's name


def profiled_shapes(
    target: ProcessorTarget, lengths: Iterable[Length], limits: InputLimits
) -> list[Shape]:
    """A plain length stands for the message alone."""
    shapes = [n if isinstance(n, Shape) else Shape(n, 0) for n in lengths]
    room = limits & InputLimits(target.capacity, target.capacity)
    if not (allowed := [shape for shape in target.api.shapes(shapes) if room.allow(*shape)]):
        raise UnsuitableError("no profile: it takes none of these lengths")
    return allowed


def profile(target: ProcessorTarget, shape: Shape, *, is_guarded: bool = False) -> Profile:
    """Of the forward function. May raise JobError."""
    meter = target.meter()
    if meter is None or meter.obstacle:
        raise UnsuitableError(f"no profile: {meter.obstacle if meter else 'it is not emulated'}")

    def run(calls: list[sample_calls.SampleCall], plan: str, budget: int) -> Tally:
        requests = [call.request for call in calls]
        tally = meter.count(requests, plan, budget, sample_calls.PATIENCE_SECONDS)
        if any(map(sample_calls.ran_out_of_memory, tally.replies)):
            raise UnsuitableError(f"no profile: {shape} bytes do not fit in memory")
        for call, reply in zip(calls, tally.replies, strict=False):
            call.verify(reply)
        if len(tally.counts) < len(calls):
            raise UnsuitableError(f"no profile: {shape} bytes take too long; ask for fewer")
        return tally

    forward = sample_calls.forward_call(shape, target)
    run([forward], "c", emulated.TIMED_BUDGET_INSTRUCTIONS)
    rehearsed = len(target.api.entry_points)
    calls = sample_calls.rehearsed_calls(shape, target, is_guarded=is_guarded)[: rehearsed + 1]
    tally = run(calls, "t" * rehearsed + "p", 4 * emulated.TIMED_BUDGET_INSTRUCTIONS)

    starts, names = zip(*_functions(target.program.driver), strict=True)
    by_function: Counter[str] = Counter()
    by_line: Counter[str] = Counter()
    for address, cycles in sorted(tally.cycles_at.items()):
        function = names[bisect.bisect_right(starts, address) - 1]
        by_function[function] += cycles
        span = None if function == CALLER else target.places.span_at(address)
        by_line[str(span.line) if span else function] += cycles
    return Profile(forward.point, _shares(by_function), _shares(by_line))


def _shares(cycles_in: Counter[str]) -> list[Share]:
    total = cycles_in.total()
    return [Share(place, cycles, cycles / total) for place, cycles in cycles_in.most_common()]


def _functions(image: Path) -> list[tuple[int, str]]:
    """Where each starts, ascending."""
    found = {0: "(unnamed)"}
    source = ""
    for symbol in symbols_of(image):
        kind, is_local = symbol["st_info"]["type"], symbol["st_info"]["bind"] == "STB_LOCAL"
        start = symbol["st_value"] & ~1  # the lowest bit says Thumb
        if kind == "STT_FILE":
            source = symbol.name
        elif kind == "STT_FUNC":
            found[start] = CALLER if is_local and source == "driver.c" else symbol.name
        elif starts_function(symbol):
            found.setdefault(start, symbol.name)
    return sorted(found.items())
