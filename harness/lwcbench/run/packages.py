"""Holds a submission package to NIST's rules: a `ref`, an `api.h` and a whole KAT a variant."""

import contextlib
import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import JobError, UserError
from lwcbench.base.records import Verdict
from lwcbench.base.vocabulary import COMPILED_SUFFIXES, Implementation, Operation, Sizes, Status
from lwcbench.base.workspace import Workspace
from lwcbench.checks import Rule
from lwcbench.inputs import archives, discover, load_sources
from lwcbench.inputs.discovery import OPERATIONS
from lwcbench.inputs.vectors.files import VectorFile, read_vector_file
from lwcbench.operations import APIS, cases
from lwcbench.results.validation import Requirement, Validation, for_the_submitter, without_paths
from lwcbench.run.stages.references import catalogue_limits, vector_files_beside
from lwcbench.system.cache import Cache

_REF = "ref"
_REF_FOLDER, _API, _KAT, _REPRODUCED = "ref", "api.h", "complete KAT", "KAT reproduced"


@dataclass(frozen=True)
class Package:
    path: Path
    top: Path  # where its files are
    implementations: list[Implementation]
    passed_over: dict[Path, str]


def open_package(path: Path, workspace: Workspace) -> Package:
    cache = Cache(workspace.cache)
    found = discover([path], cache)
    given = Path(os.path.abspath(path))  # noqa: PTH100 - as `discover` takes it
    top = archives.unpack(given, cache) if archives.is_archive(given) else given
    if not top.is_dir():
        raise UserError(f"{path} is no package: give a folder, or a zip or tar archive")
    return Package(given, top, found.implementations, found.passed_over)


def validation_of(
    package: Package, verdicts: Sequence[Verdict], workspace: Workspace, out: Path
) -> Validation:
    places = (package.top, package.path.parent, workspace.root, Path.home())
    roots = [str(each) for place in places for each in (place, place.resolve())]
    requirements = [
        each._replace(problem=without_paths(each.problem, roots))
        for operation, folder in _variants(package.top)
        for each in _requirements(operation, folder, package, verdicts)
    ]
    if not requirements:
        problem = "it has no folder crypto_aead/VARIANT or crypto_hash/VARIANT"
        requirements = [Requirement("the package", "layout", problem)]
    own_output = {workspace.runs, workspace.logs, workspace.latest_report.parent, out.resolve()}
    return Validation(
        package.path.name,
        _sha256(package.path, own_output),
        requirements,
        [for_the_submitter(each, package.path.name, roots) for each in verdicts],
        {without_paths(str(path), roots): why for path, why in package.passed_over.items()},
    )


def _folders_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if path.is_dir() and not path.name.startswith(".") and path.name != "__MACOSX"
    )


def _variants(folder: Path) -> Iterator[tuple[Operation, Path]]:
    if folder.name in OPERATIONS:
        yield from ((op, each) for each in _folders_in(folder) for op in OPERATIONS[folder.name])
    elif folder.parent.name in OPERATIONS:
        yield from ((operation, folder) for operation in OPERATIONS[folder.parent.name])
    else:
        for child in _folders_in(folder):
            yield from () if child.is_symlink() else _variants(child)


def _requirements(
    operation: Operation, folder: Path, package: Package, verdicts: Sequence[Verdict]
) -> Iterator[Requirement]:
    """One that hangs on another is left out where that is not met."""
    variant = f"{operation}/{folder.name}"
    found = (each for each in package.implementations if each.operation is operation)
    ref = next((e for e in found if e.folder == folder / _REF and not e.is_core), None)
    if ref or _has_code(folder / _REF):
        yield Requirement(variant, _REF_FOLDER)
        yield Requirement(variant, _API, "" if ref else "its ref has no api.h")
    elif others := [each.name for each in _folders_in(folder) if _has_code(each)]:
        yield Requirement(variant, _REF_FOLDER, f"it has no ref, only {', '.join(others)}")
    else:
        yield Requirement(variant, _REF_FOLDER, "it has no code, and so no ref")

    where = folder / _REF if (folder / _REF).is_dir() else folder
    place = ref or Implementation(operation, folder.name, _REF, where, package.top, folder)
    try:
        kat = _whole_kat(place)
    except UserError as error:
        yield Requirement(variant, _KAT, str(error))
        return
    yield Requirement(variant, _KAT)
    if ref:
        own = [each for each in verdicts if each.implementation == ref.id]
        yield Requirement(variant, _REPRODUCED, _why_not_reproduced(kat, own))


def _has_code(folder: Path) -> bool:
    return any(path.name.lower().endswith(COMPILED_SUFFIXES) for path in folder.rglob("*"))


def _whole_kat(ref: Implementation) -> VectorFile:
    """One with every pair of lengths that NIST's genkat takes. A UserError says what is amiss."""
    files = map(read_vector_file, vector_files_beside(ref))
    if not (own := [file for file in files if file.suits(ref.operation)]):
        raise UserError("it has no KAT file")
    limits = catalogue_limits(ref)
    with contextlib.suppress(JobError):  # its verdict says so
        limits &= load_sources(ref).limits
    due = cases.pattern(APIS[ref.operation].kat_pattern, Sizes())
    shapes = {case.inputs.shape for case in due if limits.allow(*case.inputs.shape)}
    lacking = {f: shapes - {each.inputs.shape for each in f.vectors if each.valid} for f in own}
    best = min(own, key=lambda file: len(lacking[file]))
    if absent := lacking[best]:
        message, ad = min(absent)
        raise UserError(
            f"{best.path.name} has only {len(shapes) - len(absent):,} of the {len(shapes):,} "
            f"records that are due; the first to be missing has {message} bytes of message"
            + f" and {ad} of AD"
            * APIS[ref.operation].has_ad
        )
    return best


def _why_not_reproduced(kat: VectorFile, verdicts: Sequence[Verdict]) -> str:
    name = kat.path.name
    for finding in (each for verdict in verdicts for each in verdict.findings):
        if finding.check == Rule.KAT_FILE.check and finding.message.startswith(name):
            return f"its ref does not: {finding.message}"
    tried = [
        each
        for verdict in verdicts
        for each in verdict.coverage or ()
        # The note is left only where no fault has cut the file short.
        if each.file == name and any(note.startswith(f"{name}: ") for note in verdict.notes)
    ]
    # A copy of the file in `ref` shares its name, and so its entry.
    if any(each.ran == each.planned for each in tried):
        return ""
    if tried:
        share = f"{tried[0].ran:,} of the {tried[0].planned:,} records"
        return f"only {share} of {name} fit its ref's api.h"
    worst = next((each for each in verdicts if each.status is Status.FAIL), None)
    verdict = worst or next(iter(verdicts), None)
    why = f"{verdict.status}, {verdict.reason}" if verdict else "it was not among the jobs"
    return f"its ref could not be tried on {name}: {why}"


def _sha256(path: Path, left_out: set[Path]) -> str:
    """Of a folder, that of what `sha256sum` prints for its files in order, less hidden ones."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    inner = {each for each in left_out if path.resolve() in each.parents}
    files = (each for each in path.rglob("*") if each.is_file())
    names = (each.relative_to(path) for each in files if inner.isdisjoint(each.resolve().parents))
    shown = (name for name in names if not any(part.startswith(".") for part in name.parts))
    lines = (
        os.fsencode(f"{_sha256(path / name, set())}  {name}\n")
        for name in sorted(shown, key=os.fsencode)
    )
    return hashlib.sha256(b"".join(lines)).hexdigest()
