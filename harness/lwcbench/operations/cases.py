"""The inputs that implementations are tried on. They depend on the sizes alone, so every platform
and the oracle answer the same ones."""

import functools
import itertools
import random
from typing import NamedTuple

from lwcbench.base.vocabulary import Inputs, Shape, Sizes
from lwcbench.operations import Api
from lwcbench.operations.xof import KAT_BYTES, USUAL_BYTES

_EDGES = (0, 1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129)
_ODD_BLOCKS = (72, 104, 120, 136, 144, 168, 192)  # sponge rates that are no power of two
EVERY_LENGTH_TO = 300
STACK_RUNGS = (64, 256, 1024, 4096, 16384, 65536)  # each is among the lengths of both inputs
_COUNTING = bytes(range(256)) * 6


class Case(NamedTuple):
    label: str  # unique among all cases
    inputs: Inputs
    kind: str = ""  # among its group: a sample of the group takes some of each kind


@functools.lru_cache(maxsize=8)
def pattern(name: str, sizes: Sizes) -> list[Case]:
    """The inputs of a KAT file, in its order."""

    def counting(start: int, count: int) -> bytes:
        return (
            _COUNTING[start : start + count]
            if count <= 1024
            else bytes(i % 256 for i in range(count))
        )

    key = counting(0, sizes.key)
    if name in ("hash", "xof"):
        output_bytes = KAT_BYTES * (name == "xof")
        inputs = [Inputs(counting(0, n), output_bytes=output_bytes) for n in range(1025)]
    elif name == "cxof":
        pairs = itertools.product(range(33), repeat=2)
        inputs = [
            Inputs(counting(0, m), counting(0x10, z), output_bytes=KAT_BYTES) for m, z in pairs
        ]
    elif name in ("mac", "mac-short"):
        inputs = [Inputs(counting(0x10, n), key=key) for n in range(1025 if name == "mac" else 17)]
    else:
        nonce_at, message_at, ad_at = (0x10, 0x20, 0x30) if name == "aead-offset" else (0, 0, 0)
        lengths = itertools.product(
            *((range(16), [0]) if name == "aead-short" else [range(33)] * 2)
        )
        fixed = (key, counting(nonce_at, sizes.nonce), counting(0, sizes.nsec))
        inputs = [Inputs(counting(message_at, m), counting(ad_at, a), *fixed) for m, a in lengths]
    kind = f"KAT ({name})" if "-" in name else "KAT"
    return [Case(f"{kind} Count = {count}", each) for count, each in enumerate(inputs, 1)]


@functools.lru_cache(maxsize=8)
def samples(api: Api, sizes: Sizes) -> list[Case]:
    """Few enough to try again in every layout, and yet every length to 130 in both inputs."""
    lengths = [(length, length * 37 % 131) for length in range(131)]
    lengths += [pair for n in (1, 3, 8, 16, 21, 32, 64, 128) for pair in ((n, 0), (0, n), (n, n))]
    lengths += [(255, 257), (256, 256), (257, 255)]
    return _random("sample", lengths, api, sizes)


@functools.lru_cache(maxsize=8)
def short(api: Api, sizes: Sizes) -> list[Case]:
    """Every pair of lengths around the usual block sizes, and every length to 300."""
    lengths = list(itertools.product(_EDGES, _EDGES))
    lengths += [pair for n in range(34, EVERY_LENGTH_TO + 1) for pair in ((n, n % 19), (n % 23, n))]
    return _random("random", lengths, api, sizes)


@functools.lru_cache(maxsize=4)
def long(api: Api, sizes: Sizes) -> list[list[Case]]:
    """In steps of growing length, up to 1 MiB."""
    blocks = [
        block * count + off for block in _ODD_BLOCKS for count in (3, 8) for off in (-1, 0, 1)
    ]
    steps = [_around(9, 10), blocks, _around(11, 12), [*_around(13, 14), 5000, 10007]]
    steps += [
        [*_around(15), (1 << 16) - 1],
        [1 << 16, (1 << 16) + 1, 65600],
        [1 << 18],
        [(1 << 20) + 13],
    ]
    groups = []
    for number, step in enumerate(steps):
        lengths = [pair for n in step for pair in ((n, n % 5), (n % 3, n))]
        both = (step[0] // 2 + 3, step[0] // 2 + 1)
        groups.append(_random(f"long {number}", [*lengths, both], api, sizes))
    return groups


def of_shape(shape: Shape, api: Api, sizes: Sizes) -> Case:
    """For a length that is ranked, or that the code names."""
    label = f"the case of {shape} bytes"
    return Case(label, drawn(label, shape, api, sizes))


def drawn(seed: str, shape: Shape, api: Api, sizes: Sizes) -> Inputs:
    inputs = Inputs.drawn(random.Random(seed).randbytes, shape, sizes)
    return inputs.changed(output_bytes=USUAL_BYTES * api.is_extendable)


def of_output(length: int, api: Api) -> Case:
    """All have the same input."""
    inputs = drawn("output", Shape(USUAL_BYTES, 5 * api.has_ad), api, Sizes())
    return Case(f"an output of {length} bytes", inputs.changed(output_bytes=length))


def long_outputs() -> list[int]:
    return [*_around(9, 10, 12, 14, 16), 5000, 10007, 1 << 18, (1 << 20) + 13]


def endings(api: Api, sizes: Sizes) -> Case:
    """What follows the zeros of a huge input."""
    return _random("huge", [(77, 53)], api, sizes)[0]


def _around(*exponents: int) -> list[int]:
    return [(1 << exponent) + off for exponent in exponents for off in (-1, 0, 1)]


def _random(name: str, lengths: list[tuple[int, int]], api: Api, sizes: Sizes) -> list[Case]:
    draw = random.Random(name).randbytes
    if not api.has_ad:
        lengths = [(max(pair), 0) for pair in lengths]
    return [
        Case(
            f"{name} case {number}",
            # An output that is right by no chance, and that ends anywhere in a block.
            Inputs.drawn(draw, shape, sizes).changed(
                output_bytes=(16 + 7 * number % 59) * api.is_extendable
            ),
        )
        for number, shape in enumerate(sorted(set(lengths), key=lambda p: (sum(p), p)), 1)
    ]


@functools.lru_cache(maxsize=8)
def extremes(api: Api, sizes: Sizes) -> list[Case]:
    """Bytes that make carries run, that look like padding, or that end a C string."""
    found = []
    for base in _random("extreme", [(1, 1), (16, 16), (23, 9), (80, 47)], api, sizes):
        for byte in (0x00, 0x01, 0x80, 0xFF):
            filled = {f: bytes([byte]) * len(getattr(base.inputs, f)) for f in api.inputs}
            ending = {f: getattr(base.inputs, f)[:-1] + value[:1] for f, value in filled.items()}
            changes = {"all": filled, "last bytes": ending} | {f: {f: v} for f, v in filled.items()}
            for what, change in changes.items():
                kind, inputs = f"{what} {byte:02X}", base.inputs.changed(**change)
                found.append(Case(f"{base.label}, {kind}", inputs, kind))
    return found


@functools.lru_cache(maxsize=8)
def neighbours(api: Api, sizes: Sizes) -> list[Case]:
    """Each differs from the one before in a single bit, which a careless cache would miss."""
    ((label, inputs, _),) = _random("neighbour", [(40, 24)], api, sizes)
    found = [Case(label, inputs)]
    for name in api.inputs:
        for position in range(min(len(getattr(inputs, name)), 48)):
            changed = flipped(getattr(inputs, name), position, 1 << position % 8)
            inputs = inputs.changed(**{name: changed})
            found.append(Case(f"{label}, {name} byte {position}", inputs, name))
    return found


def has_plain_key(case: Case) -> bool:
    """One byte over and over. A few ciphers declare such keys invalid."""
    return len(set(case.inputs.key)) == 1


def flipped(value: bytes, position: int, mask: int) -> bytes:
    changed = bytearray(value)
    changed[position] ^= mask
    return bytes(changed)
