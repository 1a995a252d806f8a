"""What the driver needs on each architecture, and what its faults mean there."""

from abc import ABC, abstractmethod
from typing import ClassVar

from lwcbench.building.software import Toolchain
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Fault, FaultKind
from lwcbench.targets.processor import FaultRecord


class Port(ABC):
    folder: ClassVar[str]  # in native/driver
    owned_by_caller: ClassVar[tuple[str, ...]]
    pc_register: ClassVar[int]  # its number for a GDB server
    counters: ClassVar[tuple[str, ...]]  # of cycles, as a platform file names them
    least_loop_cycles: ClassVar[int]  # for a turn of PORT_KNOWN_LOOP

    @abstractmethod
    def link_flags(self, toolchain: Toolchain) -> tuple[str, ...]: ...

    @abstractmethod
    def fault(self, record: FaultRecord) -> Fault | None:
        """None for an instruction that the processor lacks."""


class CortexM(Port):
    folder = "cortex-m"
    owned_by_caller = (
        *("PRIMASK", "CONTROL", "BASEPRI", "FAULTMASK", "the control bits of FPSCR"),
        *(f"r{number}" for number in range(4, 12)),
        "sp",
        *(f"s{number}" for number in range(16, 32)),
    )
    pc_register = 15
    counters = ("dwt", "systick")
    least_loop_cycles = 3

    # In the fault status register: undefined instruction, ARM state, no coprocessor; unaligned.
    _UNKNOWN_INSTRUCTION_BITS = 1 << 16 | 1 << 17 | 1 << 19
    _UNALIGNED_BIT = 1 << 24

    def link_flags(self, toolchain: Toolchain) -> tuple[str, ...]:
        return ("--specs=nano.specs", "--specs=nosys.specs")

    def fault(self, record: FaultRecord) -> Fault | None:
        is_trap = record.opcode >> 8 == 0xDE
        # ARMv6-M gives no status; but it has no 32-bit instruction that can fault otherwise.
        is_thumb2 = not record.detail and record.opcode >= 0xE800
        if not is_trap and (record.detail & self._UNKNOWN_INSTRUCTION_BITS or is_thumb2):
            return None
        cause = "an unaligned access" if record.detail & self._UNALIGNED_BIT else "a hard fault"
        return Fault(FaultKind.CRASH, f"crashed with {cause}")


class RiscV(Port):
    folder = "riscv"
    owned_by_caller = ("mstatus.MIE", *(f"s{number}" for number in range(12)), "gp", "tp", "sp")
    pc_register = 32
    counters = ("mcycle",)
    least_loop_cycles = 2

    _ILLEGAL_INSTRUCTION = 2
    _DEFINED_AS_ILLEGAL = (0, 0xC0001073)  # zeros, and `unimp`
    _CAUSES: ClassVar = {
        **dict.fromkeys((0, 1, 2), "a jump to what is no code"),
        3: "a breakpoint",
        **dict.fromkeys((4, 6), "an unaligned access"),
        **dict.fromkeys((5, 7), "an access fault"),
    }

    def link_flags(self, toolchain: Toolchain) -> tuple[str, ...]:
        # GCC 12 finds its libraries only under a -march for which it has them, and its rv32im
        # serves every processor that has M.
        has_multiply = "m" in toolchain.riscv_extensions
        return (f"-march=rv32i{'m' * has_multiply}",)

    def fault(self, record: FaultRecord) -> Fault | None:
        is_illegal = record.detail == self._ILLEGAL_INSTRUCTION
        if is_illegal and record.opcode not in self._DEFINED_AS_ILLEGAL:
            return None
        return Fault(FaultKind.CRASH, f"crashed with {self._CAUSES.get(record.detail, 'a trap')}")


def port_of(platform: Platform) -> Port:
    """A platform file is free to call a Cortex-M what it likes."""
    assert platform.processor
    return RiscV() if platform.processor.instruction_set.startswith("rv32") else CortexM()
