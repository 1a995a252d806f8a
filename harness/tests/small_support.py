"""Hashes of a few lines, for the tests of the 8- and 16-bit platforms and of single checks."""

import pytest

from lwcbench.base.vocabulary import InputLimits
from lwcbench.measure.emulated import measure_cycles
from lwcbench.operations import Function
from lwcbench.operations.calls import Request
from lwcbench.targets.observers.leaks import SecretCalls
from support import open_target

BUILDS = {"atmega328p": "gcc-Os", "msp430": "clang-Os"}
on_both = pytest.mark.parametrize("platform", BUILDS)


def hash_folder(root, files, digest_bytes=4):
    folder = root / "crypto_hash/toy/mine"
    folder.mkdir(parents=True)
    for name, text in {"api.h": f"#define CRYPTO_BYTES {digest_bytes}\n", **files}.items():
        (folder / name).write_text(text)
    return folder


def hash_target(root, platform, files, digest_bytes=4):
    return open_target(
        hash_folder(root, files, digest_bytes), platform, root, BUILDS.get(platform, "gcc-O2")
    )


def c_hash(body, before=""):
    head = "int crypto_hash(unsigned char *out, const unsigned char *in, unsigned long long n)"
    return {"hash.c": f"#include <stdint.h>\n{before}\n{head} {{ {body}; return 0; }}\n"}


def assembly_hash(*lines):
    return {"hash.S": "\n".join([".text", ".global crypto_hash", "crypto_hash:", *lines, ""])}


def hashing(data, **layout):
    return Request(Function.HASH, data, **layout)


def leaks_between(target, *groups):
    """Each group is calls that differ only in their secrets."""
    shapes = [SecretCalls(list(calls), [], [], [], is_typical=True) for calls in groups]
    return target.find_leaks(shapes, 10, lambda request: request)


def figures(target, lengths, metric="cycles"):
    """By length, of encryption or hashing without AD."""
    measured = measure_cycles(target, lengths, InputLimits(max_ad_bytes=0))
    return {
        figure.message_bytes: figure.value
        for figure in measured.figures
        if figure.metric == metric and figure.function in ("encrypt", "hash")
    }
