"""What the skeleton of an adapter must know of a core with ports of its own."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import JobError, UserError
from lwcbench.base.vocabulary import Sizes, Sources
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs import hdl
from lwcbench.inputs.design import USUAL_ORDER, Design
from lwcbench.system.cache import tool_cache
from lwcbench.targets.core.ports import Port
from lwcbench.targets.core.simulator import ports_of

_RESET = re.compile(r"(?:\w+_)?a?(?:rst|reset)(_?[nb])?(?:_?i)?", re.IGNORECASE)
_INCLUDED = re.compile(rb'`include\s*"(?:[^"\n]*/)?([^"\n/]+)"')
_PACKAGE = re.compile(rb"^\s*package\s+(\w+)", re.IGNORECASE | re.MULTILINE)


class Wrapped(NamedTuple):
    name: str
    sources: list[Path]
    clock: str
    ports: list[Port]

    def values(self, folder: Path) -> dict[str, str]:
        """For the files in skeletons/adapter, which go into `folder`."""
        names = [*(os.path.relpath(path, folder) for path in self.sources), "adapter.v"]
        given = {port.name: self._driver_of(port) for port in self.ports}
        own = [port for port in self.ports if not given[port.name]]
        return {
            "top": f"{self.name}_adapter",
            "core": self.name,
            "clock": self.clock,
            "sources": "\n".join(f"    {json.dumps(name, ensure_ascii=False)}," for name in names),
            "wires": "\n".join(
                f"    wire {f'[{port.bits - 1}:0] ' * (port.bits > 1)}core_{port.name};"
                for port in own
            ),
            "connections": ",\n".join(
                f"        .{name}({driver or f'core_{name}'})" for name, driver in given.items()
            ),
            "ties": "\n".join(
                f"    assign core_{port.name} = 0;" for port in own if port.direction == "input"
            ),
        }

    def _driver_of(self, port: Port) -> str:
        if port.name.lower() == self.clock.lower():
            return "clk"
        reset = port.direction == "input" and _RESET.fullmatch(port.name)
        return ("!rst" if reset[1] else "rst") if reset else ""


def home_of(place: Path) -> Path:
    """The folder whose files may belong to a core that is named by its folder, or by its file."""
    return (place if place.is_dir() else place.parent).absolute()


def wrapped_core(place: Path) -> Wrapped:
    home = home_of(place)
    paths = sorted(path for path in home.rglob("*") if hdl.is_source(path.name) and path.is_file())
    files = {path.relative_to(home).as_posix(): path.read_bytes() for path in paths}
    named = files if place.is_dir() else {place.name: files.get(place.name, b"")}
    if len(tops := hdl.outermost(named)) != 1:
        found = f"{' and '.join(tops)} could each be the core" if tops else "no module has inputs"
        raise UserError(f"in {place}, {found}; give --wrap the file that holds the core")
    (top,) = tops
    listed, clock = _needed(files, top), hdl.clock_of(files, top) or "clk"
    design = Design(
        Sources(files),
        Sizes(),
        tuple(filter(hdl.is_verilog, listed)),
        tuple(filter(hdl.is_vhdl, listed)),
        *(True, top, clock, "rst", True, {}, {}, None, None, USUAL_ORDER, USUAL_ORDER, {}),
    )
    try:
        ports = ports_of(preprocess(design, tool_cache()))
    except JobError as error:
        raise UserError(f"the ports of {top} cannot be read: {error.reason}") from error
    return Wrapped(top, [home / name for name in listed], clock, ports)


def _needed(files: dict[str, bytes], top: str) -> list[str]:
    """Packages first. What another file includes is found without being listed."""
    defined = {
        name: [*hdl.units({name: text}), *(each.decode() for each in _PACKAGE.findall(text))]
        for name, text in files.items()
    }
    needed = [next(name for name, own in defined.items() if top in own)]
    for user in needed:  # which grows
        words = hdl.words_of(user, files[user])
        for name, own in defined.items():
            is_new = all(set(own).isdisjoint(defined[each]) for each in needed)
            if is_new and words & {unit.lower() for unit in own}:
                needed.append(name)
    included = {each.decode("latin-1") for n in needed for each in _INCLUDED.findall(files[n])}
    listed = (name for name in reversed(needed) if Path(name).name not in included)
    return sorted(listed, key=lambda name: not _PACKAGE.search(files[name]))
