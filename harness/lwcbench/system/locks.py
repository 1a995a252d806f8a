"""Locks between threads and processes. The kernel drops them when their holder dies."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator
from pathlib import Path

from lwcbench.system.process import check_cancelled

_POLL_SECONDS = 0.1


@contextlib.contextmanager
def locked(path: Path, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """On a folder, or a file that it makes if need be. Without `wait`: BlockingIOError if taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o666)
    try:
        mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, mode if wait else mode | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


@contextlib.contextmanager
def awaited(path: Path) -> Iterator[None]:
    """As `locked`, for a wait so long that it must end when the run is interrupted."""
    with contextlib.ExitStack() as stack:
        while True:
            with contextlib.suppress(BlockingIOError):
                stack.enter_context(locked(path, wait=False))
                break
            check_cancelled()
            time.sleep(_POLL_SECONDS)
        yield
