"""The driver on a board."""

import contextlib
import dataclasses
from collections.abc import Sequence
from contextlib import AbstractContextManager

from lwcbench.building.software import Runtime, Toolchain
from lwcbench.inputs.platforms import Platform
from lwcbench.operations.calls import Fault, FaultKind, Request
from lwcbench.system.cache import Cache, tool_cache
from lwcbench.system.locks import awaited
from lwcbench.system.own_code import tree_digest
from lwcbench.targets.board.counter import CounterMeter, check_counter
from lwcbench.targets.board.mailbox import Mailbox
from lwcbench.targets.board.settings import board_settings
from lwcbench.targets.firmware.target import FirmwareTarget
from lwcbench.targets.observers.meter import Meter
from lwcbench.targets.processor import Recipe
from lwcbench.targets.server import Served
from lwcbench.targets.target import Budget

# Work is counted in cycles. A byte on the link is like a thousand: 64 MHz against 64 kB/s.
_CYCLES_OF_A_BYTE = 1000
_BYTES_OF_A_CALL = 180  # heads, key, nonce and tag


class BoardTarget(FirmwareTarget):
    budget = Budget(2e7, 1e8, 2e7, 4e6, excess="too much for a debug link")
    has_little_memory = True
    slot_room = 2176  # of 2560 bytes, with a buffer's shift and its margins
    usual_stack_window = 512
    memory_tables = ()
    transport = ("mailbox.c", "counter.c")

    def __init__(self, recipe: Recipe, cache: Cache) -> None:
        self.settings = board_settings(recipe.platform)
        self._mailbox: Mailbox | None = None
        flags = ["-DLWC_BOARD", *(["-DLWC_SYSTICK"] if self.settings.counter == "systick" else [])]
        super().__init__(recipe, cache, self.settings.memory, flags)

    @classmethod
    def tools(cls, platform: Platform) -> list[str]:
        board_settings(platform)
        return ["ar", "prlimit"]

    @classmethod
    def identity(cls, platform: Platform) -> object:
        """Boards may take turns at one address."""
        setup = board_settings(platform).setup
        return platform.name, setup and tree_digest(setup.parent)

    @classmethod
    def held(cls, platform: Platform) -> AbstractContextManager[None]:
        """By its port alone, since a host has many names."""
        return awaited(tool_cache().root / "boards" / str(board_settings(platform).port))

    def runtime(self, toolchain: Toolchain) -> Runtime:
        runtime, setup = super().runtime(toolchain), self.settings.setup
        own = toolchain.native_objects([setup]) if setup else []
        return dataclasses.replace(runtime, objects=(*runtime.objects, *own))

    def serve(self, requests: bytes, patience: float) -> Served:
        self._mailbox = self._mailbox or Mailbox(self.settings, self.places, self.port.pc_register)
        with contextlib.ExitStack() as on_error:
            on_error.callback(self.close)
            served = self._mailbox.serve(requests, patience)
            on_error.pop_all()
        return served

    def close(self) -> None:
        mailbox, self._mailbox = self._mailbox, None
        if mailbox:
            mailbox.close()

    def why_unwatched(self) -> str:
        return "a board has no trace"

    def why_uninterrupted(self) -> str:
        return "on a board, interrupts would fall elsewhere in every run"

    def explain_silence(self, served: Served) -> Fault:
        return Fault(FaultKind.CRASH, "crashed, and stopped the processor")

    def meter(self) -> Meter:
        if not self._mailbox:
            self.serve(b"", 1)
        assert self._mailbox
        check_counter(self.settings.counter, self._mailbox.loop_cycles, self.port.least_loop_cycles)
        return CounterMeter(self)

    def count_work(self, requests: Sequence[Request], patience: float) -> list[float]:
        cycles = super().count_work(requests, patience)
        return [
            own + _CYCLES_OF_A_BYTE * (_BYTES_OF_A_CALL + 2 * request.size)
            for request, own in zip(requests, cycles or [0] * len(requests), strict=False)
        ]
