"""Finds latches without a whole synthesis.

Verilator is quick but only suspects: it also names temporaries, does not look into a `case`, and
cannot tell whether a loop is a latch. So Yosys decides, and is started only on suspicion.
"""

import json
import re

from lwcbench.base.errors import UnsuitableError
from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.names import SourceNames
from lwcbench.building.rtl.verilog import Verilog

VERILATOR_WARNINGS = ("-Wwarn-LATCH", "-Wwarn-UNOPTFLAT")

_SUSPICION = re.compile(r"^%Warning-(?:LATCH|UNOPTFLAT)", re.MULTILINE)
# Verilator keeps quiet about these.
_MEANT = re.compile(rb"\balways_latch\b|\blint_off (?i:LATCH|UNOPTFLAT)\b")
_COMBINATIONAL = re.compile(rb"\balways(?:_comb\b|\s*@\s*\*)")
_CASE = re.compile(rb"\bendcase\b")
_NETLIST = "lwcbench_latches.json"


def find_latches(verilog: Verilog, verilator_output: str) -> list[str]:
    """Each as its signal and its line."""
    has_case = _COMBINATIONAL.search(verilog.text) and _CASE.search(verilog.text)
    is_suspect = _SUSPICION.search(verilator_output) or _MEANT.search(verilog.text) or has_case
    if verilog.latches or not is_suspect:
        return list(verilog.latches)
    commands = [
        *yosys.elaboration(verilog),
        f"synth -flatten -top {yosys.TOP} -run begin:fine",
        f"json -o {_NETLIST} t:$*latch* %co:+[Q] %a",
    ]
    try:
        (text,) = yosys.run_script(verilog, commands, [_NETLIST])
    except UnsuitableError:
        # The core can still be simulated; synthesis will say why Yosys cannot have it.
        return []
    found = set()
    for module in json.loads(text)["modules"].values():
        names = SourceNames(verilog, module)
        for cell in module["cells"].values():
            signal = next(filter(None, map(names.signal, cell["connections"]["Q"])), "a signal")
            line = names.line(cell)
            found.add(re.sub(r"\[\d+\]$", "", signal) + (f" ({line})" if line else ""))
    return sorted(found)
