"""A core as plain gates that no tool has rearranged, and the probes on them."""

import graphlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from lwcbench.base.errors import UnsuitableError
from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.names import SourceNames
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget

_FILE = "lwcbench_probed.json"
# Without ABC, which may merge shares. An enable becomes a multiplexer that its register feeds.
_TO_GATES = (
    "chformal -remove; delete t:$print t:$scopeinfo; opt_expr; opt_clean; memory; async2sync",
    "techmap; opt_expr -mux_bool; dffunmap; setundef -zero -undriven; opt_expr; opt_clean",
    f"json -o {_FILE} {yosys.TOP}",
)
_GATES = ("$_NOT_", "$_AND_", "$_OR_", "$_XOR_", "$_MUX_")  # as `enum GateKind` in prober.cpp
_FLIP_FLOPS = ("$_DFF_P_", "$_DFF_N_")
_PINS = (
    *("reset", "pdi_valid", "pdi_data", "sdi_valid", "sdi_data", "do_ready", "rdi_valid"),
    *("rdi_data", "pdi_ready", "sdi_ready", "do_valid", "do_data", "do_last", "rdi_ready"),
)

Bit = int | str


class Probe(NamedTuple):
    """On the input of a flip-flop, or on an output port."""

    names: list[str]  # of all those that see the same signals
    cone: list[int]


class Circuit:
    def __init__(self, core: CoreTarget, cache: Cache) -> None:
        script = [*yosys.elaboration(core.verilog), *_TO_GATES]
        text = (yosys.cached_run(core.verilog, script, [_FILE], cache) / _FILE).read_text()
        module = json.loads(text)["modules"][yosys.TOP]
        ports = {role: module["ports"][name] for role, name in core.ports.spellings.items()}
        gates, flip_flops = _cells(module, ports["clock"]["bits"])

        inputs = [
            bit for port in ports.values() if port["direction"] == "input" for bit in port["bits"]
        ]
        stable: list[Bit] = ["0", "1", *inputs, *flip_flops]
        try:
            order = list(
                graphlib.TopologicalSorter({b: g[1:] for b, g in gates.items()}).static_order()
            )
        except graphlib.CycleError as error:
            raise UnsuitableError("its gates form a loop without a flip-flop") from error
        order = [bit for bit in order if bit in gates]
        number = {bit: at for at, bit in enumerate([*stable, *order])}
        cones = {bit: 1 << at if at > 1 else 0 for at, bit in enumerate(stable)}
        for bit in order:
            _, a, b, select = gates[bit]
            cones[bit] = cones[a] | cones[b] | cones[select]
        starts = _first_values(module)

        self.stable_count = len(stable)
        self.gate_count = len(order)
        self.steps_in_a_cycle = 1 + any(is_falling for _, is_falling in flip_flops.values())
        self.lists = [
            [
                n
                for bit in order
                for n in (int(gates[bit][0]), *(number[b] for b in gates[bit][1:]))
            ],
            [
                each
                for output, (data, is_falling) in flip_flops.items()
                for each in (number[output], number[data], is_falling, starts.get(output, 0))
            ],
            *([number[bit] for bit in ports.get(role, {"bits": []})["bits"]] for role in _PINS),
        ]
        names = SourceNames(core.verilog, module)
        probed = [(data, names.signal(q) or f"net {q}") for q, (data, _) in flip_flops.items()]
        for role, port in ports.items():
            if port["direction"] == "output":
                probed += [(bit, f"{role}[{at}]") for at, bit in enumerate(port["bits"])]
        by_cone: dict[int, list[str]] = {}
        for bit, name in probed:
            by_cone.setdefault(cones[bit], []).append(name)
        self.probes = [Probe(own, list(_members(cone))) for cone, own in by_cone.items()]


def _cells(
    module: dict[str, Any], clock: list[Bit]
) -> tuple[dict[Bit, list[Bit]], dict[Bit, tuple[Bit, int]]]:
    """By their outputs: each gate's kind and three inputs; each flip-flop's input and edge."""
    gates: dict[Bit, list[Bit]] = {}
    flip_flops: dict[Bit, tuple[Bit, int]] = {}
    for cell in module["cells"].values():
        kind, pins = cell["type"], {pin: bits[0] for pin, bits in cell["connections"].items()}
        if kind == "$_XNOR_":
            gates[f"not {pins['Y']}"] = [_GATES.index("$_XOR_"), pins["A"], pins["B"], "0"]
            kind, pins = "$_NOT_", {"A": f"not {pins['Y']}", "Y": pins["Y"]}
        if kind in _GATES:
            gates[pins["Y"]] = [_GATES.index(kind), *(pins.get(pin, "0") for pin in "ABS")]
        elif kind in _FLIP_FLOPS and [pins["C"]] == clock:
            flip_flops[pins["Q"]] = pins["D"], _FLIP_FLOPS.index(kind)
        else:
            what = "a gated or second clock" if kind in _FLIP_FLOPS else f"a cell {kind}"
            raise UnsuitableError(f"it has {what}, which the model of probing lacks")
    return gates, flip_flops


def _first_values(module: dict[str, Any]) -> dict[Bit, int]:
    return {
        bit: int(digit == "1")
        for net in module["netnames"].values()
        for bit, digit in zip(net["bits"], net["attributes"].get("init", "")[::-1], strict=False)
    }


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (lowest := bits & -bits).bit_length() - 1
        bits ^= lowest
