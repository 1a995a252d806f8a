"""The answer to a submitter: one Markdown document, the same as a page, and JUnit XML."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from lwcbench import __version__
from lwcbench.base.records import Finding, Verdict
from lwcbench.base.vocabulary import Status, tally
from lwcbench.report import junit
from lwcbench.report.formats import markdown_body, markdown_text
from lwcbench.report.table import Cell, Column, Table, printable
from lwcbench.results.validation import Validation
from lwcbench.results.verdicts import depth_of, longest_input, share_of

PAGE = "validation.html"
_MEANINGS = {
    Status.PASS: "no check found a fault",
    Status.WARN: "the answers are right, but there is a hazard",
    Status.UNSAFE: "the answers are right, but some input or caller can make it misbehave",
    Status.UNVERIFIED: "there was nothing to compare its answers with",
    Status.FAIL: "it does not build, gives a wrong answer or accepts a forgery",
    Status.SKIPPED: "it could not be run there, which says nothing against it",
}


def write_validation(validation: Validation, folder: Path) -> None:
    text = "\n".join(_document(validation))
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(text)
    templates = Environment(loader=PackageLoader(__package__), autoescape=True)
    page = templates.get_template(PAGE).render(title=_title(validation), body=Markup(body))
    cases = [
        junit.Case("package", f"{variant} {name}", [problem] if problem else (), "incomplete")
        for variant, name, problem in validation.requirements
    ]
    cases += [junit.of_job(each.job, each) for each in validation.verdicts]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PAGE).write_text(page, encoding="utf-8")
    (folder / PAGE).with_suffix(".md").write_text(text, encoding="utf-8")
    (folder / "junit.xml").write_bytes(junit.as_xml(_title(validation), cases))


def conclusion(validation: Validation) -> str:
    count = len(validation.unmet)
    unmet = f"{count} requirements are" if count > 1 else "1 requirement is"
    completeness = f"The package is {f'incomplete: {unmet} not met' if count else 'complete'}."
    verdicts = tally(each.status for each in validation.verdicts)
    return f"{completeness} {f'Verdicts: {verdicts}.' if verdicts else 'It has no code to check.'}"


def _title(validation: Validation) -> str:
    return f"Validation of {printable(validation.package)}"


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    columns = [Column(each, each) for each in headings]
    return markdown_body(Table("", "", columns, [list(map(Cell, row)) for row in rows]))


def _document(validation: Validation) -> Iterator[str]:
    verdicts = validation.verdicts
    yield f"# {markdown_text(_title(validation))}\n"
    yield f"**{conclusion(validation)}**\n"
    depth = f" at depth {depth_of(verdicts[0])}" if verdicts else ""
    yield f"Its SHA-256 is `{validation.sha256}`. lwcbench {__version__} checked it{depth}.\n"

    yield "## Completeness\n"
    yield "Each variant needs a `ref` with an `api.h`, and a complete KAT that it reproduces.\n"
    rows = []
    for variant, group in groupby(validation.requirements, lambda each: each.variant):
        unmet = [(variant, name, problem) for _, name, problem in group if problem]
        rows += unmet or [(variant, "all", "met")]
    yield _table(("Variant", "Requirement", "Outcome"), rows)
    if validation.passed_over:
        yield "These folders were not checked:\n"
        yield _table(("Folder", "Why"), list(validation.passed_over.items()))
    if not verdicts:
        return

    yield "## Verdicts\n"
    by_name = {name: list(own) for name, own in groupby(verdicts, lambda v: v.implementation)}
    yield _table(
        ("Implementation", "Verdicts"),
        [(name, tally(each.status for each in own)) for name, own in by_name.items()],
    )
    met = {each.status for each in verdicts}
    yield "".join(f"- `{status}`: {text}.\n" for status, text in _MEANINGS.items() if status in met)
    for name, own in by_name.items():
        yield f"## {markdown_text(name)}\n"
        yield from _findings(own)
        yield from _coverage(own)
    tools = {name: version for each in verdicts for name, version in (each.tools or {}).items()}
    yield from ("## Tools\n", _table(("Tool", "Version"), sorted(tools.items()))) if tools else ()


def _where(verdicts: Sequence[Verdict], among: Sequence[Verdict]) -> str:
    if len(verdicts) == len(among) > 1:
        return "every build"
    by_platform = groupby(verdicts, lambda each: each.platform)
    return "; ".join(f"{name} {', '.join(v.build for v in own)}" for name, own in by_platform)


def _findings(verdicts: Sequence[Verdict]) -> Iterator[str]:
    """Builds with the same finding share it. The gravest comes first."""
    alike: dict[tuple[str, str], list[tuple[Verdict, Finding]]] = defaultdict(list)
    for verdict in verdicts:
        for finding in verdict.findings:
            alike[finding.check, finding.message].append((verdict, finding))
    for own in sorted(alike.values(), key=lambda own: -list(Status).index(own[0][1].severity)):
        finding, where = own[0][1], _where([verdict for verdict, _ in own], verdicts)
        yield f"### {finding.severity}: {markdown_text(finding.check)}\n"
        yield markdown_text(f"In {where}: {finding.message}") + "\n"
        lines = [*finding.case, *[""] * bool(finding.case), f"$ {finding.replay}"]
        yield "".join(f"    {printable(line)}\n" for line in lines)


def _coverage(verdicts: Sequence[Verdict]) -> Iterator[str]:
    rows = []
    limits: dict[str, list[Verdict]] = defaultdict(list)
    for verdict in verdicts:
        entries = verdict.coverage or []
        ran, planned = sum(each.ran for each in entries), sum(each.planned for each in entries)
        rows.append(
            (
                f"{verdict.platform} {verdict.build}",
                verdict.status.value,
                f"{ran:,} of {planned:,}" * bool(entries),
                longest_input(verdict),
                share_of(verdict.branches) if verdict.branches else "",
            )
        )
        texts = [f"{each.check} was not made: {each.reason}" for each in entries if not each.ran]
        texts += [f"Skipped: {verdict.reason}"] * (verdict.status is Status.SKIPPED)
        for text in dict.fromkeys([*texts, *verdict.notes]):
            limits[text].append(verdict)
    yield "### What was covered\n"
    yield _table(("Build", "Verdict", "Cases", "Longest input", "Branches"), rows)
    made = (each.check for v in verdicts for each in v.coverage or () if each.ran)
    if checks := ", ".join(dict.fromkeys(made)):
        yield f"Checks made: {markdown_text(checks)}.\n"
    if limits:
        yield _table(
            ("Note", "In"), [(text, _where(own, verdicts)) for text, own in limits.items()]
        )
