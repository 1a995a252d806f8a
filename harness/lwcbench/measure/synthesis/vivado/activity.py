"""The switching of a simulated operation, by the source's names, in the format SAIF."""

import re
from typing import NamedTuple

from lwcbench.building.rtl.names import SourceNames
from lwcbench.building.rtl.yosys import TOP
from lwcbench.measure.synthesis.gates import Gates
from lwcbench.measure.synthesis.subject import Subject


class Switching(NamedTuple):
    cycles: int
    nets: dict[str, tuple[float, int]]  # the cycles in which each is 1, and its changes

    def as_saif(self, period_ps: int) -> str:
        """Vivado drops the two outer instances, which it takes for a testbench and the core."""
        head = '(SAIFILE (SAIFVERSION "2.0") (DIRECTION "backward") (DIVIDER /) (TIMESCALE 1 ps)'
        inner = "\n".join(self._instance(self.nets, period_ps))
        duration = f"(DURATION {self.cycles * period_ps})"
        return f"{head}\n{duration}\n(INSTANCE testbench (INSTANCE core\n{inner}\n)))\n"

    def _instance(self, nets: dict[str, tuple[float, int]], period_ps: int) -> list[str]:
        own, below = [], dict[str, dict[str, tuple[float, int]]]()
        for name, (ones, changes) in nets.items():
            first, _, rest = name.partition(".")
            if rest:
                below.setdefault(first, {})[rest] = ones, changes
            else:
                low, high = (round(each * period_ps) for each in (self.cycles - ones, ones))
                own.append(f"({_escaped(name)} (T0 {low}) (T1 {high}) (TX 0) (TC {changes}))")
        lines = ["(NET", *own, ")"] if own else []
        for name, inner in below.items():
            lines += [f"(INSTANCE {_escaped(name)}", *self._instance(inner, period_ps), ")"]
        return lines


def switching_of(subject: Subject) -> Switching | None:
    """Of its ports and its named signals; Vivado works out the rest. None if it cannot be run."""
    if subject.core is None:
        return None
    netlist, _ = subject.synthesize([f"synth -flatten -noabc -nofsm -top {TOP}"], [])
    _, cycles, changes, ones = Gates(subject.core, netlist, (), subject.cache).activity()
    names = SourceNames(subject.verilog, netlist.module)
    bits = {name: bit for bit in changes if (name := names.signal(bit))}
    for name, port in netlist.module["ports"].items():
        for index, bit in enumerate(port["bits"], port.get("offset", 0)):
            bits[f"{name}[{index}]" if len(port["bits"]) > 1 else name] = bit
    nets: dict[str, tuple[float, int]] = {
        name: (cycles / 2, 2 * cycles) if bit == netlist.clock() else (ones[bit], changes[bit])
        for name, bit in bits.items()
        if bit in changes
    }
    return Switching(cycles, nets)


def _escaped(name: str) -> str:
    return re.sub(r"\W", r"\\\g<0>", name)
