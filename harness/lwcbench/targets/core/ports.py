"""Tells from the top module's ports which interface a core has, and how wide it is."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lwcbench.base.errors import BuildError, UnsuitableError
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


class Port(NamedTuple):
    name: str
    direction: str
    bits: int


@dataclass(frozen=True)
class Ports:
    word_bytes: int  # of PDI and DO
    key_word_bytes: int  # of SDI
    spellings: Mapping[str, str]  # the core's name for "clock", "reset" and each of the API's ports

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
    _check_widths(design, {role: port.bits for role, port in ports.items()})
    spellings = {role: port.name for role, port in ports.items()}
    return Ports(ports["pdi_data"].bits // 8, ports["sdi_data"].bits // 8, spellings)


def _by_role(design: Design, found: list[Port]) -> dict[str, Port]:
    by_name = {port.name.lower(): port for port in found}
    if "rdi_data" in by_name:
        raise UnsuitableError("it is a masked core (it has rdi_data), which is unsupported")
    directions = {"clock": "input", "reset": "input", **_STREAMS}
    directions |= {"do_last": "output"} if "do_last" in by_name else {}
    directions |= _FIFO if by_name.keys() & _FIFO else {}
    ports = {}
    for role, direction in directions.items():
        name = {"clock": design.clock, "reset": design.reset}.get(role, role)
        port = by_name.get(name.lower())
        if port is None or port.direction != direction:
            raise BuildError(f"module {design.top} has no {direction} {name}")
        ports[role] = port
    return ports


def _check_widths(design: Design, bits: Mapping[str, int]) -> None:
    for name, declared in (("pdi_data", design.pdi_bits), ("sdi_data", design.sdi_bits)):
        if declared not in (None, bits[name]):
            raise BuildError(f"{name} has {bits[name]} bits, but its description says {declared}")
        if bits[name] not in _WIDTHS:
            raise UnsuitableError(
                f"{name} has {bits[name]} bits; a port may have 8, 16, or whole bytes "
                f"from 32 to {_WIDEST}"
            )
    for name, twin in (("do_data", "pdi_data"), ("fdo_data", "fdi_data")):
        if bits.get(name) != bits.get(twin):
            raise BuildError(f"{name} has {bits[name]} bits, but {twin} has {bits[twin]}")
    if bits.get("fdi_data", 0) > _WIDEST:
        raise UnsuitableError(f"fdi_data has {bits['fdi_data']} bits; the limit is {_WIDEST}")
