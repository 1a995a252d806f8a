"""Software built for this machine outside any job, to ask it for a few answers."""

from collections.abc import Iterable

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import Implementation
from lwcbench.inputs import load_sources
from lwcbench.inputs.platforms import Platform
from lwcbench.run.stages.command import software_product
from lwcbench.run.stages.job import Job, Options
from lwcbench.run.stages.oracle import native_platform
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from lwcbench.targets.target import Target


def open_on_host(
    implementation: Implementation, platforms: Iterable[Platform], cache: Cache
) -> Target:
    """Raises a JobError if it cannot run here."""
    host = native_platform(platforms)
    if implementation.is_core or host is None:
        raise UnsuitableError("vectors are generated from software, on the host")
    job = Job(implementation, host, next(iter(host.builds)))
    product = software_product(job, load_sources(implementation), cache)
    tools.require([*job.tools(Options(timeout=0)), *product.tools()])
    product.require_suitable()
    return product.target
