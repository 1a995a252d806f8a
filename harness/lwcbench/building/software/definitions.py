"""Finds a function that two files define, of which the linker would silently take the first."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from lwcbench.base.vocabulary import Operation
from lwcbench.building.software.symbols import content_of

LISTER = ("nm", "--extern-only", "--portability", "--print-file-name")
_SYMBOL = re.compile(r"^.*\[(.+?)\]: (\S+) ([TU])\b", re.MULTILINE)
_EXTENSIONS = "(?:_batch|_start|_update|_update_ad|_finish)?"
_RENAMED_MAIN = "lwc_submitted_main"


def defined_twice(listing: str, sources: Mapping[Path, str], operation: Operation) -> str:
    """Empty, or what is. `listing` is what `LISTER` prints of the archive, and `sources` has the
    files that count, by their objects.

    Besides an entry point, that is a function which is called, and whose two files define all the
    same functions in different ways, as a file and its backup do.
    """
    objects = {path.name: path for path in sources}
    functions: dict[Path, set[str]] = defaultdict(set)
    called = set()
    for member, name, kind in _SYMBOL.findall(listing):
        if kind == "U":
            called.add(name)
        elif member in objects and _RENAMED_MAIN not in name:
            functions[objects[member]].add(name)
    owners: dict[str, list[Path]] = defaultdict(list)
    for file, names in sorted(functions.items()):
        for name in names:
            owners[name].append(file)
    entry_point = re.compile(
        rf"(?:_Z\d+|_)?{operation}(?:(?:_\w+)?_(?:encrypt|decrypt|verify))?{_EXTENSIONS}(?:P\w+)?"
    )
    for name, (first, *others) in sorted(owners.items()):
        for other in others:
            is_copy = name in called and functions[first] == functions[other]
            if entry_point.fullmatch(name) or (is_copy and content_of(first) != content_of(other)):
                files = " and ".join(sorted(sources[each] for each in (first, other)))
                return f"{name} is defined in both {files}; remove one of them"
    return ""
