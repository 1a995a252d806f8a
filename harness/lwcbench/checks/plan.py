"""Which cases are tried. That follows from the depth and from counted work, never from a clock."""

import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lwcbench.base.vocabulary import Depth
from lwcbench.targets.target import Budget

Item = TypeVar("Item")

_DEEPER = 64  # how much more work `thorough` may ask for
_QUICK_LONGEST_BYTES = 3072  # the longest of the inputs that are usually measured


class Work(NamedTuple):
    """What a call costs, in its target's unit."""

    per_call: float
    per_byte: float
    per_byte_squared: float = 0

    def of(self, size: int) -> float:
        return self.per_call + size * (self.per_byte + size * self.per_byte_squared)

    def at_least(self, per_call: float) -> "Work":
        return self._replace(per_call=max(self.per_call, per_call))

    @classmethod
    def fitted(cls, sizes: Sequence[int], counts: Sequence[float]) -> "Work":
        """From calls of growing size, the first of which is empty.

        Each term is rounded to a power of two, so that another C library rarely changes a plan.
        """
        if len(counts) < 2:
            return cls(_rounded(counts[0]), _rounded(counts[0] / 8))
        points = list(zip(sizes, counts, strict=False))
        slopes = [(b - a) / (n - m) for (m, a), (n, b) in itertools.pairwise(points)]
        (_, empty), (size, count) = points[0], points[-1]
        # Short inputs say nothing of the shape of the curve: they may lie within one block.
        if len(slopes) >= 4 and slopes[-1] > 1.5 * slopes[-2] > 0:
            squared = (slopes[-1] - slopes[-2]) / (size - points[-3][0])
            linear = (count - empty) / size - squared * size
            return cls(_rounded(empty), _rounded(linear), _rounded(squared))
        return cls(_rounded(empty), _rounded((count - empty) / size))


# Code whose work cannot be counted is tried as fast code is.
UNCOUNTED = Work(1024, 8)


class Sample(NamedTuple):
    """How much of a group of cases is tried."""

    planned: int
    ran: int
    reason: str = ""

    def plus(self, other: "Sample") -> "Sample":
        short = (each.reason for each in (self, other) if each.ran < each.planned)
        return Sample(self.planned + other.planned, self.ran + other.ran, "; ".join(short))

    def scaled(self, calls: int) -> int:
        """How many calls were planned, if so many were made of those that ran."""
        return -(-calls * self.planned // max(self.ran, 1))

    def times(self, calls_each: int) -> "Sample":
        return Sample(self.planned * calls_each, self.ran * calls_each, self.reason)


@dataclass(frozen=True)
class CasePlan:
    depth: Depth
    budget: Budget
    work: Work

    @classmethod
    def at(cls, depth: Depth, budget: Budget, work: Work) -> "CasePlan":
        """`budget` is the target's own."""
        if depth is Depth.QUICK:
            budget = Budget(bulk=0, essential=0, longest=work.of(_QUICK_LONGEST_BYTES), repeated=0)
        elif depth is Depth.THOROUGH:
            budget = budget.times(_DEEPER)
        return cls(depth, budget, work)

    @property
    def why_fewer(self) -> str:
        if self.depth is Depth.QUICK:
            return "depth quick takes a few cases of each kind"
        return f"all would be {self.budget.excess}, so some of each kind were tried"

    def why_shorter(self, longest: int) -> str:
        cause = "left to a greater depth" if self.depth is Depth.QUICK else self.budget.excess
        return f"inputs beyond {longest} bytes are {cause}"

    def takes(self, size: int) -> bool:
        """Whether one call on so many bytes can be afforded at all."""
        return self.work.of(size) <= self.budget.longest

    def draw(
        self,
        items: Sequence[Item],
        allowed: float,
        size: Callable[[Item], int],
        kinds: Callable[[Item], Iterable[Hashable]],
    ) -> tuple[list[Item], Sample]:
        """Some of every kind, whatever that costs, and then more while the `allowed` work lasts.

        An item may be of several kinds. Those drawn stay in their order.
        """
        costs = [self.work.of(size(item)) for item in items]
        if sum(costs) <= allowed:
            return list(items), Sample(len(items), len(items))
        order = list(range(len(items)))
        random.Random(len(items)).shuffle(order)
        chosen: set[int] = set()
        met: set[Hashable] = set()
        for index in order:
            if not met.issuperset(own := tuple(kinds(items[index]))):
                met.update(own)
                chosen.add(index)
                allowed -= costs[index]
        for index in order:
            if index not in chosen and costs[index] <= allowed:
                chosen.add(index)
                allowed -= costs[index]
        drawn = [items[index] for index in sorted(chosen)]
        return drawn, Sample(len(items), len(drawn), self.why_fewer)


def kinds_of_shape(shape: Sequence[int]) -> list[Hashable]:
    """Where each input ends within a word, and roughly how long it is."""
    return [
        kind
        for which, length in enumerate(shape)
        for kind in ((which, "end", length % 8), (which, "length", length.bit_length()))
    ]


def _rounded(value: float) -> float:
    return float(2.0 ** round(math.log2(value))) if value > 0 else 0.0
