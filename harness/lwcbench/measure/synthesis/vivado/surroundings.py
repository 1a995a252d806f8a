"""What Vivado needs to see from within the sandbox."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from lwcbench.measure.synthesis.vivado.settings import VivadoSettings
from lwcbench.system import tools

_LICENCE_VARIABLES = ("XILINXD_LICENSE_FILE", "LM_LICENSE_FILE")
# Newer distributions lack libraries that Vivado wants, and users bring them in with the last two.
_VARIABLES = (*_LICENCE_VARIABLES, "XILINX_VIVADO", "LD_PRELOAD", "LD_LIBRARY_PATH")
_SYSTEM_FILES = ("/etc/os-release", "/etc/passwd", "/etc/localtime")
_NETWORK_FILES = (
    *("/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf"),
    *("/sys/class/net", "/sys/devices"),
)
_ABSOLUTE_PATH = re.compile(r"(?<![\w$}])/[\w./+@-]+")
_MOST_WRAPPER_BYTES = 1 << 16


def variables(settings: VivadoSettings) -> dict[str, str]:
    """The user's own, and the licence files that Vivado would find in their home folder."""
    names = (*_VARIABLES, *settings.environment)
    found = {name: os.environ[name] for name in names if os.environ.get(name)}
    if at_home := sorted(map(str, Path.home().glob(".Xilinx/*.lic"))):
        name = _LICENCE_VARIABLES[0]
        found[name] = os.pathsep.join(filter(None, [found.get(name), *at_home]))
    return found


def readable(settings: VivadoSettings) -> list[Path]:
    """Never the user's home as a whole, whatever names it."""
    named = [name for value in variables(settings).values() for name in re.split("[: ]", value)]
    named += [name for value in variables(settings).values() for name in value.split(os.pathsep)]
    files = [*_SYSTEM_FILES, *(_NETWORK_FILES if settings.network else ()), *filter(None, named)]
    libraries = (path for path in _named_by_wrapper() if ".so" in path.suffixes)
    paths = _with_link_targets([*(Path(name).absolute() for name in files), *libraries])
    return [*vivado_folders(), *(path for path in paths if not Path.home().is_relative_to(path))]


def vivado_folders() -> list[Path]:
    """Vivado reads files beside its own folder, ROOT/Vivado/VERSION or ROOT/VERSION/Vivado."""
    program = Path(shutil.which(tools.VIVADO) or "").resolve()
    homes = [program.parent.parent, Path(os.environ.get("XILINX_VIVADO", ""))]
    homes += [each for path in _named_by_wrapper() for each in (path, *path.parents)]
    folders = []
    for home in homes:
        is_vivado = "Vivado" in home.parts[-2:] and (home / "bin" / tools.VIVADO).is_file()
        if is_vivado and len(home.parents) > 1:
            root = home.parents[1]
            folders.append(home.parent if Path.home().is_relative_to(root) else root)
    return list(dict.fromkeys(folders))


def _named_by_wrapper() -> Iterator[Path]:
    if program := shutil.which(tools.VIVADO):
        with Path(program).open("rb") as file:
            text = os.fsdecode(file.read(_MOST_WRAPPER_BYTES))
        yield from map(Path, _ABSOLUTE_PATH.findall(text) if text.startswith("#!") else ())


def _with_link_targets(paths: Iterable[Path]) -> list[Path]:
    """Those that exist; a licence may also be PORT@HOST."""
    return list(dict.fromkeys(p for path in paths if path.exists() for p in (path.resolve(), path)))
