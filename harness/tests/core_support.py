"""What every shipped core is held to: lint, a clean verdict, and its formula in docs/cores.md."""

import subprocess
from dataclasses import dataclass

import pytest

from lwcbench.base.vocabulary import Implementation, InputLimits
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, Workspace
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs import discover
from lwcbench.inputs.design import build_names, load_design
from lwcbench.inputs.vectors.catalogue import digests_for
from lwcbench.measure.core_cycles import measure_core
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget
from planting import verdict_on
from support import REPOSITORY

# Every remainder of a 16-byte block, with no, one and two whole blocks before it; and long ones.
LENGTHS = (*range(34), 64, 1536)


@dataclass(frozen=True)
class ShippedCore:
    implementation: Implementation
    build: str

    @property
    def design(self):
        found = self.implementation
        published = digests_for(found.operation, found.primitive)
        return load_design(found, published[0].sizes if published else None, self.build)


def each_core(*prefixes):
    """Gives a test `core`: each build of each core whose `primitive/folder/` starts so."""
    found = discover([BUNDLED_IMPLEMENTATIONS], Cache(REPOSITORY)).implementations
    cores = [
        pytest.param(ShippedCore(each, build), id=f"{each.primitive}/{each.name}-{build}")
        for each in found
        if each.is_core and f"{each.primitive}/{each.name}/".startswith(prefixes)
        for build in build_names(each)
    ]
    assert cores, prefixes
    return pytest.mark.parametrize("core", cores)


def lint(core, workspace, **parameters):
    """All that Verilator has to say; `parameters` are Verilog literals that replace the build's."""
    verilog = preprocess(core.design, _cache(workspace))
    # The sources are by now one file, which cannot be named after each of its modules.
    command = ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME"]
    command += [f"-G{name}={value}" for name, value in (verilog.parameters | parameters).items()]
    command += ["--top-module", verilog.design.top, verilog.file_name]
    folder = verilog.write(workspace / "lint")
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert bool(done.returncode) == bool(done.stderr)
    return done.stderr


def assert_passes(core, workspace):
    verdict = verdict_on(core.implementation.folder, workspace, "artix7-yosys", core.build)
    assert (verdict.status, list(verdict.findings)) == ("pass", []), verdict.reason


def assert_cycles(core, workspace, formula, lengths=LENGTHS):
    """`formula(figure)` gives the cycles for its function, message_bytes, ad_bytes and key.

    In the workspace of `assert_passes`, the simulator is not built again.
    """
    target = CoreTarget(core.design, core.implementation.operation, _cache(workspace))
    figures = measure_core(target, lengths, InputLimits())
    assert {each.key for each in figures} in ({"new", "reused"}, {None})
    wrong = [
        f"{each.function}, message {each.message_bytes}, AD {each.ad_bytes}, key {each.key}: "
        f"{each.value:.0f} cycles, not {formula(each)}"
        for each in figures
        if each.value != formula(each)
    ]
    assert not wrong, "\n".join(wrong[:40])


def _cache(workspace):
    return Cache(Workspace(workspace).cache)
