"""Area, the highest frequency that is met, and power, from Vivado in batch mode."""

import functools

from lwcbench.base.records import Figure
from lwcbench.inputs.platforms import Platform
from lwcbench.measure.points import Measured
from lwcbench.measure.synthesis.backend import Backend
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.measure.synthesis.vivado.activity import switching_of
from lwcbench.measure.synthesis.vivado.batch import Implemented, implement
from lwcbench.measure.synthesis.vivado.search import PeriodTrial, search
from lwcbench.measure.synthesis.vivado.settings import VivadoSettings
from lwcbench.system import tools


def needed_tools(platform: Platform) -> list[str]:
    platform.section("vivado", VivadoSettings)
    return [tools.VIVADO]


def part(platform: Platform) -> str:
    return platform.section("vivado", VivadoSettings).part


def synthesize(subject: Subject, platform: Platform) -> Measured:
    settings, switching = platform.section("vivado", VivadoSettings), switching_of(subject)
    runs: dict[tuple[PeriodTrial, str], Implemented] = {}

    def attempt(strategy: str, period_ps: int) -> PeriodTrial:
        run = implement(subject, settings, settings.strategies[strategy], period_ps, switching)
        outcome = PeriodTrial(period_ps, round(run.clock.needed_ns * 1000), run.timing.met)
        runs[outcome, strategy] = run
        return outcome

    for name in settings.strategies:
        search(functools.partial(attempt, name), round(1e6 / settings.first_mhz), settings.runs)
    if met := [each for each in runs if each[0].met]:
        best = runs[chosen := min(met)]
        megahertz = round(1000 / best.clock.period_ns, 2)
        frequency = Figure(metric="fmax_mhz", method="routed", value=megahertz, met=True)
        figures = [*best.utilization.figures(), frequency, *best.power.figures()]
        notes = []
    else:
        # The power of such a run is that of a frequency which the core does not reach.
        best = runs[chosen := min(runs, key=lambda each: each[0].needed_ps)]
        figures = [*best.utilization.figures(), *best.timing.figures()]
        notes = ["timing is not met in any run, so the frequency is an estimate; allow more runs"]
    if best.timing.has_unclocked_registers:
        notes.append("some registers are not driven by the clock, and their paths are not timed")
    if settings.takes_vhdl(subject.verilog):
        notes.append(
            "Vivado was given its VHDL, and not the Verilog that was made of it and checked"
        )
    if len(settings.strategies) > 1:
        notes.append(f"the best strategy of {len(settings.strategies)} was {chosen[1]}")
    notes += [f"critical path: {best.timing.critical_path}"] * bool(best.timing.critical_path)
    notes += ["Vivado's netlist was not simulated"] * bool(switching)
    attempts = [trial for trial, strategy in runs if strategy == chosen[1]]
    tried = (f"{1e6 / each.period_ps:.1f} {'met' if each.met else 'missed'}" for each in attempts)
    notes.append(f"MHz tried on {settings.part}: {', '.join(tried)}")
    notes.append(f"the script and reports behind the figures are in {best.folder}")
    return Measured(figures, notes=notes)


BACKEND = Backend(needed_tools, synthesize, ("luts", "ffs", "fmax_mhz", "power_mw"), part)
