"""Prints verdicts, with their findings, notes, gaps and coverage."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rich.text import Text

from lwcbench.base.records import Finding, Omission, Verdict
from lwcbench.base.vocabulary import Shape, Status
from lwcbench.cli.terminal import MARGIN, console, counted, printable
from lwcbench.results.verdicts import longest_input, share_of
from lwcbench.run.stages import JobResult

_STYLES = {
    Status.PASS: "green",
    Status.WARN: "yellow",
    Status.UNSAFE: "magenta",
    Status.UNVERIFIED: "cyan",
    Status.FAIL: "bold red",
    Status.SKIPPED: "dim",
}
# Of the statuses whose names do not tell whether the code is right.
_MEANINGS = {
    Status.WARN: "the answers are right, but there is a hazard",
    Status.UNSAFE: "the answers are right on ordinary input, but the code is not memory-safe",
    Status.UNVERIFIED: "the answers are consistent, but there is nothing to compare them with",
}
_MOST_ROWS_IN_FULL = 12
_MOST_ALIKE = 20
_MOST_NAMED = 3
_HEADLINE_CHARACTERS = 160

# The builds of one implementation that fare alike on one platform.
Row = list[Verdict]


def print_verdicts(results: Sequence[JobResult]) -> None:
    """A few in full. Of many, passes are counted, and those with like findings stand together."""
    verdicts = [result.verdict for result in results]
    rows = _rows(verdicts)
    if len(rows) <= _MOST_ROWS_IN_FULL:
        lines = [line for row in rows for line in (_heading(row), *_details(row))]
    else:
        lines = [*_skipped(rows), *_passed(verdicts), *_grouped_findings(rows)]
    lines += _gaps(results)
    lines += [
        Text(printable(f"coverage: {text}")) for text in filter(None, [coverage_line(verdicts)])
    ]
    present = {verdict.status for verdict in verdicts}
    lines += [
        Text(f"`{s}` means that {text}.", "dim") for s, text in _MEANINGS.items() if s in present
    ]
    out = console()
    for line in lines:
        out.print(line, soft_wrap=True)


def headline_of(verdict: Verdict) -> Text:
    """A verdict in one line."""
    return _heading([verdict]).append(printable(f"  {verdict.reason[:_HEADLINE_CHARACTERS]}"))


def coverage_line(verdicts: Sequence[Verdict]) -> str:
    """Of those that were checked to the end."""
    checked = [verdict for verdict in verdicts if verdict.status.measured]
    entries = [entry for verdict in checked for entry in verdict.coverage or ()]
    if not entries:
        return ""
    ran, planned = sum(each.ran for each in entries), sum(each.planned for each in entries)
    parts = [f"{ran:,} of {planned:,} cases at depth {checked[0].depth}"]
    unmade = [each.check for each in entries if not each.ran]
    unmade += ["constant-time addresses" for verdict in checked if verdict.addresses_unchecked]
    # A check that was not made is never passed over, however long the list.
    for what, names, most in (
        ("fewer of", [each.check for each in entries if 0 < each.ran < each.planned], _MOST_NAMED),
        ("not checked:", unmade, len(unmade)),
    ):
        listed = [
            name + (f" ({counted(count, 'job')})" if count < len(checked) else "")
            for name, count in Counter(names).most_common()
        ]
        if listed[most:]:
            listed[most:] = [f"{len(listed) - most} more"]
        parts += [f"{what} {', '.join(listed)}"] if listed else []
    return "; ".join(parts)


def print_case(verdict: Verdict, check: str) -> None:
    out = console()
    out.print(_heading([verdict]), soft_wrap=True)
    finding = next((each for each in verdict.findings if each.check == check), None)
    if finding:
        lines = [f"{finding.check}: {finding.message}", *finding.case]
    else:
        lines = [f"{check} does not fire now", verdict.reason]
    for text in filter(None, lines):
        out.print(Text(printable(text)), soft_wrap=True)


def _rows(verdicts: Sequence[Verdict]) -> list[Row]:
    rows: dict[tuple[object, ...], Row] = defaultdict(list)
    for each in verdicts:
        cause = tuple(finding.check for finding in each.findings) or each.reason
        rows[each.implementation, each.platform, each.status, cause, *each.evidence].append(each)
    return list(rows.values())


def _details(row: Row) -> Iterator[Text]:
    first = row[0]
    if not first.findings and first.reason:
        yield _indented(first.reason)
    for finding in first.findings:
        yield _indented(f"{finding.check}: {finding.message}")
        yield _indented(f"  replay: {finding.replay}", "dim")
    remarks = {
        verdict.build: [*verdict.notes, *_not_made(verdict), *_reach(verdict)] for verdict in row
    }
    for remark in dict.fromkeys(each for own in remarks.values() for each in own):
        builds = [build for build, own in remarks.items() if remark in own]
        which = f" ({' '.join(builds)})" if len(builds) < len(row) else ""
        yield _indented(f"note{which}: {remark}", "dim")
    if first.log and first.status is not Status.SKIPPED:
        yield _indented(f"log: {first.log}", "dim")


def _reach(verdict: Verdict) -> Iterator[str]:
    if verdict.status.measured and (longest := longest_input(verdict)):
        yield f"tried on up to {longest}"
    if verdict.branches:
        yield share_of(verdict.branches)


def _not_made(verdict: Verdict) -> list[str]:
    """The checks that had cases, but could not be made."""
    unmade = [each for each in verdict.coverage or () if each.planned and not each.ran]
    return [
        f"{each.check} not checked: {each.reason}"
        for each in unmade
        if verdict.status.measured and each.reason not in verdict.notes
    ]


def _skipped(rows: Sequence[Row]) -> Iterator[Text]:
    by_reason: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row[0].status is Status.SKIPPED:
            by_reason[row[0].reason].append(row)
    for reason, alike in by_reason.items():
        yield (
            _heading(alike[0])
            if len(alike) == 1
            else _summary(Status.SKIPPED, [v for row in alike for v in row])
        )
        yield _indented(reason)


def _passed(verdicts: Sequence[Verdict]) -> Iterator[Text]:
    if passes := [verdict for verdict in verdicts if verdict.status is Status.PASS]:
        yield _summary(Status.PASS, passes)


def _grouped_findings(rows: Sequence[Row]) -> Iterator[Text]:
    """The worst last. Each kind of finding is told once in full, and then who else has it."""
    groups: dict[tuple[Status, str], list[tuple[Row, Finding]]] = defaultdict(list)
    for row in rows:
        for finding in row[0].findings:
            groups[finding.severity, finding.check].append((row, finding))
    for status, check in sorted(groups, key=lambda key: list(Status).index(key[0])):
        (first, finding), *others = group = groups[status, check]
        yield _titled(status, check, counted(sum(len(row) for row, _ in group), "job"))
        yield _indented(f"{_place(first)}: {finding.message}")
        yield _indented(f"  replay: {finding.replay}", "dim")
        for row, own in others[:_MOST_ALIKE]:
            yield _indented(f"{_place(row)}: {own.message[:_HEADLINE_CHARACTERS]}")
        if more := others[_MOST_ALIKE:]:
            yield _indented(f"and {len(more):,} more; the report and --json have them all", "dim")


def _gaps(results: Sequence[JobResult]) -> Iterator[Text]:
    """Figures that could not be taken, by their reason."""
    groups: dict[str, list[tuple[JobResult, Omission]]] = defaultdict(list)
    for result in results:
        for gap in result.gaps:
            groups[gap.reason].append((result, gap))
    for reason, group in list(groups.items())[:_MOST_ALIKE]:
        jobs = list(dict.fromkeys(result.job.key for result, _ in group))
        gaps = [gap for _, gap in group]
        metrics = ", ".join(dict.fromkeys(gap.metric for gap in gaps))
        shapes = {
            Shape(g.message_bytes, g.ad_bytes or 0) for g in gaps if g.message_bytes is not None
        }
        at = f" at {', '.join(map(str, sorted(shapes)))} bytes" if shapes else ""
        whose = " ".join(jobs[0]) if len(jobs) == 1 else counted(len(jobs), "job")
        yield Text.assemble(
            ("gap".ljust(MARGIN), "yellow"), printable(f"{whose}: no {metrics}{at}")
        )
        yield _indented(reason)
    if len(groups) > _MOST_ALIKE:
        yield _indented(f"and gaps for {len(groups) - _MOST_ALIKE:,} more reasons", "dim")


def _summary(status: Status, verdicts: Sequence[Verdict]) -> Text:
    implementations = counted(len({each.implementation for each in verdicts}), "implementation")
    platforms = ", ".join(dict.fromkeys(each.platform for each in verdicts))
    return _titled(status, counted(len(verdicts), "job"), f"{implementations} on {platforms}")


def _place(row: Row) -> str:
    return " ".join([row[0].implementation, row[0].platform, *(each.build for each in row)])


def _heading(row: Row) -> Text:
    first = row[0]
    builds = " ".join(verdict.build for verdict in row)
    heading = _titled(first.status, first.implementation, f"{first.platform} {builds}")
    if first.evidence and first.status.ranked:
        heading.append(f"  [{', '.join(first.evidence)}]", "dim")
    return heading


def _titled(status: Status, subject: str, place: str) -> Text:
    return Text.assemble(
        (status.ljust(MARGIN), _STYLES[status]),
        (printable(subject), "bold"),
        printable(f"  {place}"),
    )


def _indented(text: str, style: str = "") -> Text:
    return Text(" " * MARGIN + printable(text), style)
