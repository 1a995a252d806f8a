"""What QEMU's back end must be told of an instruction set."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar

from lwcbench.building.software import Runtime, Toolchain
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Fault
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import FaultRecord, ProcessorTarget
from lwcbench.targets.qemu.emulator import Emulator


class InstructionSet(ABC):
    emulator: ClassVar[Emulator]
    arena: ClassVar[int]  # the address of the driver's slots, as in its linker script
    known_calls: ClassVar[Path]  # an image whose calls do what `watch.judge_known_calls` expects
    operand_window: ClassVar[int]  # through which its port shows the operands of a trap
    owned_by_caller: ClassVar[tuple[str, ...]]
    last_words_of_lockup: ClassVar[str]  # with which QEMU gives up on a processor in a fault

    @abstractmethod
    def check_tables(self, platform: Platform) -> None:
        """Raises UserError if those for its model are wrong."""

    @abstractmethod
    def runtime(self, toolchain: Toolchain) -> Runtime:
        """The driver with its port. Its linker script is given the sizes of the memories."""

    @abstractmethod
    def meter(self, target: ProcessorTarget) -> Meter: ...

    @abstractmethod
    def with_traps(self, target: ProcessorTarget) -> tuple[bytes, dict[int, str]]:
        """Its image, in which the instructions whose time depends on their operands show these to
        a trace. And what each such instruction is, by its address."""

    @abstractmethod
    def fault(self, record: FaultRecord) -> Fault | None:
        """None for an instruction that the processor lacks."""
