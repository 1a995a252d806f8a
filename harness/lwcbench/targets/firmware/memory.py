"""Where everything lies in an image (native/driver/firmware/image.ld)."""

from typing import NamedTuple

from pydantic import Field

from lwcbench.inputs.settings import TomlTable

_OPERAND_WINDOW_AT = 0x1000  # in the spare memory


class MemorySettings(TomlTable):
    flash_start: int | None = Field(default=None, ge=0, lt=1 << 32, multiple_of=256)
    flash_bytes: int = Field(gt=0, le=4 << 20)
    ram_start: int | None = Field(default=None, ge=0, lt=1 << 32, multiple_of=64)
    ram_bytes: int = Field(gt=0, le=1 << 20)
    stack_bytes: int = Field(ge=4096, multiple_of=64)  # taken out of `ram_bytes`


class MemoryMap(NamedTuple):
    flash_start: int
    flash_bytes: int
    ram_start: int
    ram_bytes: int  # the implementation's: stack, static data and heap
    stack_bytes: int
    arena: int  # the driver's slots
    spare_start: int  # the driver's own variables
    handler_stack_top: int

    @property
    def operand_window(self) -> int:
        """Through which a port shows the operands of a trap."""
        return self.spare_start + _OPERAND_WINDOW_AT

    @property
    def link_flags(self) -> tuple[str, ...]:
        values = self._asdict() | {"operand_window": self.operand_window}
        return tuple(f"-Wl,--defsym=lwc_{name}={value}" for name, value in values.items())
