"""Tries a plugin on code whose conduct is known, before anything that it says is believed."""

from collections.abc import Callable
from pathlib import Path

from lwcbench.base.errors import MachineError
from lwcbench.building.software.toolchain import Log
from lwcbench.system import tools
from lwcbench.system.cache import content_key, tool_cache
from lwcbench.system.own_code import driver_digest
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.processor import Recipe
from lwcbench.targets.qemu.instruction_set import InstructionSet


def try_plugin(
    known: InstructionSet,
    plugin: str,
    recipe: Recipe,
    source: Path,
    judge: Callable[[Path], str | None],
) -> str:
    """What is wrong with it under this QEMU; empty if nothing is. A pass is remembered.

    `judge` says so from the folder that it ran in, or gives None if the plugin left nothing there.
    """
    emulator, memory = known.emulator, known.memory(recipe.platform)
    flags = [f"-DRAM={memory.ram_start}", f"-DARENA={memory.arena}"]
    # The empty script keeps a C library from bringing its own.
    flags += ["-nostdlib", "-T/dev/null", f"-Wl,-Ttext={memory.flash_start:#x},--entry=_start"]
    machine = emulator.command(recipe.platform, Path("image"), plugin)
    key = content_key(machine, flags, tools.version(emulator.program), driver_digest())
    if tool_cache().load("self-checks", key) is not None:
        return ""
    with scratch_folder() as folder:
        log = Log()
        link = [*recipe.toolchain.command(), *flags, "-o", "image"]
        if not log.run([*link, source], folder, folder).ok:
            raise MachineError(f"`{recipe.toolchain.line}` cannot build {source.name}", str(log))
        outcome = log.run(machine, folder, folder)
        wrong = judge(folder)
    if wrong is None:
        last_words = outcome.last_line or "it saw nothing"
        raise MachineError(f"the plugin does not work with this QEMU ({last_words})", str(log))
    if not wrong:
        tool_cache().save("self-checks", key, b"")
    return wrong
