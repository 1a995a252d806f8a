"""Reads the library that a manifest names, from where it lies."""

import functools
import itertools
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lwcbench.base.errors import BuildError
from lwcbench.base.text import decode_text
from lwcbench.base.vocabulary import CARGO_MANIFEST, COMPILED_SUFFIXES, Library
from lwcbench.inputs.file_reader import FileReader
from lwcbench.inputs.manifest import MANIFEST, Manifest

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".i", ".def", ".macros")
_INCLUDE = re.compile(rb'(?:#[ \t]*include|\.include|\.incbin)[ \t]*["<]([^">\n\0]+)[">]')
_INCLUDE_BY_MACRO = re.compile(rb"^[ \t]*#[ \t]*include[ \t]+\w", re.MULTILINE)
_CRATE_PATH = re.compile(r"""^[^#\n]*\bpath\s*=\s*["']([^"'\n\0]+)""", re.MULTILINE)
_INHERITS = re.compile(r"\bworkspace\s*=\s*true")
_WILDCARD = re.compile(r"[*?[]")
_ARCHIVE_MARK = b"!<arch>\n"


def add_library(reader: FileReader, manifest: Manifest, checkout: Path | None) -> Library:
    """Only headers that are included are read, so that no other changes the source hash."""
    if not (manifest.sources or manifest.include or manifest.archives):
        return Library(defines=manifest.defines)
    reader.allowed += [checkout.resolve()] if checkout else []
    suffixes = ("",) if manifest.command or CARGO_MANIFEST in reader.files else COMPILED_SUFFIXES
    units = [name for each in manifest.sources for name in _add_units(reader, each, suffixes)]
    include = tuple(_folder(reader, written) for written in manifest.include)
    reader.add_included(functools.partial(_sought_by, reader.folder.resolve(), include))
    archives = {
        platform: tuple(_add_archive(reader, written) for written in paths)
        for platform, paths in manifest.archives.items()
    }
    return Library(tuple(dict.fromkeys(units)), include, manifest.defines, archives)


def add_path_dependencies(reader: FileReader, checkout: Path | None) -> None:
    """The crates that a crate names by their paths, and the workspaces that those inherit from."""
    reader.allowed += [checkout.resolve()] if checkout else []
    home, pending, seen = reader.folder.resolve(), ["."], {"."}
    while pending:
        crate = pending.pop()
        manifest = posixpath.normpath(posixpath.join(crate, CARGO_MANIFEST))
        text = decode_text(reader.files.get(manifest, b""), errors="replace")
        others = [posixpath.join(crate, path) for path in _CRATE_PATH.findall(text)]
        if _INHERITS.search(text):
            above = (each for each in (home / crate).resolve().parents if reader.is_allowed(each))
            others += [str(each) for each in above if (each / CARGO_MANIFEST).is_file()][:1]
        for other in {_name_of(reader, path) for path in others} - seen:
            seen.add(other)
            if (home / other / CARGO_MANIFEST).is_file():
                place = _reachable(reader, other, other, CARGO_MANIFEST)
                # Not into this folder again, if it lies within that crate.
                reader.add_folder(place, f"{other}/", (home,))
                pending.append(other)


def included_names(content: bytes) -> list[str]:
    return [os.fsdecode(name).replace("\\", "/") for name in _INCLUDE.findall(content)]


def _name_of(reader: FileReader, path: str | Path) -> str:
    home = reader.folder.resolve()
    return posixpath.relpath(home / path, home)


def _reachable(reader: FileReader, path: str, written: str, by: str = MANIFEST) -> Path:
    place = reader.folder.resolve() / _name_of(reader, path)
    if not reader.is_allowed(Path(os.path.realpath(place))):
        raise BuildError(
            f"{by} names {written}, which lies outside the named tree and its git checkout; "
            "name a PATH that holds both"
        )
    return place


def _add(reader: FileReader, path: Path) -> str:
    if (name := _name_of(reader, path)) not in reader.files:
        reader.add(name, path)
    if name not in reader.files:
        raise BuildError(f"{MANIFEST} names {name}, which {reader.unreadable[name]}")
    return name


def _add_units(reader: FileReader, pattern: str, suffixes: tuple[str, ...]) -> list[str]:
    parts = pattern.split("/")
    if not os.path.lexists(reader.folder / pattern):
        fixed = list(itertools.takewhile(lambda part: not _WILDCARD.search(part), parts))
    else:
        fixed = parts
    start = _reachable(reader, "/".join([*fixed, "."]), pattern)
    rest = parts[len(fixed) :]
    if any(part == ".." or ("**" in part and part != "**") for part in rest):
        raise BuildError(f"{MANIFEST} names {pattern}, which is no pattern; write src/**/*.c, say")
    found = [
        path
        for path in (sorted(start.glob("/".join(rest))) if rest else [start])
        if path.name.endswith(suffixes)
        and not path.is_dir()
        and "__pycache__" not in path.parts
        and not any(part.startswith(".") for part in path.relative_to(start).parts)
    ]
    if not found:
        kind = "C, C++ or assembly file" if suffixes == COMPILED_SUFFIXES else "file"
        raise BuildError(f"{MANIFEST} names {pattern}, which matches no {kind}")
    return [_add(reader, path) for path in found]


def _folder(reader: FileReader, written: str) -> str:
    if not os.path.isdir(_reachable(reader, written, written)):  # noqa: PTH112
        raise BuildError(f"{MANIFEST} names {written} under include, which is no folder")
    return _name_of(reader, written)


def _add_archive(reader: FileReader, written: str) -> str:
    name = _add(reader, _reachable(reader, written, written))
    if not reader.files[name].startswith(_ARCHIVE_MARK):
        raise BuildError(
            f"{MANIFEST} names {written} under archives, which is no static library "
            "that holds its own objects"
        )
    return name


def _sought_by(home: Path, include: Sequence[str], name: str, content: bytes) -> Iterator[str]:
    """Every path at which a compiler may look for a file on this one's behalf."""
    own = posixpath.dirname(name)
    folders = dict.fromkeys((own, *include))
    for included in included_names(content):
        if not posixpath.isabs(included):
            yield from (posixpath.normpath(posixpath.join(each, included)) for each in folders)
    if _INCLUDE_BY_MACRO.search(content):
        headers = (path for each in folders for path in sorted((home / each).rglob("*")))
        yield from (posixpath.relpath(p, home) for p in headers if p.suffix in HEADER_SUFFIXES)
