"""What one check found, and how much it covered."""

from dataclasses import dataclass, field
from typing import NoReturn

from lwcbench.base.records import Coverage, Finding
from lwcbench.base.vocabulary import Evidence, Shape, Status
from lwcbench.checks import wording
from lwcbench.checks.plan import Sample
from lwcbench.checks.rules import Rule
from lwcbench.operations.calls import Reply, Request

_NOTHING = Shape(0, 0)


class FailedError(Exception):
    """The verdict is `fail`; further checks would only find the same fault again."""


@dataclass
class Result:
    earlier: frozenset[Rule] = frozenset()  # broken in the checks before this one
    findings: dict[Rule, Finding] = field(default_factory=dict)
    witnesses: dict[str, tuple[Request, Reply]] = field(default_factory=dict)  # by the check
    coverage: list[Coverage] = field(default_factory=list)
    evidence: set[Evidence] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    timed_out: bool = False
    depends_on_machine: bool = False  # on its clock, say; then the verdict is not to be cached
    longest: Shape = _NOTHING  # message and AD, each the longest that was tried

    def has(self, rule: Rule) -> bool:
        return rule in self.findings or rule in self.earlier

    def report(
        self, rule: Rule, message: str, request: Request | None = None, reply: Reply | None = None
    ) -> None:
        """Only a rule's first finding is kept; checks try their smallest inputs first."""
        if self.has(rule):
            return
        if request and reply:
            self.witnesses[rule.check] = request, reply
        case = wording.case(request, reply) if request else []
        self.findings[rule] = Finding(
            check=rule.check, severity=rule.severity, message=message, case=case
        )
        if rule.severity is Status.FAIL:
            raise FailedError(message)

    def fail(
        self, rule: Rule, message: str, request: Request | None = None, reply: Reply | None = None
    ) -> NoReturn:
        self.report(rule, message, request, reply)
        raise AssertionError(f"{rule} does not fail an implementation")

    def cover(self, rule: Rule, sample: Sample, file: str | None = None) -> None:
        planned, ran, reason = sample
        why = reason if ran < planned or not ran else None
        entry = Coverage(check=rule.check, planned=planned, ran=ran, reason=why or None, file=file)
        self.coverage.append(entry)

    def reach(self, shape: Shape) -> None:
        self.longest = Shape(*map(max, self.longest, shape))

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)
