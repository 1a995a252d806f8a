"""The energy of a netlist of standard cells, from its switching and its library's tables."""

import functools
import graphlib
import statistics
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from lwcbench.base.errors import UnsuitableError
from lwcbench.measure.synthesis.liberty import Group, Table
from lwcbench.measure.synthesis.netlist import Bit, Netlist

_PREFIXES = {"m": 1e-3, "u": 1e-6, "n": 1e-9, "p": 1e-12, "f": 1e-15}


class Energy(NamedTuple):
    switching_pj: float  # to charge the pins that each net drives
    internal_pj: float  # within the cells
    leakage_mw: float


class _Pin(NamedTuple):
    is_output: bool
    capacitance: float
    slews: list[tuple[str, Table]]  # each with the pin whose slew it takes
    energies: list[tuple[str, Table]]  # of one change


def energy_of(netlist: Netlist, library: Group, changes: Mapping[Bit, float]) -> Energy:
    """Of so many changes of each net. Inputs have no slew, and no wire has a capacitance."""
    kinds, cells = library.by_name("cell"), list(netlist.module["cells"].values())
    templates = library.by_name("lu_table_template", "power_lut_template")
    pins_of = functools.cache(lambda kind: _pins(kinds[kind], templates))
    joints = [
        (bits[0], pins_of(cell["type"])[name], cell["connections"])
        for cell in cells
        for name, bits in cell["connections"].items()
        if bits
    ]
    loads: dict[Bit, float] = defaultdict(float)
    for bit, pin, _ in joints:
        loads[bit] += 0 if pin.is_output else pin.capacitance
    drivers = {bit: (pin, wiring) for bit, pin, wiring in joints if pin.is_output}
    slews: dict[Bit, float] = defaultdict(float)
    inputs = {bit: [wiring[p][0] for p, _ in pin.slews] for bit, (pin, wiring) in drivers.items()}
    try:
        order = list(graphlib.TopologicalSorter(inputs).static_order())
    except graphlib.CycleError as error:
        raise UnsuitableError("its logic has a loop") from error
    for bit in filter(drivers.__contains__, order):
        pin, wiring = drivers[bit]
        each = (table.at(slews[wiring[name][0]], loads[bit]) for name, table in pin.slews)
        slews[bit] = max(each, default=0)
    internal = sum(
        changes.get(bit, 0)
        * statistics.fmean(t.at(slews[wiring[name][0]], loads[bit]) for name, t in pin.energies)
        for bit, pin, wiring in joints
        if pin.energies
    )
    volts = library.number("nom_voltage")
    if not volts or not internal:
        raise UnsuitableError("the cell library has no voltage, or no tables of power")
    charged = sum(load * changes.get(bit, 0) for bit, load in loads.items())
    picofarads = _unit(library, "capacitive_load_unit") * 1e12
    leakage = sum(kinds[cell["type"]].number("cell_leakage_power") for cell in cells)
    return Energy(
        charged * picofarads * volts**2 / 2,
        internal * picofarads,
        leakage * _unit(library, "leakage_power_unit") * 1e3,
    )


def _pins(cell: Group, templates: Mapping[str, Group]) -> dict[str, _Pin]:
    def tables(name: str, pin: Group, kind: str, *wanted: str) -> list[tuple[str, Table]]:
        return [
            (related, Table(table, templates))
            for group in pin.all(kind)
            for related in group.values.get("related_pin", name).split()
            for table in group.all(*wanted)
            # An output of a flip-flop need not wait for its reset, whose own may come from it.
            if group.values.get("timing_type") not in ("clear", "preset")
        ]

    return {
        name: _Pin(
            pin.values.get("direction") == "output",
            pin.number("capacitance"),
            tables(name, pin, "timing", "rise_transition", "fall_transition"),
            tables(name, pin, "internal_power", "rise_power", "fall_power", "power"),
        )
        for name, pin in cell.by_name("pin").items()
    }


def _unit(library: Group, name: str) -> float:
    """Of `1nW`, or of `(1, pf)`."""
    return library.number(name) * _PREFIXES.get(library.values.get(name, "")[-2:-1].lower(), 1)
