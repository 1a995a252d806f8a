"""The quantities that follow from the cost of calls."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from operator import le

from lwcbench.base.records import Omission
from lwcbench.base.vocabulary import Shape
from lwcbench.operations import Api
from lwcbench.operations.xof import USUAL_BYTES
from lwcbench.results.rankings.estimates import estimate
from lwcbench.results.rankings.quantities import Quantity, Row, Sheet, unit_of
from lwcbench.results.rankings.speed import SPEED_METRICS, Amount, slope_of
from lwcbench.results.verdicts import explains, shape_of

_USUAL_LENGTHS = (16, 64, 1536)
_MOST_FEATURED = 5
_MOST_TABULATED = 16  # a sweep over thousands of lengths is ranked at those that are asked for


def key_of(shape: Shape) -> str:
    return f"{shape}B"


def lengths_to_feature(measured: set[int]) -> list[int]:
    """A few lengths that cover short and long messages."""
    lengths = sorted(measured - {0}) or sorted(measured)
    usual = [length for length in lengths if length in _USUAL_LENGTHS]
    if len(usual) == len(_USUAL_LENGTHS):
        is_only_usual = len(lengths) > 2 * _MOST_FEATURED or lengths[-1] == usual[-1]
        return usual if is_only_usual else [*usual, lengths[-1]]
    if len(lengths) > _MOST_FEATURED:
        return sorted({lengths[0], *usual, lengths[-1]})
    return lengths


def add_speed(sheet: Sheet, api: Api, asked: Collection[Shape]) -> None:
    """The rows share one metric and method. What is `asked` for is estimated where need be."""
    speed = next((row.entry.speed for row in sheet.rows if row.entry.speed), None)
    if speed is None:
        return
    function = api.forward.name
    base = Quantity("", "", unit_of(speed.metric), speed.method, whole=True, needs=SPEED_METRICS)
    measured = {Shape(*shape) for row in sheet.rows for shape in row.costs(function)}
    plain = {shape for shape in measured if not shape.ad_bytes}
    featured = {Shape(n, 0) for n in lengths_to_feature({each.message_bytes for each in plain})}
    tabulated = (plain if len(plain) <= _MOST_TABULATED else featured) | _named(sheet, measured)
    asked = {shape for shape in asked if api.has_ad or not shape.ad_bytes}
    for shape in sorted(tabulated | asked, key=lambda shape: (sum(shape), shape)):
        cost = replace(base, featured=shape in (featured or tabulated))
        _add_length(sheet, cost, speed.metric, api, shape, may_estimate=shape in asked)
    _add_long(sheet, base, speed.metric, api)
    if api.is_extendable:
        _add_long_output(sheet, base, speed.metric)

    # SUPERCOP has this figure for every implementation, and the others only for its winners.
    round_trip = replace(
        base,
        key="round-trip",
        title="Round trip",
        metric=speed.metric,
        explanation="One encryption and one decryption, by which SUPERCOP picks its winners.",
        companions=("code",),
    )
    sheet.add(round_trip, lambda row: next(iter(row.costs("").values()), None))


def gap_for(row: Row, function: str, shape: Shape) -> Omission | None:
    """The gap at this length; else one at a shorter length, which bodes no better; else, beyond
    all that was measured, one at a longer length, as the limit may lie anywhere between."""
    own = sorted((gap for gap in row.entry.gaps if gap.metric in SPEED_METRICS), key=shape_of)
    exact = (gap for gap in own if explains(gap, gap.metric, *shape))
    shorter = (gap for gap in own if all(map(le, shape_of(gap), shape)))
    is_beyond = sum(shape) > max(map(sum, row.costs(function)), default=0)
    longer = sorted(own, key=lambda gap: (bool(gap.ad_bytes), sum(shape_of(gap)))) * is_beyond
    return next(chain(exact, shorter, longer), None)


def _named(sheet: Sheet, measured: set[Shape]) -> set[Shape]:
    """The lengths with AD that a run was asked for by name, as `32+8`."""
    runs = {id(job.run): job.run for row in sheet.rows if (job := row.entry.measured)}
    given = (run.selection.get("lengths") for run in runs.values())
    words = {str(each) for lengths in given if isinstance(lengths, list) for each in lengths}
    return {shape for shape in measured if shape.ad_bytes and str(shape) in words}


def _add_length(
    sheet: Sheet,
    base: Quantity,
    metric: str,
    api: Api,
    shape: Shape,
    *,
    may_estimate: bool,
) -> None:
    key, size = key_of(shape), sum(shape)
    cost = replace(base, key=key, title=f"{shape} B")
    function, *others = api.measured_functions
    action = f"{_doing(api, shape)} one message of {shape.message_bytes} bytes"
    if shape.ad_bytes:
        action += f" with {shape.ad_bytes} bytes of {_ad_name(api)}"
    if api.is_extendable:
        action += f" to {USUAL_BYTES} bytes"
    second = others[0] if others else "decrypt"
    reached_in = {
        id(row.entry.measured.run)
        for row in sheet.rows
        if row.entry.measured and shape in row.costs(function)
    }

    def cost_of(row: Row, function: str) -> Amount | None:
        costs, job = row.costs(function), row.entry.measured
        if shape in costs or not (may_estimate and costs and job):
            return costs.get(shape)
        # Code that stopped short of what the others of its run took may well be unable to.
        stopped_short = id(job.run) in reached_in and size > max(map(sum, costs))
        return None if stopped_short or gap_for(row, function, shape) else estimate(costs, shape)

    ranked = replace(
        cost,
        metric=metric,
        function=function,
        shape=shape,
        explanation=f"The cost of {action}.",
        companions=(f"{key}_per_byte", f"{key}_{second}", "code", "flash", "ram", "area"),
    )
    sheet.add(ranked, lambda row: cost_of(row, function))
    if size:
        per_byte = replace(cost, key=f"{key}_per_byte", unit=f"{cost.unit}/B", whole=False)
        sheet.add(per_byte, lambda row: (own := row.amounts.get(key)) and own.scaled(1 / size))
    beside = replace(cost, key=f"{key}_{second}", title=second.capitalize())
    sheet.add(beside, lambda row: cost_of(row, second))


def _ad_name(api: Api) -> str:
    return "AD" if api.decrypts else "customisation"


def _doing(api: Api, shape: Shape) -> str:
    return (
        f"{api.doing}, with no {_ad_name(api)}," if api.has_ad and not shape.ad_bytes else api.doing
    )


def _add_long(sheet: Sheet, base: Quantity, metric: str, api: Api) -> None:
    function, action = api.forward.name, _doing(api, Shape(0, 0))
    slopes = {row: slope for row in sheet.rows if (slope := slope_of(row.costs(function)))}
    spans = ", ".join(sorted({slope.between for slope in slopes.values()}))
    long = replace(
        base,
        key="long",
        title="Long messages",
        unit=f"{base.unit}/B",
        whole=False,
        metric=f"{metric}_per_byte",
        function=function,
        explanation=f"The cost of {action} one more byte: the slope between two lengths "
        f"({spans} bytes). Set-up is where that line meets zero length.",
        companions=("setup", "code", "flash", "ram", "area"),
    )
    sheet.add(long, {row: slope.per_byte for row, slope in slopes.items()}.get)
    setups = {row: slope.setup for row, slope in slopes.items()}
    sheet.add(replace(base, key="setup", title="Set-up"), setups.get)


def _add_long_output(sheet: Sheet, base: Quantity, metric: str) -> None:
    slopes = {row: slope for row in sheet.rows if (slope := slope_of(row.costs("squeeze")))}
    spans = ", ".join(sorted({slope.between for slope in slopes.values()}))
    long = replace(
        base,
        key="long-output",
        title="Long outputs",
        unit=f"{base.unit}/B",
        whole=False,
        metric=f"{metric}_per_byte",
        function="squeeze",
        explanation="The cost of one more byte of output: the slope between two lengths "
        f"({spans} bytes).",
        companions=("code", "flash", "ram"),
    )
    sheet.add(long, {row: slope.per_byte for row, slope in slopes.items()}.get)
