"""CAVP response files (.rsp) for AEAD, hashes, XOFs and MACs."""

from collections.abc import Iterator, Sequence

from lwcbench.base.vocabulary import Inputs, Operation, Vector
from lwcbench.inputs.vectors.files.contents import (
    AeadCase,
    Contents,
    DamageError,
    HashCase,
    MacCase,
    Misfit,
)
from lwcbench.inputs.vectors.files.text_records import (
    Field,
    TextRecord,
    lowered,
    present,
    refuse_cut_output,
)

_AEAD = ("Key", "IV", "CT", "AAD", "Tag")
_BYTE_LENGTHS = ("Alen", "Plen", "Nlen", "Tlen")
_HASH_OPTIONAL = ("Count", "Len", "Outputlen")
_MAC = ("Key", "Msg", "Mac")
_MAC_OPTIONAL = ("Count", "Klen", "Mlen", "Tlen", "Result")


def read(records: Sequence[TextRecord], fields: frozenset[str]) -> Contents | None:
    """None if these are not the fields of a kind that the APIs can express."""
    if fields <= lowered((*_AEAD, "Count", "PT", "FAIL")):
        counted = present(["Count"], fields)
        for record in records:
            record.expect([*counted, *_AEAD, "FAIL" if "fail" in record.fields else "PT"])
        if "taglen" not in records[-1].section:
            refuse_cut_output(records, "tag")
        return Contents(Operation.AEAD, [_aead_case(record) for record in records])

    if any("adata" in record.fields for record in records):
        return Contents(Operation.AEAD, list(_cases_with_shared_fields(records)))

    if "mac" in fields and fields <= lowered((*_MAC, *_MAC_OPTIONAL)):
        for record in records:
            record.expect([*present(_MAC_OPTIONAL, fields), *_MAC])
        return Contents(Operation.AUTH, [_mac_case(record) for record in records])

    if not fields <= lowered((*_HASH_OPTIONAL, "Msg", "MD", "Output")):
        return None
    output = "Output" if "output" in fields else "MD"
    names = [*present(_HASH_OPTIONAL, fields), "Msg", output]
    for record in records:
        record.expect(names)
    if "outputlen" not in fields:
        last_section = [record for record in records if record.section is records[-1].section]
        refuse_cut_output(last_section, output.lower())
    return Contents(Operation.HASH, [_hash_case(record, output.lower()) for record in records])


def is_monte_carlo(records: Sequence[TextRecord]) -> bool:
    """One seed, then checkpoints that have no input of their own."""
    return (
        len(records) > 1
        and records[0].fields.keys() in ({"seed"}, {"msg"})
        and not any("msg" in record.fields for record in records[1:])
    )


def _aead_case(record: TextRecord) -> AeadCase | Misfit:
    valid = "fail" not in record.fields
    key = record.whole_bytes("key", "keylen")
    nonce = record.whole_bytes("iv", "ivlen")
    message = record.whole_bytes("pt", "ptlen") if valid else b""
    ad = record.whole_bytes("aad", "aadlen")
    body = record.whole_bytes("ct", "ptlen")
    tag = record.whole_bytes("tag", "taglen")
    if key is None or nonce is None or message is None or ad is None or body is None or tag is None:
        return Misfit.BITS
    if valid and len(message) != len(body):
        raise DamageError(record.fields["pt"].line, "PT and CT differ in length")
    vector = Vector(record.label, Inputs(message, ad, key, nonce), body + tag, valid)
    return AeadCase(vector, tag_bytes=len(tag))


def _cases_with_shared_fields(records: Sequence[TextRecord]) -> Iterator[AeadCase]:
    """The other AEAD layout: what records share stands once above them, and CT holds the tag."""
    shared: dict[str, Field] = {}
    for record in records:
        if "count" not in record.fields and record is not records[-1]:
            record.expect(present(("Key", "Nonce", *_BYTE_LENGTHS), frozenset(record.fields)))
            shared |= record.fields
            continue
        whole = TextRecord(record.line, {}, {**shared, **record.section, **record.fields})
        result = record.fields.get("result")
        if result and not result.text.lower().startswith(("pass", "fail")):
            raise DamageError(result.line, "Result should be Pass or Fail")
        valid = not (result and result.text.lower().startswith("fail"))
        whole.expect(
            ["Count", "Key", "Nonce", "Adata", "CT", *_BYTE_LENGTHS]
            + ["Result"] * bool(result)
            + ["Payload"] * valid
        )
        ad_bytes, message_bytes, nonce_bytes, tag_bytes = (
            whole.fields[name.lower()].number() for name in _BYTE_LENGTHS
        )
        inputs = Inputs(
            whole.exactly("payload", message_bytes) if valid else b"",
            whole.exactly("adata", ad_bytes),
            whole.hex("key"),
            whole.exactly("nonce", nonce_bytes),
        )
        output = whole.exactly("ct", message_bytes + tag_bytes)
        yield AeadCase(Vector(record.label, inputs, output, valid), tag_bytes)


def _hash_case(record: TextRecord, output_key: str) -> HashCase | Misfit:
    message = record.whole_bytes("msg", "len" if "len" in record.fields else "input length")
    output = record.whole_bytes(output_key, "outputlen")
    if message is None or output is None:
        return Misfit.BITS
    # L counts bytes in some of NIST's files and bits in others.
    if (declared := record.bits("l")) not in (None, len(output), 8 * len(output)):
        name, _, line = record.fields[output_key]
        raise DamageError(line, f"{name} has {len(output)} bytes, under [L = {declared}]")
    return HashCase(Vector(record.label, Inputs(message), output))


def _mac_case(record: TextRecord) -> MacCase:
    """As for HMAC and CMAC, whose lengths are in bytes."""

    def value(key: str, length_key: str) -> bytes:
        length = record.bits(length_key)
        return record.hex(key) if length is None else record.exactly(key, length)

    result = record.fields.get("result")
    if result and not result.text.upper().startswith(("P", "F")):
        raise DamageError(result.line, "Result should be P or F")
    inputs = Inputs(value("msg", "mlen"), key=value("key", "klen"))
    valid = not (result and result.text.upper().startswith("F"))
    return MacCase(Vector(record.label, inputs, value("mac", "tlen"), valid))
