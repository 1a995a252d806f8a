"""Puts a run where it can be committed: packed, rendered for a code host, and in the README."""

import gzip
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from lwcbench.base.errors import UserError
from lwcbench.base.records import Origin
from lwcbench.base.vocabulary import Depth
from lwcbench.base.workspace import Workspace
from lwcbench.report.chapters import Chapter, chapters_of
from lwcbench.report.formats import markdown_body
from lwcbench.report.markdown_pages import headline_tables, write_markdown_pages
from lwcbench.report.replacing import replacing
from lwcbench.results import store
from lwcbench.results.published import figures_only, file_for, files_in
from lwcbench.results.rankings.analysis import View, analyse

_HEADLINE = re.compile(rb"(?<=<!-- lwcbench headline -->).*?(?=<!-- end of headline -->)", re.S)
# Logs stay behind. The other fields hold commands, paths, or a tool's words about a file.
_LEFT_OUT = "log"
_KINDS_WITH_PATHS = ("run", "verdict", "gap", "change", "leakage")


def publish_run(workspace: Workspace, file: Path, origin: Origin | None = None) -> list[Path]:
    """Returns what was replaced. If the run cannot be published, nothing is."""
    records = list(store.read_run(file, _refuse))
    if not records or records[-1]["kind"] != "end":
        _refuse(f"{file} is not a complete run")
    if quick := [each for each in records if each.get("depth") == Depth.QUICK]:
        _refuse(
            f"{file} holds verdicts of depth quick, as on {quick[0].get('implementation')}; "
            "run again without --depth quick"
        )
    if origin:
        records = list(figures_only(records, origin))
    packed = file_for(workspace, origin)
    others = [each for each in files_in(packed.parent) if each != packed]
    draft = packed.with_suffix(".draft.gz")
    packed.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(_pack(records, workspace.root))
        analysis = analyse([], View(published=[draft, *others]), _refuse)
        chapters = chapters_of(analysis)
        ranked = (each.measured for each in analysis.entries if each.ranked)
        if not any(job and job.run.id == records[0].get("id") for job in ranked):
            _refuse(f"{file} holds no figures of verified code; `lwcbench run` measures")
        with replacing(workspace.published_report) as folder:
            write_markdown_pages(analysis, chapters, folder)
        draft.replace(packed)
    finally:
        draft.unlink(missing_ok=True)
    return [packed, workspace.published_report, *_renew_headline(workspace.root, chapters)]


def _refuse(problem: str) -> NoReturn:
    raise UserError(f"nothing was published: {problem.removesuffix('; it is left out')}")


def _pack(records: list[dict[str, Any]], root: Path) -> bytes:
    """Paths within `root` become relative, so that the commands work in any copy of it."""
    # The whole folder's name, and not the start of a longer one or the end of a deeper one.
    inside = re.compile(rf"(?<![\w./-]){re.escape(str(root))}(/|(?![^\s'\"]))")

    def portable(value: Any) -> Any:
        if isinstance(value, str):
            return inside.sub(lambda found: "" if found[1] else ".", value)
        if isinstance(value, list):
            return list(map(portable, value))
        if isinstance(value, dict):
            return {key: portable(item) for key, item in value.items() if key != _LEFT_OUT}
        return value

    kept = (portable(each) if each["kind"] in _KINDS_WITH_PATHS else each for each in records)
    text = "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in kept)
    return gzip.compress(text.encode(), mtime=0)


def _renew_headline(root: Path, chapters: list[Chapter]) -> list[Path]:
    """The README, if it has the two markers."""
    readme = root / "README.md"
    if not readme.is_file() or not _HEADLINE.search(old := readme.read_bytes()):
        return []
    # The report's own copy of the table states the methods, and what is not shown.
    brief = (replace(each, conditions=[], absent=[]) for each in headline_tables(chapters)[:1])
    table = "".join(map(markdown_body, brief))
    draft = readme.with_suffix(".draft")
    draft.write_bytes(_HEADLINE.sub(lambda _: f"\n\n{table}\n".encode(), old))
    draft.replace(readme.resolve())
    return [readme]
