"""Code size and memory, on any processor."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.records import Figure, Metric, Omission
from lwcbench.base.vocabulary import InputLimits, Length, Shape
from lwcbench.base.workspace import NATIVE
from lwcbench.measure import sample_calls
from lwcbench.measure.points import Measured, points
from lwcbench.measure.sample_calls import PATIENCE_SECONDS, SampleCall
from lwcbench.operations.calls import Option, Reply
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.lanes import BINDING, ITEM_ROOM, in_every_lane
from lwcbench.targets.observers.leaks import Way
from lwcbench.targets.processor import ProcessorTarget

METRICS: tuple[Metric, ...] = (
    "code_bytes",
    "library_bytes",
    "static_ram_bytes",
    "stack_bytes",
    "heap_bytes",
)

_SCRIPT = NATIVE / "footprint" / "footprint.ld"
_SHORT_BYTES = 256
_ALLOCATED = 2  # SHF_ALLOC
_WRITABLE = 1  # SHF_WRITE
# What the linker adds for shared libraries, and the script's place for what is not counted.
_NOT_COUNTED = (".ignored", ".unwind", ".interp", ".dyn", ".gnu", ".hash", ".rel", ".plt", ".got")


class _Sizes(NamedTuple):
    code: int
    library: int
    static_ram: int


def measure_footprint(
    target: ProcessorTarget, lengths: Sequence[Length], limits: InputLimits
) -> Measured:
    """For the whole implementation. There are no peaks if a call runs out of memory."""
    roots = [BINDING] * bool(target.lanes) + ["lwc_shared_binding"] * bool(target.sizes.shares)
    sizes = _linked_sizes(target, [f"-Wl,--undefined={name}" for name in roots])
    values: dict[Metric, int] = {
        "code_bytes": sizes.code,
        "library_bytes": sizes.library,
        "static_ram_bytes": sizes.static_ram,
    }

    def shapes_within(room: int) -> list[Shape]:
        wanted = points(target.api, lengths, limits & InputLimits(room, room))
        return _telling(sample_calls.shapes_of(wanted))

    replies = _watched_replies(target, shapes_within(target.capacity), lambda request: request)
    if target.lanes:
        shapes = shapes_within(ITEM_ROOM - target.sizes.expansion)
        replies += _watched_replies(target, shapes, functools.partial(in_every_lane, target.lanes))
    gaps = []
    if replies:
        values["stack_bytes"] = max(reply.stack_bytes for reply in replies)
        values["heap_bytes"] = max(reply.heap_peak_bytes for reply in replies)
    else:
        why = "a call at these lengths does not fit in memory"
        gaps = [Omission(metric=metric, reason=why) for metric in METRICS if metric not in values]
    return Measured([Figure(metric=m, method="exact", value=v) for m, v in values.items()], gaps)


def _linked_sizes(target: ProcessorTarget, more_roots: Sequence[str]) -> _Sizes:
    from elftools.elf.elffile import ELFFile

    runtime = target.runtime(target.recipe.toolchain)
    # Where the driver brings memcpy and memset, those are the library that was timed.
    objects = [path for path in runtime.objects if path.name == "memory.o"]
    flags = [
        *(flag for flag in runtime.link_flags if not flag.startswith("-T")),
        *("-nostartfiles", f"-T{_SCRIPT}", "-Wl,--strip-all,--build-id=none"),
        # System calls, which the driver would supply. The image is never run.
        "-Wl,--unresolved-symbols=ignore-all",
        *more_roots,
    ]
    code = library = static_ram = 0
    with scratch_folder() as folder:
        try:
            target.program.link(objects, flags, folder / "image")
        except BuildError as error:
            # These very objects have been linked before, so it is our script that does not suit.
            raise UnsuitableError(
                f"it cannot be linked alone: {error.reason}", error.log
            ) from error
        with (folder / "image").open("rb") as file:
            for section in ELFFile(file).iter_sections():
                if section.name == ".own.zeroed":  # whatever flags an assembler gave `.noinit`
                    static_ram += section["sh_size"]
                    continue
                if not section["sh_flags"] & _ALLOCATED or section.name.startswith(_NOT_COUNTED):
                    continue
                stored = 0 if section["sh_type"] == "SHT_NOBITS" else section["sh_size"]
                if section.name.startswith(".library"):
                    library += stored
                else:
                    code += stored
                varies = section["sh_flags"] & _WRITABLE and not section.name.endswith(".constant")
                is_table = section.name.startswith((".own.tables", ".rodata"))
                if varies or (is_table and target.constants_in_ram):
                    static_ram += section["sh_size"]
    return _Sizes(code, library, static_ram)


def _telling(shapes: Sequence[Shape]) -> list[Shape]:
    """Short inputs take paths of their own; among long ones, the longest need the most."""
    longest = {max(shapes, default=None), max(shapes, key=lambda shape: shape[::-1], default=None)}
    return [shape for shape in shapes if sum(shape) <= _SHORT_BYTES or shape in longest]


def _watched_replies(target: ProcessorTarget, shapes: Sequence[Shape], way: Way) -> list[Reply]:
    """Of every function at every shape, or none at all."""
    forward = [sample_calls.forward_call(shape, target) for shape in shapes]
    replies = _watch(target, forward, way)
    backward = [
        call
        for made, reply in zip(forward, replies, strict=False)
        for call in sample_calls.further_calls(made, reply.output)
    ]
    replies += _watch(target, backward, way)
    return replies if len(replies) == len(forward) + len(backward) else []


def _watch(target: ProcessorTarget, calls: Sequence[SampleCall], way: Way) -> list[Reply]:
    # The whole stack is filled: a large array that is hardly written would jump a smaller window.
    requests = [
        call.request._replace(options=Option.MEASURE_STACK, stack_window=target.stack_bytes)
        for call in calls
    ]
    replies = target.run(list(map(way, requests)), PATIENCE_SECONDS) if requests else []
    # A batch gives the result of its last item, with what the whole call took.
    replies = [
        r.items[-1]._replace(stack_bytes=r.stack_bytes, heap_peak_bytes=r.heap_peak_bytes)
        if r.items
        else r
        for r in replies
    ]
    if any(map(sample_calls.ran_out_of_memory, replies)):
        return []
    for call, reply in zip(calls, replies, strict=False):
        call.verify(reply)
    return replies
