"""Code from Windows, where a file's name may be spelled in any case and with either slash."""

import os
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\n\0]+)[">]')
# Headers that the compiler or lwcbench supplies.
_SUPPLIED = re.compile(
    r"(?:crypto_\w+|std\w+|string|assert|ctype|errno|inttypes|limits|math|memory|time|\w+mmintrin"
    r"|sys/types)\.h"
)


def plain(name: str) -> str:
    return name.replace("\\", "/").lower()


def find_on_disk(folder: Path, relative: str) -> str | None:
    """The one file that Windows would open, by its path as it is really spelled."""
    found: list[str] = []
    for part in relative.replace("\\", "/").split("/"):
        here = folder.joinpath(*found)
        if not (here / part).exists():
            names = os.listdir(here) if here.is_dir() else []  # noqa: PTH208
            alike = [name for name in names if name.lower() == part.lower()]
            if len(alike) != 1:
                return None
            part = alike[0]
        found.append(part)
    return "/".join(found) if folder.joinpath(*found).is_file() else None


def forwarding_headers(files: Mapping[str, bytes]) -> dict[str, tuple[str, bytes]]:
    """For each `#include` that only Windows would find: by the path at which a compiler will look,
    the name that is meant and a header that includes it."""
    by_plain_name = {plain(name): name for name in files}
    headers = {}
    for includer, content in files.items():
        home = posixpath.dirname(includer)
        for spelled in map(os.fsdecode, set(_INCLUDE.findall(content))):
            sought = [posixpath.normpath(posixpath.join(each, spelled)) for each in (home, "")]
            if posixpath.isabs(spelled) or any(path in files for path in sought):
                continue
            meant = (posixpath.normpath(posixpath.join(h, plain(spelled))) for h in (home, ""))
            real = next(filter(None, (by_plain_name.get(plain(path)) for path in meant)), None)
            if real:
                # Both are taken from a folder deep enough for their leading `..`.
                start, goal = (f"/{'_/' * 32}{p}" for p in (posixpath.dirname(sought[0]), real))
                line = f'#include "{posixpath.relpath(goal, start)}"\n'
                headers[sought[0]] = (real, os.fsencode(line))
            elif spelled != plain(spelled) and _SUPPLIED.fullmatch(plain(spelled)):
                headers[sought[1]] = (plain(spelled), f"#include <{plain(spelled)}>\n".encode())
    return headers
