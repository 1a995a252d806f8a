"""Puts the monitor's fault records into words."""

from enum import IntEnum

from lwcbench.operations.calls import Fault, FaultKind
from lwcbench.targets.bare import Cause
from lwcbench.targets.processor import FaultRecord


class Mishap(IntEnum):
    """As in native/simulator/machine.h."""

    WILD_READ = 0
    WILD_WRITE = 1
    WILD_JUMP = 2
    UNALIGNED_ACCESS = 3
    UNKNOWN_OPCODE = 4
    FELL_ASLEEP = 5


def crash(record: FaultRecord) -> Fault:
    if record.detail == Mishap.FELL_ASLEEP:
        return Fault(FaultKind.HANG, "hung: it put the processor to sleep")
    address = f"{record.address:#06x}"
    causes: dict[int, str] = {
        Mishap.WILD_READ: f"a read of {address}, where it has no memory",
        Mishap.WILD_WRITE: f"a write to {address}, where it has no RAM",
        Mishap.WILD_JUMP: f"a jump to {address}, where there is no code",
        Mishap.UNALIGNED_ACCESS: "an unaligned access",
    }
    return Fault(FaultKind.CRASH, f"crashed with {causes.get(record.detail, 'a fault')}")


def shortage(record: FaultRecord, ram_bytes: int) -> str:
    _, needed, available, is_cut_short, _ = record
    is_stack = record.cause == Cause.STACK_OVERFLOW
    return (
        f"{'ran its stack into its data' if is_stack else 'used up the heap'}: "
        f"stack and heap need {'at least ' if is_cut_short else ''}{needed} bytes, "
        f"and {available} of the {ram_bytes} bytes of RAM are available"
    )
