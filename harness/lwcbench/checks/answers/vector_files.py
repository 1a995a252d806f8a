"""Runs the records of vector files, each on its own inputs."""

from collections import Counter

from lwcbench.base.vocabulary import Depth, Evidence, Vector
from lwcbench.checks import wording
from lwcbench.checks.answers import answering, patterns
from lwcbench.checks.calling import NoRoomError, ask, with_junk
from lwcbench.checks.check import Check
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.inputs.vectors.files import Misfit
from lwcbench.operations import Function
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case

_ONLY_PAST_THE_TAG = "a tag that is wrong only beyond the bytes that this one has"


def _check(subject: Subject, result: Result) -> None:
    references = subject.references
    for file in (*references.given_files, *references.found_files):
        name = file.path.name
        fitted = [_usable(subject, each) for each in file.fitted(references.taker(subject.sizes))]
        vectors = [each for each in fitted if isinstance(each, Vector)]
        misfits = Counter(each for each in fitted if isinstance(each, str))
        if not vectors and file in references.given_files:
            text = f"none of the {file.total} records of {name} is applicable"
            result.report(Rule.NO_REFERENCE, f"{text}: {_counted(misfits)}")
        sample = Sample(file.total, len(vectors), _counted(misfits))
        try:
            if moot := run(subject, result, name, vectors, Rule.KAT_FILE):
                misfits[_ONLY_PAST_THE_TAG] = moot
                sample = Sample(file.total, len(vectors) - moot, _counted(misfits))
        except NoRoomError as error:
            sample = Sample(file.total, 0, f"there is too little memory: {error}")
        finally:
            result.cover(Rule.KAT_FILE, sample, name)
        if sample.ran and any(vector.valid for vector in vectors):
            result.evidence.add(Evidence.SUBMITTED)
        result.note(
            f"{name}: {sample.ran} records checked, {file.total - sample.ran} not applicable"
        )
        if sample.ran and (partly := sum(vector.tag_excess != 0 for vector in vectors)):
            result.note(f"in {partly} records of {name}, the shorter of two tags was compared")


def _usable(subject: Subject, vector: Vector | Misfit) -> Vector | str:
    if isinstance(vector, Misfit):
        return vector
    if not subject.limits.allow(*vector.inputs.shape):
        return "an input beyond the declared limits"
    if not subject.allows(vector.inputs) or len(vector.output) > subject.target.capacity:
        return "more bytes than this platform takes"
    # These have a check of their own, in which a crash is less grave.
    is_short = len(vector.output) - min(vector.tag_excess, 0) < subject.sizes.expansion
    return "a ciphertext shorter than a tag" if is_short and not vector.valid else vector


def _counted(misfits: Counter[str]) -> str:
    return "left out are " + ", ".join(f"{n} with {why}" for why, n in misfits.most_common())


def run(subject: Subject, result: Result, name: str, vectors: list[Vector], rule: Rule) -> int:
    """Returns how many of the records that must be rejected have turned out not to apply."""
    primitive = subject.references.primitive
    valid = [vector for vector in vectors if vector.valid]
    group = [Case(f"{name}, {each.label}", each.inputs) for each in valid]
    records = dict(zip(group, valid, strict=True))

    def judge(case: Case, output: bytes) -> str | None:
        record = records[case]
        output = output[: len(output) + min(record.tag_excess, 0)]
        if output == record.output:
            return None
        text = wording.difference(subject.api.forward.fields[2], record.output, output)
        digest = patterns.kat_digest(((v.inputs, v.output) for v in valid), subject.api.operation)
        if (owners := patterns.names_with_digest([digest])) and primitive not in owners:
            text += f"; that file is the KAT of {' = '.join(owners)}"
        return text + patterns.variant_hint(subject, result, unless=primitive)

    answers = answering.answer(subject, result, group, judge, rule, may_not_fit=True)
    answering.round_trip(subject, result, answers, rule, may_not_fit=True)
    return _refuse(subject, result, name, [v for v in vectors if not v.valid], rule)


def _refuse(subject: Subject, result: Result, name: str, invalid: list[Vector], rule: Rule) -> int:
    # A short tag is given the right ending, so that only the record's own bytes are wrong.
    short = [Case(each.label, each.inputs) for each in invalid if each.tag_excess < 0]
    endings = iter(answering.answer(subject, result, short, may_not_fit=True))
    outputs = [
        each.output + (next(endings).output[each.tag_excess :] if each.tag_excess < 0 else b"")
        for each in invalid
    ]
    pairs = zip(invalid, outputs, strict=True)
    requests = with_junk([Request.backward(v.inputs, output, subject.api) for v, output in pairs])
    rows = zip(invalid, requests, ask(subject, result, requests), strict=True)
    accepted = [row for row in rows if row[2].code == 0]
    for vector, request, reply in accepted:
        # Cutting the tag may have cut off what was wrong with it.
        again = request._replace(function=Function.ENCRYPT, data=reply.output, nsec=reply.nsec)
        if vector.tag_excess <= 0 or ask(subject, result, [again])[0].output != request.data:
            text = f"{wording.call(request)} accepted a record that must be rejected"
            result.fail(rule, f"{name}, {vector.label}: {text}", request, reply)
    return len(accepted)


CHECK = Check(
    (Rule.KAT_FILE,),
    _check,
    applies=lambda subject: bool(subject.references.given_files or subject.references.found_files),
    depth=Depth.QUICK,
    bears_on_answers=True,
)
