"""The transport: one process serves a job, and starts each session from a fresh state.

A session's requests are in one file and its replies in another, so that nothing which the
implementation prints can pass for a result. `native/driver/sessions.h` is the other end.
"""

import contextlib
import os
import struct
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.system.process import Child
from lwcbench.system.sandbox import Access, Limits
from lwcbench.system.scratch import scratch_folder

_ENDING = struct.Struct("<i")


class Served(NamedTuple):
    replies: bytes
    fault: bytes  # the record that a call which did not return has left, if any
    status: int  # the exit status, or minus the signal that ended it
    timed_out: bool
    output: str
    probes: bytes  # as the driver has left them


class Server:
    def __init__(self, command: Sequence[str | Path], limits: Limits, access: Access) -> None:
        self._child: list[Child] = []  # a list, for `close` to find it without `self`
        self._read: dict[str, int] = {}
        cleanup = contextlib.ExitStack()
        self.close = weakref.finalize(self, cleanup.close)
        self.folder = cleanup.enter_context(scratch_folder())
        # All are opened before untrusted code runs, which could put links in their place.
        for pipe in ("go", "done"):
            os.mkfifo(self.folder / pipe)
        self._files = {}
        for name in ("go", "done", "requests", "replies", "fault", "probes"):
            descriptor = os.open(self.folder / name, os.O_RDWR | os.O_CREAT | os.O_NONBLOCK, 0o600)
            cleanup.callback(os.close, descriptor)
            self._files[name] = descriptor
        self._child.append(child := Child(command, self.folder, limits, access))
        self._last = child
        cleanup.callback(_end, self._child)

    @property
    def is_alive(self) -> bool:
        return bool(self._child)

    def serve(self, requests: bytes, patience: float, probes: bytes = b"") -> Served:
        """A hang ends the process, as does a fault on an emulator."""
        files, child = self._files, self._last
        for name in ("requests", "replies", "fault", "probes"):
            os.ftruncate(files[name], 0)
        _write_all(files["requests"], requests)
        _write_all(files["probes"], probes)
        os.write(files["go"], b"!")
        child.wait(patience, lambda: os.fstat(files["replies"]).st_size, files["done"])
        try:
            (status,) = _ENDING.unpack(os.read(files["done"], _ENDING.size))
            output, timed_out = child.take_output(), False
        except (BlockingIOError, struct.error):
            outcome = self._child.pop().end()
            status = outcome.status if outcome.status <= 128 else 128 - outcome.status
            output, timed_out = outcome.output, outcome.timed_out
        if status or not self.is_alive:
            child.blame_machine()
        replies, fault, probes = (_read_all(files[name]) for name in ("replies", "fault", "probes"))
        return Served(replies, fault, status, timed_out, output, probes)

    def left(self, name: str) -> bytes:
        """What an observer has added to its file since this was last asked."""
        content = read_left_file(self.folder / name)
        start, self._read[name] = self._read.get(name, 0), len(content)
        return content[start:]


def read_left_file(path: Path) -> bytes:
    """A file that untrusted code could have swapped for a link or a pipe."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else b""


def _end(children: list[Child]) -> None:
    while children:
        children.pop().end()


def _write_all(descriptor: int, content: bytes) -> None:
    written, view = 0, memoryview(content)
    while written < len(view):
        written += os.pwrite(descriptor, view[written:], written)


def _read_all(descriptor: int) -> bytes:
    return os.pread(descriptor, os.fstat(descriptor).st_size, 0)
