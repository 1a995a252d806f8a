"""What the readers of all formats produce."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from lwcbench.base.vocabulary import Operation, Sizes, Vector


class DamageError(Exception):
    """The file is cut off or garbled at this line."""

    def __init__(self, line: int, problem: str, path: Path | None = None) -> None:
        super().__init__(f"line {line}: {problem}")
        self.path = path  # where records come from two files


@dataclass(frozen=True, slots=True)
class AeadCase:
    vector: Vector
    tag_bytes: int | None = None  # None where the format does not give the tag apart
    has_nsec: bool = False

    def fitted(self, sizes: Sizes, extendable: bool) -> Vector | None:
        inputs = self.vector.inputs
        if (len(inputs.key), len(inputs.nonce)) != (sizes.key, sizes.nonce):
            return None
        if self.tag_bytes not in (None, sizes.expansion):
            return None
        if len(inputs.nsec) == sizes.nsec:
            return self.vector
        if self.has_nsec:
            return None
        return replace(self.vector, inputs=replace(inputs, nsec=bytes(sizes.nsec)))


@dataclass(frozen=True, slots=True)
class HashCase:
    vector: Vector
    binds_length: bool = False  # a digest of another length is then wrong, not inapplicable

    def fitted(self, sizes: Sizes, extendable: bool) -> Vector | None:
        output = self.vector.output
        if self.binds_length or len(output) == sizes.digest:
            return self.vector
        if extendable and len(output) > sizes.digest:
            return replace(self.vector, output=output[: sizes.digest])
        return None


FileCase = AeadCase | HashCase


@dataclass(frozen=True)
class Contents:
    operation: Operation | None
    cases: list[FileCase | None]  # None: a record that the API cannot express with any sizes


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
