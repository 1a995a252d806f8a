"""Thumb, the instruction set of Cortex-M."""

from collections.abc import Iterator, Mapping

from lwcbench.inputs.platforms import Platform
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.qemu.instruction_set import CoreModel, InstructionSet
from lwcbench.targets.qemu.thumb.core_model import core_model
from lwcbench.targets.qemu.thumb.icount import EMULATOR, InstructionMeter
from lwcbench.targets.qemu.traps import Instruction, Trap, Traps, instructions

# By the first halfword, less a register, and bits 7 to 4 of the second.
_DIVISIONS = dict.fromkeys((0xFB90F0, 0xFBB0F0), "division")
_LONG_MULTIPLICATIONS = dict.fromkeys(
    (0xFB8000, 0xFBA000, 0xFBC000, 0xFBE000), "long multiplication"
)
_TRAP_BITS = 0x10
_WIDE = 0xE800  # and above: the first halfword of two
_ENDS_MULTIPLICATIONS_EARLY = {"-mcpu=cortex-m3", "-march=armv7-m"}


class Thumb(InstructionSet):
    name = "thumb"
    emulator = EMULATOR
    marks = ("`mov r10, r10`", "`mov r11, r11`")
    flash_start = 0
    ram_start = 0x20000000

    def core_model(self, platform: Platform) -> CoreModel | None:
        return core_model(platform)

    def instruction_meter(self, target: FirmwareTarget, obstacle: str) -> Meter:
        return InstructionMeter(target, obstacle)

    def operand_traps(self, target: FirmwareTarget) -> Traps:
        ends_early = _ENDS_MULTIPLICATIONS_EARLY.intersection(target.recipe.toolchain.flags)
        return _traps(_code(target), _DIVISIONS | (_LONG_MULTIPLICATIONS if ends_early else {}))

    def timing_traps(self, target: FirmwareTarget) -> Traps:
        return _traps(_conditional(_code(target)), _DIVISIONS | _LONG_MULTIPLICATIONS)


def _code(target: FirmwareTarget) -> Iterator[Instruction]:
    return instructions(target.places, lambda first: first >= _WIDE)


def _conditional(code: Iterator[Instruction]) -> Iterator[Instruction]:
    """Those in IT blocks. The lowest set bit of an IT's mask tells the length of its block."""
    mask = 0
    for each in code:
        if mask:
            yield each
        mask = each.first & 15 if each.first >> 8 == 0xBF and each.first & 15 else mask << 1 & 15


def _traps(code: Iterator[Instruction], names: Mapping[int, str]) -> Traps:
    return {
        each.address: Trap(each._replace(second=each.second & ~0xF0 | _TRAP_BITS), name)
        for each in code
        if (name := names.get((each.first & 0xFFF0) << 8 | each.second & 0xF0))
    }
