"""The published results: one file of a workspace's own run, and one for each origin of other code.

Of other people's code, only figures are published. So measurements are kept whole, and other
records only in the fields that are listed here: one that is added later stays out.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lwcbench.base.errors import UserError
from lwcbench.base.records import Origin
from lwcbench.base.vocabulary import Status
from lwcbench.base.workspace import BUNDLED_PUBLISHED, Workspace
from lwcbench.results.verdicts import TOO_BIG

_SUFFIX = ".jsonl.gz"
_JOB = ("schema", "kind", "implementation", "platform", "build")
_KEPT = {
    "run": ("schema", "kind", "id", "started", "version", "machine", "sandbox"),
    "verdict": (
        *(*_JOB, "source_hash", "status", "evidence", "depth", "type", "flags", "tools", "machine"),
        *("longest_message_bytes", "longest_ad_bytes", "no_overlap", "addresses_unchecked"),
        *("unchecked", "shares", "shared_libraries", "part", "parameters", "extends"),
    ),
    "gap": (*_JOB, "metric", "message_bytes", "ad_bytes"),
    "end": ("schema", "kind", "finished"),
}


def published_files(workspace: Workspace) -> list[Path]:
    """The workspace's, or else those that came with lwcbench."""
    if files := files_in(workspace.published_run.parent) or files_in(BUNDLED_PUBLISHED):
        return files
    raise UserError("there are no published results here; name a RUN, such as `latest`")


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{_SUFFIX}"))


def file_for(workspace: Workspace, origin: Origin | None) -> Path:
    own = workspace.published_run
    return own.with_name(f"from-{origin.name}{_SUFFIX}") if origin else own


def parse_origin(text: str) -> Origin:
    if not (found := re.fullmatch(r"([a-z0-9][a-z0-9-]{0,39})=(\S+)@([0-9a-f]{7,64})", text)):
        raise UserError(
            "--origin takes NAME=REPOSITORY@COMMIT, with a name of small letters, digits and "
            f"hyphens, as in ascon-c=github.com/ascon/ascon-c@446347f, not {text!r}"
        )
    return Origin(name=found[1], repository=found[2], commit=found[3])


def figures_only(records: Iterable[dict[str, Any]], origin: Origin) -> Iterator[dict[str, Any]]:
    """With no path, and no text that a source or a tool's message may have gone into."""
    for record in records:
        kind, too_big = record["kind"], TOO_BIG.search(record.get("reason", ""))
        if kind != "measurement" and kind not in _KEPT:
            continue
        if record.get("status") == Status.SKIPPED and not too_big:
            continue
        kept = {name: record[name] for name in _KEPT.get(kind, record) if name in record}
        if "implementation" in kept:
            kept["implementation"] += f"@{origin.name}"
        if kind == "run":
            kept |= {"command": "", "origin": origin.model_dump()}
        elif kind == "gap":
            kept["reason"] = f"it {too_big[0]}" if too_big else "it could not be measured"
        elif kind == "verdict":
            kept |= _check_names_only(record)
            kept["reason"] = f"it {too_big[0]}" if too_big else kept["reason"]
        yield kept


def _check_names_only(verdict: dict[str, Any]) -> dict[str, Any]:
    findings = [
        {"check": f["check"], "severity": f["severity"], "message": f"the check {f['check']} fired"}
        for f in verdict.get("findings", ())
    ]
    gravest = (each["message"] for each in findings if each["severity"] == verdict["status"])
    fields = {"reason": next(gravest, ""), "findings": findings, "notes": []}
    if "coverage" in verdict:
        # Rankings mark code whose constant time was not checked.
        fields["coverage"] = [
            {name: each[name] for name in ("check", "planned", "ran")}
            for each in verdict["coverage"]
            if each["check"] == "constant-time"
        ]
    if "flags" in verdict:
        fields["flags"] = " ".join(word for word in verdict["flags"].split() if "/" not in word)
    if "tools" in verdict:
        fields["tools"] = {Path(name).name: version for name, version in verdict["tools"].items()}
    return fields
