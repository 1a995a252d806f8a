"""Requests and replies as bytes; `native/driver/protocol.h` is the twin."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from lwcbench.base.vocabulary import Shares, Sizes
from lwcbench.operations.calls import MOST_PIECES, Buffer, Event, Reply, Request, Side, Trespass

_GREETING = struct.Struct("<4s9I5s")
_REQUEST = struct.Struct("<BBH6sB??BBB8I")
_SPLIT = struct.Struct(f"<{1 + MOST_PIECES}I")
_REPLY = struct.Struct("<4siQ13I")
_HEAP_DAMAGE = 1 << 31
_STATE_CHANGED = 1 << 30
_KEPT_DESCRIPTOR = 1 << 29
_ALLOCATION_FAILED = 1 << 28


class _Way(IntEnum):
    SINGLE = 0
    STEPS = 1
    BATCH = 2
    HUGE_DATA = 3
    HUGE_AD = 4


class Greeting(NamedTuple):
    """What the driver opens with."""

    sizes: Sizes
    lanes: int  # 0 unless it can call batch functions


class StackWindows(NamedTuple):
    """How much stack the driver fills with junk before a call."""

    usual: int
    most: int


def encode(requests: Sequence[Request], windows: StackWindows) -> bytes:
    parts: list[bytes] = []
    for request in requests:
        (function, data, ad, key, nonce, nsec, options, junk, shifts, window, count, parameter,
         inquiry, tight_output, swapped, (upper, lower), never_null, interrupts, output_bytes,
         pieces, items, huge, masks) = request  # fmt: skip
        way = gap = 0
        if items is not None:
            way, count = _Way.BATCH, len(items)
        elif pieces:
            way = _Way.STEPS
        elif huge:
            way = _Way.HUGE_AD if huge.buffer is Buffer.AD else _Way.HUGE_DATA
            count, parameter = huge.mebibytes, huge.step
        if interrupts:
            parameter, gap = interrupts
        window = windows.usual if window is None else min(window, windows.most)
        spared = sum(1 << buffer for buffer in never_null) if never_null else 0
        head = _REQUEST.pack(function, junk, options, shifts, inquiry, tight_output, swapped, upper,
                             lower, spared, len(data), len(ad), window, count, parameter, gap,
                             way, output_bytes or masks)  # fmt: skip
        parts += (head, key, nonce, nsec, ad, data)
        for lengths in pieces or ():
            parts.append(_SPLIT.pack(len(lengths), *lengths, *[0] * (MOST_PIECES - len(lengths))))
        if items:
            parts.append(encode(items, windows))
    return b"".join(parts)


def decode(stream: bytes, requests: Sequence[Request]) -> tuple[Greeting | None, list[Reply]]:
    """The greeting, and every whole reply after it."""
    if len(stream) < _GREETING.size or not stream.startswith(b"LWC1"):
        return None, []
    _, *lengths, no_overlap, state, squeezes, lanes, counts = _GREETING.unpack_from(stream)
    key, nonce, nsec, expansion, digest = lengths
    shares = Shares(*counts) if any(counts) else None
    sizes = Sizes(
        key, nonce, nsec, expansion, digest, no_overlap == 1, state, squeezes == 1, shares
    )
    replies: list[Reply] = []
    at = _GREETING.size
    for index, request in enumerate(requests):
        reply, at = _reply(stream, at, index)
        if reply and request.items:
            reply, at = _with_items(reply, len(request.items), stream, at, index)
        elif reply and request.huge and request.huge.goes_back:
            reply, at = _with_items(reply, 1, stream, at, index)
        if not reply:
            break
        replies.append(reply)
    return Greeting(sizes, lanes), replies


def _reply(stream: bytes, at: int, index: int) -> tuple[Reply | None, int]:
    start = at + _REPLY.size
    if start > len(stream):
        return None, at
    (magic, code, length, number, damage, breaches, stack, peak, kept, code_address, data_address,
     extent, cycles, output_bytes, nsec_bytes,
     printed_bytes) = _REPLY.unpack_from(stream, at)  # fmt: skip
    nsec_at = start + output_bytes
    printed_at = nsec_at + nsec_bytes
    end = printed_at + printed_bytes
    if magic != b"DONE" or number != index or end > len(stream):
        return None, at
    written, nsec = stream[start:nsec_at], stream[nsec_at:printed_at]
    printed = stream[printed_at:end]
    reply = Reply(code, length, written, nsec, None, (), printed, stack, peak, kept, cycles)
    if damage or breaches or data_address or extent:
        reply = reply._replace(
            trespasses=_trespasses(damage),
            changed_state=bool(damage & _STATE_CHANGED),
            breaches=breaches,
            kept_descriptor=bool(damage & _KEPT_DESCRIPTOR),
            lacked_memory=bool(damage & _ALLOCATION_FAILED),
            event=Event(code_address, data_address, extent) if data_address or extent else None,
        )
    return reply, end


def _with_items(
    call: Reply, count: int, stream: bytes, at: int, index: int
) -> tuple[Reply | None, int]:
    items, trespasses = [], call.trespasses
    for lane in range(count):
        item, at = _reply(stream, at, index)
        if not item:
            return None, at
        items.append(item)
        if item.trespasses:
            trespasses += tuple(found._replace(item=lane) for found in item.trespasses)
    return call._replace(items=tuple(items), trespasses=trespasses), at


def _trespasses(damage: int) -> tuple[Trespass, ...]:
    on_heap = (Trespass(None, Side.AFTER),) if damage & _HEAP_DAMAGE else ()
    return on_heap + tuple(
        Trespass(buffer, side)
        for buffer in Buffer
        for bit, side in enumerate(Side)
        if damage >> (len(Side) * buffer + bit) & 1
    )
