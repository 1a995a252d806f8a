"""The tables of a platform.toml that set up the timing model."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from lwcbench.base.errors import UserError
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.targets.observers.meter import Count
from lwcbench.targets.qemu.instruction_set import CoreModel
from lwcbench.targets.qemu.thumb.icount import CYCLES

_SOURCES = tuple(CYCLES / name for name in ("stretch.c", "model.c", "decode.c"))
# known_loop.S: two loads, a store, a subtraction and a branch, which the last turn does not take.
_KNOWN_LOOP = {
    "m0plus": Count(5000, 1000 * (2 + 2 + 2 + 1 + 2) - 1),
    "m3": Count(5000, 1000 * (2 + 1 + 1 + 1 + 2) - 1),
    "m4": Count(5000, 1000 * (2 + 1 + 1 + 1 + 2) - 1),
}


def _power_of_two(value: int) -> int:
    if value & (value - 1):
        raise ValueError("must be a power of two")
    return value


_Cycles = Annotated[int, Field(ge=0, le=64)]
_PowerOfTwo = Annotated[int, AfterValidator(_power_of_two)]


class _Timing(TomlTable):
    core: Literal["m0plus", "m3", "m4"]
    multiply_cycles: int = Field(default=1, ge=1, le=32)
    fetch_ahead_words: int = Field(default=3, ge=1, le=3)
    branch_cycles: int = Field(default=2, ge=2, le=3)
    ram_cycles: _Cycles = 0
    contention_cycles: _Cycles = 0


class _Flash(TomlTable):
    line_bytes: _PowerOfTwo = Field(ge=4, le=256)
    miss_cycles: _Cycles
    data_cycles: _Cycles = 0
    cache_lines: _PowerOfTwo | None = Field(default=None, ge=1, le=4096)
    cache_holds_data: bool = False
    prefetch_cycles: _Cycles = 0
    idle_cycles: _Cycles = 0


def core_model(platform: Platform) -> CoreModel | None:
    """None for a core that has no model. Raises UserError if the tables are wrong."""
    if "timing" not in platform.sections:
        return None
    timing = platform.section("timing", _Timing)
    numbers = timing.model_dump(exclude={"core"})
    has_flash = "flash" in platform.sections
    if has_flash:
        numbers |= platform.section("flash", _Flash).model_dump(exclude_none=True)
    written = platform.sections["timing"] | platform.sections.get("flash", {})
    for name, applies in _applicable(timing.core, "cache_lines" in numbers).items():
        if not applies and name in written:
            raise UserError(f"{platform.file}: {name} has no effect with this core and flash")
    words = [f"core={timing.core}", *(f"{name}={int(value)}" for name, value in numbers.items())]
    return CoreModel(_SOURCES, " ".join(words), words[0], _KNOWN_LOOP[timing.core], has_flash)


def _applicable(core: str, has_cache: bool) -> dict[str, bool]:
    return {
        **dict.fromkeys(("multiply_cycles", "contention_cycles"), core == "m0plus"),
        **dict.fromkeys(("fetch_ahead_words", "branch_cycles", "ram_cycles"), core != "m0plus"),
        **dict.fromkeys(("prefetch_cycles", "idle_cycles"), not has_cache),
        "cache_holds_data": has_cache,
    }
