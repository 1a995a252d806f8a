"""What a board's platform file says."""

import re
from pathlib import Path
from typing import NamedTuple

from pydantic import field_validator

from lwcbench.base.errors import UserError
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.targets.firmware.memory import MemoryMap, MemorySettings
from lwcbench.targets.firmware.ports import port_of

# At the top of RAM: seven slots, then the mailbox, and the stack of the handlers.
_ARENA_BYTES, _SPARE_BYTES = 7 * 2560, 10 << 10
_ADDRESS = re.compile(r"\[?([^\s\[\]]+)\]?:(\d{1,5})")


class _Gdb(TomlTable):
    address: str
    reset: str = "reset halt"  # the server's own command
    setup: str | None = None  # a C file beside the platform's
    counter: str | None = None

    @field_validator("address")
    @classmethod
    def _is_host_and_port(cls, address: str) -> str:
        if not (found := _ADDRESS.fullmatch(address)) or not 0 < int(found[2]) < 1 << 16:
            raise ValueError("must be a host and a port, as in localhost:3333")
        return address


class BoardSettings(NamedTuple):
    host: str
    port: int
    reset: str
    setup: Path | None
    counter: str
    memory: MemoryMap


def board_settings(platform: Platform) -> BoardSettings:
    """Raises UserError if they are wrong."""
    gdb, counters = platform.section("gdb", _Gdb), port_of(platform).counters
    if gdb.counter not in (None, *counters):
        raise UserError(f"{platform.file} [gdb]: counter must be {' or '.join(counters)}")
    setup = platform.file.parent / gdb.setup if gdb.setup else None
    if setup and not (setup.is_file() and setup.suffix == ".c"):
        raise UserError(f"{platform.file} [gdb]: setup names {setup}, which is no C file")
    host, _, port = gdb.address.rpartition(":")
    counter = gdb.counter or counters[0]
    return BoardSettings(host.strip("[]"), int(port), gdb.reset, setup, counter, _memory(platform))


def _memory(platform: Platform) -> MemoryMap:
    given, where = platform.section("memory", MemorySettings), f"{platform.file} [memory]"
    flash, ram = given.flash_start, given.ram_start
    if flash is None or ram is None:
        raise UserError(f"{where}: a board needs flash_start and ram_start")
    top = ram + given.ram_bytes // 64 * 64
    if flash < top and ram < flash + given.flash_bytes:
        raise UserError(f"{where}: the flash and the RAM overlap")
    arena = top - _SPARE_BYTES - _ARENA_BYTES
    if arena <= ram + given.stack_bytes:
        raise UserError(
            f"{where}: ram_bytes must be more than stack_bytes and the {top - arena} bytes "
            "of the driver's buffers"
        )
    sizes = (given.flash_bytes, ram, arena - ram, given.stack_bytes)
    return MemoryMap(flash, *sizes, arena, top - _SPARE_BYTES, top)
