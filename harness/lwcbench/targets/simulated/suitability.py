"""Build errors that only say how small the processor is, or its C library."""

import ctypes
import re
from pathlib import Path

_SYSTEM_HEADERS = Path("/usr/include")
_MISSING_FUNCTION = re.compile(r"undefined reference to `(\w+)'")
_MISSING_HEADER = re.compile(r"fatal error: '?(\w[\w./-]*)\W+(?:No such file|file not found)")
_TOO_LARGE = re.compile(
    r"error: (?:size of (?:array|variable)|total size of local objects|array)\b.*"
    r" (?:too large|exceeds maximum)"
)


def why_unsuitable(first_error: str) -> str:
    """Empty if the code would not build for a larger processor either."""
    if _TOO_LARGE.search(first_error):
        return "its data does not fit in 16-bit addresses"
    for pattern, is_library in ((_MISSING_FUNCTION, _is_function), (_MISSING_HEADER, _is_header)):
        if (missing := pattern.search(first_error)) and is_library(missing[1]):
            return f"it needs {missing[1]}, which this platform lacks"
    return ""


def _is_function(name: str) -> bool:
    """Of this machine's C library, or of a compiler's runtime."""
    return name.startswith("__") or hasattr(ctypes.CDLL(None), name)


def _is_header(name: str) -> bool:
    """Of this machine's C or C++ library."""
    folders = (_SYSTEM_HEADERS, *_SYSTEM_HEADERS.glob("c++/*"))
    return any((folder / name).is_file() for folder in folders)
