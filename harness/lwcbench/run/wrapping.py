"""Drafts the manifest of a folder that calls a library where that lies."""

import glob
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import COMPILED_SUFFIXES, Operation
from lwcbench.inputs.library import HEADER_SUFFIXES, included_names
from lwcbench.run.export import manifest_text

_NOT_THE_LIBRARY = re.compile(
    r"\..*|(?:unit_?)?te?sts?|testing|examples?|samples?|demos?|apps?|programs|tools|docs?"
    r"|bench(?:es|marks?)?|fuzz(?:ers?|ing)?|CMakeFiles",
    re.IGNORECASE,
)
_MAIN = re.compile(rb"^\s*(?:int|void)\s+main\s*\(", re.MULTILINE)
_PUBLIC_FOLDERS = ("include", "inc")


class Draft(NamedTuple):
    manifest: str
    headers: list[str]  # that the adapter may want, as it would include them


def draft(library: Path, folder: Path) -> Draft:
    """`folder` is where the manifest will lie."""
    files = sorted(_files_of(library.resolve()))
    code = {p: p.read_bytes() for p in files if p.suffix in (*COMPILED_SUFFIXES, *HEADER_SUFFIXES)}
    included = {name for content in code.values() for name in included_names(content)}
    parts = {posixpath.basename(name) for name in included}
    units = [
        path
        for path, content in code.items()
        if path.suffix in COMPILED_SUFFIXES and path.name not in parts and not _MAIN.search(content)
    ]
    archives = [] if units else [path for path in files if path.suffix == ".a"]
    if not units and not archives and not any(path.suffix in HEADER_SUFFIXES for path in code):
        raise UserError(f"{library} holds no C, C++ or assembly, and no static library")
    headers = [path for path in code if path.suffix in (".h", ".hpp")]
    include = _include_folders(code, headers, library.resolve())

    def relative(path: Path) -> str:
        return os.path.relpath(path, folder.resolve())

    values: dict[str, object] = {
        "sources": [_pattern(relative(path), is_all) for path, is_all in _grouped(units)],
        "include": [relative(path) for path in include],
        "defines": [],
    }
    values |= {"archives": {"x86-64": list(map(relative, archives))}} if archives else {}
    reachable = (p.relative_to(top) for top in include for p in headers if p.is_relative_to(top))
    names = sorted(set(map(str, reachable)), key=lambda name: (name.count("/"), len(name), name))
    return Draft(manifest_text(values), names)


def _files_of(library: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(library):
        # Folders that wrap it may lie within it.
        folders[:] = [
            name
            for name in folders
            if not _NOT_THE_LIBRARY.fullmatch(name) and name not in tuple(Operation)
        ]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _grouped(units: Sequence[Path]) -> Iterator[tuple[Path, bool]]:
    """A file, and whether it stands for all those of its folder and suffix."""
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for path in units:
        groups[path.parent, path.suffix].append(path)
    for (parent, suffix), paths in groups.items():
        if set(paths) == set(parent.glob(f"[!.]*{suffix}")):
            yield paths[0], True
        else:
            yield from ((path, False) for path in paths)


def _pattern(name: str, is_all: bool) -> str:
    folder = glob.escape(posixpath.dirname(name))
    return f"{folder}/*{posixpath.splitext(name)[1]}" if is_all else name


def _include_folders(code: dict[Path, bytes], headers: Sequence[Path], library: Path) -> list[Path]:
    """Those that are named for it, and those that the library's own `#include` lines need."""
    found = {
        parent
        for path in headers
        for parent in path.parents
        if parent.name in _PUBLIC_FOLDERS and parent.is_relative_to(library)
    }
    for path, content in code.items():
        for name in included_names(content):
            if any((folder / name).exists() for folder in (path.parent, *found)):
                continue
            meant = [each for each in code if str(each).endswith(f"/{name}")]
            # Where several would do, the choice is the user's.
            if len(meant) == 1 and (top := Path(str(meant[0]).removesuffix(name))).is_relative_to(
                library
            ):
                found.add(top)
    return sorted(found or {path.parent for path in headers})
