"""Gathers the files of a software folder, and those that its manifest names."""

from collections.abc import Iterator

from lwcbench.base.errors import BuildError, UserError
from lwcbench.base.vocabulary import Implementation, InputLimits, Sources
from lwcbench.inputs import spelling
from lwcbench.inputs.file_reader import FileReader
from lwcbench.inputs.library import add_library
from lwcbench.inputs.manifest import MANIFEST, Manifest
from lwcbench.inputs.settings import read_toml, validate

API = "api.h"


def load_sources(implementation: Implementation) -> Sources:
    """The files of a software folder."""
    reader = FileReader(implementation)
    reader.add_folder(implementation.folder)
    manifest = Manifest()
    if MANIFEST in reader.files:
        try:
            manifest = validate(Manifest, read_toml(implementation.folder / MANIFEST), MANIFEST)
        except UserError as error:
            raise BuildError(str(error)) from error
    for name in manifest.common:
        reader.add_common(name)
    library = add_library(reader, manifest, implementation.checkout)
    reader.add_outer_includes()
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
    )


def _respell(files: dict[str, bytes]) -> Iterator[str]:
    """Adds each file under the names by which Windows would find it too. Says so of each."""
    if API not in files and (shouted := next((n for n in files if n.lower() == API), None)):
        files[API] = files.pop(shouted)
        yield f"{shouted} was taken for {API}"
    for path, (meant, content) in sorted(spelling.forwarding_headers(files).items()):
        files[path] = content
        yield f"{meant} was taken for {path}, which is included, as it would be on Windows"
