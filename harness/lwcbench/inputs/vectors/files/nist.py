"""The KAT files of NIST's lightweight cryptography process, with an optional NSEC field."""

from collections.abc import Iterable, Sequence

from lwcbench.base.vocabulary import Inputs, Operation, Vector
from lwcbench.inputs.vectors.files.contents import AeadCase, Contents, HashCase, MacCase
from lwcbench.inputs.vectors.files.text_records import (
    TextRecord,
    lowered,
    present,
    refuse_cut_output,
    refuse_cut_value,
)
from lwcbench.operations import APIS

_AEAD = ("Key", "Nonce", "PT", "AD", "CT")
_HASH = ("Msg", "MD")
_MAC = ("Key", "Msg", "Tag")
_CUSTOMISED_XOF = ("Msg", "Z", "MD")
_OPTIONAL = ("Count", "NSEC")


def read(records: Sequence[TextRecord], fields: frozenset[str]) -> Contents | None:
    """None if these are not the fields of a NIST file, or of the start of one."""
    for kind in (_AEAD, _HASH, _MAC, _CUSTOMISED_XOF):
        if fields <= lowered(kind + _OPTIONAL):
            break
    else:
        return None
    names = [*present(_OPTIONAL, fields), *kind]
    for record in records:
        record.expect(names)

    if kind is _AEAD:
        cases = [_aead_case(record) for record in records]
        refuse_cut_value(records, "ct", _least_last_ciphertext([case.vector for case in cases]))
        return Contents(Operation.AEAD, [*cases])
    refuse_cut_output(records, kind[-1].lower())
    if kind is _MAC:
        return Contents(Operation.AUTH, [_mac_case(record) for record in records])
    operation = Operation.HASH if kind is _HASH else Operation.CXOF
    return Contents(operation, [_hash_case(record) for record in records])


def _aead_case(record: TextRecord) -> AeadCase:
    has_nsec = "nsec" in record.fields
    inputs = Inputs(
        key=record.hex("key"),
        nonce=record.hex("nonce"),
        nsec=record.hex("nsec") if has_nsec else b"",
        message=record.hex("pt"),
        ad=record.hex("ad"),
    )
    return AeadCase(Vector(record.label, inputs, record.hex("ct")), has_nsec=has_nsec)


def _hash_case(record: TextRecord) -> HashCase:
    inputs = Inputs(record.hex("msg"), record.hex("z") if "z" in record.fields else b"")
    return HashCase(Vector(record.label, inputs, record.hex("md")), binds_length=True)


def _mac_case(record: TextRecord) -> MacCase:
    inputs = Inputs(record.hex("msg"), key=record.hex("key"))
    return MacCase(Vector(record.label, inputs, record.hex("tag")), binds_length=True)


def _least_last_ciphertext(vectors: Sequence[Vector]) -> int:
    """How long the last CT must be. A cipher that pads has no single expansion to go by."""
    *others, (last_message, _) = [(len(v.inputs.message), len(v.output)) for v in vectors]
    expansions = {ciphertext - message for message, ciphertext in others}
    if len(expansions) == 1 and len(set(others)) > 1:
        return last_message + expansions.pop()
    shortest: dict[int, int] = {}
    for message, ciphertext in others:
        if message <= last_message:
            shortest[message] = min(ciphertext, shortest.get(message, ciphertext))
    return max(last_message, 1, *shortest.values())


def format_kat(vectors: Iterable[tuple[Inputs, bytes]], operation: Operation) -> bytes:
    """The text that NIST's genkat writes for these inputs and outputs."""
    api, lines = APIS[operation], []
    ad_field, message_field, output_field = api.forward.fields
    key_field, nonce_field = "Key" * ("key" in api.inputs), "Nonce" * ("nonce" in api.inputs)
    for count, (inputs, output) in enumerate(vectors, 1):
        values = (
            (key_field, inputs.key),
            (nonce_field, inputs.nonce),
            ("NSEC" * bool(inputs.nsec), inputs.nsec),
            (message_field, inputs.message),
            (ad_field, inputs.ad),
            (output_field, output),
        )
        lines.append(f"Count = {count}\n")
        lines += [f"{name} = {value.hex().upper()}\n" for name, value in values if name]
        lines.append("\n")
    return "".join(lines).encode()
