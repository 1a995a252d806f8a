"""Inputs that drive Poly1305's accumulator to the edges of its limbs and of its modulus (RFC 8439).

The accumulator is linear in each block, so one block can be solved for any value of it.
"""

import itertools
import random
import struct
from collections.abc import Callable, Iterator

from lwcbench.base.vocabulary import Inputs

P = (1 << 130) - 5
BLOCK, FULL = 16, 1 << 128
# Where limbs of 8, 13, 16, 26, 32, 44 and 64 bits meet.
LIMB_EDGES = (8, 13, 16, 26, 32, 44, 52, 64, 78, 88, 96, 104, 128)
# AD and message. Vector code starts at 4, 8 or 16 blocks.
SHAPES = ((16, 0), (0, 16), (13, 64), (0, 128), (32, 259))

Vector = tuple[Inputs, bytes]
_random = random.Random("poly1305")


def vectors() -> Iterator[Vector]:
    # The last reduction: 0 to 4 are held as p to 2^130 - 1, and the next few as 2^130 and more.
    for value, shape in itertools.product((0, 1, 4, 5, 6, 9, P - 5, P - 1), SHAPES):
        yield _solved(shape, _always(value))
    shapes = itertools.cycle(SHAPES[:3])
    for bits in LIMB_EDGES:
        upper, ones = _random.randrange(P) >> bits << bits, (1 << bits) - 1
        for value in (ones, ones + 1, P - ones - 1, upper, upper | ones):
            yield _solved(next(shapes), _always(value))
    # The carries of adding s.
    for bits in (32, 64, 96, 128):
        upper = _random.randrange(FULL) >> bits << bits
        for tag in (upper, upper | (1 << bits) - 1):
            yield _solved(next(shapes), _for_tag(tag))
    # The same edges between two blocks, and the carries of adding the next.
    between = [0, 4, 5, P - 1, *((1 << n) - d for n in (26, 32, 44, 64, 96, 128) for d in (0, 1))]
    for value in between:
        for following in (FULL - 1, -value % FULL, ~value % FULL):
            yield _solved((1, 32), _always(value), following)
    for fill, length in itertools.product(b"\x00\xff", (64, 528)):
        yield _with_largest_r(bytes([fill]) * length)


def _always(value: int) -> Callable[[int], int]:
    return lambda s: value


def _for_tag(tag: int) -> Callable[[int], int]:
    return lambda s: (tag - s) % FULL


def _solved(
    shape: tuple[int, int], wanted: Callable[[int], int], following: int | None = None
) -> Vector:
    """`wanted` gives the accumulator, from s: at the end, or else before the block `following`."""
    while True:
        key, nonce = _random.randbytes(32), _random.randbytes(12)
        r, s = _mac_key(key, nonce)
        ad, text = (_random.randbytes(length) for length in shape)
        if following is not None:
            text = text[:BLOCK] + following.to_bytes(BLOCK, "little")
        blocks = _blocks(ad, text)
        free = len(_padded(ad)) // BLOCK if text else 0
        seen = blocks[: free + 1] if following is not None else blocks
        lacking = (wanted(s) - _accumulate(seen, r)) * pow(r, free - len(seen), P)
        # One solution in four fits in a block.
        if (solution := (blocks[free] + lacking) % P) < FULL:
            block = solution.to_bytes(BLOCK, "little")
            ad, text = (ad, block + text[BLOCK:]) if text else (block, text)
            return _sealed(key, nonce, ad, text)


def _with_largest_r(text: bytes) -> Vector:
    """With all-ones blocks, the sums of products then come near their bounds."""
    key = _random.randbytes(32)
    nonces = (_random.randbytes(12) for _ in range(500))

    def least_limb(nonce: bytes) -> int:
        return min(_mac_key(key, nonce)[0] >> shift & 0xFFFFFFFF for shift in range(0, 128, 32))

    return _sealed(key, max(nonces, key=least_limb), text[:48], text)


def _sealed(key: bytes, nonce: bytes, ad: bytes, text: bytes) -> Vector:
    stream = b"".join(_chacha20(key, 1 + n, nonce) for n in range(len(text) // 64 + 1))
    message = bytes(a ^ b for a, b in zip(text, stream, strict=False))
    r, s = _mac_key(key, nonce)
    tag = (_accumulate(_blocks(ad, text), r) + s) % FULL
    return Inputs(message, ad, key, nonce), text + tag.to_bytes(BLOCK, "little")


def _padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % BLOCK)


def _blocks(ad: bytes, text: bytes) -> list[int]:
    data = _padded(ad) + _padded(text) + struct.pack("<2Q", len(ad), len(text))
    return [int.from_bytes(data[at : at + BLOCK], "little") for at in range(0, len(data), BLOCK)]


def _accumulate(blocks: list[int], r: int) -> int:
    total = 0
    for block in blocks:
        total = (total + block + FULL) * r % P
    return total


def _mac_key(key: bytes, nonce: bytes) -> tuple[int, int]:
    s, r = divmod(int.from_bytes(_chacha20(key, 0, nonce)[:32], "little"), FULL)
    return r & 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF, s


def _chacha20(key: bytes, counter: int, nonce: bytes) -> bytes:
    start = struct.unpack("<16I", b"expand 32-byte k" + key + struct.pack("<I", counter) + nonce)
    x = list(start)
    for half_round, column in itertools.product(range(20), range(4)):
        a, b, c, d = (4 * row + (column + row * (half_round % 2)) % 4 for row in range(4))
        for to, addend, turned, bits in ((a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)):
            x[to] = (x[to] + x[addend]) & 0xFFFFFFFF
            word = x[turned] ^ x[to]
            x[turned] = (word << bits | word >> 32 - bits) & 0xFFFFFFFF
    return struct.pack("<16I", *((a + b) & 0xFFFFFFFF for a, b in zip(x, start, strict=True)))
