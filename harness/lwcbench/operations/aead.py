"""Authenticated encryption with associated data, as SUPERCOP and NIST define its C interface."""

from lwcbench.base.vocabulary import Operation
from lwcbench.operations.api import IN, LENGTH, OUT, Api, EntryPoint, Function

AEAD = Api(
    Operation.AEAD,
    "AEAD",
    "encrypting",
    forward=EntryPoint(
        Function.ENCRYPT,
        "encrypt",
        "crypto_aead_encrypt",
        (OUT, f"{LENGTH} *", IN, LENGTH, IN, LENGTH, IN, IN, IN),
        parameters=("ad", "m", "c", "clen"),
        lengths=("m", "ad"),
        fields=("AD", "PT", "CT"),
        room=lambda length, sizes: length + sizes.expansion,
    ),
    backward=EntryPoint(
        Function.DECRYPT,
        "decrypt",
        "crypto_aead_decrypt",
        (OUT, f"{LENGTH} *", OUT, IN, LENGTH, IN, LENGTH, IN, IN),
        parameters=("ad", "c", "m", "mlen"),
        lengths=("c", "ad"),
        fields=("AD", "CT", "PT"),
        room=lambda length, sizes: length,
    ),
    inputs=("message", "ad", "key", "nonce", "nsec"),
    macros={
        "KEYBYTES": "key",
        "NSECBYTES": "nsec",
        "NPUBBYTES": "nonce",
        "ABYTES": "expansion",
        "NOOVERLAP": "no_overlap",
    },
    glue_sizes=("key", "nonce", "expansion"),
    kat_pattern="aead",
    kat_file=lambda sizes: f"LWC_AEAD_KAT_{8 * sizes.key}_{8 * sizes.nonce}.txt",
)
