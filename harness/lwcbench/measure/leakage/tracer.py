"""Runs native/leakage/tracer.c on the image that was checked."""

import functools
import struct
from collections.abc import Iterator
from enum import IntFlag
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.vocabulary import Inputs
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software.toolchain import host_program, printed_by
from lwcbench.measure.leakage.processors import CORES, emulated_core
from lwcbench.measure.leakage.statistics import Scores, Trial
from lwcbench.measure.leakage.thumb import Instruction, instructions_in
from lwcbench.measure.sample_calls import PATIENCE_SECONDS
from lwcbench.operations.calls import Request
from lwcbench.system import process, tools
from lwcbench.system.sandbox import Limits
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.firmware.target import FirmwareTarget

PARTS = ("key", "nonce", "ad", "message")  # the first of `enum part`

_SOURCES = [NATIVE / "leakage" / name for name in ("tracer.c", "processor.c")]
_SHARED_FUNCTIONS = (
    *("generate_shares_encrypt", "generate_shares_decrypt"),
    *("crypto_aead_encrypt_shared", "crypto_aead_decrypt_shared"),
    *("combine_shares_encrypt", "combine_shares_decrypt"),
)
_PLAIN_FUNCTIONS = ("", "", "crypto_aead_encrypt", "crypto_aead_decrypt", "", "")
_PLAIN_ROOM, _SHARED_ROOM, _BUFFER_BYTES, _SPARE_BYTES = 1024, 16 << 10, 128 << 10, 64 << 10
_PAGE_BYTES = 4096
_OBSTACLES = {
    "path": "its instructions differ from call to call after {}, so traces cannot be compared",
    "unknown": "the model does not know what the instruction in {} does",
    "fault": "Unicorn could not run it beyond {}",
    "long": "a call is too long to trace; it had come to {}",
    "answer": "a call returned something else under Unicorn than under QEMU",
}


class Calls(IntFlag):
    """What one trace holds."""

    ENCRYPTS = 1
    DECRYPTS = 2  # what it has just encrypted
    REFUSES = 4  # the same forgery every time


class Experiment(NamedTuple):
    name: str
    fixed: Inputs
    varied: tuple[str, ...]  # of `PARTS`
    calls: Calls


class Traced(NamedTuple):
    scores: Scores
    points: NDArray[np.int32]  # for each: its step, the earlier step of its pair, and its channel
    addresses: NDArray[np.uint32]  # of each step


class Tracer:
    def __init__(self, target: FirmwareTarget) -> None:
        tools.require([tools.UNICORN, self.binutil(target, "objdump")])
        self.target = target
        self.program = host_program(_SOURCES, ["-O3", "-lunicorn", "-lm"])

    @staticmethod
    def binutil(target: FirmwareTarget, name: str) -> str:
        """The one that goes with its compiler, or else Debian's."""
        compiler = target.recipe.toolchain.cc
        return (compiler[:-3] if compiler.endswith("-gcc") else "arm-none-eabi-") + name

    @functools.cached_property
    def instructions(self) -> dict[int, Instruction]:
        command = [self.binutil(self.target, "objdump"), "--disassemble", "--disassemble-zeroes"]
        text = printed_by(command, self.target.program.driver)
        return {each.address: each for each in instructions_in(text)}

    def run(self, experiment: Experiment, trial: Trial) -> Traced:
        target = self.target
        request = Request.forward(experiment.fixed, target.api)
        sealed = target.run([request], PATIENCE_SECONDS)[0].output
        if Calls.REFUSES in experiment.calls:
            sealed = bytes(byte ^ 0x55 for byte in sealed)
        with scratch_folder() as folder:
            (folder / "plan").write_bytes(self._plan(experiment, trial, sealed) + self._machine)
            (progress := folder / "progress").touch()
            outcome = process.run(
                [self.program],
                folder,
                limits=Limits(PATIENCE_SECONDS, memory_bytes=None),
                readable=[self.program],
                progress=lambda: progress.stat().st_size,
            )
            word, _, detail = outcome.last_line.partition(" ")
            if not outcome.ok or word not in ("done", *_OBSTACLES):
                raise MachineError("the tracer broke down", outcome.output)
            if word in _OBSTACLES:
                raise UnsuitableError(
                    _OBSTACLES[word].format(target.places.describe([int(detail)]))
                )
            if bytes.fromhex(detail) != sealed:
                raise UnsuitableError("it gives another ciphertext under Unicorn than under QEMU")
            return Traced(
                np.fromfile(folder / "t", np.float32),
                np.fromfile(folder / "points", np.int32).reshape(-1, 3),
                np.fromfile(folder / "addresses", np.uint32),
            )

    def _plan(self, experiment: Experiment, trial: Trial, sealed: bytes) -> bytes:
        target, fixed = self.target, experiment.fixed
        names = _SHARED_FUNCTIONS if target.sizes.shares else _PLAIN_FUNCTIONS
        parts = [*(getattr(fixed, name) for name in PARTS), sealed, fixed.nsec, bytes(len(sealed))]
        shared_bytes = (max(map(len, parts)) + 32) * max(target.sizes.shares or (1,))
        if max(map(len, parts)) > _PLAIN_ROOM or shared_bytes > _SHARED_ROOM:
            raise UnsuitableError("its key, nonce or tag is too long for the tracer")
        varied = sum(1 << PARTS.index(name) for name in experiment.varied) * trial.varies
        numbers = [
            *(target.places.value_of(name) if name else 0 for name in names),
            target.memory.arena,
            *map(len, parts),
            *(experiment.calls, varied, trial.has_masks, trial.seed, trial.traces, shared_bytes),
        ]
        return _words(*numbers) + b"".join(part.ljust(_PLAIN_ROOM, b"\0") for part in parts)

    @functools.cached_property
    def _machine(self) -> bytes:
        """What `processor_load` reads."""
        target, memory = self.target, self.target.memory
        regions = [
            (memory.flash_start, memory.flash_bytes + _PAGE_BYTES),
            (memory.ram_start, memory.ram_bytes),
            (memory.arena, _BUFFER_BYTES),
            (memory.spare_start, _SPARE_BYTES),
        ]
        generator = target.places.value_of("randombytes") & ~1 if target.sizes.shares else 0
        core = CORES.index(emulated_core(target.recipe.platform))
        parts = [_words(core, memory.ram_start + memory.stack_bytes, generator, len(regions))]
        segments = list(_segments(target.program.driver))
        for start, size in regions:
            content = bytearray()
            for address, data in (each for each in segments if 0 <= each[0] - start < size):
                content = content.ljust(address - start, b"\0")
                content[address - start : address - start + len(data)] = data
            parts += [_words(start, size + -size % _PAGE_BYTES, len(content)), bytes(content)]
        code = [each for each in self.instructions.values() if each.address < sum(regions[0])]
        parts += [_words(len(code)), *(_words(each.address) + each.packed() for each in code)]
        return b"".join(parts)


def _words(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}I", *numbers)


def _segments(image: Path) -> Iterator[tuple[int, bytes]]:
    """Where they lie once the program has started."""
    from elftools.elf.elffile import ELFFile

    with image.open("rb") as file:
        for segment in ELFFile(file).iter_segments("PT_LOAD"):
            if segment["p_filesz"]:
                yield segment["p_vaddr"], segment.data()
