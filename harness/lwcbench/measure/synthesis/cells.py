"""Counts the cells in Yosys's statistics."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from lwcbench.base.errors import UnsuitableError

STATISTICS = "lwcbench_statistics.json"

_LATCH_PREFIXES = ("LD", "$_DLATCH", "$_SR_")
_BOOKKEEPING = "$scopeinfo"


def statistics_command(file: str = STATISTICS, options: str = "") -> str:
    return f"tee -q -o {file} stat -json {options}"


def statistics(folder: Path, file: str = STATISTICS) -> dict[str, Any]:
    """What the command of `statistics_command` wrote there."""
    return dict(json.loads((folder / file).read_text())["design"])


def cell_counts(folder: Path, file: str = STATISTICS) -> dict[str, int]:
    cells = statistics(folder, file).get("num_cells_by_type", {})
    return {name: count for name, count in cells.items() if name != _BOOKKEEPING}


def latches(cells: Mapping[str, int]) -> int:
    return sum(count for name, count in cells.items() if name.startswith(_LATCH_PREFIXES))


def refuse_unknown(cells: Mapping[str, int], known: Collection[str]) -> None:
    """Leaving out a cell of unknown size would flatter the core."""
    for name in cells:
        if name not in known:
            raise UnsuitableError(f"its netlist has {name} cells, whose area cannot be counted")
