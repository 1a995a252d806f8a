"""The flags of a build under AddressSanitizer and UBSan, and what their reports say."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lwcbench.base.vocabulary import Sources
from lwcbench.building.software.places import Places

_UNDEFINED = re.compile(r"^(.+?):(\d+):\d+: runtime error: (.*)", re.MULTILINE)
_ADDRESS = re.compile(r"ERROR: AddressSanitizer: (?:attempting )?([\w-]+)")
_REPORT = re.compile(f"(?={_UNDEFINED.pattern}|{_ADDRESS.pattern})", re.MULTILINE)
_STACK = re.compile(r"(?:^ +#\d+ .*\n)+", re.MULTILINE)
_FRAME = re.compile(r"#\d+ 0x([0-9a-f]+)")
_ACCESS = re.compile(r"^(READ|WRITE) of size", re.MULTILINE)
_VARIABLE = re.compile(r"'([^'\n]+)'[^'\n]*<== Memory access|global variable '([^'\n]+)'")
_HIGHEST_OWN_ADDRESS = 1 << 31  # the program is not relocatable, and libraries lie far above it
_MEMORY_FAULTS = {
    "stack-buffer-overflow": "{did} outside {name} on its stack",
    "stack-buffer-underflow": "{did} outside {name} on its stack",
    "dynamic-stack-buffer-overflow": "{did} outside an array of variable length on its stack",
    "global-buffer-overflow": "{did} outside {name} in its static data",
    "heap-buffer-overflow": "{did} outside a heap block",
    "unknown-crash": "{did} across the end of {name}",
    "heap-use-after-free": "{did} a heap block after freeing it",
    "stack-use-after-scope": "{did} {name} after its scope had ended",
    "stack-use-after-return": "{did} {name} after its function had returned",
    "double-free": "freed a heap block twice",
    "free": "freed what it had not allocated",
    "negative-size-param": "gave the C library a negative size",
}
_OTHER_FAULTS = {
    "memcpy-param-overlap": "gave memcpy ranges that overlap",
    "alloc-dealloc-mismatch": "freed a block with the wrong function",
    "new-delete-type-mismatch": "deleted an object as another type",
}


class Report(NamedTuple):
    is_memory_fault: bool
    what: str  # completes "encrypt(...) ...", with the place


def flags_for(flags: Sequence[str], *, is_clang: bool, is_light: bool) -> tuple[str, ...]:
    """In the place of a build's own. A light build is quicker to make, and drops fewer accesses."""
    kept = [flag for flag in flags if not flag.startswith("-flto")]
    levels = [flag for flag in kept if flag.startswith("-O")]
    if is_light and levels and levels[-1] != "-O0":
        for_size = ["-D__OPTIMIZE_SIZE__=1"] if levels[-1] in ("-Os", "-Oz") else []
        kept = [*(flag for flag in kept if flag not in levels), "-Og", *for_size]
    # The first two find only what a crash or AddressSanitizer does, and double the time to compile.
    unwanted = ["null", "object-size", "vptr", *(["function"] if is_clang else [])]
    if {"-fwrapv", "-fno-strict-overflow"}.intersection(flags) and "-fno-wrapv" not in flags:
        unwanted += ["signed-integer-overflow", "shift-base"]
    if {"-fwrapv-pointer", "-fno-strict-overflow"}.intersection(flags):
        unwanted += ["pointer-overflow"]
    # Calls in the place of checks in line halve the time that unrolled code takes to compile.
    outlined = "asan-instrumentation-with-call-threshold=0"
    return (
        *kept,
        *("-fsanitize=address,undefined", "-fsanitize-recover=address", "-w"),
        f"-fno-sanitize={','.join(unwanted)}",
        *(("-mllvm", f"-{outlined}", "-Qunused-arguments") if is_clang else ("--param", outlined)),
    )


def reports_in(printed: str, places: Places, sources: Sources) -> Iterator[Report]:
    starts = [found.start() for found in _REPORT.finditer(printed)]
    for start, end in zip(starts, [*starts[1:], len(printed)], strict=False):
        text = printed[start:end]
        stack = _STACK.search(text)
        frames = [int(each, 16) for each in _FRAME.findall(stack[0] if stack else "")]
        own = [each for each in frames if each < _HIGHEST_OWN_ADDRESS]
        # Else it is the driver's, or that of a subroutine which lwcbench supplies.
        if not (place := places.describe(own, only_own=True)):
            continue
        if undefined := _UNDEFINED.match(text):
            yield _undefined(undefined, place, sources)
        elif (kind := _ADDRESS.match(text)) and kind[1] in _MEMORY_FAULTS | _OTHER_FAULTS:
            access, variable = _ACCESS.search(text), _VARIABLE.search(text)
            what = (_MEMORY_FAULTS | _OTHER_FAULTS)[kind[1]].format(
                did="wrote" if access and access[1] == "WRITE" else "read",
                name=f"`{variable[1] or variable[2]}`" if variable else "a variable",
            )
            yield Report(kind[1] in _MEMORY_FAULTS, f"{what}, in {place}")


def _undefined(found: re.Match[str], place: str, sources: Sources) -> Report:
    file, number = posixpath.normpath(found[1]), int(found[2])
    what = re.sub(
        r" (?:address )?0x[0-9a-f]+", lambda m: " address" * ("address" in m[0]), found[3]
    )
    lines = sources.files.get(file, b"").split(b"\n")[number - 1 : number]
    if lines:
        place = f"{place.partition(' (')[0]} ({posixpath.basename(file)}:{number})"
    # An index that runs on into the next row of the same table overruns nothing.
    is_overrun = "out of bounds for type" in what and not re.search(rb"\]\s*\[", b"".join(lines))
    lead = "overran an array" if is_overrun else "has undefined behaviour"
    return Report(is_overrun, f"{lead} in {place}: {what}")
