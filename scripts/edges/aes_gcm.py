"""Inputs that give GHASH extreme factors and products (FIPS 197 and SP 800-38D).

Blocks are big-endian numbers, so the field's 1 is the top bit.
"""

import functools
import itertools
import random
import struct
from collections.abc import Callable, Iterator

from lwcbench.base.vocabulary import Inputs

BLOCK, ONE, ALL = 16, 1 << 127, (1 << 128) - 1
# Besides single bits at the ends of words: the patterns by which integer multipliers stand in for
# carry-less ones, whose columns then overflow.
EDGES = (
    *(0, ALL, ALL >> 64, ALL ^ ALL >> 64, 0xE1 << 120, 0xFF),
    *(1 << bit for bit in (0, 31, 32, 63, 64, 127)),
    *(ALL // 15 * nibble for nibble in (1, 8, 5)),
)

Vector = tuple[Inputs, bytes]
_random = random.Random("ghash")


def vectors() -> Iterator[Vector]:
    dense, *others = _keys()
    keys = itertools.cycle(others)
    for value in EDGES:
        for key in (dense, next(keys)):
            yield _with_each_factor(key, value, 2)
        # After the first block, after the last, and as the tag.
        yield _solved(next(keys), 2, 1, value, as_tag=False)
        yield _solved(next(keys), 1, 2, value, as_tag=False)
        yield _solved(next(keys), 1, 2, value, as_tag=True)
    # Wide code reduces once for 4, 8 or 16 blocks.
    for value, blocks in itertools.product((0, ALL), (4, 8, 17)):
        yield _with_each_factor(dense, value, blocks)
        yield _solved(next(keys), blocks, blocks // 4 * 4, value, as_tag=False)
        yield _sealed(dense, _random.randbytes(12), [value] * blocks, [value] * blocks)


def _keys() -> list[bytes]:
    """H cannot be chosen, but it can be searched for."""
    found = {key: _aes(key, 0) for key in (_random.randbytes(16) for _ in range(3000))}
    merits: list[Callable[[int], int]] = [
        lambda h: max(
            (h >> at & (ALL >> 64) // 15).bit_count() for at in (0, 1, 2, 3, 64, 65, 66, 67)
        ),
        lambda h: h.bit_count(),
        lambda h: -h.bit_count(),
        lambda h: h,
        lambda h: -h,
        lambda h: h & -h,
        lambda h: ~h & h + 1,
    ]
    return [max(found, key=lambda key: merit(found[key])) for merit in merits]


def _with_each_factor(key: bytes, factor: int, blocks: int) -> Vector:
    """In the AD and in the text, every multiplication by H is of `factor`."""
    later = factor ^ _multiply(factor, _aes(key, 0))
    return _sealed(key, _random.randbytes(12), [factor], [later] * blocks)


def _solved(key: bytes, blocks: int, after: int, value: int, *, as_tag: bool) -> Vector:
    """The first block of text is solved for the hash `after` so many, counting that of lengths."""
    nonce, h = _random.randbytes(12), _aes(key, 0)
    text = [_random.getrandbits(128) for _ in range(blocks)]
    wanted = value ^ _aes(key, _counter(nonce, 1)) if as_tag else value
    lacking = wanted ^ _ghash(h, [*text, 128 * blocks][:after])
    for _ in range(after):
        lacking = _multiply(lacking, _inverse(h))
    text[0] ^= lacking
    return _sealed(key, nonce, [], text)


def _sealed(key: bytes, nonce: bytes, ad: list[int], text: list[int]) -> Vector:
    message = [block ^ _aes(key, _counter(nonce, n)) for n, block in enumerate(text, 2)]
    lengths = 128 * len(ad) << 64 | 128 * len(text)
    tag = _ghash(_aes(key, 0), [*ad, *text, lengths]) ^ _aes(key, _counter(nonce, 1))
    return Inputs(_joined(message), _joined(ad), key, nonce), _joined([*text, tag])


def _joined(blocks: list[int]) -> bytes:
    return b"".join(block.to_bytes(BLOCK) for block in blocks)


def _counter(nonce: bytes, count: int) -> int:
    return int.from_bytes(nonce + struct.pack(">I", count))


def _ghash(h: int, blocks: list[int]) -> int:
    return functools.reduce(lambda total, block: _multiply(total ^ block, h), blocks, 0)


def _multiply(a: int, b: int) -> int:
    product = 0
    for bit in reversed(range(128)):
        product ^= b * (a >> bit & 1)
        b = b >> 1 ^ (0xE1 << 120) * (b & 1)
    return product


@functools.cache
def _inverse(h: int) -> int:
    """h to the power 2^128 - 2."""
    inverse = ONE
    for _ in range(127):
        h = _multiply(h, h)
        inverse = _multiply(inverse, h)
    return inverse


def _doubled(byte: int) -> int:
    return (byte << 1 ^ 0x11B * (byte >> 7)) & 0xFF


def _make_sbox() -> list[int]:
    powers = list(itertools.accumulate(range(254), lambda x, _: x ^ _doubled(x), initial=1))
    inverses = {0: 0} | {power: powers[-n] for n, power in enumerate(powers)}
    spread = [functools.reduce(lambda t, s: t ^ inverses[x] << s, range(5), 0) for x in range(256)]
    return [(each ^ each >> 8 ^ 0x63) & 0xFF for each in spread]


_SBOX = _make_sbox()


def _aes(key: bytes, block: int) -> int:
    round_key, constant = list(key), 1
    state = [a ^ b for a, b in zip(block.to_bytes(BLOCK), key, strict=True)]
    for turn in range(10):
        for i in range(16):
            round_key[i] ^= round_key[i - 4] if i >= 4 else _SBOX[round_key[12 + (i + 1) % 4]]
            round_key[i] ^= constant * (i == 0)
        constant = _doubled(constant)
        state = [_SBOX[state[5 * i % 16]] for i in range(16)]
        if turn < 9:
            columns = [state[at : at + 4] for at in range(0, 16, 4)]
            state = [
                _doubled(c[i] ^ c[i - 3]) ^ c[i - 3] ^ c[i - 2] ^ c[i - 1]
                for c in columns
                for i in range(4)
            ]
        state = [a ^ b for a, b in zip(state, round_key, strict=True)]
    return int.from_bytes(state)
