"""Digests of lwcbench's own files, for the keys of what they decide."""

import functools
import hashlib
import os
from pathlib import Path

from lwcbench.base.workspace import BUNDLED_VECTORS, NATIVE, PACKAGE

_NOT_BESIDE_THE_DRIVER = ("leakage", "testbench", "timing", "vivado")


@functools.cache
def tree_digest(*roots: Path) -> str:
    """The content of files and folders that do not change during a run."""
    total = hashlib.sha256()
    for root in roots:
        for path in _files(root):
            total.update(_file_digest(path))
    return total.hexdigest()


def code_digest(*parts: str) -> str:
    """Of modules and packages, by their paths within lwcbench."""
    return tree_digest(*(PACKAGE / part for part in parts))


@functools.cache
def driver_digest() -> str:
    """Of the native code that runs and observes software."""
    folders = sorted(path for path in NATIVE.iterdir() if path.name not in _NOT_BESIDE_THE_DRIVER)
    return tree_digest(*folders)


@functools.cache
def harness_digest() -> str:
    """Of all that a job can run, to tell one lwcbench from another. No cache key holds it."""
    parts = ("base", "system", "operations", "inputs", "building", "targets", "measure", "checks")
    return tree_digest(
        *(PACKAGE / part for part in (*parts, "run/stages")), NATIVE, BUNDLED_VECTORS
    )


def _files(root: Path) -> list[str]:
    if not root.is_dir():
        return [str(root)]
    walk = os.walk(root)
    return sorted(
        f"{top}/{name}" for top, _, names in walk for name in names if name[-4:] != ".pyc"
    )


@functools.cache
def _file_digest(name: str) -> bytes:
    path = Path(name)
    return os.fsencode(path.name) + hashlib.sha256(path.read_bytes()).digest()
