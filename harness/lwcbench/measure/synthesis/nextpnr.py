"""Places and routes a netlist with several seeds, for the FPGAs that nextpnr knows."""

import hashlib
import json
import re
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, NonNegativeInt

from lwcbench.base.errors import BuildError, JobError, TimeLimitError, UnsuitableError
from lwcbench.base.records import Figure
from lwcbench.building.rtl import yowasp
from lwcbench.inputs.settings import TomlTable
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis.backend import NO_TIMED_PATH, SECOND_CLOCK, without_frequency
from lwcbench.measure.synthesis.netlist import Netlist
from lwcbench.system import process, tools
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.scratch import scratch_folder

_NETLIST = "netlist.json"
# Beyond any core's reach, so that the tools never stop trying.
_TARGET_MHZ = 300
# 95 % of further seeds fall within so many standard deviations of the median of three.
_DEVIATIONS = 2.4
_USAGE = re.compile(r"^Info:\s+(\w+): +(\d+)/ *(\d+) +\d+%", re.MULTILINE)

Report = dict[str, Any]


class Seeds(TomlTable):
    seeds: tuple[NonNegativeInt, ...] = Field(min_length=1)
    # Between seeds, as a share of the frequency: the least that a core is taken to have.
    seed_deviation: float = Field(default=0.04, ge=0, lt=1)


class Router(NamedTuple):
    tool: str
    device: str
    options: Sequence[str]

    def route(self, netlist: Netlist, seed: int, cache: Cache) -> Report:
        text = netlist.as_json()
        arguments = [
            *(f"--{self.device}", *self.options, "--freq", str(_TARGET_MHZ), "--timing-allow-fail"),
            *("--seed", str(seed), "--json", _NETLIST, "--report", "report.json"),
        ]

        def fill(entry: Path) -> None:
            with scratch_folder() as folder:
                (folder / _NETLIST).write_bytes(text)
                outcome = yowasp.run(self.tool, arguments, folder)
                if not outcome.ok:
                    raise failure(outcome, self.device)
                (entry / "report.json").write_bytes((folder / "report.json").read_bytes())

        key = content_key(hashlib.sha256(text).hexdigest(), arguments, tools.version(self.tool))
        return dict(json.loads((cache.folder("routing", key, fill) / "report.json").read_text()))


def with_frequency(
    figures: list[Figure], reports: Sequence[Report], settings: Seeds, netlist: Netlist
) -> Measured:
    if len(_clocks(reports[0])) > 1:
        return without_frequency(figures, SECOND_CLOCK)
    if not all(report["fmax"] for report in reports):
        return without_frequency(figures, NO_TIMED_PATH)
    megahertz = [min(clock["achieved"] for clock in each["fmax"].values()) for each in reports]
    by_seed = (f"{v:.1f} with seed {s}" for s, v in zip(settings.seeds, megahertz, strict=True))
    middle = reports[megahertz.index(statistics.median_low(megahertz))]
    notes = [f"MHz: {', '.join(by_seed)}", netlist.describe_path(_critical_cells(middle))]
    return Measured([*figures, frequency(megahertz, settings.seed_deviation)], notes=notes)


def frequency(megahertz: list[float], least_deviation: float) -> Figure:
    """The median. A few seeds can agree by luck, so they can only widen its spread."""
    median = statistics.median(megahertz)
    own = statistics.stdev(megahertz) if len(megahertz) > 1 else 0
    spread = round(_DEVIATIONS * max(own, least_deviation * median), 1)
    return Figure(metric="fmax_mhz", method="routed", value=round(median, 1), spread=spread or None)


def _clocks(report: Report) -> set[str]:
    """A path's end is `posedge NAME`, `negedge NAME` or `<async>`."""
    ends = (path[end] for path in report["critical_paths"] for end in ("from", "to"))
    return {end.partition(" ")[2] for end in ends} - {""}


def _critical_cells(report: Report) -> list[str]:
    clocked = (each for each in report["critical_paths"] if "<async>" not in each.values())
    longest = max(clocked, key=lambda each: sum(step["delay"] for step in each["path"]))
    return [step[end]["cell"] for step in longest["path"] for end in ("from", "to")]


def failure(outcome: process.Outcome, device: str) -> JobError:
    if outcome.timed_out:
        return TimeLimitError("nextpnr did not finish in time", outcome.output)
    for cell, used, available in _USAGE.findall(outcome.output):
        if int(used) > int(available):
            reason = f"it needs {used} {cell} cells, and the {device} device has {available}"
            return UnsuitableError(reason, outcome.output)
    yowasp.blame_tool("nextpnr", outcome)
    reason = yowasp.first_error(outcome)
    # Yosys has accepted the core, so only a loop in its logic is held against it.
    error = BuildError if "combinational loop" in reason else UnsuitableError
    return error(f"nextpnr: {reason}", outcome.output)
