"""Settles at planning the jobs whose code says itself that it is not for their platform."""

import itertools
from collections.abc import Sequence

from lwcbench.base.errors import JobError, UnsuitableError
from lwcbench.base.records import JobKey
from lwcbench.building.software import Toolchain, suitability
from lwcbench.inputs import load_sources
from lwcbench.run.stages import Job, JobResult, Options
from lwcbench.run.stages.runner import blank_result, end_with


def settle(jobs: Sequence[Job], options: Options) -> dict[JobKey, JobResult]:
    settled = {}
    for implementation, group in itertools.groupby(jobs, key=lambda job: job.implementation):
        if implementation.is_core:
            continue
        try:
            sources = load_sources(implementation)
        except JobError:
            continue  # its job will say what is wrong
        for job in group:
            toolchain = Toolchain.of(job.platform, job.build)
            try:
                suitability.check_markers(sources, job.platform)
            except UnsuitableError as error:
                result = settled[job.key] = blank_result(job, options)
                result.verdict.source_hash, result.verdict.flags = sources.digest, toolchain.line
                end_with(result, error)
    return settled
