"""Reads what native/watch/watch.h saw: stray accesses, writes to static data, differing traces."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import MachineError
from lwcbench.base.vocabulary import Sizes
from lwcbench.operations import Function
from lwcbench.operations.calls import Buffer, Event, Fault, Request, Side, Trespass
from lwcbench.targets.processor import Session
from lwcbench.targets.server import read_left_file

_REPORT = "watched"
_BUFFERS = tuple(Buffer)
_HEAD, _RANGE = 3, 4  # numbers on a line
_STATIC_WRITES = _HEAD + (2 * len(_BUFFERS) + 1) * _RANGE


class Difference(IntEnum):
    BRANCH = 0
    ADDRESS = 1
    OPERAND = 2
    SAME = 3
    TOO_LONG = 4  # and the same as far as it goes


class Trace(NamedTuple):
    """How a call's first differs from that of the call before."""

    difference: Difference
    address: int
    last_call: int

    @property
    def differs(self) -> bool:
        return self.difference < Difference.SAME


# Of each of the known calls: how its trace differs, and what it reads and writes of the first slot.
_KNOWN_CALLS = [
    [Difference.BRANCH.value, 4, 8, 9, 10],
    [Difference.SAME.value, 4, 8, 9, 10],
    [Difference.ADDRESS.value, 16, 20, 9, 10],
    [Difference.BRANCH.value, 16, 20, 9, 10],
]


def add_accesses(session: Session, requests: Sequence[Request], sizes: Sizes, offset: int) -> None:
    """An unshifted buffer starts `offset` bytes into the range that is watched for it."""
    lines = _lines(session.server.left(_REPORT))
    if len(lines) < len(session.replies) - 1:
        raise MachineError("the emulator gave no report of the calls that it watched")
    rows = zip(requests, lines, session.replies, strict=False)
    for index, (request, line, reply) in enumerate(rows):
        if found := list(_trespasses(request, line, sizes, offset)):
            # A loop that runs away leaves one buffer at its end, and then crosses the next ones.
            found.sort(key=lambda each: bool(reply.fault) and each.side is not Side.AFTER)
            reply = reply._replace(trespasses=tuple(found))
        low, high, by = line[_STATIC_WRITES : _STATIC_WRITES + 3]
        session.replies[index] = reply._replace(event=Event(by, low, high - low)) if high else reply


def traces_of(session: Session) -> list[Trace] | Fault:
    lines = _lines(session.server.left(_REPORT))
    if fault := session.replies[-1].fault:
        return fault
    if len(lines) != len(session.replies):
        raise MachineError("there is no report of the calls that were traced")
    return [Trace(Difference(line[0]), line[1], line[2]) for line in lines]


def _trespasses(request: Request, line: list[int], sizes: Sizes, offset: int) -> Iterator[Trespass]:
    nsec = sizes.state if request.pieces else sizes.nsec
    lengths = [sizes.key, sizes.nonce, nsec, len(request.ad), len(request.data)]
    lengths += [request.output_capacity(sizes), 8]
    for buffer, length, shift in zip(_BUFFERS, lengths, request.shifts + b"\0", strict=True):
        start = offset + shift
        for is_write in (True, False):
            at = _HEAD + _RANGE * (2 * buffer + is_write)
            low, high, low_by, high_by = line[at : at + _RANGE]
            if not high:
                continue
            if low < start:
                yield Trespass(buffer, Side.BEFORE, is_write, None, (low_by,))
            elif high > start + length:
                yield Trespass(buffer, Side.AFTER, is_write, None, (high_by,))
            elif is_write and not _is_output(buffer, request):
                yield Trespass(buffer, Side.INSIDE, True, None, (low_by,))


def _is_output(buffer: Buffer, request: Request) -> bool:
    writes_nsec = request.function is Function.DECRYPT or request.pieces is not None
    return buffer > Buffer.INPUT or (buffer is Buffer.NSEC and writes_nsec)


def judge_known_calls(folder: Path) -> str | None:
    """What is wrong with the report of them; None if there is none."""
    lines = _lines(read_left_file(folder / _REPORT))
    if not (seen := [[line[0], *line[3:5], *line[7:9]] for line in lines]):
        return None
    return "" if seen == _KNOWN_CALLS else f"known calls came out as {seen}, not {_KNOWN_CALLS}"


def _lines(report: bytes) -> list[list[int]]:
    rows = (line.split() for line in report.splitlines())
    return [
        list(map(int, row))
        for row in rows
        if len(row) == _STATIC_WRITES + _RANGE and b"".join(row).isdigit()
    ]
