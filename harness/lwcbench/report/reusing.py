"""Takes from the last report what would come out the same. In a nightly that is nearly all."""

import contextlib
import hashlib
import json
import marshal
import re
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from lwcbench.results.rankings.merging import Entry
from lwcbench.system.cache import content_key
from lwcbench.system.own_code import code_digest

_INDEX = ".parts.json"
_MARKED = re.compile(r"<!--part (\w+)-->(.*?)<!--end of part-->", re.S)


class Parts:
    """A part is some files or a piece of a page. Its inputs must name all that it follows from."""

    def __init__(self, old: Path, new: Path) -> None:
        self._old, self._new = old, new
        self._files: dict[str, dict[str, int]] = {}  # by key: each file's path and checksum
        self._pieces: tuple[str, dict[str, str]] = ("", {})  # of the page that is being written
        self._digests: dict[Entry, str] = {}

    def files(self, inputs: object, write: Callable[[], list[str]]) -> list[str]:
        """Their paths within the report, as `write` returns them."""
        key = self._key(inputs)
        if not self._take_over(key):
            self._files[key] = {name: _checksum(self._new / name) for name in write()}
        return list(self._files[key])

    def piece(self, page: str, inputs: object, render: Callable[[], str]) -> str:
        if self._pieces[0] != page:
            self._pieces = page, {}
            with contextlib.suppress(OSError, ValueError):
                self._pieces = page, dict(_MARKED.findall((self._old / page).read_text("utf-8")))
        key = self._key(inputs)
        return f"<!--part {key}-->{self._pieces[1].get(key) or render()}<!--end of part-->"

    def digest(self, entry: Entry) -> str:
        """All that is shown of an entry, but for the place of its log and the id of its run."""
        if entry not in self._digests:
            verdicts = dict.fromkeys(filter(None, (entry.judged, entry.measured)))
            facts = (
                (entry.site, entry.implementation, entry.build, entry.cipher, entry.label),
                [job.verdict and job.verdict.model_dump_json(exclude={"log"}) for job in verdicts],
                [(j.source_hash, j.run.command, j.run.selection, j.run.tools) for j in verdicts],
                (entry.gaps, entry.leakage),
            )
            # Version 2 is the last whose bytes depend on values alone.
            figures = sorted(marshal.dumps(tuple(figure), 2) for figure in entry.figures)
            self._digests[entry] = content_key(facts, hashlib.sha256(b"".join(figures)).digest())
        return self._digests[entry]

    def close(self) -> None:
        (self._new / _INDEX).write_text(json.dumps(self._files), encoding="utf-8")

    def _key(self, inputs: object) -> str:
        return content_key(inputs, code_digest("base", "results", "report"))

    @cached_property
    def _old_files(self) -> dict[str, dict[str, int]]:
        with contextlib.suppress(OSError, TypeError, ValueError):
            return dict(json.loads((self._old / _INDEX).read_bytes()))
        return {}

    def _take_over(self, key: str) -> bool:
        """Not if a reader has edited or removed one of the files."""
        files, linked = self._old_files.get(key), []
        try:
            for name, checksum in (files or {}).items():
                if (
                    not re.fullmatch(r"\w+/[\w.-]+", name)
                    or _checksum(self._old / name) != checksum
                ):
                    raise ValueError(name)
                # A link is quicker than a copy to make, and leaves nothing to free afterwards.
                (self._new / name).hardlink_to(self._old / name)
                linked.append(self._new / name)
        except (AttributeError, OSError, ValueError):
            for path in linked:
                path.unlink()
            return False
        if files:
            self._files[key] = files
        return bool(files)


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())
