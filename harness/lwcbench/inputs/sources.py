"""Gathers the files of a software folder, and those that its manifest names."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace

from lwcbench.base.errors import BuildError, JobError, UserError
from lwcbench.base.text import decode_text
from lwcbench.base.vocabulary import CARGO_MANIFEST, Implementation, InputLimits, Sizes, Sources
from lwcbench.inputs import spelling
from lwcbench.inputs.design import load_design
from lwcbench.inputs.file_reader import FileReader
from lwcbench.inputs.library import add_library, add_path_dependencies
from lwcbench.inputs.manifest import MANIFEST, Manifest
from lwcbench.inputs.settings import read_toml, validate
from lwcbench.operations import Api

API = "api.h"
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


def load_sources(implementation: Implementation) -> Sources:
    """The files of a software folder."""
    manifest = _manifest_of(implementation)
    is_crate = (implementation.folder / CARGO_MANIFEST).is_file() and not manifest.command
    reader = FileReader(implementation, is_c=not (is_crate or manifest.command))
    reader.add_folder(implementation.folder)
    if is_crate:
        add_path_dependencies(reader, implementation.checkout)
    for name in manifest.common:
        reader.add_common(name)
    reader.add_common_headers()
    library = add_library(reader, manifest, implementation.checkout)
    reader.add_outer_includes()
    if implementation.shares:
        macros = (f"{name}={implementation.shares}" for name in _shared_parts(reader.files))
        library = replace(library, defines=(*library.defines, *macros))
    notes = tuple(_respell(reader.files))
    limits = InputLimits(manifest.max_message_bytes, manifest.max_ad_bytes)
    return Sources(
        reader.files,
        manifest.libraries,
        limits,
        reader.unreadable,
        manifest.cpu_features,
        notes,
        library,
        manifest.command,
        manifest.unmasked,
        implementation.shares,
    )


def is_masked(implementation: Implementation) -> bool:
    with contextlib.suppress(JobError):  # its job says so
        if implementation.is_core:
            return bool(load_design(implementation).sizes.shares)
        return load_sources(implementation).is_masked
    return False


def is_command(implementation: Implementation) -> bool:
    with contextlib.suppress(BuildError):  # its job says so
        return not implementation.is_core and bool(_manifest_of(implementation).command)
    return False


def declared_sizes(sources: Sources, api: Api) -> Sizes:
    """For code that no C compiler reads `api.h` for."""
    text = _COMMENT.sub(" ", decode_text(sources.files.get(API, b""), errors="replace"))
    values = {}
    for macro, name in api.macros.items():
        found = re.findall(rf"#\s*define\s+CRYPTO_{macro}\b(.*)", text)
        number = len(found) == 1 and re.fullmatch(r"[\s(]*(0|[1-9]\d{0,5})[uUlL]*[\s)]*", found[0])
        if number:
            values[name] = int(number[1])
        elif name != "no_overlap" and (found or name != "nsec"):
            raise BuildError(f"{API} must define CRYPTO_{macro} once, as a plain number")
    if values.get("digest") == 0:
        raise BuildError(f"{API} gives CRYPTO_BYTES as 0")
    lengths = (values.get(name, 0) for name in ("key", "nonce", "nsec", "expansion", "digest"))
    key, nonce, nsec, expansion, digest = lengths
    return Sizes(key, nonce, nsec, expansion, digest, bool(values.get("no_overlap")))


def _manifest_of(implementation: Implementation) -> Manifest:
    reader, path = FileReader(implementation), implementation.folder / MANIFEST
    if os.path.lexists(path):
        reader.add(MANIFEST, path)
    try:
        return validate(Manifest, read_toml(path), MANIFEST) if reader.files else Manifest()
    except UserError as error:
        raise BuildError(str(error)) from error


def _respell(files: dict[str, bytes]) -> Iterator[str]:
    """Adds each file under the names by which Windows would find it too. Says so of each."""
    if API not in files and (shouted := next((n for n in files if n.lower() == API), None)):
        files[API] = files.pop(shouted)
        yield f"{shouted} was taken for {API}"
    for path, (meant, content) in sorted(spelling.forwarding_headers(files).items()):
        files[path] = content
        yield f"{meant} was taken for {path}, which is included, as it would be on Windows"


def _shared_parts(files: dict[str, bytes]) -> list[str]:
    """The macros for what is not in the clear by design. If all is, it has only been left so."""
    text = decode_text(files.get(API, b""), errors="replace")
    counts = dict(re.findall(r"#\s*define\s+(NUM_SHARES_\w+)\s+(\w+)", text))
    return [name for name, count in counts.items() if count != "1"] or list(counts)
