"""The flow of control in a linked x86-64 program, from what objdump makes of it."""

import bisect
import functools
import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from lwcbench.base.workspace import NATIVE
from lwcbench.building.software.places import Places
from lwcbench.building.software.toolchain import printed_by

_INSTRUCTION = re.compile(r"^ +([0-9a-f]+):\t", re.MULTILINE)
_LABEL = re.compile(r"^([0-9a-f]+) <(.+)>:$", re.MULTILINE)
_OF_INTEREST = re.compile(
    r"^ +([0-9a-f]+):\t(?:(?:bnd|notrack|repz?|addr32|[cd]s) +)*"
    r"(j\w+|loop\w*|call\w*|ret\w*|ud\d|hlt|int3|\(bad\)|i?div[bwlq]?)(?:,p[nt])?(?: +(.*))?$",
    re.MULTILINE,
)
_DIRECT = re.compile(r"([0-9a-f]+) <(.*)>")
_PADDING = re.compile(
    r"^ +([0-9a-f]+):\t(?:(?:data16|cs) )*(?:nop|xchg +%ax,%ax|int3)", re.MULTILINE
)


class Kind(Enum):
    BRANCH = auto()  # goes one of two ways
    JUMP = auto()
    CALL = auto()
    INDIRECT_JUMP = auto()
    INDIRECT_CALL = auto()
    LIBRARY_JUMP = auto()
    LIBRARY_CALL = auto()
    DIVISION = auto()
    END = auto()


_ENDS_FLOW = (Kind.JUMP, Kind.INDIRECT_JUMP, Kind.LIBRARY_JUMP, Kind.END)
_DIRECT_KINDS = (Kind.BRANCH, Kind.JUMP, Kind.CALL)


class Instruction(NamedTuple):
    address: int
    following: int  # the address after it
    kind: Kind
    mnemonic: str
    operand: str
    target: int


class Flow:
    """Only what can be reached from the entry points, or from a compiled function.

    The linker has dropped the compiled functions that nothing refers to. Assembly may hold unused
    code and data too, so there the flow is followed.
    """

    def __init__(self, places: Places, entry_points: Iterable[str]) -> None:
        options = ["--disassemble", "--no-show-raw-insn", "--section=.text"]
        self._text = printed_by(["objdump", *options], places.image)
        self._addresses = [int(each, 16) for each in _INSTRUCTION.findall(self._text)]
        self._marked = [self._decode(*found) for found in _OF_INTEREST.findall(self._text)]
        self._labels = {int(at, 16): name for at, name in _LABEL.findall(self._text)}
        self._places = places
        self._starts = sorted(self._labels)
        self.instructions: dict[int, Instruction] = {}  # all but the plain ones
        self.runs: dict[int, int] = {}  # from each place that control can come to, to the next jump
        self.destinations: set[int] = set()  # of the instructions that have a choice

        wanted = set(entry_points)
        self._pending = [
            address
            for address, name in self._labels.items()
            if name in wanted or self._is_compiled(address)
        ]
        while self._pending:
            self._follow(self._pending.pop())

    def every_address(self) -> list[int]:
        found: set[int] = set()
        for start, end in self.runs.items():
            found.update(self._between(start, end))
        return sorted(found)

    def _follow(self, start: int) -> None:
        if start in self.runs or not self._between(start, start + 1) or self._is_drivers(start):
            return
        first = bisect.bisect_left(self._marked, start, key=lambda each: each.address)
        for index in range(first, len(self._marked)):
            instruction = self._marked[index]
            # After a call that never returns, any function may come next.
            if self._is_drivers(instruction.address):
                return
            self.instructions[instruction.address] = instruction
            self.runs[start] = instruction.following
            kind, target = instruction.kind, instruction.target
            self._pending += [target] if kind in _DIRECT_KINDS else []
            if kind is Kind.BRANCH:
                self._branch_to([target, instruction.following])
            elif kind is Kind.INDIRECT_JUMP and self._is_compiled(instruction.address):
                self._branch_to(self._cases_around(instruction.address))
            if kind is Kind.BRANCH or kind in _ENDS_FLOW or self._never_returns(instruction):
                return

    def _branch_to(self, addresses: list[int]) -> None:
        self.destinations.update(addresses)
        self._pending += addresses

    def _never_returns(self, call: Instruction) -> bool:
        return bool(re.search(r"<(?:abort|_?exit|__assert_fail|__stack_chk_fail)\b", call.operand))

    def _cases_around(self, address: int) -> list[int]:
        """Where a table of jumps may lead: the code in its function that nothing falls into."""
        start = max(label for label in self._labels if label <= address)
        end = min((at for at in self._labels if at > address), default=self._addresses[-1])
        padding = {int(each, 16) for each in _PADDING.findall(self._text)}
        ends = [i for i in self._marked if start <= i.address < end and i.kind in _ENDS_FLOW]
        after = ((a for a in self._between(i.following, end) if a not in padding) for i in ends)
        return [first for each in after if (first := next(each, None))]

    def _is_compiled(self, address: int) -> bool:
        line = self._places.own_line(address)
        return line is not None and not line.file.lower().endswith(".s")

    def _is_drivers(self, address: int) -> bool:
        """The handler of breakpoints runs that code, and cannot meet one itself."""
        function = self._starts[bisect.bisect_right(self._starts, address) - 1]
        span = self._places.span_at(function)
        return bool(span and not span.own and span.line.file in _driver_files())

    def _between(self, start: int, end: int) -> list[int]:
        first, last = (bisect.bisect_left(self._addresses, each) for each in (start, end))
        return self._addresses[first:last]

    def _decode(self, at: str, mnemonic: str, operand: str) -> Instruction:
        address = int(at, 16)
        following = next(iter(self._between(address + 1, address + 16)), address + 1)
        direct = _DIRECT.fullmatch(operand)
        is_library = "@" in operand
        if "div" in mnemonic:
            kind = Kind.DIVISION
        elif mnemonic.startswith("call"):
            kind = Kind.LIBRARY_CALL if is_library else Kind.CALL if direct else Kind.INDIRECT_CALL
        elif mnemonic.startswith("jmp"):
            kind = Kind.LIBRARY_JUMP if is_library else Kind.JUMP if direct else Kind.INDIRECT_JUMP
        else:
            kind = Kind.BRANCH if direct else Kind.END
        target = int(direct[1], 16) if direct else 0
        return Instruction(address, following, kind, mnemonic, operand, target)


@functools.cache
def _driver_files() -> frozenset[str]:
    return frozenset(
        path.name for part in ("driver", "watch") for path in (NATIVE / part).rglob("*")
    )
