"""How QEMU is started."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.building.software import host_library
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import TomlTable
from lwcbench.system import tools

# The oldest version of the plugin interface that QEMU takes, by the release that raised it.
_INTERFACES = {(0, 0): 1, (9, 0): 2, (11, 1): 7}


class QemuSettings(TomlTable):
    arguments: tuple[str, ...]  # those that choose a machine with RAM where the port expects it


class Emulator(NamedTuple):
    program: str

    def command(self, platform: Platform, image: Path, *plugins: str) -> list[str | Path]:
        return [
            self.program,
            *platform.section("qemu", QemuSettings).arguments,
            *("-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none"),
            *("-accel", "tcg,tb-size=64", "-semihosting-config", "enable=on,target=native"),
            *("-kernel", image),
            *(word for plugin in plugins for word in ("-plugin", plugin)),
        ]

    def has_plugins(self) -> bool:
        return "\n-plugin " in tools.answer(self.program, "-help")

    def plugin(self, sources: Sequence[Path], flags: Sequence[str], **arguments: object) -> str:
        """Builds one for this QEMU. Returns the value of -plugin, which doubles every comma."""
        found = re.search(r"version (\d+)\.(\d+)", tools.version(self.program) or "")
        release = (int(found[1]), int(found[2])) if found else (0, 0)
        interface = max(number for first, number in _INTERFACES.items() if release >= first)
        library = host_library(*sources, flags=[*flags, f"-DLWC_PLUGIN_VERSION={interface}"])
        values = {"file": library, **arguments}
        return ",".join(f"{name}={str(value).replace(',', ',,')}" for name, value in values.items())
