"""What an implementation's answers can be compared with."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from lwcbench.base.vocabulary import AeadOptions, Evidence, Sizes
from lwcbench.checks import wording
from lwcbench.inputs.constants import Constants
from lwcbench.inputs.vectors.catalogue import Checksums, KatDigest
from lwcbench.inputs.vectors.files import Taker, VectorFile
from lwcbench.operations.calls import Request
from lwcbench.operations.cases import Case

_WHOLE_BYTES = 600


def abridge(output: bytes) -> bytes:
    """A long output is kept as its start and its SHA-256."""
    if len(output) < _WHOLE_BYTES:
        return output
    return output[:_WHOLE_BYTES] + hashlib.sha256(output).digest()


@dataclass(frozen=True)
class Oracle:
    """A checked reference implementation's answers to the cases."""

    name: str
    evidence: Evidence | None  # None when it is the very code under examination
    sizes: Sizes
    answers: dict[str, bytes]  # abridged, by each case's label
    is_extendable: bool = False  # it is an XOF that is called as a hash
    is_adapted: bool = (
        False  # to an option of the cipher, so that it must be asked about every case
    )
    constants: Constants = field(default_factory=Constants)  # of its code
    # These run it now. What it cannot answer, or cannot afford to, is absent or None.
    ask: Callable[[Sequence[Case]], dict[str, bytes]] = lambda group: {}
    ask_huge: Callable[[Request], bytes | None] = lambda request: None

    def learn(self, group: Sequence[Case]) -> None:
        if new := [case for case in group if case.label not in self.answers]:
            self.answers.update((label, abridge(output)) for label, output in self.ask(new).items())

    def expect(self, group: Sequence[Case]) -> None:
        """Before answers are held to it on the usual cases."""
        if self.is_adapted:
            self.learn(group)

    def adapted_to(self, sizes: Sizes) -> "Oracle":
        """For a shorter tag, or a second key that masks the nonce."""
        key_bytes, cut = self.sizes.key, max(self.sizes.expansion - sizes.expansion, 0)

        def plain(case: Case) -> Case:
            key, mask = case.inputs.key[:key_bytes], case.inputs.key[key_bytes:]
            inputs = case.inputs.masked(mask) if mask else case.inputs
            return case._replace(inputs=replace(inputs, key=key))

        def ask(group: Sequence[Case]) -> dict[str, bytes]:
            outputs = self.ask([plain(case) for case in group])
            return {label: output[: len(output) - cut] for label, output in outputs.items()}

        return replace(self, sizes=sizes, answers={}, is_adapted=True, ask=ask)

    def objection(self, case: Case, field_name: str, output: bytes) -> str | None:
        """None also for a case that it has not answered: ask `answers` whether it was compared."""
        expected, actual = self.answers.get(case.label), abridge(output)
        if self.is_extendable and expected:
            # Outputs of other lengths must start alike.
            expected, actual = expected[: len(actual)], actual[: len(expected)]
        if expected is None or actual == expected:
            return None
        if expected[:_WHOLE_BYTES] != actual[:_WHOLE_BYTES]:
            return wording.difference(field_name, expected[:_WHOLE_BYTES], actual[:_WHOLE_BYTES])
        if whole := self.ask([case]).get(case.label):
            return wording.difference(field_name, whole, output)
        return f"{field_name} differs somewhere after byte {_WHOLE_BYTES}"


@dataclass(frozen=True)
class References:
    primitive: str
    digests: tuple[KatDigest, ...] = ()
    catalogue_checksums: Checksums | None = None
    tree_checksums: Checksums | None = None
    found_files: tuple[VectorFile, ...] = ()  # beside the implementation
    given_files: tuple[VectorFile, ...] = ()  # named by the user
    is_shipped: bool = False  # then the name stands for one function, whatever a tree says

    @property
    def extendable(self) -> bool:
        return any(entry.extendable for entry in self.digests)

    @property
    def options(self) -> AeadOptions:
        return self.digests[0].options if self.digests else AeadOptions()

    def options_used(self, sizes: Sizes) -> list[str]:
        return self.options.used_by(sizes, self.digests[0].sizes) if self.digests else []

    def taker(self, sizes: Sizes) -> Taker:
        return Taker(sizes, self.extendable, self.options)
