"""Drafts what makes a folder call a library where that lies: a manifest, or a Cargo.toml."""

import glob
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import CARGO_MANIFEST, COMPILED_SUFFIXES, Operation
from lwcbench.base.workspace import BUNDLED_DOCS
from lwcbench.inputs.library import HEADER_SUFFIXES, included_names
from lwcbench.inputs.manifest import MANIFEST
from lwcbench.inputs.settings import read_toml
from lwcbench.run.export import manifest_text

_NOT_THE_LIBRARY = re.compile(
    r"\..*|(?:unit_?)?te?sts?|testing|examples?|samples?|demos?|apps?|programs|tools|docs?"
    r"|bench(?:es|marks?)?|fuzz(?:ers?|ing)?|CMakeFiles",
    re.IGNORECASE,
)
_MAIN = re.compile(rb"^\s*(?:int|void)\s+main\s*\(", re.MULTILINE)
_PUBLIC_FOLDERS = ("include", "inc")


class Draft(NamedTuple):
    language: str  # of the adapter, as in skeletons/
    files: dict[str, str]
    headers: Sequence[str] = ()  # that the adapter may want, as it would include them


def draft(library: Path, folder: Path) -> Draft:
    """`folder` is where the adapter will lie."""

    def relative(path: Path) -> str:
        return os.path.relpath(path.resolve(), folder.resolve())

    if (library / CARGO_MANIFEST).is_file():
        return _of_crate(library / CARGO_MANIFEST, relative(library))
    files = sorted(_files_of(library.resolve()))
    if any(path.suffix in (*COMPILED_SUFFIXES, ".h", ".hpp", ".a") for path in files):
        return _of_c(library, files, lambda path: os.path.relpath(path, folder.resolve()))
    if any(path.suffix == ".py" for path in files):
        top = relative(library)
        values = {
            "command": ["python3", "adapter.py", top],
            "sources": [f"{glob.escape(top)}/**/*.py"],
        }
        return Draft("python", {MANIFEST: manifest_text(values)})
    raise UserError(
        f"{library} holds no C, C++, assembly, static library, crate or Python; "
        f"for another language, see `command` in {BUNDLED_DOCS / 'libraries.md'}"
    )


def _of_crate(manifest: Path, path: str) -> Draft:
    package = read_toml(manifest).get("package")
    if not isinstance(package, dict) or "name" not in package:
        raise UserError(f"{manifest} describes no package; give --wrap the folder of one")
    own = {"name": "adapter", "version": "0.0.0", "edition": "2021"}
    # A workspace of its own, so that `cargo fetch` works inside the library's.
    values = {"package": own, "dependencies": {package["name"]: {"path": path}}, "workspace": {}}
    return Draft("rust", {CARGO_MANIFEST: manifest_text(values)})


def _of_c(library: Path, files: Sequence[Path], relative: Callable[[Path], str]) -> Draft:
    code = {p: p.read_bytes() for p in files if p.suffix in (*COMPILED_SUFFIXES, *HEADER_SUFFIXES)}
    included = {name for content in code.values() for name in included_names(content)}
    parts = {posixpath.basename(name) for name in included}
    units = [
        path
        for path, content in code.items()
        if path.suffix in COMPILED_SUFFIXES and path.name not in parts and not _MAIN.search(content)
    ]
    archives = [] if units else [path for path in files if path.suffix == ".a"]
    headers = [path for path in code if path.suffix in (".h", ".hpp")]
    include = _include_folders(code, headers, library.resolve())
    values: dict[str, object] = {
        "sources": [_pattern(relative(path), is_all) for path, is_all in _grouped(units)],
        "include": [relative(path) for path in include],
        "defines": [],
    }
    values |= {"archives": {"x86-64": list(map(relative, archives))}} if archives else {}
    reachable = (p.relative_to(top) for top in include for p in headers if p.is_relative_to(top))
    names = sorted(set(map(str, reachable)), key=lambda name: (name.count("/"), len(name), name))
    return Draft("c", {MANIFEST: manifest_text(values)}, names)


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
