"""Finds by trial the order of segments that a core's description leaves out."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import replace

from lwcbench.base.vocabulary import Inputs
from lwcbench.inputs.design import USUAL_ORDER, Design
from lwcbench.operations import Api
from lwcbench.operations.calls import Reply, Request

# Plays one request to a core that is described so.
Player = Callable[[Design, Request], Reply]

_WORDS = {"npub": "nonce", "ad": "AD", "data": "message", "length": "lengths"}


def with_working_order(design: Design, api: Api, play: Player) -> tuple[Design, list[str]]:
    """And a note, unless the order is the usual one or was declared, and works."""
    if design.is_order_declared or not api.backward:
        return design, []
    sizes = design.sizes
    inputs = Inputs(b"message", b"data", bytes(sizes.key), bytes(sizes.nonce), bytes(sizes.nsec))

    def works(candidate: Design) -> bool:
        sealed = play(candidate, Request.forward(inputs, api))
        if sealed.fault or len(sealed.output) != len(inputs.message) + sizes.expansion:
            return False
        return not play(candidate, Request.backward(inputs, sealed.output, api)).fault

    found = next(filter(works, _candidates(design)), None)
    order = _in_words((found or design).encrypt_order)
    if found is None:
        return design, [f"its segments were sent as {order}; no order of them got an answer"]
    if found.encrypt_order == found.decrypt_order == USUAL_ORDER:
        return found, []
    source = "its package's pdi.txt" if found is design else "trial"
    return found, [f"the order of its segments is from {source}: {order}"]


def _candidates(design: Design) -> Iterator[Design]:
    yield design
    for lead in ((), ("length",)):
        for parts in itertools.permutations([("npub", "nsec"), ("ad",), ("data",)]):
            order = (*lead, *itertools.chain(*parts))
            if order != design.encrypt_order or order != design.decrypt_order:
                yield replace(design, encrypt_order=order, decrypt_order=order)


def _in_words(order: tuple[str, ...]) -> str:
    return ", ".join(_WORDS[name] for name in order if name in _WORDS)
