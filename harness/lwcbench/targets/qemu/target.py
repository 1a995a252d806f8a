"""The driver under QEMU. A new instruction set is a row here."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from lwcbench.base.errors import MachineError
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Runtime, Toolchain
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.sandbox import Limits
from lwcbench.targets.bare import BareTarget, Cause
from lwcbench.targets.observers import watch
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import LEAD_BYTES, FaultRecord, Recipe
from lwcbench.targets.qemu.emulator import QemuSettings
from lwcbench.targets.qemu.instruction_set import InstructionSet
from lwcbench.targets.qemu.known_code import try_plugin
from lwcbench.targets.qemu.thumb import Thumb
from lwcbench.targets.server import Served
from lwcbench.targets.target import Budget

# By how a platform's `instruction_set` begins; the first that fits. The last takes any name,
# because a platform file has always been free to call a Cortex-M what it likes.
_INSTRUCTION_SETS: dict[str, InstructionSet] = {"": Thumb()}

_DRIVER_STACK_BYTES = 1024
_COUNTED_TIME = ("-icount", "shift=10,sleep=off")  # so that a timer counts instructions
# As in each port's port_inline.h.
_STRIDE = 128 << 10
_GAP = 4 << 10


class MemorySettings(TomlTable):
    flash_bytes: int = Field(gt=0, le=4 << 20)
    ram_bytes: int = Field(gt=0, le=1 << 20)
    stack_bytes: int = Field(ge=4096, multiple_of=64)  # taken out of `ram_bytes`


class QemuTarget(BareTarget):
    budget = Budget(bulk=5e7, essential=6e8, longest=5e7, repeated=9e6)
    slot_room = _STRIDE - 2 * _GAP - 16 * LEAD_BYTES
    buffer_offset = _GAP + LEAD_BYTES
    limits = Limits(file_bytes=128 << 20)
    figure_tables = ("timing", "flash")
    memory_tables = ("memory",)

    def __init__(self, recipe: Recipe, cache: Cache) -> None:
        self.instruction_set = _instruction_set_of(recipe.platform)
        self.memory = recipe.platform.section("memory", MemorySettings)
        self.stack_bytes = self.memory.stack_bytes - _DRIVER_STACK_BYTES
        self.owned_by_caller = self.instruction_set.owned_by_caller
        self._trapped: dict[int, str] = {}
        super().__init__(recipe, cache)

    @classmethod
    def tools(cls, platform: Platform) -> list[str]:
        platform.section("memory", MemorySettings)
        platform.section("qemu", QemuSettings)
        instruction_set = _instruction_set_of(platform)
        instruction_set.check_tables(platform)
        return ["ar", "prlimit", "gcc", instruction_set.emulator.program]

    def runtime(self, toolchain: Toolchain) -> Runtime:
        port = self.instruction_set.runtime(toolchain)
        sizes = (f"-Wl,--defsym=lwc_{name}={value}" for name, value in self.memory)
        return Runtime(port.objects, (*sizes, *port.link_flags), port.compile_flags)

    def command(self, plugin: str = "", image: Path | None = None) -> list[str | Path]:
        emulator = self.instruction_set.emulator
        return emulator.command(self.recipe.platform, image or self.program.driver, plugin)

    def run_interrupted(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        return self.session(requests, patience, [*self.command(), *_COUNTED_TIME]).replies

    def watching_command(self, *, trace: bool) -> list[str | Path]:
        self._try_watching()
        if trace:
            return self.command(self._watching_plugin(trace=1), self._image_with_traps())
        start, end = (self.places.value_of(f"lwc_statics_{edge}") for edge in ("start", "end"))
        return self.command(self._watching_plugin(statics=start, static_bytes=end - start))

    def name_of_operation(self, address: int) -> str:
        return self._trapped.get(address, "operand")

    def _image_with_traps(self) -> Path:
        image, self._trapped = self.instruction_set.with_traps(self)

        def write(folder: Path) -> None:
            (folder / "image").write_bytes(image)

        key = content_key("traps", self.program.folder.name, self._trapped)
        return self.cache.folder("programs", key, write) / "image"

    def _watching_plugin(self, **arguments: int) -> str:
        known = self.instruction_set
        return known.emulator.plugin(
            [NATIVE / "qemu" / "watch.c"],
            arena=known.arena,
            stride=_STRIDE,
            operands=known.operand_window,
            **arguments,
        )

    def _try_watching(self) -> None:
        known, plugin = self.instruction_set, self._watching_plugin(trace=1)
        arena = f"-DARENA={known.arena}"
        if wrong := try_plugin(
            known.emulator, plugin, self.recipe, known.known_calls, watch.judge_known_calls, arena
        ):
            raise MachineError(f"the plugin cannot be trusted with this QEMU: {wrong}")

    def why_unwatched(self) -> str:
        return "" if self.instruction_set.emulator.has_plugins() else "this QEMU has no plugins"

    def meter(self) -> Meter:
        return self.instruction_set.meter(self)

    def explain_silence(self, served: Served) -> Fault | None:
        if self.instruction_set.last_words_of_lockup in served.output:
            return Fault(FaultKind.CRASH, "crashed, and locked the processor up")
        return None

    def last_words(self, output: str) -> str:
        return super().last_words(re.sub(r"qemu-system-\w+: warning: .*\n", "", output))

    def shortage(self, record: FaultRecord) -> str:
        if record.cause == Cause.STACK_OVERFLOW:
            return f"overflowed {self.stack_bytes} bytes of stack"
        return "used up the heap"

    def processor_fault(self, record: FaultRecord) -> Fault:
        lacking = "ran an instruction that this processor lacks"
        return self.instruction_set.fault(record) or self.unknown_instruction(lacking)


def _instruction_set_of(platform: Platform) -> InstructionSet:
    assert platform.processor
    name = platform.processor.instruction_set
    return next(each for start, each in _INSTRUCTION_SETS.items() if name.startswith(start))
