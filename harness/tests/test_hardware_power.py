"""Netlists are simulated before their figures count, and their switching gives power."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware_support import BUNDLED_CORE, edited_design
from in_process import lwcbench_here
from lwcbench.base.errors import UnsuitableError
from lwcbench.measure.synthesis.liberty import Table, read_library
from lwcbench.measure.synthesis.netlist import Netlist
from lwcbench.measure.synthesis.power import energy_of
from lwcbench.results.rankings.analysis import View, analyse

OPTIONS = ("-p", "asic-osu018", "--depth", "quick", "--lengths", "16,1536")
LIBRARY = """
    library (toy) { /* one cell */
      nom_voltage : 2; capacitive_load_unit (1, ff)
      leakage_power_unit : "1uW";
      power_lut_template (load) { variable_1 : total_output_net_capacitance; index_1 ("1, 2"); }
      cell ("NOT") {
        cell_leakage_power : 3
        pin (A) { direction : input; capacitance : 10; }
        pin (Y) { direction : output;
          internal_power () { related_pin : "A";
            rise_power (load) { index_1 ("0, 20"); values ( \\
              "100, 300"); }
            fall_power (scalar) { values ("40"); } } } } }
"""


def test_energy_is_what_the_tables_give():
    wiring = [(2, 3), (3, 4), (3, 5)]
    cells = {
        n: {"type": "NOT", "connections": {"A": [a], "Y": [y]}} for n, (a, y) in enumerate(wiring)
    }
    energy = energy_of(Netlist(None, {"cells": cells}), read_library(LIBRARY), {2: 1, 3: 2, 4: 4})
    switching, internal = (10 + 2 * 20) * 2**2 / 2, 2 * (300 + 40) / 2 + 4 * (100 + 40) / 2
    assert energy == pytest.approx((switching / 1000, internal / 1000, 0.009))


def test_a_table_of_two_variables_is_interpolated():
    library = read_library(
        'library (l) { lu_table_template (t) { variable_1 : input_net_transition; index_1 ("0, 1");'
        'variable_2 : total_output_net_capacitance; index_2 ("0, 1, 2"); }'
        'rise (t) { values ("0, 1, 4", "10, 11, 14"); } }'
    )
    table = Table(library.groups[1], library.by_name("lu_table_template"))
    assert (table.at(0.5, 1.5), table.at(2, 3)) == (7.5, 27)


@given(st.lists(st.sampled_from(re.findall(r'"[^"]*"|\w+|\S', LIBRARY)), max_size=30))
def test_any_text_is_a_library_or_is_refused(words):
    with contextlib.suppress(UnsuitableError):
        assert read_library(" ".join(words)).kind == "library"


def test_power_is_at_a_stated_clock_and_energy_is_ranked_per_bit(tmp_path):
    result = lwcbench_here("synth", BUNDLED_CORE, *OPTIONS, workspace=tmp_path)
    figures = [each for each in result.records("measurement") if each.get("key") != "reused"]
    long = {each["metric"]: each for each in figures if each.get("function") == "encrypt"
            and (each["message_bytes"], each.get("ad_bytes", 0)) == (1536, 0)}  # fmt: skip
    power, energy, cycles = (long[name]["value"] for name in ("power_mw", "energy_pj", "cycles"))
    assert (power, long["power_mw"]["clock_mhz"]) == (pytest.approx(18.4, rel=0.1), 50)
    assert energy == pytest.approx(power * cycles * 20, rel=0.001)
    (path,) = (note for note in result.verdict["notes"] if note.startswith("critical path: "))
    assert re.search(r" -> u_\w+\.\S*_q\b", path)
    (category,) = analyse(list(tmp_path.glob("results/runs/*")), View(), pytest.fail).categories
    assert category.rows[0].amounts["energy"].value == pytest.approx(energy / 1536 / 8)


def test_a_netlist_that_answers_otherwise_gets_no_figures(tmp_path):
    # Simulation ignores the hint, and synthesis takes it that `never` always holds.
    hinted = """sent_q, tag_ended_q; reg flip; wire never = tag_ended_q && answer_i == 32'h12345678;
        always @* begin flip = 0; case (never) /* synopsys full_case */ 1: flip = 1; endcase end"""
    folder = tmp_path / "crypto_aead/ascon128v12/hinted"
    edits = (
        ("sent_q, tag_ended_q;", hinted),
        ("answer_i & byte_mask;", "(answer_i ^ flip) & byte_mask;"),
    )
    edited_design(folder, *edits)
    result = lwcbench_here("synth", folder, *OPTIONS, workspace=tmp_path)
    assert result.verdict["status"] == "pass"
    assert {each["metric"] for each in result.records("measurement")} == {"cycles"}
    assert "its netlist is not its source: encrypt" in result.records("gap")[0]["reason"]
