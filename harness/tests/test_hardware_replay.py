"""A failure of a core can be debugged, and is blamed on its true cause."""

import re

from hardware_support import design_in, edited_design
from lwcbench.base.vocabulary import Operation
from lwcbench.checks.answers import random_inputs
from lwcbench.checks.conduct import core_protocol
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget
from planting import checks, examined
from support import lwcbench


def test_replay_marks_the_first_wrong_word_and_writes_a_waveform(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/wrong"
    # The second word of the tag in the first record of NIST's KAT.
    spoilt = "do_data_o | tag_i ^ {31'd0, tag_i == 32'h292911F7};"
    edited_design(folder, ("do_data_o | tag_i;", spoilt))
    replay = ("--replay", "kat-digest", "--depth", "quick")
    done = lwcbench("check", folder, *replay, workspace=tmp_path)
    files = tmp_path / "results/replays/crypto_aead/ascon128v12/wrong/default"
    assert all(f"{files}/{name}" in done.stderr for name in ("waveform.vcd", "lwcbench_core.v"))
    (marked,) = re.findall(r"> (\w+) +<-- the first wrong", (files / "transcript.txt").read_text())
    assert marked == "292911F6"
    waveform = (files / "waveform.vcd").read_text()
    assert "tag_ended_q" in waveform
    assert f"b{0x292911F6:032b} " in waveform


def test_a_stall_is_not_blamed_on_start_values(tmp_path):
    design = edited_design(tmp_path, ("module ascon_lwc ", "module inner "))
    (tmp_path / "ascon_lwc.v").write_text(
        design.sources.files["ascon_lwc.v"].decode()
        + """module ascon_lwc(input clk, rst, input [31:0] pdi_data, input pdi_valid,
              output pdi_ready, input [31:0] sdi_data, input sdi_valid, output sdi_ready,
              output [31:0] do_data, output do_valid, input do_ready, output do_last);
            reg was_stalled;
            always @(posedge clk) was_stalled <= !rst && do_valid && !do_ready;
            wire [31:0] given;
            wire is_data = !do_last && given[23:8] != 0;
            assign do_data = given ^ (was_stalled && is_data);
            inner u(clk, rst, pdi_data, pdi_valid, pdi_ready, sdi_data, sdi_valid, sdi_ready,
                    given, do_valid, do_ready, do_last);
        endmodule"""
    )
    core = CoreTarget(design_in(tmp_path), Operation.AEAD, Cache(tmp_path))
    found = examined(core, random_inputs, core_protocol)
    assert checks(found) == ["stalls"]
    assert "start at zero" not in found.findings[0].message
