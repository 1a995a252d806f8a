"""Which of lwcbench's own files each stage's outcome depends on.

An edit to any other file redoes nothing. A test holds these lists to what the stages import.
"""

import functools

from lwcbench.base.workspace import NATIVE
from lwcbench.system.cache import content_key
from lwcbench.system.own_code import code_digest, driver_digest, tree_digest

_RUNNING = (
    *("base/text.py", "base/vocabulary.py", "operations"),
    *("system/installations.py", "system/process.py", "system/sandbox.py"),
)
_NATIVE = {
    "leakage": ("leakage",),
    "core": ("testbench",),
    "checks": ("checksum",),
    "synthesis": ("vivado",),
}
CODE = {
    "software": (
        *_RUNNING,
        *("building/software", "inputs/cpu_features.py", "run/stages/software.py"),
        *("targets/backends.py", "targets/bare.py", "targets/host.py", "targets/lanes.py"),
        *("targets/board", "targets/firmware"),
        *("targets/host_faults.py", "targets/sanitized.py"),
        *("targets/mspdebug", "targets/observers", "targets/processor.py", "targets/qemu"),
        *("targets/server.py", "targets/simavr.py", "targets/simulated", "targets/target.py"),
    ),
    "command": (*_RUNNING, "run/stages/command.py", "targets/command.py", "targets/target.py"),
    "core": (
        *_RUNNING,
        *("building/rtl", "building/software/toolchain.py", "run/stages/core.py"),
        *("inputs/descriptions.py", "inputs/design.py", "inputs/hdl.py"),
        "inputs/package_vectors.py",
        *("targets/core", "targets/target.py"),
    ),
    "checks": ("checks", "inputs/constants.py", "inputs/vectors", "run/stages/check.py"),
    "calls": ("measure/points.py", "measure/sample_calls.py"),
    "footprint": ("measure/footprint.py",),
    "cycles": ("measure/emulated.py",),
    "randomness": ("measure/randomness.py",),
    "leakage": ("measure/leakage",),
    "core cycles": ("measure/core_cycles.py",),
    "synthesis": ("measure/points.py", "measure/synthesis", "inputs/vivado_reports"),
}


@functools.cache
def own_code(*parts: str) -> str:
    """`parts` are keys of `CODE`."""
    digests = [code_digest(*CODE[part]) for part in parts]
    digests += [driver_digest()] if "software" in parts else []
    digests += [tree_digest(NATIVE / folder) for part in parts for folder in _NATIVE.get(part, ())]
    return content_key(digests)
