"""Runs the records of vector files, each on its own inputs."""

from lwcbench.base.vocabulary import Depth, Evidence, Vector
from lwcbench.checks import wording
from lwcbench.checks.answers import answering, patterns
from lwcbench.checks.calling import NoRoomError, ask, with_junk
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case


def _check(subject: Subject, result: Result) -> None:
    references, sizes = subject.references, subject.sizes
    for file in (*references.given_files, *references.found_files):
        name = file.path.name
        vectors = [
            vector
            for vector in file.applicable(sizes, references.extendable)
            if subject.allows(vector.inputs) and len(vector.output) <= subject.target.capacity
        ]
        # Ciphertexts shorter than a tag have a check of their own, in which a crash is less grave.
        vectors = [v for v in vectors if v.valid or len(v.output) >= sizes.expansion]
        if not vectors and file in references.given_files:
            text = f"none of the {file.total} records of {name} is applicable"
            result.report(Rule.NO_REFERENCE, f"{text}: it cannot take their sizes or options")
        sample = Sample(file.total, len(vectors), "it cannot take the others' sizes or options")
        try:
            run(subject, result, name, vectors, Rule.KAT_FILE)
        except NoRoomError as error:
            sample = Sample(file.total, 0, f"there is too little memory: {error}")
        finally:
            result.cover(Rule.KAT_FILE, sample, name)
        if sample.ran and any(vector.valid for vector in vectors):
            result.evidence.add(Evidence.SUBMITTED)
        result.note(
            f"{name}: {sample.ran} records checked, {file.total - sample.ran} not applicable"
        )


def run(subject: Subject, result: Result, name: str, vectors: list[Vector], rule: Rule) -> None:
    primitive = subject.references.primitive
    valid = [vector for vector in vectors if vector.valid]
    known = [Answer(f"{name}, {v.label}", v.inputs, v.output) for v in valid]
    expected = {Case(each.label, each.inputs): each.output for each in known}

    def judge(case: Case, output: bytes) -> str | None:
        if output == expected[case]:
            return None
        text = wording.difference(subject.api.forward.fields[1], expected[case], output)
        digest = patterns.kat_digest(((v.inputs, v.output) for v in valid), subject.api.operation)
        if (owners := patterns.names_with_digest([digest])) and primitive not in owners:
            text += f"; that file is the KAT of {' = '.join(owners)}"
        return text + patterns.variant_hint(subject, result, unless=primitive)

    group = [Case(each.label, each.inputs) for each in known]
    answering.answer(subject, result, group, judge, rule, may_not_fit=True)
    answering.round_trip(subject, result, known, rule, may_not_fit=True)

    invalid = [vector for vector in vectors if not vector.valid]
    requests = with_junk([Request.backward(vector.inputs, vector.output) for vector in invalid])
    for vector, request, reply in zip(
        invalid, requests, ask(subject, result, requests), strict=True
    ):
        if reply.code == 0:
            text = f"{wording.call(request)} accepted a record that must be rejected"
            result.fail(rule, f"{name}, {vector.label}: {text}", request, reply)


CHECK = Check(
    (Rule.KAT_FILE,),
    _check,
    applies=lambda subject: bool(subject.references.given_files or subject.references.found_files),
    depth=Depth.QUICK,
    bears_on_answers=True,
)
