"""The driver under QEMU. A new instruction set is a row here."""

import re
from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import MachineError
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request
from lwcbench.system.cache import Cache
from lwcbench.system.sandbox import Limits
from lwcbench.targets.firmware.ports import port_of
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers import watch
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import LEAD_BYTES, Recipe
from lwcbench.targets.qemu import cycle_plugin
from lwcbench.targets.qemu.emulator import QemuSettings
from lwcbench.targets.qemu.instruction_set import PLUGINS, InstructionSet
from lwcbench.targets.qemu.known_code import try_plugin
from lwcbench.targets.qemu.riscv import RiscV
from lwcbench.targets.qemu.thumb import Thumb
from lwcbench.targets.qemu.traps import Traps, image_with
from lwcbench.targets.server import Served
from lwcbench.targets.target import Budget

_INSTRUCTION_SETS: dict[str, InstructionSet] = {"cortex-m": Thumb(), "riscv": RiscV()}  # by port

_COUNTED_TIME = ("-icount", "shift=10,sleep=off")  # so that a timer counts instructions
_LOCKUP = "fatal: Lockup"  # with which QEMU gives up on a processor that faults in a fault
# As in firmware_inline.h.
_STRIDE = 128 << 10
_GAP = 4 << 10


class QemuTarget(FirmwareTarget):
    budget = Budget(bulk=5e7, essential=6e8, longest=5e7, repeated=9e6)
    slot_room = _STRIDE - 2 * _GAP - 16 * LEAD_BYTES
    buffer_offset = _GAP + LEAD_BYTES
    limits = Limits(file_bytes=128 << 20)
    figure_tables = ("timing", "flash")
    transport = ("semihosted.c", "interrupts.c")

    def __init__(self, recipe: Recipe, cache: Cache) -> None:
        self.instruction_set = _instruction_set_of(recipe.platform)
        self._traps: Traps = {}
        super().__init__(recipe, cache, self.instruction_set.memory(recipe.platform))

    @classmethod
    def tools(cls, platform: Platform) -> list[str]:
        instruction_set = _instruction_set_of(platform)
        instruction_set.memory(platform)
        platform.section("qemu", QemuSettings)
        instruction_set.core_model(platform)
        return ["ar", "prlimit", "gcc", instruction_set.emulator.program]

    def command(self, plugin: str = "", image: Path | None = None) -> list[str | Path]:
        plugins = [plugin] if plugin else []
        return self.instruction_set.command(self.recipe, image or self.program.driver, *plugins)

    def run_interrupted(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        return self.session(requests, patience, [*self.command(), *_COUNTED_TIME]).replies

    def watching_command(self, *, trace: bool) -> list[str | Path]:
        self._try_watching()
        if trace:
            self._traps = self.instruction_set.operand_traps(self)
            return self.command(self._watching_plugin(trace=1), image_with(self._traps, self))
        start, end = (self.places.value_of(f"lwc_statics_{edge}") for edge in ("start", "end"))
        return self.command(self._watching_plugin(statics=start, static_bytes=end - start))

    def name_of_operation(self, address: int) -> str:
        return self._traps[address].name if address in self._traps else "operand"

    def _watching_plugin(self, **arguments: int) -> str:
        return self.instruction_set.plugin(
            [PLUGINS / "watch.c"],
            arena=self.memory.arena,
            stride=_STRIDE,
            operands=self.memory.operand_window,
            **arguments,
        )

    def _try_watching(self) -> None:
        known, plugin = self.instruction_set, self._watching_plugin(trace=1)
        calls = PLUGINS / f"{known.name}_known_calls.S"
        if wrong := try_plugin(known, plugin, self.recipe, calls, watch.judge_known_calls):
            raise MachineError(f"the plugin cannot be trusted with this QEMU: {wrong}")

    def why_unwatched(self) -> str:
        return "" if self.instruction_set.emulator.has_plugins() else "this QEMU has no plugins"

    def meter(self) -> Meter:
        known, platform = self.instruction_set, self.recipe.platform
        model = known.core_model(platform)
        if model is None:
            return known.instruction_meter(self, f"{platform.name} has no [timing] table")
        if obstacle := self.why_unwatched() or cycle_plugin.self_check(self.recipe, known, model):
            return known.instruction_meter(self, obstacle)
        return cycle_plugin.PluginMeter(self, known, model)

    def explain_silence(self, served: Served) -> Fault | None:
        if _LOCKUP in served.output:
            return Fault(FaultKind.CRASH, "crashed, and locked the processor up")
        return None

    def last_words(self, output: str) -> str:
        return super().last_words(re.sub(r"qemu-system-\w+: warning: .*\n", "", output))


def _instruction_set_of(platform: Platform) -> InstructionSet:
    return _INSTRUCTION_SETS[port_of(platform).folder]
