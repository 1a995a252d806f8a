"""Writes what users take elsewhere: standalone folders, and KAT files."""

import itertools
import posixpath
import shlex
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from string import Template

import tomlkit
from tomlkit.items import Array

from lwcbench.base.errors import JobError, UserError
from lwcbench.base.vocabulary import COMPILED_SUFFIXES, CXX_SUFFIXES, Implementation, Sources
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, Workspace
from lwcbench.building.software import supercop
from lwcbench.checks import answer_kat
from lwcbench.inputs import load_sources
from lwcbench.inputs.descriptions import DESCRIPTION
from lwcbench.inputs.design import load_design
from lwcbench.inputs.manifest import MANIFEST
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings, read_toml
from lwcbench.inputs.vectors.files import format_kat
from lwcbench.run.hosting import open_on_host
from lwcbench.run.stages.references import catalogue_limits
from lwcbench.system.cache import Cache

_LONGEST_LINE = 80


def export_folder(implementation: Implementation, out: Path) -> Path:
    """`out`/ID, with what it takes from common/ laid flat beside its own files."""
    folder = out / implementation.id
    try:
        if implementation.is_core:
            files, extras = _flat_core(implementation), {}
        else:
            sources = load_sources(implementation)
            files, extras = (
                _flat_software(implementation, sources),
                _extras(implementation, sources),
            )
    except JobError as error:
        raise UserError(f"{implementation.id}: {error.reason}") from error
    if implementation.folder.is_relative_to(BUNDLED_IMPLEMENTATIONS):
        extras["LICENSE"] = _our_licence()
    if _says_the_same(folder / MANIFEST, files.get(MANIFEST)):
        del files[MANIFEST]
    # The user may have put a header of their own beside an earlier export.
    lacking = {name: content for name, content in extras.items() if not (folder / name).exists()}
    return write_new_folder(folder, lacking | files)


def _our_licence() -> bytes:
    (file,) = (each for each in metadata.files("lwcbench") or () if each.name == "LICENSE")
    return file.read_binary()


def _says_the_same(path: Path, manifest: bytes | None) -> bool:
    """However it is quoted."""
    return bool(manifest and path.is_file() and read_toml(path) == tomlkit.parse(manifest).unwrap())


def manifest_text(values: Mapping[str, object]) -> str:
    document = tomlkit.parse(tomlkit.dumps(values))
    for value in document.values():
        if isinstance(value, Array):
            value.multiline(len(value.as_string()) > _LONGEST_LINE)
    return document.as_string()


def write_new_folder(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Refuses, before anything is written, to replace a file with other content."""
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise UserError(f"{folder / name} exists with other content; nothing was written")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def generate_kat(
    implementation: Implementation, workspace: Workspace, out: Path, timeout: float
) -> tuple[Path, Path | None]:
    """The file, and where a different one of that name was moved to."""
    platforms = load_platforms(workspace, load_settings(workspace)).values()
    try:
        with open_on_host(implementation, platforms, Cache(workspace.cache)) as target:
            limits = load_sources(implementation).limits & catalogue_limits(implementation)
            pairs = answer_kat(target, limits, timeout)
    except JobError as error:
        raise UserError(f"{implementation.id}: {error.reason}") from error

    path = out / target.api.kat_file(target.sizes)
    content, earlier = format_kat(pairs, implementation.operation), None
    if path.exists() and path.read_bytes() != content:
        names = (path.with_name(f"{path.name}.{number}") for number in itertools.count(1))
        earlier = path.rename(next(name for name in names if not name.exists()))
    write_new_folder(out, {path.name: content})
    return path, earlier


def _flat_software(implementation: Implementation, sources: Sources) -> dict[str, bytes]:
    if outer := [name for name in sources.files if name.startswith("../")]:
        raise UserError(f"{implementation.id} includes {outer[0]}, from outside its folder")
    files = {name: content for name, content in sources.files.items() if name != MANIFEST}
    library = sources.library
    kept = {name: limit for name, limit in vars(sources.limits).items() if limit is not None}
    lists = {
        "libraries": sources.libraries,
        "cpu_features": sources.cpu_features,
        "sources": library.units,
        "include": library.include,
        "defines": library.defines,
        "archives": library.archives,
        "command": sources.command,
        "unmasked": sources.unmasked,
    }
    kept |= {name: value for name, value in lists.items() if value}
    return files | ({MANIFEST: manifest_text(kept).encode()} if kept else {})


def _extras(implementation: Implementation, sources: Sources) -> dict[str, bytes]:
    """What a harness would supply: the header, and a program that calls the code."""
    if sources.command or sources.is_crate or sources.is_masked:
        return {}
    operation, library = implementation.operation, sources.library
    own = {posixpath.splitext(name)[1] for name in sources.files if "/" not in name} | {".c"}
    words = [
        *(f"-I{path}" for path in library.include),
        *(f"-D{macro}" for macro in library.defines),
        *library.units,
        *(f"-l{name}" for name in sources.libraries),
    ]
    command = " ".join(
        [
            "cc -O2" + " -march=native" * bool(sources.cpu_features),
            *(f"*{suffix}" for suffix in COMPILED_SUFFIXES if suffix in own),
            *map(shlex.quote, words),
            "-lstdc++ -o example" if own & set(CXX_SUFFIXES) else "-o example",
        ]
    )
    template = Template((Path(__file__).with_name("examples") / f"{operation}.c").read_text())
    return {
        **supercop.extension_headers(sources),
        f"{operation}.h": supercop.plain_header(operation).encode(),
        "example.c": template.substitute(command=command.replace("*/", "*\\/")).encode(),
    }


def _flat_core(implementation: Implementation) -> dict[str, bytes]:
    files = dict(load_design(implementation).sources.files)
    description = implementation.description or DESCRIPTION
    for name in [name for name in files if name.startswith("../")]:
        flat = posixpath.basename(name)
        files[flat] = files.pop(name)
        if description in files:
            files[description] = files[description].replace(name.encode(), flat.encode())
    return files
