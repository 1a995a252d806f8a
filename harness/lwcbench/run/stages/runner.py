"""Takes a job through its stages. Whatever goes wrong costs that job's row, never the run."""

import contextlib
import dataclasses
import functools
import traceback
from collections.abc import Mapping

from lwcbench import __version__
from lwcbench.base.errors import (
    BuildError,
    CancelledError,
    JobError,
    MachineError,
    MissingToolError,
    UserError,
)
from lwcbench.base.records import Finding, Verdict, storable
from lwcbench.base.vocabulary import CYCLE_MODEL, PLATFORM_FILE, InputLimits, Sources, Status
from lwcbench.base.workspace import NATIVE
from lwcbench.checks.rules import Rule
from lwcbench.inputs.platforms import Platform
from lwcbench.run.stages.build import build
from lwcbench.run.stages.check import check
from lwcbench.run.stages.command import software_product
from lwcbench.run.stages.core import Core
from lwcbench.run.stages.files import JobFiles, read_files
from lwcbench.run.stages.identify import identify
from lwcbench.run.stages.job import Job, JobResult, Options
from lwcbench.run.stages.leakage import assess
from lwcbench.run.stages.measure import take
from lwcbench.run.stages.oracle import Oracles
from lwcbench.run.stages.outcomes import Outcomes
from lwcbench.run.stages.product import Product
from lwcbench.run.stages.references import catalogue_limits
from lwcbench.system import tools
from lwcbench.system.cache import Cache, content_key, guarded
from lwcbench.system.own_code import harness_digest, tree_digest

_UNCHECKED = "it has ports of its own, so it was synthesized without any check"
_GUARDED = (
    "its cycles include those of saving and restoring what it should have kept for its caller"
)


class Runner:
    def __init__(self, platforms: Mapping[str, Platform], cache: Cache, options: Options) -> None:
        self.cache = cache
        self.options = options
        self.oracles = Oracles(platforms.values(), cache, options)
        # The jobs of one folder follow each other.
        self._files = functools.lru_cache(maxsize=4)(functools.partial(read_files, options=options))

    def run(self, job: Job, files: JobFiles | None = None) -> JobResult:
        """Without `files`, they are read from this machine's disk."""
        result, outcomes = blank_result(job, self.options), Outcomes(self.cache)
        try:
            with guarded():
                build_name = job.build if job.implementation.is_core else ""
                self._fill(result, files or self._files(job.implementation, build_name), outcomes)
        except JobError as error:
            end_with(result, error)
        except (CancelledError, UserError, OSError):
            raise
        except Exception as error:
            reason = f"lwcbench itself failed on it, which is a bug: {error!r}"
            end_with(result, MachineError(reason, traceback.format_exc()))
        result.worked, result.entries = outcomes.worked, outcomes.entries
        return result

    def _fill(self, result: JobResult, files: JobFiles, outcomes: Outcomes) -> None:
        job = result.job
        if isinstance(files.code, Exception):
            raise files.code
        product: Product = (
            software_product(job, files.code, self.cache)
            if isinstance(files.code, Sources)
            else Core(job, files.code, self.cache)
        )
        _update(result, source_hash=files.source_hash, **product.description())
        product.require_suitable()
        needed = [*job.tools(self.options), *product.tools()]
        result.verdict.tools = own_versions(job.platform) | tools.versions(needed)
        tools.require(needed)
        with product.held(), contextlib.closing(product):
            self._stages(result, files, product, outcomes)

    def _stages(
        self, result: JobResult, files: JobFiles, product: Product, outcomes: Outcomes
    ) -> None:
        options, implementation = self.options, result.job.implementation
        if not product.is_repeatable:
            options = dataclasses.replace(options, fresh=True)
        if options.unchecked and isinstance(product, Core) and not product.design.has_api_ports:
            finding = Finding(
                check=Rule.NO_REFERENCE.check, severity=Status.UNVERIFIED, message=_UNCHECKED
            )
            _update(
                result,
                status=finding.severity,
                reason=_UNCHECKED,
                findings=[finding],
                unchecked=True,
            )
            _measure(result, product, options, InputLimits(), outcomes)
            return
        built = build(product, outcomes, fresh=options.fresh)
        named = identify(implementation, files.references, product, options.timeout, outcomes)
        offer = self.oracles.offer(named.implementation, files, product.toolchain, outcomes)
        limits = product.sources.limits & catalogue_limits(named.implementation)
        checked = check(product, built, named.references, offer, limits, options, outcomes)

        libraries = {f"lib{name}": tools.library_version(name) for name in built.shared_libraries}
        _update(
            result,
            status=checked.status,
            reason=next((finding.message for finding in checked.findings), ""),
            evidence=checked.evidence,
            findings=checked.findings,
            notes=[*built.notes, *named.notes, *checked.notes],
            coverage=checked.coverage,
            longest_message_bytes=checked.longest.message_bytes,
            longest_ad_bytes=checked.longest.ad_bytes,
            branches=checked.branches,
            no_overlap=checked.no_overlap or None,
            addresses_unchecked=checked.addresses_unchecked or None,
            shares=built.sizes.shares and built.sizes.shares._asdict(),
            shared_libraries=built.shared_libraries or None,
            tools=(result.verdict.tools or {}) | {name: v for name, v in libraries.items() if v},
        )
        result.log = checked.log
        for finding in checked.findings:
            if finding.check == options.replayed:
                result.replay = product.replay(finding)
        is_wanted = options.traces and (options.assesses_all or built.sizes.shares)
        if is_wanted and checked.status.measured:
            if not (why := product.why_unassessed()):
                result.assessment = assess(product, options, outcomes)
            elif options.assesses_all:
                result.verdict.notes.append(f"leakage was not assessed: {why}")
        if not options.measure or not checked.status.measured:
            return
        if checked.needs_guard:
            product.is_guarded = True
            result.verdict.notes.append(_GUARDED)
        _measure(result, product, options, limits, outcomes)


def _measure(
    result: JobResult, product: Product, options: Options, limits: InputLimits, outcomes: Outcomes
) -> None:
    for measure in product.measures(options.lengths, limits):
        taken = take(measure, product, outcomes)
        result.figures += taken.figures
        result.gaps += taken.gaps
        result.verdict.notes += taken.notes
        result.log += taken.log
        _blame_machine(result, taken.machine_fault)
    product.finish(result, options, limits)


def blank_result(job: Job, options: Options) -> JobResult:
    verdict = Verdict(
        implementation=job.implementation.id,
        source_hash="",
        platform=job.platform.name,
        build=job.build,
        status=Status.SKIPPED,
        type="core" if job.implementation.is_core else "software",
        depth=options.depth,
        coverage=[],
        machine=tools.machine_name() if job.is_native else None,
    )
    return JobResult(job, verdict)


def end_with(result: JobResult, error: JobError) -> None:
    """Only the implementation's own fault is a finding."""
    reason = storable(error.reason)
    _update(result, status=Status.SKIPPED, reason=reason, findings=[], evidence=[])
    if isinstance(error, BuildError):
        finding = Finding(check=error.check, severity=Status.FAIL, message=reason)
        _update(result, status=Status.FAIL, findings=[finding])
    if isinstance(error, MachineError) and not isinstance(error, MissingToolError):
        _blame_machine(result, reason)
    result.log, result.figures, result.gaps = storable(error.log), [], []
    result.assessment = None


_CYCLE_MODELS = {"qemu": ("cycles", "hazard3"), "simavr": ("avr",), "mspdebug": ("msp430",)}


def own_versions(platform: Platform) -> dict[str, str]:
    """What counts as a tool of a job, besides the programs that it calls."""
    versions = {
        "lwcbench": f"{__version__} ({harness_digest()[:8]})",
        PLATFORM_FILE: content_key(platform.backend, platform.processor, platform.sections)[:8],
    }
    if folders := _CYCLE_MODELS.get(platform.backend):
        versions[CYCLE_MODEL] = tree_digest(*(NATIVE / each for each in folders))[:8]
    return versions


def _blame_machine(result: JobResult, reason: str) -> None:
    if reason and not result.machine_fault:
        result.machine_fault = reason
        _update(result, machine_fault=True)


def _update(result: JobResult, **fields: object) -> None:
    result.verdict = result.verdict.model_copy(update=fields)
