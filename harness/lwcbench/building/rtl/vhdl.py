"""Converts the VHDL of a design to Verilog, with GHDL."""

import dataclasses
import itertools
import re
from collections.abc import Mapping
from typing import NamedTuple

from lwcbench.base.errors import BuildError, JobError, MachineError, UnsuitableError
from lwcbench.base.vocabulary import Sources
from lwcbench.building.rtl import vhdl_mending
from lwcbench.building.rtl.ghdl import find_ghdl
from lwcbench.building.software.toolchain import Log
from lwcbench.inputs import hdl
from lwcbench.inputs.design import Design, Value
from lwcbench.system.scratch import scratch_folder

CONVERTED_FILE = "converted_from_vhdl.v"  # what messages call GHDL's output

_FLAGS = (
    *("--synth", "--out=verilog", "-fsynopsys", "-frelaxed", "--no-formal"),
    *("-Wno-runtime-error", "-Wno-hide"),
)
_ERROR = re.compile(
    r"^(?:\./(.+?:\d+:\d+:)|/.*ghdl[\w-]*:)(?:error|\(assert (?:error|failure)\)): ?(.*)",
    re.MULTILINE,
)
_LATCH = re.compile(r"^\./(.+?:\d+):\d+:error: latch infered for net \"?([^\s\"]+)", re.MULTILINE)
_BUG = "GHDL Bug occurred"
_NO_MEMORIES = "-dm"
_MOST_ATTEMPTS = 40
_UNBOUND = re.compile(r'warning: instance "[^"]*" of component "(\w+)" is not bound')
_MODULE = re.compile(r"^module (\S+).*?^endmodule\n", re.DOTALL | re.MULTILINE)


class Conversion(NamedTuple):
    text: str
    notes: list[str]
    latches: list[str]  # those that GHDL has named


class _RefusedError(Exception):
    """With GHDL's output, and the log."""


def convert(design: Design, verilog: str) -> Conversion:
    """`verilog` is the design's other half, which uses the VHDL or is used by it."""
    files = {name: design.sources.files[name] for name in design.vhdl}
    if design.has_vhdl_top:
        wanted = {design.top: design.parameters}
    else:
        wanted = {entity: {} for entity in hdl.units(files) if _is_instantiated(entity, verilog)}
    modules: dict[str, str] = {}
    notes = [f"its VHDL was converted to Verilog by {find_ghdl().version}"]
    latches: list[str] = []
    for entity, generics in wanted.items():
        text, own_notes, own_latches = _convert_entity(design, entity, generics, verilog)
        notes, latches = list(dict.fromkeys(notes + own_notes)), latches + own_latches
        # Two entities may use the same third, which must then be written once.
        modules |= {module[1]: module[0] for module in _MODULE.finditer(text)}
    text = f'`line 1 "{CONVERTED_FILE}" 0\n{"".join(modules.values())}'
    return Conversion(text, notes, latches)


def _is_instantiated(entity: str, verilog: str) -> bool:
    if re.search(rf"\b{entity}\s*#", verilog):
        raise UnsuitableError(
            f"its Verilog sets generics of the VHDL entity {entity}, which GHDL cannot keep; "
            "give them defaults, or set them in a VHDL entity around it"
        )
    return re.search(rf"\b{entity}\s+\w+\s*\(", verilog) is not None


def _convert_entity(
    design: Design, entity: str, generics: Mapping[str, Value], verilog: str
) -> Conversion:
    refusals = []
    for standard in ("08", "93c") if design.is_vhdl_2008 else ("93c", "08"):
        options = [f"--std={standard}", *(f"-g{name}={v}" for name, v in generics.items())]
        try:
            return _with_remedies(design, options, entity, verilog)
        except _RefusedError as refused:
            refusals.append(refused)
    # The design's own standard says the most.
    raise _explained(*refusals[0].args)


def _with_remedies(design: Design, options: list[str], entity: str, verilog: str) -> Conversion:
    """Each remedy is tried only when GHDL's refusal calls for it."""
    original = files = {name: design.sources.files[name] for name in design.vhdl}
    latches: list[str] = []
    for attempt in itertools.count(1):
        sources = dataclasses.replace(design.sources, files={**design.sources.files, **files})
        arguments = [*options, *(f"./{name}" for name in design.vhdl), "-e", entity]
        try:
            text = _run(sources, arguments, verilog)
            break
        except _RefusedError as refused:
            output = refused.args[0]
            if not latches and (found := _LATCH.findall(output)):
                latches = [f"{name} ({place})" for place, name in found]
                options = [*options, "--latches"]
            elif (
                attempt < _MOST_ATTEMPTS
                and (mended := vhdl_mending.respelt(files, output)) != files
            ):
                files = mended
            elif _BUG in output and not _ERROR.search(output) and _NO_MEMORIES not in options:
                options = [*options, _NO_MEMORIES]
            else:
                raise
    changed = ", ".join(name for name in files if files[name] != original[name])
    notes = [f"lines that GHDL refuses were respelt in {changed}"] * bool(changed)
    if _NO_MEMORIES in options:
        notes.append("GHDL cannot write its memories, so they were converted as plain logic")
    return Conversion(text, notes, latches)


def _run(sources: Sources, arguments: list[str], verilog: str) -> str:
    program, log = find_ghdl().program, Log()
    with scratch_folder() as root:
        result = root / CONVERTED_FILE
        outcome = log.run([program, *_FLAGS, *arguments], sources.write(root), root, output=result)
        if not outcome.ok:
            raise _RefusedError(outcome.output, str(log))
        for component in _UNBOUND.findall(outcome.output):
            if not re.search(rf"\bmodule\s+{component}\b", verilog, re.IGNORECASE):
                raise BuildError(f"no source holds an entity or module {component}", str(log))
        return vhdl_mending.mended(result.read_text("latin-1"))


def _explained(output: str, log: str) -> JobError:
    """Vendors' tools take much that GHDL does not, so no refusal is held against the core."""
    if not (found := _ERROR.search(output)):
        return MachineError("GHDL broke down on its VHDL, which is no fault of the core", log)
    return UnsuitableError(f"GHDL cannot read {found[1] or 'its VHDL:'} {found[2]}", log)
