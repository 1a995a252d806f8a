"""Answers requests by playing them to a simulated core."""

import contextlib
import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.vocabulary import Operation
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs.descriptions import LONGEST_SEGMENT
from lwcbench.inputs.design import Design
from lwcbench.inputs.hdl import OTHER_PORTS
from lwcbench.operations import APIS
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request
from lwcbench.system import process
from lwcbench.system.cache import Cache
from lwcbench.targets.core import simulator
from lwcbench.targets.core.orders import with_working_order
from lwcbench.targets.core.playing import IDLE_LIMIT_CYCLES, OPERATION, Bench, Ending, Pace, Result
from lwcbench.targets.core.ports import Ports
from lwcbench.targets.core.schedule import ZEROS, Step, Stress, in_a_row, schedule
from lwcbench.targets.core.segments import Framing, MalformedOutputError
from lwcbench.targets.target import Budget, Target

_CAESAR_TWO_PASS_BYTES = 2047  # all that the API asks of such a core
_TRIAL_SECONDS = 120


class Timed(NamedTuple):
    reply: Reply
    cycles: int  # rising edges, from the first offered word to the status, both included
    random_bits: int = 0  # that it has taken in those


class Session(NamedTuple):
    """One run of the testbench, as it can be played again."""

    framing: Framing
    steps: list[Step]
    operations: bytes
    pace: Pace
    results: list[Result]
    answers: list[tuple[int, Timed]]  # to each request, with the step that gave it

    def step_of(self, request: Request, reply: Reply) -> int | None:
        asked = {step.number: step.request for step in self.steps if not step.is_preparation}
        pairs = zip(asked.values(), self.answers, strict=False)
        return next(
            (step for own, (step, got) in pairs if (own, got.reply) == (request, reply)), None
        )


class CoreTarget(Target):
    budget = Budget(bulk=1e6, essential=4e7, longest=4e6, repeated=1e5)  # clock cycles

    def __init__(self, design: Design, operation: Operation, cache: Cache) -> None:
        self.api = APIS[operation]
        self.sizes = design.sizes
        if not design.has_api_ports:
            raise UnsuitableError(OTHER_PORTS)
        self.verilog = preprocess(design, cache)
        self._simulator = simulator.build_simulator(self.verilog, cache)
        self._bench = Bench(self._simulator.program, design.sources)
        self.sessions: list[Session] = []
        self.ports = self._simulator.ports
        self.capacity = _capacity(design, self.ports)
        self._framing = Framing(design, self.ports.word_bytes, self.ports.key_word_bytes)
        self.log, self.latches = self._simulator.log, self._simulator.latches
        design, notes = with_working_order(design, self.api, self._try_out)
        self._framing = replace(self._framing, design=design)
        self.notes = [*self.verilog.notes, *design.notes, *notes]

    @property
    def design(self) -> Design:
        return self._framing.design

    @property
    def framing(self) -> Framing:
        return self._framing

    @classmethod
    def tools(cls) -> list[str]:
        return list(simulator.TOOLS)

    def with_blocks(self, block_bytes: Mapping[str, int]) -> "CoreTarget":
        """The same core, whose input is split at these block sizes."""
        return self._described_as(replace(self.design, block_bytes=block_bytes))

    def on_bench(self, bench: Bench) -> "CoreTarget":
        """The same core, in another simulator."""
        twin = copy.copy(self)
        twin._bench = bench
        return twin

    def run_once(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """After a single power-up, from zeros."""
        return [answer.reply for answer in self._answer(in_a_row(requests), patience, None)]

    def play(self, requests: Sequence[Request], patience: float, pace: Pace) -> list[Result]:
        """As `run_once`, with the words as they came."""
        operations = b"".join(self._operation(step, None) for step in in_a_row(requests))
        return self._bench.play(operations, patience, pace).results

    def activity(self, before: Request, request: Request, patience: float) -> list[bytes]:
        """The numbers that a simulator of gates records during `request`."""
        operations = b"".join(self._operation(step, None) for step in in_a_row([before, request]))
        played = self._bench.play(operations, patience, Pace.SMOOTH, recorded=(1, 1))
        is_done = [each.ending for each in played.results] == [Ending.DONE] * 2
        return played.records["activity"].split() if is_done else []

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
        timed = self.count_cycles(requests, patience)
        return [each.cycles for each in timed if not each.reply.fault]

    def _described_as(self, design: Design) -> "CoreTarget":
        twin = copy.copy(self)
        twin._framing = replace(self._framing, design=design)
        return twin

    def _try_out(self, design: Design, request: Request) -> Reply:
        return self._described_as(design).run_once([request], _TRIAL_SECONDS)[0]

    def _simulate(
        self, requests: Sequence[Request], patience: float, stress: Stress | None
    ) -> list[Timed]:
        if not requests:
            return []
        return self._answer(
            list(schedule(requests, self.api, self.sizes, stress)), patience, stress
        )

    def _answer(self, steps: list[Step], patience: float, stress: Stress | None) -> list[Timed]:
        """An answer to each request, up to the first fault."""
        operations = b"".join(self._operation(step, stress) for step in steps)
        pace = Pace.STALLS if stress is Stress.STALLS else Pace.SMOOTH
        results, outcome, _ = self._bench.play(operations, patience, pace)
        bits = self.ports.random_bits
        played = [
            Timed(self._reply(step.request, result), result.cycles, result.random_words * bits)
            for step, result in zip(steps, results, strict=False)
        ]
        if len(played) < len(steps) and not any(each.reply.fault for each in played):
            played.append(Timed(Reply(fault=_process_fault(outcome, patience)), 0))
        answers = _answers(steps, played)
        self.sessions.append(Session(self._framing, steps, operations, pace, results, answers))
        return [answer for _, answer in answers]

    def _operation(self, step: Step, stress: Stress | None) -> bytes:
        new_key = "key" in self.api.inputs and not step.reuses_key
        split = stress is Stress.SPLIT_SEGMENTS
        pdi = self._framing.public_input(step.request, new_key=new_key, split=split)
        sdi = self._framing.secret_input(step.request.key) if new_key else b""
        # Room for a header and padding with every byte.
        most_bytes = step.request.output_capacity(self.sizes) + 8
        most_output = most_bytes * (2 * self.ports.word_bytes + 4)
        return (
            OPERATION.pack(step.start, step.stall_seed, len(pdi), len(sdi), most_output) + pdi + sdi
        )

    def _reply(self, request: Request, result: Result) -> Reply:
        if result.ending is Ending.IDLE:
            description = self._describe_hang(request, result)
            return Reply(fault=Fault(FaultKind.HANG, description, repeats=True))
        if result.ending is Ending.FINISH_CALLED:
            return Reply(fault=Fault(FaultKind.EXIT, "ended the simulation with $finish"))
        if result.ending is Ending.UNASKED_OUTPUT:
            description = f"gave {result.output.hex().upper()} while no operation was under way"
            return Reply(fault=Fault(FaultKind.CRASH, description))
        try:
            if result.ending is Ending.TOO_MUCH_OUTPUT:
                end = "do_last" if self.ports.has_do_last else "status"
                raise MalformedOutputError(f"gave {len(result.output)} bytes without a {end}", 0)
            return self._framing.reply(request, result.output)
        except MalformedOutputError as error:
            return Reply(fault=Fault(FaultKind.CRASH, str(error)))

    def _describe_hang(self, request: Request, result: Result) -> str:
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


def _answers(steps: Sequence[Step], played: Sequence[Timed]) -> list[tuple[int, Timed]]:
    """One for each request, however often it was played. The first fault ends them."""
    usual: dict[tuple[int, bool], tuple[int, Timed]] = {}
    start = ZEROS
    for index, (step, answer) in enumerate(zip(steps, played, strict=False)):
        start = step.start or start
        _, first = usual.setdefault((step.number, step.is_preparation), (index, answer))
        fault = answer.reply.fault
        if not fault and answer.reply != first.reply:
            fault = Fault(FaultKind.CRASH, _difference(first.reply, answer.reply))
        if fault:
            text = fault.description
            if step.is_preparation:
                text = f"came after an empty message, which {text}"
            if answer is not first and start != ZEROS:
                text += " when its registers did not start at zero; one needs a reset"
            usual[step.number, False] = (
                index,
                Timed(Reply(fault=replace(fault, description=text)), 0),
            )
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
