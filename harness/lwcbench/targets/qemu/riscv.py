"""32-bit RISC-V, with the cycles of Hazard3."""

from typing import Literal

from lwcbench.base.workspace import NATIVE
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers.meter import Count, Meter
from lwcbench.targets.processor import Recipe
from lwcbench.targets.qemu.cycle_plugin import PluginMeter
from lwcbench.targets.qemu.emulator import Emulator
from lwcbench.targets.qemu.instruction_set import CoreModel, InstructionSet
from lwcbench.targets.qemu.traps import Trap, Traps, instructions

_HAZARD3 = NATIVE / "hazard3"
# known_loop.S: five instructions and a wait for the load. The first and the last branch are
# mispredicted.
_MODEL = CoreModel(
    (_HAZARD3 / "model.c", _HAZARD3 / "decode.c"),
    "core=hazard3",
    "core=hazard3",
    Count(5000, 1000 * (5 + 1) + 2),
)
# As `enum extension` in decode.h. The driver itself needs Zicsr.
_EXTENSIONS = {
    **dict.fromkeys(("i", "zicsr", "zifencei"), 1),
    **{name: 2 << bit for bit, name in enumerate(("m", "a", "c", "zba", "zbb", "zbc", "zbs"))},
    "zbkb": 256,
}
_OPERATION, _CUSTOM_0 = 0x33, 0x0B  # major opcodes


class _Timing(TomlTable):
    core: Literal["hazard3"]


class RiscV(InstructionSet):
    name = "riscv"
    emulator = Emulator("qemu-system-riscv32")
    marks = ("`slti x0, x0, 1`", "`slti x0, x0, 2`")
    flash_start = 0x80000000
    ram_start = 0x80800000

    def core_model(self, platform: Platform) -> CoreModel | None:
        if "timing" not in platform.sections:
            return None
        platform.section("timing", _Timing)
        return _MODEL

    def instruction_meter(self, target: FirmwareTarget, obstacle: str) -> Meter:
        return PluginMeter(target, self, _MODEL, obstacle)

    def operand_traps(self, target: FirmwareTarget) -> Traps:
        return {
            each.address: Trap(each._replace(first=each.first & ~0x7F | _CUSTOM_0), "division")
            for each in instructions(target.places, lambda first: first & 3 == 3)
            if each.first & 0x407F == 0x4000 | _OPERATION and each.second >> 9 == 1
        }

    def constant_plugins(self, recipe: Recipe) -> list[str]:
        """With an extension that the decoder does not know, QEMU alone refuses instructions."""
        if not self.emulator.has_plugins():
            return []
        bits = {_EXTENSIONS.get(name, 0) for name in recipe.toolchain.riscv_extensions}
        sources = [_HAZARD3 / "strict.c", _HAZARD3 / "decode.c"]
        return [self.plugin(sources, extensions=sum(bits) if all(bits) else 0)]
