"""Tells code that is meant for another processor from code that is broken."""

import functools
import re

from lwcbench.base.errors import BuildError, JobError, UnsuitableError
from lwcbench.base.vocabulary import Sources
from lwcbench.building.software.toolchain import Log, Toolchain
from lwcbench.inputs import cpu_features
from lwcbench.inputs.platforms import Platform, Processor
from lwcbench.system import tools
from lwcbench.system.scratch import scratch_folder

_ASSEMBLY_SUFFIXES = (".s", ".S", ".asm", ".sx")
_INCLUDED_SUFFIXES = (".inc", ".i", ".macros")
_CODE_SUFFIXES = (
    *_ASSEMBLY_SUFFIXES,
    *_INCLUDED_SUFFIXES,
    ".c",
    ".cc",
    ".cpp",
    ".cxx",
    ".h",
    ".hpp",
)
_INLINE_ASSEMBLY = re.compile(rb"\b_*asm_*\s*(?:_*volatile_*\s*|inline\s*)?[({](?!\s*\"\"\s*[:)])")
_MACHINE_SPECIFIC = re.compile(
    _INLINE_ASSEMBLY.pattern + rb"|intrin\.h|arm_neon\.h|arm_acle\.h|altivec\.h|spu_intrinsics"
    rb"|__builtin_ia32|[<\"]avr/"
)

# Messages that no slip in code for the right processor gives.
_WRONG_PROCESSOR = re.compile(
    r"(?:intrin|arm_neon|arm_acle|altivec|cpuid|avr/\w+|Arduino|pgmspace)\.h\W+(?:No such|file not)"
    r"|target specific option mismatch|requires target feature|needs target feature"
    r"|needs isa option|instruction requires:|NEON intrinsics not available"
    r"|selected (?:processor|FPU) does not support|does not support ARM (?:mode|opcodes)"
    r"|attempt to use an ARM instruction|Thumb encoding does not support"
    r"|instruction not supported in Thumb16|lo register required|cannot honor width suffix"
    r"|thumb conditional instruction should be in IT block|unshifted register required"
    r"|invalid instruction suffix for `(?:push|pop)'|requires 64-bit mode|Not 64-bit mode"
    r"|'__u?int128(?:_t)?'|__int128' is not supported"
    r"|#error .*(?<![A-Za-z])(?i:avx|s?sse|xop|bmi|aes.?ni|neon|arm|avr|x86"
    r"|(?:32|64).?bit|processor|architect|machine|platform|endian)"
    r"|extension `\w+'(?: or `\w+')* required|xtensa/\w+\.h\W+(?:No such|file not)"
    # Drafts of RISC-V's bit manipulation had these, and no ratified extension does.
    r"|unrecognized opcode `(?:packu|fs[lr]i?|cmix|cmov|grevi?|gorci?|(?:un)?shfli?|s[lr]oi?) "
    r"|unable to emulate 'TI'|unknown type name '__m(?:64|128|256|512)"
)
_MACHINE_CODE_TROUBLE = re.compile(
    r"Assembler messages|Error: |<inline asm>|\.[sS]:\d+:\d+: error|unknown register name"
    r"|(?:impossible|invalid \w+|inconsistent operand) constraint|invalid 'asm'|in 'asm'|in asm"
    r"|'asm' operand|invalid (?:instruction|operand|register)|#error|undefined reference"
    r"|inline assembly|invalid % escape|\.S:\d+:\d+: fatal error"
)
# Code with these shares its mnemonics with other processors, and so can have their signs too.
_ONLY_FOR = {
    "avr": re.compile(rb"[<\"]avr/io\.h"),
    "armv6-m": re.compile(rb"\"[=+]&?l\"\s*\("),  # an operand in a low register
}
_MISSING_LIBRARY = re.compile(
    r"((?:openssl|cryptopp|crypto\+\+|libkeccak\.a\.headers|XKCP|NTL|sys|linux|sodium)/[\w./-]+"
    r"|(?:gmp|sodium|pthread|byteswap|endian|windows|conio|omp|features|alloca|syslog"
    r"|crypto_(?:core|stream|hashblocks|hash|xof|onetimeauth|auth|rng|sort)_\w+)\.h)"
    r"\W+(?:No such|file not)"
    r"|cannot find -l(\S+)"
    r"|undefined reference to `(crypto_(?:core|hashblocks|xof)_\w+|pthread_\w+|sysconf"
    r"|clock_gettime|usleep|sleep|mmap|__cxa_pure_virtual|operator (?:new|delete)[^']*)'"
)
_TOO_BIG = re.compile(r"the [\w ]+ does not fit in \w+")
_ERROR_LINE = re.compile(
    r"error|Error|undefined reference|multiple definition|cannot find|relocation"
)
# The linker's path and temporary names, which would keep a reason from repeating between runs.
_INCIDENTAL = re.compile(
    r"^\S*/ld: |^\S*cc\w{6}\.s:\d+: |\S*/(?=library\.a)"
    r"|\S*/(?:source(?:/nested)*|generated)/(?:\./)?|^(?:\./)+"
)


def archives_for(sources: Sources, platform: Platform) -> tuple[str, ...] | None:
    """A board takes those of the platform that it extends. None if the manifest has no word."""
    listed, names = sources.library.archives, (platform.name, *platform.ancestors)
    return next((listed[name] for name in names if name in listed), None)


def check_markers(sources: Sources, platform: Platform) -> None:
    """Raises if the folder itself says that it is not for this platform."""
    processor = platform.processor
    assert processor
    if sources.library.archives and archives_for(sources, platform) is None:
        raise UnsuitableError(f"it has archives only for {', '.join(sources.library.archives)}")
    if (listed := sources.files.get("architectures")) is not None:
        words = listed.decode("utf-8-sig", errors="replace").split()
        if not set(words) & set(processor.abis):
            raise UnsuitableError(f"its architectures file lists {', '.join(words) or 'nothing'}")
    markers = _markers(sources)
    if markers and markers.isdisjoint(processor.markers):
        raise UnsuitableError(f"it is marked {', '.join(sorted(markers))}")
    if sources.cpu_features and processor.instruction_set != cpu_features.INSTRUCTION_SET:
        needed = ", ".join(sources.cpu_features)
        raise UnsuitableError(f"it needs {cpu_features.INSTRUCTION_SET} with {needed}")


def check_cpu_features(sources: Sources, toolchain: Toolchain) -> None:
    """Raises if the processor lacks a feature that the folder declares, or the build forbids it."""
    needed = sources.cpu_features
    if not needed:
        return
    present = tools.processor().get("flags", "").split()
    if lacking := [name for name in needed if name not in present]:
        raise UnsuitableError(f"it needs {', '.join(lacking)}, which this processor lacks")
    tools.require([toolchain.cc])
    macros = _predefined_macros(toolchain)
    # A compiler line that does not work at all is for the build to report.
    if macros and (off := [name for name in needed if cpu_features.MACROS[name] not in macros]):
        raise UnsuitableError(
            f"it needs {', '.join(off)}, which the build `{toolchain.line}` does not enable"
        )


@functools.cache
def _predefined_macros(toolchain: Toolchain) -> frozenset[str]:
    with scratch_folder() as scratch:
        (scratch / "empty.c").touch()
        outcome = Log().run([*toolchain.command(), "-dM", "-E", "empty.c"], scratch, scratch)
    return frozenset(re.findall(r"^#define (__[A-Z0-9_]+__) ", outcome.output, re.MULTILINE))


def machine_specific_code(sources: Sources) -> list[bytes]:
    """The files that hold assembly, inline assembly or intrinsics."""
    return [
        content
        for name, content in sources.files.items()
        if name.endswith(_ASSEMBLY_SUFFIXES)
        or (name.endswith(_CODE_SUFFIXES) and _MACHINE_SPECIFIC.search(content))
    ]


def has_assembly(sources: Sources) -> bool:
    return any(
        name.endswith(_ASSEMBLY_SUFFIXES)
        or (name.endswith(_CODE_SUFFIXES) and _INLINE_ASSEMBLY.search(content))
        for name, content in sources.files.items()
    )


def explain(output: str, log: str, sources: Sources, processor: Processor) -> JobError:
    """The verdict on a build that failed with `output`."""
    line = first_error(output)
    if match := _TOO_BIG.search(output):
        return UnsuitableError(match[0], log)
    if match := _MISSING_LIBRARY.search(output):
        name = next(group for group in match.groups() if group)
        return UnsuitableError(f"it needs {name}, which this platform lacks: {line}", log)
    if _WRONG_PROCESSOR.search(output) or (
        _MACHINE_CODE_TROUBLE.search(output) and _is_foreign(sources, processor)
    ):
        return UnsuitableError(f"it is for another processor: {line}", log)
    lost = "".join(f"; {name} {why}" for name, why in sources.unreadable.items())
    return BuildError(line + lost, log)


def first_error(output: str) -> str:
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = (line for line in lines if _ERROR_LINE.search(line) and "warning:" not in line)
    line = next(errors, lines[0] if lines else "the compiler failed without a message")
    return _INCIDENTAL.sub("", line)[:300]


def _markers(sources: Sources) -> set[str]:
    return {
        name.replace("lwc_arc_", "lwc_arch_")
        for name in sources.files
        if name.startswith(("lwc_arch_", "lwc_arc_"))
    }


def _is_foreign(sources: Sources, processor: Processor) -> bool:
    specific = machine_specific_code(sources)
    if not specific or not _markers(sources).isdisjoint(processor.markers):
        return False
    for instruction_set, sign in _ONLY_FOR.items():
        if processor.instruction_set != instruction_set and all(map(sign.search, specific)):
            return True
    specific += [text for name, text in sources.files.items() if name.endswith(_INCLUDED_SUFFIXES)]
    signs = [re.compile(sign.encode(), re.IGNORECASE) for sign in processor.assembly_signs]
    return not any(sign.search(content) for sign in signs for content in specific)
