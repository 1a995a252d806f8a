"""Hashing to any length, as SUPERCOP defines its C interface, and ascon-c the customised form."""

from lwcbench.base.vocabulary import Operation
from lwcbench.operations.api import IN, LENGTH, OUT, Api, EntryPoint, Function

# Of the output, where the input's length is measured, and the reverse; as in SUPERCOP.
USUAL_BYTES = 32
KAT_BYTES = 64
SIGNED_LENGTH = "long long"

XOF = Api(
    Operation.XOF,
    "XOF",
    "hashing",
    forward=EntryPoint(
        Function.XOF,
        "xof",
        "crypto_xof",
        (OUT, SIGNED_LENGTH, IN, SIGNED_LENGTH),
        parameters=("ad", "in", "out", ""),
        lengths=("out", "in"),
        fields=("", "Msg", "MD"),
        room=None,
    ),
    backward=None,
    inputs=("message",),
    macros={"NOOVERLAP": "no_overlap"},
    kat_pattern="xof",
    kat_file=lambda sizes: f"LWC_XOF_KAT_{8 * KAT_BYTES}.txt",
)

CXOF = Api(
    Operation.CXOF,
    "customised XOF",
    "hashing",
    forward=EntryPoint(
        Function.CXOF,
        "cxof",
        "crypto_cxof",
        (OUT, LENGTH, IN, LENGTH, IN, LENGTH),
        parameters=("cs", "in", "out", ""),
        lengths=("out", "in", "cs"),
        fields=("Z", "Msg", "MD"),
        room=None,
    ),
    backward=None,
    inputs=("message", "ad"),
    macros={"NOOVERLAP": "no_overlap"},
    kat_pattern="cxof",
    kat_file=lambda sizes: f"LWC_CXOF_KAT_{8 * KAT_BYTES}.txt",
)
