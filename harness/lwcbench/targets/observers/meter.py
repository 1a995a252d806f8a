"""What a back end offers to count the instructions and cycles of calls exactly."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.records import Method
from lwcbench.operations.calls import Reply, Request
from lwcbench.targets.server import read_left_file


class Count(NamedTuple):
    """Of one call."""

    instructions: int
    cycles: int = 0
    estimated: int = 0  # instructions that got a fixed cost in place of one that depends on values


@dataclass
class Tally:
    """Counts and replies go together. There is one more reply if that call faulted."""

    replies: list[Reply] = field(default_factory=list)
    counts: list[Count] = field(default_factory=list)
    cycles_at: Counter[int] = field(default_factory=Counter)  # by address

    @property
    def is_balanced(self) -> bool:
        return len(self.counts) == sum(reply.fault is None for reply in self.replies)


class Meter(ABC):
    method: Method | None  # of its cycles; None if it counts instructions alone
    obstacle = ""  # why it has no cycles, or no profile
    counts_instructions = True
    too_slow = ""  # why a call can be beyond it, if not for the budget alone
    remembers = False  # a call's cycles depend on the calls before it

    @abstractmethod
    def count(self, requests: Sequence[Request], plan: str, budget: int, patience: float) -> Tally:
        """Makes the calls, up to the one in which `budget` instructions are used up.

        `plan` has a letter for each call, over and over: c counts its instructions, t also its
        cycles, and p also says where those went.
        """


class NoCyclesError(UnsuitableError):
    """The code ran, but there is no saying for how long. `instead` still counts instructions."""

    def __init__(self, instead: Meter) -> None:
        super().__init__(instead.obstacle)
        self.instead = instead


def has_ended(folder: Path) -> bool:
    """Whether a meter has ended its session there itself."""
    return bool(read_tally(folder)[1])


def read_tally(folder: Path) -> tuple[Tally, list[str]]:
    """The lines that native/qemu/cycles.c describes, and the one that ended the run, if any."""
    tally = Tally()
    for line in read_left_file(folder / "cycles").decode(errors="replace").splitlines():
        match line.split():
            case [_, *numbers] if not all(word.isdecimal() for word in numbers):
                raise UnsuitableError("the report of cycles was overwritten")
            case ["call", instructions, cycles, estimated]:
                tally.counts.append(Count(int(instructions), int(cycles), int(estimated)))
            case ["at", address, cycles]:
                tally.cycles_at[int(address)] += int(cycles)
            case ending:
                return tally, ending
    return tally, []
