"""Answers requests by playing them to a simulated core; `testbench.cpp` is the other end."""

import contextlib
import copy
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from lwcbench.base.errors import MachineError
from lwcbench.base.vocabulary import Operation
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs.descriptions import LONGEST_SEGMENT
from lwcbench.inputs.design import Design
from lwcbench.operations import APIS
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request
from lwcbench.system import process, sandbox
from lwcbench.system.cache import Cache
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.core import simulator
from lwcbench.targets.core.ports import Ports
from lwcbench.targets.core.schedule import ZEROS, Step, Stress, schedule
from lwcbench.targets.core.segments import Framing, MalformedOutputError
from lwcbench.targets.target import Budget, Target

IDLE_LIMIT_CYCLES = 100_000
_CAESAR_TWO_PASS_BYTES = 2047  # all that the API asks of such a core
_OPERATION = struct.Struct("<4I")
_RESULT = struct.Struct("<QIIII")


class _Ending(IntEnum):
    DONE = 0
    IDLE = 1
    TOO_MUCH_OUTPUT = 2
    UNASKED_OUTPUT = 3
    FINISH_CALLED = 4


class _Result(NamedTuple):
    cycles: int
    ending: _Ending
    unread_pdi_words: int
    unread_sdi_words: int
    output: bytes


class Timed(NamedTuple):
    reply: Reply
    cycles: int  # rising edges, from the first offered word to the status, both included


class CoreTarget(Target):
    budget = Budget(bulk=1e6, essential=4e7, longest=4e6, repeated=1e5)  # clock cycles

    def __init__(self, design: Design, operation: Operation, cache: Cache) -> None:
        self.design = design
        self.api = APIS[operation]
        self.sizes = design.sizes
        verilog = preprocess(design, cache)
        self.notes = list(verilog.notes)
        self._simulator = simulator.build_simulator(verilog, cache)
        self.ports = self._simulator.ports
        self.capacity = _capacity(design, self.ports)
        self._framing = Framing(design, self.ports.word_bytes, self.ports.key_word_bytes)
        self.log = self._simulator.log

    @classmethod
    def tools(cls) -> list[str]:
        return list(simulator.TOOLS)

    def with_blocks(self, block_bytes: Mapping[str, int]) -> "CoreTarget":
        """The same core, whose input is split at these block sizes."""
        twin = copy.copy(self)
        twin._framing = replace(self._framing, design=replace(self.design, block_bytes=block_bytes))
        return twin

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        return self.run_stressed(requests, patience, None)

    def run_stressed(
        self, requests: Sequence[Request], patience: float, stress: Stress | None
    ) -> list[Reply]:
        """A sound core gives the same replies under any stress."""
        return [answer.reply for answer in self._simulate(requests, patience, stress)]

    def count_cycles(
        self, requests: Sequence[Request], patience: float, *, reuse_key: bool = False
    ) -> list[Timed]:
        return self._simulate(requests, patience, Stress.KEY_REUSE if reuse_key else None)

    def count_work(self, requests: Sequence[Request], patience: float) -> list[float] | None:
        return [
            cycles for reply, cycles in self.count_cycles(requests, patience) if not reply.fault
        ]

    def _simulate(
        self, requests: Sequence[Request], patience: float, stress: Stress | None
    ) -> list[Timed]:
        """An answer to each request, up to the first fault."""
        if not requests:
            return []
        steps = list(schedule(requests, self.api, self.sizes, stress))
        operations = b"".join(self._operation(step, stress) for step in steps)
        results, outcome = self._play(operations, patience, stress)
        played = [
            Timed(self._reply(step.request, result), result.cycles)
            for step, result in zip(steps, results, strict=False)
        ]
        if len(played) < len(steps) and not any(each.reply.fault for each in played):
            played.append(Timed(Reply(fault=_process_fault(outcome, patience)), 0))
        return _answers(steps, played)

    def _operation(self, step: Step, stress: Stress | None) -> bytes:
        new_key = "key" in self.api.inputs and not step.reuses_key
        split = stress is Stress.SPLIT_SEGMENTS
        pdi = self._framing.public_input(step.request, new_key=new_key, split=split)
        sdi = self._framing.secret_input(step.request.key) if new_key else b""
        # Room for a header and padding with every byte.
        most_bytes = step.request.output_capacity(self.sizes) + 8
        most_output = most_bytes * (2 * self.ports.word_bytes + 4)
        return _OPERATION.pack(step.start, len(pdi), len(sdi), most_output) + pdi + sdi

    def _play(
        self, operations: bytes, patience: float, stress: Stress | None
    ) -> tuple[list[_Result], process.Outcome]:
        program = self._simulator.program
        settings = (IDLE_LIMIT_CYCLES, int(stress is Stress.STALLS))
        with scratch_folder() as root, (root / "results").open("w+b") as results:
            (root / "operations").write_bytes(operations)
            outcome = process.run(
                [program, root / "operations", root / "results", *map(str, settings)],
                self.design.sources.write(root),
                limits=sandbox.Limits(patience, file_bytes=256 << 20),
                readable=[program],
                writable=[root],
                progress=lambda: results.seek(0, 2),
            )
            results.seek(0)
            return list(_decode(results.read())), outcome

    def _reply(self, request: Request, result: _Result) -> Reply:
        if result.ending is _Ending.IDLE:
            description = self._describe_hang(request, result)
            return Reply(fault=Fault(FaultKind.HANG, description, repeats=True))
        if result.ending is _Ending.FINISH_CALLED:
            return Reply(fault=Fault(FaultKind.EXIT, "ended the simulation with $finish"))
        if result.ending is _Ending.UNASKED_OUTPUT:
            description = f"gave {result.output.hex().upper()} while no operation was under way"
            return Reply(fault=Fault(FaultKind.CRASH, description))
        try:
            if result.ending is _Ending.TOO_MUCH_OUTPUT:
                end = "do_last" if self.ports.has_do_last else "status"
                raise MalformedOutputError(f"gave {len(result.output)} bytes without a {end}")
            return self._framing.reply(request, result.output)
        except MalformedOutputError as error:
            return Reply(fault=Fault(FaultKind.CRASH, str(error)))

    def _describe_hang(self, request: Request, result: _Result) -> str:
        state = (
            f"{result.unread_pdi_words} PDI and {result.unread_sdi_words} SDI words unread and "
            f"{len(result.output) // self.ports.word_bytes} words given"
        )
        if self.ports.has_do_last and not result.unread_pdi_words + result.unread_sdi_words:
            with contextlib.suppress(MalformedOutputError):
                self._framing.reply(request, result.output)
                state = "do_last low at the status"
        return f"hung: no word moved for {IDLE_LIMIT_CYCLES:,} cycles, with {state}"


def _capacity(design: Design, ports: Ports) -> int:
    """Beyond one segment input must be split, which a right cipher may get wrong."""
    is_declared = design.sources.limits.max_message_bytes is not None
    if ports.is_two_pass and not ports.has_do_last and not is_declared:
        return _CAESAR_TWO_PASS_BYTES
    return LONGEST_SEGMENT


def _answers(steps: Sequence[Step], played: Sequence[Timed]) -> list[Timed]:
    """One for each request, however often it was played. The first fault ends them."""
    usual: dict[tuple[int, bool], Timed] = {}
    start = ZEROS
    for step, answer in zip(steps, played, strict=False):
        start = step.start or start
        first = usual.setdefault((step.number, step.is_preparation), answer)
        fault = answer.reply.fault
        if not fault and answer.reply != first.reply:
            fault = Fault(FaultKind.CRASH, _difference(first.reply, answer.reply))
        if fault:
            text = fault.description
            if step.is_preparation:
                text = f"came after an empty message, which {text}"
            if answer is not first and start != ZEROS:
                text += " when its registers did not start at zero; one needs a reset"
            usual[step.number, False] = Timed(Reply(fault=replace(fault, description=text)), 0)
            break
    return [answer for (_, is_preparation), answer in usual.items() if not is_preparation]


def _difference(usual: Reply, other: Reply) -> str:
    for at, (expected, got) in enumerate(zip(usual.written, other.written, strict=False)):
        if expected != got:
            return f"gave {got:02X} instead of {expected:02X} as output byte {at}"
    return "gave another status or length"


def _process_fault(outcome: process.Outcome, patience: float) -> Fault:
    printed = outcome.output[:2000]
    if outcome.timed_out:
        return Fault(FaultKind.HANG, f"hung: no status within {patience:.3g} s", printed)
    errors = [line for line in outcome.output.splitlines() if line.startswith("%Error")]
    if not errors:
        raise MachineError(f"the simulation broke down with status {outcome.status}", printed)
    return Fault(FaultKind.CRASH, f"stopped the simulation ({errors[0]})", printed)


def _decode(stream: bytes) -> Iterator[_Result]:
    at = 0
    while at + _RESULT.size <= len(stream):
        cycles, ending, unread_pdi, unread_sdi, size = _RESULT.unpack_from(stream, at)
        at += _RESULT.size + size
        if at > len(stream) or ending > max(_Ending):
            return
        yield _Result(cycles, _Ending(ending), unread_pdi, unread_sdi, stream[at - size : at])
