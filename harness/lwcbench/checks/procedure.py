"""Makes the checks one after another, and adds their results up."""

import contextlib
import dataclasses
import operator
from collections.abc import Sequence
from dataclasses import dataclass

from lwcbench.base.errors import BuildError
from lwcbench.base.records import Branches, Coverage, Finding
from lwcbench.base.vocabulary import (
    RANKED_LENGTHS,
    Depth,
    Evidence,
    InputLimits,
    Inputs,
    Length,
    Shape,
    Status,
    worst,
)
from lwcbench.checks import first_calls
from lwcbench.checks.answers import answering, patterns
from lwcbench.checks.check import Check
from lwcbench.checks.patience import Patience
from lwcbench.checks.plan import UNCOUNTED, CasePlan, Work
from lwcbench.checks.references import Oracle, References, abridge
from lwcbench.checks.registry import CHECKS
from lwcbench.checks.result import FailedError, Result
from lwcbench.checks.subject import Subject
from lwcbench.inputs.constants import Constants
from lwcbench.operations.calls import Reply, Request
from lwcbench.targets.host import HostTarget
from lwcbench.targets.target import Target


@dataclass(frozen=True)
class Conclusion:
    findings: list[Finding]  # the worst first
    evidence: list[Evidence]
    notes: list[str]
    coverage: list[Coverage]
    longest: Shape
    branches: Branches | None
    no_overlap: bool
    addresses_unchecked: bool
    needs_guard: bool  # it changes something that its caller owns
    timed_out: bool
    depends_on_machine: bool
    work: Work
    needed_stack: int | None  # None unless that is all the memory that its calls take
    answers: dict[str, bytes]  # abridged; what makes an oracle of a reference
    witnesses: dict[str, tuple[Request, Reply]]  # the call that showed each finding

    @property
    def status(self) -> Status:
        return worst(finding.severity for finding in self.findings)


def examine(
    target: Target,
    references: References,
    limits: InputLimits,
    timeout: float,
    depth: Depth = Depth.STANDARD,
    oracle: Oracle | str = "",
    *,
    lengths: Sequence[Length] = RANKED_LENGTHS,
    constants: Constants | None = None,
    as_oracle: bool = False,
    checks: Sequence[Check] = CHECKS,
) -> Conclusion:
    """`oracle` may be why there is none. May raise UnsuitableError."""
    opening = Result()
    for name, limit in vars(limits).items():
        if limit is not None:
            opening.note(f"{name} is {limit}; longer cases are not applicable")
    oracle = _usable(oracle, target, references, opening)
    plan = CasePlan.at(depth, target.budget, UNCOUNTED)
    subject = Subject(target, limits, plan, Patience(timeout), references, oracle, as_oracle)
    subject = dataclasses.replace(subject, lengths=lengths, constants=constants or Constants())
    if not subject.allows_overlap:
        opening.note("it declares CRYPTO_NOOVERLAP, so no output may overlap an input")
    if isinstance(target, HostTarget) and depth is not Depth.QUICK and not as_oracle:
        target.follow_branches()
    with contextlib.suppress(FailedError):
        subject = first_calls.prepared(subject, opening)
    results = [opening]
    for check in checks:
        if check.is_for(subject):
            results.append(check.run(subject, (rule for each in results for rule in each.findings)))
            subject.known.evidence |= results[-1].evidence
    return _conclude(subject, results)


def identify(target: Target, limits: InputLimits, timeout: float) -> list[str] | None:
    """The primitives in the catalogue whose KAT it reproduces. None after a fault, which is left
    for the checks to find."""
    try:
        return patterns.names_of(*_for_answers_alone(target, limits, timeout))
    except FailedError:
        return None


def answer_kat(target: Target, limits: InputLimits, timeout: float) -> list[tuple[Inputs, bytes]]:
    """Its answers to NIST's input pattern. As in genkat, each must decrypt again."""
    try:
        subject, result = _for_answers_alone(target, limits, timeout)
        answers = patterns.answers_to(subject, result, target.api.kat_pattern)
        answering.round_trip(subject, result, answers)
    except FailedError as error:
        raise BuildError(str(error)) from error
    return [(each.inputs, each.output) for each in answers]


def _for_answers_alone(
    target: Target, limits: InputLimits, timeout: float
) -> tuple[Subject, Result]:
    plan, result = CasePlan.at(Depth.QUICK, target.budget, UNCOUNTED), Result()
    subject = Subject(target, limits, plan, Patience(timeout), References(""))
    return first_calls.prepared(subject, result), result


def _usable(
    oracle: Oracle | str, target: Target, references: References, result: Result
) -> Oracle | str:
    if isinstance(oracle, Oracle):
        if references.options_used(target.sizes) and not references.options_used(oracle.sizes):
            oracle = oracle.adapted_to(target.sizes)
        options = (references.options_used(each.sizes) for each in (oracle, target))
        is_alike = oracle.sizes.agree_with(target.sizes) and operator.eq(*options)
        if is_alike or references.extendable:
            return dataclasses.replace(oracle, is_extendable=references.extendable)
        oracle = f"{oracle.name} declares other sizes, so it was not compared with"
    result.note(oracle)
    return oracle or "there is no other reference code to compare it with"


def _conclude(subject: Subject, results: Sequence[Result]) -> Conclusion:
    known, order = subject.known, list(Status)
    findings = [finding for result in results for finding in result.findings.values()]
    answers = {label: abridge(a.output) for label, a in known.answers.items() if subject.is_oracle}
    target = subject.target
    branches = target.stop_following_branches() if isinstance(target, HostTarget) else None
    has_failed = any(finding.severity is Status.FAIL for finding in findings)
    return Conclusion(
        findings=sorted(findings, key=lambda finding: -order.index(finding.severity)),
        evidence=[evidence for evidence in Evidence if evidence in known.evidence],
        notes=list(dict.fromkeys(note for result in results for note in result.notes)),
        coverage=_summed([entry for result in results for entry in result.coverage]),
        longest=Shape(*map(max, zip(*(result.longest for result in results), strict=True))),
        branches=None if has_failed else branches,
        no_overlap=not subject.allows_overlap,
        addresses_unchecked=known.addresses_unchecked,
        needs_guard=known.needs_guard,
        timed_out=any(result.timed_out for result in results),
        depends_on_machine=any(result.depends_on_machine for result in results),
        work=subject.plan.work,
        needed_stack=None if known.uses_heap or known.ran_out_of_memory else known.stack_bytes,
        answers=answers,
        witnesses={name: call for result in results for name, call in result.witnesses.items()},
    )


def _summed(entries: Sequence[Coverage]) -> list[Coverage]:
    """One entry for each rule, and for each vector file."""
    groups: dict[tuple[str, str | None], list[Coverage]] = {}
    for entry in entries:
        groups.setdefault((entry.check, entry.file), []).append(entry)
    summed = []
    for (check, file), group in groups.items():
        planned, ran = sum(each.planned for each in group), sum(each.ran for each in group)
        reasons = "; ".join(dict.fromkeys(each.reason for each in group if each.reason))
        reason = reasons if reasons and (ran < planned or not ran) else None
        longest = max(each.longest_bytes or 0 for each in group) or None
        summed.append(
            Coverage(
                check=check,
                planned=planned,
                ran=ran,
                reason=reason,
                file=file,
                longest_bytes=longest,
            )
        )
    return summed
