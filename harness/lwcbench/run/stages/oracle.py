"""The third stage: a `ref` is checked on this machine, and its answers are kept to compare with."""

import contextlib
import dataclasses
import functools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import (
    BuildError,
    HangError,
    JobError,
    MissingToolError,
    TimeLimitError,
    UnsuitableError,
)
from lwcbench.base.vocabulary import Depth, Evidence, Implementation, InputLimits, Sizes, Status
from lwcbench.building.software import Toolchain
from lwcbench.checks import Oracle, examine
from lwcbench.checks.consulting import consult, consult_huge
from lwcbench.checks.plan import CasePlan, Work
from lwcbench.inputs.constants import constants_in
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case
from lwcbench.run.stages.build import build_key
from lwcbench.run.stages.command import Command, software_product
from lwcbench.run.stages.files import JobFiles, Ref, read_ref
from lwcbench.run.stages.job import Job, Options
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.outcomes import Outcomes, StageOutcome
from lwcbench.run.stages.references import catalogue_limits, identity, known_name, shipped_reference
from lwcbench.run.stages.software import Software
from lwcbench.system import tools
from lwcbench.system.cache import Cache, content_key, tool_cache
from lwcbench.targets.backends import is_native
from lwcbench.targets.host import HostTarget, for_oracles

_OUR_TIMEOUT = 60  # a user's short --timeout is not meant for our own code
# Some of our refs would take hours over a huge input, so these answer for them.
_FASTER_FOLDERS = ("opt64", "opt")
_MOST_LONGEST_CALLS = 8  # that a huge input may cost a submitted ref, at the depth that is asked


class _Answers(StageOutcome):
    sizes: Sizes
    answers: dict[str, str]  # abridged, in hexadecimal
    work: Work


class _HugeAnswer(StageOutcome):
    output: str | None = None  # in hexadecimal


class _Summary(StageOutcome):
    """Small, so that a job whose verdict is stored need not read the answers."""

    digest: str = ""  # of the answers, which outlast a new comment in the ref or a new compiler
    refusal: str = ""


class Offer(NamedTuple):
    key: str  # stands for the oracle in the key of a verdict
    load: Callable[[], Oracle | str]  # the oracle, or why there is none
    repeats: bool = True


class Oracles:
    def __init__(self, platforms: Iterable[Platform], cache: Cache, options: Options) -> None:
        self._host = native_platform(platforms)
        self._cache = cache
        self._options = options
        # The quick plan is a part of the standard one.
        self._depth = Depth.THOROUGH if options.depth is Depth.THOROUGH else Depth.STANDARD
        self._read_ours = functools.cache(read_ref)
        self._hung: dict[str, _Summary] = {}  # never stored, but not worth waiting for twice

    def offer(
        self,
        implementation: Implementation,
        files: JobFiles,
        toolchain: Toolchain | None,
        outcomes: Outcomes,
    ) -> Offer:
        ours = shipped_reference(implementation.operation, known_name(implementation))
        ref = self._read_ours(ours) if ours else files.submitted_ref
        if ref is None:
            return _no_offer("")
        try:
            product = self._product(ref, is_ours=bool(ours))
        except (BuildError, UnsuitableError, MissingToolError) as error:
            return _no_offer(_refusal(ref, error))
        is_itself = product.sources.digest == files.source_hash
        if is_itself and toolchain == product.toolchain:
            return _no_offer("")
        # A ref is still held to its own answers on other platforms, but that is no evidence.
        evidence = None if is_itself else Evidence.OUR_REF if ours else Evidence.SUBMITTED
        name = f"{'our' if ours else 'its own'} {ref.implementation.id}"
        key = content_key(
            build_key(product), own_code("checks"), identity(ref.references), self._depth
        )
        answers = functools.cache(lambda: self._answers(key, ref, product, is_ours=bool(ours)))

        def summarise() -> _Summary:
            try:
                return _Summary(digest=content_key(answers().sizes, answers().answers))
            except HangError as error:
                if ours:
                    raise TimeLimitError(f"{name} did not answer in time") from error
                return self._hung.setdefault(
                    key, _Summary(refusal=_refusal(ref, error), repeats=False)
                )
            except (BuildError, UnsuitableError) as error:
                return _Summary(refusal=_refusal(ref, error), repeats=product.is_repeatable)

        def load() -> Oracle:
            stored = answers()
            outputs = {label: bytes.fromhex(text) for label, text in stored.answers.items()}
            return Oracle(
                name,
                evidence,
                stored.sizes,
                outputs,
                constants=constants_in(product.sources),
                ask=functools.partial(_ask, product, _limits(ref, product), stored.work),
                ask_huge=functools.partial(self._ask_huge, ref, bool(ours), stored.work),
            )

        # Work on the oracle is not the job's own, whose verdict may yet stand.
        own = Outcomes(outcomes.cache)
        summary = self._hung.get(key) or own.get("oracles", key, _Summary, summarise)
        outcomes.entries |= own.entries
        if summary.refusal:
            return _no_offer(summary.refusal)._replace(repeats=summary.repeats)
        return Offer(content_key(name, evidence, summary.digest), load)

    def _product(self, ref: Ref, *, is_ours: bool) -> Software | Command:
        if self._host is None:
            raise UnsuitableError("no platform runs on this machine")
        job = Job(ref.implementation, self._host, next(iter(self._host.builds)))
        tools.require(job.tools(self._options))
        if isinstance(ref.sources, JobError):
            raise ref.sources
        # Ours are the same in every workspace.
        return software_product(job, ref.sources, tool_cache() if is_ours else self._cache)

    def _answers(
        self, key: str, ref: Ref, product: Software | Command, *, is_ours: bool
    ) -> _Answers:
        def make() -> _Answers:
            timeout = _OUR_TIMEOUT if is_ours else self._options.timeout
            with product.target as target:
                found = examine(
                    target,
                    ref.references,
                    _limits(ref, product),
                    timeout,
                    self._depth,
                    constants=constants_in(product.sources),
                    as_oracle=True,
                )
            if found.status is Status.FAIL:
                raise (HangError if found.timed_out else BuildError)(found.findings[0].message)
            answers = {label: output.hex() for label, output in found.answers.items()}
            return _Answers(sizes=target.sizes, answers=answers, work=found.work)

        return Outcomes(product.cache).get("answers", key, _Answers, make)

    def _ask_huge(self, ref: Ref, is_ours: bool, work: Work, request: Request) -> bytes | None:
        if is_ours:
            ref = self._read_ours(_fastest_beside(ref.implementation))
        else:
            budget = CasePlan.at(self._depth, HostTarget.budget, work).budget
            if work.of(request.size) > _MOST_LONGEST_CALLS * budget.longest:
                return None
        product = self._product(ref, is_ours=is_ours)
        if isinstance(product, Command):
            return None

        def make() -> _HugeAnswer:
            with contextlib.closing(product):
                output = consult_huge(product.target, _limits(ref, product), request)
            return _HugeAnswer(output=None if output is None else output.hex())

        key = content_key(build_key(product), own_code("checks"), request)
        output = Outcomes(product.cache).get("answers", key, _HugeAnswer, make).output
        return None if output is None else bytes.fromhex(output)


def _ask(
    product: Software | Command, limits: InputLimits, work: Work, group: Sequence[Case]
) -> dict[str, bytes]:
    with contextlib.closing(product):
        return consult(product.target, limits, work, group)


def _limits(ref: Ref, product: Software | Command) -> InputLimits:
    return product.sources.limits & catalogue_limits(ref.implementation)


def _fastest_beside(ref: Implementation) -> Implementation:
    folders = (ref.folder.with_name(name) for name in _FASTER_FOLDERS)
    folder = next(filter(Path.is_dir, folders), ref.folder)
    return dataclasses.replace(ref, name=folder.name, folder=folder)


def native_platform(platforms: Iterable[Platform]) -> Platform | None:
    """The one on which a `ref` runs on this machine itself."""
    return next(map(for_oracles, filter(is_native, platforms)), None)


def _no_offer(why: str) -> Offer:
    return Offer(why, lambda: why)


def _refusal(ref: Ref, error: JobError) -> str:
    return f"not compared with {ref.implementation.id}, which does not pass: {error.reason[:200]}"
