"""Which tools are there, which are missing, and how to get them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import MissingToolError
from lwcbench.base.workspace import Workspace
from lwcbench.building.rtl.ghdl import find_ghdl
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.measure.synthesis.vivado.surroundings import vivado_folders
from lwcbench.system import process, sandbox, tools
from lwcbench.system.scratch import scratch_folder


class Diagnosis(NamedTuple):
    tool: str
    version: str | None
    advice: str  # empty if all is well


def diagnose(workspace: Workspace) -> list[Diagnosis]:
    platforms = load_platforms(workspace, load_settings(workspace)).values()
    builds = [build for platform in platforms for build in platform.builds.values()]
    compilers = [name for build in builds for name in (build.cc, build.cxx) if name]
    names = [*tools.DEBIAN_PACKAGES, tools.OSU_CELLS, *tools.PYTHON_PACKAGES, tools.VIVADO]
    found = [_diagnose(name, name in compilers) for name in dict.fromkeys([*names, *compilers])]
    return [*found, _diagnose_ghdl(), _diagnose_cargo()]


def install_all(diagnoses: Iterable[Diagnosis]) -> str:
    """One command for the missing system packages; empty if there are none."""
    missing = [tools.DEBIAN_PACKAGES.get(d.tool, "") for d in diagnoses if d.version is None]
    packages = dict.fromkeys(" ".join(missing).split())
    return f"sudo apt-get install {' '.join(packages)}" if packages else ""


def _diagnose_ghdl() -> Diagnosis:
    try:
        ghdl = find_ghdl()
    except MissingToolError as error:
        return Diagnosis("ghdl", None, error.reason)
    return Diagnosis("ghdl", ghdl.version, _trouble_in_job([ghdl.program, "--version"]))


def _diagnose_cargo() -> Diagnosis:
    """Not tried in the sandbox, where a build goes round rustup's proxy."""
    version = tools.version("cargo")
    return Diagnosis("cargo", version, "" if version else tools.install_command("cargo"))


def _diagnose(tool: str, is_compiler: bool) -> Diagnosis:
    version = tools.version(tool)
    if version is None:
        return Diagnosis(tool, None, tools.install_command(tool))
    if tool == "bwrap" and not sandbox.is_available():
        return Diagnosis(tool, version, "it cannot run here: allow unprivileged user namespaces")
    if tool == tools.VIVADO:
        return Diagnosis(tool, version, _trouble_in_job([tool, "-version"], vivado_folders()))
    if not tools.is_program(tool):
        return Diagnosis(tool, version, "")
    # A compiler starts its parts only when it has something to compile.
    words = ["-x", "c", "-c", "/dev/null"] if is_compiler else [tools.version_option(tool)]
    return Diagnosis(tool, version, _trouble_in_job([tool, *words]))


def _trouble_in_job(command: Sequence[str | Path], readable: Sequence[Path] = ()) -> str:
    with scratch_folder() as folder:
        outcome = process.run(command, folder, readable=readable)
    why = outcome.last_line or f"status {outcome.status}"
    return "" if outcome.ok else f"it does not run in a job's sandbox: {why}"
