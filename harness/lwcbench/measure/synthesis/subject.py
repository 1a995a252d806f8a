"""The core that a back end is given, and the steps that all flows with Yosys share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.verilog import Verilog
from lwcbench.measure.synthesis.gates import Gates
from lwcbench.measure.synthesis.netlist import Netlist
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget

_NETLIST = "lwcbench_netlist.json"
# Names that every tool leaves as they are.
_WRITING = (
    "delete t:$scopeinfo; rename -hide c:*; rename -enumerate -pattern lwcbench_cell% c:*",
    f"json -o {_NETLIST} {yosys.TOP}",
)


@dataclass
class Subject:
    verilog: Verilog
    core: CoreTarget | None  # None for one that cannot be simulated, having no known ports
    cache: Cache
    notes: list[str] = field(default_factory=list)

    def synthesize(
        self,
        commands: Sequence[str],
        results: Sequence[str],
        inputs: Mapping[str, bytes] | None = None,
        afterwards: Sequence[str] = (),
    ) -> tuple[Netlist, Path]:
        """What `commands` make of it, and a folder that holds the files `results`."""
        script = [*yosys.measured_part(self.verilog), *commands, *_WRITING, *afterwards]
        folder = yosys.cached_run(self.verilog, script, [*results, _NETLIST], self.cache, inputs)
        return Netlist.read(self.verilog, (folder / _NETLIST).read_text()), folder

    def simulate(
        self, netlist: Netlist, models: Sequence[str], inputs: Mapping[str, bytes] | None = None
    ) -> Gates | None:
        """Raises unless the netlist answers as the source does."""
        if self.core is None:
            return None
        gates = Gates(self.core, netlist, models, self.cache, inputs)
        self.notes.append(gates.require_same_answers())
        return gates
