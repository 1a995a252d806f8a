"""Gate equivalents, frequency and power in a standard-cell library, from Yosys and OpenSTA."""

import re
from pathlib import Path

from pydantic import Field

from lwcbench.base.errors import MachineError, TimeLimitError, UnsuitableError
from lwcbench.base.records import Figure, Metric, Omission
from lwcbench.building.rtl.yosys import TOP
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis import cells
from lwcbench.measure.synthesis.backend import (
    NO_TIMED_PATH,
    SECOND_CLOCK,
    Backend,
    refuse_latches,
    without_frequency,
)
from lwcbench.measure.synthesis.gates import Gates
from lwcbench.measure.synthesis.liberty import Group, read_library
from lwcbench.measure.synthesis.netlist import CLOCK, FlipFlop, Netlist
from lwcbench.measure.synthesis.power import energy_of
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.operations import ENTRY_POINTS
from lwcbench.system import process, tools
from lwcbench.system.scratch import scratch_folder

_LIBRARY = "lwcbench_cells.lib"
_CONSTRAINTS = "lwcbench_abc.constr"
_MAPPED = "lwcbench_mapped.json"
_NETLIST = "gates.v"
_COMMANDS = (
    f"synth -flatten -top {TOP}",
    # Latches and flip-flops are counted before they take the library's names.
    cells.statistics_command(),
    f"dfflibmap -liberty {_LIBRARY}",
    f"abc -liberty {_LIBRARY} -constr {_CONSTRAINTS}",
    "opt_clean",
    cells.statistics_command(_MAPPED, f"-liberty {_LIBRARY}"),
    f"read_liberty -lib {_LIBRARY}",  # for the directions of pins
)
_POWER: tuple[Metric, ...] = ("power_mw", "energy_pj")
_MODELS = (f"read_liberty -ignore_miss_func {_LIBRARY}",)
_TIMING_SCRIPT = Path(__file__).with_name("shortest_period.tcl")
_PERIOD = re.compile(r"^shortest period: (no path|second clock|[\d.]+)$", re.MULTILINE)
_PATH_CELL = re.compile(r"^on the path: ([^/\n]+)/", re.MULTILINE)
_WHY_NONE = {"no path": NO_TIMED_PATH, "second clock": SECOND_CLOCK}


class AsicSettings(TomlTable):
    library: str = Field(pattern=r"^/.*\.lib$")  # a Liberty file, installed where the job runs
    nand2_area: float = Field(gt=0)  # one gate equivalent, in the library's unit of area
    # Without these two ABC adds no buffers, and a path can come out many times too slow.
    driving_cell: str = Field(pattern=r"^\w+$")
    load: float = Field(gt=0)
    power_mhz: float = Field(default=50, gt=0)  # the clock at which power is given


def needed_tools(platform: Platform) -> list[str]:
    return [tools.YOSYS, tools.OPENSTA, platform.section("asic", AsicSettings).library]


def part(platform: Platform) -> str:
    return Path(platform.section("asic", AsicSettings).library).stem


def synthesize(subject: Subject, platform: Platform) -> Measured:
    settings = platform.section("asic", AsicSettings)
    text = tools.cell_library(settings.library).read_bytes()
    constraints = f"set_driving_cell {settings.driving_cell}\nset_load {settings.load}\n"
    inputs = {_LIBRARY: text, _CONSTRAINTS: constraints.encode()}
    netlist, folder = subject.synthesize(_COMMANDS, [cells.STATISTICS, _MAPPED], inputs)

    counts, library = cells.cell_counts(folder), read_library(text.decode("latin-1"))
    refuse_latches(cells.latches(counts))
    cells.refuse_unknown(netlist.cell_counts(), library.by_name("cell"))
    area = round(cells.statistics(folder, _MAPPED).get("area", 0) / settings.nand2_area)
    ffs = sum(count for name, count in counts.items() if "DFF" in name)
    figures = [
        Figure(metric="gate_equivalents", method="synthesized", value=area),
        Figure(metric="ffs", method="synthesized", value=ffs),
    ]
    gates = subject.simulate(netlist, _MODELS, {_LIBRARY: text})
    framed = netlist.with_port_registers(_plain_flip_flop(library))
    period, path = _shortest_period(framed.as_verilog().encode(), text)
    if period in _WHY_NONE:
        return without_frequency(figures, _WHY_NONE[period])
    megahertz = round(1000 / float(period), 1)
    figures.append(Figure(metric="fmax_mhz", method="synthesized", value=megahertz))
    notes = [framed.describe_path(path)]
    try:
        if megahertz < settings.power_mhz:
            raise UnsuitableError(f"it does not reach {settings.power_mhz:g} MHz")
        figures += _power(netlist, library, gates, settings.power_mhz) if gates else []
    except UnsuitableError as error:
        return Measured(figures, [Omission(metric=m, reason=error.reason) for m in _POWER], notes)
    return Measured(figures, notes=notes)


def _power(netlist: Netlist, library: Group, gates: Gates, megahertz: float) -> list[Figure]:
    request, cycles, changes, _ = gates.activity()
    energy = energy_of(netlist, library, changes | {netlist.clock() or "x": 2 * cycles})
    nanoseconds = 1000 * cycles / megahertz
    picojoules = energy.switching_pj + energy.internal_pj + energy.leakage_mw * nanoseconds
    call = {
        "function": ENTRY_POINTS[request.function].name,
        "message_bytes": len(request.data),
        "clock_mhz": megahertz,
    }
    values = {"power_mw": round(picojoules / nanoseconds, 2), "energy_pj": round(picojoules)}
    return [
        Figure.model_validate({"metric": metric, "method": "estimate", "value": value, **call})
        for metric, value in values.items()
    ]


def _plain_flip_flop(library: Group) -> FlipFlop:
    """The smallest that has only a clock for the rising edge, an input and outputs."""
    for name, cell in sorted(library.by_name("cell").items(), key=lambda c: c[1].number("area")):
        pins = cell.by_name("pin")
        outputs = [pin for pin, each in pins.items() if each.values.get("direction") == "output"]
        for state in cell.all("ff"):
            clock, data = (
                state.values.get(k, "").strip("()") for k in ("clocked_on", "next_state")
            )
            if outputs and pins.keys() - outputs == {clock, data}:
                return FlipFlop(name, clock, data, outputs[0], {}, {})
    raise UnsuitableError("the cell library has no plain flip-flop")


def _shortest_period(netlist: bytes, library: bytes) -> tuple[str, list[str]]:
    """A number of nanoseconds, or a key of `_WHY_NONE`. And the cells of the critical path."""
    variables = {"LIBRARY": _LIBRARY, "NETLIST": _NETLIST, "TOP": TOP, "CLOCK": CLOCK}
    with scratch_folder() as folder:
        (folder / _LIBRARY).write_bytes(library)
        (folder / _NETLIST).write_bytes(netlist)
        command: list[str | Path] = [tools.OPENSTA, "-no_init", "-no_splash", "-exit"]
        outcome = process.run(
            [*command, _TIMING_SCRIPT], folder, readable=[_TIMING_SCRIPT], environment=variables
        )
    if outcome.timed_out:
        raise TimeLimitError("OpenSTA did not finish in time", outcome.output)
    # OpenSTA goes on after an error, and exits with 0.
    error = re.search(r"^Error: (.*)", outcome.output, re.MULTILINE)
    found = _PERIOD.search(outcome.output)
    if error:
        raise UnsuitableError(f"OpenSTA: {error[1]}", outcome.output)
    if not found:
        raise MachineError(f"OpenSTA broke down with status {outcome.status}", outcome.output)
    return found[1], _PATH_CELL.findall(outcome.output)


BACKEND = Backend(needed_tools, synthesize, ("gate_equivalents", "ffs", "fmax_mhz", *_POWER), part)
