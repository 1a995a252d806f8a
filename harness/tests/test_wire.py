"""What the driver sends back is untrusted, and a length is what a user has typed."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.vocabulary import Shape, parse_length, written_length
from lwcbench.operations import Function, wire
from lwcbench.operations.calls import Request

GREETING = struct.pack("<4s9I5x", b"LWC1", 16, 16, 0, 16, 0, 0, 0, 0, 0)
CALL = Request(Function.ENCRYPT, b"")


def reply(index, output):
    head = struct.pack("<4siQ13I", b"DONE", 0, len(output), index, *[0] * 9, len(output), 0, 0)
    return head + output


@given(st.lists(st.binary(max_size=40), max_size=6), st.integers(0, 600))
def test_wherever_the_replies_are_cut_the_whole_ones_are_read(outputs, cut):
    pieces = [reply(index, output) for index, output in enumerate(outputs)]
    _, replies = wire.decode(GREETING + b"".join(pieces)[:cut], [CALL] * len(outputs))
    whole = sum(len(b"".join(pieces[:count])) <= cut for count in range(1, len(pieces) + 1))
    assert [each.output for each in replies] == outputs[:whole]


@given(st.binary(max_size=200))
def test_garbage_is_no_reply(garbage):
    greeting, replies = wire.decode(GREETING + reply(0, b"c") + b"DONE" + garbage, [CALL] * 3)
    assert greeting.sizes.key == 16
    assert [each.output for each in replies] == [b"c"]


def test_a_reply_out_of_turn_is_not_taken():
    assert wire.decode(GREETING + reply(1, b""), [CALL] * 2)[1] == []


@given(st.integers(0, 1 << 20) | st.builds(Shape, st.integers(0, 4096), st.integers(0, 4096)))
def test_a_length_is_read_as_it_is_written(length):
    assert parse_length(f" {written_length(length)} ".replace("+", " + ")) == length


@pytest.mark.parametrize("text", ["", "+8", "32+", "-1", "1.5", "8+8+8", "16k", "9" * 30])
def test_anything_else_is_no_length(text):
    with pytest.raises(ValueError, match="MESSAGE\\+AD"):
        parse_length(text)
