"""What a check is: what it needs, and what it gives."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from lwcbench.base.vocabulary import Depth, Status
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import FailedError, Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.targets.command import CommandTarget
from lwcbench.targets.host import HostTarget
from lwcbench.targets.target import Target

_DEPTHS = list(Depth)


@dataclass(frozen=True)
class Check:
    rules: tuple[Rule, ...]  # whose coverage says so if it is not made
    make: Callable[[Subject, Result], None]
    target: type[Target] | tuple[type[Target], ...] = Target  # the kinds that it is for
    needs_backward: bool = False  # of the operation
    needs_decryption: bool = False
    applies: Callable[[Subject], bool] = lambda subject: True
    depth: Depth = Depth.STANDARD  # the least at which it is made
    bears_on_answers: bool = False  # so that an oracle must pass it too
    # What is still worth doing of it when an earlier check has failed.
    after_failure: Callable[[Subject, Result], None] | None = None

    def is_for(self, subject: Subject) -> bool:
        return (
            (isinstance(subject.target, self.target) or self._is_beyond(subject))
            and (subject.api.backward is not None or not self.needs_backward)
            and (subject.api.decrypts or not self.needs_decryption)
            and (self.bears_on_answers or not subject.is_oracle)
            and self.applies(subject)
        )

    def run(self, subject: Subject, earlier: Iterable[Rule] = ()) -> Result:
        """`earlier` are the rules that the checks before it have found broken."""
        result = Result(frozenset(earlier))
        make: Callable[[Subject, Result], None] | None = self.make
        why_not = ""
        if any(rule.severity is Status.FAIL for rule in result.earlier):
            make, why_not = self.after_failure, "checking stopped at the first failure"
        elif _DEPTHS.index(subject.plan.depth) < _DEPTHS.index(self.depth):
            make, why_not = None, f"it is not made at depth {subject.plan.depth}"
        if self._is_beyond(subject):
            make, why_not = None, "of a command, only the answers can be seen"
        for rule in self.rules if why_not else ():
            result.cover(rule, Sample(0, 0, why_not))
        if make:
            with contextlib.suppress(FailedError):
                make(subject, result)
        for entry in result.coverage:
            entry.longest_bytes = max(result.longest) if entry.ran and any(result.longest) else None
        return result

    def _is_beyond(self, subject: Subject) -> bool:
        """Whether other software would get it, so that its verdict must say that it did not."""
        target = subject.target
        is_for_software = issubclass(HostTarget, self.target)
        return (
            isinstance(target, CommandTarget)
            and is_for_software
            and not isinstance(target, self.target)
        )
