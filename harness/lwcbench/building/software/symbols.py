"""What ELF files say about their functions."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lwcbench.base.vocabulary import Operation
from lwcbench.operations import APIS

_ALLOCATED = 2  # SHF_ALLOC
_OTHER_ENDING = re.compile("_(?:verify|start|update|finish)$")


def entry_point_aliases(operation: Operation, objects: Sequence[Path]) -> tuple[str, ...]:
    """Linker flags for entry points that carry C++ mangling or a namespace of their own."""
    defined = {
        symbol.name
        for path in objects
        for symbol in symbols_of(path)
        if symbol["st_info"]["bind"] != "STB_LOCAL"
        and symbol["st_shndx"] != "SHN_UNDEF"
        and symbol["st_info"]["type"] != "STT_OBJECT"
    }
    flags = []
    for name in {each.symbol for each in APIS[operation].entry_points} - defined:
        ending = name.removeprefix(operation)
        for pattern in (rf"_Z{len(name)}{name}P\w+", rf"_{name}", rf"{operation}_\w+{ending}"):
            found = [symbol for symbol in defined if re.fullmatch(pattern, symbol)]
            # With no ending, a namespace's pattern would take in the other functions too.
            found = [symbol for symbol in found if ending or not _OTHER_ENDING.search(symbol)]
            if len(found) == 1:
                flags.append(f"-Wl,--undefined={found[0]},--defsym={name}={found[0]}")
                break
    return tuple(sorted(flags))


def symbol_values(image: Path) -> dict[str, int]:
    return {symbol.name: symbol["st_value"] for symbol in symbols_of(image)}


def content_of(path: Path) -> list[bytes]:
    """An object's code and data. One for link-time optimisation has only itself to show."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as file, contextlib.suppress(ELFError):
        sections = ELFFile(file).iter_sections("SHT_PROGBITS")
        if any(content := [each.data() for each in sections if each["sh_flags"] & _ALLOCATED]):
            return content
    return [path.read_bytes()]


def static_bytes(image: Path) -> int:
    from elftools.elf.elffile import ELFFile

    with image.open("rb") as file:
        return sum(each["p_memsz"] for each in ELFFile(file).iter_segments("PT_LOAD"))


def starts_function(symbol: Any) -> bool:
    """Assembly, that of libgcc included, often gives its functions no type."""
    kind, is_local = symbol["st_info"]["type"], symbol["st_info"]["bind"] == "STB_LOCAL"
    is_label = kind == "STT_NOTYPE" and not is_local and isinstance(symbol["st_shndx"], int)
    return bool(kind == "STT_FUNC" or is_label)


def symbols_of(path: Path) -> Iterator[Any]:
    # Imported late: it takes longer than a whole cached check.
    from elftools.common.exceptions import ELFError
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as file:
        try:
            table = ELFFile(file).get_section_by_name(".symtab")
        except ELFError:  # link-time optimisation leaves objects in other formats
            return
        if table:
            yield from table.iter_symbols()
