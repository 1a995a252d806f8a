"""Starts the programs that come as WebAssembly in a Python package: Yosys and nextpnr."""

import platform
import re
import sys
from collections.abc import Sequence
from importlib import metadata, util
from pathlib import Path

from lwcbench.base.errors import MachineError
from lwcbench.system import process, sandbox, tools
from lwcbench.system.cache import content_key, tool_cache

_RUNTIME = ("yowasp_runtime", "wasmtime", "platformdirs")
_LIMITS = sandbox.Limits(seconds=1800, memory_bytes=8 << 30)


def run(tool: str, arguments: Sequence[str], folder: Path) -> process.Outcome:
    """The program sees `folder` as its root and current folder, and nothing else of the machine."""
    return _start(tool, arguments, folder, _machine_code(tool))


def blame_tool(name: str, outcome: process.Outcome) -> None:
    """Raises if it failed without an objection of its own."""
    if "ERROR: " not in outcome.output and "error: " not in outcome.output:
        raise MachineError(f"{name} broke down: {outcome.last_line[:200]}", outcome.output)


def first_error(outcome: process.Outcome) -> str:
    cause = re.search(r".*ERROR: .*", outcome.output)
    return cause[0].replace("ERROR: ", "") if cause else f"exit status {outcome.status}"


def _machine_code(tool: str) -> Path:
    """The program compiled for this processor, by a start that sees no submission.

    Every other start gets the folder read-only.
    """

    def compile_into(folder: Path) -> None:
        outcome = _start(tool, ["-V"], folder, folder)
        if not outcome.ok:
            cause = outcome.last_line
            raise MachineError(f"{tool} does not start: {cause}", outcome.output)

    tools.require([tool])
    cpu = (platform.machine(), tools.processor().get("flags"))
    key = content_key(tool, tools.version(tool), metadata.version("wasmtime"), cpu)
    return tool_cache().folder("yowasp", key, compile_into)


def _start(
    tool: str, arguments: Sequence[str], folder: Path, machine_code: Path
) -> process.Outcome:
    package = tool.replace("-", "_")
    function = package.replace("yowasp_", "run_")
    main = f"import sys, {package}; sys.exit({package}.{function}(sys.argv[1:]))"
    specs = [util.find_spec(name) for name in (package, *_RUNTIME)]
    sites = sorted({Path(spec.origin).parents[1] for spec in specs if spec and spec.origin})
    # -P keeps the current folder, which holds a submission's files, off the module path.
    return process.run(
        [Path(sys.executable).resolve(), "-P", "-S", "-B", "-c", main, *arguments],
        folder,
        limits=_LIMITS,
        readable=[Path(sys.base_prefix), *sites, machine_code],
        environment={
            "PYTHONPATH": ":".join(map(str, sites)),
            "YOWASP_CACHE_DIR": str(machine_code),
            "YOWASP_MOUNT": "/=.",
        },
    )
