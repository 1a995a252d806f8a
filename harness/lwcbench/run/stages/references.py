"""Gathers what an implementation is compared with: files beside it, the catalogue, a `ref`."""

import contextlib
import dataclasses
import functools
import re
from pathlib import Path

from lwcbench.base.errors import UserError
from lwcbench.base.text import decode_text
from lwcbench.base.vocabulary import Implementation, InputLimits, Operation
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, BUNDLED_VECTORS
from lwcbench.checks import References
from lwcbench.inputs.spelling import find_on_disk
from lwcbench.inputs.vectors import catalogue
from lwcbench.inputs.vectors.catalogue import Checksums
from lwcbench.inputs.vectors.files import VectorFile, is_meant_as_vectors, read_vector_file
from lwcbench.system.own_code import tree_digest

_VECTOR_FILE = re.compile(r"(?!\.)(?:.*KAT.*\.txt|.*\.rsp)", re.IGNORECASE)
_REFERENCE_NAMES = ("ref", "reference")


def references_for(
    implementation: Implementation, given: tuple[VectorFile, ...] = ()
) -> References:
    """A damaged file beside the implementation is a UserError."""
    operation = implementation.operation
    found = []
    for path in vector_files_beside(implementation):
        with contextlib.suppress(*[UserError] * implementation.ignores_damaged_vectors):
            found.append(_read(path))
    local = References(
        implementation.primitive,
        tree_checksums=_tree_checksums(implementation.primitive_folder),
        found_files=tuple(file for file in found if file.suits(operation)),
        given_files=tuple(
            file for file in given if file.is_for(operation, known_name(implementation))
        ),
    )
    return with_catalogue(local, implementation)


def with_catalogue(references: References, implementation: Implementation) -> References:
    """With what is published on the implementation's primitive. Reads none of the user's files."""
    operation, primitive = implementation.operation, known_name(implementation)
    return dataclasses.replace(
        references,
        primitive=primitive,
        digests=catalogue.digests_for(operation, primitive),
        catalogue_checksums=catalogue.checksums_for(operation, primitive),
        is_shipped=shipped_reference(operation, primitive) is not None,
    )


def known_name(implementation: Implementation) -> str:
    """The catalogue's name for its primitive. A bare folder may carry that name itself."""
    names = [implementation.primitive, *([implementation.name] if implementation.is_bare else [])]
    for name in names:
        for entry in catalogue.digests_for(implementation.operation, name):
            return entry.primitive
    return implementation.primitive


def catalogue_limits(implementation: Implementation) -> InputLimits:
    entries = catalogue.digests_for(implementation.operation, known_name(implementation))
    return entries[0].limits if entries else InputLimits()


def shipped_reference(operation: Operation, primitive: str) -> Implementation | None:
    folder = BUNDLED_IMPLEMENTATIONS / operation / primitive / "ref"
    if not catalogue.digests_for(operation, primitive) or not (folder / "api.h").is_file():
        return None
    return Implementation(
        operation, primitive, "ref", folder, BUNDLED_IMPLEMENTATIONS, folder.parent
    )


def submitted_reference(implementation: Implementation) -> Implementation | None:
    home = implementation.primitive_folder
    if home is None:
        return None
    for name in _REFERENCE_NAMES:
        if (
            find_on_disk(home, f"{name}/api.h")
            and (home / name).is_dir()
            and _stays_within(home / name, implementation)
        ):
            return dataclasses.replace(
                implementation, name=name, folder=home / name, is_core=False, origin=""
            )
    return None


def identity(references: References) -> tuple[object, ...]:
    """For cache keys."""
    files = [
        [(f.path.name, f.digest) for f in group]
        for group in (references.found_files, references.given_files)
    ]
    checksums = (references.catalogue_checksums, references.tree_checksums)
    published = (references.digests, checksums, tree_digest(catalogue.EDGES))
    # Code under a name that the catalogue lacks is told which of all its ciphers it computes.
    catalogued = () if references.digests else tree_digest(BUNDLED_VECTORS)
    return (references.primitive, published, catalogued, references.is_shipped, files)


def _stays_within(path: Path, implementation: Implementation) -> bool:
    roots = (
        implementation.tree,
        implementation.primitive_folder or implementation.folder,
        implementation.folder,
    )
    return any(path.resolve().is_relative_to(root.resolve()) for root in roots)


def vector_files_beside(implementation: Implementation) -> list[Path]:
    """In its own folder and in each above it, up to the primitive's."""
    folder, home = implementation.folder, implementation.primitive_folder or implementation.folder
    folders = [each for each in (folder, *folder.parents) if each.is_relative_to(home)]
    return [
        path
        for each in folders
        for path in _named_as_vectors(each, each.stat().st_mtime_ns)
        if path.is_file() and _stays_within(path, implementation) and is_meant_as_vectors(path)
    ]


@functools.lru_cache(maxsize=256)
def _named_as_vectors(folder: Path, changed: int) -> list[Path]:
    """Remembered, since a primitive's folder would be listed again for each folder in it."""
    return sorted(path for path in folder.iterdir() if _VECTOR_FILE.fullmatch(path.name))


@functools.lru_cache(maxsize=32)
def _read(path: Path) -> VectorFile:
    return read_vector_file(path)


def _tree_checksums(folder: Path | None) -> Checksums | None:
    def read(name: str) -> str | None:
        if not folder or not (path := folder / name).is_file():
            return None
        with path.open("rb") as file:
            text = decode_text(file.read(1024), errors="replace").strip().lower()
        if text and not re.fullmatch(r"[0-9a-f]{64}", text):
            raise UserError(f"{path}, line 1: a checksum is 64 hexadecimal digits")
        return text or None

    small, big = read("checksumsmall"), read("checksumbig")
    return Checksums(small, big, "beside the implementation") if small or big else None
