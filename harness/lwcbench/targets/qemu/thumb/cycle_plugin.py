"""Runs the driver under the plugin that feeds the timing model (native/cycles)."""

from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import UnsuitableError
from lwcbench.operations.calls import Request
from lwcbench.targets.observers.meter import (
    Count,
    Meter,
    NoCyclesError,
    Tally,
    has_ended,
    read_tally,
)
from lwcbench.targets.processor import ProcessorTarget, Recipe
from lwcbench.targets.qemu.known_code import try_plugin
from lwcbench.targets.qemu.thumb.core_model import CoreModel
from lwcbench.targets.qemu.thumb.icount import CYCLES, EMULATOR, InstructionMeter

# known_loop.S: two loads, a store, a subtraction and a branch, which the last turn does not take.
_KNOWN_LOOP = {
    "m0plus": Count(5000, 1000 * (2 + 2 + 2 + 1 + 2) - 1),
    "m3": Count(5000, 1000 * (2 + 1 + 1 + 1 + 2) - 1),
    "m4": Count(5000, 1000 * (2 + 1 + 1 + 1 + 2) - 1),
}


class ModelMeter(Meter):
    method = "model"

    def __init__(self, target: ProcessorTarget, model: CoreModel) -> None:
        self.target = target
        self.model = model
        self.remembers = model.remembers

    def count(self, requests: Sequence[Request], plan: str, budget: int, patience: float) -> Tally:
        target, image = self.target, self.target.program.driver
        plugin = _plugin(self.model.words, plan, budget)
        command = EMULATOR.command(target.recipe.platform, image, plugin)
        with target.only_session(requests, patience, command, has_ended) as session:
            tally, ending = read_tally(session.server.folder)
        match ending:
            case ["unknown", address, opcode]:
                place = target.places.describe([int(address)])
                why = f"the model has no cost for opcode {int(opcode):#x} in {place}"
                raise NoCyclesError(InstructionMeter(target, why))
            case ["unbalanced", address]:
                place = target.places.describe([int(address)])
                raise UnsuitableError(
                    f"{place} holds `mov r10, r10` or `mov r11, r11`, which mark calls"
                )
        tally.replies = session.replies
        if not tally.is_balanced:
            raise UnsuitableError(
                "the marks around calls (`mov r11, r11`, `mov r10, r10`) "
                "do not match the calls made",
                session.served.output,
            )
        return tally


def self_check(recipe: Recipe, core: str) -> str:
    """What is wrong with the plugin under this QEMU; empty if nothing is."""

    def judge(folder: Path) -> str | None:
        counts, expected = read_tally(folder)[0].counts, _KNOWN_LOOP[core]
        if not counts:
            return None
        if counts == [expected]:
            return ""
        return (
            f"a loop of {expected.instructions} instructions and {expected.cycles} cycles came out "
            f"as {counts[0].instructions} and {counts[0].cycles}"
        )

    plugin = _plugin(f"core={core}", "t", 1 << 20)
    return try_plugin(EMULATOR, plugin, recipe, CYCLES / "known_loop.S", judge)


def _plugin(model: str, plan: str, budget: int) -> str:
    sources = [CYCLES / name for name in ("plugin.c", "stretch.c", "model.c", "decode.c")]
    return EMULATOR.plugin(sources, model=model, plan=plan, budget=budget)
