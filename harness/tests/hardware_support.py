"""Cores for the hardware tests: the bundled one, edited copies of it, and small ones."""

import tomllib

import pytest

from lwcbench.base.vocabulary import Implementation, Operation
from lwcbench.building.rtl.ghdl import ghdl_version
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.building.software.toolchain import Log
from lwcbench.inputs.design import load_design
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.core import CoreTarget, simulator
from lwcbench.targets.core.latches import find_latches
from support import bundled

BUNDLED_CORE = bundled("crypto_aead/ascon128v12/rtl-basic")
PATIENCE = 30
needs_ghdl = pytest.mark.skipif(not ghdl_version(), reason="no GHDL 5; run `make setup-vhdl`")


def design_in(folder, operation=Operation.AEAD, known=None, tree=None, build=None):
    found = Implementation(operation, "cipher", "core", folder, tree or folder, is_core=True)
    return load_design(found, known, build)


def bundled_design():
    return design_in(BUNDLED_CORE, tree=bundled(""))


def write_core(folder, files, settings="", listed=None):
    """`settings` follows the list of sources, within [rtl]."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    sources = ", ".join(f"'{name}'" for name in listed or files)
    (folder / "design.toml").write_text(f"[rtl]\nsources = [{sources}]\n{settings}")
    return folder


def bundled_sources():
    description = tomllib.loads((BUNDLED_CORE / "design.toml").read_text())
    return [BUNDLED_CORE / name for name in description["rtl"]["sources"]]


def edited_design(folder, *edits):
    """The bundled core with each (old, new) replaced; `old` must stand in it exactly once."""
    files = {path.name: path.read_text() for path in bundled_sources()}
    for old, new in edits:
        assert sum(text.count(old) for text in files.values()) == 1, old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return design_in(write_core(folder, files, "top = 'ascon_lwc'\n[lwc]\nblock_bits = 64\n"))


def edited_core(folder, cache, *edits):
    return CoreTarget(edited_design(folder, *edits), Operation.AEAD, cache)


def latches_of(design, cache):
    """As a job finds them, but with no simulator built, and whatever its ports."""
    verilog = preprocess(design, cache)
    with scratch_folder() as root:
        warnings = simulator._verilate(verilog, root, root / "model", Log(), ())
    return find_latches(verilog, warnings)
