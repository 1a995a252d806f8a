"""Hashing to a fixed length, as SUPERCOP and NIST define its C interface."""

from lwcbench.base.vocabulary import Operation
from lwcbench.operations.api import IN, LENGTH, OUT, Api, EntryPoint, Function

HASH = Api(
    Operation.HASH,
    "hash",
    "hashing",
    forward=EntryPoint(
        Function.HASH,
        "hash",
        "crypto_hash",
        (OUT, IN, LENGTH),
        parameters=("ad", "in", "out", ""),
        lengths=("in",),
        fields=("", "Msg", "MD"),
        room=lambda length, sizes: sizes.digest,
    ),
    backward=None,
    inputs=("message",),
    macros={"BYTES": "digest"},
    glue_sizes=("digest",),
    kat_pattern="hash",
    kat_file=lambda sizes: f"LWC_HASH_KAT_{8 * sizes.digest}.txt",
)
