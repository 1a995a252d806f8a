"""The driver on an MSP430."""

import itertools
import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from lwcbench.base.errors import MachineError, MissingToolError, UnsuitableError
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Program, Runtime, Toolchain
from lwcbench.building.software.toolchain import Log
from lwcbench.operations import Function
from lwcbench.operations.calls import Fault, Reply, Request
from lwcbench.system import tools
from lwcbench.system.cache import content_key, tool_cache
from lwcbench.targets.mspdebug import replay
from lwcbench.targets.observers.meter import Count, Tally
from lwcbench.targets.processor import FaultRecord
from lwcbench.targets.server import read_left_file
from lwcbench.targets.simulated import SimulatedTarget, Simulator, SmallMemorySettings
from lwcbench.targets.simulated.faults import Mishap
from lwcbench.targets.simulated.simulator import UNLIMITED, listed

_LINKER = "ld.lld"
_LIBC = NATIVE / "msp430" / "libc"
_HEADERS = ("-nostdlibinc", "-isystem", str(_LIBC / "include"))
_ATT_SYNTAX = re.compile(rb"^[ \t]*\w+[ \t]+%\w", re.MULTILINE)
_MULTIPLIER = range(0x130, 0x140)


class _Memory(SmallMemorySettings):
    flash_bytes: int = Field(gt=0, le=32 << 10)
    ram_bytes: int = Field(ge=64, le=2 << 10, multiple_of=2)


def _loop(*cycles: int) -> Count:
    """Of known_loops.S: 200 turns of these instructions, a decrement and a jump."""
    return Count(200 * (len(cycles) + 2), 200 * (sum(cycles) + 1 + 2))


class _Mspdebug(Simulator):
    name = replay.MSPDEBUG
    folder = NATIVE / "msp430"
    known_loops = [
        _loop(1, 1, 1, 1, 1, 1, 2, 4, 4),
        _loop(4, 2, 3, 3, 5, 6, 1, 4),
        _loop(3, 3, 3, 2, 5, 3, 2),
    ]

    def tally(self, folder: Path, plan: str) -> Tally:
        """Every timed call is run again in mspdebug, whose corrected count must be the trace's."""
        tally = super().tally(folder, plan)
        timed = [c for c, letter in zip(tally.counts, itertools.cycle(plan)) if letter != "c"]
        snapshots = list(replay.read_snapshots(read_left_file(folder / "snapshots")))
        for traced, counted in zip(timed, replay.corrected_counts(snapshots), strict=False):
            if counted != traced:
                raise MachineError(
                    f"mspdebug cannot be trusted: a call of {listed([traced])} "
                    f"instructions/cycles came out as {listed([counted])}"
                )
        if len(snapshots) < len(timed):
            raise MachineError("a timed call left nothing for mspdebug to run")
        return tally


class MspdebugTarget(SimulatedTarget):
    simulator = _Mspdebug()
    simulator_tools = (_LINKER, replay.MSPDEBUG)
    memory_settings = _Memory
    owned_by_caller = ("GIE or a clock's bit in SR", *(f"r{n}" for n in range(4, 11)), "sp")

    _repeated: frozenset[Function] = frozenset()

    def c_library(self, toolchain: Toolchain) -> Runtime:
        sources = sorted(path for path in _LIBC.iterdir() if path.suffix in (".c", ".S"))
        objects = toolchain.native_objects(sources, ["-fno-builtin", *self.port_flags(_HEADERS)])
        linker = str(shutil.which(_LINKER))

        def fill(folder: Path) -> None:
            log = Log()
            for archive, members in (("libc.a", objects), ("libm.a", [])):
                if not log.run(["ar", "rcsD", archive, *members], folder, folder).ok:
                    raise MissingToolError(f"ar cannot make {archive}", str(log))
            # Here clang heeds neither -fuse-ld nor --ld-path, and looks for this name.
            script = folder / "msp430-elf-ld"
            script.write_text(f'#!/bin/sh\nexec {shlex.quote(linker)} "$@"\n')
            script.chmod(0o755)

        key = content_key(objects, linker, tools.version(_LINKER))
        folder = tool_cache().folder("libraries", key, fill)
        # Code that is too large has so many errors that the one which says so would be cut off.
        flags = ("-nostdlib", f"-B{folder}", f"-L{folder}", "-lc", "-Wl,--error-limit=0")
        return Runtime((), flags, _HEADERS)

    def build(self, toolchain: Toolchain) -> Program:
        """clang 14 drops lines with AT&T's operands without a word, and would build the rest."""
        for name, text in self.recipe.sources.files.items():
            if name.endswith((".s", ".S")) and b"#if" not in text and _ATT_SYNTAX.search(text):
                raise UnsuitableError(f"it is for another processor: {name} is in AT&T's syntax")
        return super().build(toolchain)

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """mspdebug is too slow for all the calls of a check, so it repeats one of each function."""
        replies = super().run(requests, patience)
        if requests and not replies[-1].fault:
            request = requests[len(requests) // 2]
            if request.function not in self._repeated and request.calls == 1:
                self._repeated |= {request.function}
                self.meter().count([request], "t", UNLIMITED, patience)
        return replies

    def processor_fault(self, record: FaultRecord) -> Fault:
        if record.detail in (Mishap.WILD_READ, Mishap.WILD_WRITE) and record.address in _MULTIPLIER:
            return self.unknown_instruction("used the multiplier, which is not simulated")
        return super().processor_fault(record)
