"""Finds the implementations at or below the paths that the user names."""

import contextlib
import dataclasses
import functools
import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import COMPILED_SUFFIXES, Implementation, Operation
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs import archives, descriptions
from lwcbench.inputs.descriptions import DESCRIPTION, SOURCE_LISTS
from lwcbench.system.cache import Cache

OPERATIONS = {
    **{operation.value: (operation,) for operation in Operation},
    "crypto_aead_hash": (Operation.AEAD, Operation.HASH),
}
# Beside them in SUPERCOP, and with an api.h too.
_OTHER_OPERATION = re.compile(
    r"crypto_(?:box|core|decode|dh|encode|encrypt|hashblocks|kem|onetimeauth|rng"
    r"|scalarmult|secretbox|sign|sort|stream|verify)"
)
_UNKNOWN_OPERATION = "not an AEAD, a hash, an XOF or a MAC"
_SOFTWARE = "api.h"
_ENTRY_POINT = re.compile(rb"\b(crypto_(?:hash|xof|cxof))\s*\([^;]*?\)\s*\{")
_ALGORITHMS = {"aead": Operation.AEAD, "hash": Operation.HASH}
# Folders in the layout of the LWC development package.
_VARIANTS_FOLDER, _TESTBENCH_FOLDER, _PACKAGE_FOLDER = "src_rtl", "src_tb", "LWC_rtl"


@dataclass
class Discovery:
    implementations: list[Implementation] = field(default_factory=list)
    passed_over: dict[Path, str] = field(default_factory=dict)  # folder: why it is none


def discover(
    paths: Sequence[Path], cache: Cache, *, with_bundled: bool = False, named: str | None = None
) -> Discovery:
    """`named` is the ID of the one folder that `paths` leads to."""
    found = Discovery()
    taken: set[str] = set()
    seen: set[tuple[Path, str | None, Operation]] = set()
    for index, path in enumerate([*paths, *([BUNDLED_IMPLEMENTATIONS] if with_bundled else [])]):
        is_added = index == len(paths)
        here = list(_below(path, cache, found.passed_over))
        if named and not is_added:
            here = [_renamed(here or _undescribed_core(path), named, paths)]
        for implementation in here:
            folder = implementation.folder.resolve()
            if (
                place := (folder, implementation.description, implementation.operation)
            ) not in seen:
                seen.add(place)
                unique = _told_apart(implementation, taken, "bundled" if is_added else None, path)
                taken.add(unique.id)
                found.implementations.append(unique)
    return found


def parse_id(text: str) -> tuple[Operation, str, str]:
    operation, primitive, name = [*text.strip("/").split("/", 2), "", ""][:3]
    is_plain = all(part not in ("", ".", "..") for part in (primitive, *name.split("/")))
    if operation not in tuple(Operation) or not is_plain:
        raise UserError(
            f"{text} is not an ID; write crypto_aead/PRIMITIVE/NAME, "
            f"or likewise for {', '.join(list(Operation)[1:])}"
        )
    return Operation(operation), primitive, name


def _below(path: Path, cache: Cache, passed_over: dict[Path, str]) -> Iterator[Implementation]:
    given = Path(os.path.abspath(path))  # noqa: PTH100 - a link's own name says what it is
    if not given.exists():
        raise UserError(f"{path} does not exist")
    if given.is_file() and (given.suffix == ".toml" or given.name in SOURCE_LISTS):
        yield from _described_by(given, passed_over)
        return
    is_packed = archives.is_archive(given)
    if not is_packed and not given.is_dir():
        raise UserError(
            f"{path} is neither a folder nor a zip or tar archive, nor a core's .toml file"
        )
    top = archives.unpack(given, cache) if is_packed else given
    if not _operation_folder(top) and _operation_folder(top.resolve()):
        top = top.resolve()
    # Inside an archive, the folders above its own say nothing.
    ceiling = top.parent if is_packed else None
    tree = top if is_packed else _tree_of(top)
    checkout = None if is_packed else checkout_of(top)
    taken: set[str] = set()
    for marker in _without_twins(list(_markers(top, tree.resolve(), (), passed_over)), passed_over):
        folder = marker.parent
        for found in _identify(marker, ceiling, tree, passed_over):
            implementation = _told_apart(found, taken, None, path)
            taken.add(implementation.id)
            # Naming the folder itself is shortest, if that leads to the same tree.
            home = _operation_folder(folder)
            start = folder if not is_packed and home and home.parent == tree else given
            locator = _locator(implementation, start)
            yield dataclasses.replace(implementation, locator=locator, checkout=checkout)


def _without_twins(markers: list[Path], passed_over: dict[Path, str]) -> list[Path]:
    """A source list says less of a core than a file above it that takes sources from its folder."""
    described = {
        (marker.parent / name).resolve().parent: marker
        for marker in markers
        if marker.suffix == ".toml"
        for name in descriptions.source_names(marker)
    }
    kept = []
    for marker in markers:
        twin = described.get(marker.parent.resolve()) if marker.name in SOURCE_LISTS else None
        if twin and marker.parent.is_relative_to(twin.parent):
            passed_over[marker.parent] = f"{twin.name} describes the core of its {marker.name}"
        else:
            kept.append(marker)
    return kept


def _described_by(file: Path, passed_over: dict[Path, str]) -> list[Implementation]:
    """A file that is named itself may take its sources from anywhere in its checkout."""
    checkout = checkout_of(file.parent)
    found = list(_identify(file, None, checkout or _tree_of(file.parent), passed_over))
    return [
        dataclasses.replace(
            each, locator=(str(file), *(["--only", glob.escape(each.id)] if found[1:] else []))
        )
        for each in found
    ]


def _undescribed_core(path: Path) -> list[Implementation]:
    """A folder of nothing but Verilog or VHDL, which counts as a core once it is given an ID."""
    folder = Path(os.path.abspath(path))  # noqa: PTH100
    if not descriptions.hdl_files(folder):
        return []
    core = Implementation(Operation.AEAD, "", "", folder, _tree_of(folder), folder.parent, True)
    return [dataclasses.replace(core, locator=(str(folder),), description=None)]


def _tree_of(folder: Path) -> Path:
    """It takes in what a standard layout keeps beside the folder, to be shared."""
    if above := _operation_folder(folder):
        return above.parent
    package = _nearest_holding(_PACKAGE_FOLDER, [folder, *folder.parents[:3]])
    return package or (folder.parent if folder.parent.name == _VARIANTS_FOLDER else folder)


def checkout_of(folder: Path) -> Path | None:
    return _nearest_holding(".git", [folder, *folder.parents])


def _nearest_holding(name: str, folders: Iterable[Path]) -> Path | None:
    """Never the user's home or what lies above it."""
    inner = (folder for folder in folders if not Path.home().is_relative_to(folder))
    return next((folder for folder in inner if os.path.lexists(folder / name)), None)


def _locator(implementation: Implementation, start: Path) -> tuple[str, ...]:
    folder = implementation.folder
    is_alone = start == folder and "crypto_aead_hash" not in folder.parts
    # Xeda files share folders, and one file may name two ciphers.
    is_alone &= not descriptions.algorithms(folder / (implementation.description or "")) or (
        implementation.description == DESCRIPTION and not implementation.is_bare
    )
    if is_alone and not any(path.parent != folder for path in folder.rglob(_SOFTWARE)):
        return (str(start),)
    return (str(start), "--only", glob.escape(implementation.id))


def _markers(
    folder: Path, tree: Path, ancestors: tuple[Path, ...], passed_over: dict[Path, str]
) -> Iterator[Path]:
    """The files that mark implementations. Links are followed while they stay in the tree."""
    real = Path(os.path.realpath(folder))
    if real in ancestors:
        return
    if ancestors and not (real.is_relative_to(tree) or real.is_relative_to(ancestors[0])):
        passed_over[folder] = "a link that leads out of the named tree; name it as a PATH"
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        passed_over[folder] = str(error.strerror)
        return
    markers = _markers_among(folder, [entry.name for entry in entries])
    yield from markers
    for entry in entries:
        if entry.name.startswith(".") or entry.name == "__MACOSX" or not os.path.isdir(entry):  # noqa: PTH112
            continue
        child = Path(entry.path)
        if _OTHER_OPERATION.fullmatch(entry.name):
            passed_over[child] = _UNKNOWN_OPERATION
            continue
        inner = list(_markers(child, tree, (*ancestors, real), passed_over))
        yield from inner
        is_expected = folder.parent.name in OPERATIONS and not markers
        if not inner and (is_expected or folder.name in OPERATIONS):
            passed_over.setdefault(child, f"no {_SOFTWARE} or {DESCRIPTION}")


def _markers_among(folder: Path, names: list[str]) -> list[Path]:
    """Those of the first kind that the folder has."""
    for name in (_SOFTWARE, *(name for name in names if name.lower() == _SOFTWARE), DESCRIPTION):
        if name in names:
            return [folder / name]
    tomls = (folder / name for name in names if name.endswith(".toml") and name[0] != ".")
    xeda_files = list(filter(descriptions.algorithms, tomls))
    if xeda_files or folder.name == _TESTBENCH_FOLDER:
        return xeda_files
    return [folder / name for name in SOURCE_LISTS if name in names][:1]


def _operation_folder(folder: Path, ceiling: Path | None = None) -> Path | None:
    for candidate in (folder, *folder.parents):
        if candidate == ceiling:
            break
        if candidate.name in OPERATIONS:
            return candidate
    return None


def _identify(
    marker: Path, ceiling: Path | None, tree: Path, passed_over: dict[Path, str]
) -> Iterator[Implementation]:
    folder, is_core = marker.parent, marker.name.lower() != _SOFTWARE
    found = functools.partial(Implementation, folder=folder, tree=tree, is_core=is_core)
    found = functools.partial(found, description=marker.name) if is_core else found
    own_name = [marker.stem] if marker.suffix == ".toml" and marker.name != DESCRIPTION else []
    above = _operation_folder(folder, ceiling)
    if above and folder != above:
        primitive, *rest = folder.relative_to(above).parts
        name = "/".join(rest + own_name) or "default"
        for operation in OPERATIONS[above.name]:
            yield found(
                operation, _text(primitive), _text(name), primitive_folder=above / primitive
            )
    elif _OTHER_OPERATION.fullmatch(folder.parent.parent.name):
        passed_over[folder] = _UNKNOWN_OPERATION
    else:
        # A bare folder: its parent may be named for the cipher, and may hold its vectors.
        parent = folder.parent if folder.parent != ceiling else folder
        if parent.name == _VARIANTS_FOLDER and parent.parent != ceiling:
            parent = parent.parent
        named = {_ALGORITHMS[kind]: name for kind, name in descriptions.algorithms(marker).items()}
        guessed = {_guess_operation(marker): _text(parent.name or "unnamed")}
        name = _text(own_name[0] if own_name else folder.name)
        for operation, primitive in (named or guessed).items():
            yield found(operation, primitive, name, primitive_folder=parent, is_bare=True)


def _guess_operation(description: Path) -> Operation:
    """By the sizes that it declares, and then by the entry point that its sources name."""
    text = _start_of(description)
    if re.search(rb"CRYPTO_(?:NPUB|A)BYTES", text):
        return Operation.AEAD
    if b"CRYPTO_KEYBYTES" in text:
        return Operation.AUTH if b"CRYPTO_BYTES" in text else Operation.AEAD
    sources = (path for path in description.parent.iterdir() if path.suffix in COMPILED_SUFFIXES)
    named = set(_ENTRY_POINT.findall(b"".join(map(_start_of, sources))))
    # ascon-c's customised XOF has a crypto_hash too, and many a hash is built on an XOF.
    for operation in (Operation.CXOF, Operation.HASH, Operation.XOF):
        if operation.encode() in named and description.name.lower() == _SOFTWARE:
            return operation
    return Operation.HASH if b"CRYPTO_BYTES" in text else Operation.AEAD


def _start_of(path: Path) -> bytes:
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1 << 20)
    return b""


def _text(name: str) -> str:
    """A folder's name as it can stand in a record or on a terminal."""
    return "".join(c if c.isprintable() else "\ufffd" for c in name)


def _place(implementation: Implementation) -> Path:
    """The PATH that names it alone."""
    name = implementation.description
    return implementation.folder / (name if name and name != DESCRIPTION else "")


def _renamed(found: list[Implementation], named: str, paths: Sequence[Path]) -> Implementation:
    operation, primitive, name = parse_id(named)
    places = sorted({_place(each) for each in found})
    if len(paths) != 1 or len(places) != 1:
        hint = f"; name one, such as {places[0]}" if places[1:] else ""
        raise UserError(
            f"--as names a single folder, but {len(places)} were found in {paths[0]}{hint}"
        )
    return dataclasses.replace(
        found[0],
        operation=operation,
        primitive=primitive,
        name=name,
        is_bare=False,
        locator=(found[0].locator[0], "--as", named),
    )


def _told_apart(
    implementation: Implementation, taken: set[str], origin: str | None, path: Path
) -> Implementation:
    if implementation.id not in taken:
        return implementation
    if origin is None:
        above = _operation_folder(implementation.folder)
        home = above.parent if above else implementation.folder.parent.parent
        if home.name.lower() == "implementations":
            home = home.parent
        origin = _text(archives.stem(path) if path.is_file() else home.name)
    candidate, number = dataclasses.replace(implementation, origin=origin or "2"), 1
    while candidate.id in taken:
        number += 1
        candidate = dataclasses.replace(implementation, origin=f"{origin}-{number}")
    return candidate
