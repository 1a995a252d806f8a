"""LUTs, flip-flops and a frequency estimate for a Xilinx family, from Yosys."""

import re
from collections.abc import Mapping

from pydantic import Field

from lwcbench.base.records import Figure
from lwcbench.building.rtl.yosys import TOP
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis import cells
from lwcbench.measure.synthesis.backend import Backend, refuse_latches
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.system import tools

# How many LUTs a cell takes: logic, shift registers and distributed RAM.
_LUTS = {
    **dict.fromkeys(("INV", "LUT1", "LUT2", "LUT3", "LUT4", "LUT5", "LUT6", "LUT6_2"), 1),
    **dict.fromkeys(("SRL16E", "SRLC16E", "SRLC32E", "RAM32X1S", "RAM64X1S"), 1),
    **dict.fromkeys(("RAM32X1D", "RAM64X1D", "RAM128X1S"), 2),
    **dict.fromkeys(("RAM32M", "RAM64M", "RAM128X1D", "RAM256X1S"), 4),
}
_FFS = tuple(f"FD{kind}E{edge}" for kind in "RSCP" for edge in ("", "_1"))
_NEITHER_LUT_NOR_FF = ("CARRY4", "MUXF7", "MUXF8", "BUFG", "GND", "VCC")
_SYNTHESIS_OPTIONS = "-flatten -noiopad -noclkbuf -nobram -nodsp"
_MODELS = ("read_verilog -defer +/xilinx/cells_sim.v",)

_TIMING = "lwcbench_timing.txt"
# Synthesis strips the cells of their delays, so the netlist is timed from a fresh start.
_TIMING_COMMANDS = (
    "write_verilog -noattr lwcbench_netlist.v",
    "design -reset",
    "read_verilog -lib -specify +/xilinx/cells_sim.v",
    "read_verilog lwcbench_netlist.v",
    f"hierarchy -top {TOP}",
    f"tee -q -o {_TIMING} sta",
)
_PATH_CELL = re.compile(r"^ +\d+ (\S+) \(", re.MULTILINE)  # from the end to the start
_ARRIVAL = re.compile(r"^Latest arrival time in '.*' is (\d+)", re.MULTILINE)


class YosysSettings(TomlTable):
    family: str = Field(pattern=r"^[a-z0-9]+$")  # as `synth_xilinx -family` takes it
    frequency_factor: float | None = Field(default=None, gt=0)  # without it, no estimate


def needed_tools(platform: Platform) -> list[str]:
    platform.section("yosys", YosysSettings)
    return [tools.YOSYS]


def part(platform: Platform) -> str:
    return platform.section("yosys", YosysSettings).family


def synthesize(subject: Subject, platform: Platform) -> Measured:
    settings = platform.section("yosys", YosysSettings)
    command = f"synth_xilinx -family {settings.family} -top {TOP} {_SYNTHESIS_OPTIONS}"
    results, timing = ([_TIMING], _TIMING_COMMANDS) if settings.frequency_factor else ([], ())
    netlist, folder = subject.synthesize([command], results, afterwards=timing)
    figures, notes = area(netlist.cell_counts()), []
    subject.simulate(netlist, _MODELS)
    if settings.frequency_factor:
        report = (folder / _TIMING).read_text()
        if (arrival := _ARRIVAL.search(report)) and (picoseconds := int(arrival[1])):
            megahertz = round(settings.frequency_factor * 1e6 / picoseconds, 1)
            figures.append(Figure(metric="fmax_mhz", method="estimate", value=megahertz))
            notes.append(netlist.describe_path(_PATH_CELL.findall(report)[::-1]))
    return Measured(figures, notes=notes)


def area(counts: Mapping[str, int]) -> list[Figure]:
    refuse_latches(cells.latches(counts))
    cells.refuse_unknown(counts, (*_LUTS, *_FFS, *_NEITHER_LUT_NOR_FF))
    luts = sum(_LUTS.get(name, 0) * count for name, count in counts.items())
    ffs = sum(count for name, count in counts.items() if name in _FFS)
    return [
        Figure(metric="luts", method="synthesized", value=luts),
        Figure(metric="ffs", method="synthesized", value=ffs),
    ]


BACKEND = Backend(needed_tools, synthesize, ("luts", "ffs"), part)
