"""Inputs that were solved so that a cipher's inner values reach their edges."""

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.answers import patterns, vector_files
from lwcbench.checks.calling import NoRoomError
from lwcbench.checks.check import Check
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.inputs.vectors.catalogue import edge_vectors
from lwcbench.inputs.vectors.files import VectorFile


def _files(subject: Subject) -> list[VectorFile]:
    """By the function that it has been found to compute, whatever it is called."""
    names = patterns.names_with_digest([kat.sha256] if (kat := subject.known.kat) else [])
    if subject.references.is_shipped:
        names.append(subject.references.primitive)
    return [file for name in dict.fromkeys(names) if (file := edge_vectors(name))]


def _check(subject: Subject, result: Result) -> None:
    for file in _files(subject):
        vectors = file.applicable(subject.references.taker(subject.sizes))
        fitting = [vector for vector in vectors if subject.allows(vector.inputs)]
        sample = Sample(len(vectors), len(fitting), "it cannot take the longest solved inputs")
        try:
            vector_files.run(subject, result, f"edges/{file.path.name}", fitting, Rule.REFERENCE)
        except NoRoomError as error:
            sample = Sample(len(vectors), 0, f"there is too little memory: {error}")
        finally:
            result.cover(Rule.REFERENCE, sample)


CHECK = Check(
    (),
    _check,
    applies=lambda subject: bool(_files(subject)),
    depth=Depth.QUICK,
    bears_on_answers=True,
)
