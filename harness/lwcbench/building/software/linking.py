"""Links an implementation with the driver, in whichever way its objects need."""

import dataclasses
import re
from pathlib import Path

from lwcbench.base.errors import UnsuitableError
from lwcbench.building.software.program import Program, Runtime
from lwcbench.building.software.symbols import entry_point_aliases, symbol_values
from lwcbench.building.software.toolchain import Log
from lwcbench.system import process

_NEEDS_CXX = re.compile(
    r"undefined reference to `(?:std::|operator |__cxa_|__gxx_|vtable for __cxx)"
)
# The rules here and in `suitability` go by GNU ld's words.
_LLD_WORDING = {
    r"undefined symbol: (\w+)": r"undefined reference to `\1'",
    r"duplicate symbol: (\w+)": r"multiple definition of `\1'",
}
_DESPITE_ERRORS = "-Wl,--noinhibit-exec"


def link(
    program: Program, objects: list[Path], runtime: Runtime, log: Log
) -> tuple[Program, process.Outcome]:
    """The last way that was tried, and how it went."""

    def attempt(candidate: Program) -> process.Outcome:
        command = candidate.link_command(runtime.objects, runtime.link_flags, program.driver)
        outcome = log.run(command, program.folder, program.folder)
        return dataclasses.replace(outcome, output=_in_gnu_words(outcome.output))

    outcome = attempt(program)
    if not outcome.ok and (aliases := entry_point_aliases(program.operation, objects)):
        outcome = attempt(program := dataclasses.replace(program, link_flags=aliases))
    if "recompile with -fPI" in outcome.output and not outcome.ok:
        # Assembly with absolute addresses, from before executables were relocatable.
        flags = (*program.link_flags, "-no-pie")
        outcome = attempt(program := dataclasses.replace(program, link_flags=flags))
    if program.prebuilt and _NEEDS_CXX.search(outcome.output) and not outcome.ok:
        outcome = attempt(program := dataclasses.replace(program, is_cxx=True))
    if "undefined reference" in outcome.output and not outcome.ok:
        for library in program.toolchain.processor.libraries:
            candidate = dataclasses.replace(program, libraries=(*program.libraries, library))
            if (tried := attempt(candidate)).ok:
                return candidate, tried
    if "does not fit in" in outcome.output and not outcome.ok:
        attempt(dataclasses.replace(program, link_flags=(*program.link_flags, _DESPITE_ERRORS)))
        if program.driver.exists() and (shortfall := _shortfall(program.driver)):
            raise UnsuitableError(shortfall, str(log))
    return program, outcome


def _in_gnu_words(output: str) -> str:
    for pattern, replacement in _LLD_WORDING.items():
        output = re.sub(pattern, replacement, output)
    return output


def _shortfall(image: Path) -> str:
    """From lwc_flash_needed, lwc_flash_room and their like, which linker scripts define."""
    values = symbol_values(image)
    sentences = []
    for what, memory in (("code", "flash"), ("static data", "RAM")):
        needed, available = (values.get(f"lwc_{memory.lower()}_{n}", 0) for n in ("needed", "room"))
        if needed > available:
            sentences.append(
                f"the {what} does not fit in {memory}: "
                f"it needs {needed} bytes, and {available} are available"
            )
    return "; ".join(sentences)
