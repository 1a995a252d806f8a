"""Puts an image where the board runs it from, and touches no memory that its file does not name."""

import functools
import struct
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from lwcbench.base.errors import UnsuitableError
from lwcbench.targets.board.debugger import Debugger
from lwcbench.targets.firmware.memory import MemoryMap


class Region(NamedTuple):
    """Of flash, as the server describes it."""

    start: int
    end: int
    block_bytes: int


def flash_content(image: Path, start: int, end: int) -> bytes:
    """What the memory from `start` to `end` must hold."""
    from elftools.elf.elffile import ELFFile

    content = bytearray(end - start)
    with image.open("rb") as stream:
        file = ELFFile(stream)
        sections = [each for each in file.iter_sections("SHT_PROGBITS") if each["sh_size"]]
        sections += [*file.iter_sections("SHT_INIT_ARRAY"), *file.iter_sections("SHT_ARM_EXIDX")]
        for segment in file.iter_segments("PT_LOAD"):
            for section in filter(segment.section_in_segment, sections):
                address = segment["p_paddr"] + section["sh_offset"] - segment["p_offset"]
                data = section.data()
                if not start <= address <= end - len(data):
                    raise UnsuitableError(f"its section {section.name} lies outside the image")
                content[address - start : address - start + len(data)] = data
    return bytes(content)


def code_sum(content: bytes) -> int:
    """As lwc_code_sum."""
    words = (word for (word,) in struct.iter_unpack("<I", content))
    return functools.reduce(lambda total, word: (total * 31 + word) % (1 << 32), words, 0)


def flash_regions(debugger: Debugger) -> list[Region]:
    try:
        root = ElementTree.fromstring(debugger.document("memory-map") or b"<memory-map/>")
        regions = []
        for each in root.iterfind("memory[@type='flash']"):
            start, length = (int(each.get(name, ""), 0) for name in ("start", "length"))
            block = int(each.findtext("property[@name='blocksize']", ""), 0)
            regions.append(Region(start, start + length, block or length))
    except (ElementTree.ParseError, ValueError) as error:
        raise debugger.failure(f"gives a memory map that cannot be read: {error}") from error
    return regions


def load(debugger: Debugger, content: bytes, memory: MemoryMap) -> bool:
    """Whether it went to flash, by the server's own map, and not to RAM."""
    start, end = memory.flash_start, memory.flash_start + len(content)
    erased = [
        (
            each.start + max(start - each.start, 0) // each.block_bytes * each.block_bytes,
            min(end + (each.start - end) % each.block_bytes, each.end),
        )
        for each in flash_regions(debugger)
        if each.start < end and start < each.end
    ]
    if not erased:
        debugger.write(start, content)
        return False
    for first, last in erased:
        if first < start or last > start + memory.flash_bytes:
            raise debugger.failure(
                f"would erase {first:#x} to {last:#x}, which goes beyond the flash that the "
                "platform's file names"
            )
    for first, last in erased:
        debugger.order(b"vFlashErase:%x,%x" % (first, last - first), "erase flash")
    for at in range(0, len(content), debugger.chunk):
        part = content[at : at + debugger.chunk]
        debugger.order(b"vFlashWrite:%x:%s" % (start + at, part), "write to flash")
    debugger.order(b"vFlashDone", "write to flash")
    return True
