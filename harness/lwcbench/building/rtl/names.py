"""From the bits and cells of Yosys's JSON netlists back to the words and lines of the source."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from lwcbench.building.rtl.verilog import Verilog
from lwcbench.building.rtl.vhdl import CONVERTED_FILE

_OF_GHDL = re.compile(r"n\d+(?:_\w+)?|wrap_\w+")
_VHDL_PLACE = re.compile(r"/\* (?:\./)?(\S+:\d+):\d+ \*/")


class SourceNames:
    def __init__(self, verilog: Verilog, module: Mapping[str, Any]) -> None:
        self._text = verilog.text.decode("latin-1")
        self._nets, self._ports = module["netnames"], module["ports"]

    def signal(self, bit: int | str) -> str | None:
        """Of its names in the source, a register's or else the one nearest the top."""
        return self._by_bit.get(bit)

    def line(self, cell: Mapping[str, Any]) -> str | None:
        """As FILE:LINE."""
        places = re.findall(r"([^|]+?):(\d+)\.", cell["attributes"].get("src", ""))
        if not places:
            return None
        file, number = places[-1]
        if file != CONVERTED_FILE:
            return f"{file}:{number}"
        converted = self._text.partition(f'"{CONVERTED_FILE}" 0\n')[2].splitlines()
        above = _VHDL_PLACE.findall("\n".join(converted[: int(number)]))
        return above[-1] if above else None

    @functools.cached_property
    def _by_bit(self) -> dict[int | str, str]:
        # The tools make up names that look like the source's, but that it does not hold.
        words = set(re.findall(r"\w+", self._text))
        registers = set(re.findall(r"(\w+)(?:\s*\[[^;=]*\])?\s*<=", self._text))
        names: dict[int | str, str] = {}

        def rank(name: str) -> tuple[bool, bool, int, str]:
            return _word(name) not in registers, name in self._ports, name.count("."), name

        for name in sorted(self._nets, key=rank):
            net, word = self._nets[name], _word(name)
            if word in words and not net["hide_name"] and not _OF_GHDL.fullmatch(word):
                bits = net["bits"][::-1] if net.get("upto") else net["bits"]
                for index, bit in enumerate(bits, net.get("offset", 0)):
                    names.setdefault(bit, f"{name}[{index}]" if len(bits) > 1 else name)
        return names


def _word(name: str) -> str:
    return name.rpartition(".")[2].partition("[")[0]
