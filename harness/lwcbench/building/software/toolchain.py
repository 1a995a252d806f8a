"""One compiler line on one platform, and the harness's own C built with it."""

import functools
import re
import shlex
import signal
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lwcbench.base.errors import MachineError, MissingToolError, TimeLimitError, UnsuitableError
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software.supercop import support_digest, support_folder
from lwcbench.inputs.platforms import Platform, Processor
from lwcbench.system import process, tools
from lwcbench.system.cache import content_key, tool_cache
from lwcbench.system.own_code import driver_digest, tree_digest
from lwcbench.system.scratch import scratch_folder

# None changes the code: two let the linker drop what is unused, and the others name source lines.
_ALWAYS = ("-ffunction-sections", "-fdata-sections", "-gdwarf-4", "-g1")
# How GCC, Clang and Verilator tell that one of their parts was killed, or broke down.
_BREAKDOWN = re.compile(
    r"^(?:[\w./+-]+: (?:fatal |internal compiler )?error: (?:[\w ]+ signal terminated program"
    r"|\S+ terminated with signal|unable to execute command|[\w ]+ failed due to signal"
    r"|[\w ]+ \(program \S+\)|cannot execute|cannot run|vfork)"
    r"|(?:\S+: )?internal compiler error|PLEASE submit a bug report"
    r"|%Error: (?:Verilator (?:internal fault|threw signal|aborted)|Internal Error)).*",
    re.MULTILINE,
)
_CANNOT_START = (126, 127)
_CRASH_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE)


@dataclass
class Log:
    """Runs build commands and keeps a transcript."""

    text: list[str] = field(default_factory=list)

    def run(
        self,
        command: Sequence[str | Path],
        folder: Path,
        root: Path,
        readable: Sequence[Path] = (),
        output: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> process.Outcome:
        """`folder` lies within `root`, which is all that the command may write to."""
        readable = [NATIVE, tool_cache().root, *readable]
        outcome = process.run(
            command,
            folder,
            readable=readable,
            writable=[root],
            output=output,
            environment=environment,
        )
        self.text += [f"$ {shlex.join(map(str, command))}\n", outcome.output]
        if outcome.timed_out:
            raise TimeLimitError(f"{command[0]} did not finish in time", str(self))
        if not outcome.ok:
            name = Path(command[0]).name
            if found := _BREAKDOWN.search(outcome.output):
                raise MachineError(f"{name} broke down: {found[0][:200]}", str(self))
            if outcome.status in _CANNOT_START or outcome.status - 128 in _CRASH_SIGNALS:
                raise MachineError(f"{name} broke down with status {outcome.status}", str(self))
        return outcome

    def __str__(self) -> str:
        return "".join(self.text)


@dataclass(frozen=True)
class Toolchain:
    cc: str
    cxx: str | None
    flags: tuple[str, ...]
    processor: Processor

    @classmethod
    def of(cls, platform: Platform, build: str) -> "Toolchain":
        assert platform.processor
        line = platform.builds[build]
        return cls(line.cc, line.cxx, (*platform.processor.flags, *line.flags), platform.processor)

    @property
    def line(self) -> str:
        return shlex.join([self.cc, *self.flags])

    @property
    def identity(self) -> tuple[object, ...]:
        """All that its output depends on, for cache keys."""
        cpu = tools.processor() if any("native" in flag for flag in self.flags) else {}
        versions = [tools.version(compiler) for compiler in (self.cc, self.cxx) if compiler]
        return (self, versions, tools.fingerprint(self.cc), cpu.get("model name"), cpu.get("flags"))

    @property
    def archive_options(self) -> list[str]:
        """Binutils take longer to load their plugins for link-time optimisation than to work."""
        return (
            [] if any(flag.startswith("-flto") for flag in self.flags) else ["--plugin=/dev/null"]
        )

    @property
    def for_own_cxx(self) -> "Toolchain":
        """For the harness's C++. Any C compiler takes that, given its library."""
        if self.cxx:
            return self
        flags = tuple(flag for flag in self.flags if not flag.startswith("-std="))
        return Toolchain(self.cc, self.cc, flags, self.processor)

    def option(self, prefix: str, default: str = "") -> str:
        """The rest of the last flag that begins so."""
        values = [flag.removeprefix(prefix) for flag in self.flags if flag.startswith(prefix)]
        return values[-1] if values else default

    @property
    def riscv_extensions(self) -> list[str]:
        """Those that -march names, after the letter of the base. None unless it is RV32."""
        if not (architecture := self.option("-march=")).startswith("rv32"):
            return []
        letters, *longer = architecture.removeprefix("rv32").split("_")
        return [*letters, *longer]

    def command(self, *, cxx: bool = False) -> list[str]:
        if not cxx:
            return [self.cc, *self.flags, *_ALWAYS]
        if self.cxx is None:
            raise UnsuitableError(f"it is C++, and the build `{self.line}` names no cxx compiler")
        tools.require([self.cxx])
        return [self.cxx, *self.flags, *_ALWAYS]

    def native_objects(self, sources: Sequence[Path], flags: Sequence[str] = ()) -> list[Path]:
        """Compiles the harness's own files, at -O2 whatever the build, once for each user."""
        kept = tuple(flag for flag in self.flags if not flag.startswith(("-O", "-flto")))
        plain = Toolchain(self.cc, self.cxx, (*kept, "-O2"), self.processor)

        def compile_all(folder: Path) -> None:
            log = Log()
            for source in sources:
                command = [
                    *plain.command(cxx=source.suffix not in (".c", ".S")),
                    "-Wall",
                    "-Wextra",
                    *flags,
                ]
                includes = [f"-I{NATIVE / 'driver'}", f"-I{support_folder()}"]
                command += [*includes, "-c", str(source)]
                if not log.run(command, folder, folder, [source.parent]).ok:
                    raise MissingToolError(f"`{self.line}` cannot build {source.name}", str(log))

        names = [source.name for source in sources]
        code = (driver_digest(), support_digest(), tree_digest(sources[0].parent))
        key = content_key(plain.identity, names, tuple(flags), code)
        folder = tool_cache().folder("objects", key, compile_all)
        return [folder / f"{source.stem}.o" for source in sources]


def printed_by(command: Sequence[str], file: Path) -> str:
    """What one of binutils has to say of a file. These read the files of any processor."""
    with scratch_folder() as folder:
        Log().run([*command, file], folder, folder, [file], folder / "printed")
        return (folder / "printed").read_text(errors="replace")


@functools.cache
def prefix_map_option(compiler: str) -> str:
    """What keeps a scratch folder's name out of objects. Before GCC 8 there is only the second."""
    with scratch_folder() as folder:
        trial = [compiler, "-ffile-prefix-map=a=b", "-E", "-x", "c", "/dev/null"]
        is_known = Log().run(trial, folder, folder).ok
    return "-ffile-prefix-map" if is_known else "-fdebug-prefix-map"


def host_library(*sources: Path, flags: Sequence[str] = ()) -> Path:
    """A shared library of the harness's own C, for this machine: a QEMU plugin, say."""
    return _host_link("library.so", sources, ("-shared", "-fPIC", *flags))


def host_program(sources: Sequence[Path], flags: Sequence[str] = ()) -> Path:
    """Likewise a program."""
    return _host_link("program", sources, flags)


def _host_link(name: str, sources: Sequence[Path], flags: Sequence[str]) -> Path:
    tools.require(["gcc"])

    def link(folder: Path) -> None:
        log = Log()
        command = ["gcc", "-O2", "-Wall", "-Wextra", f"-I{NATIVE}"]
        if not log.run([*command, *sources, *flags, "-o", name], folder, folder).ok:
            raise MissingToolError(f"gcc cannot build {sources[0].name}", str(log))

    names = [f"{path.parent.name}/{path.name}" for path in sources]
    code = (driver_digest(), tree_digest(sources[0].parent))
    key = content_key(names, tuple(flags), tools.version("gcc"), code)
    return tool_cache().folder("libraries", key, link) / name
