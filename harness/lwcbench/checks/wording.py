"""Calls and bytes, as findings show them."""

import re

from lwcbench.operations import API_OF_FUNCTION, ENTRY_POINTS
from lwcbench.operations.calls import Buffer, FaultKind, Option, Reply, Request, Side, Trespass

_SHOWN_BYTES = 40
_CASE_BYTES = 512
_ITEM_FIELDS = ("k", "npub", "nsec", "ad", "in", "out", "outlen")  # of a batch, by Buffer


def call(request: Request) -> str:
    entry = ENTRY_POINTS[request.function]
    if request.items is not None:
        return f"{entry.name}_batch(count={len(request.items)})"
    lengths = {
        Buffer.OUTPUT: request.output_bytes,
        Buffer.INPUT: len(request.data),
        Buffer.AD: len(request.ad),
    }
    if request.huge:
        lengths[request.huge.buffer] += request.huge.mebibytes << 20
    named = {buffer.parameter(request.function): length for buffer, length in lengths.items()}
    text = f"{entry.name}({', '.join(f'{name}len={named[name]}' for name in entry.lengths)})"
    return f"{text} {_in_pieces(request)}" if request.pieces else text


def _in_pieces(request: Request) -> str:
    assert request.pieces
    buffers = (Buffer.INPUT, Buffer.AD, Buffer.OUTPUT)
    parts = [
        f"{buffer.parameter(request.function)} by {', '.join(map(str, lengths))}"
        for buffer, lengths in zip(buffers, request.pieces, strict=True)
        if lengths
    ]
    return f"in steps ({'; '.join(parts) or 'with no update'})"


def fault(request: Request, reply: Reply, place: str = "") -> str:
    assert reply.fault
    causes = "".join(f": it {trespass(found, request)}" for found in reply.trespasses[:1])
    said = reply.fault.output.strip().partition("\n")[0][:120]
    printed = f" ({said!r})" if said and reply.fault.kind is FaultKind.CRASH else ""
    back = ", or the decryption of its output," if request.huge and request.huge.goes_back else ""
    where = f" in {place}" if place else ""
    return f"{call(request)}{back} {reply.fault.description}{where}{causes}{printed}"


def shortage(reply: Reply) -> str:
    return ", after it had reached the limit of its memory" if reply.lacked_memory else ""


def output_field(request: Request) -> str:
    """As a KAT file names it."""
    return ENTRY_POINTS[request.function].fields[2]


def first_difference(expected: bytes, actual: bytes) -> int:
    pairs = enumerate(zip(expected, actual, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(expected), len(actual)))


def first_wrong_byte(message: str) -> int | None:
    """Of a finding's message that holds a `difference`, or a core's between two starts."""
    found = re.search(r"(?:differs from|as output) byte (\d+)", message)
    return int(found[1]) if found else None


def difference(field: str, expected: bytes, actual: bytes, offset: int = 0) -> str:
    """Both may be the parts of longer outputs that start at `offset`."""
    at = first_difference(expected, actual)
    start = at if max(len(expected), len(actual)) > 2 * _SHOWN_BYTES else 0
    count = _SHOWN_BYTES if start else 2 * _SHOWN_BYTES
    lengths = f" ({len(actual)} bytes, not {len(expected)})" if len(expected) != len(actual) else ""
    expected_text, actual_text = (hexed(value[start:], count) for value in (expected, actual))
    where = f"from byte {offset + at}{lengths}"
    return f"{field} differs {where}: expected {expected_text}, got {actual_text}"


def trespass(found: Trespass, request: Request) -> str:
    if found.buffer is None:
        name = "a heap block"
    elif request.pieces and found.buffer is Buffer.NSEC:
        name = "the state"
    elif request.items is None:
        name = found.buffer.parameter(request.function)
    elif found.item is not None:
        name = f"items[{found.item}].{_ITEM_FIELDS[found.buffer]}"
    elif found.side is Side.INSIDE:
        return "changed the arguments in the array of items"
    else:
        name = "the array of items"
    if found.side is Side.INSIDE:
        return f"wrote to the const input {name}"
    return f"{'wrote' if found.is_write else 'read'} {found.side.value} {name}"


def case(request: Request, reply: Reply | None) -> list[str]:
    """The whole call, in the notation of a KAT file. A batch's items are too many for that."""
    ad_field, data_field, _ = ENTRY_POINTS[request.function].fields
    taken = API_OF_FUNCTION[request.function].inputs
    fields = (
        ("Key" * ("key" in taken), request.key),
        ("Nonce" * ("nonce" in taken), request.nonce),
        ("NSEC" * bool(request.nsec), request.nsec),
        (data_field, request.data),
        (ad_field, request.ad),
    )
    given = {name: value for name, value in fields if name and request.items is None}
    lines = [f"Call = {call(request)}"]
    lines += [f"{name} = {hexed(value, _CASE_BYTES)}" for name, value in given.items()]
    layout = [str(option.name).lower().replace("_", " ") for option in request.options]
    if Option.IN_PLACE in request.options:
        layout.append(" over ".join(each.parameter(request.function) for each in request.overlap))
    layout += ["output below input"] if request.swapped else []
    layout += ["m only mlen bytes long"] if request.tight_output else []
    if request.huge:
        huge_input = request.huge.buffer.parameter(request.function)
        layout.append(f"{request.huge.mebibytes} MiB of zeros before {huge_input}")
    if any(request.shifts):
        layout.append(f"k, npub, nsec, ad, input and output at +{tuple(request.shifts)}")
    lines.append(f"Layout = {', '.join([*layout, f'unused bytes {request.junk:02X}'])}")
    if reply and reply.fault:
        printed = f", after printing {reply.fault.output[:200]!r}" if reply.fault.output else ""
        lines.append(f"Result = {reply.fault.description}{printed}")
    elif reply:
        lines.append(f"Result = returned {reply.code}, length {reply.length}")
        lines.append(f"Output = {hexed(reply.written, _CASE_BYTES)}")
    return lines


def hexed(value: bytes, most: int = _SHOWN_BYTES) -> str:
    return value[:most].hex().upper() + ("..." if len(value) > most else "") or "(empty)"
