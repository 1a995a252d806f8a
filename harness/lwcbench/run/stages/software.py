"""Software as the product of a job."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from lwcbench.base.errors import JobError
from lwcbench.base.records import Assessment, Omission
from lwcbench.base.vocabulary import InputLimits, Length, Operation, Sources
from lwcbench.building.software import Toolchain, rust, suitability
from lwcbench.building.software.supercop import support_digest
from lwcbench.measure import footprint
from lwcbench.measure.emulated import measure_cycles
from lwcbench.measure.host_timing import Candidate
from lwcbench.measure.leakage.processors import ONLY_CORTEX_M, emulated_core
from lwcbench.measure.profile import profile, profiled_shapes
from lwcbench.measure.randomness import measure_randomness
from lwcbench.run.stages.job import Job, JobResult, Options
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.product import Built, Measure, Product
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from lwcbench.targets.backends import processor_backend
from lwcbench.targets.board import BoardTarget
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.processor import ProcessorTarget, Recipe


class Software(Product):
    def __init__(self, job: Job, sources: Sources, cache: Cache) -> None:
        operation, primitive = job.implementation.operation, job.implementation.primitive
        self.sources = sources
        self.toolchain = toolchain = Toolchain.of(job.platform, job.build)
        self.recipe = Recipe(sources, operation, primitive, job.platform, toolchain)
        self.backend = processor_backend(job.platform)
        self.is_native = job.is_native
        self.cache = cache
        # Not cached_property: in Python 3.11 its one lock would make all builds take turns.
        self._target: ProcessorTarget | None = None

    @property
    def target(self) -> ProcessorTarget:
        if self._target is None:
            self._target = self.backend(self.recipe, self.cache)
        return self._target

    def identity(self) -> object:
        recipe, backend, sources = self.recipe, self.backend, self.sources
        platform, toolchain = recipe.platform, recipe.toolchain
        apart = (*backend.figure_tables, *backend.memory_tables)
        return (
            (own_code("software"), support_digest()),
            (sources.digest, sources.unreadable, recipe.operation, recipe.primitive),
            (sources.library, sources.shares, recipe.archives),
            (toolchain.identity, tools.versions(self.tools())),
            (platform.backend, backend.identity(platform)),
            {name: table for name, table in platform.sections.items() if name not in apart},
            [tools.version(tool) for tool in (*backend.tools(platform), *backend.optional_tools)],
            tools.library_stamps((*toolchain.processor.libraries, *sources.libraries)),
            # Whatever the flags, code can choose its path by the processor that it finds.
            self.is_native and tools.processor().get("flags"),
        )

    def memory(self) -> object:
        return self._tables(self.backend.memory_tables) or None

    def description(self) -> dict[str, Any]:
        line = self.recipe.toolchain.line
        if self.sources.is_crate:
            line = " ".join(["rustc", *rust.options_for(self.recipe.toolchain)])
        is_board = self.backend is BoardTarget
        return {
            "flags": line,
            "extends": list(self.recipe.platform.ancestors) if is_board else None,
        }

    def held(self) -> AbstractContextManager[None]:
        return self.backend.held(self.recipe.platform)

    def tools(self) -> list[str]:
        return list(rust.TOOLS) if self.sources.is_crate else []

    def require_suitable(self) -> None:
        suitability.check_markers(self.sources, self.recipe.platform)
        suitability.check_cpu_features(self.sources, self.recipe.toolchain)

    def build(self) -> Built:
        target = self.target
        return Built(
            sizes=target.sizes,
            notes=[*self.sources.notes, *target.program.notes],
            shared_libraries=list(target.program.libraries),
            stack_bytes=target.stack_bytes,
        )

    def measures(self, lengths: Sequence[Length], limits: InputLimits) -> list[Measure]:
        sizes = Measure(
            "footprint",
            footprint.METRICS,
            (own_code("calls", "footprint"), lengths, limits),
            lambda: footprint.measure_footprint(self.target, lengths, limits),
        )
        cycles = Measure(
            "cycles",
            ("cycles", "instructions"),
            (
                own_code("calls", "cycles"),
                lengths,
                limits,
                self.is_guarded,
                self._tables(self.backend.figure_tables),
            ),
            lambda: measure_cycles(self.target, lengths, limits, is_guarded=self.is_guarded),
        )
        randomness = Measure(
            "randomness",
            ("random_bytes",),
            (own_code("calls", "randomness"), lengths, limits),
            lambda: measure_randomness(self.target, lengths, limits),
        )
        return [sizes, *[cycles] * (not self.is_native), *[randomness] * self.sources.is_masked]

    def assess(self, traces: int, unmasked: Sequence[str]) -> Assessment:
        from lwcbench.measure.leakage.software import assess_software

        assert isinstance(self.target, FirmwareTarget)
        return assess_software(self.target, traces, unmasked)

    def why_unassessed(self) -> str:
        if self.recipe.operation is not Operation.AEAD:
            return "only an AEAD can be tested for it"
        return "" if emulated_core(self.recipe.platform) else ONLY_CORTEX_M

    def finish(self, result: JobResult, options: Options, limits: InputLimits) -> None:
        if self.is_native and self.sources.is_masked:
            why = "on the host it cannot be told from the code, so the timings include it"
            result.gaps.append(Omission(metric="generator_cycles", reason=why))
        if self.is_native:
            result.to_time = Candidate(
                self.target.program, self.target.sizes, limits, self.is_guarded
            )
        elif options.profiled:
            try:
                for shape in profiled_shapes(self.target, options.profiled, limits):
                    result.profiles.append(profile(self.target, shape, is_guarded=self.is_guarded))
            except JobError as error:
                result.verdict.notes.append(error.reason)

    def log(self) -> str:
        return self.target.program.log

    def _tables(self, names: Sequence[str]) -> list[object]:
        return [self.recipe.platform.sections.get(name) for name in names]
