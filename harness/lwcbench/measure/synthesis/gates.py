"""Simulates a netlist, to see that it answers as its source does, and how much it switches."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.vocabulary import Inputs, Shape, Sources
from lwcbench.building.rtl import yosys
from lwcbench.measure.synthesis.netlist import Bit, Netlist
from lwcbench.operations import ENTRY_POINTS
from lwcbench.operations.calls import Reply, Request
from lwcbench.operations.cases import flipped
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget, simulator
from lwcbench.targets.core.playing import Bench

# Empty first, which is the remedy for a core whose first operation depends on its start.
_SAMPLE = ((0, 0), (1, 0), (0, 1), (7, 9), (16, 16), (33, 31), (130, 67))
_ACTIVE_BYTES = 1536
_PATIENCE_SECONDS = 600
_NETS, _NETLIST, _GRAPH, _MAP = (
    "lwcbench_nets",
    "lwcbench_gates.json",
    "lwcbench.aag",
    "lwcbench.map",
)
_OUTPUTS = "lwcbench_outputs.json"
# As `enum Pin` in gates.cpp.
_PINS = (
    *("clock", "reset", "pdi_valid", "pdi_data", "sdi_valid", "sdi_data", "do_ready"),
    *("fdi_valid", "fdi_data", "fdo_ready", "pdi_ready", "sdi_ready", "do_valid", "do_data"),
    *("do_last", "fdi_ready", "fdo_valid", "fdo_data", "rdi_valid", "rdi_data", "rdi_ready"),
)
_TO_GRAPH = (
    # Each kind of cell is taken apart once, before there are thousands of it.
    "proc; tribuf -logic; memory; opt_expr; opt_clean; techmap; opt_expr -fine; opt_clean; aigmap",
    "flatten; clk2fflogic; techmap; aigmap; setundef -zero -undriven; opt_clean",
    f"write_aiger -ascii -vmap {_MAP} {_GRAPH}",
    f"json -o {_OUTPUTS} A:top o:* %i",  # the map leaves out those that are constant
)


class Activity(NamedTuple):
    """Of the nets of a netlist, during one operation."""

    request: Request
    cycles: int
    changes: dict[Bit, int]  # the cycles in which it has changed; 0 for the clock
    ones: dict[Bit, int]


class Gates:
    """A core with its netlist in the place of its source."""

    def __init__(
        self,
        core: CoreTarget,
        netlist: Netlist,
        models: Sequence[str],
        cache: Cache,
        inputs: Mapping[str, bytes] | None = None,
    ) -> None:
        """`models` are the commands that tell Yosys what the cells do, from the files `inputs`."""
        self._source = core
        self._nets = netlist.nets()
        files = {**(inputs or {}), _NETLIST: _with_nets_kept(netlist, self._nets)}
        commands = [*yosys.around_netlist(core.verilog, _NETLIST, models), *_TO_GRAPH]
        folder = yosys.cached_run(core.verilog, commands, [_GRAPH, _MAP, _OUTPUTS], cache, files)
        graph = (folder / _GRAPH).read_bytes()
        pins = _pins(core, _literals(folder), len(self._nets))
        bench = Bench(simulator.netlist_simulator(), Sources({"graph": graph, "pins": pins}))
        self._core = core.on_bench(bench)

    def require_same_answers(self) -> str:
        """Returns a note. The fault may be a tool's, so it costs only the figures."""
        source, api = self._source, self._source.api
        cases = [self._case(Shape(m, a * api.has_ad)) for m, a in _SAMPLE]
        requests = [Request.forward(case, api) for case in cases]
        if api.backward:
            pairs = zip(cases, self._replies(source, requests), strict=False)
            requests += [Request.backward(case, reply.output, api) for case, reply in pairs]
            requests.append(requests[-1]._replace(data=flipped(requests[-1].data, -1, 1)))
        pairs_of_replies = (self._replies(each, requests) for each in (source, self._core))
        for request, right, own in zip(requests, *pairs_of_replies, strict=False):
            if own != right:
                call = f"{ENTRY_POINTS[request.function].name} of {request.shape(source.sizes)}"
                what = own.fault.description if own.fault else "gave another answer"
                raise UnsuitableError(f"its netlist is not its source: {call} bytes {what}")
        return f"its netlist was simulated, and answers {len(requests)} calls as its source does"

    def activity(self) -> Activity:
        """Of an encryption or a hash of random bytes, with a new key, after an empty one."""
        api = self._source.api
        before, request = (
            Request.forward(self._case(Shape(length, 0)), api) for length in (0, _ACTIVE_BYTES)
        )
        numbers = [int(word) for word in self._core.activity(before, request, _PATIENCE_SECONDS)]
        if len(numbers) != 1 + 2 * len(self._nets):
            raise MachineError("the simulation of its netlist broke down")
        changes, ones = (dict(zip(self._nets, numbers[n::2], strict=True)) for n in (1, 2))
        return Activity(request, numbers[0], changes, ones)

    def _case(self, shape: Shape) -> Inputs:
        core, draw = self._source, random.Random(sum(shape)).randbytes
        limits, sizes = core.design.sources.limits, core.sizes
        message, ad = (
            draw(min(length, core.capacity, length if limit is None else limit))
            for length, limit in zip(
                shape, (limits.max_message_bytes, limits.max_ad_bytes), strict=False
            )
        )
        return Inputs(message, ad, draw(sizes.key), draw(sizes.nonce), draw(sizes.nsec))

    @staticmethod
    def _replies(core: CoreTarget, requests: Sequence[Request]) -> list[Reply]:
        return core.run_once(requests, _PATIENCE_SECONDS)


def _with_nets_kept(netlist: Netlist, nets: list[Bit]) -> bytes:
    """No other name inside it is of use."""
    module = netlist.module
    names = {name: module["netnames"][name] for name in module["ports"]}
    names |= {name: net for name, net in module["netnames"].items() if "init" in net["attributes"]}
    names[_NETS] = {"bits": nets, "attributes": {"keep": 1}}
    return json.dumps({"modules": {yosys.TOP: {**module, "netnames": names}}}).encode()


def _literals(folder: Path) -> dict[str, dict[int, int]]:
    """Of each bit of the ports, and of those nets that are not constant."""
    graph, names, outputs = ((folder / name).read_text() for name in (_GRAPH, _MAP, _OUTPUTS))
    head, *lines = graph.splitlines()
    _, _, inputs, latches, *_ = head.split()
    first = {"input": 0, "output": int(inputs) + int(latches)}
    literals: dict[str, dict[int, int]] = defaultdict(dict)
    for kind, number, bit, name in re.findall(r"^(\w+) (\d+) (-?\d+) (\S+)$", names, re.MULTILINE):
        if kind in first:
            literals[name][int(bit)] = int(lines[first[kind] + int(number)])
        elif kind == "wire" and name.endswith(_NETS):
            literals[_NETS][int(bit)] = int(number)
    for module in json.loads(outputs)["modules"].values():
        for name, port in module["ports"].items():
            bits = enumerate(port["bits"], port.get("offset", 0))
            literals[name] |= {at: int(bit == "1") for at, bit in bits if isinstance(bit, str)}
    return literals


def _pins(core: CoreTarget, literals: dict[str, dict[int, int]], net_count: int) -> bytes:
    ports = core.ports
    numbers = [*ports.shape, core.design.reset_active_high]
    for role in _PINS:
        bits = literals[ports.spellings.get(role, "")]
        numbers += [len(bits), *(bits[bit] for bit in sorted(bits))]
    numbers += [net_count, *(literals[_NETS].get(bit, 0) for bit in range(net_count))]
    return " ".join(str(int(number)) for number in numbers).encode()
