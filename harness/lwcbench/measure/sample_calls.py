"""The requests that stand for points, and what their replies must be."""

import dataclasses
import random
from collections.abc import Iterable
from typing import NamedTuple

from lwcbench.base.errors import BuildError, HangError
from lwcbench.base.vocabulary import Inputs, Shape
from lwcbench.measure.points import Point
from lwcbench.operations import API_OF_FUNCTION, ENTRY_POINTS, FORWARD_NAMES, cases
from lwcbench.operations.calls import FaultKind, Option, Reply, Request
from lwcbench.operations.xof import USUAL_BYTES
from lwcbench.targets.target import Target

PATIENCE_SECONDS = 120  # for one call of code that has passed its checks

_BACKWARD_TURNS = {1: 0, 3: 0, 4: 1}  # of rehearsed calls: which of the backward calls each is
_ERRORS = {FaultKind.HANG: (HangError, "hang"), FaultKind.EXIT: (BuildError, "exit")}


class SampleCall(NamedTuple):
    point: Point
    request: Request
    inputs: Inputs

    def with_options(self, more: Option) -> "SampleCall":
        return self._replace(request=self.request._replace(options=self.request.options | more))

    def verify(self, reply: Reply) -> None:
        """Raises unless the call did the work that its point names."""
        function, message_bytes, ad_bytes, _ = self.point
        where = f"{message_bytes} bytes of message" + (f" and {ad_bytes} of AD" if ad_bytes else "")
        name = ENTRY_POINTS[self.request.function].name
        if reply.fault:
            error, check = _ERRORS.get(reply.fault.kind, (BuildError, "crash"))
            raise error(f"{name} {reply.fault.description} at {where}", reply.fault.output, check)
        if function == "reject":
            if reply.code == 0:
                raise BuildError(f"{name} accepted a forgery at {where}", check="forged-tag")
        elif reply.code != 0:
            check = "return-value" if name in FORWARD_NAMES else "round-trip"
            raise BuildError(
                f"{name} returned {reply.code} for valid input at {where}", check=check
            )
        elif function == "decrypt" and reply.output != self.inputs.message:
            raise BuildError(f"decrypt gave the wrong message at {where}", check="round-trip")


def shapes_of(wanted: Iterable[Point]) -> list[Shape]:
    return list(dict.fromkeys(point.shape for point in wanted))


def forward_call(shape: Shape, target: Target, turn: int = 0) -> SampleCall:
    """Encrypts or hashes fixed bytes that look random, as table look-ups would meet in use.

    No two shapes or turns share any, so that nothing is gained by remembering.
    """
    inputs = cases.drawn(f"{shape} {turn}", shape, target.api, target.sizes)
    point = Point(target.api.forward.name, *shape)
    return SampleCall(point, Request.forward(inputs, target.api), inputs)


def further_calls(forward: SampleCall, output: bytes) -> list[SampleCall]:
    """Of the other measured functions. To reject, the output's last byte is made wrong."""
    api, inputs = API_OF_FUNCTION[forward.request.function], forward.inputs
    if api.is_extendable:
        return [_squeezing(forward)]
    if not api.backward:
        return []
    valid = Request.backward(inputs, output, api)
    forgery = valid._replace(data=output[:-1] + bytes(byte ^ 1 for byte in output[-1:]))
    return [
        SampleCall(forward.point._replace(function=api.backward.name), valid, inputs),
        SampleCall(forward.point._replace(function="reject"), forgery, inputs),
    ]


def _squeezing(forward: SampleCall) -> SampleCall:
    """The lengths of input and output change places."""
    message = random.Random(forward.inputs.message).randbytes(USUAL_BYTES)
    inputs = dataclasses.replace(
        forward.inputs, message=message, output_bytes=forward.point.message_bytes
    )
    request = Request.forward(inputs, API_OF_FUNCTION[forward.request.function])
    return SampleCall(forward.point._replace(function="squeeze"), request, inputs)


def rehearsed_calls(shape: Shape, target: Target, *, is_guarded: bool) -> list[SampleCall]:
    """One call of each entry point, which fills caches and does first-use set-up, and then one of
    each measured function. Each has a key and a nonce of its own. Empty if they do not fit.

    Ciphertexts are made in a session of their own, of which nothing can be remembered.
    """
    calls = [forward_call(shape, target, turn) for turn in range(5 if target.api.backward else 2)]
    if target.api.backward:
        sealing = [calls[turn] for turn in _BACKWARD_TURNS]
        replies = target.run([call.request for call in sealing], PATIENCE_SECONDS)
        for (turn, which), call, reply in zip(
            _BACKWARD_TURNS.items(), sealing, replies, strict=False
        ):
            if ran_out_of_memory(reply):
                return []
            call.verify(reply)
            calls[turn] = further_calls(call, reply.output)[which]
    elif target.api.is_extendable:
        calls.append(_squeezing(calls[-1]))
    options = Option.NONE if is_guarded else Option.UNGUARDED
    return [call.with_options(options) for call in calls]


def ran_out_of_memory(reply: Reply) -> bool:
    return reply.fault is not None and reply.fault.kind is FaultKind.OUT_OF_MEMORY
