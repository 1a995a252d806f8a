"""Simulation and synthesis must take a core's text for the same hardware."""

import pytest

from hardware_support import PATIENCE, design_in, latches_of, write_core
from lwcbench.base.errors import UnsuitableError
from lwcbench.base.vocabulary import Operation
from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.operations import Function
from lwcbench.operations.calls import Request
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def verilog_of(folder, cache, text, settings=""):
    return preprocess(design_in(write_core(folder, {"a.v": text}, settings)), cache)


def test_an_incomplete_sensitivity_list_and_a_wide_parameter_simulate_as_they_synthesize(
    tmp_path, cache
):
    """The core echoes PDI, with 1 added only if both are taken rightly."""
    text = """module lwc #(parameter WIDE = 0) (
        input clk, rst, pdi_valid, sdi_valid, do_ready, input [31:0] pdi_data, sdi_data,
        output pdi_ready, sdi_ready, do_valid, do_last, output reg [31:0] do_data);
      assign {pdi_ready, sdi_ready, do_valid, do_last} = {2'b11, pdi_valid, 1'b1};
      always @(rst) do_data = pdi_data + (WIDE >> 33);
    endmodule"""
    write_core(tmp_path, {"a.v": text}, f"parameters.WIDE = {2**33}")
    target = CoreTarget(design_in(tmp_path, Operation.HASH), Operation.HASH, cache)
    (reply,) = target.run([Request(Function.HASH)], PATIENCE)
    assert "gave 80000001 as a digest header" in reply.fault.description


def test_yosys_takes_a_wide_parameter_too(tmp_path, cache):
    text = "module lwc #(parameter N = 0) (output [63:0] q); assign q = N; endmodule"
    verilog = verilog_of(tmp_path, cache, text, f"parameters.N = {2**33 + 1}")
    (netlist,) = yosys.run_script(
        verilog, [*yosys.elaboration(verilog), "write_verilog out.v"], ["out.v"]
    )
    assert "64'h0000000200000001" in netlist


def test_only_lists_without_an_edge_are_replaced_and_lines_stay_put(tmp_path, cache):
    text = "module lwc; always @(a or\nb) c = a; always @(negedge a) d <= b; endmodule"
    assert b"@* \n c = a; always @(negedge a) d" in verilog_of(tmp_path, cache, text).text


@pytest.mark.parametrize(
    "body",
    [
        "always @(en or d) if (en) q <= d;",
        "always @* case (en) 1'b1: q = d; default: ; endcase",
        "/* verilator lint_off latch */ always @* if (en) q = d;",
    ],
)
def test_a_latch_that_verilator_is_silent_about(tmp_path, cache, body):
    text = f"module lwc(input en, d, output reg q);\n{body}\nendmodule"
    assert latches_of(design_in(write_core(tmp_path, {"a.v": text})), cache) == ["q (a.v:2)"]


@pytest.mark.parametrize(
    ("header", "clock"),
    [("(input CLK)", "CLK"), ("#(parameter CLK = 1) (input clk)", "clk"), ("(Clk)", "Clk")],
)
def test_the_clock_is_constrained_as_the_core_spells_it(tmp_path, cache, header, clock):
    assert verilog_of(tmp_path, cache, f"module  lwc {header}; endmodule").design.clock == clock


def test_a_mistake_in_a_platforms_file_is_not_the_cores(tmp_path, cache):
    verilog = verilog_of(tmp_path, cache, "module lwc(output q); assign q = 1; endmodule")
    with pytest.raises(UnsuitableError, match="Invalid Xilinx -family"):
        yosys.run_script(verilog, ["synth_xilinx -family xc9"], [])
