"""A synthesized core, as Yosys writes it in JSON."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lwcbench.building.rtl.names import SourceNames
from lwcbench.building.rtl.verilog import Verilog
from lwcbench.building.rtl.yosys import TOP

Bit = int | str  # a net's number, or "0", "1" or "x"
Cell = dict[str, Any]

CLOCK = "lwcbench_clock"  # of a netlist with registers at its ports
_FEED = "lwcbench_feed"
_CELL_NAME = re.compile(r"lwcbench_(?:cell|port)\d+")  # a tool may add to it
_FLIP_FLOP = re.compile(r"^FD|FF")
_SHOWN_SIGNALS = 8


class FlipFlop(NamedTuple):
    """A plain one, as a flow's cells have it."""

    kind: str
    clock: str
    data: str
    output: str
    parameters: Mapping[str, str]
    tied: Mapping[str, Bit]

    def cell(self, clock: Bit, data: Bit, output: Bit) -> Cell:
        wiring = {self.clock: clock, self.data: data, self.output: output, **self.tied}
        return {
            "type": self.kind,
            "parameters": self.parameters,
            "attributes": {},
            "port_directions": dict.fromkeys(wiring, "input") | {self.output: "output"},
            "connections": {pin: [bit] for pin, bit in wiring.items()},
        }


class Netlist(NamedTuple):
    verilog: Verilog
    module: dict[str, Any]

    @classmethod
    def read(cls, verilog: Verilog, text: str) -> "Netlist":
        return cls(verilog, json.loads(text)["modules"][TOP])

    def as_json(self) -> bytes:
        return json.dumps({"modules": {TOP: self.module}}).encode()

    def as_verilog(self) -> str:
        """Of cells whose pins are single bits, in the few words that OpenSTA reads."""
        ports = {port["bits"][0]: name for name, port in self.module["ports"].items()}

        def wire(bit: Bit) -> str:
            return ports.get(bit, f"n{bit}") if isinstance(bit, int) else f"1'b{int(bit == '1')}"

        lines = [f"module {TOP}({', '.join(ports.values())});"]
        lines += [f"{'input' if bit in ports else 'wire'} {wire(bit)};" for bit in self.nets()]
        for name, cell in self.module["cells"].items():
            pins = (f".{pin}({wire(bits[0])})" for pin, bits in cell["connections"].items() if bits)
            lines.append(f"{cell['type']} {name} ({', '.join(pins)});")
        return "\n".join([*lines, "endmodule", ""])

    def cell_counts(self) -> Counter[str]:
        return Counter(cell["type"] for cell in self.module["cells"].values())

    def nets(self) -> list[Bit]:
        groups = [port["bits"] for port in self.module["ports"].values()]
        groups += [
            b for cell in self.module["cells"].values() for b in cell["connections"].values()
        ]
        return sorted({bit for bits in groups for bit in bits if isinstance(bit, int)})

    def clock(self) -> Bit | None:
        port = self.module["ports"].get(self.verilog.measured_clock)
        return port["bits"][0] if port else None

    def with_port_registers(self, flip_flop: FlipFlop) -> "Netlist":
        """So that paths from and to its ports are timed. Only a clock and one input are left."""
        named = (bit for net in self.module["netnames"].values() for bit in net["bits"])
        used = (bit for bit in itertools.chain(named, self.nets()) if isinstance(bit, int))
        fresh = itertools.count(max(used, default=1) + 1)
        clock, feed = self.clock() or next(fresh), next(fresh)
        registers = [
            flip_flop.cell(clock, *((feed, bit) if is_input else (bit, next(fresh))))
            for port in self.module["ports"].values()
            for is_input in [port["direction"] == "input"]
            for bit in port["bits"]
            if isinstance(bit, int) and bit != clock
        ]
        added = {f"lwcbench_port{number}": cell for number, cell in enumerate(registers)}
        ports = {
            name: {"direction": "input", "bits": [bit], "hide_name": 0, "attributes": {}}
            for name, bit in ((CLOCK, clock), (_FEED, feed))
        }
        changes = {"cells": self.module["cells"] | added, "ports": ports}
        changes["netnames"] = self.module["netnames"] | ports
        return self._replace(module=self.module | changes)

    def describe_path(self, cell_names: Sequence[str]) -> str:
        """By the signals on it that the source has a name for."""
        cells = self.module["cells"]
        plain = (found[0] for name in cell_names if (found := _CELL_NAME.match(name)))
        path = [cells[name] for name in dict.fromkeys(plain) if name in cells]
        bits = [
            min(shared, key=str)
            for before, after in itertools.pairwise(path)
            if (shared := _bits(before, "output") & _bits(after, "input"))
        ]
        # The last may be the logic with which a flip-flop has been packed.
        for cell in path[-1:]:
            ends = _bits(cell, "output")
            flip_flops = (each for each in cells.values() if _FLIP_FLOP.search(each["type"]))
            fed = (_bits(each, "output") for each in flip_flops if ends & _bits(each, "input"))
            bits += ends if _FLIP_FLOP.search(cell["type"]) else [*ends, *next(fed, ())]
        names = SourceNames(self.verilog, self.module)
        signals = list(dict.fromkeys(filter(None, map(names.signal, bits))))
        if len(signals) > _SHOWN_SIGNALS:
            signals[_SHOWN_SIGNALS - 2 : -1] = ["..."]
        return f"critical path: {' -> '.join(signals) or 'no signal on it has kept its name'}"


def _bits(cell: Cell, direction: str) -> set[Bit]:
    directions = cell.get("port_directions", {})
    pins = (bits for pin, bits in cell["connections"].items() if directions.get(pin) == direction)
    return {bit for bits in pins for bit in bits if isinstance(bit, int)}
