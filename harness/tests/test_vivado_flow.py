"""The Vivado flow, against a stand-in that runs its Tcl."""

import dataclasses
import os
import re
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware_support import BUNDLED_CORE, design_in, needs_ghdl, write_core
from lwcbench.base.errors import BuildError, MachineError, UnsuitableError, UserError
from lwcbench.base.workspace import Workspace
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.measure import synthesis
from lwcbench.measure.synthesis.vivado.search import PeriodTrial, search
from lwcbench.system import sandbox, tools
from lwcbench.system.cache import Cache
from support import lwcbench, script
from vivado_support import install, run_by_hand

CORE = 'module LWC #(parameter N = 1, MODE = "a") (input clk); endmodule'
LICENCE_ERROR = (
    "[Common 17-345] A valid license was not found for feature 'Synthesis' and/or device 'xc7a12t'."
)
NO_LAUNCH = "ERROR: Vivado Design Suite cannot be launched because a valid license was not found."


def at(command, action):
    return f'proc before {{command}} {{ if {{$command eq "{command}"}} {{ {action} }} }}'


@pytest.fixture
def flow(tmp_path, monkeypatch):
    """Returns figures by metric, and notes."""
    workspace = Workspace(tmp_path)
    platform = load_platforms(workspace, load_settings(workspace))["artix7-vivado"]
    monkeypatch.setenv("PATH", f"{tmp_path}/tool/bin{os.pathsep}{os.environ['PATH']}")
    version = tools.version
    monkeypatch.setattr(tools, "version", lambda tool: version(tool) if "ghdl" in tool else "1")

    def run(behaviour="", rtl="", files=None, **settings):
        install(tmp_path / "tool", behaviour)
        folder = write_core(tmp_path / "core", {"a.v": CORE, **(files or {})}, rtl)
        sections = {"vivado": platform.sections["vivado"] | settings}
        changed = dataclasses.replace(platform, sections=sections)
        cache = Cache(tmp_path / "cache")
        figures, _, notes = synthesis.synthesize(design_in(folder), changed, cache)
        return {figure.metric: figure for figure in figures}, notes

    return run


def kept_folder(notes):
    return Path(notes[-1].rpartition(" in ")[2])


def tried(notes):
    return re.findall(r"([\d.]+) (met|missed)", notes[-2])


def test_the_figures_are_those_of_the_fastest_run_that_met_timing(flow):
    figures, notes = flow()
    frequency, power = figures["fmax_mhz"], figures["power_mw"]
    assert (frequency.value, frequency.method, frequency.met) == (250, "routed", True)
    assert {name: figures[name].value for name in ("luts", "ffs", "slices", "brams", "dsps")} == {
        "luts": 1000,
        "ffs": 400,
        "slices": 300,
        "brams": 0,
        "dsps": 0,
    }
    assert (power.value, power.confidence) == (100, "Medium")
    assert len(tried(notes)) == 12
    assert tried(notes)[0] == ("400.0", "missed")


def test_the_script_is_out_of_context_and_gets_the_parameters(flow):
    _, notes = flow(rtl="parameters = { N = 3, MODE = 'fast' }", runs=1)
    log = (kept_folder(notes) / "vivado.log").read_text()
    (options,) = re.findall("Command: synth_design (.*)", log)
    assert options.replace("\\", "") == (
        "-top LWC -part xc7a12tcsg325-3 -mode out_of_context -max_bram 0 -max_dsp 0 "
        '-generic N=3 -generic MODE="fast"'
    )


def test_a_miss_does_not_end_the_search(flow):
    # From 4.2 ns down it fails, but for a stretch around 4.1 ns.
    island = "proc needed_ns {period} { expr {abs($period - 4.1) < 0.015 ? $period : 4.2} }"
    figures, _ = flow(island)
    assert 1000 / figures["fmax_mhz"].value == pytest.approx(4.1, abs=0.015)


def test_a_missed_hold_time_is_not_met(flow):
    figures, _ = flow("proc hold_slack_ns {period} { expr {$period < 4.05 ? -0.010 : 0.100} }")
    assert 4.05 <= 1000 / figures["fmax_mhz"].value < 4.1


def test_timing_that_is_never_met_gives_an_estimate_and_no_power(flow):
    figures, notes = flow(runs=1)
    frequency = figures["fmax_mhz"]
    assert (frequency.value, frequency.method, frequency.met) == (250, "estimate", False)
    assert "power_mw" not in figures
    assert "timing is not met" in notes[0]


def test_registers_without_a_clock_are_noted(flow):
    _, notes = flow("set unclocked_registers 3", first_mhz=100, runs=1)
    assert "not driven by the clock" in notes[0]


def test_block_ram_only_where_the_platform_allows_it(flow):
    assert flow(block_ram=True, runs=1)[0]["brams"].value == 1.5


def cells(label):
    others = {"Register as Latch": 0, "DSPs": 0, "Block RAM Tile": 0} | {label: 2}
    words = " ".join(f'"{name}" {count}' for name, count in others.items())
    return f"proc other_cells {{}} {{ dict create {words} }}"


@pytest.mark.parametrize(
    ("behaviour", "error", "words"),
    [
        (at("synth_design", f"error {{{LICENCE_ERROR}}}"), MachineError, "no licence: A valid"),
        (
            f"if {{{{-version}} ni $argv}} {{ puts {{{NO_LAUNCH}}}; exit 42 }}",
            MachineError,
            "no licence: Vivado Design Suite cannot be launched",
        ),
        (at("get_ports", "set ::design(text) {}"), UnsuitableError, "no clock"),
        (at("report_utilization", "exit 0"), MachineError, "without a fresh utilization.rpt"),
        (
            at("report_utilization", "set ::design(period) 10.000"),
            MachineError,
            "stale.*10.0 ns",
        ),
        ("proc do_route_design {options} {}", MachineError, "stale.*before routing"),
        ("proc power_report {} {}", MachineError, "cannot be read"),
        (at("opt_design", "puts Killed; exit 137"), MachineError, "outside, by SIGKILL"),
        (at("opt_design", "puts Abnormal; exit 3"), MachineError, "status 3: Abnormal"),
        (at("opt_design", "say {ERROR: [Opt 31-1] Oops}"), UnsuitableError, "Vivado: .*Oops"),
        (
            at("place_design", "error {[DRC UTLZ-1] LUT as Logic over-utilized (It needs 9000)}"),
            UnsuitableError,
            "does not fit the part: LUT as Logic over-utilized$",
        ),
        (
            at("synth_design", "error {[Synth 8-2716] syntax error}"),
            UnsuitableError,
            "syntax error",
        ),
        (cells("Register as Latch"), BuildError, "2 latches"),
        (cells("DSPs"), UnsuitableError, "only with dsp = true"),
        (cells("Block RAM Tile"), UnsuitableError, "only with block_ram = true"),
    ],
)
def test_what_goes_wrong_is_told_apart(flow, behaviour, error, words):
    with pytest.raises(error, match=words):
        flow(behaviour)


def test_reports_that_came_with_the_core_are_not_believed(tmp_path, flow):
    run_by_hand(tmp_path / "earlier", "set period_ns 2.500")
    old = {path.name: path.read_text() for path in (tmp_path / "earlier").glob("*.rpt")}
    assert len(old) == 3
    with pytest.raises(MachineError, match="without a fresh"):
        flow("if {{-version} ni $argv} exit", files=old)


def test_a_search_goes_on_after_a_failure_and_repeats_no_run(flow):
    with pytest.raises(MachineError, match="licence"):
        flow(at("place_design", f"if {{$::design(period) > 3}} {{ error {{{LICENCE_ERROR}}} }}"))
    _, notes = flow(at("place_design", "if {$::design(period) < 3} { exit 1 }"), runs=2)
    assert [outcome for _, outcome in tried(notes)] == ["missed", "met"]


def test_the_sandbox_shows_licences_and_the_network_only_if_asked(tmp_path, flow, monkeypatch):
    if not sandbox.is_available():
        pytest.skip("bubblewrap cannot run here")
    (tmp_path / "my.lic").write_text("FEATURE Synthesis")
    monkeypatch.setenv("XILINXD_LICENSE_FILE", str(tmp_path / "my.lic"))
    tell = "say [contents $::env(XILINXD_LICENSE_FILE)]; say [file readlink /proc/self/ns/net]"
    ours = str(Path("/proc/self/ns/net").readlink())
    for megahertz, network in ((100, False), (101, True)):
        _, notes = flow(at("opt_design", tell), runs=1, first_mhz=megahertz, network=network)
        log = (kept_folder(notes) / "vivado.log").read_text()
        assert "FEATURE Synthesis" in log
        assert (ours in log) == network


def log_of(notes):
    return (kept_folder(notes) / "vivado.log").read_text().replace("\\", "")


def test_a_wrapper_and_its_libraries_work_in_the_sandbox(tmp_path, flow, monkeypatch):
    home = install(
        tmp_path / "amd/2026.1/Vivado", at("opt_design", "say $::env(LD_PRELOAD)")
    ).parent
    (tmp_path / "amd/2026.1/settings.sh").write_text("")
    wrapper = (
        f'. "$XILINX_VIVADO/../settings.sh" && test -s "$LD_PRELOAD" && exec {home}/bin/vivado "$@"'
    )
    script(tmp_path / "wrapper/vivado", wrapper)
    library = tmp_path / "fixes/libempty.so"
    library.parent.mkdir()
    subprocess.run(["gcc", "-shared", "-xc", "/dev/null", "-o", library], check=True)
    monkeypatch.setenv("PATH", f"{tmp_path}/wrapper{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XILINX_VIVADO", str(home))
    monkeypatch.setenv("LD_PRELOAD", str(library))
    assert str(library) in log_of(flow(runs=1)[1])


def test_the_clock_has_a_source_and_ports_are_timed(flow):
    log = log_of(flow(runs=1)[1])
    assert "set_property HD.CLK_SRC BUFGCTRL_X0Y0 clk" in log
    assert log.count("set_max_delay -datapath_only") == 2


@needs_ghdl
def test_gmus_settings_try_each_strategy_on_the_vhdl_itself(tmp_path, flow):
    workspace = Workspace(tmp_path)
    gmu = load_platforms(workspace, load_settings(workspace))["artix7-vivado-gmu"].sections[
        "vivado"
    ]
    entity = "entity top is generic (FAST : boolean); port (clk : in bit); end;"
    files = {"top.vhd": f"{entity} architecture a of top is begin end;"}
    retimed = at("synth_design", "").replace(
        "{  }", "{ set ::fast [string match *-retiming* [info level 1]] }"
    )
    retimed += "\nproc needed_ns {period} { expr {$::fast ? 3.0 : 4.0} }"
    settings = gmu | {"runs": 1, "first_mhz": 300}
    figures, notes = flow(retimed, "top = 'top'\nparameters.FAST = true", files, **settings)
    log = log_of(notes)
    assert figures["fmax_mhz"].met
    assert "was given its VHDL" in notes[0]
    assert notes[1] == "the best strategy of 2 was ExtraTiming"
    assert "read_vhdl -vhdl2008 ./top.vhd" in log
    assert "-generic FAST=1'b1 -retiming" in log
    assert "route_design -directive NoTimingRelaxation" in log
    assert "set_max_delay" not in log


def test_the_platform_file_is_checked(flow):
    with pytest.raises(UserError, match="steps"):
        flow(strategies={"mine": {"steps": ["opt_design; exec ls"]}})
    with pytest.raises(UserError, match="part"):
        flow(part="xc7a12t; exec ls")


def test_the_script_runs_by_hand_on_any_language_and_name(tmp_path):
    for name in ("my $core [1].vhd", "b.sv"):
        (tmp_path / name).write_text("")
    done = run_by_hand(tmp_path, "set sources {{my $core [1].vhd} b.sv a.v}")
    assert done.returncode == 0, done.stdout
    assert re.findall(r"Command: (read_v\w+(?: -\w+)?)", done.stdout) == [
        "read_vhdl -vhdl2008",
        "read_verilog -sv",
        "read_verilog",
    ]
    assert len(list(tmp_path.glob("*.rpt"))) == 3
    assert run_by_hand(tmp_path, "set top other").returncode == 1
    assert not list(tmp_path.glob("*.rpt"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("synthesize_design", "invalid command name"),
        ("synth_design -no_bram", "Unknown option '-no_bram'"),
        ("synth_design -top", "Missing value"),
        ("report_power power.rpt", "positional"),
        ("route_design", "state"),
        ("read_verilog gone.v", "does not exist"),
    ],
)
def test_the_stand_in_refuses_what_vivado_would(tmp_path, line, words):
    (tmp_path / "wrong.tcl").write_text(line)
    done = run_by_hand(tmp_path, script="wrong.tcl")
    assert done.returncode == 1
    assert re.search(f"^ERROR: .*{words}", done.stdout, re.MULTILINE)


@given(st.integers(1000, 40_000), st.integers(1, 30), st.randoms(use_true_random=False))
def test_the_search_keeps_to_its_budget_whatever_the_tools_do(typical_ps, budget, random):
    def attempt(period_ps):
        needed_ps = max(round(typical_ps * random.uniform(0.95, 1.05)), period_ps - 50)
        return PeriodTrial(period_ps, needed_ps, needed_ps <= period_ps)

    attempts = search(attempt, 2500, budget)
    periods = [each.period_ps for each in attempts]
    assert len(set(periods)) == len(periods) <= budget
    assert budget == 1 or any(each.met for each in attempts)
    if budget >= 12 and typical_ps > 2500:
        assert min(each.period_ps for each in attempts if each.met) <= 1.06 * typical_ps


def test_from_source_to_energy_per_bit(tmp_path):
    (tmp_path / "lwcbench.toml").write_text("suites.vendor.platforms = ['artix7-vivado']")
    command = ("synth", BUNDLED_CORE, "--suite", "vendor", "--json")
    if tools.version(tools.VIVADO) is None:
        verdict = lwcbench(*command, workspace=tmp_path).verdict
        assert verdict["status"] == "skipped"
        assert verdict["reason"].startswith("vivado is missing; to get it: install")
    path = f"{install(tmp_path / 'tool')}{os.pathsep}{os.environ['PATH']}"
    result = lwcbench(*command, workspace=tmp_path, env=os.environ | {"PATH": path})
    assert result.verdict["status"] == "pass"
    assert result.records("run")[0]["tools"]["vivado"] == "vivado v2025.2 (stand-in)"
    kept = kept_folder([note for note in result.verdict["notes"] if "script and reports" in note])
    assert "read_saif activity.saif" in (kept / "vivado.log").read_text()
    activity = (kept / "activity.saif").read_text()
    duration, changes = re.search(r"(?s)DURATION (\d+).*\(clk .*?TC (\d+)", activity).groups()
    assert int(duration) == int(changes) // 2 * 4000 > 1000 * 4000
    ranks = lwcbench("report", "--json", workspace=tmp_path).records("rank")
    values = {rank["metric"]: rank["value"] for rank in ranks}
    megabits = 250 * 8 / values["cycles_per_byte"]
    assert values["throughput_mbps"] == pytest.approx(megabits)
    assert values["energy_pj_per_bit"] == pytest.approx(0.100 / megabits * 1e6)
    assert values["throughput_mbps_per_lut"] == pytest.approx(megabits / 1000)
    (page,) = (tmp_path / "reports/latest/platforms").glob("artix7-vivado*.html")
    assert "Confidence in the power: medium" in page.read_text()
