"""What every target is: something that answers requests, be it a process, an emulator or a core."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

from lwcbench.base.vocabulary import Sizes
from lwcbench.operations import Api
from lwcbench.operations.calls import Reply, Request


class Budget(NamedTuple):
    """The work that checks may ask for at depth `standard`, as `count_work` counts it."""

    bulk: float  # for a group of cases that are mostly more of the same
    essential: float  # for a group in which any case may be the only one to show a fault
    longest: float  # for one call with a long input
    repeated: float  # for one such call that is made again and again, in other ways
    excess: str = "too much work"  # what more would be

    def times(self, factor: float) -> "Budget":
        bulk, essential, longest, repeated = (factor * each for each in self[:4])
        return Budget(bulk, essential, longest, repeated, self.excess)


class Target(ABC):
    budget: ClassVar[Budget]
    has_little_memory: ClassVar[bool] = False  # so that running out of it is no sign of a fault

    api: Api
    sizes: Sizes
    capacity: int  # the longest message, and the longest AD, that it has room for

    @abstractmethod
    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """Answer the requests in order, from a fresh state, up to the first fault.

        A call that takes more than `patience` seconds is a hang.
        """

    @abstractmethod
    def count_work(self, requests: Sequence[Request], patience: float) -> list[float] | None:
        """What each call costs, in a unit that owes nothing to the machine's speed.

        The requests grow in length, and the list ends where they get too dear. It is None if
        there is no way to count.
        """

    def close(self) -> None:  # noqa: B027 - not every target keeps a process
        """Ends its processes."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
