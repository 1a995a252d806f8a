"""A further stage, for code that has passed: does it leak? The verdict stands either way."""

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.records import Assessment, storable
from lwcbench.run.stages.job import Options
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.outcomes import Outcomes, StageOutcome
from lwcbench.run.stages.product import Product
from lwcbench.system import tools
from lwcbench.system.cache import content_key


class _Assessed(StageOutcome):
    assessment: Assessment


def assess(product: Product, options: Options, outcomes: Outcomes) -> Assessment:
    """Boards that differ only in their memory share it."""
    unmasked = tuple(dict.fromkeys((*product.sources.unmasked, *options.unmasked)))
    asked = (options.traces, unmasked, tools.version(tools.UNICORN))
    key = content_key(product.identity(), own_code("leakage"), asked)

    def make() -> _Assessed:
        return _Assessed(assessment=product.assess(options.traces, unmasked))

    try:
        return outcomes.get("assessed", key, _Assessed, make).assessment
    except (UnsuitableError, MachineError) as error:
        return Assessment(outcome="inconclusive", traces=0, reason=storable(error.reason))
