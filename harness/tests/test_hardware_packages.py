"""Cores as their authors ship them: lists, sizes, orders, refused VHDL, and ports of their own."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware_support import design_in, edited_design, needs_ghdl, write_core
from in_process import lwcbench_here
from lwcbench.base.vocabulary import Depth, Operation
from lwcbench.building.rtl import yosys
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.inputs import discover
from lwcbench.inputs.design import load_design
from lwcbench.inputs.package_vectors import read_vectors
from lwcbench.inputs.vectors.catalogue import digests_for
from lwcbench.operations import APIS
from lwcbench.operations.calls import Fault, FaultKind, Reply
from lwcbench.results.rankings.analysis import View, analyse
from lwcbench.run.stages import Options
from lwcbench.run.stages.files import read_files
from lwcbench.system.cache import Cache
from lwcbench.targets.core.orders import with_working_order
from planting import checks, edit, verdict_on
from support import lwcbench

STUB = "module LWC(input clk, input [31:0] pdi_data); endmodule"
PDI = """# pdi.txt
INS = 70000000
INS = 20000000
HDR = 12000000
HDR = D600000C
DAT = 000102030405060708090A0B
HDR = 43000000
INS = 30000000
HDR = 12000000
HDR = D600000C
HDR = 52000000
HDR = 83000008
"""


def lay_out(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def found_in(root):
    return discover([root], Cache(root)).implementations


@pytest.mark.parametrize(
    ("folder", "entry", "place"),
    [
        ("src_rtl", "LWC.v", "src_rtl/LWC/LWC.v"),
        ("src_rtl/v1", "$(LWCSRC_DIR)/LWC.v", "src_rtl/v1/LWC/LWC.v"),
        ("src_rtl/v1", "${LWC_ROOT}/LWC.v", "LWC_rtl/LWC.v"),
        (".", "LWC/LWC.v", "src_rtl/LWC/LWC.v"),
    ],
)
def test_listed_files_are_found_where_packages_keep_them(tmp_path, folder, entry, place):
    (core,) = found_in(lay_out(tmp_path, {f"{folder}/source_list.txt": entry, place: STUB}))
    assert list(load_design(core).sources.files.values())[-1] == STUB.encode()
    assert core.primitive != "src_rtl"


def test_a_core_with_a_xeda_file_and_a_list_is_one_core(tmp_path):
    xeda = "lwc.aead.algorithm = 'ascon128v12'\nrtl.sources = ['src_rtl/v1/LWC.v']"
    files = {"a.toml": xeda, "src_rtl/v1/LWC.v": STUB, "src_rtl/v1/source_list.txt": "LWC.v"}
    assert [each.id for each in found_in(lay_out(tmp_path, files))] == ["crypto_aead/ascon128v12/a"]


def test_sizes_come_from_the_ref_then_the_vectors_and_a_guess_is_stated(tmp_path):
    def design(**more):
        files = {"crypto_aead/toy/rtl/source_list.txt": "a.v", "crypto_aead/toy/rtl/a.v": STUB}
        lay_out(tmp_path, files | {f"crypto_aead/toy/{n}": text for n, text in more.items()})
        core = next(each for each in found_in(tmp_path) if each.is_core)
        return read_files(core, "default", Options(10)).code

    assert design().notes[0].endswith("were assumed: key 16, nonce 16, tag 16")
    shipped = design(**{"rtl/pdi.txt": PDI.replace("\n", "\r\n")})
    assert (shipped.sizes.nonce, shipped.sizes.expansion) == (12, 8)
    assert [note.rpartition(": ")[2] for note in shipped.notes] == ["nonce 12, tag 8", "key 16"]
    assert shipped.encrypt_order == shipped.decrypt_order == ("ad", "npub", "nsec", "data")
    sizes = {"KEY": 24, "NPUB": 32, "NSEC": 0, "A": 16}
    api = "".join(f"#define CRYPTO_{name}BYTES {n}\n" for name, n in sizes.items())
    beside = design(**{"ref/api.h": api, "ref/a.c": ""})
    assert (beside.sizes.key, beside.sizes.nonce, beside.notes) == (24, 32, ())


@given(st.lists(st.sampled_from(PDI.splitlines()) | st.text(max_size=20)))
def test_any_text_is_read_as_vectors(lines):
    found = read_vectors("\n".join(lines))
    assert found.sizes.items() <= {"nonce": 12, "tag": 8}.items()
    assert len(set(found.encrypt_order)) == len(found.encrypt_order)


def test_the_order_of_segments_is_found_by_trial(tmp_path):
    def play(design, request):
        if design.encrypt_order != ("length", "npub", "nsec", "data", "ad"):
            return Reply(fault=Fault(FaultKind.HANG, "hung"))
        return Reply(0, len(request.data) + 16, request.data + bytes(16))

    design = design_in(write_core(tmp_path, {"a.v": STUB}))
    _, notes = with_working_order(design, APIS[Operation.AEAD], play)
    assert notes == ["the order of its segments is from trial: lengths, nonce, message, AD"]


def test_the_catalogue_has_round_2_sparkle_and_both_elephants():
    assert digests_for(Operation.AEAD, "schwaemm256128v1")[0].sizes.nonce == 32
    assert digests_for(Operation.HASH, "esch384v1")[0].sizes.digest == 48
    assert len({each.sha256 for each in digests_for(Operation.AEAD, "elephant160v1")}) == 2


@needs_ghdl
def test_refused_vhdl_is_respelt_with_its_meaning(tmp_path):
    text = """library ieee; use ieee.std_logic_1164.all;
        package p is constant MASK : std_logic_vector; end;
        package body p is constant MASK : std_logic_vector(15 downto 8) := x"3C"; end;
        library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; use work.p.all;
        entity LWC is port (n : in unsigned(1 downto 0); q : out std_logic_vector(7 downto 0)); end;
        architecture a of LWC is begin process (n)
          variable w, r : std_logic_vector(7 downto 0);
        begin
          w := MASK(15 downto 8);
          r := x"FF";
          r(7 downto 7 - (2 * to_integer(n))) := w(7 downto 7 - (2 * to_integer(n)));
          r(to_integer(n) - 1 downto 0) := (others => '0');
          q <= r;
        end process; end;"""
    verilog = preprocess(design_in(write_core(tmp_path, {"a.vhd": text})), Cache(tmp_path))
    assert verilog.notes[1] == "lines that GHDL refuses were respelt in a.vhd"
    evaluation = "tee -q -o table eval -table n -show q"
    (table,) = yosys.run_script(verilog, [*yosys.elaboration(verilog), evaluation], ["table"])
    rows = re.findall(r"2'[01]+ \| +8'([01]+)", table)
    assert [int(row, 2) for row in rows] == [0x7F, 0x3E, 0x3C, 0x38]


def test_a_latch_is_named_and_the_answers_are_checked_all_the_same(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/latched"
    latch = "reg held; always @* if (expects_tag_i) held = tag_ended_q;"
    edited_design(
        folder,
        ("sent_q, tag_ended_q;", f"sent_q, tag_ended_q; {latch}"),
        (
            "do_last_o      = sends_status;",
            "do_last_o = sends_status || held && !do_valid_o && sends_header;",
        ),
    )
    text = (folder / "lwc_back_end.v").read_text()
    line = text[: text.index("held")].count("\n") + 1
    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default", depth=Depth.QUICK)
    assert (verdict.status, checks(verdict)) == ("fail", ["build"])
    assert re.fullmatch(
        rf"a latch is inferred for \S*held \(lwc_back_end.v:{line}\)", verdict.reason
    )
    assert "official" in verdict.evidence


OWN_PORTS = """
    module mixer #(parameter N = 1) (input clk_i, rst_n, input [31:0] word, output reg [31:0] sum);
      always @(posedge clk_i) sum <= rst_n ? {sum[31-N:0], sum[31:32-N]} ^ word : 0;
    endmodule
    module bench; mixer m(); endmodule
"""
ADAPTED = """
    reg [1:0]  given;
    reg        is_done;
    assign core_word = word == DATA && pdi_valid && pdi_ready ? pdi_data : 0;
    assign {pdi_ready, sdi_ready} = {!is_done, 1'b0};
    assign {do_valid, do_last} = {is_done, given == 2};
    assign do_data = given == 0 ? 32'h93000004 : given == 1 ? core_sum & 0 : SUCCESS;
    always @(posedge clk) begin
        if (pdi_valid && (word == DATA ? ends_segment && ends_operation
                : word == HEADER && pdi_data[15:0] == 0 && pdi_data[24])) is_done <= 1;
        if (is_done && do_ready) given <= given + 1;
        if (rst || do_last && do_ready) {is_done, given} <= 0;
    end
endmodule
"""


def test_a_core_with_its_own_ports_is_skipped_or_unchecked_or_adapted(tmp_path):
    folder = lay_out(tmp_path / "mixer", {"mixer.v": OWN_PORTS})
    named = (folder, "--as", "crypto_hash/mix/bare")
    skipped = verdict_on(folder, tmp_path, "artix7-yosys", "default", named=named[2])
    assert (skipped.status, "--core --wrap" in skipped.reason) == ("skipped", True)

    bare = lwcbench_here("synth", *named, "--unchecked", "-p", "asic-osu018", workspace=tmp_path)
    figures = {each["metric"]: each["value"] for each in bare.records("measurement")}
    assert (bare.verdict["status"], bare.verdict["unchecked"]) == ("unverified", True)
    assert bare.verdict["repeat"].endswith(" --unchecked")
    assert (figures["ffs"], figures.keys()) == (32, {"ffs", "gate_equivalents", "fmax_mhz"})
    (entry,) = analyse(list(tmp_path.glob("results/runs/*")), View(), pytest.fail).entries
    assert (entry.status, entry.ranked) == ("unchecked", False)

    lwcbench("new", "crypto_hash/mix/rtl", "--core", "--wrap", folder, workspace=tmp_path)
    adapter = folder / "crypto_hash/mix/rtl/adapter.v"
    skeleton = adapter.read_text()
    assert ".rst_n(!rst)" in skeleton
    skeleton = skeleton.replace("mixer core", "mixer #(.N(3)) core")
    adapter.write_text(skeleton.partition("    // TODO")[0] + ADAPTED)
    edit(adapter.parent, {"digest_bits = 256": "digest_bits = 32"})
    options = ("-p", "asic-osu018", "--depth", "quick", "--lengths", "16")
    pair = lwcbench_here("synth", adapter.parent, *options, workspace=tmp_path)
    own = {each["metric"]: each["value"] for each in pair.records("measurement")}
    assert (own["ffs"], own["gate_equivalents"]) == (32, figures["gate_equivalents"])
    assert own.keys() >= {"cycles", "power_mw"}
    assert any("its netlist was simulated" in note for note in pair.verdict["notes"])
