"""Message authentication, as SUPERCOP defines its C interface."""

from lwcbench.base.vocabulary import Operation
from lwcbench.operations.api import IN, LENGTH, OUT, Api, EntryPoint, Function

AUTH = Api(
    Operation.AUTH,
    "MAC",
    "authenticating",
    forward=EntryPoint(
        Function.AUTH,
        "auth",
        "crypto_auth",
        (OUT, IN, LENGTH, IN),
        parameters=("ad", "in", "out", ""),
        lengths=("in",),
        fields=("", "Msg", "Tag"),
        room=lambda length, sizes: sizes.digest,
    ),
    # As a decryption of a bare tag, with the message for its AD. So the same forgeries serve.
    backward=EntryPoint(
        Function.VERIFY,
        "verify",
        "crypto_auth_verify",
        (IN, IN, LENGTH, IN),
        parameters=("in", "h", "out", ""),
        lengths=("in",),
        fields=("Msg", "Tag", ""),
        room=lambda length, sizes: 0,
    ),
    inputs=("message", "key"),
    # SUPERCOP tries overlaps whatever a MAC declares.
    macros={"KEYBYTES": "key", "BYTES": "digest"},
    kat_pattern="mac",
    kat_file=lambda sizes: f"LWC_MAC_KAT_{8 * sizes.key}_{8 * sizes.digest}.txt",
)
