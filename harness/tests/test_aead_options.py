"""Tags that are cut short, and nonce masking."""

import json

import pytest

from in_process import lwcbench_here
from lwcbench.base.vocabulary import Depth, Inputs, Operation
from lwcbench.checks.forgeries import tags
from lwcbench.checks.layouts import fences
from lwcbench.checks.steps import check as steps
from lwcbench.operations import APIS
from lwcbench.operations.calls import Request
from planting import changed_copy, checks, coverage, verdict_on
from support import bundled, open_target

REF = "crypto_aead/asconaead128/ref"
QUICK = ["-p", "x86-64", "--build", "gcc-O2", "--depth", "quick"]
MASKING = {
    "#define CRYPTO_KEYBYTES 16": "#ifdef LWC_AEAD\n#define CRYPTO_KEYBYTES 32\n"
    "#else\n#define CRYPTO_KEYBYTES 16\n#endif",
    "#define CRYPTO_INCREMENTAL 64": "",
    "memcpy(a->state + nonce_offset, nonce, CRYPTO_NPUBBYTES);": "for (int i = 0; i < 16; i++) "
    "a->state[nonce_offset + i] = nonce[i] ^ key[16 + i];",
}


def tag_of(length):
    return {"#define CRYPTO_ABYTES 16": f"#define CRYPTO_ABYTES {length}"}


def masking(root, changes=None):
    folder = changed_copy(root, REF, MASKING | (changes or {}))
    (folder / "aead_steps.c").unlink()
    return folder


def of_files(verdict):
    return {c["file"]: (c["ran"], c["planned"]) for c in verdict["coverage"] if "file" in c}


@pytest.mark.parametrize(
    ("name", "length", "platform"),
    [
        ("ref", 4, "x86-64"),
        ("opt64", 8, "x86-64"),
        ("opt32", 13, "x86-64"),
        ("armv7m-small", 7, "cortex-m4"),
    ],
)
def test_our_code_passes_with_a_short_tag(name, length, platform, tmp_path):
    folder = changed_copy(tmp_path, REF.replace("ref", name), tag_of(length))
    only = [tags, fences, *[steps] * (length == 8)]
    verdict = verdict_on(folder, tmp_path, platform, only=only)
    assert (verdict.status, verdict.evidence) == ("pass", ["our-ref"]), verdict.reason
    assert coverage(verdict)["kat-digest"].ran == 0
    assert coverage(verdict)["reference"].ran > 100


def test_a_short_tag_is_noted_and_must_be_the_start_of_the_whole(tmp_path):
    changes = tag_of(8) | {"ASCON_STATE_BYTES - ASCON_TAG_BYTES": "ASCON_STATE_BYTES - 8"}
    verdict = verdict_on(changed_copy(tmp_path, REF, changes), tmp_path, depth=Depth.QUICK)
    assert checks(verdict) == ["reference"]
    assert "it has a tag of 8 bytes, as the standard of its cipher allows" in verdict.notes


@pytest.mark.parametrize(("shipped", "length"), [(REF, 3), ("crypto_aead/ascon128v12/ref", 8)])
def test_a_tag_that_no_standard_allows_fails(shipped, length, tmp_path):
    folder = changed_copy(tmp_path, shipped, tag_of(length))
    assert checks(verdict_on(folder, tmp_path, depth=Depth.QUICK)) == ["kat-digest"]


def test_a_second_key_masks_the_nonce(tmp_path):
    verdict = verdict_on(masking(tmp_path), tmp_path, depth=Depth.QUICK)
    assert (verdict.status, verdict.evidence) == ("pass", ["our-ref"]), verdict.reason
    wrong = masking(tmp_path / "wrong", {"key[16 + i]": "key[16 + i % 15]"})
    assert checks(verdict_on(wrong, tmp_path, depth=Depth.QUICK)) == ["reference"]


@pytest.fixture
def acvp(tmp_path):
    """Tags of 4 and 16 bytes: right, and wrong in their last byte; and a length in odd bits."""
    key, nonce, mask, message = bytes(range(16)), bytes(range(16, 32)), b"\x55" * 16, b"message"
    inputs = Inputs(message, b"", key, nonce).masked(mask)
    with open_target(bundled(REF), "x86-64", tmp_path) as target:
        (reply,) = target.run([Request.forward(inputs, APIS[Operation.AEAD])], 10)
    body, tag = reply.output[:-16], reply.output[-16:]
    given = {"key": key, "nonce": nonce, "secondKey": mask, "ad": b"", "pt": message, "ct": body}
    tests = [
        {name: value.hex() for name, value in given.items()}
        | {"tag": (tag[: n - 1] + bytes([tag[n - 1] ^ (not valid)])).hex(), "testPassed": valid}
        for n in (4, 16)
        for valid in (True, False)
    ]
    tests.append(tests[0] | {"payloadLen": 55})
    numbered = [test | {"tcId": number} for number, test in enumerate(tests, 1)]
    path = tmp_path / "ascon.json"
    path.write_text(json.dumps({"algorithm": "Ascon", "testGroups": [{"tests": numbered}]}))
    return path


def test_a_file_is_used_as_far_as_the_shorter_tag_tells(acvp, tmp_path):
    def reason(folder):
        verdict = lwcbench_here("check", folder, *QUICK, "--kat", acvp, workspace=tmp_path).verdict
        assert verdict["status"] == "pass", verdict["reason"]
        return next(c["reason"] for c in verdict["coverage"] if "file" in c)

    in_bits = "left out are 1 with a length that is not whole bytes"
    assert reason(bundled(REF)) == reason(masking(tmp_path / "masking")) == in_bits
    assert reason(changed_copy(tmp_path, REF, tag_of(8))) == (
        f"{in_bits}, 1 with a tag that is wrong only beyond the bytes that this one has"
    )


def test_a_short_forged_tag_is_given_the_right_ending(acvp, tmp_path):
    compare = "const int result = verify_bytes(tag, c + length, CRYPTO_ABYTES);"
    folder = changed_copy(tmp_path, REF, {compare: f"tag[3] = c[length + 3]; {compare}"})
    verdict = lwcbench_here("check", folder, *QUICK, "--kat", acvp, workspace=tmp_path).verdict
    assert verdict["reason"].startswith("ascon.json, tcId 2: decrypt(clen=23, adlen=0) accepted")


def test_all_of_nists_sample_cases_run_against_our_code(shared, tmp_path):
    names = ("aead/asconaead128", "hash/asconhash256", "xof/asconxof128", "cxof/asconcxof128")
    folders = [bundled(f"crypto_{name}/opt64") for name in names]
    given = ["--kat", shared / "vectors/acvp"]
    verdicts = lwcbench_here("check", *folders, *QUICK, *given, workspace=tmp_path).records(
        "verdict"
    )
    assert {verdict["status"] for verdict in verdicts} == {"pass"}
    assert sorted(count for each in verdicts for count in of_files(each).values()) == [
        *[(60, 60)] * 3,
        (240, 240),
    ]
