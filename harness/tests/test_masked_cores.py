"""Our masked core, and a copy of it with broken gadgets."""

from core_support import assert_cycles, each_core, lint
from in_process import lwcbench_here
from lwcbench.checks.conduct import random_input
from planting import changed_copy, checks, verdict_on

OURS = "crypto_aead/asconaead128/rtl-masked"
TOP_LOGIC = "  assign rdi_ready "
# Each on bits of its own of the key.
GADGETS = """
  wire [5:0] s0 = sdi_data[37:32], s1 = sdi_data[5:0];
  (* keep *) reg unregistered_q, first_q, second_q, reused_q, bare_q, at_zero_q;
  always @(negedge clk) unregistered_q <= s0[0] & s0[1] ^ (s0[0] & s1[1] ^ rdi_data[0]);
  always @(posedge clk) begin
    {first_q, second_q} <= {s0[2] ^ rdi_data[1], s1[2] ^ rdi_data[1]};
    reused_q  <= first_q & second_q;
    bare_q    <= s0[4] & s1[5] ^ 1'b0;
    at_zero_q <= s0[4] & s0[5] ^ bare_q;
  end
"""


def assess(folder, workspace, *more):
    done = lwcbench_here("leakage", folder, "--traces", 1000, *more, workspace=workspace)
    return done.verdict, *done.records("leakage")


def cycles_or_randomness(figure):
    """The formulas of docs/masking.md."""
    ad_blocks = figure.ad_bytes // 16 + 1 if figure.ad_bytes else 0
    blocks = ad_blocks + figure.message_bytes // 16
    decrypts = figure.function == "decrypt"
    if figure.metric == "random_bytes":
        return 40 * (24 + 8 * blocks + 9 * decrypts)
    return 75 + 21 * blocks + 16 * decrypts - 7 * (figure.key == "reused")


@each_core("asconaead128/rtl-masked")
def test_ours_passes_with_no_leak_found(core, tmp_path):
    assert lint(core, tmp_path) == ""
    verdict, found = assess(core.implementation.folder, tmp_path)
    assert (verdict["status"], verdict["shares"]["key"]) == ("pass", 2)
    assert found["outcome"] == "none-found"
    assert f"{found['too_wide']:,} of" in found["reason"]
    assert_cycles(core, tmp_path, cycles_or_randomness, (0, 15, 16, 33))


def test_each_broken_gadget_is_found_and_so_is_randomness_that_is_not_awaited(tmp_path):
    impatience = {
        "== CROSS && rdi_valid": "== CROSS",
        "  CROSS: if (rdi_valid)": "  CROSS: if (rdi_valid || round_q[0])",
    }
    changes = {TOP_LOGIC: GADGETS + TOP_LOGIC, **impatience}
    folder = changed_copy(tmp_path, OURS, changes)
    _, found = assess(folder, tmp_path, "--depth", "quick")
    tests = {each["net"]: each["channel"] for each in found["findings"]}
    assert tests == {
        "unregistered_q": "rank test",
        "reused_q": "rank test",
        "at_zero_q": "chi-squared test",
    }
    # An instruction on PDI, and then an instruction and a header on SDI, come before the key.
    assert found["findings"][0]["cycle"] == 4

    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default", only=[random_input])
    assert checks(verdict) == ["rdi-valid"]
    assert "while rdi_valid is low" in verdict.reason
