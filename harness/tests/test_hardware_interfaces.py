"""Both hardware APIs at their several widths, on a toy cipher whose answers are plain sums."""

import pytest

from hardware_support import PATIENCE, design_in, write_core
from lwcbench.base.errors import BuildError, UnsuitableError
from lwcbench.base.vocabulary import InputLimits, Operation, Sizes
from lwcbench.checks.answers import random_inputs
from lwcbench.checks.conduct import core_protocol
from lwcbench.measure.core_cycles import measure_core
from lwcbench.operations import Function
from lwcbench.operations.calls import Reply, Request
from lwcbench.system.cache import Cache
from lwcbench.targets.core import CoreTarget, Stress
from lwcbench.targets.core.blocks import block_bytes
from lwcbench.targets.core.ports import read_ports
from planting import examined
from toy_cipher import KEY, NONCE, VERILOG, assert_answers, hashing, sealing, toy_core


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return Cache(tmp_path_factory.mktemp("cache"))


@pytest.mark.parametrize("width", [8, 16, 32])
def test_every_lwc_width_encrypts_decrypts_and_hashes(tmp_path, cache, width):
    settings = f"parameters.W = {width}"
    assert_answers(toy_core(tmp_path, cache, Operation.AEAD, settings), sealing())
    target = toy_core(tmp_path, cache, Operation.HASH, settings)
    assert_answers(target, hashing())
    # A word a cycle: instruction, header and message in, then header, digest and status out.
    (figure,) = measure_core(target, [16], InputLimits())
    words = 1 + (4 + 16 + 4) * 8 // width + -(-24 // width) + 1
    assert (figure.function, figure.key, figure.value) == ("hash", None, words)


@pytest.mark.parametrize(("width", "key_width"), [(8, 16), (256, 64)])
def test_a_caesar_core_with_a_secret_message_number(tmp_path, cache, width, key_width):
    settings = f"defines.CAESAR = 1\nparameters = {{ W = {width}, SW = {key_width} }}"
    sizes = Sizes(key=3, nonce=5, nsec=2, expansion=5)
    target = toy_core(tmp_path, cache, Operation.AEAD, settings, sizes)
    assert_answers(target, sealing(nsec=b"\x05\x06"))
    assert len(measure_core(target, [16], InputLimits())) == 12


def test_a_two_pass_core_gets_its_fifo_and_may_refuse_long_input(tmp_path, cache):
    settings = "defines = { CAESAR = 1, TWO_PASS = 1 }\n"
    settings += "parameters = { W = 64, SW = 32, LONGEST = 100 }"
    undeclared = toy_core(tmp_path, cache, Operation.AEAD, settings)
    assert_answers(undeclared, sealing())
    assert undeclared.capacity == 2047

    file = tmp_path / "design.toml"
    file.write_text("max_message_bytes = 100\n" + file.read_text())
    declared = CoreTarget(design_in(tmp_path, known=undeclared.sizes), Operation.AEAD, cache)
    too_long = Request(Function.ENCRYPT, bytes(101), key=KEY, nonce=NONCE)
    usual, answer = next(sealing())
    assert declared.run([too_long, usual], PATIENCE) == [Reply(-1), answer]


@pytest.mark.parametrize(
    "edit",
    [
        ("assign pdi_ready = ready;", "assign pdi_ready = ready || sending;"),
        ("sdi_ready <= key_left > 0;", "sdi_ready <= key_left > 0 || busy;"),
    ],
)
def test_a_core_that_swallows_the_next_operations_words_is_found_under_stalls(
    tmp_path, cache, edit
):
    target = toy_core(tmp_path, cache, Operation.AEAD, files={"toy.sv": VERILOG.replace(*edit)})
    requests, replies = map(list, zip(*sealing(), strict=True))
    assert target.run(requests, PATIENCE) == replies
    assert target.run_stressed(requests, PATIENCE, Stress.STALLS) != replies


@pytest.fixture(scope="module")
def odd_blocks(tmp_path_factory, cache):
    return toy_core(tmp_path_factory.mktemp("toy"), cache, Operation.HASH, "parameters.BLOCK = 24")


def test_segments_are_cut_at_the_blocks_that_its_cycles_show(odd_blocks):
    requests, replies = map(list, zip(*hashing(), strict=True))
    assert odd_blocks.run_stressed(requests, PATIENCE, Stress.SPLIT_SEGMENTS) != replies
    assert block_bytes(odd_blocks) == {"hm": 24}
    assert examined(odd_blocks, random_inputs, core_protocol).findings == []


def test_long_messages_get_a_length_that_is_whole_blocks_below_the_longest(odd_blocks):
    figures = measure_core(odd_blocks, [1024, 1536], InputLimits())
    cycles = {figure.message_bytes: figure.value for figure in figures}
    assert set(cycles) == {1024, 1152, 1536}
    assert (cycles[1536] - cycles[1152]) * 24 == (1536 - 1152) * 7  # six words and a pause


def model_header(**changes):
    """Of an LWC core. A width below 0 stands for an output, and 0 for no such port."""
    ports = {"clk": 1, "rst": 1, "pdi_data": 32, "pdi_valid": 1, "pdi_ready": -1, "sdi_data": 32}
    ports |= {"sdi_valid": 1, "sdi_ready": -1, "do_data": -32, "do_valid": -1, "do_ready": 1}
    return "".join(
        f"VL_{'IN' if bits > 0 else 'OUT'}(&{name},{abs(bits) - 1},0);\n"
        for name, bits in (ports | changes).items()
        if bits
    )


FIFO = {"fdi_valid": 1, "fdi_ready": -1, "fdo_valid": -1, "fdo_ready": 1}


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"rst": 0}, BuildError, "has no input rst"),
        ({"do_last": 1}, BuildError, "has no output do_last"),
        ({"fdi_data": 32}, BuildError, "has no input fdi_valid"),
        ({"do_data": -64}, BuildError, "do_data has 64 bits, but pdi_data has 32"),
        (FIFO | {"fdi_data": 8, "fdo_data": -9}, BuildError, "fdo_data has 9 bits"),
        (FIFO | {"fdi_data": 512, "fdo_data": -512}, UnsuitableError, "the limit is 256"),
        ({"pdi_data": 512}, UnsuitableError, "pdi_data has 512 bits"),
        ({"rdi_data": 32}, UnsuitableError, "how many shares"),
    ],
)
def test_ports_that_fit_neither_api(tmp_path, changes, error, words):
    design = design_in(write_core(tmp_path, {"core.v": "module lwc; endmodule"}))
    with pytest.raises(error, match=words):
        read_ports(design, model_header(**changes))
