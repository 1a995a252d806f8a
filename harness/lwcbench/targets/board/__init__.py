"""The back end for a real microcontroller behind a GDB server."""

from lwcbench.targets.board.target import BoardTarget

__all__ = ["BoardTarget"]
