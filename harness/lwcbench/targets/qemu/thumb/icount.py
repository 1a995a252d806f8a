"""Counts instructions where QEMU has no plugins, from SysTick under -icount (native/cycles)."""

import struct
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.workspace import NATIVE
from lwcbench.operations.calls import Reply, Request
from lwcbench.system.cache import content_key
from lwcbench.targets.firmware.target import FIRMWARE
from lwcbench.targets.observers.meter import Count, Meter, Tally
from lwcbench.targets.processor import DRIVER, ProcessorTarget
from lwcbench.targets.qemu.emulator import Emulator

CYCLES = NATIVE / "cycles"
EMULATOR = Emulator("qemu-system-arm")

# An instruction takes 2^shift ns. The fine clock tells single instructions apart but wraps within
# a long call; the coarse one says how often it did.
_FINE_SHIFT, _COARSE_SHIFT = 9, 0
_WRAP = 1 << 24
_CALIBRATION_INSTRUCTIONS = (1 << 19) + 2
_RECORD = struct.Struct("<2I")


class InstructionMeter(Meter):
    method = None

    def __init__(self, target: ProcessorTarget, obstacle: str) -> None:
        self.target = target
        self.obstacle = obstacle

    def count(self, requests: Sequence[Request], plan: str, budget: int, patience: float) -> Tally:
        return _count(self.target, requests, budget, patience)


def _count(
    target: ProcessorTarget, requests: Sequence[Request], budget: int, patience: float
) -> Tally:
    """Counts as the plugin would, up to the call in which `budget` instructions are used up."""
    image = _counting_image(target)
    replies, fine = _ticks(target, image, requests, _FINE_SHIFT, patience)
    _, coarse = _ticks(target, image, requests, _COARSE_SHIFT, patience)
    if not len(fine) == len(coarse) == 2 + sum(reply.fault is None for reply in replies):
        raise UnsuitableError("SysTick's readings do not match the calls made")
    (empty, _), (loop, _) = fine[:2]
    nanoseconds = _CALIBRATION_INSTRUCTIONS << _FINE_SHIFT
    kilohertz = round(Fraction((loop - empty) * 10**6, nanoseconds))
    ticks_each = Fraction(kilohertz << _FINE_SHIFT, 10**6)
    if ticks_each < 4 or abs((loop - empty) / ticks_each - _CALIBRATION_INSTRUCTIONS) >= 0.5:
        raise UnsuitableError("SysTick under -icount miscounts a loop of known length")

    counts: list[Count] = []
    for (ticks, _), (rough, too_long) in zip(fine[2:], coarse[2:], strict=True):
        wraps = round(Fraction((rough << _FINE_SHIFT - _COARSE_SHIFT) - ticks, _WRAP))
        instructions = round((ticks + wraps * _WRAP - empty) / ticks_each)
        budget -= instructions
        if too_long or budget < 0:
            return Tally(replies[: len(counts)], counts)
        counts.append(Count(instructions))
    return Tally(replies, counts)


def _counting_image(target: ProcessorTarget) -> Path:
    toolchain = target.recipe.toolchain
    runtime = target.runtime(toolchain)
    flags = ["-fno-builtin", f"-I{DRIVER / 'cortex-m'}", f"-I{FIRMWARE}"]
    flags += ["-include", str(CYCLES / "icount.h")]
    objects = toolchain.native_objects([DRIVER / "driver.c", CYCLES / "icount.c"], flags)
    objects += [path for path in runtime.objects if path.name != "driver.o"]

    def link(folder: Path) -> None:
        target.program.link(objects, runtime.link_flags, folder / "image")

    key = content_key("icount", target.program.folder.name)
    return target.cache.folder("programs", key, link) / "image"


def _ticks(
    target: ProcessorTarget, image: Path, requests: Sequence[Request], shift: int, patience: float
) -> tuple[list[Reply], list[tuple[int, int]]]:
    command = EMULATOR.command(target.recipe.platform, image)
    command += ["-icount", f"shift={shift},sleep=off"]
    with target.only_session(requests, patience, command) as session:
        data = session.server.left("ticks")
    return session.replies, list(_RECORD.iter_unpack(data[: len(data) - len(data) % _RECORD.size]))
