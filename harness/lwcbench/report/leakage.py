"""What the tests for leakage have shown: a table of all, and a plot of t along each call."""

from lwcbench.base.records import Leakage
from lwcbench.report.drawing.canvas import Canvas
from lwcbench.report.drawing.scales import Scale, log_scale
from lwcbench.report.links import link_to
from lwcbench.report.table import Cell, Column, Table, shortened
from lwcbench.results.rankings.analysis import Analysis

TONES = {"leaks": "fail", "none-found": "pass", "inconclusive": "warn"}

_CURVE, _THRESHOLD = "#1f5fa8", "#c0392b"
_LIMITS = (
    "These come from a simulation at the first order, and from no chip. The model for software is "
    "stricter than the boards on which Ascon's designers tested theirs."
)


def leakage_tables(analysis: Analysis) -> list[Table]:
    columns = [Column("implementation", "Implementation"), Column("where", "Where")]
    columns += [Column("masking", "Masking"), Column("outcome", "Outcome")]
    columns += [Column("reason", "Result", prose=True), Column("unmasked", "Left out by design")]
    rows = [
        [
            Cell(entry.implementation, link=link_to(entry)),
            Cell(f"{entry.site.platform} {entry.build}"),
            Cell(entry.masking or "none"),
            Cell(found.outcome, tone=TONES[found.outcome]),
            Cell(found.reason, label=shortened(found.reason)),
            Cell(", ".join(found.unmasked) or None),
        ]
        for entry in analysis.entries
        if (found := entry.leakage)
    ]
    return [Table("leakage", "Power leakage", columns, rows, [_LIMITS])] if rows else []


def leakage_plot(found: Leakage) -> str:
    """As SVG, or empty if no test came to its end."""
    if not (found.curve and found.steps > 0 and (threshold := found.threshold or 0) > 1):
        return ""
    heights = [max(t, 1) for t in found.curve]
    unit = "Instructions" if found.too_wide is None else "Clock cycles"
    ticks = [(float(n), f"{n:,}") for n in (found.steps * part // 4 for part in range(5))]
    canvas = Canvas(f"The largest t along the calls, in {found.traces:,} traces")
    axes = canvas.axes(
        Scale(0, found.steps, ticks, unit), log_scale([*heights, 1, threshold], "t"), 80
    )
    part = found.steps / len(heights)
    canvas.line([axes.at((n + 0.5) * part, t) for n, t in enumerate(heights)], _CURVE)
    canvas.line([axes.at(0, threshold), axes.at(found.steps, threshold)], _THRESHOLD)
    canvas.paragraph(f"The red line is the threshold, {threshold:g}, for {found.points:,} points.")
    return canvas.picture().as_svg()
