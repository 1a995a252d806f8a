"""Prints what the tests for leakage have shown."""

from collections.abc import Sequence

from rich.text import Text

from lwcbench.cli.terminal import MARGIN, console, printable
from lwcbench.run.stages import JobResult

_STYLES = {"leaks": "bold red", "none-found": "green", "inconclusive": "yellow"}
_MOST_SHOWN = 6


def print_leakage(results: Sequence[JobResult]) -> None:
    out = console()
    for result in results:
        if not (found := result.assessment):
            continue
        heading = Text(f"{found.outcome:<{MARGIN - 1}} ", _STYLES[found.outcome])
        out.print(
            heading + Text(printable("{}  {} {}".format(*result.verdict.job))), soft_wrap=True
        )
        lines = [found.reason, *(each.message for each in found.findings[:_MOST_SHOWN])]
        if more := found.findings[_MOST_SHOWN:]:
            lines.append(f"and {len(more):,} more; the report and --json have them")
        if found.unmasked:
            lines.append(f"left out, as unmasked by design: {', '.join(found.unmasked)}")
        for line in (*lines, *(f"note: {note}" for note in found.notes)):
            out.print(Text(" " * MARGIN + printable(line)), soft_wrap=True)
