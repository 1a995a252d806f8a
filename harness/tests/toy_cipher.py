"""The cipher of toy_core.sv and toy_hash.vhd, whose answers are plain sums."""

from pathlib import Path

from hardware_support import PATIENCE, design_in, write_core
from lwcbench.base.vocabulary import Inputs, Operation, Sizes
from lwcbench.operations import APIS, Function
from lwcbench.operations.calls import Reply, Request
from lwcbench.targets.core import CoreTarget, Stress

SIZES = Sizes(key=3, nonce=5, expansion=3, digest=3)
VERILOG = Path(__file__).with_name("toy_core.sv").read_text()
VHDL = Path(__file__).with_name("toy_hash.vhd").read_text()
KEY, NONCE = b"\x01\x02\x04", b"\x10\x20\x30\x01\x02"
MESSAGES = [bytes(range(1, length + 1)) for length in (0, 1, 2, 3, 4, 5, 16, 17, 32, 33, 100)]


def toy_core(folder, cache, operation, settings="", known=SIZES, files=None):
    """`settings` stand within [rtl]."""
    write_core(folder, files or {"toy.sv": VERILOG}, settings)
    return CoreTarget(design_in(folder, operation, known), operation, cache)


def sealing(nsec=b""):
    for message in MESSAGES:
        ad = bytes([3] * (len(message) // 2))
        tag = bytes([0x63 + sum(nsec), sum(ad), sum(message) % 256])
        sealed = bytes(byte ^ 7 for byte in nsec + message) + tag
        case = Inputs(message, ad, KEY, NONCE, nsec)
        yield Request.forward(case, APIS[Operation.AEAD]), Reply(0, len(sealed), sealed)
        yield (
            Request.backward(case, sealed, APIS[Operation.AEAD]),
            Reply(0, len(message), message, nsec),
        )
        yield (
            Request.backward(case, sealed[:-3] + bytes(3), APIS[Operation.AEAD]),
            Reply(-1, len(message)),
        )


def hashing(start=0):
    for message in MESSAGES:
        yield (
            Request(Function.HASH, message),
            Reply(0, 3, bytes([0, 0, (start + sum(message)) % 256])),
        )


def assert_answers(target, calls):
    requests, replies = map(list, zip(*calls, strict=True))
    assert target.run(requests, PATIENCE) == replies
    for stress in Stress:
        assert target.run_stressed(requests, PATIENCE, stress) == replies, stress
