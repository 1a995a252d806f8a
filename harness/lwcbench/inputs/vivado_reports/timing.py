"""`report_timing_summary`."""

import re
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lwcbench.base.records import Figure
from lwcbench.inputs.vivado_reports.layout import (
    ReportError,
    number,
    open_table,
    read_header,
    section,
)

_MET = "All user specified timing constraints are met."
_MISSED = "Timing constraints are not met."
_UNCONSTRAINED = "There are no user specified timing constraints."
_UNCLOCKED = re.compile(r"There (?:are|is) [1-9]\d* register/latch pins? with no clock")
_SETUP_PATH = re.compile(
    r"^Slack[^:\n]*: +(-?[\d.]+)ns +\(required time - arrival time\)\s+"
    r"Source: +(\S+).*\n(?: +\(.*\n)? +Destination: +(\S+)",
    re.MULTILINE,
)


class Clock(NamedTuple):
    name: str
    period_ns: float
    slack_ns: float  # the worst negative slack (WNS), which is positive where there is room

    @property
    def needed_ns(self) -> float:
        return self.period_ns - self.slack_ns


@dataclass(frozen=True)
class TimingSummary:
    MARK: ClassVar = re.compile(r"^ *\| Design Timing Summary$", re.MULTILINE)
    NAME: ClassVar = "timing"

    clock: Clock | None  # the one with the least slack; None if no clock times any path
    clock_count: int
    hold_slack_ns: float | None
    met: bool  # set-up, hold and pulse width
    has_unclocked_registers: bool
    is_final: bool
    critical_path: str = ""  # from one register to another, as Vivado names them after the source

    @classmethod
    def read(cls, text: str) -> "TimingSummary":
        summary = section(text, "Design Timing Summary")
        if not any(verdict in summary for verdict in (_MET, _MISSED, _UNCONSTRAINED)):
            raise ReportError("it does not say whether timing is met")
        overall = next(iter(open_table(summary)), {})
        slack, hold = _slack(overall, "WNS(ns)"), _slack(overall, "WHS(ns)")
        periods = {
            row.get("Clock", ""): number(row.get("Period(ns)"), "clock period")
            for row in open_table(section(text, "Clock Summary"))
        }
        clock = None if slack is None else _tightest_clock(text, periods, slack)
        return cls(
            clock=clock,
            clock_count=len(periods),
            hold_slack_ns=hold,
            met=_MET in summary and clock is not None and min(slack or 0, hold or 0) >= 0,
            has_unclocked_registers=bool(_UNCLOCKED.search(text)),
            is_final=read_header(text).is_routed,
            critical_path=_critical_path(text),
        )

    def figures(self) -> list[Figure]:
        """1000 / (period - slack). Where timing was missed, that was never achieved."""
        if self.clock is None:
            return []
        return [
            Figure(
                metric="fmax_mhz",
                method="routed" if self.met and self.is_final else "estimate",
                value=round(1000 / self.clock.needed_ns, 2),
                met=self.met,
            )
        ]


def _critical_path(text: str) -> str:
    paths = _SETUP_PATH.findall(text)
    _, *pins = min(paths, key=lambda path: float(path[0]), default=("",))
    return " -> ".join(re.sub(r"_reg(?=\[|/)|/[A-Z]+$", "", pin) for pin in pins)


def _slack(row: dict[str, str], heading: str) -> float | None:
    cell = row.get(heading)
    return None if cell in ("inf", "NA") else number(cell, heading)


def _tightest_clock(text: str, periods: dict[str, float], overall_slack: float) -> Clock | None:
    """A lone clock answers for all paths, also those of other groups, such as resets."""
    slacks = dict.fromkeys(periods, overall_slack)
    if len(periods) > 1:
        rows = open_table(section(text, "Intra Clock Table"))
        slacks = {
            row["Clock"]: slack
            for row in rows
            if row.get("Clock") in periods and "WNS(ns)" in row
            if (slack := _slack(row, "WNS(ns)")) is not None
        }
    clocks = [Clock(name, periods[name], slack) for name, slack in slacks.items()]
    tightest = min(clocks, key=lambda clock: clock.slack_ns, default=None)
    if tightest and tightest.needed_ns <= 0:
        raise ReportError(f"the slack of {tightest.name} is no less than its period")
    return tightest
