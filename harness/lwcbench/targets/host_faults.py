"""Puts the fault records of native/driver/linux/faults.c into words."""

import signal
from enum import IntFlag

from lwcbench.operations.calls import Buffer, Fault, FaultKind, Side, Trespass
from lwcbench.system.sandbox import Limits
from lwcbench.targets.processor import FaultRecord

_TRAP_OPCODES = (0x0B0F, 0xB90F, 0x0F67)  # ud2 and ud1, as compilers emit them on purpose
_EXIT = 0


class _Detail(IntFlag):
    WAS_WRITE = 1
    WAS_NULL = 2
    RAN_OUT_OF_STACK = 4
    RAN_OUT_OF_MEMORY = 8


def is_unknown_instruction(record: FaultRecord) -> bool:
    return record.cause == signal.SIGILL and record.opcode not in _TRAP_OPCODES


def memory_limit(limits: Limits) -> str:
    return f"the limit of {(limits.memory_bytes or 0) >> 20} MiB of memory"


def fault_of(record: FaultRecord, limits: Limits) -> Fault:
    kind, is_call = FaultKind.CRASH, True
    if record.cause == _EXIT:
        kind, what = FaultKind.EXIT, f"called exit({record.opcode})"
    elif record.cause == signal.SIGABRT:
        what = "aborted"
    elif record.cause == signal.SIGXFSZ:
        what = "wrote more than the limit of 1 MiB to files"
    else:
        name = next((known.name for known in signal.Signals if known == record.cause), "a signal")
        what, is_call = f"crashed with {name}", record.cause == signal.SIGKILL
    if record.detail & _Detail.RAN_OUT_OF_MEMORY:
        what = f"reached {memory_limit(limits)}, and then {what}"
    elif record.detail & _Detail.RAN_OUT_OF_STACK:
        what = f"overflowed the limit of {(limits.stack_bytes or 0) >> 20} MiB of stack"
    elif record.detail & _Detail.WAS_NULL:
        what += " on a null pointer"
    is_at_limit = bool(record.detail & (_Detail.RAN_OUT_OF_MEMORY | _Detail.RAN_OUT_OF_STACK))
    return Fault(kind, what, is_call=is_call, is_at_limit=is_at_limit)


def trespasses_of(record: FaultRecord) -> tuple[Trespass, ...]:
    if not record.address:
        return ()
    slot, side = divmod(record.address - 1, len(Side))
    slot_set, buffer = divmod(slot, len(Buffer))
    item, is_write = slot_set - 1 if slot_set else None, bool(record.detail & _Detail.WAS_WRITE)
    return (Trespass(Buffer(buffer), list(Side)[side], is_write, item, record.frames),)
