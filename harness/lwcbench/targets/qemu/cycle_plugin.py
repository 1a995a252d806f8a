"""Runs the driver under the plugin that feeds a timing model (native/qemu/cycles.c)."""

import functools
from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import UnsuitableError
from lwcbench.operations.calls import Request
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers.meter import Meter, NoCyclesError, Tally, has_ended, read_tally
from lwcbench.targets.processor import Recipe
from lwcbench.targets.qemu.instruction_set import PLUGINS, CoreModel, InstructionSet
from lwcbench.targets.qemu.known_code import try_plugin
from lwcbench.targets.qemu.traps import image_with


class PluginMeter(Meter):
    """With an `obstacle`, it counts instructions alone."""

    def __init__(
        self, target: FirmwareTarget, known: InstructionSet, model: CoreModel, obstacle: str = ""
    ) -> None:
        self.target = target
        self.known = known
        self.model = model
        self.obstacle = obstacle
        self.method = None if obstacle else "model"
        self.remembers = model.remembers

    @functools.cached_property
    def _timed_image(self) -> Path:
        return image_with(self.known.timing_traps(self.target), self.target)

    def count(self, requests: Sequence[Request], plan: str, budget: int, patience: float) -> Tally:
        target, known = self.target, self.known
        if why := target.why_unwatched():
            raise UnsuitableError(why)
        plan = "c" if self.obstacle else plan
        image = self._timed_image if plan.strip("c") else target.program.driver
        plugin = _plugin(known, self.model, self.model.words, plan, budget)
        command = known.command(target.recipe, image, plugin)
        with target.only_session(requests, patience, command, has_ended) as session:
            tally, ending = read_tally(session.server.folder)
        match ending:
            case ["unknown", address, opcode]:
                place = target.places.describe([int(address)])
                why = f"the model has no cost for opcode {int(opcode):#x} in {place}"
                raise NoCyclesError(known.instruction_meter(target, why))
            case ["unbalanced", address]:
                place = target.places.describe([int(address)])
                marks = " or ".join(known.marks)
                raise UnsuitableError(f"{place} holds {marks}, which mark calls")
        tally.replies = session.replies
        if not tally.is_balanced:
            raise UnsuitableError(
                f"the marks around calls ({', '.join(known.marks)}) do not match the calls made",
                session.served.output,
            )
        return tally


def self_check(recipe: Recipe, known: InstructionSet, model: CoreModel) -> str:
    """What is wrong with the plugin under this QEMU; empty if nothing is."""

    def judge(folder: Path) -> str | None:
        counts, expected = read_tally(folder)[0].counts, model.known_count
        if not counts:
            return None
        if counts == [expected]:
            return ""
        return (
            f"a loop of {expected.instructions} instructions and {expected.cycles} cycles came out "
            f"as {counts[0].instructions} and {counts[0].cycles}"
        )

    plugin = _plugin(known, model, model.plain_words, "t", 1 << 20)
    return try_plugin(known, plugin, recipe, model.sources[0].with_name("known_loop.S"), judge)


def _plugin(known: InstructionSet, model: CoreModel, words: str, plan: str, budget: int) -> str:
    sources = [PLUGINS / "cycles.c", *model.sources]
    return known.plugin(sources, model=words, plan=plan, budget=budget)
