"""A core's area and frequency. A new back end is a row here."""

from lwcbench.base.errors import UserError
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs.design import Design
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import suggest
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis import asic, ecp5, ice40, vivado, xilinx
from lwcbench.measure.synthesis.backend import Backend
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget

__all__ = ["backend_of", "synthesize", "tools"]

_BACKENDS = {
    "yosys": xilinx.BACKEND,
    "nextpnr-ecp5": ecp5.BACKEND,
    "nextpnr-ice40": ice40.BACKEND,
    "asic": asic.BACKEND,
    "vivado": vivado.BACKEND,
}


def tools(platform: Platform) -> list[str]:
    """What synthesis cannot do without. A mistake in the platform's file is a UserError."""
    return ["verilator", *backend_of(platform).tools(platform)]


def synthesize(
    design: Design, platform: Platform, cache: Cache, core: CoreTarget | None = None
) -> Measured:
    """With `core`, its netlist is simulated."""
    subject = Subject(preprocess(design, cache), core, cache)
    figures, gaps, notes = backend_of(platform).synthesize(subject, platform)
    if design.adapter:
        subject.notes.append(f"area and frequency are {design.adapter.core}'s, without its adapter")
    return Measured(figures, gaps, [*notes, *subject.notes])


def backend_of(platform: Platform) -> Backend:
    if platform.backend not in _BACKENDS:
        hint = suggest(platform.backend, _BACKENDS)
        raise UserError(f"{platform.file}: no back end {platform.backend} for cores; {hint}")
    return _BACKENDS[platform.backend]
