"""A copy of an image in which some instructions trap (native/driver/firmware/operands.h)."""

import io
import itertools
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from lwcbench.building.software.places import Places
from lwcbench.system.cache import content_key
from lwcbench.targets.processor import ProcessorTarget

_HANDLER = "lwc_run_trapped"
_HALFWORDS = struct.Struct("<2H")


class Instruction(NamedTuple):
    address: int
    offset: int  # in the file
    first: int  # halfword
    second: int  # it belongs to the next instruction if this is a short one


class Trap(NamedTuple):
    instruction: Instruction  # with the halfwords that it gets
    name: str  # of what it stands for


Traps = dict[int, Trap]  # by address


def image_with(traps: Traps, target: ProcessorTarget) -> Path:
    if not traps:
        return target.program.driver

    def write(folder: Path) -> None:
        image = bytearray(target.program.driver.read_bytes())
        for (_, offset, first, second), _ in traps.values():
            _HALFWORDS.pack_into(image, offset, first, second)
        (folder / "image").write_bytes(image)

    key = content_key("traps", target.program.folder.name, list(traps.values()))
    return target.cache.folder("programs", key, write) / "image"


def instructions(places: Places, is_wide: Callable[[int], bool]) -> Iterator[Instruction]:
    """All that may trap. `is_wide` tells from the first halfword whether there is a second."""
    image = places.image.read_bytes()
    for address, offset, end in _stretches_of_code(places, image):
        while offset + _HALFWORDS.size <= end:
            yield (found := Instruction(address, offset, *_HALFWORDS.unpack_from(image, offset)))
            step = 4 if is_wide(found.first) else 2
            address, offset = address + step, offset + step


def _stretches_of_code(places: Places, image: bytes) -> Iterator[tuple[int, int, int]]:
    """An address, and where it starts and ends in the file. $t and $x mark code, and $d data."""
    from elftools.elf.elffile import ELFFile

    handlers = [symbol["st_value"] & ~1 for symbol in places.symbols if symbol.name == _HANDLER]
    if not handlers:  # ARMv6-M has none of these instructions
        return
    file = ELFFile(io.BytesIO(image))
    marks = sorted(
        (symbol["st_shndx"], symbol["st_value"], not symbol.name.startswith("$d"))
        for symbol in places.symbols
        if symbol.name.startswith(("$t", "$x", "$d")) and isinstance(symbol["st_shndx"], int)
    )
    for index, group in itertools.groupby(marks, key=lambda mark: mark[0]):
        section, own = file.get_section(index), list(group)
        shift = section["sh_offset"] - section["sh_addr"]
        ends = [*(mark[1] for mark in own[1:]), section["sh_addr"] + section["sh_size"]]
        for (_, start, is_code), end in zip(own, ends, strict=True):
            if is_code and start not in handlers:
                yield start, start + shift, end + shift
