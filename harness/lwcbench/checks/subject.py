"""The implementation under examination, and what the checks so far have established of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from lwcbench.base.vocabulary import RANKED_LENGTHS, Evidence, InputLimits, Inputs, Length, Sizes
from lwcbench.checks.expectations import Answer, Forgery
from lwcbench.checks.patience import Patience
from lwcbench.checks.plan import CasePlan
from lwcbench.checks.references import Oracle, References
from lwcbench.inputs.constants import Constants
from lwcbench.inputs.vectors.catalogue import KatDigest
from lwcbench.operations import Api
from lwcbench.operations.calls import Request
from lwcbench.targets.target import Target

Kind = TypeVar("Kind", bound=Target)


@dataclass
class Known:
    """Each check adds to this, for the later ones."""

    answers: dict[str, Answer] = field(default_factory=dict)  # by label
    patterns: dict[str, list[Answer]] = field(default_factory=dict)  # of KAT files, by name
    samples: list[Answer] = field(default_factory=list)  # are tried again in other ways
    short_outputs: list[Answer] = field(default_factory=list)  # of an XOF; become samples
    neighbours: list[Answer] = field(default_factory=list)
    ranked: list[Answer] = field(default_factory=list)
    long: list[Answer] = field(default_factory=list)
    compared: list[Answer] = field(default_factory=list)  # at and past a number in its conditions
    refused: list[Forgery] = field(default_factory=list)
    kat: KatDigest | None = None  # the one that it reproduces
    evidence: set[Evidence] = field(default_factory=set)
    kept_heap: list[Request] = field(default_factory=list)  # calls that kept some, or a descriptor
    stack_bytes: int | None = None  # the most that a call was seen to take
    uses_heap: bool = False
    ran_out_of_memory: bool = False
    needs_guard: bool = False  # it has changed something that its caller owns
    addresses_unchecked: bool = False  # for constant time


@dataclass(frozen=True)
class Subject:
    target: Target
    limits: InputLimits
    plan: CasePlan
    patience: Patience
    references: References
    oracle: Oracle | str = ""  # or why there is none
    is_oracle: bool = False  # its answers are wanted, and so all that others may be asked
    lengths: Sequence[Length] = RANKED_LENGTHS
    constants: Constants = field(default_factory=Constants)  # of its own code
    known: Known = field(default_factory=Known)

    @property
    def api(self) -> Api:
        return self.target.api

    @property
    def sizes(self) -> Sizes:
        return self.target.sizes

    @property
    def allows_overlap(self) -> bool:
        return not (self.sizes.no_overlap and self.api.may_forbid_overlap)

    @property
    def options(self) -> list[str]:
        """Those of its cipher's standard that it has chosen, in words."""
        return self.references.options_used(self.sizes)

    def target_as(self, kind: type[Kind]) -> Kind:
        """For a check that has declared that it needs this kind."""
        assert isinstance(self.target, kind)
        return self.target

    def allows(self, inputs: Inputs) -> bool:
        return self.limits.allow(*inputs.shape) and max(inputs.lengths) <= self.target.capacity

    def nearest_samples(self, *shapes: tuple[int, int]) -> list[Answer]:
        """For each pair of a message length and an AD length, the sample that comes closest."""

        def nearest(message: int, ad: int) -> Answer:
            return min(
                self.known.samples,
                key=lambda a: abs(len(a.inputs.message) - message) + abs(len(a.inputs.ad) - ad),
            )

        return list(dict.fromkeys(nearest(*shape) for shape in shapes))
