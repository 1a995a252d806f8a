"""Tells from the top module's ports which interface a core has, and how wide it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.vocabulary import Shares
from lwcbench.inputs.design import Design

_WIDEST = 256
_WIDTHS = (8, 16, *range(32, _WIDEST + 1, 8))

_DECLARATION = re.compile(r"VL_(IN|OUT|INOUT)(?:8|16|64|W)?\(&(\w+),(\d+),(\d+)")
_STREAMS = {
    **dict.fromkeys(("pdi_data", "pdi_valid", "sdi_data", "sdi_valid", "do_ready"), "input"),
    **dict.fromkeys(("pdi_ready", "sdi_ready", "do_data", "do_valid"), "output"),
}
_FIFO = {
    **dict.fromkeys(("fdi_data", "fdi_valid", "fdo_ready"), "input"),
    **dict.fromkeys(("fdo_data", "fdo_valid", "fdi_ready"), "output"),
}
_RANDOM = {"rdi_data": "input", "rdi_valid": "input", "rdi_ready": "output"}


class Port(NamedTuple):
    name: str
    direction: str
    bits: int


@dataclass(frozen=True)
class Ports:
    word_bytes: int  # of PDI and DO
    key_word_bytes: int  # of SDI
    spellings: Mapping[str, str]  # the core's name for "clock", "reset" and each of the API's ports
    shares: int = 1  # on PDI and DO, each of `word_bytes`
    key_shares: int = 1
    random_bits: int = 0

    @property
    def shape(self) -> list[int]:
        """`CoreShape` in native/testbench/core.h."""
        words = [self.word_bytes, self.key_word_bytes, int(self.has_do_last)]
        return [*words, self.shares, self.key_shares, self.random_bits]

    @property
    def has_do_last(self) -> bool:
        """The CAESAR API has none."""
        return "do_last" in self.spellings

    @property
    def is_two_pass(self) -> bool:
        return "fdi_data" in self.spellings


def declared_ports(model_header: str) -> list[Port]:
    """`model_header` is Verilator's Vdut.h."""
    return [
        Port(name, "output" if direction == "OUT" else "input", abs(int(left) - int(right)) + 1)
        for direction, name, left, right in _DECLARATION.findall(model_header)
    ]


def read_ports(design: Design, model_header: str) -> Ports:
    """As in VHDL, the case of a name does not count."""
    found = declared_ports(model_header)
    ports = _by_role(design, found)
    for port in found:
        if port.direction == "input" and port not in ports.values():
            raise UnsuitableError(f"its input {port.name} is part of neither hardware API")
    bits, shares = (
        {role: port.bits for role, port in ports.items()},
        design.sizes.shares or Shares(),
    )
    _check_widths(design, bits, shares)
    return Ports(
        bits["pdi_data"] // 8 // shares.message,
        bits["sdi_data"] // 8 // shares.key,
        {role: port.name for role, port in ports.items()},
        shares.message,
        shares.key,
        0 if design.rdi_bits == 0 else bits.get("rdi_data", 0),
    )


def _by_role(design: Design, found: list[Port]) -> dict[str, Port]:
    by_name = {port.name.lower(): port for port in found}
    if "rdi_data" in by_name and not design.sizes.shares:
        raise UnsuitableError(
            "it has rdi_data, but nothing says in how many shares its data comes; give "
            "lwc.ports.pdi.num_shares and lwc.ports.sdi.num_shares in its description"
        )
    directions = {"clock": "input", "reset": "input", **_STREAMS}
    directions |= {"do_last": "output"} if "do_last" in by_name else {}
    directions |= _FIFO if by_name.keys() & _FIFO else {}
    # A port of no bits may be there or not.
    directions |= {name: way for name, way in _RANDOM.items() if name in by_name or design.rdi_bits}
    ports = {}
    for role, direction in directions.items():
        name = {"clock": design.clock, "reset": design.reset}.get(role, role)
        port = by_name.get(name.lower())
        if port is None or port.direction != direction:
            raise BuildError(f"module {design.top} has no {direction} {name}")
        ports[role] = port
    return ports


def _check_widths(design: Design, bits: Mapping[str, int], shares: Shares) -> None:
    for name, declared, count in (
        ("pdi_data", design.pdi_bits, shares.message),
        ("sdi_data", design.sdi_bits, shares.key),
        ("rdi_data", design.rdi_bits or None, 1),
    ):
        each = f" for each of {count} shares" * (count > 1)
        if declared is not None and declared * count != bits[name]:
            raise BuildError(
                f"{name} has {bits[name]} bits, but its description says {declared}{each}"
            )
        if name != "rdi_data" and (bits[name] / count not in _WIDTHS or bits[name] > _WIDEST):
            raise UnsuitableError(
                f"{name} has {bits[name]} bits; a port may have 8, 16, or whole bytes "
                f"from 32{each} to {_WIDEST}"
            )
    for name, twin in (("do_data", "pdi_data"), ("fdo_data", "fdi_data")):
        if bits.get(name) != bits.get(twin):
            raise BuildError(f"{name} has {bits[name]} bits, but {twin} has {bits[twin]}")
    if bits.get("fdi_data", 0) > _WIDEST:
        raise UnsuitableError(f"fdi_data has {bits['fdi_data']} bits; the limit is {_WIDEST}")
