"""Which back end serves a platform with a processor. A new one is a row here."""

from lwcbench.base.errors import UserError
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import suggest
from lwcbench.targets.board import BoardTarget
from lwcbench.targets.host import HostTarget
from lwcbench.targets.mspdebug import MspdebugTarget
from lwcbench.targets.processor import ProcessorTarget
from lwcbench.targets.qemu import QemuTarget
from lwcbench.targets.simavr import SimavrTarget

_BACKENDS: dict[str, type[ProcessorTarget]] = {
    "host": HostTarget,
    "qemu": QemuTarget,
    "gdb": BoardTarget,
    "simavr": SimavrTarget,
    "mspdebug": MspdebugTarget,
}


def processor_backend(platform: Platform) -> type[ProcessorTarget]:
    if platform.backend not in _BACKENDS:
        hint = suggest(platform.backend, _BACKENDS)
        raise UserError(f"{platform.file}: no back end {platform.backend} for a processor; {hint}")
    return _BACKENDS[platform.backend]


def is_native(platform: Platform) -> bool:
    """Whether its code runs on the machine itself, so that its results belong to that."""
    return platform.processor is not None and processor_backend(platform) is HostTarget
