"""Which calls are measured, on every processor."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from lwcbench.base.records import Figure, FunctionName, Omission
from lwcbench.base.vocabulary import InputLimits, Length, Shape
from lwcbench.operations import Api

DEFAULT_LENGTHS = (0, 16, 64, 128, 1024, 1536)


class Point(NamedTuple):
    """One call. To `reject` is to refuse a forgery; to `squeeze`, to give `message_bytes`."""

    function: FunctionName
    message_bytes: int
    ad_bytes: int
    batch: int = 0  # how many such messages go to a batch function; 0 for an ordinary call

    @property
    def shape(self) -> Shape:
        return Shape(self.message_bytes, self.ad_bytes)

    def as_fields(self) -> dict[str, Any]:
        """Those of a Figure, which has no `batch` for an ordinary call."""
        return self._asdict() | {"batch": self.batch or None}


class Measured(NamedTuple):
    figures: Sequence[Figure] = ()
    gaps: Sequence[Omission] = ()
    notes: Sequence[str] = ()  # what is behind a figure


def points(api: Api, lengths: Iterable[Length], limits: InputLimits) -> list[Point]:
    """Those within `limits`: shortest first, and each once."""
    return [
        Point(function, *shape)
        for shape in api.shapes(lengths)
        if limits.allow(*shape)
        for function in api.measured_functions
    ]
