"""The driver on a small processor, under native/simulator/monitor.c."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from lwcbench.base.errors import BuildError, MissingToolError, UnsuitableError
from lwcbench.building.software import Program, Runtime, Toolchain
from lwcbench.building.software.toolchain import Log
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.operations.calls import Fault, Reply, Request
from lwcbench.system import sandbox
from lwcbench.system.cache import Cache, content_key, tool_cache
from lwcbench.targets.bare import BareTarget
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import DRIVER, FaultRecord, Recipe, driver_objects
from lwcbench.targets.simulated import faults
from lwcbench.targets.simulated.meter import SimulationMeter
from lwcbench.targets.simulated.simulator import Simulator
from lwcbench.targets.simulated.suitability import why_unsuitable
from lwcbench.targets.target import Budget

_PORT = "simulated"


class SmallMemorySettings(TomlTable):
    """A back end lowers these bounds to what its address space has room for."""

    flash_bytes: int = Field(gt=0)
    ram_bytes: int = Field(ge=64, multiple_of=2)  # static data, heap and stack share it


class SimulatedTarget(BareTarget):
    simulator: ClassVar[Simulator]
    memory_settings: ClassVar[type[SmallMemorySettings]]
    simulator_tools: ClassVar[tuple[str, ...]]

    # A slot of the port has 2560 bytes, for a buffer, its shift and a margin at either end.
    buffer_offset = 64
    slot_room = 2176
    has_little_memory = True
    budget = Budget(bulk=2e7, essential=2e8, longest=4e7, repeated=9e6)
    usual_stack_window = 512
    limits = sandbox.Limits()

    def __init__(self, recipe: Recipe, cache: Cache) -> None:
        self.memory = recipe.platform.section("memory", self.memory_settings)
        self.stack_bytes = self.memory.ram_bytes
        if not self.simulator.is_checked:
            self.simulator.check(self._known_loops_image(recipe.toolchain))
        super().__init__(recipe, cache)

    @classmethod
    def tools(cls, platform: Platform) -> list[str]:
        platform.section("memory", cls.memory_settings)
        return ["ar", "prlimit", "gcc", *cls.simulator_tools]

    @abstractmethod
    def c_library(self, toolchain: Toolchain) -> Runtime:
        """What the driver needs besides its own objects, the start-up code and the script."""

    def runtime(self, toolchain: Toolchain) -> Runtime:
        folder, library = self.simulator.folder, self.c_library(toolchain)
        more = [DRIVER / "bare.c", folder / "start.S", folder / "guard.S"]
        objects = driver_objects(toolchain, _PORT, more, self.port_flags(library.compile_flags))
        flags = (
            "-nostartfiles",
            *library.link_flags,
            *(f"-Wl,--defsym=lwc_{name}={value}" for name, value in self.memory),
            f"-T{folder / 'image.ld'}",
        )
        return Runtime((*objects, *library.objects), flags, library.compile_flags)

    def port_flags(self, more: tuple[str, ...] = ()) -> list[str]:
        """For the harness's own code on this processor."""
        return [f"-I{DRIVER / _PORT}", f"-I{self.simulator.folder}", *more]

    def build(self, toolchain: Toolchain) -> Program:
        try:
            return super().build(toolchain)
        except BuildError as error:
            if why := why_unsuitable(error.reason):
                raise UnsuitableError(f"{why}: {error.reason}", error.log) from error
            raise

    def command(self) -> list[str | Path]:
        return self.simulator.command(self.program.driver, "run")

    def run_interrupted(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """Between any two instructions."""
        return self.session(requests, patience).replies

    def watching_command(self, *, trace: bool) -> list[str | Path]:
        return self.simulator.command(self.program.driver, "trace" if trace else "watch")

    def meter(self) -> Meter:
        return SimulationMeter(self, self.simulator)

    def processor_fault(self, record: FaultRecord) -> Fault:
        if record.detail == faults.Mishap.UNKNOWN_OPCODE:
            return self.unknown_instruction("ran an instruction that this processor lacks")
        return faults.crash(record)

    def shortage(self, record: FaultRecord) -> str:
        return faults.shortage(record, self.memory.ram_bytes)

    def _known_loops_image(self, toolchain: Toolchain) -> Path:
        sources = [self.simulator.folder / name for name in ("start.S", "known_loops.S")]
        objects = toolchain.native_objects(sources, self.port_flags())
        flags = self.runtime(toolchain).link_flags

        def link(folder: Path) -> None:
            log = Log()
            if not log.run(
                [*toolchain.command(), *objects, *flags, "-o", "image"], folder, folder
            ).ok:
                raise MissingToolError(f"`{toolchain.line}` cannot link known_loops.S", str(log))

        return tool_cache().folder("objects", content_key(objects, flags), link) / "image"
