"""Sessions with the driver on a board; native/driver/firmware/mailbox.c is the other end."""

import contextlib
import struct
from enum import IntEnum
from typing import NamedTuple

from lwcbench.base.errors import MachineError
from lwcbench.building.software.places import Places
from lwcbench.targets.board import loading
from lwcbench.targets.board.debugger import Debugger
from lwcbench.targets.board.settings import BoardSettings
from lwcbench.targets.server import Served

LOOP_TURNS = 1000

_QUEUE_BYTES = 4096
_SET = struct.Struct("<6I")
_HEAD = struct.Struct("<8I16s40s")
_START_SECONDS = 20


class _State(IntEnum):
    RUNNING = 0
    READY = 1
    WAITING = 2
    ENDED = 3
    FAULTED = 4


class _Head(NamedTuple):
    state: int
    request_bytes: int
    taken_bytes: int
    has_more: int
    reply_bytes: int
    was_reset: int
    code_sum: int
    pause_word: int
    loop_cycles: bytes
    fault: bytes


class Mailbox:
    def __init__(self, settings: BoardSettings, places: Places, pc_register: int) -> None:
        self._settings = settings
        self._pc = pc_register
        # The lowest bit of a Thumb function's symbol is not part of its address.
        self._head, self._pause, self._resume, self._restart, end = (
            places.value_of(f"lwc_{name}") & ~1
            for name in ("mailbox", "pause", "resume", "clear_and_restart", "flash_end")
        )
        self._requests = self._head + _HEAD.size
        self._content = loading.flash_content(places.image, settings.memory.flash_start, end)
        self._debugger = Debugger(settings.host, settings.port)
        self._breakpoint = b""
        self._is_in_flash = False
        self._goes_on_at: int | None = None  # None if it needs a reset
        self.loop_cycles: tuple[int, ...] = ()  # of LOOP_TURNS twice, and of twice as many twice

    def close(self) -> None:
        with contextlib.suppress(MachineError), contextlib.closing(self._debugger):
            if self._goes_on_at is not None:
                self._remove_breakpoint()

    def serve(self, requests: bytes, patience: float) -> Served:
        """A session, from a fresh state."""
        pc, self._goes_on_at = self._goes_on_at or self._reset(), None
        replies, sent = b"", 0
        while True:
            part = requests[sent : sent + _QUEUE_BYTES]
            has_more = sent + len(part) < len(requests)
            self._debugger.write(self._requests, part)
            self._debugger.write(self._head, _SET.pack(0, len(part), 0, has_more, 0, False))
            head, timed_out = self._run_from(pc, patience)
            # Code that has run wild may have left anything there.
            is_sane = head.reply_bytes <= _QUEUE_BYTES and head.taken_bytes <= len(part)
            if is_sane:
                replies += self._debugger.read(self._requests + _QUEUE_BYTES, head.reply_bytes)
            if not is_sane or head.state != _State.WAITING:
                break
            pc, sent = self._resume, sent + head.taken_bytes
        if head.state == _State.ENDED and self._is_whole(head):
            self._goes_on_at = self._restart
        fault = head.fault if head.state == _State.FAULTED else b""
        return Served(replies, fault, int(head.state != _State.ENDED), timed_out, "", b"")

    def _reset(self) -> int:
        """Runs the driver up to where the implementation's code begins. Gives where to go on."""
        debugger, settings = self._debugger, self._settings
        self._remove_breakpoint()
        if not self._is_in_flash:
            debugger.monitor(settings.reset)
            self._is_in_flash = loading.load(debugger, self._content, settings.memory)
        # Programming leaves the processor in any state.
        debugger.monitor(settings.reset)
        self._breakpoint = b"%d,%x,2" % (self._is_in_flash, self._pause)
        debugger.order(b"Z" + self._breakpoint, "set a breakpoint")
        debugger.write(self._head, _SET.pack(0, 0, 0, False, 0, True))
        head, _ = self._run_from(self._restart, _START_SECONDS)
        if head.state != _State.READY:
            raise MachineError(
                "the driver does not start on the board: see that the core, the memory and the "
                "set-up in the platform's file are right"
            )
        if not self._is_whole(head):
            raise MachineError("the board's memory does not hold the image that was sent to it")
        self.loop_cycles = struct.unpack("<4I", head.loop_cycles)
        return self._resume

    def _run_from(self, pc: int, patience: float) -> tuple[_Head, bool]:
        """Until it stops, or has made no progress for so long; and whether that was why."""
        debugger, progress, strays = self._debugger, (0, 0), 0
        debugger.set_register(self._pc, pc)
        while True:
            has_stopped = debugger.run(patience)
            head = _Head(*_HEAD.unpack(debugger.read(self._head, _HEAD.size)))
            if debugger.register(self._pc) == self._pause:
                return head, False
            # A server may catch a fault before the driver's handler does.
            strays += has_stopped
            before, progress = progress, (head.taken_bytes, head.reply_bytes)
            is_hung = not has_stopped and progress == before
            if is_hung or strays > 1:
                return head._replace(state=_State.RUNNING), is_hung

    def _is_whole(self, head: _Head) -> bool:
        """In RAM, the server's breakpoint stands in the code."""
        content = bytearray(self._content)
        at = self._pause - self._settings.memory.flash_start
        struct.pack_into("<I", content, at, head.pause_word)
        return head.code_sum == loading.code_sum(bytes(content))

    def _remove_breakpoint(self) -> None:
        if self._breakpoint:
            self._debugger.ask(b"z" + self._breakpoint)
            self._breakpoint = b""
