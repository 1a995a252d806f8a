"""Area and frequency on a Lattice iCE40."""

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

_SYNTHESIS = f"synth_ice40 -top {TOP} -nobram -latches info"
_COMMANDS = (
    # Latches are counted halfway: the next step makes loops of LUTs of them.
    f"{_SYNTHESIS} -run :map_luts",
    cells.statistics_command(),
    f"{_SYNTHESIS} -run map_luts:check",
)
_MODELS = ("read_verilog -defer -DNO_ICE40_DEFAULT_ASSIGNMENTS +/ice40/cells_sim.v",)
_FF = FlipFlop("SB_DFF", "C", "D", "Q", {}, {})


class NextpnrSettings(nextpnr.Seeds):
    device: str = Field(pattern=r"^(lp384|(lp|hx)[148]k|up[35]k|u[124]k)$")
    package: str = Field(pattern=r"^[a-z0-9]+$")


def needed_tools(platform: Platform) -> list[str]:
    platform.section("nextpnr", NextpnrSettings)
    return [tools.YOSYS, tools.NEXTPNR_ICE40]


def part(platform: Platform) -> str:
    settings = platform.section("nextpnr", NextpnrSettings)
    return f"iCE40 {settings.device} {settings.package}"


def synthesize(subject: Subject, platform: Platform) -> Measured:
    settings = platform.section("nextpnr", NextpnrSettings)
    netlist, folder = subject.synthesize(_COMMANDS, [cells.STATISTICS])
    refuse_latches(cells.latches(cells.cell_counts(folder)))
    counts = netlist.cell_counts()
    ffs = {name: count for name, count in counts.items() if name.startswith(_FF.kind)}
    cells.refuse_unknown(counts, ("SB_LUT4", "SB_CARRY", *ffs))
    subject.simulate(netlist, _MODELS)
    framed = netlist.with_port_registers(_FF)
    router = nextpnr.Router(tools.NEXTPNR_ICE40, settings.device, ("--package", settings.package))
    reports = [router.route(framed, seed, subject.cache) for seed in settings.seeds]
    # nextpnr counts only whole logic cells, which the registers at the ports share.
    figures = [
        Figure(metric="luts", method="synthesized", value=counts["SB_LUT4"]),
        Figure(metric="ffs", method="synthesized", value=sum(ffs.values())),
    ]
    return nextpnr.with_frequency(figures, reports, settings, framed)


BACKEND = Backend(needed_tools, synthesize, ("luts", "ffs", "fmax_mhz"), part)
