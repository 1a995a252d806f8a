"""The ways in which known answers are split into pieces."""

import random
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from lwcbench.base.vocabulary import Sizes
from lwcbench.checks.expectations import Expectation
from lwcbench.operations import Function
from lwcbench.operations.calls import MOST_PIECES, Pieces, Request

_BLOCK_BYTES = (4, 8, 16, 32, 64, 128, 136, 168)

Lengths = tuple[int, ...]


class Split(NamedTuple):
    call: Expectation
    kinds: tuple[Hashable, ...]  # a sample of the splits takes some of each


def whole(request: Request, sizes: Sizes) -> Request:
    """Each input in one piece."""
    return request._replace(pieces=_whole(request, sizes))


def at_every_byte(call: Expectation, sizes: Sizes) -> Iterator[Split]:
    """In two, one input at a time. The first and the last split have an empty piece."""
    for name, total in _totals(call.request, sizes).items():
        for cut in range(total + 1):
            place = cut if cut in (0, total) else cut % 16
            yield _split(call, sizes, {name: (cut, total - cut)}, (name, place))


def in_three(call: Expectation, sizes: Sizes) -> Iterator[Split]:
    """For a piece that meets a partly filled block, and leaves one, or fills it exactly."""
    for name, total in _totals(call.request, sizes).items():
        for first in range(1, total):
            for second in range(total - first):
                end = first + second
                kind = (
                    name,
                    first % 8 == 0,
                    end % 8 == 0,
                    min(end // 16 - first // 16, 2),
                    not second,
                )
                yield _split(call, sizes, {name: (first, second, total - end)}, kind)


def evenly(call: Expectation, sizes: Sizes) -> Iterator[Split]:
    """A byte at a time, in blocks, between empty pieces, and with no update for an empty input."""
    totals = _totals(call.request, sizes)
    for lengths in ((1,), (0, 0, 3, 0), *((block,) for block in _BLOCK_BYTES)):
        yield _split(call, sizes, dict.fromkeys(totals, lengths), lengths)
    if empty := [name for name, total in totals.items() if not total and name != "output"]:
        yield _split(call, sizes, dict.fromkeys(empty, ()), ("no update", *empty))


def at_random(call: Expectation, sizes: Sizes, count: int) -> Iterator[Split]:
    """Long pieces among short ones, so that a wide loop is entered from anywhere in a block."""
    totals = _totals(call.request, sizes)
    for turn in range(count):
        draw = random.Random(f"{call.request.function} {totals} {turn}")

        def lengths(total: int, draw: random.Random = draw) -> Lengths:
            block = draw.choice(_BLOCK_BYTES)
            pool = [
                0,
                1,
                draw.randrange(block),
                block * draw.randrange(1, 9) + draw.randrange(-1, 2),
            ]
            pool += [1 + draw.randrange(total // share + 1) for share in (1, 3, 16)]
            return tuple(draw.sample(pool, MOST_PIECES))

        changes = {name: lengths(total) for name, total in totals.items()}
        yield _split(call, sizes, changes, (call.request.size, turn == 0))


def _split(call: Expectation, sizes: Sizes, changes: dict[str, Lengths], kind: Hashable) -> Split:
    pieces = _whole(call.request, sizes)._replace(**changes)
    return Split(call.laid_out(pieces=pieces), ((call.request.function, kind),))


def _whole(request: Request, sizes: Sizes) -> Pieces:
    lengths: dict[str, Lengths] = {name: (n,) for name, n in _totals(request, sizes).items()}
    if request.function in (Function.XOF, Function.CXOF):
        lengths["output"] = (request.output_bytes,)
    return Pieces(**lengths)


def _totals(request: Request, sizes: Sizes) -> dict[str, int]:
    """The lengths of what can be split, by the fields of `Pieces`."""
    totals = {"data": request.shape(sizes).message_bytes}
    if request.function in (Function.ENCRYPT, Function.DECRYPT):
        totals["ad"] = len(request.ad)
    elif request.function in (Function.XOF, Function.CXOF) and sizes.squeezes:
        totals["output"] = request.output_bytes
    return totals
