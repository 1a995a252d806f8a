"""Runs the testbench on a list of operations; `testbench.cpp` is the other end."""

import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.vocabulary import Sources
from lwcbench.system import process, sandbox
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.server import read_left_file

IDLE_LIMIT_CYCLES = 100_000
OPERATION = struct.Struct("<5I")
_RESULT = struct.Struct("<Q6I")
_RECORDS = ("transcript", "waveform", "activity")


class Ending(IntEnum):
    DONE = 0
    IDLE = 1
    TOO_MUCH_OUTPUT = 2
    UNASKED_OUTPUT = 3
    FINISH_CALLED = 4


class Pace(IntEnum):
    """Which ports hold back. With the last three only RDI does, and shows that meanwhile."""

    SMOOTH = 0
    STALLS = 1
    NO_RANDOM = 2
    ZEROS_BETWEEN_RANDOM = 3
    ONES_BETWEEN_RANDOM = 4


class Result(NamedTuple):
    cycles: int
    ending: Ending
    unread_pdi_words: int
    unread_sdi_words: int
    output: bytes
    random_words: int = 0
    share_digest: int = 0  # of the output before its shares were combined


class Played(NamedTuple):
    results: list[Result]
    outcome: process.Outcome
    records: dict[str, bytes]


class Bench(NamedTuple):
    program: Path
    files: Sources  # in its current folder

    def play(
        self, operations: bytes, patience: float, pace: Pace, recorded: Sequence[int] = ()
    ) -> Played:
        """`recorded` are the numbers of the first and the last operation to be, if any."""
        settings = (IDLE_LIMIT_CYCLES, int(pace), *recorded)
        with scratch_folder() as root, (root / "results").open("w+b") as results:
            (root / "operations").write_bytes(operations)
            folder = self.files.write(root)
            outcome = process.run(
                [self.program, root / "operations", root / "results", *map(str, settings)],
                folder,
                limits=sandbox.Limits(patience, file_bytes=256 << 20),
                readable=[self.program],
                writable=[root],
                progress=lambda: results.seek(0, 2),
            )
            results.seek(0)
            records = {name: read_left_file(folder / name) for name in _RECORDS if recorded}
            return Played(list(_decode(results.read())), outcome, records)


def _decode(stream: bytes) -> Iterator[Result]:
    at = 0
    while at + _RESULT.size <= len(stream):
        cycles, ending, unread_pdi, unread_sdi, size, *masking = _RESULT.unpack_from(stream, at)
        at += _RESULT.size + size
        if at > len(stream) or ending > max(Ending):
            return
        yield Result(
            cycles, Ending(ending), unread_pdi, unread_sdi, stream[at - size : at], *masking
        )
