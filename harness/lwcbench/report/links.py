"""Where an entry is described in a report, and where its code is."""

import hashlib
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.report.table import slug
from lwcbench.results.rankings.merging import Entry, Site


@cache
def implementation_page(identifier: str) -> str:
    return f"implementations/{_distinct(identifier)}.html"


@cache
def anchor(site: Site, build: str = "") -> str:
    """Of a platform, or of one build on it, within an implementation's page."""
    return _distinct(f"{site.platform} {build}", site.machine, "imported" * site.imported)


def link_to(entry: Entry) -> str:
    return f"{implementation_page(entry.implementation)}#{anchor(entry.site, entry.build)}"


def _distinct(name: str, *more: str) -> str:
    """The digest keeps apart names that differ only in case or punctuation."""
    digest = hashlib.sha256("".join((name, *more)).encode()).hexdigest()[:8]
    return f"{slug(name)}-{digest}"


class Whereabouts(NamedTuple):
    label: str
    text: str  # a command, or a path


def whereabouts(entry: Entry) -> Whereabouts:
    """`export` knows the bundled code and the workspace's, but not what a PATH named."""
    run = entry.judged.run
    if entry.site.imported:
        return Whereabouts("Its code is not here; the figures came from", run.command)
    if run.origin:
        return Whereabouts("Its code is not here, but in", str(run.origin))
    paths = run.selection.get("paths")
    if isinstance(paths, list) and paths:
        folder = _repeated_path(entry)
        if folder is None or not Path(folder).is_relative_to(BUNDLED_IMPLEMENTATIONS):
            return Whereabouts("Its code is in", folder or " or ".join(map(str, paths)))
    command = shlex.join(["lwcbench", "export", entry.implementation, "--out", "exported"])
    return Whereabouts("To export its code", command)


def _repeated_path(entry: Entry) -> str | None:
    """The command that repeats a job is the program, a verb, and then the code's PATH."""
    try:
        words = shlex.split(entry.verdict.repeat or "") if entry.verdict else []
    except ValueError:
        return None
    return words[2] if words[2:] else None
