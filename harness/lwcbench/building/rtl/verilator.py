"""Where Verilator is installed, and what its refusal of a text means."""

import functools
import re
from pathlib import Path

from lwcbench.base.errors import BuildError, JobError, MachineError, UnsuitableError
from lwcbench.building.rtl.vhdl import CONVERTED_FILE
from lwcbench.system import process
from lwcbench.system.scratch import scratch_folder

_MISSING = re.compile("Cannot find (?:file containing module|include file)")
_ERROR = re.compile(r"^%Error[\w-]*: (.*)", re.MULTILINE)


@functools.cache
def root() -> Path:
    with scratch_folder() as folder:
        answer = process.run(["verilator", "--getenv", "VERILATOR_ROOT"], folder)
    if not answer.ok:
        raise MachineError("Verilator does not start", answer.output)
    return Path(answer.output.strip())


def refusal(output: str, log: str) -> JobError:
    found = _ERROR.search(output)
    if not found:
        return MachineError("Verilator failed without a message", log)
    reason = found[1].removeprefix("./")
    if reason.startswith(CONVERTED_FILE):
        return UnsuitableError(f"Verilator cannot read what GHDL made of its VHDL: {reason}", log)
    if _MISSING.search(reason):
        return BuildError(reason, log)
    return UnsuitableError(f"Verilator cannot read {reason}", log)
