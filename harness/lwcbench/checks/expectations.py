"""A call together with what must come of it, for the checks that repeat known answers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from lwcbench.base.vocabulary import Inputs
from lwcbench.checks import wording
from lwcbench.checks.rules import Rule
from lwcbench.operations import Api, Function
from lwcbench.operations.calls import Buffer, Reply, Request
from lwcbench.operations.cases import flipped

_WROTE_TOO_MUCH = 0x7E57  # as in native/driver/steps.h
_REFUSALS = {Function.DECRYPT: "refused a valid ciphertext", Function.VERIFY: "refused a valid tag"}


class Answer(NamedTuple):
    """An input, and the output that the implementation gave for it on an ordinary call."""

    label: str
    inputs: Inputs
    output: bytes
    api: Api

    @property
    def plaintext(self) -> bytes:
        """What the backward function gives."""
        return self.inputs.message if self.api.decrypts else b""

    @property
    def tag_bytes(self) -> int:
        return len(self.output) - len(self.plaintext) - len(self.inputs.nsec)

    def back(self, output: bytes | None = None) -> Request:
        """The backward call, on its own output or on another."""
        return Request.backward(self.inputs, self.output if output is None else output, self.api)


class Forgery(NamedTuple):
    what: str | Mapping[int, int]  # completes "accepted ...", or is what was XORed in, by position
    request: Request
    original: Answer
    kind: Hashable = None  # a sample of forgeries takes some of each
    rule: Rule = Rule.FORGED_TAG  # which is broken if it is accepted

    def __str__(self) -> str:
        if isinstance(self.what, str):
            return self.what
        part = "tag" if min(self.what) >= len(self.original.plaintext) else "ciphertext"
        where = " and ".join(f"byte {at} by {mask:02X}" for at, mask in self.what.items())
        return (
            f"a forged {part}: {Buffer.INPUT.parameter(self.request.function)} changed in {where}"
        )


class Expectation(NamedTuple):
    request: Request
    output: bytes | None  # None: it must be refused
    nsec: bytes = b""
    forgery: Forgery | None = None  # with it, the refusal is looked at closely
    items: "tuple[Expectation, ...]" = ()  # of a batch, as they are in its request

    @classmethod
    def batch(cls, function: Function, items: "Sequence[Expectation]") -> "Expectation":
        request = Request.batch(function, tuple([item.request for item in items]))
        return cls(request, b"", items=tuple(items))

    @classmethod
    def refusing(cls, forgery: Forgery) -> "Expectation":
        return cls(forgery.request, None, b"", forgery)

    def laid_out(self, **layout: Any) -> "Expectation":
        return Expectation(self.request.laid_out(**layout), *self[1:])

    def objection(self, reply: Reply) -> str | None:
        """Completes "encrypt(...) ...", or None if the reply to one message is as it must be."""
        if self.output is None:
            return f"accepted {self.forgery or 'a forged tag'}" if reply.code == 0 else None
        if reply.code != 0:
            if self.request.pieces and reply.code == _WROTE_TOO_MUCH:
                return "says that an update has written more bytes than it has been given"
            what = _REFUSALS.get(self.request.function, "failed")
            return f"{what}, returning {reply.code}{wording.shortage(reply)}"
        if reply.length != len(self.output):
            return f"gave the length {length_text(reply.length)}, not {len(self.output)}"
        if reply.output != self.output:
            field = wording.output_field(self.request)
            return f"is wrong: {wording.difference(field, self.output, reply.output)}"
        if self.request.function is Function.DECRYPT and reply.nsec != self.nsec:
            return f"is wrong: {wording.difference('NSEC', self.nsec, reply.nsec)}"
        return None


def length_text(length: int) -> str:
    return str(length) if length < 1 << 24 else f"{length:#018x} (all 64 bits must be written)"


def forward(api: Api, answer: Answer) -> Expectation:
    return Expectation(Request.forward(answer.inputs, api), answer.output)


def backward(answer: Answer) -> Expectation:
    return Expectation(answer.back(), answer.plaintext, answer.inputs.nsec)


def refusal(answer: Answer, turn: int) -> Expectation:
    """Each turn spoils another byte of the tag."""
    forged = flipped(answer.output, -1 - turn % min(answer.tag_bytes, 32), 1 << turn % 7)
    return Expectation.refusing(Forgery("a forged tag", answer.back(forged), answer))


def all_ways(
    api: Api,
    answers: Iterable[Answer],
    forging: Callable[[int, Answer], bool] = lambda index, answer: index % 3 == 0,
) -> list[Expectation]:
    """Each forwards and backwards; some also forged, unless chance could let that pass."""
    expectations = []
    for index, answer in enumerate(answers):
        expectations.append(forward(api, answer))
        if api.backward:
            expectations.append(backward(answer))
            if forging(index, answer) and answer.tag_bytes >= 4:
                expectations.append(refusal(answer, index // 3))
    return expectations
