"""The [vivado] table of a platform, and the settings.tcl that the script reads."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field, PositiveInt

from lwcbench.base.errors import UnsuitableError
from lwcbench.building.rtl.verilog import Verilog
from lwcbench.inputs.settings import TomlTable

_Step = Annotated[str, Field(pattern=r"^(opt|power_opt|place|phys_opt|route)_design( -?\w+)*$")]
_VERILOG_PART = "lwcbench_verilog_part"


class Strategy(TomlTable):
    synthesis: str = Field(default="", pattern=r"^(-\w+( -?\w+)*)?$")  # more for synth_design
    steps: tuple[_Step, ...] = ("opt_design", "place_design", "phys_opt_design", "route_design")


class VivadoSettings(TomlTable):
    part: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")
    block_ram: bool = False  # whether the core may use any
    dsp: bool = False
    runs: PositiveInt = 12  # the budget of the search, for each strategy
    first_mhz: float = Field(default=400, ge=1, le=2000)
    strategies: dict[str, Strategy] = Field(default={"default": Strategy()}, min_length=1)
    clock_source: str = Field(default="BUFGCTRL_X0Y0", pattern=r"^\w*$")
    time_ports: bool = True
    native_vhdl: bool = False
    network: bool = False  # opens the sandbox, for a licence that needs it
    environment: tuple[str, ...] = ()  # the names of further variables that Vivado gets

    def takes_vhdl(self, verilog: Verilog) -> bool:
        return self.native_vhdl and bool(verilog.design.vhdl)


def own_sources(verilog: Verilog, settings: VivadoSettings) -> dict[str, bytes]:
    """Those that Vivado reads besides the core's own."""
    if not settings.takes_vhdl(verilog):
        return {verilog.file_name: verilog.text}
    name = f"{_VERILOG_PART}.{verilog.file_name.rpartition('.')[2]}"
    return {name: verilog.text_without_vhdl} if verilog.design.verilog else {}


def script_settings(
    verilog: Verilog, settings: VivadoSettings, strategy: Strategy, period_ps: int
) -> str:
    design, is_native = verilog.design, settings.takes_vhdl(verilog)
    generics = verilog.parameters
    if is_native and design.has_vhdl_top:
        # Vivado takes a boolean generic as a bit.
        generics = {
            name: f"1'b{value:d}" if isinstance(value, bool) else str(value)
            for name, value in design.parameters.items()
        }
    if design.adapter:
        generics = {}
        given = rf"(?i)\b{design.adapter.core}\s*(?:#|generic\s+map)".encode()
        users = (re.sub(rb"\bmodule\s+\w+", b"", text) for text in design.sources.files.values())
        if any(re.search(given, text) for text in users):
            raise UnsuitableError("Vivado cannot be given the parameters that its adapter sets")
    vhdl = [f"./{name}" for name in design.vhdl] if is_native else []
    variables = {
        "sources": _tcl_list([*vhdl, *own_sources(verilog, settings)]),
        "vhdl_2008": str(int(design.is_vhdl_2008)),
        "top": _tcl_word(design.adapter.core if design.adapter else design.top),
        "generics": _tcl_list(f"{name}={value}" for name, value in generics.items()),
        "clock_port": _tcl_word(verilog.measured_clock),
        "clock_source": _tcl_word(settings.clock_source),
        "time_ports": str(int(settings.time_ports)),
        "period_ns": f"{period_ps / 1000:.3f}",
        "part": _tcl_word(settings.part),
        "max_bram": "-1" if settings.block_ram else "0",
        "max_dsp": "-1" if settings.dsp else "0",
        "synthesis": _tcl_list(strategy.synthesis.split()),
        "steps": _tcl_list(strategy.steps),
    }
    return "".join(f"set {name} {value}\n" for name, value in variables.items())


def _tcl_word(text: str) -> str:
    return re.sub(r"[^\w.=+-]", r"\\\g<0>", text) or "{}"


def _tcl_list(words: Iterable[str]) -> str:
    return f"[{' '.join(['list', *map(_tcl_word, words)])}]"
