"""The bundled core and faulty copies of it, under the Verilator testbench."""

import random
import re

import pytest

from hardware_support import (
    PATIENCE,
    bundled_design,
    bundled_sources,
    design_in,
    edited_core,
    edited_design,
    latches_of,
    write_core,
)
from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Inputs, Operation
from lwcbench.base.workspace import Workspace
from lwcbench.measure.core_cycles import measure_core
from lwcbench.operations import APIS
from lwcbench.operations.calls import FaultKind, Reply, Request
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget, Stress
from planting import checks, verdict_on
from support import bundled, open_target


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="module")
def core(cache):
    return CoreTarget(bundled_design(), Operation.AEAD, cache)


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    """Requests, and the replies that follow from the reference C code's ciphertexts."""
    rng = random.Random(1)
    shapes = [(message, ad) for message in range(26) for ad in range(18)]
    shapes += [(1536, 300), (65535, 0), (8, 65535)]
    rng.shuffle(shapes)
    keys = [rng.randbytes(16) for _ in range(2)]
    cases = [
        Inputs(rng.randbytes(message), rng.randbytes(ad), rng.choice(keys), rng.randbytes(16))
        for message, ad in shapes
    ]
    folder = bundled("crypto_aead/ascon128v12/ref")
    reference = open_target(folder, "x86-64", tmp_path_factory.mktemp("workspace"))
    forward = [Request.forward(case, reference.api) for case in cases]
    answers = reference.run(forward, PATIENCE)
    requests, replies = [], []
    for case, request, answer in zip(cases, forward, answers, strict=True):
        sealed, length = answer.output, len(case.message)
        forged = (int.from_bytes(sealed) ^ 1 << rng.randrange(128)).to_bytes(len(sealed))
        requests += [
            request,
            Request.backward(case, forged, APIS[Operation.AEAD]),
            Request.backward(case, sealed, APIS[Operation.AEAD]),
        ]
        replies += [
            Reply(0, len(sealed), sealed),
            Reply(-1, length),
            Reply(0, length, case.message),
        ]
    return requests, replies


def outcome(target, exam, stress=None):
    """The first reply that is not the right one, if any."""
    requests, expected = exam
    requests = requests[:150] if stress is Stress.START_VALUES else requests  # each is played often
    got = target.run_stressed(requests, PATIENCE, stress) if stress else target.run(requests, 30)
    wrong = next((each for each, want in zip(got, expected, strict=False) if each != want), None)
    assert wrong or len(got) == len(requests)
    return wrong


@pytest.mark.parametrize("stress", [None, *Stress])
def test_bundled_core_agrees_with_the_reference(core, exam, stress):
    assert outcome(core, exam, stress) is None


def test_each_length_is_measured_in_every_way(core):
    figures = measure_core(core, [0, 5, 64], InputLimits())
    assert len(figures) == 2 * 2 * (3 * 3 - 2)
    assert {(figure.metric, figure.method) for figure in figures} == {("cycles", "simulation")}


def test_lengths_beyond_a_limit_are_not_measured(core):
    figures = measure_core(core, [16, 64, 70_000], InputLimits(max_ad_bytes=16))
    shapes = {(figure.message_bytes, figure.ad_bytes) for figure in figures}
    assert shapes == {(16, 0), (64, 0), (0, 16), (16, 16)}


@pytest.mark.parametrize(
    ("old", "new", "kind", "words"),
    [
        (".do_last_o        (do_last)", ".do_last_o()", "hang", "do_last low"),
        ("round_o == LAST_BUT_ONE", "1'b0", "hang", "no word moved for 100,000 cycles"),
        ("TAG, 4'b0011,", "TAG, 4'b0010,", "crash", "gave 82000010 as a tag header: Last"),
        ("answer_i & byte_mask", "answer_i", "crash", "unused bytes"),
        ("|| tag_header_sent_q && do_ready_i", "", "crash", "without a do_last"),
        ("= sends_header ||", "= !tag_valid_i ||", "crash", "no operation"),
        ("rst_i || half_ends", "half_ends", "hang", "did not start at zero"),
        (
            "if (takes) in_message_q",
            "if (tag_turns) $finish; else if (takes) in_message_q",
            "exit",
            "$finish",
        ),
        (
            "if (takes) in_message_q",
            "if (tag_turns) $stop; else if (takes) in_message_q",
            "crash",
            "$stop",
        ),
    ],
)
def test_a_fault_says_what_went_wrong(tmp_path, cache, exam, old, new, kind, words):
    fault = outcome(edited_core(tmp_path, cache, (old, new)), exam).fault
    assert fault.kind is FaultKind(kind)
    assert words in fault.description


def test_an_answer_that_depends_on_start_values_is_a_fault(tmp_path, cache, exam):
    edit = (
        "assign sum_o        = next_rate",
        "reg never_set; assign sum_o = {never_set, 63'd0} ^ next_rate",
    )
    fault = outcome(edited_core(tmp_path, cache, edit), exam).fault
    assert "as output byte 0 when its registers did not start at zero" in fault.description


def test_an_accepted_forgery_is_reported_as_such(tmp_path, cache, exam):
    reply = outcome(
        edited_core(tmp_path, cache, ("|difference[7:0]", "|difference[7:1]")),
        exam,
    )
    assert (reply.code, reply.fault) == (0, None)


def stale_flag(cleared_when):
    """A flag that reset does not reach, and that spoils messages until it is cleared."""
    flag = f"reg stale; always @(posedge clk_i) if ({cleared_when}) stale <= 0;"
    return [
        ("sent_q, tag_ended_q;", f"sent_q, tag_ended_q; {flag}"),
        ("answer_i & byte_mask", "(answer_i ^ {stale, 31'd0}) & byte_mask"),
    ]


WEAKNESSES = {
    Stress.STALLS: [(".answer_ready_i   (do_ready)", ".answer_ready_i(1'b1)")],
    Stress.KEY_REUSE: [("key_q[key_index] <= key_i;", "key_q[key_index] <= key_i;"
                        " else if (tag_valid_o && tag_last_o) key_q[0] <= 0;")],
    Stress.SPLIT_SEGMENTS: [("final_word && ends_type_q", "final_word")],
    Stress.START_VALUES: stale_flag("do_last_o && !rst_i"),
}  # fmt: skip


@pytest.mark.parametrize("weakness", Stress)
def test_each_stress_finds_its_own_weakness_alone(tmp_path, cache, exam, weakness):
    target = edited_core(tmp_path, cache, *WEAKNESSES[weakness])
    assert [stress for stress in (None, *Stress) if outcome(target, exam, stress)] == [weakness]
    keys = {figure.key for figure in measure_core(target, [16], InputLimits())}
    assert keys == ({"new"} if weakness is Stress.KEY_REUSE else {"new", "reused"})


def test_a_wrong_operation_is_not_measured(tmp_path, cache):
    target = edited_core(tmp_path, cache, ("tag_i ^ pdi_data_i", "tag_i ^ ~pdi_data_i"))
    with pytest.raises(BuildError, match="decrypt of 16 bytes with 0 of AD ended with FAILURE"):
        measure_core(target, [16], InputLimits())


@pytest.mark.parametrize(
    ("old", "new", "error", "words"),
    [
        (
            "sent_q, tag_ended_q;",
            "sent_q, tag_ended_q",
            UnsuitableError,
            "lwc_back_end.v:3.*syntax",
        ),
        ("    output wire        sdi_ready,\n", "", BuildError, "has no output sdi_ready"),
        (
            "wire        clk,",
            "wire clk, input [31:0] rdi_data,",
            UnsuitableError,
            "how many shares",
        ),
        (
            "wire        clk,",
            "wire clk, input enable,",
            UnsuitableError,
            "input enable is part of neither",
        ),
        ("[31:0] sdi_data,", "[11:0] sdi_data,", UnsuitableError, "has 12 bits"),
    ],
)
def test_a_core_that_cannot_be_simulated(tmp_path, cache, old, new, error, words):
    with pytest.raises(error, match=words):
        edited_core(tmp_path, cache, (old, new))


@pytest.mark.parametrize("new", ["", "case (hash_i) 1'b1: do_data_o = 0; endcase\n"])
def test_a_latch_is_named_with_its_line(tmp_path, cache, new):
    design = edited_design(tmp_path, ("    do_data_o = 32'd0;\n", new))
    (latch,) = latches_of(design, cache)
    assert re.fullmatch(r"\S*do_data\S* \(lwc_back_end.v:\d+\)", latch)


def test_a_temporary_is_no_latch(tmp_path, cache, exam):
    target = edited_core(
        tmp_path,
        cache,
        ("sent_q, tag_ended_q;", "sent_q, tag_ended_q; reg [31:0] masked;"),
        (
            "do_data_o = do_data_o | answer_i & byte_mask;",
            "begin masked = answer_i & byte_mask; do_data_o = do_data_o | masked; end",
        ),
    )
    assert "%Warning-LATCH" in target.log
    assert target.latches == ()
    assert outcome(target, exam) is None


def test_the_declared_width_must_be_the_real_one(tmp_path, cache):
    files = {path.name: path.read_text() for path in bundled_sources()}
    write_core(tmp_path, files, "top = 'ascon_lwc'\n[lwc]\nports.pdi.bit_width = 8")
    with pytest.raises(BuildError, match=r"pdi_data has 32 bits, but its description says 8"):
        CoreTarget(design_in(tmp_path), Operation.AEAD, cache)


def test_clock_and_reset_may_have_other_names_and_polarity(tmp_path, cache, exam):
    files = {path.name: path.read_text() for path in bundled_sources()}
    top = files["ascon_lwc.v"].replace("clk,", "ck,").replace("(clk)", "(ck)")
    files["ascon_lwc.v"] = top.replace("rst,", "rst_n,").replace("(rst)", "(!rst_n)")
    settings = "top = 'ascon_lwc'\nclock.port = 'ck'\nreset = {pin = 'rst_n', active_high = false}"
    design = design_in(write_core(tmp_path, files, settings))
    assert outcome(CoreTarget(design, Operation.AEAD, cache), exam) is None


@pytest.mark.parametrize("weakness", list(WEAKNESSES))
def test_a_weakness_is_a_warning_of_its_own(weakness, tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/weak"
    edited_design(folder, *WEAKNESSES[weakness])
    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default")
    assert verdict.status == "warn", verdict.reason
    assert checks(verdict) == [weakness.name.lower().replace("_", "-")]


def test_start_values_that_an_empty_operation_does_not_cure_fail_the_core(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/weak"
    edited_design(folder, *stale_flag("answer_valid_i && answer_bytes_i == 4'b1110"))
    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default")
    assert verdict.status == "fail"
    assert "did not start at zero" in verdict.reason


def test_a_key_that_only_a_decryption_spoils(tmp_path):
    """Encrypting and then decrypting under each key would not show it."""
    folder = tmp_path / "crypto_aead/ascon128v12/weak"
    spoil = " else if (tag_valid_o && tag_last_o && decrypt_i) key_q[0] <= 0;"
    edited_design(folder, ("key_q[key_index] <= key_i;", f"key_q[key_index] <= key_i;{spoil}"))
    assert checks(verdict_on(folder, tmp_path, "artix7-yosys", "default")) == ["key-reuse"]


def test_a_forgery_that_passes_only_under_stalls_fails_the_core(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/weak"
    compare = "mismatch_q <= mismatch_q | differs;"
    edited_design(folder, (compare, f"{compare} else if (expects_tag_i) mismatch_q <= 0;"))
    verdict = verdict_on(folder, tmp_path, "artix7-yosys", "default")
    assert (verdict.status, checks(verdict)) == ("fail", ["forged-tag"])
    assert verdict.reason.startswith("under random stalls")


def test_the_idle_limit_owes_nothing_to_the_machine_so_its_verdict_is_cached(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/stuck"
    edited_design(folder, (".do_last_o        (do_last)", ".do_last_o()"))
    assert checks(verdict_on(folder, tmp_path, "artix7-yosys", "default")) == ["hang"]
    assert [path for path in Workspace(tmp_path).cache.glob("checked/*") if not path.suffix]
