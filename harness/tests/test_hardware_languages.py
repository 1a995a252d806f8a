"""VHDL, SystemVerilog and mixed cores, through the real GHDL and Yosys."""

import os
import subprocess

import pytest

from hardware_support import bundled_sources, design_in, latches_of, needs_ghdl, write_core
from lwcbench.base.errors import BuildError, MachineError, MissingToolError, UnsuitableError
from lwcbench.base.vocabulary import Operation
from lwcbench.base.workspace import Workspace
from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.ghdl import find_ghdl, ghdl_version
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.measure import synthesis
from lwcbench.system.cache import Cache
from planting import verdict_on
from support import REPOSITORY, lwcbench, script
from toy_cipher import VHDL, assert_answers, hashing, toy_core

LIBRARIES = "library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all;\n"
INPUTS = ("clk", "rst", "pdi_valid", "sdi_valid", "do_ready")
OUTPUTS = ("pdi_ready", "sdi_ready", "do_valid", "do_last")
PORTS = (*INPUTS, *OUTPUTS, "pdi_data", "sdi_data", "do_data")
VHDL_PORTS = f"""port ({", ".join(INPUTS)} : in std_logic; {", ".join(OUTPUTS)} : out std_logic;
    pdi_data, sdi_data : in std_logic_vector(31 downto 0);
    do_data : out std_logic_vector(31 downto 0));"""
VHDL_AROUND_VERILOG = f"""{LIBRARIES}entity LWC is {VHDL_PORTS} end;
architecture wrapper of LWC is
  component ascon_lwc generic (ROUNDS : integer); {VHDL_PORTS} end component;
begin
  inner : ascon_lwc generic map (ROUNDS => 2) port map ({", ".join(f"{p} => {p}" for p in PORTS)});
end;"""
VERILOG_AROUND_VHDL = f"""`default_nettype none
module LWC(input wire {", ".join(INPUTS)}, output wire {", ".join(OUTPUTS)},
           input wire [31:0] pdi_data, sdi_data, output wire [31:0] do_data);
  Toy inner({", ".join(f".{p}({p})" for p in PORTS)});
endmodule""".replace(".clk", ".Clk").replace(".pdi_data", ".PDI_data")


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def small_entity(folder, statements, declarations="", context="", settings=""):
    text = f"""{LIBRARIES}{context}
        entity LWC is port (a, b : in std_logic; q : out std_logic); end;
        architecture rtl of LWC is signal s : std_logic; {declarations}
        begin q <= s; {statements} end;"""
    return design_in(write_core(folder, {"top.vhd": text}, settings))


def figures_of(design, tmp_path, cache):
    workspace = Workspace(tmp_path)
    platform = load_platforms(workspace, load_settings(workspace))["virtex6-yosys"]
    return {f.metric: f.value for f in synthesis.synthesize(design, platform, cache).figures}


@needs_ghdl
def test_a_vhdl_core_with_generics_and_a_low_reset(tmp_path, cache):
    settings = "parameters = { START = 5, ASYNC_RSTN = true }"
    target = toy_core(tmp_path, cache, Operation.HASH, settings, files={"toy.vhd": VHDL})
    assert_answers(target, hashing(start=5))
    verilog = preprocess(target.design, cache)
    assert (verilog.design.top, verilog.design.clock, verilog.parameters) == ("Toy", "Clk", {})
    assert target.notes == [f"its VHDL was converted to Verilog by {ghdl_version()}"]
    assert figures_of(target.design, tmp_path, cache)["ffs"] >= 8 + 16 + 3


@needs_ghdl
def test_builds_of_a_vhdl_core_are_converted_apart(tmp_path, cache):
    write_core(tmp_path, {"toy.vhd": VHDL}, "[builds.a]\n[builds.b]\nparameters.START = 1")
    first, second = (preprocess(design_in(tmp_path, build=name), cache) for name in "ab")
    assert first.text != second.text


@needs_ghdl
def test_verilog_may_use_vhdl(tmp_path, cache):
    files = {"toy.vhd": VHDL, "top.v": VERILOG_AROUND_VHDL}
    assert_answers(toy_core(tmp_path, cache, Operation.HASH, files=files), hashing())
    files["top.v"] = VERILOG_AROUND_VHDL.replace("Toy inner", "Toy #(.START(1)) inner")
    with pytest.raises(UnsuitableError, match="sets generics of the VHDL entity Toy"):
        toy_core(tmp_path, cache, Operation.HASH, files=files)


@needs_ghdl
def test_a_mixed_core_with_only_a_source_list_gets_its_verdict(tmp_path):
    files = {path.name: path.read_text() for path in bundled_sources()}
    for name, text in (files | {"LWC.vhd": VHDL_AROUND_VERILOG}).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "source_list.txt").write_text("\r\n".join([*files, "LWC.vhd"]))
    named = "crypto_aead/ascon128v12/mixed"
    result = lwcbench("check", tmp_path, "--as", named, "--json", workspace=tmp_path / "workspace")
    assert (result.verdict["implementation"], result.verdict["status"]) == (named, "pass")
    assert "official" in result.verdict["evidence"]


@needs_ghdl
@pytest.mark.parametrize(
    "statements",
    [
        "s <= a when b = '1';",
        "process (all) begin case b is when '1' => s <= a; when others => null; end case;"
        " end process;",
    ],
)
def test_a_latch_in_vhdl_is_named_in_its_words(tmp_path, cache, statements):
    assert latches_of(small_entity(tmp_path, statements, ""), cache) == ["s (top.vhd:5)"]


@needs_ghdl
@pytest.mark.parametrize(
    ("statements", "declarations", "error", "words"),
    [
        ("s <= gone;", "", UnsuitableError, r'read top.vhd:5:\d+: no declaration for "gone"'),
        ('assert false report "too wide" severity failure;', "", UnsuitableError, ":5.* too wide"),
        ("u : part port map (s);", "component part port (y : out std_logic); end component;",
         BuildError, "no source holds an entity or module part"),
    ],
)  # fmt: skip
def test_vhdl_that_gets_no_simulator(tmp_path, cache, statements, declarations, error, words):
    with pytest.raises(error, match=words):
        preprocess(small_entity(tmp_path, statements, declarations), cache)


@needs_ghdl
def test_vhdl_93_needs_no_declaration(tmp_path, cache):
    design = small_entity(tmp_path, "force <= a; s <= force;", "signal force : std_logic;")
    assert b"module LWC" in preprocess(design, cache).text


@needs_ghdl
@pytest.mark.parametrize(
    ("statements", "declarations", "context"),
    [
        ("", "", 'use IEEE.math_real."log2";'),
        (
            'g : if false generate do_data_internal <= x"00"; end generate;',
            "signal do_data_internal : std_logic_vector(31 downto 0);",
            "",
        ),
        (
            "mux_size <= a & b when a = '1' else (LOG2_WB => '1', others => '0');",
            "function one return natural is begin return 1; end;"
            " constant LOG2_WB : natural := one; signal mux_size : std_logic_vector(1 downto 0);",
            "",
        ),
        (
            "g : if true generate is_ciph_exp_len <= '0'; ld_ciph_exp_len <= '0'; end generate;"
            " process (a) begin ld_ciph_exp_len <= a; end process;"
            " s <= ld_ciph_exp_len;",
            "signal is_ciph_exp_len, ld_ciph_exp_len : std_logic;",
            "",
        ),
    ],
)
def test_lines_of_the_development_packages_are_respelt(
    tmp_path, cache, statements, declarations, context
):
    verilog = preprocess(small_entity(tmp_path, statements, declarations, context), cache)
    assert verilog.notes[1] == "lines that GHDL refuses were respelt in top.vhd"


MEMORIES = f"""{LIBRARIES}
    entity LWC is port (clk : in std_logic; at : in unsigned(1 downto 0);
                        d : in unsigned(7 downto 0);
                        fresh, stale, delayed : out unsigned(7 downto 0)); end;
    architecture rtl of LWC is
      type memory is array (0 to 3) of unsigned(7 downto 0);
      signal c : memory;
    begin
      process (clk) variable a, b : memory; begin
        if rising_edge(clk) then
          a(to_integer(at)) := d;        fresh <= a(to_integer(at));
          stale <= b(to_integer(at));    b(to_integer(at)) := d;
          c(to_integer(at)) <= d;        delayed <= c(to_integer(at));
        end if;
      end process;
    end;"""


@needs_ghdl
def test_an_array_variable_that_is_written_and_then_read_gives_the_new_value(tmp_path, cache):
    verilog = preprocess(design_in(write_core(tmp_path, {"a.vhd": MEMORIES})), cache)
    inputs = "-set at 1 -set-at 1 d 11 -set-at 2 d 22 -set-at 3 d 33"
    claims = "-prove-skip 2 -prove fresh 22 -prove stale 11 -prove delayed 11"
    commands = ["memory; opt_clean", f"tee -q -o proof.txt sat -seq 3 {inputs} {claims}"]
    (proof,) = yosys.run_script(verilog, [*yosys.elaboration(verilog), *commands], ["proof.txt"])
    assert "SUCCESS" in proof


def test_an_old_ghdl_skips_the_core_and_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    old = script(tmp_path / "old/ghdl", "echo 'GHDL 2.0.0 (Debian 2.0.0+dfsg-6.2)'")
    monkeypatch.setenv("LWCBENCH_GHDL", str(old))
    folder = write_core(tmp_path / "crypto_hash/asconhashv12/toy", {"toy.vhd": VHDL})
    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default")
    assert verdict.status == "skipped"
    assert "is GHDL 2.0.0, which may write wrong hardware" in verdict.reason
    assert "make setup-vhdl" in verdict.reason
    assert not list(Workspace(tmp_path).cache.glob("verdicts/*"))


def test_where_ghdl_is_looked_for(tmp_path, monkeypatch):
    monkeypatch.delenv("LWCBENCH_GHDL", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path / "none"))
    with pytest.raises(MissingToolError, match="VHDL needs GHDL 5 or later, and there is none"):
        find_ghdl()
    (tmp_path / "lwcbench/ghdl").mkdir(parents=True)
    unpacked = script(tmp_path / "lwcbench/ghdl/bin/ghdl", "echo GHDL 5.0.1")
    for version, is_taken in (("2.0.0", False), ("6.0.0-dev", True)):
        on_path = script(tmp_path / version / "ghdl", f"echo GHDL {version}")
        monkeypatch.setenv("PATH", str(on_path.parent))
        assert find_ghdl().program == (on_path if is_taken else unpacked)
    monkeypatch.setenv("LWCBENCH_GHDL", str(tmp_path / "gone"))
    with pytest.raises(MissingToolError, match="gone, which is no GHDL"):
        find_ghdl()


def test_setup_says_what_is_needed_where_apt_has_no_debian_source(tmp_path):
    (tmp_path / "apt.conf").write_text('Dir::Etc::SourceList "-"; Dir::Etc::SourceParts "-";')

    def setup(version, *arguments):
        ghdl = script(tmp_path / "tool/ghdl", f"echo GHDL {version}")
        own = {
            "LWCBENCH_GHDL": ghdl,
            "XDG_DATA_HOME": tmp_path,
            "APT_CONFIG": tmp_path / "apt.conf",
        }
        command = [REPOSITORY / "scripts/setup-vhdl.sh", *arguments]
        done = subprocess.run(command, env=os.environ | own, capture_output=True, text=True)
        return done.returncode, "put GHDL 5 or later on PATH" in done.stderr

    assert setup("5.0.1") == (0, False)
    assert setup("2.0.0") == (1, True)
    assert setup("2.0.0", "--for-tests") == (0, True)


@pytest.mark.parametrize(
    ("conversion", "error", "words"),
    [
        ("exit 3", MachineError, "GHDL broke down"),
        ("echo 'module LWC (;'; echo endmodule", UnsuitableError, "what GHDL made"),
    ],
)
def test_a_fault_of_ghdl_is_not_the_cores(tmp_path, cache, monkeypatch, conversion, error, words):
    text = f'[ "$1" = --version ] && echo GHDL 9.0 && exit\n{conversion}'
    monkeypatch.setenv("LWCBENCH_GHDL", str(script(tmp_path / "tool/ghdl", text)))
    with pytest.raises(error, match=words):
        latches_of(small_entity(tmp_path, ""), cache)


SYSTEMVERILOG = """
    package types;
      typedef struct packed { logic [1:0][3:0] halves; } word_t;
      function automatic logic parity(word_t word); return ^word.halves[1]; endfunction
    endpackage
    module LWC #(parameter N = 1, parameter KIND = "none") (
        input logic clk, input types::word_t [N-1:0] a, output logic [N-1:0] q);
      if (KIND == "clocked")
        always_ff @(posedge clk) foreach (q[i]) q[i] <= #1 types::parity(a[i]);
      else always_latch if (clk) q = a[0];
    endmodule
"""


def test_systemverilog_with_packages_and_structs_is_synthesized(tmp_path, cache):
    write_core(tmp_path, {"a.sv": SYSTEMVERILOG}, "parameters = { N = 3, KIND = 'clocked' }")
    assert figures_of(design_in(tmp_path), tmp_path, cache) == {"luts": 3, "ffs": 3}


def test_a_latch_in_systemverilog_is_found_though_it_is_meant(tmp_path, cache):
    design = design_in(write_core(tmp_path, {"a.sv": SYSTEMVERILOG}))
    assert [latch.partition(" ")[0] for latch in latches_of(design, cache)] == ["q"]
