"""A copy of an image in which each instruction of variable time traps to cortex-m/operands.c."""

import io
import itertools
import struct
from collections.abc import Collection, Iterator

from lwcbench.building.software.places import Places

DIVISIONS = {0xFB90F0, 0xFBB0F0}  # by the first halfword, less a register, and bits 7 to 4
LONG_MULTIPLICATIONS = {0xFB8000, 0xFBA000, 0xFBC000, 0xFBE000}
_TRAP_BITS = 0x10
_HANDLER = "lwc_run_trapped"
_WIDE = 0xE800  # and above: the first halfword of two
_HALFWORDS = struct.Struct("<2H")


def with_traps(places: Places, opcodes: Collection[int]) -> tuple[bytes, dict[int, int]]:
    """The image, and the opcode that stood at each address."""
    image = bytearray(places.image.read_bytes())
    trapped = {}
    for address, offset, end in _stretches_of_code(places, bytes(image)):
        while offset + _HALFWORDS.size <= end:
            first, second = _HALFWORDS.unpack_from(image, offset)
            if (opcode := (first & 0xFFF0) << 8 | second & 0xF0) in opcodes:
                trapped[address] = opcode
                _HALFWORDS.pack_into(image, offset, first, second & ~0xF0 | _TRAP_BITS)
            step = 4 if first >= _WIDE else 2
            address, offset = address + step, offset + step
    return bytes(image), trapped


def _stretches_of_code(places: Places, image: bytes) -> Iterator[tuple[int, int, int]]:
    """An address, and where it starts and ends in the file. The symbol $t marks code, $d data."""
    from elftools.elf.elffile import ELFFile

    handlers = [symbol["st_value"] & ~1 for symbol in places.symbols if symbol.name == _HANDLER]
    if not handlers:  # ARMv6-M has none of these instructions
        return
    file = ELFFile(io.BytesIO(image))
    marks = sorted(
        (symbol["st_shndx"], symbol["st_value"], symbol.name.startswith("$t"))
        for symbol in places.symbols
        if symbol.name.startswith(("$t", "$d")) and isinstance(symbol["st_shndx"], int)
    )
    for index, group in itertools.groupby(marks, key=lambda mark: mark[0]):
        section, own = file.get_section(index), list(group)
        shift = section["sh_offset"] - section["sh_addr"]
        ends = [*(mark[1] for mark in own[1:]), section["sh_addr"] + section["sh_size"]]
        for (_, start, is_code), end in zip(own, ends, strict=True):
            if is_code and start not in handlers:
                yield start, start + shift, end + shift
