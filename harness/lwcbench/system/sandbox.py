"""The words that put a command in a sandbox, and limits on it."""

import functools
import os
import resource
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.system.installations import SYSTEM_PATHS, installation, is_outside, library_path

# Process 1 of the sandbox. bubblewrap's own does not pass on the processor time that was used,
# and a program in that place would be immune to its own signals.
_INIT = ("/bin/sh", "-c", 'exec 9>&2 2>/dev/null; ("$@" 2>&9 9>&-); exit $?', "sh")


@dataclass(frozen=True)
class Limits:
    """`seconds` counts time spent computing or asleep, but not waiting for a busy processor."""

    seconds: float = 300
    memory_bytes: int | None = 4 << 30
    file_bytes: int = 1 << 30
    stack_bytes: int | None = None


@dataclass(frozen=True)
class Access:
    """What a command gets besides its own folder, the system's folders and its own installation."""

    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    blanked: Sequence[Path] = ()  # files that it must not see
    network: bool = False
    output: Path | None = None  # the file that takes its standard output


def confined(
    command: Sequence[str | Path], folder: Path, limits: Limits, access: Access
) -> list[str]:
    program = Path(shutil.which(command[0]) or command[0])
    # A wrapper script looks for its program beside itself, not beside a link to it.
    if program.is_symlink() and program.resolve().name == program.name:
        program = program.resolve()
    words = _limit_words(limits)
    if access.output:
        words += ["sh", "-c", 'exec "$@" > "$0"', str(access.output)]
    # Only for a tool: what is measured must load the libraries that the records name.
    is_tool = not Path(command[0]).is_absolute() and is_outside(program.resolve())
    if libraries := library_path() if is_tool else []:
        words += ["env", f"LD_LIBRARY_PATH={os.pathsep.join(map(str, libraries))}"]
    words += [str(program), *map(str, command[1:])]
    if not is_available():
        return words
    visible = [*installation(program), *libraries, *access.readable]
    sandbox = _sandbox_words(visible, [folder, *access.writable])
    sandbox += [word for path in access.blanked for word in ("--ro-bind", os.devnull, str(path))]
    sandbox += ["--share-net"] if access.network else []
    return [*sandbox, "--chdir", str(folder), *_INIT, *words]


@functools.cache
def is_available() -> bool:
    """Containers and some distributions forbid the namespaces that bubblewrap needs."""
    if not shutil.which("bwrap"):
        return False
    trial = subprocess.run([*_sandbox_words([], []), "/bin/true"], capture_output=True, check=False)
    return trial.returncode == 0


def _limit_words(limits: Limits) -> list[str]:
    wanted = {
        ("core", resource.RLIMIT_CORE): 0,
        ("data", resource.RLIMIT_DATA): limits.memory_bytes,
        ("fsize", resource.RLIMIT_FSIZE): limits.file_bytes,
        ("stack", resource.RLIMIT_STACK): limits.stack_bytes,
    }
    words = ["prlimit"]
    for (name, number), value in wanted.items():
        # A limit cannot be raised above the one that the user's session has.
        _, ceiling = resource.getrlimit(number)
        if value is not None:
            words.append(f"--{name}={value if ceiling < 0 else min(value, ceiling)}")
    return [*words, "--"]


def _sandbox_words(readable: Sequence[Path], writable: Sequence[Path]) -> list[str]:
    words = ["bwrap", "--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--size", str(256 << 20), "--tmpfs", "/tmp"]
    for system_path in SYSTEM_PATHS:
        words += ["--ro-bind-try", system_path, system_path]
    for path in readable:
        # A compiler finds its parts from where it really lies, so a link to one must stay a link.
        if path.is_symlink() and path.is_file():
            words += ["--symlink", str(path.resolve()), str(path)]
        else:
            words += ["--ro-bind-try", str(path), str(path)]
    for path in writable:
        words += ["--bind", str(path), str(path)]
    return words
