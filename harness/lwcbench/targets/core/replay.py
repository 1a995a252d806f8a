"""Plays a failed operation once more, for a waveform and a transcript of the buses."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from lwcbench.operations.calls import Reply, Request
from lwcbench.system.cache import Cache
from lwcbench.targets.core import simulator
from lwcbench.targets.core.playing import Bench, Ending, Result
from lwcbench.targets.core.segments import MalformedOutputError
from lwcbench.targets.core.target import CoreTarget, Session

_PATIENCE_SECONDS = 600
_LEGEND = (
    "A line is a clock cycle, just before its rising edge; the waveform's time is ten for each.",
    "A word that moves has > before it, one that waits for `ready` has ?, and . is none.",
)
_UNLIKE = "This simulation started from other random values, and did not go wrong in the same way."


class _Cycle(NamedTuple):
    operation: int
    is_reset: bool
    buses: tuple[str, ...]  # PDI, SDI and DO


def replayed(
    core: CoreTarget, request: Request, reply: Reply, wrong_byte: int | None, cache: Cache
) -> dict[str, bytes]:
    """Files, by their names. `wrong_byte` is the first of the output that is known to be."""
    session, last = next(
        (session, step)
        for session in reversed(core.sessions)
        if (step := session.step_of(request, reply)) is not None
    )
    first = last if session.steps[last].start else last - 1
    program = simulator.build_simulator(core.verilog, cache, is_traced=True).program
    results, _, records = Bench(program, core.design.sources).play(
        session.operations, _PATIENCE_SECONDS, session.pace, recorded=(first, last)
    )
    result = session.results[last] if last < len(session.results) else None
    is_alike = results[last:] == session.results[last : last + 1]
    word = _first_wrong_word(session, last, result, wrong_byte) if result and is_alike else None
    lines = [*_LEGEND, *[_UNLIKE] * (not is_alike), ""]
    lines += _lines(list(_cycles(records["transcript"])), last, word)
    return {
        "transcript.txt": "\n".join([*lines, ""]).encode(),
        "waveform.vcd": records["waveform"],
        core.verilog.file_name: core.verilog.text,
    }


def _first_wrong_word(session: Session, step: int, result: Result, byte: int | None) -> int | None:
    """Its number among those of the operation on DO. None if the fault is that one is missing."""
    framing, request = session.framing, session.steps[step].request
    if result.ending is Ending.UNASKED_OUTPUT:
        return -1
    if result.ending in (Ending.IDLE, Ending.FINISH_CALLED):
        return None
    try:
        framing.reply(request, result.output)
    except MalformedOutputError as error:
        return error.at // framing.word_bytes
    if byte is None:
        return -1
    return framing.place_of(request, result.output, byte) // framing.word_bytes


def _cycles(transcript: bytes) -> Iterator[_Cycle]:
    for line in transcript.decode("ascii", errors="replace").splitlines():
        operation, is_reset, *words = line.split()
        buses = tuple(
            f"{'>' if ready == '1' else '?'} {data}" if valid == "1" else "."
            for valid, ready, data in zip(words[::3], words[1::3], words[2::3], strict=True)
        )
        yield _Cycle(int(operation), is_reset == "1", buses)


def _lines(cycles: list[_Cycle], failed: int, word: int | None) -> Iterator[str]:
    given = [n for n, c in enumerate(cycles) if c.operation == failed and c.buses[2][0] == ">"]
    marked = given[min(word, len(given) - 1)] if given and word is not None else None
    width = max((len(bus) for cycle in cycles for bus in cycle.buses), default=0)

    def row(number: object, buses: tuple[str, ...], remark: str = "") -> str:
        return f"{number:>7}  {'  '.join(bus.ljust(width) for bus in buses)}  {remark}".rstrip()

    yield row("cycle", ("PDI", "SDI", "DO"))
    for operation, own in itertools.groupby(enumerate(cycles), lambda each: each[1].operation):
        yield "the operation that goes wrong:" if operation == failed else "the one before it:"
        for cycle, alike in itertools.groupby(own, lambda each: each[1]):
            numbers = [number for number, _ in alike]
            is_still = not any(bus[0] == ">" for bus in cycle.buses)
            for number in numbers[:1] if is_still else numbers:
                remarks = ["reset"] * cycle.is_reset
                remarks += [f"for {len(numbers):,} cycles"] * (is_still and len(numbers) > 1)
                remarks += ["<-- the first wrong word"] * (number == marked)
                yield row(number, cycle.buses, " ".join(remarks))
