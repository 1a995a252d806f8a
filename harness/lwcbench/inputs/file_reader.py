"""Reads files into memory, following links only within an implementation's tree."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lwcbench.base.errors import BuildError
from lwcbench.base.vocabulary import Implementation
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs import spelling
from lwcbench.inputs.manifest import MANIFEST

_MOST_BYTES = 256 << 20
# Nothing that a compiler reads; a stale object or a new KAT file must not change the source hash.
_NOT_SOURCE = re.compile(r"\..*|LWC_\w*KAT\w*\.txt|.*\.(?:o|obj|a|so|exe|pdf|rsp|json|zip|gch)")
# Other languages may read any file, but for what their tools leave behind.
_NOT_OF_A_PROGRAM = re.compile(r"\.(?!cargo$).*|LWC_\w*KAT\w*\.txt|__pycache__")
_CACHE_MARK = "CACHEDIR.TAG"  # which cargo puts in its target/
_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*"([^"\n\0]+)"')


class FileReader:
    """Collects files, and the reason for each one that it cannot have."""

    def __init__(self, implementation: Implementation, *, is_c: bool = True) -> None:
        self._passed_over = _NOT_SOURCE if is_c else _NOT_OF_A_PROGRAM
        self.folder = implementation.folder
        self.allowed = [implementation.tree.resolve(), implementation.folder.resolve()]
        self.files: dict[str, bytes] = {}
        self.unreadable: dict[str, str] = {}
        self._bytes = 0
        self._common_roots: list[Path] = []
        self._common_paths: list[Path] = []

    def add(self, name: str, path: Path) -> None:
        real = Path(os.path.realpath(path))
        if not self.is_allowed(real):
            self.unreadable[name] = "leads out of the named tree"
        elif not real.is_file():
            is_link = path.is_symlink()
            self.unreadable[name] = (
                f"is a dangling link to {path.readlink()}" if is_link else "is missing"
            )
        else:
            self._bytes += real.stat().st_size
            if self._bytes > _MOST_BYTES:
                raise BuildError("the folder holds more than 256 MiB, which is the limit")
            try:
                self.files[name] = real.read_bytes()
            except OSError as error:
                self.unreadable[name] = f"cannot be read: {error.strerror}"

    def add_folder(self, folder: Path, prefix: str = "", ancestors: tuple[Path, ...] = ()) -> None:
        real = folder.resolve()
        if real in ancestors or not self.is_allowed(real) or os.path.lexists(real / _CACHE_MARK):
            return
        try:
            paths = sorted(folder.iterdir())
        except OSError as error:
            self.unreadable[prefix or "."] = f"cannot be read: {error.strerror}"
            return
        for path in paths:
            if self._passed_over.fullmatch(path.name):
                continue
            if path.is_dir():
                self.add_folder(path, f"{prefix}{path.name}/", (*ancestors, real))
            else:
                self.add(prefix + path.name, path)

    def add_common(self, name: str) -> None:
        """From the tree's own common/ folder, or else from the bundled one."""
        if not self._common_roots:
            parents = (each for each in self.folder.parents if self.is_allowed(each.resolve()))
            roots = [parent / "common" for parent in (*parents, BUNDLED_IMPLEMENTATIONS)]
            self._common_roots = [root for root in roots if root.is_dir()]
            self.allowed.append(roots[-1])
        path = next((root / name for root in self._common_roots if (root / name).is_file()), None)
        if path is None:
            raise BuildError(f"{MANIFEST} names {name}, which is not in common/")
        # A file of the folder's own stands in for the common one.
        if path.name not in self.files:
            self.add(path.name, path)
            self._common_paths.append(path)

    def add_common_headers(self) -> None:
        """Those that common files include from beside them, so that a manifest outlives a split."""
        for path in self._common_paths:  # which grows
            for name in map(os.fsdecode, _INCLUDE.findall(self.files.get(path.name, b""))):
                if name not in self.files and "/" not in name and (path.parent / name).is_file():
                    self.add(name, path.parent / name)
                    self._common_paths += [path.parent / name] * (name in self.files)

    def add_outer_includes(self) -> None:
        """Files outside the folder that its sources include by a relative path."""
        self.add_included(_outer_includes)

    def add_included(self, sought_by: Callable[[str, bytes], Iterable[str]]) -> None:
        """`sought_by` gives the paths that a file, by its name and content, may include."""
        home, pending = self.folder.resolve(), list(self.files)
        tried = set(pending)
        while pending:
            name = pending.pop()
            for sought in sought_by(name, self.files[name]):
                if sought in tried:
                    continue
                tried.add(sought)
                if (found := spelling.find_on_disk(home, sought)) and found not in self.files:
                    self.add(found, home / found)
                    pending += [found] if found in self.files else []

    def is_allowed(self, real: Path) -> bool:
        # Quicker than is_relative_to, and asked for each file of each job.
        below = (
            real.parts[len(r.parts) :]
            for r in self.allowed
            if real.parts[: len(r.parts)] == r.parts
        )
        return any(".git" not in parts for parts in below)  # which may hold credentials


def _outer_includes(name: str, content: bytes) -> Iterator[str]:
    for included in _INCLUDE.findall(content):
        spelled = os.fsdecode(included).replace("\\", "/")
        sought = posixpath.normpath(posixpath.join(posixpath.dirname(name), spelled))
        if sought.startswith("../"):
            yield sought
