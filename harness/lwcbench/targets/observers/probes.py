"""Breakpoints for the host's driver; `native/driver/linux/probes.c` is the other end."""

import re
import struct
from collections.abc import Iterable
from enum import IntEnum

from lwcbench.targets.observers.x86_code import Flow, Instruction, Kind

_PROBE = struct.Struct("<IB?BBiBBBx")
_FROM_ADDRESS, _NO_REGISTER = 16, 17
_MEMORY = re.compile(r"(-?\w*)\((?:%(\w+))?(?:,%(\w+),(\d))?\)")
_SUFFIX_BYTES = {"b": 1, "w": 2, "l": 4, "q": 8}
_LEGACY = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di")
# The number and the size of each register.
_REGISTERS = {
    name: (number, size)
    for number in range(16)
    for size, name in zip(
        (1, 2, 4, 8),
        [f"r{number}{suffix}" for suffix in ("b", "w", "d", "")]
        if number >= len(_LEGACY)
        else [_LEGACY[number].rstrip("x") + "l", *(p + _LEGACY[number] for p in ("", "e", "r"))],
        strict=True,
    )
}


class _Purpose(IntEnum):
    REACH = 0
    INTERRUPT = 1
    BRANCH = 2
    LIBRARY_CALL = 3
    DIVISION = 4


_TRACED = {
    **dict.fromkeys((Kind.BRANCH, Kind.INDIRECT_JUMP, Kind.INDIRECT_CALL), _Purpose.BRANCH),
    **dict.fromkeys((Kind.LIBRARY_CALL, Kind.LIBRARY_JUMP), _Purpose.LIBRARY_CALL),
}


def for_reach(addresses: Iterable[int]) -> bytes:
    return b"".join(_plain(address, _Purpose.REACH) for address in sorted(addresses))


def for_interrupts(flow: Flow) -> bytes:
    return b"".join(_plain(address, _Purpose.INTERRUPT) for address in flow.every_address())


def for_tracing(flow: Flow, *, with_branches: bool) -> bytes:
    return b"".join(
        _division(each) if each.kind is Kind.DIVISION else _plain(each.address, _TRACED[each.kind])
        for each in sorted(flow.instructions.values(), key=lambda each: each.address)
        if each.kind is Kind.DIVISION or (with_branches and each.kind in _TRACED)
    )


def hits(probes: bytes) -> set[int]:
    whole = probes[: len(probes) - len(probes) % _PROBE.size]
    return {address for address, _, was_hit, *_ in _PROBE.iter_unpack(whole) if was_hit}


def _plain(address: int, purpose: _Purpose) -> bytes:
    return _PROBE.pack(address, purpose, False, 0, 0, 0, 0, 0, 0)


def _division(instruction: Instruction) -> bytes:
    """A divisor that cannot be found, such as one in thread-local data, counts as public."""
    operand = instruction.operand.partition("#")[0].strip()
    size = _SUFFIX_BYTES.get(instruction.mnemonic[-1], 1)
    base, size = _REGISTERS.get(operand.removeprefix("%"), (_NO_REGISTER, size))
    displacement, index, scale = 0, _NO_REGISTER, 0
    if memory := _MEMORY.fullmatch(operand):
        displacement, scale = int(memory[1] or "0", 16), int(memory[4] or 1)
        base, index = (_REGISTERS.get(name, (_NO_REGISTER,))[0] for name in memory.group(2, 3))
        if memory[2] == "rip":
            base = _FROM_ADDRESS
            displacement += instruction.following - instruction.address
    divisor = (displacement, base, index, scale)
    return _PROBE.pack(instruction.address, _Purpose.DIVISION, False, 0, size, *divisor)
