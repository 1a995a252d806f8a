"""Software built for this machine outside any job, to ask it for a few answers."""

from collections.abc import Iterable

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import Implementation
from lwcbench.building.software import Toolchain, suitability
from lwcbench.inputs import load_sources
from lwcbench.inputs.platforms import Platform
from lwcbench.run.stages.oracle import native_platform
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from lwcbench.targets.backends import processor_backend
from lwcbench.targets.processor import ProcessorTarget, Recipe


def open_on_host(
    implementation: Implementation, platforms: Iterable[Platform], cache: Cache
) -> ProcessorTarget:
    """Raises a JobError if it cannot run here."""
    host = native_platform(platforms)
    if implementation.is_core or host is None:
        raise UnsuitableError("vectors are generated from software, on the host")
    sources, backend = load_sources(implementation), processor_backend(host)
    toolchain = Toolchain.of(host, next(iter(host.builds)))
    tools.require([toolchain.cc, *backend.tools(host)])
    suitability.check_markers(sources, host)
    suitability.check_cpu_features(sources, toolchain)
    recipe = Recipe(sources, implementation.operation, implementation.primitive, host, toolchain)
    return backend(recipe, cache)
