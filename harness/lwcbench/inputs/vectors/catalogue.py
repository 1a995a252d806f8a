"""What has been published about each primitive: digests of KAT files, and SUPERCOP's checksums."""

import csv
import functools
from dataclasses import dataclass

from lwcbench.base.vocabulary import AeadOptions, Evidence, InputLimits, Operation, Sizes
from lwcbench.base.workspace import BUNDLED_VECTORS
from lwcbench.inputs.vectors.files import VectorFile, read_vector_file

EDGES = BUNDLED_VECTORS / "edges"

_EVIDENCE = {
    "nist": Evidence.OFFICIAL,
    "designers": Evidence.OFFICIAL,
    "computed": Evidence.OUR_REF,  # these rows are what pins a ref of ours that has no official KAT
    "supercop": Evidence.CHECKSUM,  # from code that gives SUPERCOP's checksums
    "third-party": Evidence.SUBMITTED,
}


@dataclass(frozen=True)
class KatDigest:
    """The SHA-256 of the KAT file that answers an input pattern."""

    operation: Operation
    primitive: str
    aliases: tuple[str, ...]
    sizes: Sizes
    extendable: bool  # a hash whose digest is the start of an XOF's output
    options: AeadOptions
    limits: InputLimits
    pattern: str
    evidence: Evidence
    same_in_supercop: bool  # SUPERCOP's primitive of this name is known to be the same function
    sha256: str
    source: str


@dataclass(frozen=True)
class Checksums:
    small: str | None
    big: str | None
    source: str


@functools.cache
def all_digests() -> tuple[KatDigest, ...]:
    return tuple(map(_digest, _rows("kat-digests.csv")))


@functools.cache
def digests_for(operation: Operation, primitive: str) -> tuple[KatDigest, ...]:
    return tuple(
        entry
        for entry in all_digests()
        if entry.operation is operation
        and primitive.lower() in map(str.lower, (entry.primitive, *entry.aliases))
    )


def checksums_for(operation: Operation, primitive: str) -> Checksums | None:
    for row in _rows("checksums.csv"):
        if (row["operation"], row["primitive"]) == (operation, primitive):
            return Checksums(row["small"], row["big"], row["source"])
    return None


@functools.cache
def edge_vectors(primitive: str) -> VectorFile | None:
    """Inputs that were solved so that its inner values reach their edges."""
    path = EDGES / f"{primitive}.txt"
    return read_vector_file(path) if path in EDGES.iterdir() else None


@functools.cache
def _rows(name: str) -> list[dict[str, str]]:
    with (BUNDLED_VECTORS / name).open(newline="") as file:
        return list(csv.DictReader(file))


def _digest(row: dict[str, str]) -> KatDigest:
    def number(column: str) -> int | None:
        return int(row[column]) if row[column] else None

    operation = Operation(row["operation"])
    key, nonce, nsec, output = (
        number(f"{n}_bytes") or 0 for n in ("key", "nonce", "nsec", "output")
    )
    return KatDigest(
        operation,
        row["primitive"],
        tuple(row["aliases"].split()),
        Sizes(key, nonce, nsec, output)
        if operation is Operation.AEAD
        else Sizes(key, digest=output),
        bool(row["extendable"]),
        AeadOptions(tuple(map(int, row["short_tags"].split())), bool(row["masks_nonce"])),
        InputLimits(number("max_message_bytes"), number("max_ad_bytes")),
        row["pattern"],
        _EVIDENCE[row["origin"]],
        bool(row["same_in_supercop"]),
        row["sha256"],
        row["source"],
    )
