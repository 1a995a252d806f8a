"""What microcontrollers have in common: no operating system, and if emulated, a full trace."""

from abc import abstractmethod
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from typing import ClassVar

from lwcbench.base.errors import UnsuitableError
from lwcbench.operations.calls import Fault, FaultKind, Option, Reply, Request, Trespass
from lwcbench.targets.observers import tracing, watch
from lwcbench.targets.observers.leaks import LeakSearch, SecretCalls, Way
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import FaultRecord, ProcessorTarget
from lwcbench.targets.server import Served

_WATCHED = Option.FENCE_BEFORE | Option.FENCE_AFTER | Option.READ_ONLY | Option.WATCH_STATICS
_MOST_COUNTED = 20_000_000  # instructions, to learn what calls cost


class Cause(IntEnum):
    """As in native/driver/bare.h."""

    PROCESSOR_FAULT = 1
    CALLED_EXIT = 2
    CALLED_ABORT = 3
    STACK_OVERFLOW = 4
    HEAP_EXHAUSTED = 5


class BareTarget(ProcessorTarget):
    buffer_offset: ClassVar[int]  # where an unshifted buffer starts in its watched range

    def watching_command(self, *, trace: bool) -> list[str | Path]:
        """Starts the driver under native/watch/watch.h, unless there is a `why_unwatched`."""
        raise NotImplementedError(self.why_unwatched())

    def name_of_operation(self, address: int) -> str:
        """Of an instruction whose operands the trace holds."""
        return "operand"

    @abstractmethod
    def processor_fault(self, record: FaultRecord) -> Fault: ...

    @abstractmethod
    def shortage(self, record: FaultRecord) -> str:
        """Completes "encrypt ...", for a call that ran out of stack or heap."""

    @abstractmethod
    def meter(self) -> Meter: ...

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        options = {request.options for request in requests}
        if self.why_unwatched() or not any(each & _WATCHED for each in options):
            return super().run(requests, patience)
        session = self.session(requests, patience, self.watching_command(trace=False))
        watch.add_accesses(session, requests, self.sizes, self.buffer_offset)
        return session.replies

    def count_work(self, requests: Sequence[Request], patience: float) -> list[float] | None:
        try:
            tally = self.meter().count(requests, "c", _MOST_COUNTED, patience)
        except UnsuitableError:
            return None
        return [count.instructions for count in tally.counts]

    def explain_silence(self, served: Served) -> Fault | None:
        """Every way for a call to end leaves a record."""
        return None

    def explain(self, record: FaultRecord) -> tuple[Fault, tuple[Trespass, ...]]:
        match record.cause:
            case Cause.PROCESSOR_FAULT:
                return self.processor_fault(record), ()
            case Cause.CALLED_EXIT:
                return Fault(FaultKind.EXIT, f"called exit({record.detail})", is_call=True), ()
            case Cause.CALLED_ABORT:
                return Fault(FaultKind.CRASH, "aborted", is_call=True), ()
            case Cause.STACK_OVERFLOW | Cause.HEAP_EXHAUSTED:
                return Fault(FaultKind.OUT_OF_MEMORY, self.shortage(record)), ()
        return Fault(FaultKind.CRASH, "crashed"), ()

    def find_leaks(self, shapes: Sequence[SecretCalls], patience: float, way: Way) -> LeakSearch:
        if why := self.why_unwatched():
            return LeakSearch(obstacle=why)
        command = self.watching_command(trace=True)

        def trace(requests: Sequence[Request]) -> list[watch.Trace] | Fault:
            return watch.traces_of(self.session(list(map(way, requests)), patience, command))

        return tracing.search(shapes, tracing.Tracer(trace, self.places, self.name_of_operation))
