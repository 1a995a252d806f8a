"""NIST's pattern of inputs, against the catalogue's digest. All are tried, at any speed."""

from collections.abc import Sequence

from lwcbench.base.vocabulary import Depth, Evidence
from lwcbench.checks.answers import answering, patterns
from lwcbench.checks.calling import NoRoomError, does_not_fit
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer
from lwcbench.checks.plan import Sample
from lwcbench.checks.references import Oracle
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.inputs.vectors.catalogue import KatDigest
from lwcbench.operations import cases
from lwcbench.operations.cases import Case


def _check(subject: Subject, result: Result) -> None:
    """To match no entry fails, unless the tree's checksums may yet show another version."""
    references = subject.references
    entries = [entry for entry in references.digests if entry.sizes.agree_with(subject.sizes)]
    if subject.options:
        entries = []
        result.cover(Rule.KAT_DIGEST, Sample(1, 0, "the published KAT is made without options"))
    usable = [entry for entry in entries if _is_within_limits(subject, entry.pattern)]
    matches = (e for e in usable if patterns.digest_of(subject, result, e.pattern) == e.sha256)
    match = subject.known.kat = next(matches, None)
    pattern = match.pattern if match else subject.api.kat_pattern
    answered = patterns.answers_to(subject, result, pattern)
    if entries:
        planned = len(cases.pattern(pattern, subject.sizes))
        why = "the published KAT has inputs beyond the declared limits"
        result.cover(Rule.KAT_DIGEST, Sample(planned, len(answered) if usable else 0, why))
    if match:
        result.evidence.add(match.evidence)
        kind = "official" if match.evidence is Evidence.OFFICIAL else "unofficial"
        result.note(f"reproduces the {kind} KAT of {match.primitive} ({match.source})")
    elif usable and (references.is_shipped or not references.tree_checksums):
        _fail(subject, result, usable[0])
    _compare(subject, result, answered, Rule.REFERENCE, "")
    try:
        answering.round_trip_some(subject, result, answered, subject.plan.budget.essential)
    except NoRoomError as error:
        raise does_not_fit(error) from error
    subject.known.answers.update((each.label, each) for each in answered)


def _is_within_limits(subject: Subject, pattern: str) -> bool:
    return all(subject.allows(case.inputs) for case in cases.pattern(pattern, subject.sizes))


def _fail(subject: Subject, result: Result, entry: KatDigest) -> None:
    hint = patterns.variant_hint(subject, result)
    answered = patterns.answers_to(subject, result, entry.pattern)
    _compare(subject, result, answered, Rule.KAT_DIGEST, hint)
    result.fail(
        Rule.KAT_DIGEST,
        f"its answers are not the KAT of {subject.references.primitive} ({entry.source}){hint}"
        + ("" if hint else "; give that file with --kat to see which record differs"),
    )


def _compare(
    subject: Subject, result: Result, answered: Sequence[Answer], rule: Rule, hint: str
) -> None:
    judge = answering.judge_by_oracle(subject, hint)
    group = [Case(each.label, each.inputs) for each in answered]
    if isinstance(subject.oracle, Oracle):
        subject.oracle.expect(group)
    if judge and any(judge(case, each.output) for case, each in zip(group, answered, strict=True)):
        # Again, to have the very call and its cause in the finding.
        answering.answer(subject, result, group, judge, rule)
        result.fail(Rule.HIDDEN_STATE, "the same calls gave a wrong answer once, and then not")


CHECK = Check((), _check, depth=Depth.QUICK, bears_on_answers=True)
