"""The ICEPOLE and AEZ cores, against their sections of docs/cores.md."""

import random

import pytest

from core_support import assert_cycles, assert_passes, each_core, lint
from hardware_support import PATIENCE, design_in, write_core
from lwcbench.base.vocabulary import Inputs, Operation
from lwcbench.base.workspace import Workspace
from lwcbench.building.rtl.verilog import preprocess
from lwcbench.operations import APIS
from lwcbench.operations.calls import Reply, Request
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget, Stress
from lwcbench.targets.core.segments import Code, Framing, Segment

# On either side of each word of a block, and of the first blocks.
ICEPOLE_LENGTHS = (0, 1, 31, 32, 33, 64, 65, 96, 97, 127, 128, 129, 256, 257, 1536)
# Every remainder with no, one and two pairs of blocks; and the limits.
AEZ_LENGTHS = (*range(113), 1023, 1536, 2047)
FAILURE = b"\xf0" + bytes(7)


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Shared, so that each simulator is built once."""
    return tmp_path_factory.mktemp("workspace")


def target_for(core, workspace):
    return CoreTarget(core.design, core.implementation.operation, Cache(Workspace(workspace).cache))


def case_for(target, message_bytes, ad_bytes):
    draw, sizes = random.Random(0).randbytes, target.sizes
    key, nonce, nsec = draw(sizes.key), draw(sizes.nonce), draw(sizes.nsec)
    return Inputs(draw(message_bytes), draw(ad_bytes), key, nonce, nsec)


def calls(target):
    """Requests around the ends of blocks, each to encrypt and to decrypt, and the usual replies."""
    cases = [case_for(target, n, n) for n in (0, 1, 15, 16, 17, 32, 48, 64, 100, 128, 256, 1008)]
    requests = [Request.forward(case, target.api) for case in cases]
    sealed = target.run(requests, PATIENCE)
    requests += [
        Request.backward(case, reply.output, APIS[Operation.AEAD])
        for case, reply in zip(cases, sealed, strict=True)
    ]
    replies = target.run(requests, PATIENCE)
    assert [reply.code for reply in replies] == [0] * len(requests)
    return requests, replies


def blocks(length, size):
    return max(1, -(-length // size))


def icepole_cycles(figure, sizes):
    message_blocks = blocks(figure.message_bytes, 128)
    cycles = 25 + 6 * (blocks(figure.ad_bytes, 128) + message_blocks)
    if figure.function == "decrypt":
        cycles += message_blocks * (figure.message_bytes > 0) + (sizes.nsec > 0)
    return cycles + (3 + sizes.key // 4) * (figure.key == "new")


def aez_cycles(figure):
    cycles = 5 * blocks(figure.ad_bytes, 16) + 16 * (figure.key == "new")
    if figure.message_bytes < 16:
        return cycles + (78 if figure.message_bytes else 35)
    pairs, rest = divmod(figure.message_bytes - 16, 32)
    ragged = min(pairs, 1) if rest == 0 else 25 if rest < 16 else 32 if rest == 16 else 47
    ad_is_whole_blocks = figure.ad_bytes > 0 and figure.ad_bytes % 16 == 0
    return cycles + 72 + 24 * pairs + ragged - ad_is_whole_blocks


@each_core("icepole")
def test_icepole_is_clean_passes_and_keeps_to_its_formula(core, workspace):
    sizes = core.design.sizes
    assert lint(core, workspace) == ""
    assert_passes(core, workspace)
    assert_cycles(core, workspace, lambda figure: icepole_cycles(figure, sizes), ICEPOLE_LENGTHS)


@each_core("icepole128v1")
def test_icepole_names_a_variant_that_it_lacks(core, workspace):
    assert "VARIANT_is_not_one_of" in lint(core, workspace, VARIANT='"icepole128v2"')


@each_core("aez")
def test_aez_is_clean_passes_and_keeps_to_its_formula(core, workspace):
    assert lint(core, workspace) == ""
    assert_passes(core, workspace)
    assert_cycles(core, workspace, aez_cycles, AEZ_LENGTHS)


@each_core("aez")
@pytest.mark.parametrize("stress", Stress)
def test_aez_refuses_long_input_and_carries_on(core, workspace, stress, monkeypatch):
    """Split, a long message is found out only when the FIFO holds most of it."""
    target = target_for(core, workspace)
    usual = Request.forward(case_for(target, 2047, 1023), target.api)
    (answer,) = target.run([usual], PATIENCE)
    assert (answer.code, answer.length) == (0, 2047 + 16)

    requests, replies = [], []
    for lengths in [(2048, 0), (0, 1024), (100, 1025), (2049, 7), (4096, 2048), (65535, 0)]:
        case = case_for(target, *lengths)
        sealed = case.message + bytes(16)
        requests += [Request.forward(case, target.api), usual]
        requests += [Request.backward(case, sealed, APIS[Operation.AEAD]), usual]
        replies += [Reply(code=-1), answer] * 2
    outputs, read = [], Framing.reply
    monkeypatch.setattr(Framing, "reply", lambda *args: outputs.append(args[2]) or read(*args))
    assert target.run_stressed(requests, PATIENCE, stress) == replies
    assert {each for each in outputs if each.endswith(FAILURE)} == {FAILURE}


class UnusualFraming(Framing):
    """Input that the checks do not try: two keys in a row, empty segments, and junk after data."""

    def secret_input(self, key):
        return super().secret_input(bytes(len(key))) + super().secret_input(key)

    def public_input(self, request, *, new_key, split):
        extra_key = self._word(Code.ACTKEY) if new_key else b""
        return extra_key + super().public_input(request, new_key=new_key, split=True)

    def _pieces(self, kind, data):
        if kind in (Segment.AD, Segment.PLAINTEXT, Segment.CIPHERTEXT):
            block = self.design.block_bytes["xt"]
            while len(data) >= block:
                yield from (b"", data[:block])
                data = data[block:]
        yield data

    def _segment(self, kind, data, flags):
        header, words = super()._segment(kind, data, flags)
        return [header, words._replace(content=data.ljust(len(words.content), b"\xff"))]


@each_core("icepole", "aez")
def test_unusual_input_changes_no_answer(core, workspace, monkeypatch):
    requests, replies = calls(target_for(core, workspace))
    monkeypatch.setattr("lwcbench.targets.core.target.Framing", UnusualFraming)
    target = target_for(core, workspace)
    for stress in Stress:
        assert target.run_stressed(requests, PATIENCE, stress) == replies, stress


# The testbench's FIFO is always ready, so this one goes in front of it.
SLOW_FIFO = """
module slow_fifo (
    input clk, rst, pdi_valid, sdi_valid, do_ready, fdo_ready, fdi_valid,
    input [63:0] pdi_data, fdi_data, input [31:0] sdi_data, output [63:0] do_data, fdo_data,
    output pdi_ready, sdi_ready, do_valid, fdo_valid, fdi_ready);
  reg [14:0] noise;
  always @(posedge clk) noise <= rst ? 15'd1 : {noise[13:0], noise[14] ^ noise[13]};
  wire writes = &noise[1:0], reads = &noise[9:7], offers, wants;
  assign fdo_valid = offers && writes, fdi_ready = wants && reads;
  aez_caesar core (.*, .fdo_valid(offers), .fdo_ready(fdo_ready && writes), .fdi_ready(wants),
                   .fdi_valid(fdi_valid && reads), .fdi_data(reads ? fdi_data : ~fdi_data));
endmodule
"""


@each_core("aez")
def test_aez_waits_for_a_slow_fifo(core, workspace, tmp_path):
    usual = target_for(core, workspace)
    requests, replies = calls(usual)
    cache = Cache(Workspace(workspace).cache)
    files = {"core.sv": preprocess(core.design, cache).text.decode() + SLOW_FIFO}
    folder = write_core(tmp_path, files, 'top = "slow_fifo"')
    slow = CoreTarget(design_in(folder, known=usual.sizes), Operation.AEAD, cache)
    assert slow.run(requests, PATIENCE) == replies
    assert slow.run_stressed(requests, PATIENCE, Stress.STALLS) == replies
