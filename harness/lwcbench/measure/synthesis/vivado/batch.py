"""One run of Vivado at one clock period, and what can go wrong with it."""

import re
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import JobError, MachineError, TimeLimitError, UnsuitableError
from lwcbench.base.workspace import NATIVE
from lwcbench.inputs.vivado_reports import Power, ReportError, TimingSummary, Utilization, text_of
from lwcbench.inputs.vivado_reports.timing import Clock
from lwcbench.measure.synthesis.backend import refuse_latches
from lwcbench.measure.synthesis.subject import Subject
from lwcbench.measure.synthesis.vivado import surroundings
from lwcbench.measure.synthesis.vivado.activity import Switching
from lwcbench.measure.synthesis.vivado.settings import (
    Strategy,
    VivadoSettings,
    own_sources,
    script_settings,
)
from lwcbench.system import process, sandbox, tools
from lwcbench.system.cache import content_key
from lwcbench.system.scratch import scratch_folder

SCRIPT = NATIVE / "vivado" / "run.tcl"
ARGUMENTS = ("-mode", "batch", "-nojournal", "-log", "vivado.log", "-source", SCRIPT.name)

_REPORTS = ("utilization.rpt", "timing.rpt", "power.rpt")
_LIMITS = sandbox.Limits(seconds=4 * 3600, memory_bytes=32 << 30)
_ACTIVITY = "activity.saif"
_ERROR = re.compile(r"^ERROR: (.*)", re.MULTILINE)
_NO_LICENCE = re.compile(
    r"(?:\[Common 17-34[58]\] |(?=Vivado[\w ]* cannot be launched because a valid licen))([^.\n]*)"
)
_TOO_LARGE = re.compile(r"^ERROR: \[DRC UTLZ-1\] ([^(\n]*)", re.MULTILINE)


class Implemented(NamedTuple):
    folder: Path  # holds the sources, the script and the reports
    utilization: Utilization
    timing: TimingSummary
    clock: Clock
    power: Power


def implement(
    subject: Subject,
    settings: VivadoSettings,
    strategy: Strategy,
    period_ps: int,
    switching: Switching | None,
) -> Implemented:
    """Only a run with whole reports is kept, so an interrupted search goes on where it was."""
    verilog, cache = subject.verilog, subject.cache
    variables = script_settings(verilog, settings, strategy, period_ps)
    files = {SCRIPT.name: SCRIPT.read_bytes(), "settings.tcl": variables.encode()}
    files |= {_ACTIVITY: switching.as_saif(period_ps).encode()} if switching else {}

    def fill(entry: Path) -> None:
        folder = verilog.design.sources.write(entry)
        # A file that came with the core must not pass for a result.
        for name in (*_REPORTS, "vivado.log", _ACTIVITY):
            (folder / name).unlink(missing_ok=True)
        for name, content in (files | own_sources(verilog, settings)).items():
            (folder / name).write_bytes(content)
        log = _run(folder, settings)
        try:
            _read(folder, period_ps)
        except JobError as error:
            raise type(error)(error.reason, f"{variables}\n{log}") from error
        (entry / "folder.txt").write_text(str(folder.relative_to(entry)))

    key = content_key(verilog.digest, files, tools.version(tools.VIVADO))
    entry = cache.folder("vivado", key, fill)
    run = _read(entry / (entry / "folder.txt").read_text(), period_ps)
    _refuse_forbidden_cells(run.utilization, settings)
    return run


def _run(folder: Path, settings: VivadoSettings) -> str:
    """Returns the log of a run that ended without an error."""
    # Vivado runs the start-up scripts in its home folder, so that holds no file of the core's.
    with scratch_folder() as home:
        outcome = process.run(
            [tools.VIVADO, *ARGUMENTS],
            folder,
            limits=_LIMITS,
            readable=surroundings.readable(settings),
            writable=[home],
            environment={
                "HOME": str(home),
                "TMPDIR": str(home),
                **surroundings.variables(settings),
            },
            network=settings.network,
        )
    # Only the start of the output is kept, and what fails before Vivado starts is not in its log.
    log_file = folder / "vivado.log"
    log = text_of(log_file.read_bytes()) if log_file.is_file() else ""
    log = log if _ERROR.search(log) else outcome.output
    if outcome.timed_out:
        raise TimeLimitError("Vivado did not finish in time", log)
    if outcome.status or _ERROR.search(log):
        raise _failure(log, outcome.status)
    return log


def _failure(log: str, status: int) -> JobError:
    """None is held against the core: Verilator has accepted this text, which may be GHDL's."""
    if found := _NO_LICENCE.search(log):
        advice = "a licence that is tied to a server or a network card needs vivado.network = true"
        return MachineError(f"Vivado has no licence: {found[1]}; {advice}", log)
    if found := _TOO_LARGE.search(log):
        return UnsuitableError(f"it does not fit the part: {found[1].strip()}", log)
    if found := _ERROR.search(log):
        return UnsuitableError(f"Vivado: {found[1]}", log)
    last_line = log.strip().rpartition("\n")[2]
    return MachineError(f"Vivado broke down with status {status}: {last_line}", log)


def _read(folder: Path, period_ps: int) -> Implemented:
    """The exit status says nothing of timing, or of whether the reports are this run's."""
    for name in _REPORTS:
        if not (folder / name).is_file():
            raise MachineError(f"Vivado ended without a fresh {name}")
    area_text, timing_text, power_text = (text_of((folder / n).read_bytes()) for n in _REPORTS)
    try:
        utilization, timing = Utilization.read(area_text), TimingSummary.read(timing_text)
        power = Power.read(power_text)
    except ReportError as error:
        raise MachineError(f"a report of Vivado's cannot be read: {error}") from error
    if timing.clock is None:
        raise UnsuitableError("Vivado found no clock that times any path, so it has no frequency")
    if not (utilization.is_final and timing.is_final and power.is_final):
        raise MachineError("Vivado's reports are stale: they are from before routing")
    if round(timing.clock.period_ns * 1000) != period_ps:
        raise MachineError(
            f"Vivado's reports are stale: they are for a period of {timing.clock.period_ns} ns, "
            f"and this run asked for {period_ps / 1000}"
        )
    return Implemented(folder, utilization, timing, timing.clock, power)


def _refuse_forbidden_cells(used: Utilization, settings: VivadoSettings) -> None:
    """An attribute or an instance in the core overrides the script's limits."""
    refuse_latches(used.latches)
    for key, count, is_allowed in (
        ("block_ram", used.brams, settings.block_ram),
        ("dsp", used.dsps, settings.dsp),
    ):
        if count and not is_allowed:
            raise UnsuitableError(f"it uses cells that the platform allows only with {key} = true")
