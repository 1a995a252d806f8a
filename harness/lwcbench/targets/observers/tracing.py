"""Calls that differ only in secrets must run the same instructions, on the same addresses, and with
the same operands where those decide the time."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lwcbench.building.software.places import Places
from lwcbench.operations.calls import Fault, Request
from lwcbench.targets.observers.leaks import Leak, LeakSearch, SecretCalls
from lwcbench.targets.observers.watch import Difference, Trace

_MOST_CONFIRMED = 6
_NAMES = {Difference.BRANCH: "branch", Difference.ADDRESS: "address"}
_DEPENDS_ON_CIPHERTEXT = (
    "its trace depends on the ciphertext, which is public, so accepted calls cannot be compared"
)


class Tracer(NamedTuple):
    trace: Callable[[Sequence[Request]], list[Trace] | Fault]  # each against the one before
    places: Places
    name_of_operation: Callable[[int], str]  # at an address


class _Pair(NamedTuple):
    shape: int
    first: Request
    second: Request
    controls: list[Request]


def search(shapes: Sequence[SecretCalls], tracer: Tracer) -> LeakSearch:
    """The first shape goes ahead, since it is enough to show up code that is built on tables."""
    obstacles: dict[int, str] = {}
    for part in (range(1), range(1, len(shapes))):
        found = _search(shapes, part, tracer, obstacles)
        if isinstance(found, Fault):
            return LeakSearch.ended_by(found, "when traced", part.start - len(obstacles))
        if found:
            return LeakSearch(part.stop - len(obstacles), tuple(found))
    return LeakSearch(len(shapes) - len(obstacles), obstacle=next(iter(obstacles.values()), ""))


def _search(
    shapes: Sequence[SecretCalls], part: range, tracer: Tracer, obstacles: dict[int, str]
) -> list[Leak] | Fault:
    rows = [row for number in part for row in _rows(number, shapes[number])]
    traces = tracer.trace([request for request, _ in rows]) if rows else []
    if isinstance(traces, Fault):
        return traces
    suspects: dict[tuple[Difference, int], list[_Pair]] = {}
    for (_, pair), trace in zip(rows, traces, strict=True):
        if pair and trace.difference is Difference.TOO_LONG:
            obstacles[pair.shape] = "only the start of the longest calls could be traced"
        elif pair and trace.difference is not Difference.SAME:
            suspects.setdefault(trace[:2], []).append(pair)

    leaks = []
    for alike in itertools.islice(suspects.values(), _MOST_CONFIRMED):
        # Once for whatever is done on first use, and twice to see that a trace repeats at all.
        pair = min(alike, key=lambda each: bool(each.controls))
        traces = tracer.trace([pair.first] * 3 + [pair.second, *pair.controls])
        if isinstance(traces, Fault):
            return traces
        repeated, changed = traces[2:4]
        if repeated.differs or (
            pair.controls and traces[-1][:2] == changed[:2] and changed.differs
        ):
            why = "the trace of one call is different each time"
            obstacles |= {
                p.shape: why if repeated.differs else _DEPENDS_ON_CIPHERTEXT for p in alike
            }
        elif changed.differs:
            what = _NAMES.get(changed.difference) or tracer.name_of_operation(changed.address)
            place = _place(tracer.places, changed)
            leaks.append(Leak(what, place, pair.second))
    return leaks


def _place(places: Places, trace: Trace) -> str:
    frames = (trace.address, trace.last_call)
    if trace.last_call and not any(map(places.own_line, frames)):
        return ", called from ".join(map(places.function_at, frames))
    return places.describe(frames)


def _rows(number: int, shape: SecretCalls) -> Iterator[tuple[Request, _Pair | None]]:
    """Each call, and the comparison that its trace stands for."""
    for calls in (shape.forward, shape.refused, shape.accepted):
        for index, request in enumerate(calls):
            controls = shape.controls[index - 1 : index + 1] if calls is shape.accepted else []
            yield request, _Pair(number, calls[index - 1], request, controls) if index else None
