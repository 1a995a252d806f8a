"""Builds a core and the testbench into one program.

All that does not depend on the core is compiled once for each user, and Verilator's makefiles are
not used: a core then costs one run of the compiler.
"""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.workspace import NATIVE, PACKAGE
from lwcbench.building.rtl import verilator
from lwcbench.building.rtl.verilog import Verilog
from lwcbench.building.software.toolchain import Log
from lwcbench.system import tools
from lwcbench.system.cache import Cache, content_key, tool_cache
from lwcbench.system.own_code import tree_digest
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.core import latches
from lwcbench.targets.core.ports import Port, Ports, declared_ports, read_ports

TOOLS = ("verilator", "g++", "prlimit", tools.YOSYS)

_TESTBENCH = NATIVE / "testbench"
_VERILATOR_FLAGS = (
    *("--cc", "--prefix", "Vdut", "--no-timing", "+1364-2005ext+v"),
    *("--x-assign", "unique", "--x-initial", "unique"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", *latches.VERILATOR_WARNINGS),
)
_TRACING = ("--trace", "--trace-structs", "--trace-max-width", "4096")
_CXX = ("g++", "-std=gnu++17", "-O1", "-pthread")


@dataclass(frozen=True)
class CoreSimulator:
    program: Path
    ports: Ports
    log: str
    latches: tuple[str, ...] = ()


def build_simulator(verilog: Verilog, cache: Cache, *, is_traced: bool = False) -> CoreSimulator:
    """One that `is_traced` can write a waveform, and is slower to build."""
    tools.require(TOOLS)
    key = content_key(
        (verilog.digest, is_traced),
        (verilog.design.reset_active_high, verilog.design.sizes.shares, verilog.design.rdi_bits),
        _toolchain_identity(),
        tools.version(tools.YOSYS),
        tree_digest(Path(__file__).parent, PACKAGE / "building/rtl"),
    )
    entry = cache.folder("simulators", key, lambda folder: _build(verilog, folder, is_traced))
    about = json.loads((entry / "about.json").read_text())
    ports = Ports(**about["ports"])
    return CoreSimulator(entry / "simulator", ports, about["log"], tuple(about["latches"]))


def ports_of(verilog: Verilog) -> list[Port]:
    """Of any top module, be it behind an API or not."""
    with scratch_folder() as root:
        _verilate(verilog, root, root / "model", Log(), ())
        return declared_ports((root / "model" / "Vdut.h").read_text("latin-1"))


def netlist_simulator() -> Path:
    """The testbench on a graph of gates, which it reads from the current folder."""

    def link(folder: Path) -> None:
        log, testbench = Log(), _runtime() / "testbench.o"
        command = [*_CXX, "-O2", "-Wall", "-Wextra", f"{_TESTBENCH}/gates.cpp", str(testbench)]
        if not log.run([*command, "-o", "simulator"], folder, folder).ok:
            raise MachineError("g++ cannot build the simulator of netlists", str(log))

    return tool_cache().folder("gates", content_key(_toolchain_identity()), link) / "simulator"


def _build(verilog: Verilog, entry: Path, is_traced: bool) -> None:
    design, log = verilog.design, Log()
    with scratch_folder() as root:
        model = root / "model"
        warnings = _verilate(verilog, root, model, log, _TRACING if is_traced else ())
        ports = read_ports(design, (model / "Vdut.h").read_text("latin-1"))
        parts = sorted(model.glob("Vdut*.cpp"))
        includes = "".join(f'#include "{part.name}"\n' for part in parts)
        binding = f'{_macros(ports, design.reset_active_high)}#include "binding.cpp"\n'
        if is_traced:
            includes = f'#define TRACED\n#include "verilated_vcd_c.cpp"\n{includes}'
        (model / "all.cpp").write_text(f'#include "prelude.h"\n{includes}{binding}')
        runtime = _runtime()
        command = [
            *(*_CXX, "-w", "-I.", f"-I{runtime}", *_include_flags()),
            *("all.cpp", *sorted(map(str, runtime.glob("*.o"))), "-latomic", "-o", "simulator"),
        ]
        outcome = log.run(command, model, root, [verilator.root()])
        if not outcome.ok:
            cause = re.search(r"(?:error: |undefined reference).*", outcome.output)
            detail = f": {cause[0]}" if cause else ""
            raise UnsuitableError(f"the simulation does not compile{detail}", str(log))
        shutil.move(model / "simulator", entry)
    found = [] if is_traced else latches.find_latches(verilog, warnings)
    about = {"ports": asdict(ports), "log": str(log), "latches": found}
    (entry / "about.json").write_text(json.dumps(about))


def _macros(ports: Ports, reset_active_high: bool) -> str:
    """What `binding.cpp` is given."""
    values = {
        "CORE_SHAPE": ", ".join(map(str, ports.shape)),
        "RESET_LEVEL": int(reset_active_high),
        **{role.upper(): name for role, name in ports.spellings.items()},
    }
    return "".join(f"#define {name} {value}\n" for name, value in values.items())


def _verilate(verilog: Verilog, root: Path, model: Path, log: Log, flags: Sequence[str]) -> str:
    """Returns its warnings."""
    command = [
        *("verilator", *_VERILATOR_FLAGS, *flags, "--Mdir", str(model)),
        *(f"-G{name}={value}" for name, value in verilog.parameters.items()),
        *("--top-module", verilog.design.top, verilog.file_name),
    ]
    outcome = log.run(command, verilog.write(root), root)
    if not outcome.ok:
        raise verilator.refusal(outcome.output, str(log))
    return outcome.output


def _runtime() -> Path:
    """Verilator's library and the testbench as objects, and the library's header precompiled."""

    def compile_all(folder: Path) -> None:
        log, compiler = Log(), [*_CXX, *_include_flags()]
        for step in (
            ["-x", "c++-header", f"{_TESTBENCH}/prelude.h", "-o", "prelude.h.gch"],
            # Next to no time is spent in the library, and optimising it would take the longest.
            ["-O0", "-c", f"{_TESTBENCH}/library.cpp"],
            ["-Wall", "-Wextra", "-c", f"{_TESTBENCH}/testbench.cpp"],
        ):
            if not log.run([*compiler, *step], folder, folder, [verilator.root()]).ok:
                raise MachineError("g++ cannot build the testbench for this Verilator", str(log))

    return tool_cache().folder("testbench", content_key(_toolchain_identity()), compile_all)


def _include_flags() -> list[str]:
    include = verilator.root() / "include"
    return [f"-I{_TESTBENCH}", f"-I{include}", f"-I{include / 'vltstd'}"]


def _toolchain_identity() -> tuple[object, ...]:
    return (_CXX, tools.version("verilator"), tools.version("g++"), tree_digest(_TESTBENCH))
