"""From addresses in a linked program to its functions, variables and source lines."""

import bisect
import functools
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lwcbench.building.software.symbols import starts_function, symbols_of
from lwcbench.building.software.toolchain import printed_by

_ROW = re.compile(r"^(\S.*?) +(\d+|-) +(0x[0-9a-f]+|0)\b", re.MULTILINE)
_ABSOLUTE_FILE = re.compile(r"^(?:CU: )?/.*/(.+):$", re.MULTILINE)
_UNIT = re.compile(r"^(?=.+:\nFile name )", re.MULTILINE)
_RUST_NAME = re.compile(r"_ZN(.+)17h[0-9a-f]{16}E(?:\..*)?")
_DROPPED_BELOW = 0x40  # the linker moves the lines of functions that it dropped to address 0


class Line(NamedTuple):
    file: str  # without its folder
    number: int

    def __str__(self) -> str:
        return f"{self.file}:{self.number}"


class Span(NamedTuple):
    """Instructions that come from one line."""

    start: int
    end: int
    line: Line
    own: Line | None  # the last line of the implementation's, if they are in or in line in its code


class Places:
    """`own_files` are the implementation's. Nothing is read before it is asked for."""

    def __init__(self, image: Path, own_files: Iterable[str] = ()) -> None:
        self.image = image
        self._own_names = {posixpath.basename(name) for name in own_files}

    @functools.cached_property
    def spans(self) -> list[Span]:
        text = printed_by(["readelf", "--wide", "--debug-dump=decodedline"], self.image)
        return sorted(span for unit in _UNIT.split(text) for span in _spans(unit, self._own_names))

    @functools.cached_property
    def symbols(self) -> list[Any]:
        return list(symbols_of(self.image))

    def value_of(self, name: str) -> int:
        return next(int(each["st_value"]) for each in self.symbols if each.name == name)

    def span_at(self, address: int) -> Span | None:
        index = bisect.bisect_right(self.spans, address, key=lambda span: span.start) - 1
        return self.spans[index] if index >= 0 and address < self.spans[index].end else None

    def own_line(self, address: int) -> Line | None:
        span = self.span_at(address)
        return span.own if span else None

    def function_at(self, address: int) -> str:
        # The lowest bit of a Thumb function's symbol is not part of its address.
        mask = ~1 if address < 1 << 32 and self._is_thumb else ~0
        starts = ((s["st_value"] & mask, s.name) for s in self.symbols if starts_function(s))
        found = max((start for start in starts if start[0] <= address), default=None)
        return _readable(found[1]) if found else f"address {address:#x}"

    def variable_at(self, address: int) -> str:
        """Empty if it has no name. Some files put data at an offset, which is left out."""
        mask = 0xFFFF if address <= 0xFFFF and not self._is_thumb else ~0
        for symbol in self.symbols:
            is_object = symbol["st_info"]["type"] == "STT_OBJECT"
            if is_object and 0 <= address - (symbol["st_value"] & mask) < symbol["st_size"]:
                return re.sub(r"\.\d+$", "", symbol.name).rpartition(".")[2]
        return ""

    def describe(self, frames: Sequence[int], *, only_own: bool = False) -> str:
        """The innermost function of the implementation's, with its line, and what that has called.

        `frames` begins with an instruction, which is 0 in a shared library, and goes on outwards.
        """
        own = next((address for address in frames if address and self.own_line(address)), None)
        inner = self.function_at(frames[0]) if frames and frames[0] else ""
        if own is None:
            return "" if only_own else inner
        place = f"{self.function_at(own)} ({self.own_line(own)})"
        if only_own or own == frames[0]:
            return place
        return f"{inner or 'a library'}, called from {place}"

    @functools.cached_property
    def _is_thumb(self) -> bool:
        return any(symbol.name.startswith("$t") for symbol in self.symbols)


def _readable(symbol: str) -> str:
    """Rust's names are paths, each part after its length, and then a hash."""
    if not (mangled := _RUST_NAME.fullmatch(symbol)):
        return symbol
    rest, parts = mangled[1], []
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return "::".join(parts)


def _spans(unit: str, own_names: Collection[str]) -> Iterator[Span]:
    foreign = set(_ABSOLUTE_FILE.findall(unit))
    start, line, own, is_dropped = 0, None, None, False
    for name, number, address in _ROW.findall(unit):
        end = int(address, 16)
        if line is None:
            is_dropped, own = end < _DROPPED_BELOW, None
        elif end > start and not is_dropped:
            yield Span(start, end, line, own)
        start, line = end, None if number == "-" else Line(posixpath.basename(name), int(number))
        if line and line.number and line.file in own_names and line.file not in foreign:
            own = line
