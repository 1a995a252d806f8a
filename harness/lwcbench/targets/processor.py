"""What the back ends that run the C driver have in common."""

import contextlib
import signal
import struct
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, NamedTuple

from lwcbench.base.errors import BuildError, HangError, MachineError, UnsuitableError
from lwcbench.base.vocabulary import Operation, Sizes, Sources
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Program, Runtime, Toolchain, build_program, suitability
from lwcbench.building.software.places import Places
from lwcbench.inputs.platforms import Platform
from lwcbench.operations import APIS, wire
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request, Trespass
from lwcbench.system import process
from lwcbench.system.cache import Cache, tool_cache
from lwcbench.system.sandbox import Access, Limits
from lwcbench.targets.observers.leaks import LeakSearch, SecretCalls, Way
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.server import Served, Server
from lwcbench.targets.target import Target

DRIVER = NATIVE / "driver"
LEAD_BYTES = 1024  # before each buffer in a large slot, as in the ports
_FAULT = struct.Struct("<10I")
_START_SECONDS = 20

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Recipe:
    """All that a program is built from."""

    sources: Sources
    operation: Operation
    primitive: str
    platform: Platform
    toolchain: Toolchain

    @property
    def archives(self) -> tuple[str, ...]:
        """The prebuilt ones among the sources that are linked on this platform."""
        return suitability.archives_for(self.sources, self.platform) or ()

    @property
    def is_opaque(self) -> bool:
        """Whether it has code that is not among its own sources, as far as a C compiler knows."""
        return bool(self.archives) or self.sources.is_crate


class FaultRecord(NamedTuple):
    """`struct fault` in protocol.h."""

    cause: int
    detail: int
    address: int
    opcode: int
    frames: tuple[int, ...]


class Session(NamedTuple):
    """The driver's answers to one list of requests."""

    replies: list[Reply]
    server: Server  # has the files of its observer
    served: Served


class ProcessorTarget(Target):
    """An implementation linked with the driver. A back end says how to link and to start it."""

    slot_room: ClassVar[int]  # the largest buffer that the port's slots hold
    limits: ClassVar[Limits]
    usual_stack_window: ClassVar[int] = 2048
    leak_search_share: ClassVar[float] = 1  # of a repeated call's work, for one under `find_leaks`
    optional_tools: ClassVar[tuple[str, ...]] = ()  # without one, a check is left out
    constants_in_ram: ClassVar[bool] = False  # C reads them from a copy there
    # Tables of its platform file that bear on figures alone, and on how much memory calls have.
    figure_tables: ClassVar[tuple[str, ...]] = ()
    memory_tables: ClassVar[tuple[str, ...]] = ()
    stack_bytes: int  # how much stack a call may be given to fill
    heap_room = 0  # where that is known, and little
    owned_by_caller: tuple[str, ...]  # its modes and then its registers, as in the port's guard.S

    def __init__(self, recipe: Recipe, cache: Cache) -> None:
        self.recipe = recipe
        self.cache = cache
        self.api = APIS[recipe.operation]
        self._servers: dict[tuple[str | Path, ...], Server] = {}
        self.program = self.build(recipe.toolchain)
        self.places = Places(self.program.driver, recipe.sources.files)
        try:
            self.sizes, self.lanes = self._greeting()
            self.capacity = self._room_for(self.sizes)
        except BaseException:
            self.close()
            raise

    @classmethod
    @abstractmethod
    def tools(cls, platform: Platform) -> list[str]:
        """What it cannot do without, besides the compiler. Raises if its tables are wrong."""

    @classmethod
    def identity(cls, platform: Platform) -> object:
        """What outcomes depend on, besides the platform's tables and the tools."""
        return None

    @classmethod
    def held(cls, platform: Platform) -> contextlib.AbstractContextManager[None]:
        """Keeps other jobs from what only one can use at a time."""
        return contextlib.nullcontext()

    @abstractmethod
    def runtime(self, toolchain: Toolchain) -> Runtime: ...

    def command(self) -> list[str | Path]:
        """Starts the driver in the current folder. A back end has this or its own `serve`."""
        raise NotImplementedError

    @abstractmethod
    def explain(self, record: FaultRecord) -> tuple[Fault, tuple[Trespass, ...]]: ...

    @abstractmethod
    def explain_silence(self, served: Served) -> Fault | None:
        """Of a call that ended without a record. None if only the machine can have done that."""

    @abstractmethod
    def find_leaks(self, shapes: Sequence[SecretCalls], patience: float, way: Way) -> LeakSearch:
        """Looks for branches, addresses and times of instructions that depend on secrets."""

    def run_interrupted(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """As `run`, with a handler that uses the stack below the call's while that runs."""
        raise NotImplementedError(self.why_uninterrupted())

    def why_uninterrupted(self) -> str:
        """Empty if it has `run_interrupted`."""
        return ""

    def why_unwatched(self) -> str:
        """Empty if every access outside a buffer can be seen."""
        return ""

    def meter(self) -> Meter | None:
        """None on a real processor, whose calls are timed instead."""
        return None

    def build(self, toolchain: Toolchain) -> Program:
        recipe = self.recipe
        runtime = self.runtime(toolchain)
        return build_program(
            recipe.sources,
            recipe.archives,
            recipe.operation,
            recipe.primitive,
            toolchain,
            runtime,
            self.cache,
        )

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        return self._replies(self.serve(self._encoded(requests), patience), requests, patience)

    def serve(self, requests: bytes, patience: float) -> Served:
        """An ordinary session."""
        return self._server(self.command(), self.limits, ()).serve(requests, patience)

    def session(
        self,
        requests: Sequence[Request],
        patience: float,
        command: Command = (),
        limits: Limits | None = None,
        blanked: Sequence[Path] = (),
        probes: bytes = b"",
    ) -> Session:
        """Under `command` if one is given. Its process stays for the next such session."""
        server = self._server(command or self.command(), limits or self.limits, blanked)
        return self._serve(server, requests, patience, probes=probes)

    @contextlib.contextmanager
    def only_session(
        self,
        requests: Sequence[Request],
        patience: float,
        command: Command,
        is_stopped: Callable[[Path], bool] = lambda _: False,
    ) -> Iterator[Session]:
        """For an observer that counts from its start. `is_stopped` tells from its folder whether it
        has ended the session itself."""
        server = self._start(command, self.limits, ())
        try:
            yield self._serve(server, requests, patience, is_stopped)
        finally:
            server.close()

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def last_words(self, output: str) -> str:
        """What was printed during a call that did not return."""
        return output[:4096]

    def unknown_instruction(self, description: str) -> Fault:
        """Plain C gets one only by jumping into the wild."""
        deliberate = self.recipe.is_opaque or suitability.machine_specific_code(self.recipe.sources)
        return Fault(FaultKind.UNKNOWN_INSTRUCTION if deliberate else FaultKind.CRASH, description)

    def _server(self, command: Command, limits: Limits, blanked: Sequence[Path]) -> Server:
        server = self._servers.get(tuple(command))
        if server and server.is_alive:
            return server
        if server:
            server.close()
        server = self._servers[tuple(command)] = self._start(command, limits, blanked)
        return server

    def _start(self, command: Command, limits: Limits, blanked: Sequence[Path]) -> Server:
        readable = (self.cache.root / "programs", tool_cache().root)
        return Server(command, limits, Access(readable, blanked=blanked))

    def _greeting(self) -> wire.Greeting:
        served = self.serve(b"", _START_SECONDS)
        if greeting := wire.decode(served.replies, [])[0]:
            return greeting
        fault, _ = self._fault(served, _START_SECONDS)
        error = HangError if fault.kind is FaultKind.HANG else BuildError
        reason = f"the program {fault.description} before the first call"
        raise error(reason, self.program.log + served.output)

    def _serve(
        self,
        server: Server,
        requests: Sequence[Request],
        patience: float,
        is_stopped: Callable[[Path], bool] = lambda _: False,
        probes: bytes = b"",
    ) -> Session:
        served = server.serve(self._encoded(requests), patience, probes)
        replies = self._replies(served, requests, patience, lambda: is_stopped(server.folder))
        return Session(replies, server, served)

    def _encoded(self, requests: Sequence[Request]) -> bytes:
        usual = min(self.usual_stack_window, self.stack_bytes)
        return wire.encode(requests, wire.StackWindows(usual, self.stack_bytes))

    def _replies(
        self,
        served: Served,
        requests: Sequence[Request],
        patience: float,
        is_stopped: Callable[[], bool] = lambda: False,
    ) -> list[Reply]:
        greeting, replies = wire.decode(served.replies, requests)
        if len(replies) < len(requests) and not is_stopped():
            # It has greeted before, so the code is not what keeps it from starting now.
            if not greeting and not served.fault:
                raise self._breakdown(served)
            fault, trespasses = self._fault(served, patience)
            replies.append(
                Reply(fault=fault, trespasses=trespasses, lacked_memory=fault.is_at_limit)
            )
        return replies

    def _fault(self, served: Served, patience: float) -> tuple[Fault, tuple[Trespass, ...]]:
        trespasses: tuple[Trespass, ...] = ()
        if served.timed_out:
            doing = "kept printing and " if len(served.output) > 1 << 16 else ""
            fault = Fault(FaultKind.HANG, f"{doing}hung: no return within {patience:.3g} s")
        elif len(served.fault) >= _FAULT.size:
            cause, detail, address, opcode, *frames = _FAULT.unpack_from(served.fault)
            record = FaultRecord(cause, detail, address, opcode, tuple(frames))
            fault, trespasses = self.explain(record)
            fault = replace(fault, frames=record.frames)
        elif -served.status not in process.OUTSIDE_SIGNALS and (
            told := self.explain_silence(served)
        ):
            fault = told
        else:
            raise self._breakdown(served)
        return replace(fault, output=self.last_words(served.output)), trespasses

    def _breakdown(self, served: Served) -> MachineError:
        if -served.status in process.OUTSIDE_SIGNALS and not served.timed_out:
            return process.killed("the driver", -served.status, served.output)
        said = self.last_words(served.output).strip().rpartition("\n")[2][:200]
        how = (
            f"exit status {served.status}"
            if served.status >= 0
            else signal.strsignal(-served.status)
        )
        reason = "it did not start in time" if served.timed_out else said or how
        return MachineError(f"what runs the driver broke down: {reason}", served.output)

    def _room_for(self, sizes: Sizes) -> int:
        if "digest" in self.api.macros.values() and not sizes.digest:
            raise BuildError("api.h gives CRYPTO_BYTES as 0", self.program.log)
        room = self.slot_room
        largest = max(sizes.key, sizes.nonce, sizes.nsec, sizes.digest, sizes.expansion)
        if largest >= 1 << 24:
            raise BuildError(f"api.h declares a size of {largest} bytes", self.program.log)
        if largest > room // 2:
            raise UnsuitableError(f"api.h declares a size of {largest} bytes, which does not fit")
        if (asked := self.recipe.sources.shares) and asked != max(sizes.shares or (1,)):
            raise UnsuitableError(f"its api.h does not let it be built with {asked} shares")
        if sizes.shares and self.heap_room:
            # The driver takes the shares of a message, its AD and its ciphertext from there.
            room = min(room, self.heap_room // (4 * max(sizes.shares)))
        return room - sizes.expansion


def driver_objects(
    toolchain: Toolchain, port: str, more: Sequence[Path] = (), flags: Sequence[str] = ()
) -> tuple[Path, ...]:
    sources = [DRIVER / name for name in ("driver.c", "buffers.c", "heap.c", "shares.c")]
    sources += [*sorted((DRIVER / port).glob("*.[cS]")), *more]
    # Else the compiler turns the bodies of calloc and memset into calls of themselves.
    return tuple(toolchain.native_objects(sources, ["-fno-builtin", f"-I{DRIVER / port}", *flags]))
