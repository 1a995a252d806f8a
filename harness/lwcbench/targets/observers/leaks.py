"""What a search for the uses of secrets is given and finds, whichever observer makes it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from lwcbench.operations.calls import Fault, FaultKind, Request

# Turns a request into another way of making it, such as a full batch.
Way = Callable[[Request], Request]


class SecretCalls(NamedTuple):
    """Calls of one shape. Those in a list differ only in secrets, and in what follows from them."""

    forward: list[Request]
    accepted: list[Request]  # of what `forward` gives
    refused: list[Request]  # the first is wrong in the tag's first byte, and the last in its last
    controls: list[Request]  # each of `accepted`, with a wrong tag
    is_typical: bool  # worth a closer look even if nothing is suspected


@dataclass(frozen=True)
class Leak:
    """A place where a secret decides a branch, an address or the time of an instruction."""

    what: str  # "branch", "address", "division" or "long multiplication"
    place: str  # function, file and line
    request: Request


@dataclass(frozen=True)
class LeakSearch:
    searched: int = 0  # of the shapes, counted from the first
    leaks: tuple[Leak, ...] = ()
    obstacle: str = ""  # why the others were not, or not wholly
    note: str = ""  # if something other than the objects themselves was searched
    timed_out: bool = False
    unseen: str = ""  # why addresses could not be searched at all

    @classmethod
    def ended_by(cls, fault: Fault, how: str, searched: int = 0) -> "LeakSearch":
        obstacle = f"{how}, it {fault.description}"
        return cls(searched, obstacle=obstacle, timed_out=fault.kind is FaultKind.HANG)
