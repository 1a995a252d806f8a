"""The back end for AVR: Debian's gcc-avr and avr-libc, and simavr."""

from pydantic import Field

from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import Runtime, Toolchain
from lwcbench.system import tools
from lwcbench.targets.observers.meter import Count
from lwcbench.targets.simulated import SimulatedTarget, Simulator, SmallMemorySettings


class _Memory(SmallMemorySettings):
    flash_bytes: int = Field(gt=0, le=64 << 10)
    ram_bytes: int = Field(ge=64, le=16 << 10)


def _loop(*cycles: int) -> Count:
    """Of known_loops.S: 200 turns of these instructions, a decrement and a branch."""
    return Count(200 * (len(cycles) + 2), 200 * (sum(cycles) + 1 + 2) - 1)


class _Simavr(Simulator):
    name = "simavr"
    folder = NATIVE / "avr"
    libraries = ("-lsimavr",)
    known_loops = [_loop(1, 1, 2, 2, 1), _loop(1, 1, 2, 2, 2, 2, 2, 3), _loop(4, 4, 3, 4, 3)]


class SimavrTarget(SimulatedTarget):
    simulator = _Simavr()
    simulator_tools = (tools.SIMAVR,)
    memory_settings = _Memory
    constants_in_ram = True
    owned_by_caller = (
        *("the interrupt flag", "r1, which must be left as 0"),
        *(f"r{number}" for number in (*range(2, 18), 28, 29)),
        *("SP", "SP"),
    )

    def c_library(self, toolchain: Toolchain) -> Runtime:
        console = toolchain.native_objects([self.simulator.folder / "console.c"], self.port_flags())
        return Runtime(tuple(console), ())
