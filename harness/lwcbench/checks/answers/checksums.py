"""SUPERCOP's two checksums, from the catalogue or from beside the implementation."""

import functools
from collections.abc import Callable

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import Depth, Evidence, Inputs, Sizes
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import host_library
from lwcbench.checks.answers import answering, patterns
from lwcbench.checks.calling import NoRoomError, attempt
from lwcbench.checks.check import Check
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.inputs.vectors.catalogue import Checksums
from lwcbench.inputs.vectors.checksums import Checksummer, shape_of
from lwcbench.operations import Api
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case

_TESTS = ("small", "big")
_BIG_CALLS = 4  # the big one may cost as much as so many of the longest calls


def _check(subject: Subject, result: Result) -> None:
    references, kat = subject.references, subject.known.kat
    published = [c for c in (references.catalogue_checksums, references.tree_checksums) if c]
    if (references.extendable and not kat) or subject.options:
        published = [c for c in published if c is references.tree_checksums]
    own = functools.cache(functools.partial(_checksum, subject, result))
    verdicts = {sums: _compare(sums, own) for sums in published}
    for sums, (matched, missed) in verdicts.items():
        if matched and not missed:
            result.evidence.add(Evidence.CHECKSUM)
            names = " and ".join(f"checksum{test}" for test in matched)
            result.note(f"reproduces SUPERCOP's {names} ({sums.source})")
            if references.digests and not kat:
                result.note(
                    f"the catalogue's KAT for {references.primitive} is of another function"
                )
            return
    for sums, (matched, missed) in verdicts.items():
        if not missed:
            continue
        text = f"checksum{missed} is {own(missed)}, not the published one ({sums.source})"
        # Matching one of the two is no other version of the cipher: it is a fault.
        if matched or references.is_shipped or not kat or kat.same_in_supercop:
            result.fail(
                Rule.CHECKSUM, text + ("" if kat else patterns.variant_hint(subject, result))
            )
        result.note(f"{text}, which may be of another version")


def _after_failure(subject: Subject, result: Result) -> None:
    """Is it the published function even so, with a rare fault?"""
    sums = subject.references.catalogue_checksums or subject.references.tree_checksums
    if not sums or not sums.small:
        return
    inputs = _inputs("small", subject.api, subject.sizes)
    try:
        replies = attempt(subject, result, [Request.forward(each, subject.api) for each in inputs])
    except UnsuitableError:
        return
    pairs = zip(inputs, (reply.output for reply in replies), strict=False)
    if _checksummer().checksum(pairs, subject.api) == sums.small:
        result.evidence.add(Evidence.CHECKSUM)
        result.note(f"its outputs still give SUPERCOP's checksumsmall ({sums.source})")


def _compare(sums: Checksums, own: Callable[[str], str | None]) -> tuple[list[str], str | None]:
    """The tests that match, and the first that does not."""
    matched: list[str] = []
    for test, expected in zip(_TESTS, (sums.small, sums.big), strict=True):
        if expected and (actual := own(test)):
            if actual != expected:
                return matched, test
            matched.append(test)
    return matched, None


def _checksum(subject: Subject, result: Result, test: str) -> str | None:
    plan, name = subject.plan, f"checksum{test}"
    count, longest = shape_of(test, subject.api)
    average = longest // 2 * len(subject.api.varying)
    if test == "big" and count * plan.work.of(average) > _BIG_CALLS * plan.budget.longest:
        result.cover(Rule.CHECKSUM, Sample(count, 0, f"{name} is too much work at this depth"))
        return None
    inputs = _inputs(test, subject.api, subject.sizes)
    if not all(map(subject.allows, inputs)):
        why = f"{name} has inputs beyond the declared limits or this platform's"
        result.cover(Rule.CHECKSUM, Sample(count, 0, why))
        return None
    group = [Case(f"{name} iteration {n}", each) for n, each in enumerate(inputs, 1)]
    try:
        answered = answering.answer(subject, result, group, may_not_fit=True)
        answering.round_trip_some(subject, result, answered, plan.budget.bulk)
    except NoRoomError:
        result.cover(Rule.CHECKSUM, Sample(count, 0, f"{name} needs too much memory"))
        return None
    result.cover(Rule.CHECKSUM, Sample(count, count))
    return _checksummer().checksum(((a.inputs, a.output) for a in answered), subject.api)


@functools.lru_cache(maxsize=4)
def _inputs(test: str, api: Api, sizes: Sizes) -> list[Inputs]:
    return _checksummer().inputs(test, api, sizes)


@functools.cache
def _checksummer() -> Checksummer:
    return Checksummer(host_library(NATIVE / "checksum" / "checksum.c"))


def _is_published(subject: Subject) -> bool:
    references = subject.references
    return bool(
        references.tree_checksums or (references.catalogue_checksums and not subject.options)
    )


CHECK = Check(
    (Rule.CHECKSUM,),
    _check,
    applies=_is_published,
    depth=Depth.QUICK,
    bears_on_answers=True,
    after_failure=_after_failure,
)
