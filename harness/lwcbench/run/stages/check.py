"""The fourth stage: the verdict."""

from lwcbench.base.records import Branches, Coverage, Finding
from lwcbench.base.vocabulary import RANKED_LENGTHS, Depth, Evidence, InputLimits, Shape, Status
from lwcbench.checks import References, examine
from lwcbench.inputs.constants import constants_in
from lwcbench.run.stages.job import Options
from lwcbench.run.stages.keys import own_code
from lwcbench.run.stages.oracle import Offer
from lwcbench.run.stages.outcomes import Outcomes, StageOutcome
from lwcbench.run.stages.product import Built, Product
from lwcbench.run.stages.references import identity
from lwcbench.system.cache import content_key

_STACK_MARGIN = 2  # for the paths whose stack was not measured


class Checked(StageOutcome):
    status: Status
    evidence: list[Evidence]
    findings: list[Finding]
    notes: list[str]
    coverage: list[Coverage]
    longest: Shape
    branches: Branches | None = None
    no_overlap: bool
    addresses_unchecked: bool
    needs_guard: bool
    log: str
    needed_stack: int | None = None  # None unless that is all the memory that its calls take

    def holds_in(self, built: Built) -> bool:
        """Whether the size of the memory can have had no part in it."""
        return (
            self.needed_stack is not None and _STACK_MARGIN * self.needed_stack <= built.stack_bytes
        )


def check(
    product: Product,
    built: Built,
    references: References,
    offer: Offer,
    limits: InputLimits,
    options: Options,
    outcomes: Outcomes,
) -> Checked:
    """Platforms that differ only in their memory share it, if both have room to spare."""
    lengths = tuple(dict.fromkeys((*RANKED_LENGTHS, *options.lengths, *options.profiled)))
    asked = (identity(references), offer.key, limits, options.depth, options.timeout, lengths)
    shared_key = content_key(product.identity(), own_code("checks"), asked)

    def make() -> Checked:
        is_shared = product.memory() is not None
        if is_shared and not options.fresh:
            other = outcomes.load("checked", shared_key, Checked)
            if other and other.holds_in(built):
                return other
        found = examine(
            product.target,
            references,
            limits,
            options.timeout,
            options.depth,
            offer.load(),
            lengths=lengths,
            constants=None if options.depth is Depth.QUICK else constants_in(product.sources),
        )
        product.witnesses = found.witnesses
        checked = Checked(
            status=found.status,
            evidence=found.evidence,
            findings=found.findings,
            notes=found.notes,
            coverage=found.coverage,
            longest=found.longest,
            branches=found.branches,
            no_overlap=found.no_overlap,
            addresses_unchecked=found.addresses_unchecked,
            needs_guard=found.needs_guard,
            log=product.log() if found.findings else "",
            needed_stack=found.needed_stack,
            repeats=offer.repeats and not found.depends_on_machine,
        )
        if is_shared and checked.holds_in(built):
            outcomes.save("checked", shared_key, checked)
        return checked

    key = content_key(shared_key, product.memory())
    return outcomes.get("checked", key, Checked, make, fresh=options.fresh)
