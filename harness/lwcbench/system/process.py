"""Runs untrusted programs: in a sandbox, with limits, and never outliving the harness."""

import contextlib
import errno
import os
import select
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import CancelledError, MachineError
from lwcbench.system.sandbox import Access, Limits, confined

# No fault of a program brings these on it: somebody sent them, or the kernel for lack of memory.
OUTSIDE_SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT)

_POLL_SECONDS = 0.2
_KEPT_OUTPUT_BYTES = 256 << 10
_FULL_BYTES = 32 << 20  # a compiler deletes what it had written before it gives up

_lock = threading.Lock()
_running: set[int] = set()
_cancelled = threading.Event()


@dataclass(frozen=True)
class Outcome:
    status: int  # the exit status, or 128 plus the signal that ended it
    output: str  # the start of standard output and standard error, together
    cpu_seconds: float  # with the time that it was seen to sleep
    timed_out: bool

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out

    @property
    def last_line(self) -> str:
        """Where a tool that gives up usually says why."""
        return self.output.strip().rpartition("\n")[2]


class Child:
    """A program at work in `folder`. Whoever starts one must `end` it."""

    def __init__(
        self,
        command: Sequence[str | Path],
        folder: Path,
        limits: Limits,
        access: Access,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._places = (Path(tempfile.gettempdir()), folder, *access.writable)
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - `end` closes it
        self._slept = 0.0
        self.timed_out = False
        words = confined(command, folder, limits, access)
        variables = {
            "PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath,
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LC_ALL": "C",
            **(environment or {}),
        }
        with _lock:
            if _cancelled.is_set():
                raise CancelledError
            # Its own session, so that Ctrl-C reaches the harness alone and looks like no crash.
            self._process = subprocess.Popen(
                words,
                cwd=folder,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                start_new_session=True,
            )
            _running.add(self._process.pid)
        self._handle = os.pidfd_open(self._process.pid)

    def wait(self, seconds: float, progress: Callable[[], object], *descriptors: int) -> None:
        """Until it ends, one of `descriptors` can be read, or it spends `seconds` with no change in
        the value of `progress`. Waiting for a busy processor is not spending."""
        watcher = select.poll()
        for descriptor in (self._handle, *descriptors):
            watcher.register(descriptor, select.POLLIN)
        if watcher.poll(_POLL_SECONDS * 1000):
            return
        mark, then = progress(), time.monotonic()
        used, was_asleep = _activity(self._process.pid)
        stalled = 0.0
        while stalled <= seconds and not watcher.poll(_POLL_SECONDS * 1000):
            total, asleep = _activity(self._process.pid)
            now, computed = time.monotonic(), max(total - used, 0.0)
            # Asleep twice running, lest a moment's wait on a busy machine count as sleep.
            napped = max(now - then - computed, 0.0) if asleep and was_asleep else 0.0
            stalled, self._slept = stalled + computed + napped, self._slept + napped
            used, then, was_asleep = total, now, asleep
            if (latest := progress()) != mark:
                mark, stalled = latest, 0.0
        self.timed_out = stalled > seconds

    def take_output(self) -> str:
        """The start of what it has printed since this was last asked."""
        printed = os.pread(self._output.fileno(), _KEPT_OUTPUT_BYTES, 0)
        if printed:
            self._output.truncate(self._output.seek(0))
        return printed.decode(errors="replace")

    def end(self) -> Outcome:
        pid = self._process.pid
        with _lock:
            _kill(pid)
            _running.discard(pid)
        _, wait_status, usage = os.wait4(pid, 0)
        os.close(self._handle)
        code = self._process.returncode = os.waitstatus_to_exitcode(wait_status)
        with self._output:
            text = self.take_output()
        seconds = usage.ru_utime + usage.ru_stime + self._slept
        return Outcome(code if code >= 0 else 128 - code, text, seconds, self.timed_out)

    def blame_machine(self) -> None:
        """After a failure: raises if the run was interrupted, or a disk is full."""
        check_cancelled()
        for place in filter(Path.exists, self._places):
            disk = os.statvfs(place)
            is_out_of_inodes = disk.f_files and not disk.f_favail
            if disk.f_blocks and (disk.f_bavail * disk.f_frsize < _FULL_BYTES or is_out_of_inodes):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(place))


def run(
    command: Sequence[str | Path],
    folder: Path,
    *,
    limits: Limits | None = None,
    readable: Sequence[Path] = (),
    writable: Sequence[Path] = (),
    environment: Mapping[str, str] | None = None,
    progress: Callable[[], object] = lambda: None,
    network: bool = False,
    output: Path | None = None,
) -> Outcome:
    """Run `command` in `folder`, the only place it can write to besides `writable`.

    It sees the system's folders, its own installation and `readable`. The time limit starts again
    whenever the value of `progress` changes. Raises MachineError if it is killed from outside.
    Only the start of what it prints is kept, unless `output` names a file for its standard output.
    """
    limits = limits or Limits()
    access = Access(readable, writable, (), network, output)
    child = Child(command, folder, limits, access, environment)
    try:
        child.wait(limits.seconds, progress)
    finally:
        outcome = child.end()
    if not outcome.ok:
        child.blame_machine()
    if not outcome.timed_out and outcome.status - 128 in OUTSIDE_SIGNALS:
        raise killed(Path(command[0]).name, outcome.status - 128, outcome.output)
    return outcome


def killed(name: str, number: int, log: str) -> MachineError:
    return MachineError(f"{name} was ended from outside, by {signal.Signals(number).name}", log)


def check_cancelled() -> None:
    if _cancelled.is_set():
        raise CancelledError


def cancel_all() -> None:
    """End every child, and make each later `run` raise CancelledError."""
    with _lock:
        _cancelled.set()
        for pid in _running:
            _kill(pid)


def _activity(pid: int) -> tuple[float, bool]:
    """The processor time of a process and its descendants, and whether all their threads sleep."""
    import psutil  # late: a quick program never needs it

    total, asleep = 0.0, True
    try:
        root = psutil.Process(pid)
        family = [root, *root.children(recursive=True)]
    except psutil.Error:
        return total, False
    for member in family:
        with contextlib.suppress(psutil.Error, OSError):
            total += sum(member.cpu_times()[:4])
            for thread in member.threads():
                state = psutil.Process(thread.id).status()
                asleep &= state not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return total, asleep


def _kill(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
