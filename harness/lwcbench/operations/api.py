"""What describes an operation. Each has a module that fills it in, and a row in `__init__`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from lwcbench.base.records import FunctionName
from lwcbench.base.vocabulary import Length, Operation, Shape, Sizes

IN, OUT, LENGTH = "const unsigned char *", "unsigned char *", "unsigned long long"


class Function(IntEnum):
    """As native/driver/protocol.h numbers them."""

    ENCRYPT = 0
    DECRYPT = 1
    HASH = 2
    XOF = 3
    CXOF = 4
    AUTH = 5
    VERIFY = 6


class EntryPoint(NamedTuple):
    function: Function
    name: FunctionName  # in records and findings
    symbol: str
    types: tuple[str, ...]  # of its parameters, in C
    parameters: tuple[str, str, str, str]  # the names of its AD, input, output and output's length
    lengths: tuple[str, ...]  # those of them whose length it is told
    fields: tuple[str, str, str]  # the names of its AD, its input and its output in a KAT file
    room: (
        Callable[[int, Sizes], int] | None
    )  # for its output, given the input's length; or as asked


@dataclass(frozen=True, eq=False)
class Api:
    operation: Operation
    title: str
    doing: str  # completes "the cost of ... a message"
    forward: EntryPoint
    backward: EntryPoint | None  # refuses what `forward` did not make
    inputs: tuple[str, ...]  # the byte strings of `Inputs` that it takes
    macros: Mapping[str, str]  # the fields of `Sizes`, by their names in api.h less CRYPTO_
    kat_pattern: str
    kat_file: Callable[[Sizes], str]
    glue_sizes: tuple[str, ...] = ()  # the fields of `Sizes` in NIST's benchmark glue, in order

    @property
    def decrypts(self) -> bool:
        """Whether the output holds the message, which `backward` gives back."""
        return self.backward is not None and self.backward.function is Function.DECRYPT

    @property
    def is_extendable(self) -> bool:
        """Whether the caller chooses the output's length."""
        return self.forward.room is None

    @property
    def varying(self) -> tuple[int, ...]:
        """Which of `Inputs.lengths` it takes."""
        return (0, *[1] * self.has_ad, *[2] * self.is_extendable)

    @property
    def entry_points(self) -> tuple[EntryPoint, ...]:
        return (self.forward, self.backward) if self.backward else (self.forward,)

    @property
    def has_ad(self) -> bool:
        return "ad" in self.inputs

    @property
    def may_forbid_overlap(self) -> bool:
        return "no_overlap" in self.macros.values()

    @property
    def measured_functions(self) -> tuple[FunctionName, ...]:
        """`reject` is the backward function on a forgery; `squeeze` varies the output's length."""
        if self.backward:
            return (self.forward.name, self.backward.name, "reject")
        return (self.forward.name, "squeeze") if self.is_extendable else (self.forward.name,)

    def shapes(self, lengths: Iterable[Length]) -> list[Shape]:
        """Those that are measured: shortest first, and each once."""
        shapes = []
        for length in sorted(lengths, key=lambda n: sum(n) if isinstance(n, Shape) else n):
            if isinstance(length, Shape):
                shapes.append(length if self.has_ad else Shape(length.message_bytes, 0))
            else:
                shapes.append(Shape(length, 0))
                shapes += [Shape(0, length), Shape(length, length)] if self.has_ad else []
        return list(dict.fromkeys(shapes))
