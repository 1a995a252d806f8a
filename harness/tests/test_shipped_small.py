"""Our code with a 16-bit int. Whole checks are slow there, so a sample answers a few cases."""

import random

import pytest

from lwcbench.base.vocabulary import Inputs
from lwcbench.operations.calls import Request
from lwcbench.results.rankings.analysis import View, analyse
from planting import coverage, verdict_on
from small_support import BUILDS, figures
from support import bundled, lwcbench, open_target

ASCON = bundled("crypto_aead/ascon128v12/avr")
ACE = bundled("crypto_aead/aceae128v1/msp430")
SHAPES = ((0, 0), (7, 17), (32, 0), (300, 131))

# Every family on one processor or the other, and each way in which the assembly is configured.
SAMPLE = {
    "crypto_aead/ascon80pqv12": {"atmega328p": ("avr", "opt64"), "msp430": ("opt32",)},
    "crypto_hash/asconhash256": {"atmega328p": ("avr",), "msp430": ("ref",)},
    "crypto_hash/acehash256v1": {"atmega328p": ("ref",), "msp430": ("msp430",)},
    "crypto_aead/spoc64sliscplight192v1": {"atmega328p": ("opt32",)},
    "crypto_aead/icepole128v2": {"msp430": ("ref",)},
    "crypto_aead/aezv5": {"msp430": ("ref",)},
    "crypto_aead/aes128gcmv1": {"atmega328p": ("ref",)},
    "crypto_aead/chacha20poly1305": {"msp430": ("opt",)},
    "crypto_hash/sha256": {"atmega328p": ("ref",)},
    "crypto_hash/blake2s": {"msp430": ("ref",)},
}


@pytest.mark.parametrize("primitive", SAMPLE)
def test_answers_as_the_reference_does_on_the_host(primitive, tmp_path):
    host = open_target(bundled(f"{primitive}/ref"), "x86-64", tmp_path)
    sizes, draw = host.sizes, random.Random(1).randbytes
    cases = [
        Inputs(*map(draw, (message, 0 if sizes.digest else ad, sizes.key, sizes.nonce, sizes.nsec)))
        for message, ad in SHAPES
    ]
    requests = [Request.forward(case, host.api) for case in cases]
    expected = [reply.output for reply in host.run(requests, 10)]
    if not sizes.digest:
        requests += [
            Request.backward(*pair, host.api) for pair in zip(cases, expected, strict=True)
        ]
        expected += [case.message for case in cases]
    for platform, names in SAMPLE[primitive].items():
        for name in names:
            target = open_target(
                bundled(f"{primitive}/{name}"), platform, tmp_path, BUILDS[platform]
            )
            assert [reply.output for reply in target.run(requests, 10)] == expected, name


def test_ascon_in_avr_assembly_is_checked_measured_and_ranked_as_software(tmp_path):
    options = ("-p", "atmega328p", "--build", "gcc-O2", "--lengths", "16,128", "--json")
    result = lwcbench("bench", ASCON, *options, workspace=tmp_path)
    assert (result.verdict["status"], result.verdict["findings"]) == ("pass", [])
    assert result.verdict["evidence"] == ["official", "checksum", "our-ref"]
    assert "constant-time" in [each["check"] for each in result.verdict["coverage"] if each["ran"]]
    records = result.records("measurement")
    sizes = ("code", "library", "static_ram", "stack", "heap")
    assert {(record["metric"], record["method"]) for record in records} == {
        ("cycles", "simulation"),
        ("instructions", "exact"),
        *((f"{size}_bytes", "exact") for size in sizes),
    }
    assert (
        max(r["value"] for r in records if r["metric"] == "cycles" and not r["ad_bytes"]) < 77_000
    )
    (category,) = analyse(list(tmp_path.glob("results/runs/*")), View(), pytest.fail).categories
    assert not category.is_hardware


def test_ace_in_msp430_assembly_passes(tmp_path):
    verdict = verdict_on(ACE, tmp_path, "msp430", "clang-O2")
    assert (verdict.status, verdict.evidence) == ("pass", ["official", "checksum", "our-ref"])
    assert coverage(verdict)["constant-time"].ran
    assert figures(open_target(ACE, "msp430", tmp_path, "clang-O2"), (128,))[128] < 240_000
