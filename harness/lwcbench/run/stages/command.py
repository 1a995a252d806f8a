"""A command as the product of a job, and the choice between it and compiled software."""

import shlex
from collections.abc import Sequence
from typing import Any

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Length, Sources
from lwcbench.run.stages.job import Job
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.product import Built, Measure, Product
from lwcbench.run.stages.software import Software
from lwcbench.system.cache import Cache
from lwcbench.targets.command import CommandTarget


class Command(Product):
    # It may load packages of which no key knows.
    is_repeatable = False

    def __init__(self, job: Job, sources: Sources, cache: Cache) -> None:
        self.job, self.sources, self.cache = job, sources, cache
        self._target: CommandTarget | None = None

    @property
    def target(self) -> CommandTarget:
        if self._target is None:
            self._target = CommandTarget(self.sources, self.job.implementation.operation)
        return self._target

    def identity(self) -> object:
        return (own_code("command"), self.sources.digest, self.job.implementation.operation)

    def description(self) -> dict[str, Any]:
        return {"flags": shlex.join(self.sources.command)}

    def require_suitable(self) -> None:
        if not self.job.is_native:
            raise UnsuitableError("it is a command, which runs only on the host")

    def build(self) -> Built:
        note = "it is a command, so it gets a verdict on its answers alone, and no figures"
        return Built(sizes=self.target.sizes, notes=[*self.sources.notes, note])

    def measures(self, lengths: Sequence[Length], limits: InputLimits) -> list[Measure]:
        return []

    def log(self) -> str:
        return self.target.printed


def software_product(job: Job, sources: Sources, cache: Cache) -> Software | Command:
    return (Command if sources.command else Software)(job, sources, cache)
