"""Which of an implementation's branches and lines the calls so far have reached, on the host."""

import bisect
import itertools
from collections.abc import Iterable

from lwcbench.base.records import Branches
from lwcbench.building.software.places import Line, Places
from lwcbench.targets.observers import probes
from lwcbench.targets.observers.x86_code import Flow


class Reach:
    def __init__(self, flow: Flow, places: Places) -> None:
        self._flow, self._places = flow, places
        self._blocks = sorted(start for start in flow.runs if places.own_line(start))
        self._unreached = set(self._blocks)

    def probes(self) -> bytes:
        return probes.for_reach(self._unreached)

    def take(self, answered: bytes) -> None:
        self._unreached -= probes.hits(answered)

    def summary(self) -> Branches | None:
        """None if no breakpoint was ever hit, as where code cannot be written to."""
        if len(self._unreached) == len(self._blocks):
            return None
        ran: set[Line] = set()
        missed: set[Line] = set()
        for span in self._places.spans:
            first = max(bisect.bisect_right(self._blocks, span.start) - 1, 0)
            for block in self._blocks[first : bisect.bisect_left(self._blocks, span.end)]:
                if span.own and span.start < self._flow.runs[block]:
                    (missed if block in self._unreached else ran).add(span.own)
        branches = self._flow.destinations.intersection(self._blocks)
        return Branches(
            reachable=len(branches),
            ran=len(branches - self._unreached),
            lines_not_run=_as_ranges(missed - ran),
            lines_partly_run=_as_ranges(missed & ran),
        )


def _as_ranges(lines: Iterable[Line]) -> list[str]:
    """One for each file, as in "encrypt.c:12-15,40"."""
    files = []
    for file, own in itertools.groupby(sorted(lines), key=lambda line: line.file):
        numbered = enumerate(line.number for line in own)
        runs = (
            [n for _, n in run] for _, run in itertools.groupby(numbered, lambda r: r[1] - r[0])
        )
        ranges = (f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
        files.append(f"{file}:{','.join(ranges)}")
    return files
