"""What the readers of all formats produce."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.vocabulary import AeadOptions, Operation, Sizes, Vector


class DamageError(Exception):
    """The file is cut off or garbled at this line."""

    def __init__(self, line: int, problem: str, path: Path | None = None) -> None:
        super().__init__(f"line {line}: {problem}")
        self.path = path  # where records come from two files


class Misfit(StrEnum):
    """Why a record does not apply. Each completes "12 with ..."."""

    KIND = "a kind of test that this operation cannot take"
    CHAIN = "a Monte Carlo chain or a message of gigabytes"
    BITS = "a length that is not whole bytes"
    EITHER = "either answer allowed"
    KEY = "a key of another length"
    NONCE = "a nonce of another length"
    NSEC = "a secret message number of another length"
    TAG = "a tag of another length"
    DIGEST = "an output of another length"


class Taker(NamedTuple):
    """The implementation that records are fitted to."""

    sizes: Sizes
    extendable: bool = False  # a hash whose digest is the start of an XOF's output
    options: AeadOptions = AeadOptions()


@dataclass(frozen=True, slots=True)
class AeadCase:
    vector: Vector
    tag_bytes: int | None = None  # None where the format does not give the tag apart
    has_nsec: bool = False
    has_prefix_tags: bool = False  # its file is for a cipher whose tags may be cut short
    mask: bytes = b""  # the second key of nonce masking

    def fitted(self, taker: Taker) -> Vector | Misfit:
        sizes, vector = taker.sizes, self.vector
        inputs, mask = vector.inputs, self.mask or bytes(len(vector.inputs.nonce))
        if len(inputs.nonce) != sizes.nonce or len(mask) != sizes.nonce:
            return Misfit.NONCE if len(inputs.key) == sizes.key else Misfit.KEY
        if taker.options.masks_nonce and sizes.key == len(inputs.key) + len(mask):
            inputs = replace(inputs, key=inputs.key + mask)
        elif len(inputs.key) != sizes.key:
            return Misfit.KEY
        elif self.mask:
            inputs = inputs.masked(mask)
        if len(inputs.nsec) != sizes.nsec:
            if self.has_nsec:
                return Misfit.NSEC
            inputs = replace(inputs, nsec=bytes(sizes.nsec))
        return self._with_tag_for(taker, replace(vector, inputs=inputs))

    def _with_tag_for(self, taker: Taker, vector: Vector) -> Vector | Misfit:
        own, short_tags = taker.sizes.expansion, taker.options.short_tags
        given = self.tag_bytes
        if given is None:
            # A CT that is short of the implementation's is wrong, or a cut file would pass.
            given = len(vector.output) - len(vector.inputs.message) if own in short_tags else own
            given = max(given, own)
        if given == own:
            return vector
        if not (self.has_prefix_tags or min(given, own) in short_tags):
            return Misfit.TAG
        end = len(vector.output) - max(given - own, 0)
        return replace(vector, output=vector.output[:end], tag_excess=given - own)


@dataclass(frozen=True, slots=True)
class HashCase:
    """Of a hash or an XOF, customised or not."""

    vector: Vector
    binds_length: bool = False  # a digest of another length is then wrong, not inapplicable

    def fitted(self, taker: Taker) -> Vector | Misfit:
        vector, digest = self.vector, taker.sizes.digest
        if taker.sizes.key or taker.sizes.nonce:
            return Misfit.KIND
        if not digest:
            return replace(vector, inputs=replace(vector.inputs, output_bytes=len(vector.output)))
        if self.binds_length or len(vector.output) == digest:
            return vector
        if taker.extendable and len(vector.output) > digest:
            return replace(vector, output=vector.output[:digest])
        return Misfit.DIGEST


@dataclass(frozen=True, slots=True)
class MacCase:
    vector: Vector
    binds_length: bool = False

    def fitted(self, taker: Taker) -> Vector | Misfit:
        if len(self.vector.inputs.key) != taker.sizes.key:
            return Misfit.KEY
        is_fitting = self.binds_length or len(self.vector.output) == taker.sizes.digest
        return self.vector if is_fitting else Misfit.TAG


FileCase = AeadCase | HashCase | MacCase | Misfit


@dataclass(frozen=True)
class Contents:
    operation: Operation | None  # that of a hash stands for an XOF too
    cases: list[FileCase]

    @classmethod
    def of_no_operation(cls, count: int) -> "Contents":
        return cls(None, [Misfit.KIND] * count)


def parse_hex(name: str, text: str) -> bytes:
    """The bytes that a field spells. The ValueError is fit to show."""
    try:
        return bytes.fromhex(text)
    except ValueError:
        digits = "".join(word.lower().removeprefix("0x") for word in text.split())
    if stray := re.search("[^0-9a-f]", digits):
        raise ValueError(f"{name} holds {stray.group()!a}, which is not a hex digit")
    if len(digits) % 2:
        raise ValueError(f"{name} has an odd number of hex digits; is it cut off?")
    return bytes.fromhex(digits)


def fit_to_bits(name: str, value: bytes, bits: int | None) -> bytes | None:
    """`value` if it has its declared length, None if that is not whole bytes, else ValueError."""
    if bits is None:
        return value
    if bits == 0 and value == b"\0":  # how NIST's tools print an empty string
        return b""
    if len(value) != (bits + 7) // 8:
        raise ValueError(f"{name} has {8 * len(value)} bits, but the file declares {bits}")
    return None if bits % 8 else value
