"""Skeletons for a new cipher, implementation or core. They build, and fail until filled in."""

import difflib
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import NamedTuple

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import CORE_OPERATIONS, Operation, Sizes
from lwcbench.base.workspace import BUNDLED_DOCS, BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs import parse_id
from lwcbench.inputs.discovery import checkout_of
from lwcbench.inputs.manifest import MANIFEST
from lwcbench.inputs.vectors.catalogue import all_digests, digests_for
from lwcbench.operations import APIS
from lwcbench.run import adapting, wrapping
from lwcbench.run.export import write_new_folder

_SKELETONS = Path(__file__).with_name("skeletons")
_ADAPTERS = {"rust": "src/lib.rs", "python": "adapter.py"}
_SHOWN_HEADERS = 6
_USUAL_SIZES = Sizes(key=16, nonce=16, expansion=16, digest=32)


class Skeleton(NamedTuple):
    operation: Operation
    primitive: str
    primitive_folder: Path
    folder: Path
    is_core: bool
    wrapped: wrapping.Draft | None = None


def reaches(root: Path, library: Path, *, is_core: bool) -> bool:
    """Whether a manifest or a design.toml in the tree `root` may name the library's files."""
    tops = (root, None if is_core else checkout_of(root.absolute()))
    return any(top and library.resolve().is_relative_to(top.resolve()) for top in tops)


def lay_out(identifier: str, root: Path, *, is_core: bool, library: Path | None = None) -> Skeleton:
    operation, primitive, name = parse_id(identifier)
    if not re.fullmatch(r"[\w.+/-]+", f"{primitive}/{name}", re.ASCII):
        raise UserError(f"{identifier}: use letters, digits and . + - _ in a name")
    if is_core and operation not in CORE_OPERATIONS:
        raise UserError(f"the hardware interfaces have no {operation}, so there is no such core")
    folder = root / operation / primitive / name
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} exists already; nothing was written")

    known = digests_for(operation, primitive)
    sizes = known[0].sizes if known else _USUAL_SIZES
    values: dict[str, object] = {"primitive": primitive, **vars(sizes)}
    values["lwc"] = _lwc_table(operation, primitive, sizes)
    wrapped = wrapping.draft(library, folder) if library and not is_core else None
    kind = "core" if is_core else operation.value
    if library and is_core:
        kind, values = "adapter", values | adapting.wrapped_core(library).values(folder)
    templates = {path.name: path for path in (_SKELETONS / kind).iterdir()}
    if wrapped and wrapped.language in _ADAPTERS:
        (adapter,) = (_SKELETONS / wrapped.language).glob(f"{operation}.*")
        templates = {"api.h": templates["api.h"], _ADAPTERS[wrapped.language]: adapter}
    files = {
        name: Template(path.read_text()).substitute(values) for name, path in templates.items()
    }
    files |= wrapped.files if wrapped else {}
    write_new_folder(folder, {name: text.encode() for name, text in sorted(files.items())})
    return Skeleton(operation, primitive, root / operation / primitive, folder, is_core, wrapped)


def next_steps(skeleton: Skeleton) -> list[str]:
    """The lines that lead from the skeleton to its rank."""
    steps = [f"{number}. {step}" for number, step in enumerate(_steps(skeleton), 1)]
    operation, primitive = skeleton.operation, skeleton.primitive
    if digests_for(operation, primitive) or _reference(skeleton):
        return steps
    names = {entry.primitive for entry in all_digests() if entry.operation is operation}
    nearest = difflib.get_close_matches(primitive.lower(), sorted(names))
    known = f" It knows {', '.join(nearest)}." if nearest else ""
    return [
        f"lwcbench has no vectors of {primitive}, and takes it for a new cipher.{known}",
        *steps,
    ]


def _steps(skeleton: Skeleton) -> Iterator[str]:
    operation, primitive, primitive_folder, folder, is_core, wrapped = skeleton
    is_known, reference = bool(digests_for(operation, primitive)), _reference(skeleton)
    if not is_known and not APIS[operation].is_extendable:
        sizes = "design.toml" if is_core else "api.h"
        yield f"Set the sizes in {sizes}{f', as in {_typed(reference)}' if reference else ''}."
    if is_core:
        yield (
            f"Fill in the parts marked TODO in {next(folder.glob('*.v')).name}, and list further "
            f"sources in design.toml. See {BUNDLED_DOCS / 'hardware.md'}"
        )
    elif wrapped and wrapped.language in _ADAPTERS:
        yield f"In {_ADAPTERS[wrapped.language]}, call the library at each TODO."
        if wrapped.language == "rust":
            yield f"Get its dependencies: run `cargo fetch` in {_typed(folder)}"
    else:
        (code,) = folder.glob("*.c")
        if wrapped is None:
            yield f"Fill in the parts marked TODO in {code.name}."
        else:
            yield f"Look over the sources in {MANIFEST}: all are compiled, on every platform."
            headers = wrapped.headers
            some = ", ".join(headers[:_SHOWN_HEADERS]) + ", ..." * (len(headers) > _SHOWN_HEADERS)
            yield (
                f"In {code.name}, include the library's header{f' ({some})' if some else ''}, "
                "and call it at each TODO. Pass on what it returns, and leave its output as it is."
            )
    if not is_known and not reference:
        make = (
            f"write the cipher in C first: lwcbench new {operation}/{primitive}/ref"
            if is_core
            else "make one from this code: "
            f"lwcbench vectors generate {_typed(folder)} --out {_typed(primitive_folder)}"
        )
        yield f"Put the cipher's KAT file in {_typed(primitive_folder)}. If it has none, {make}"
    one_build = "" if is_core else " --build gcc-O2"
    yield f"Check it: lwcbench check {_typed(folder)}{one_build}"
    if wrapped and wrapped.language == "python":  # which gets no figures
        return
    # In a checkout the skeleton itself lies among the bundled folders.
    if is_known and (BUNDLED_IMPLEMENTATIONS / operation / primitive).is_dir():
        ranking = "synth" if is_core else "bench"
        rivals = f"--with-bundled --only '*/{primitive}/*'"
        yield f"Rank it beside ours: lwcbench {ranking} {_typed(folder)} {rivals}{one_build}"
    else:
        where = "" if is_core else " -p cortex-m4"
        yield f"Rank it: lwcbench run {_typed(folder)} --with-published{where}{one_build}"


def _reference(skeleton: Skeleton) -> Path | None:
    """The user's `ref` of this cipher, which the new code will be held to."""
    folder = skeleton.primitive_folder / "ref"
    return folder if folder != skeleton.folder and (folder / "api.h").is_file() else None


def _typed(path: Path) -> str:
    """As one would type it in the current folder."""
    here = Path.cwd()
    return shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path))


def _lwc_table(operation: Operation, primitive: str, sizes: Sizes) -> str:
    if operation is Operation.HASH:
        return f'hash.algorithm = "{primitive}"\nhash.digest_bits = {8 * sizes.digest}'
    bits = {"key": sizes.key, "npub": sizes.nonce, "tag": sizes.expansion - sizes.nsec}
    lines = [f"aead.{field}_bits = {8 * count}" for field, count in bits.items() if count]
    return "\n".join([f'aead.algorithm = "{primitive}"', *lines])
