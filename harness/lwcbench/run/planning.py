"""Turns the user's selection into jobs, and refuses what cannot be done before any starts."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import UnsuitableError, UserError
from lwcbench.base.records import JobKey
from lwcbench.base.vocabulary import Depth, Implementation, is_selected
from lwcbench.base.workspace import Workspace
from lwcbench.inputs import discover
from lwcbench.inputs.platforms import Platform, load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.inputs.sources import is_masked
from lwcbench.measure.leakage.processors import ONLY_CORTEX_M, emulated_core
from lwcbench.measure.points import DEFAULT_LENGTHS
from lwcbench.run.builds import builds_of, check_build_names, compiler_lines, suite_parts
from lwcbench.run.given_vectors import given_vectors
from lwcbench.run.selection import (
    Selection,
    Stages,
    choose_platforms,
    default_path,
    find_implementations,
    with_suite,
)
from lwcbench.run.settling import settle
from lwcbench.run.stages import Job, JobResult, Options
from lwcbench.run.stages.references import references_for
from lwcbench.system import tools
from lwcbench.system.cache import Cache

DEFAULT_TIMEOUT = 10.0
# A leak of one bit in a word is plain at this many, and may not be at 2,000.
DEFAULT_TRACES = 20_000


@dataclass(frozen=True)
class Plan:
    workspace: Workspace
    asked: Selection
    selection: Selection  # with its suite filled in
    platforms: dict[str, Platform]  # all of them: an oracle needs the host even if no job does
    jobs: list[Job]
    options: Options
    passed_over: dict[Path, str]
    settled: dict[JobKey, JobResult]  # those of `jobs` that need not run
    unused_vectors: list[Path]  # in a named folder, and for no cipher of the run

    def tools(self) -> list[str]:
        """All that its jobs need or can make use of."""
        kinds = {(job.platform.name, job.build): job for job in self.jobs}
        needed = {tool for job in kinds.values() for tool in job.needs(self.options)}
        return sorted(needed | {tools.GOOGLE_BENCHMARK, "valgrind", "bwrap"})


def make_plan(workspace: Workspace, asked: Selection, stages: Stages) -> Plan:
    settings = load_settings(workspace)
    platforms = load_platforms(workspace, settings)
    selection = with_suite(asked, settings, workspace)
    found = find_implementations(workspace, selection)
    if stages.ignores_damaged_vectors:
        found.implementations = [
            dataclasses.replace(each, ignores_damaged_vectors=True)
            for each in found.implementations
        ]
    if stages.only_masked:
        found.implementations = list(filter(is_masked, found.implementations))
        if not found.implementations:
            raise UserError("nothing here is masked; name a PATH to assess it all the same")
    options = Options(
        selection.timeout or DEFAULT_TIMEOUT,
        selection.lengths or DEFAULT_LENGTHS,
        stages.measure,
        (selection.lengths or DEFAULT_LENGTHS[-1:]) if stages.profile else (),
        fresh=bool(stages.replayed),
        depth=selection.depth or Depth.STANDARD,
        replayed=stages.replayed,
        unchecked=stages.unchecked,
        traces=(selection.traces or DEFAULT_TRACES)
        * (stages.assesses_masked or stages.assesses_all),
        assesses_all=stages.assesses_all,
        unmasked=selection.unmasked,
    )
    chosen = choose_platforms(platforms, selection, stages, named=bool(asked.platforms))
    if stages.assesses_all:
        chosen = _for_leakage(chosen, named=bool(asked.platforms))
    compilers = compiler_lines(platforms.values())
    if asked.builds:
        check_build_names(asked.builds, chosen, found.implementations)
    elif not set(selection.builds) <= compilers:
        # A suite may name builds of what this run leaves out.
        usual = discover([default_path(workspace)], Cache(workspace.cache)).implementations
        everything = [*found.implementations, *usual]
        check_build_names(selection.builds, list(platforms.values()), everything)
    parts = suite_parts(asked, selection, settings, platforms)
    jobs = [
        Job(implementation, platform, build)
        for implementation in found.implementations
        for platform in chosen
        if implementation.is_core == (platform.processor is None)
        and is_selected(implementation.id, parts[platform.name].only)
        for build in builds_of(implementation, platform, parts[platform.name].builds, compilers)
    ]
    if not jobs:
        raise UserError(_why_nothing(found.implementations, chosen))
    selected = dict.fromkeys(job.implementation for job in jobs)
    for implementation in selected:
        references_for(implementation)  # a damaged file beside it stops the run here
    given, unused = given_vectors(
        selection.kat_files, selected, platforms.values(), Cache(workspace.cache), options.timeout
    )
    options = dataclasses.replace(options, given_files=given)
    return Plan(
        workspace,
        asked,
        selection,
        platforms,
        jobs,
        options,
        found.passed_over,
        settle(jobs, options),
        unused,
    )


def _for_leakage(platforms: Sequence[Platform], *, named: bool) -> list[Platform]:
    """A core's netlist is the same for every part, so one of those will do."""
    processors = [each for each in platforms if each.processor and emulated_core(each)]
    parts = [each for each in platforms if not each.processor]
    if named and (others := [each for each in platforms if each not in (*processors, *parts)]):
        raise UserError(f"{others[0].name}: {ONLY_CORTEX_M}")
    return processors + (parts if named else parts[:1])


def _why_nothing(implementations: Sequence[Implementation], platforms: Sequence[Platform]) -> str:
    cores = sum(each.is_core for each in implementations)
    names = ", ".join(each.name for each in platforms) or "these platforms"
    return (
        f"nothing to check on {names}: found {len(implementations) - cores} software folder(s), "
        f"which need a processor, and {cores} core(s), which need an FPGA. C is not synthesized"
    )


def require_named_tools(plan: Plan, present: Collection[str]) -> None:
    """A missing tool is an error for what was asked for by name; for the rest it is a skip."""

    def problem_of(job: Job) -> str | None:
        try:
            needed = job.tools(plan.options)
        except UnsuitableError as error:
            return error.reason
        if plan.options.measure and job.is_native:
            needed.append(tools.GOOGLE_BENCHMARK)
        return next((tools.missing_text(tool) for tool in needed if tool not in present), None)

    for name in plan.asked.platforms:
        builds = {job.build: job for job in plan.jobs if job.platform.name == name}
        problems = {build: problem_of(job) for build, job in builds.items()}
        for build, problem in problems.items():
            if problem and (build in plan.asked.builds or all(problems.values())):
                raise UserError(f"{name}: {problem}")
