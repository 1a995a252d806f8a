"""An implementation's objects, and how they are linked with a driver or a runner."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import BuildError
from lwcbench.base.vocabulary import Operation
from lwcbench.building.software import suitability
from lwcbench.building.software.toolchain import Log, Toolchain


@dataclass(frozen=True)
class Runtime:
    """What a back end links an implementation with."""

    objects: tuple[Path, ...]
    link_flags: tuple[str, ...]
    compile_flags: tuple[str, ...] = ()  # for a C library that the compiler does not know of


@dataclass(frozen=True)
class Program:
    """An implementation's objects. Checks and figures all come from links of these."""

    folder: Path
    operation: Operation
    toolchain: Toolchain
    prebuilt_count: int = 0
    is_cxx: bool = False
    libraries: tuple[str, ...] = ()  # shared libraries that it calls
    link_flags: tuple[str, ...] = ()  # those that these objects cannot be linked without
    notes: tuple[str, ...] = ()

    @property
    def driver(self) -> Path:
        return self.folder / "driver"

    @property
    def prebuilt(self) -> list[Path]:
        """Each has the name by which footprint.ld knows the implementation's own code."""
        return [self.folder / f"prebuilt-{n}" / "library.a" for n in range(self.prebuilt_count)]

    @property
    def log(self) -> str:
        return (self.folder / "build.log").read_text()

    def link_command(
        self, objects: Sequence[Path], flags: Sequence[str], output: Path, *, cxx: bool = False
    ) -> list[str | Path]:
        """`objects` reach the implementation through `lwc_binding` (native/driver/binding.h)."""
        return [
            *self.toolchain.command(cxx=cxx or self.is_cxx),
            *objects,
            self.folder / "binding.o",
            *self.link_flags,
            # In an archive, a member that nothing refers to, such as a self-test, is left out.
            "-Wl,--start-group",
            self.folder / "library.a",
            *self.prebuilt,
            "-Wl,--end-group",
            "-Wl,--gc-sections",
            *flags,
            *(f"-l{name}" for name in (*self.libraries, "m")),
            "-o",
            output,
        ]

    def link(
        self, objects: Sequence[Path], flags: Sequence[str], output: Path, *, cxx: bool = False
    ) -> None:
        log = Log()
        command = self.link_command(objects, flags, output, cxx=cxx)
        outcome = log.run(command, output.parent, output.parent, [self.folder])
        if not outcome.ok:
            raise BuildError(suitability.first_error(outcome.output), str(log))
