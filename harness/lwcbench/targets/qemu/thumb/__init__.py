"""Thumb, the instruction set of Cortex-M."""

from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Runtime, Toolchain
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Fault, FaultKind
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import DRIVER, FaultRecord, ProcessorTarget, driver_objects
from lwcbench.targets.qemu.instruction_set import InstructionSet
from lwcbench.targets.qemu.thumb import cycle_plugin, traps
from lwcbench.targets.qemu.thumb.core_model import core_model
from lwcbench.targets.qemu.thumb.icount import EMULATOR, InstructionMeter

# In the fault status register: undefined instruction, ARM state, no coprocessor; unaligned.
_UNKNOWN_INSTRUCTION_BITS = 1 << 16 | 1 << 17 | 1 << 19
_UNALIGNED_BIT = 1 << 24
_ENDS_MULTIPLICATIONS_EARLY = {"-mcpu=cortex-m3", "-march=armv7-m"}


class Thumb(InstructionSet):
    emulator = EMULATOR
    arena = 0x20100000
    known_calls = NATIVE / "qemu" / "known_calls.S"
    operand_window = 0x201F1000
    owned_by_caller = (
        *("PRIMASK", "CONTROL", "BASEPRI", "FAULTMASK", "the control bits of FPSCR"),
        *(f"r{number}" for number in range(4, 12)),
        "sp",
        *(f"s{number}" for number in range(16, 32)),
    )
    last_words_of_lockup = "fatal: Lockup"

    def check_tables(self, platform: Platform) -> None:
        core_model(platform)

    def runtime(self, toolchain: Toolchain) -> Runtime:
        flags = ("-nostartfiles", "--specs=nano.specs", "--specs=nosys.specs")
        script = f"-T{DRIVER / 'cortex-m' / 'image.ld'}"
        return Runtime(driver_objects(toolchain, "cortex-m", [DRIVER / "bare.c"]), (*flags, script))

    def meter(self, target: ProcessorTarget) -> Meter:
        platform = target.recipe.platform
        model = core_model(platform)
        if model is None:
            return InstructionMeter(target, f"{platform.name} has no [timing] table")
        if obstacle := target.why_unwatched() or cycle_plugin.self_check(target.recipe, model.core):
            return InstructionMeter(target, obstacle)
        return cycle_plugin.ModelMeter(target, model)

    def with_traps(self, target: ProcessorTarget) -> tuple[bytes, dict[int, str]]:
        names = dict.fromkeys(traps.DIVISIONS, "division")
        if _ENDS_MULTIPLICATIONS_EARLY.intersection(target.recipe.toolchain.flags):
            names |= dict.fromkeys(traps.LONG_MULTIPLICATIONS, "long multiplication")
        image, trapped = traps.with_traps(target.places, names)
        return image, {address: names[opcode] for address, opcode in trapped.items()}

    def fault(self, record: FaultRecord) -> Fault | None:
        is_trap = record.opcode >> 8 == 0xDE
        # ARMv6-M gives no status; but it has no 32-bit instruction that can fault otherwise.
        is_thumb2 = not record.detail and record.opcode >= 0xE800
        if not is_trap and (record.detail & _UNKNOWN_INSTRUCTION_BITS or is_thumb2):
            return None
        cause = "an unaligned access" if record.detail & _UNALIGNED_BIT else "a hard fault"
        return Fault(FaultKind.CRASH, f"crashed with {cause}")
