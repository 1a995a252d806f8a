"""The driver as a process on this machine."""

import dataclasses
import platform as machine
import re
import signal
from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import BuildError, MachineError, UnsuitableError
from lwcbench.base.records import Branches
from lwcbench.building.software import Program, Runtime, Toolchain
from lwcbench.building.software.symbols import static_bytes
from lwcbench.inputs.platforms import Platform, Processor
from lwcbench.inputs.settings import TomlTable
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request, Trespass
from lwcbench.system import tools
from lwcbench.system.sandbox import Limits
from lwcbench.targets import host_faults
from lwcbench.targets.observers import memcheck, probes, tracing, watch
from lwcbench.targets.observers.leaks import LeakSearch, SecretCalls, Way
from lwcbench.targets.observers.reach import Reach
from lwcbench.targets.observers.x86_code import Flow
from lwcbench.targets.processor import LEAD_BYTES, FaultRecord, ProcessorTarget, driver_objects
from lwcbench.targets.server import Served
from lwcbench.targets.target import Budget

_WATCHED_SECONDS = 60  # the least patience with a call under memcheck or under probes
_CANNOT_START = ("prlimit: ", "bwrap: ", "error while loading shared libraries")
_SURELY_AFFORDABLE_CALLS = 3
_MOST_COUNTED = 1e8
# Code that waits for the clock does other work on each machine, so it gets a fixed price.
_USES_CLOCK = re.compile(
    rb"\0(?:clock|clock_gettime|gettimeofday|(?:u|nano|clock_nano)?sleep)@+GLIBC"
)
_WAITING_CALL, _WAITING_BYTE = 1e7, 64
_DRIVER_BYTES = 64 << 20  # of memory, with its slots
_UNKNOWN_TO_VALGRIND = "it needs instructions that Valgrind cannot run, such as AVX-512"


class MemcheckSettings(TomlTable):
    rebuild_flags: tuple[str, ...] = ()


def for_oracles(platform: Platform) -> Platform:
    """The host's platform; on another processor than x86-64, only its compilers."""
    if (name := machine.machine()) == "x86_64":
        return platform
    processor = Processor(instruction_set=name, flags=("-fwrapv", "-fPIE"))
    return dataclasses.replace(platform, processor=processor, sections={})


class HostTarget(ProcessorTarget):
    budget = Budget(bulk=4e8, essential=2.4e11, longest=4e9, repeated=3.6e7)
    leak_search_share = 1 / 4
    slot_room = (4 << 20) - 16 * LEAD_BYTES
    # Stack enough that an array as long as the input shows as growth, not as a crash.
    limits = Limits(memory_bytes=1 << 30, file_bytes=128 << 20, stack_bytes=256 << 20)
    stack_bytes = 8 << 20
    optional_tools = ("valgrind",)
    owned_by_caller = (
        *("the control bits of MXCSR", "the x87 control word"),
        "the MMX state or the x87 stack, which must be left empty",
        *("rbx", "rbp", "r12", "r13", "r14", "r15", "rsp", "the direction or alignment flag"),
    )

    _rebuilt: Program | None = None  # without the instructions that Valgrind lacks
    _flow: Flow | None = None
    _reach: Reach | None = None

    @classmethod
    def tools(cls, platform: Platform) -> list[str]:
        platform.section("memcheck", MemcheckSettings)
        assert platform.processor
        if machine.machine() not in ("x86_64", platform.processor.instruction_set):
            raise UnsuitableError(f"this machine is {machine.machine()}, not x86-64")
        return ["ar", "prlimit"]

    def runtime(self, toolchain: Toolchain) -> Runtime:
        # The driver must run under Valgrind, whatever this processor offers the compiler.
        objects = driver_objects(self.recipe.toolchain, "linux", flags=self._rebuild_flags)
        # Lazy binding would run the dynamic linker on the stack that is being measured.
        return Runtime(objects, ("-Wl,-z,now",))

    def command(self) -> list[str | Path]:
        return [self.program.driver]

    def explain(self, record: FaultRecord) -> tuple[Fault, tuple[Trespass, ...]]:
        if host_faults.is_unknown_instruction(record):
            return self.unknown_instruction("ran an instruction that this processor lacks"), ()
        return host_faults.fault_of(record, self.limits), host_faults.trespasses_of(record)

    def explain_silence(self, served: Served) -> Fault | None:
        if not served.replies:
            needed = static_bytes(self.program.driver)
            if needed + _DRIVER_BYTES > (self.limits.memory_bytes or 0):
                limit = host_faults.memory_limit(self.limits)
                raise UnsuitableError(f"its static data takes {needed >> 20} MiB, against {limit}")
        if served.status < 0:
            return Fault(FaultKind.CRASH, f"crashed (signal {-served.status})")
        if not served.replies and any(words in served.output for words in _CANNOT_START):
            return None
        return Fault(FaultKind.EXIT, f"called exit({served.status})")

    @property
    def flow(self) -> Flow:
        if self._flow is None:
            self._flow = Flow(self.places, (each.symbol for each in self.api.entry_points))
        return self._flow

    def follow_branches(self) -> None:
        """From now on, in every call that is run plainly."""
        # The share of an adapter's branches would pass for that of the code behind it.
        self._reach = None if self.recipe.is_opaque else Reach(self.flow, self.places)

    def stop_following_branches(self) -> Branches | None:
        reach, self._reach = self._reach, None
        return reach.summary() if reach else None

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        if not self._reach:
            return super().run(requests, patience)
        session = self.session(requests, patience, probes=self._reach.probes())
        self._reach.take(session.served.probes)
        if session.served.status == -signal.SIGTRAP:
            # It has blocked the signal by which a breakpoint is answered.
            self._reach = None
            return self.run(requests, patience)
        return session.replies

    def run_interrupted(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        """Before each instruction, the first time that a call runs it."""
        return self.session(requests, patience, probes=probes.for_interrupts(self.flow)).replies

    def count_work(self, requests: Sequence[Request], patience: float) -> list[float] | None:
        """Under memcheck, whose process then also serves the search for leaks."""
        if _USES_CLOCK.search(self.program.driver.read_bytes()):
            return [_WAITING_CALL + _WAITING_BYTE * request.size for request in requests]
        if self._why_no_memcheck():
            return None
        few = requests[:_SURELY_AFFORDABLE_CALLS]
        counts = self._count(few, patience)
        if not counts or len(counts) < len(few):
            return counts
        each_byte = max(counts[-1] - counts[-2], 0) / max(few[-1].size, 1)
        cheap = [request for request in requests if each_byte * request.size < _MOST_COUNTED]
        if not cheap[len(few) :]:
            return counts
        # The first call is made again, for whatever is set up on first use.
        return counts + (self._count([few[0], *cheap[len(few) :]], patience) or [])[1:]

    def find_leaks(self, shapes: Sequence[SecretCalls], patience: float, way: Way) -> LeakSearch:
        """Memcheck sees branches and addresses, and probes see divisions. Where Valgrind cannot run
        the objects themselves, probes see their branches too."""
        marked, unseen = None, self._why_no_memcheck()
        if not unseen:
            marked = memcheck.search(
                shapes, lambda calls: self._under_memcheck(list(map(way, calls)), patience)
            )
            unseen = "" if marked else _UNKNOWN_TO_VALGRIND
        if marked and self._rebuilt:
            note = (
                f"addresses were checked on a rebuild with {' '.join(self._rebuild_flags)}, "
                "because Valgrind cannot run these objects"
            )
            marked = dataclasses.replace(marked, note=note)
        if marked and marked.leaks:
            return marked
        sites = probes.for_tracing(self.flow, with_branches=bool(unseen or self._rebuilt))
        traced = self._trace(shapes, sites, patience, way) if sites else LeakSearch(len(shapes))
        if not marked:
            return dataclasses.replace(traced, unseen=unseen)
        return dataclasses.replace(
            marked,
            leaks=traced.leaks,
            obstacle=marked.obstacle or traced.obstacle,
            timed_out=marked.timed_out or traced.timed_out,
        )

    def _trace(
        self, shapes: Sequence[SecretCalls], sites: bytes, patience: float, way: Way
    ) -> LeakSearch:
        def trace(requests: Sequence[Request]) -> list[watch.Trace] | Fault:
            seconds = max(patience, _WATCHED_SECONDS)
            return watch.traces_of(self.session(list(map(way, requests)), seconds, probes=sites))

        return tracing.search(shapes, tracing.Tracer(trace, self.places, lambda _: "division"))

    def _why_no_memcheck(self) -> str:
        # Whatever did run without them would be a fallback, and not the code that is measured.
        if beyond := memcheck.cannot_run(self.recipe.sources.cpu_features):
            return f"Valgrind cannot run {', '.join(beyond)}"
        return "" if tools.version("valgrind") else "valgrind is missing"

    def _count(self, requests: Sequence[Request], patience: float) -> list[float] | None:
        seen = self._under_memcheck(list(map(memcheck.counted, requests)), patience)
        return memcheck.work_in(seen[1]) if seen and not seen[0].fault else None

    @property
    def _rebuild_flags(self) -> tuple[str, ...]:
        return self.recipe.platform.section("memcheck", MemcheckSettings).rebuild_flags

    def _under_memcheck(
        self, requests: Sequence[Request], patience: float
    ) -> tuple[Reply, str] | None:
        """The last reply and the log. None if Valgrind lacks an instruction even of a rebuild."""
        command = [*memcheck.COMMAND, str((self._rebuilt or self.program).driver)]
        limits = dataclasses.replace(self.limits, memory_bytes=8 << 30)
        seconds = max(patience, _WATCHED_SECONDS)
        blanked = memcheck.libc_debug_files()
        server = self._server(command, limits, blanked)
        try:
            ending: Reply | MachineError = self._serve(server, requests, seconds).replies[-1]
        except MachineError as error:  # as when a constructor has the instruction
            ending = error
        log = server.left(memcheck.LOG_NAME).decode(errors="replace")
        if not memcheck.met_unknown_instruction(log):
            if isinstance(ending, MachineError):
                raise ending
            return ending, log
        if self._rebuilt:
            return None
        toolchain = self.recipe.toolchain
        flags = toolchain.flags + self._rebuild_flags
        try:
            self._rebuilt = self.build(dataclasses.replace(toolchain, flags=flags))
        except (BuildError, UnsuitableError):
            return None
        return self._under_memcheck(requests, patience)
