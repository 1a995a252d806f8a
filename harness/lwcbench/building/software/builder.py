"""Builds a submission as its author shipped it, and links it with the driver."""

import dataclasses
import json
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.vocabulary import COMPILED_SUFFIXES, CXX_SUFFIXES, Operation, Sources
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import definitions, eras, linking, nist, rust, suitability, supercop
from lwcbench.building.software.program import Program, Runtime
from lwcbench.building.software.toolchain import Log, Toolchain, prefix_map_option, printed_by
from lwcbench.operations import APIS
from lwcbench.system import process, tools
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.own_code import code_digest, driver_digest
from lwcbench.system.scratch import scratch_folder

_NOT_THE_CIPHER = re.compile(rf"genkat_\w+\.c|{nist.GLUE.pattern}")
# What goes wrong in api.h once SUPERCOP's header has brought in a copy of it.
_MORE_THAN_SIZES = re.compile(rb"#\s*(?:if|include)|[;{]")
_UNDEFINED = re.compile(r"undefined reference to `(\w+)'")
_NO_HEADER = re.compile(r"fatal error: '?([^\s:']+)\W+(?:No such file|file not found)")
_SHOUTED_C = re.compile(r"[^/]+\.C")  # as Windows may name a C file
_DEFINES_MAIN = re.compile(rb"\b(?:int|void)\s+main\s*\(")

_Compiles = Callable[[Path, Path], process.Outcome]


@dataclass(frozen=True)
class _Reading:
    """One way to take a folder. Authors built theirs under different harnesses."""

    replace_header: bool = False  # as SUPERCOP does with a shipped crypto_aead.h
    all_as_cxx: bool = False  # as SUPERCOP does when one file is C++
    bare_header: bool = False  # prototypes only, as NIST's crypto_aead.h is
    is_unsigned: bool = False  # the lengths of an XOF
    flags: tuple[str, ...] = ()
    more_units: tuple[str, ...] = ()


class _StepFailedError(Exception):
    """Holds the compiler's or linker's output."""


def build_program(
    sources: Sources,
    archives: tuple[str, ...],
    operation: Operation,
    primitive: str,
    toolchain: Toolchain,
    runtime: Runtime,
    cache: Cache,
) -> Program:
    """Raises BuildError or UnsuitableError if there is none to be had."""

    def fill(folder: Path) -> None:
        blank = Program(folder, operation, toolchain, len(archives), libraries=sources.libraries)
        for path, name in zip(blank.prebuilt, archives, strict=True):
            path.parent.mkdir()
            path.write_bytes(sources.files[name])
        program = _Builder(sources, primitive, runtime).build(blank)
        prebuilt = [
            f"{name} is prebuilt, so the build's flags do not apply to it" for name in archives
        ]
        facts = [program.is_cxx, program.libraries, program.link_flags, [*program.notes, *prebuilt]]
        (folder / "program.json").write_text(json.dumps(facts))

    key = content_key(
        sources.digest,
        (sources.libraries, sources.library, archives),
        operation,
        primitive,
        toolchain.identity,
        sources.is_crate and tools.versions(rust.TOOLS),
        runtime,
        builder_digest(),
    )
    folder = cache.folder("programs", key, fill)
    is_cxx, libraries, link_flags, notes = json.loads((folder / "program.json").read_text())
    return Program(
        folder,
        operation,
        toolchain,
        len(archives),
        is_cxx,
        tuple(libraries),
        tuple(link_flags),
        tuple(notes),
    )


def builder_digest() -> str:
    """Of all our own that goes into a program."""
    code = code_digest("building/software", "operations")
    return content_key(code, driver_digest(), supercop.support_digest())


def _has_cxx(names: Iterable[str]) -> bool:
    return any(name.endswith(CXX_SUFFIXES) for name in names)


class _Builder:
    def __init__(self, sources: Sources, primitive: str, runtime: Runtime) -> None:
        self.sources = sources
        self.primitive = primitive
        self.runtime = runtime
        self.log = Log()
        self.failures: list[str] = []
        self.lacking: dict[str, str] = {}  # a library's files that lack a header: what was said
        self.units = sorted(
            name
            for name in sources.files
            if "/" not in name
            and name.endswith(COMPILED_SUFFIXES)
            and not name.startswith("._")
            and not _NOT_THE_CIPHER.fullmatch(name)
        )
        self.units += [name for name in sources.library.units if name not in self.units]
        if sources.is_masked:  # the masks must be ours, to be seeded and counted
            self.units = [name for name in self.units if Path(name).name != "randombytes.c"]
        if sources.is_crate:  # whose C is for its build script to compile
            self.units = []

    def build(self, blank: Program) -> Program:
        for reading in self._readings(blank.operation):
            try:
                with scratch_folder() as scratch:
                    program = self._link(*self._compile(blank, reading, scratch))
            except _StepFailedError as failure:
                self.failures.append(str(failure))
                continue
            (program.folder / "build.log").write_text(str(self.log))
            return program
        processor = blank.toolchain.processor
        errors = [
            suitability.explain(failure, str(self.log), self.sources, processor)
            for failure in self.failures
        ]
        raise next((error for error in errors if isinstance(error, UnsuitableError)), errors[0])

    def _readings(self, operation: Operation) -> Iterator[_Reading]:
        has_header = f"{operation}.h" in self.sources.files
        yield _Reading()
        if (glue := nist.glue_file(self.sources, operation)) and operation in self.failures[0]:
            flags = nist.renaming_flags(self.sources.files[glue], operation)
            yield _Reading(flags=flags, more_units=(glue,))
        if operation is Operation.XOF and "conflicting" in self.failures[0]:
            yield _Reading(is_unsigned=True)
        if has_header:
            yield _Reading(replace_header=True)
        elif _MORE_THAN_SIZES.search(self.sources.files.get("api.h", b"")):
            yield _Reading(bare_header=True)
        if _has_cxx(self.units) and any(name.endswith(".c") for name in self.units):
            yield _Reading(replace_header=has_header, all_as_cxx=True)
        if shouted := tuple(name for name in self.sources.files if _SHOUTED_C.fullmatch(name)):
            yield _Reading(more_units=shouted)
        if any("multiple definition" in failure for failure in self.failures):
            # What compilers did by default before GCC 10.
            yield _Reading(flags=("-fcommon",))
        if any(map(self._is_inline, _UNDEFINED.findall(self.failures[0]))):
            # Likewise before GCC 5, when `inline` alone still gave an external definition.
            yield _Reading(flags=("-fgnu89-inline",))

    def _is_inline(self, function: str) -> bool:
        definition = re.compile(rb"(?i:inline)[\w\s*]*\b%s\s*\(" % function.encode())
        return any(map(definition.search, self.sources.files.values()))

    def _compile(
        self, program: Program, reading: _Reading, scratch: Path
    ) -> tuple[Program, list[Path]]:
        folder = self._lay_out(program.operation, reading, scratch)
        search = [".", str(scratch / "generated"), str(supercop.support_folder())]
        flags = [
            *supercop.macros(program.operation),
            # Not -I: a submission's own endian.h must not stand in for the system's.
            *(word for path in search for word in ("-iquote", path, "-idirafter", path)),
            *(f"-I./{path}" for path in self.sources.library.include),
            *(f"-D{macro}" for macro in self.sources.library.defines),
            f"{prefix_map_option(program.toolchain.cc)}={folder}=.",
            "-Dmain=lwc_submitted_main",
            *self.runtime.compile_flags,
            *reading.flags,
        ]

        notes = [f"built with {flag} as well" for flag in reading.flags]
        notes += [f"{name} was taken for C" for name in reading.more_units if name.endswith(".C")]

        def compile_one(source: str | Path, output: Path, *extra: str) -> process.Outcome:
            suffix = Path(source).suffix
            cxx = suffix in CXX_SUFFIXES or (reading.all_as_cxx and suffix == ".c")
            command = [*program.toolchain.command(cxx=cxx), *flags, *extra]
            command += ["-x", "c"] if suffix == ".C" else []
            added: list[str] = []
            while True:
                words: list[str | Path] = [*command, *added, "-c", source, "-o", output]
                if (outcome := self.log.run(words, folder, scratch)).ok:
                    notes.extend(f"{Path(source).name} built with {flag} as well" for flag in added)
                    return outcome
                is_c = suffix == ".c" and not cxx
                if not (more := is_c and eras.flags_of_its_era(command + added, outcome.output)):
                    return outcome
                added += more

        objects = []
        if self.sources.is_crate:
            operation, toolchain = program.operation, program.toolchain
            objects = rust.compile_crate(
                self.sources, operation, toolchain, folder, scratch, self.log
            )
            # Safe Rust cannot be given slices that overlap.
            flags += [] if rust.has_c_interface(self.sources, operation) else ["-DLWC_NO_OVERLAP"]
        standalone: dict[Path, str] = {}  # the files that no other includes, by their objects
        units = [*self.units, *reading.more_units]
        for index, name in enumerate(units):
            output = scratch / f"{index}-{re.sub(r'[^A-Za-z0-9_]', '_', Path(name).name)}.o"
            if (outcome := compile_one(f"./{name}", output)).ok:
                objects.append(output)
                standalone |= {} if self._is_included(name) else {output: name}
            elif self._is_dispensable(name, program.operation):
                notes.append(f"{name} does not compile by itself and was left out")
            elif name in self.sources.library.units and (
                header := _NO_HEADER.search(outcome.output)
            ):
                # A port to another system, say. The link tells whether it is needed.
                self.lacking[name] = outcome.output
                notes.append(f"{name} was left out: it lacks {header[1]}, and nothing calls it")
            else:
                raise _StepFailedError(outcome.output)
        for source in supercop.subroutines_named(self.sources):
            # One that needs a library which the platform lacks shows at the link, if it is called.
            if compile_one(source, output := scratch / f"supercop-{source.stem}.o").ok:
                objects.append(output)
        kind = [f"-DLWC_{program.operation.name}", *["-DLWC_MASKED"] * self.sources.is_masked]
        binding = compile_one(NATIVE / "driver" / "binding.c", scratch / "binding.o", *kind)
        if not binding.ok:
            cause = self._blame_api(program.operation, scratch, compile_one)
            raise _StepFailedError(cause + binding.output)
        options = program.toolchain.archive_options
        archive = self.log.run(["ar", *options, "rcsD", "library.a", *objects], scratch, scratch)
        if not archive.ok:
            raise _StepFailedError(archive.output)
        if len(standalone) > 1:
            listing = printed_by([*definitions.LISTER, *options], scratch / "library.a")
            if twice := definitions.defined_twice(listing, standalone, program.operation):
                raise BuildError(twice, str(self.log))
        for name in ("binding.o", "library.a"):
            shutil.copyfile(scratch / name, program.folder / name)
        return dataclasses.replace(program, is_cxx=_has_cxx(units), notes=tuple(notes)), objects

    def _lay_out(self, operation: Operation, reading: _Reading, scratch: Path) -> Path:
        folder = self.sources.write(scratch)
        if reading.replace_header:
            (folder / f"{operation}.h").unlink()
        (scratch / "generated").mkdir()
        api = b"" if reading.bare_header else self.sources.files.get("api.h", b"")
        headers = supercop.operation_headers(
            operation, self.primitive, api, is_unsigned=reading.is_unsigned
        )
        for name, content in (*headers.items(), *nist.glue_headers(operation)):
            (scratch / "generated" / name).write_bytes(content)
        return folder

    def _blame_api(self, operation: Operation, scratch: Path, compiles: _Compiles) -> str:
        """Which size is no number. The compiler would name only a line of our binding.c."""
        lines = self.sources.files.get("api.h", b"").decode(errors="replace").splitlines()
        probe = scratch / "size.c"

        def is_constant(text: str) -> bool:
            probe.write_text(f'#include "lwc_api.h"\nconst unsigned long size = ({text});\n')
            return compiles(probe, probe.with_suffix(".o")).ok

        names = "|".join(APIS[operation].macros)
        for number, line in enumerate(lines, 1):
            found = re.search(rf"#\s*define\s+(CRYPTO_(?:{names}))\b(.*)", line)
            if found and not is_constant(f"{found[1]} + 0") and is_constant("0"):
                value = f"{found[1]} is `{found[2].strip()}`, which is not a constant number"
                return f"api.h:{number}: error: {value}\n"
        return ""

    def _is_included(self, name: str) -> bool:
        folders = rb'(?:[^">\n]*/)?' if name in self.sources.library.units else rb"(?:\./)?"
        own = re.escape(Path(name).name.encode(errors="replace"))
        included = re.compile(rb'#\s*include\s*["<]%s%s[">]' % (folders, own))
        return any(included.search(other) for other in self.sources.files.values())

    def _is_dispensable(self, name: str, operation: Operation) -> bool:
        """A part that another file includes, or a test program."""
        content = self.sources.files[name]
        if self._is_included(name):
            return True
        defines_entry = re.search(rb"\bint\s+%s\w*\s*\([^;]*?\)\s*\{" % operation.encode(), content)
        return bool(_DEFINES_MAIN.search(content)) and not defines_entry

    def _link(self, compiled: Program, objects: list[Path]) -> Program:
        program, outcome = linking.link(compiled, objects, self.runtime, self.log)
        if not outcome.ok:
            undefined = [name.encode() for name in _UNDEFINED.findall(outcome.output)]
            causes = (
                output
                for name, output in self.lacking.items()
                if any(symbol in self.sources.files[name] for symbol in undefined)
            )
            raise _StepFailedError(next(causes, outcome.output))
        return program
