"""A core as the product of a job."""

from collections.abc import Sequence
from typing import Any

from lwcbench.base.records import Assessment, Finding
from lwcbench.base.vocabulary import InputLimits, Length, Operation
from lwcbench.building.rtl.ghdl import ghdl_version
from lwcbench.checks import wording
from lwcbench.inputs.design import Design
from lwcbench.measure import synthesis
from lwcbench.measure.core_cycles import measure_core
from lwcbench.measure.points import Measured
from lwcbench.run.stages.job import Job
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.product import Built, Measure, Product
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget
from lwcbench.targets.core.replay import replayed


class Core(Product):
    def __init__(self, job: Job, design: Design, cache: Cache) -> None:
        self.design = design
        self.sources = design.sources
        self.job = job
        self.cache = cache
        self._target: CoreTarget | None = None

    @property
    def target(self) -> CoreTarget:
        if self._target is None:
            self._target = CoreTarget(self.design, self.job.implementation.operation, self.cache)
        return self._target

    def identity(self) -> object:
        """No platform is part of it: a core is simulated once for all."""
        design = self.design
        return (
            own_code("core"),
            (design.digest, design.sizes, self.job.implementation.operation),
            (design.rdi_bits, design.encrypt_order, design.decrypt_order, design.notes),
            [tools.version(tool) for tool in CoreTarget.tools()],
            design.vhdl and ghdl_version(),
        )

    def description(self) -> dict[str, Any]:
        platform = self.job.platform
        parameters = {name: str(value) for name, value in self.design.parameters.items()}
        return {
            "part": synthesis.backend_of(platform).part(platform),
            "parameters": parameters or None,
        }

    def build(self) -> Built:
        return Built(sizes=self.target.sizes, notes=self.target.notes)

    def replay(self, finding: Finding) -> dict[str, bytes]:
        if finding.check not in self.witnesses:
            return {self.target.verilog.file_name: self.target.verilog.text}
        byte = wording.first_wrong_byte(finding.message)
        return replayed(self.target, *self.witnesses[finding.check], byte, self.cache)

    def why_unassessed(self) -> str:
        if self.job.implementation.operation is not Operation.AEAD or not self.design.sizes.shares:
            return "of cores, only a masked AEAD can be tested for it"
        return ""

    def assess(self, traces: int, unmasked: Sequence[str]) -> Assessment:
        from lwcbench.measure.leakage.cores import assess_core

        return assess_core(self.target, traces, unmasked, self.cache)

    def measures(self, lengths: Sequence[Length], limits: InputLimits) -> list[Measure]:
        platform = self.job.platform
        versions = [tools.version(tool) for tool in synthesis.tools(platform)]
        cycles = Measure(
            "cycles",
            ("cycles",),
            (own_code("calls", "core cycles"), lengths, limits),
            lambda: Measured(measure_core(self.target, lengths, limits)),
        )
        can_run = self.design.has_api_ports
        area = Measure(
            "area",
            synthesis.backend_of(platform).metrics,
            (own_code("synthesis"), platform.backend, platform.sections, versions),
            lambda: synthesis.synthesize(
                self.design, platform, self.cache, self.target if can_run else None
            ),
        )
        return [cycles, area] if can_run else [area]
