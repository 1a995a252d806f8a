"""What QEMU's back end must be told of an instruction set."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from lwcbench.base.workspace import NATIVE
from lwcbench.inputs.platforms import Platform
from lwcbench.targets.firmware.memory import MemoryMap, MemorySettings
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers.meter import Count, Meter
from lwcbench.targets.processor import Recipe
from lwcbench.targets.qemu.emulator import Emulator
from lwcbench.targets.qemu.traps import Traps

PLUGINS = NATIVE / "qemu"


class CoreModel(NamedTuple):
    sources: tuple[Path, ...]  # their folder also has known_loop.S
    words: str  # as lwc_model_new takes them
    plain_words: str  # for the core alone, on which the known loop has `known_count`
    known_count: Count
    remembers: bool = False  # a call's cycles depend on the calls before it


class InstructionSet(ABC):
    name: ClassVar[str]  # of its header and its known calls in native/qemu
    emulator: ClassVar[Emulator]
    marks: ClassVar[tuple[str, str]]  # the instructions around a call, as messages give them
    flash_start: ClassVar[int]  # unless a platform says otherwise
    ram_start: ClassVar[int]

    @abstractmethod
    def core_model(self, platform: Platform) -> CoreModel | None:
        """None for a core that has no model. Raises UserError if its tables are wrong."""

    @abstractmethod
    def instruction_meter(self, target: FirmwareTarget, obstacle: str) -> Meter:
        """For where `obstacle` keeps the model from giving cycles."""

    @abstractmethod
    def operand_traps(self, target: FirmwareTarget) -> Traps:
        """For the instructions whose time depends on their operands, to show these to a trace."""

    def timing_traps(self, target: FirmwareTarget) -> Traps:
        """For the instructions whose time depends on a condition, which no plugin can see."""
        return {}

    def constant_plugins(self, recipe: Recipe) -> list[str]:
        """Those that make QEMU behave as the processor does."""
        return []

    def memory(self, platform: Platform) -> MemoryMap:
        """The machine must have 2 MiB of RAM. The driver keeps to the second."""
        given = platform.section("memory", MemorySettings)
        flash = self.flash_start if given.flash_start is None else given.flash_start
        ram = self.ram_start if given.ram_start is None else given.ram_start
        sizes = (given.flash_bytes, ram, given.ram_bytes, given.stack_bytes)
        return MemoryMap(flash, *sizes, ram + 0x100000, ram + 0x1F0000, ram + 0x200000)

    def command(self, recipe: Recipe, image: Path, *plugins: str) -> list[str | Path]:
        return self.emulator.command(
            recipe.platform, image, *self.constant_plugins(recipe), *plugins
        )

    def plugin(self, sources: Sequence[Path], **arguments: object) -> str:
        """The folder of the last source is on the include path."""
        flags = [f'-DLWC_OPCODES="qemu/{self.name}.h"', f"-I{sources[-1].parent}"]
        return self.emulator.plugin(sources, flags, **arguments)
