"""What an emulated 32-bit microcontroller and a real one have in common."""

from collections.abc import Sequence
from typing import ClassVar

from lwcbench.building.software import Runtime, Toolchain
from lwcbench.operations.calls import Fault
from lwcbench.system.cache import Cache
from lwcbench.targets.bare import BareTarget, Cause
from lwcbench.targets.firmware.memory import MemoryMap
from lwcbench.targets.firmware.ports import port_of
from lwcbench.targets.processor import DRIVER, FaultRecord, Recipe, driver_objects

FIRMWARE = DRIVER / "firmware"

_DRIVER_STACK_BYTES = 1024


class FirmwareTarget(BareTarget):
    transport: ClassVar[tuple[str, ...]]  # its files in native/driver/firmware
    memory_tables: ClassVar[tuple[str, ...]] = ("memory",)

    def __init__(
        self, recipe: Recipe, cache: Cache, memory: MemoryMap, driver_flags: Sequence[str] = ()
    ) -> None:
        self.port = port_of(recipe.platform)
        self.memory = memory
        self.stack_bytes = memory.stack_bytes - _DRIVER_STACK_BYTES
        self.heap_room = memory.ram_bytes - memory.stack_bytes
        self.owned_by_caller = self.port.owned_by_caller
        self._driver_flags = (f"-I{FIRMWARE}", *driver_flags)
        super().__init__(recipe, cache)

    def runtime(self, toolchain: Toolchain) -> Runtime:
        more = [DRIVER / "bare.c", *(FIRMWARE / name for name in ("port.c", *self.transport))]
        objects = driver_objects(toolchain, self.port.folder, more, self._driver_flags)
        flags = (*self.memory.link_flags, "-nostartfiles", *self.port.link_flags(toolchain))
        return Runtime(objects, (*flags, f"-T{FIRMWARE / 'image.ld'}"))

    def shortage(self, record: FaultRecord) -> str:
        if record.cause == Cause.STACK_OVERFLOW:
            return f"overflowed {self.stack_bytes} bytes of stack"
        return "used up the heap"

    def processor_fault(self, record: FaultRecord) -> Fault:
        lacking = "ran an instruction that this processor lacks"
        return self.port.fault(record) or self.unknown_instruction(lacking)
