"""When a core is powered up, and with what in its registers, while it answers a list of requests.

Reset does not reach every register, so a core must not care what the others hold. Several published
cores do care, but only until they have done one empty operation. That has a remedy, and never shows
on an FPGA whose registers start at zero, so it is tried apart, as `Stress.START_VALUES`. Every
other run sends that empty operation after each start that is not all zeros.
"""

import itertools
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from lwcbench.base.vocabulary import Inputs, Sizes
from lwcbench.operations import Api
from lwcbench.operations.calls import Request

# A start as the testbench takes it. Each greater number seeds random values.
_NO_POWER_UP, ZEROS, _ONES, _FIRST_RANDOM = range(4)
_RANDOM_STARTS_OF_A_BATCH = 6
_RANDOM_STARTS_OF_A_REQUEST = 2


class Stress(Enum):
    """Parts of the protocol that a core can get wrong while its cipher is right."""

    STALLS = "stalls"
    KEY_REUSE = "key reuse"
    SPLIT_SEGMENTS = "split segments"
    START_VALUES = "start values"


class Step(NamedTuple):
    number: int  # of the request that it answers, or that it prepares for
    request: Request
    start: int = _NO_POWER_UP
    is_preparation: bool = False
    reuses_key: bool = False

    @property
    def stall_seed(self) -> int:
        """The same from every start, so that neither is blamed for what the other brings about."""
        return 2 * self.number + self.is_preparation


def schedule(
    requests: Sequence[Request], api: Api, sizes: Sizes, stress: Stress | None
) -> Iterator[Step]:
    """The first step of each kind for a request is the one that the others must agree with."""
    if stress is Stress.START_VALUES:
        seeds = itertools.count(_FIRST_RANDOM)
        for index, request in enumerate(requests):
            for start in (ZEROS, _ONES, *itertools.islice(seeds, _RANDOM_STARTS_OF_A_REQUEST)):
                yield Step(index, request, start)
        return
    yield Step(0, requests[0], ZEROS)
    starts = [*range(ZEROS, _FIRST_RANDOM + _RANDOM_STARTS_OF_A_BATCH)]
    # Under stalls the last of these has the next request's words on offer, unlike the others.
    for start in [*starts, ZEROS] if stress is Stress.STALLS else starts:
        yield Step(0, _empty_operation(api, sizes), start, is_preparation=True)
        yield Step(0, requests[0])
    for index, (before, request) in enumerate(itertools.pairwise(requests), 1):
        reuses_key = stress is Stress.KEY_REUSE and request.key == before.key
        yield Step(index, request, reuses_key=reuses_key)


def in_a_row(requests: Sequence[Request]) -> list[Step]:
    return [Step(n, each, _NO_POWER_UP if n else ZEROS) for n, each in enumerate(requests)]


def _empty_operation(api: Api, sizes: Sizes) -> Request:
    empty = Inputs(key=bytes(sizes.key), nonce=bytes(sizes.nonce), nsec=bytes(sizes.nsec))
    return Request.forward(empty, api)
