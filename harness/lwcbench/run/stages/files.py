"""Reads all that a job needs from the user's disk, so that it can then run on any machine."""

import contextlib
from dataclasses import dataclass

from lwcbench.base.errors import BuildError, JobError
from lwcbench.base.vocabulary import Implementation, Sizes, Sources
from lwcbench.checks import References
from lwcbench.inputs import load_sources
from lwcbench.inputs.design import Design, load_design
from lwcbench.inputs.sources import declared_sizes
from lwcbench.operations import APIS
from lwcbench.run.stages.job import Options
from lwcbench.run.stages.references import references_for, shipped_reference, submitted_reference


@dataclass(frozen=True)
class Ref:
    """A reference implementation, as a candidate for an oracle."""

    implementation: Implementation
    sources: Sources | JobError
    references: References


@dataclass(frozen=True)
class JobFiles:
    code: Sources | Design | Exception  # an error is raised where the job runs, and costs one row
    references: References
    submitted_ref: Ref | None

    @property
    def source_hash(self) -> str:
        if isinstance(self.code, Exception):
            return ""
        return (self.code.sources if isinstance(self.code, Design) else self.code).digest


def read_files(implementation: Implementation, build: str, options: Options) -> JobFiles:
    references = references_for(implementation, options.given_files)
    is_shipped = shipped_reference(implementation.operation, references.primitive)
    beside = None if is_shipped else submitted_reference(implementation)
    ref = read_ref(beside) if beside else None
    code: Sources | Design | Exception
    try:
        if implementation.is_core:
            code = load_design(implementation, _known_sizes(ref, references), build)
        else:
            code = load_sources(implementation)
    except Exception as error:
        code = error
    return JobFiles(code, references, ref)


def _known_sizes(ref: Ref | None, references: References) -> Sizes | None:
    """For a core. The `ref` comes first, since one name can stand for two functions."""
    if ref and isinstance(ref.sources, Sources):
        with contextlib.suppress(BuildError):
            return declared_sizes(ref.sources, APIS[ref.implementation.operation])
    return references.digests[0].sizes if references.digests else None


def read_ref(ref: Implementation) -> Ref:
    try:
        return Ref(ref, load_sources(ref), references_for(ref))
    except JobError as error:
        return Ref(ref, error, references_for(ref))
