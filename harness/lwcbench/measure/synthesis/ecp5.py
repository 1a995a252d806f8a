"""Area and frequency on a Lattice ECP5."""

from pydantic import Field

from lwcbench.base.records import Figure
from lwcbench.building.rtl.yosys import TOP
from lwcbench.inputs.platforms import Platform
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis import cells, nextpnr
from lwcbench.measure.synthesis.backend import Backend, refuse_latches
from lwcbench.measure.synthesis.netlist import FlipFlop
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.system import tools

_SYNTHESIS = f"synth_ecp5 -top {TOP} -nobram -nodsp -latches info"
_COMMANDS = (
    # Latches are counted halfway: the next step makes loops of LUTs of them.
    f"{_SYNTHESIS} -run :map_luts",
    cells.statistics_command(),
    f"{_SYNTHESIS} -run map_luts:check",
)
_MODELS = ("read_verilog -defer -DNO_INCLUDES +/lattice/cells_sim_ecp5.v",)
# How many LUT4s a cell of nextpnr's takes. A RAM's write port fills a slice.
_LUTS = {"TRELLIS_COMB": 1, "TRELLIS_RAMW": 2}
_FF = FlipFlop("TRELLIS_FF", "CLK", "DI", "Q", {"GSR": "DISABLED", "CEMUX": "1 "}, {"LSR": "0"})
_GLOBALS = ("DCCA", "GSR")


class NextpnrSettings(nextpnr.Seeds):
    device: str = Field(pattern=r"^(um-|um5g-)?(12|25|45|85)k$")
    package: str = Field(pattern=r"^[A-Z0-9]+$")
    speed: int = Field(ge=6, le=8)


def needed_tools(platform: Platform) -> list[str]:
    platform.section("nextpnr", NextpnrSettings)
    return [tools.YOSYS, tools.NEXTPNR]


def part(platform: Platform) -> str:
    settings = platform.section("nextpnr", NextpnrSettings)
    return f"ECP5 {settings.device} {settings.package}, speed grade {settings.speed}"


def synthesize(subject: Subject, platform: Platform) -> Measured:
    settings = platform.section("nextpnr", NextpnrSettings)
    netlist, folder = subject.synthesize(_COMMANDS, [cells.STATISTICS])
    refuse_latches(cells.latches(cells.cell_counts(folder)))
    subject.simulate(netlist, _MODELS)
    framed = netlist.with_port_registers(_FF)
    options = ("--package", settings.package, "--speed", str(settings.speed), "--out-of-context")
    router = nextpnr.Router(tools.NEXTPNR, settings.device, options)
    reports = [router.route(framed, seed, subject.cache) for seed in settings.seeds]

    # Cells are packed before the seed comes into play.
    usage = reports[0]["utilization"]
    counts = {name: each["used"] for name, each in usage.items() if each["used"]}
    cells.refuse_unknown(counts, (*_LUTS, _FF.kind, *_GLOBALS))
    luts = sum(_LUTS.get(name, 0) * count for name, count in counts.items())
    figures = [
        Figure(metric="luts", method="routed", value=luts),
        Figure(metric="ffs", method="routed", value=netlist.cell_counts()[_FF.kind]),
    ]
    return nextpnr.with_frequency(figures, reports, settings, framed)


BACKEND = Backend(needed_tools, synthesize, ("luts", "ffs", "fmax_mhz"), part)
