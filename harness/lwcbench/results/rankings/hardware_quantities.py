"""The area, speed and energy of cores."""

from dataclasses import replace

from lwcbench.results.rankings.quantities import Quantity, Row, Sheet, largest, ratio
from lwcbench.results.rankings.speed import Amount, slope_of

_AREA_UNITS = {"luts": "LUTs", "gate_equivalents": "GE"}
_RESOURCES = {"ffs": "FFs", "slices": "Slices", "brams": "Block RAMs", "dsps": "DSPs"}


def add_hardware(sheet: Sheet) -> None:
    area = next((metric for metric in _AREA_UNITS if sheet.method(metric)), "luts")
    area_unit, clock_method = _AREA_UNITS[area], sheet.method("fmax_mhz")

    def rate(row: Row) -> Amount | None:
        frequency = largest(row.entry, "fmax_mhz") if clock_method else Amount(1)
        return ratio(frequency, _slowest(row), 8)

    throughput = Quantity(
        "throughput",
        "Throughput",
        "Mbit/s" if clock_method else "bits/cycle",
        clock_method or sheet.method("cycles"),
        metric="throughput_mbps" if clock_method else "bits_per_cycle",
        higher_is_better=True,
        explanation="For long messages, from simulated cycles"
        + (" and the frequency" if clock_method else "; this platform gives no frequency")
        + ". The slower of encryption and decryption counts.",
        companions=("frequency", "long", "area"),
        needs=("fmax_mhz", "cycles") if clock_method else ("cycles",),
    )
    sheet.add(throughput, rate)
    beside = (*_RESOURCES, "frequency", "throughput")
    sheet.add_figure(
        Quantity("area", "Area", area_unit, "", area, whole=True, companions=beside, needs=(area,))
    )
    sheet.add(
        replace(
            throughput,
            key="throughput-per-area",
            title="Throughput per area",
            unit=f"{throughput.unit}/{area_unit.removesuffix('s')}",
            metric=f"{throughput.metric}_per_{area_unit.removesuffix('s').lower()}",
            companions=("throughput", "area", "frequency"),
            needs=(area, *throughput.needs),
        ),
        lambda row: ratio(row.amounts.get("throughput"), row.amounts.get("area")),
    )
    figures = [figure for row in sheet.rows for figure in row.entry.by_metric.get("power_mw", ())]
    confidence = " or ".join(sorted({f.confidence for f in figures if f.confidence})).lower()
    clock = " or ".join(sorted({f"{f.clock_mhz:g} MHz" for f in figures if f.clock_mhz}))
    if clock:
        _add_simulated_energy(sheet, clock)
    elif clock_method:
        _add_energy(sheet, clock_method, confidence)
    if clock_method:
        _add_latency(sheet, clock_method)
    sheet.add_figure(
        Quantity(
            "frequency",
            "Frequency",
            "MHz",
            clock_method,
            metric="fmax_mhz",
            higher_is_better=True,
            companions=("throughput", "area"),
            needs=("fmax_mhz",),
        )
    )
    power_method = sheet.method("power_mw") + f", {confidence} confidence" * bool(confidence)
    power_method += f", at {clock}" * bool(clock)
    sheet.add_figure(Quantity("power", "Power", "mW", power_method, needs=("power_mw",)))
    for name, title in _RESOURCES.items():
        sheet.add_figure(Quantity(name, title, "count", "", needs=(name,)), unless_zero=True)


def _slowest(row: Row) -> Amount | None:
    """Cycles for one more byte."""
    slopes = (slope_of(row.costs(function)) for function in ("encrypt", "decrypt", "hash"))
    return max((slope.per_byte for slope in slopes if slope), default=None)


def _add_simulated_energy(sheet: Sheet, clock: str) -> None:
    def per_bit(row: Row) -> Amount | None:
        calls = (f for f in row.entry.by_metric.get("energy_pj", ()) if f.message_bytes)
        return next((Amount(f.value / 8 / (f.message_bytes or 1)) for f in calls), None)

    energy = Quantity(
        "energy",
        "Energy per bit",
        "pJ/bit",
        sheet.method("energy_pj"),
        metric="energy_pj_per_bit",
        explanation=f"Of a long message at {clock}, from the simulated switching of the cells; "
        "without wires, glitches or a clock tree.",
        companions=("power", "throughput", "area"),
        needs=("energy_pj",),
    )
    sheet.add(energy, per_bit)


def _add_energy(sheet: Sheet, clock_method: str, confidence: str) -> None:
    energy = Quantity(
        "energy",
        "Energy per bit",
        "pJ/bit",
        "estimate" if clock_method == "estimate" else sheet.method("power_mw"),
        metric="energy_pj_per_bit",
        explanation="Total on-chip power over throughput."
        + f" Confidence in the power: {confidence}." * bool(confidence),
        companions=("power", "throughput", "area"),
        needs=("power_mw", "fmax_mhz", "cycles"),
    )
    sheet.add(
        energy,
        lambda row: ratio(largest(row.entry, "power_mw"), row.amounts.get("throughput"), 1000),
    )


def _add_latency(sheet: Sheet, method: str) -> None:
    """For the shortest message that is featured."""
    cycles = next(iter(sheet.lengths()), None)
    if cycles is None:
        return
    latency = Quantity(
        "latency",
        "Latency",
        "ns",
        method,
        metric="latency_ns",
        function=cycles.function,
        explanation=f"From the first word of a {cycles.shape}-byte message's operation "
        "to its status, a new key included: simulated cycles over the frequency.",
        companions=(cycles.key, "frequency", "area"),
        needs=("fmax_mhz", "cycles"),
    )
    sheet.add(
        latency,
        lambda row: ratio(row.amounts.get(cycles.key), largest(row.entry, "fmax_mhz"), 1000),
    )
