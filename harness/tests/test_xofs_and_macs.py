"""The operations beside AEAD and hash: their checks, figures, files and skeletons."""

import hashlib
import hmac
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from in_process import lwcbench_here
from lwcbench.base.vocabulary import Depth, Operation
from lwcbench.checks.answers import checksums
from lwcbench.checks.conduct import constant_time
from lwcbench.checks.forgeries import inputs, tags
from lwcbench.checks.layouts import fences, in_place, null_buffers
from lwcbench.inputs import discover
from lwcbench.system.cache import Cache
from planting import changed_copy, checks, coverage, edit, verdict_on
from support import bundled, lwcbench

XOF, CXOF = "crypto_xof/asconxof128/ref", "crypto_cxof/asconcxof128/ref"
# From jedisct1/supercop@658ea7b.
SIPHASH_SMALL = "66a29d9f5bd7ac367e71906ae361bfa149b8f3ee8e932c25ff40bc8961a036ae"
SHAKE_SMALL = "290d40bcf875d7b10276a697f9a73751084a57bbdf776d57e4911b2ac892abc7"
SHAKE_BIG = "0857ae60a1ed4b4909b8302f56dd0f795e8f011fa833bce1ef7b4b01ff773bc8"
SHAKE = """\
#include <openssl/evp.h>
#include "crypto_xof.h"
int crypto_xof(unsigned char *out, LENGTH outlen, const unsigned char *in, LENGTH inlen) {
    EVP_MD_CTX *state = EVP_MD_CTX_new();
    EVP_DigestInit(state, EVP_shake128());
    EVP_DigestUpdate(state, in, inlen);
    EVP_DigestFinalXOF(state, out, outlen);
    EVP_MD_CTX_free(state);
    return 0;
}
"""
VERIFY = "return verify_bytes(tag, h, CRYPTO_BYTES);"
SQUEEZE = "    squeeze(state, out, out_length);"
ABSORB = "    absorb(state, in, length);"


def siphash(root, changes=None):
    folder = root / "crypto_auth/siphash24/planted"
    folder.mkdir(parents=True)
    for path in (Path(__file__).parent / "fixtures/siphash.c", bundled("common/portable/bytes.h")):
        shutil.copy(path, folder)
    (folder / "api.h").write_text("#define CRYPTO_KEYBYTES 16\n#define CRYPTO_BYTES 8\n")
    (folder.parent / "checksumsmall").write_text(SIPHASH_SMALL)
    edit(folder, changes or {})
    return folder


@pytest.mark.parametrize(
    ("platform", "build"), [("x86-64", "gcc-O2"), ("cortex-m4", "gcc-O2"), ("atmega328p", "gcc-Os")]
)
def test_a_right_mac_passes(platform, build, tmp_path):
    only = None if platform == "x86-64" else [checksums, tags, fences, in_place]
    verdict = verdict_on(siphash(tmp_path), tmp_path, platform, build, only)
    assert (verdict.status, verdict.evidence) == ("pass", ["checksum"]), verdict.reason
    assert coverage(verdict)["forged-tag"].ran > 64
    assert not {"forged-length", "short-ciphertext"} & coverage(verdict).keys()


@pytest.mark.parametrize(
    ("changes", "module", "check", "words"),
    [
        ({VERIFY: "return verify_bytes(tag, h, 7);"}, tags, "forged-tag", "h changed in byte 7"),
        ({VERIFY: f"if (inlen == 77) return 0; {VERIFY}"}, tags, "forged-tag", "verify(inlen=77)"),
        ({VERIFY: f"if (inlen == 9) return -1; {VERIFY}"}, tags, "round-trip", "a valid tag"),
        ({VERIFY: "return -verify_bytes(tag, h, 8);"}, tags, "rejection-code", "with 1, not -1"),
        (
            {"load64_le(in + at)": "load64_le(in + at) << 8"},
            inputs,
            "forged-input",
            "accepted a message changed in byte",
        ),
        (
            {VERIFY: "for (int i = 0; i < 8; i++) if (tag[i] != h[i]) return -1; return 0;"},
            constant_time,
            "constant-time",
            "in crypto_auth_verify",
        ),
        ({"/* AUTH BEGINS */": "*(volatile char *)out = 0;"}, in_place, "in-place", "the input"),
        ({VERIFY: f"(void)*(volatile char *)(h + 8); {VERIFY}"}, fences, "out-of-bounds", "of h"),
    ],
)
def test_a_fault_in_a_mac_is_found(changes, module, check, words, tmp_path):
    verdict = verdict_on(siphash(tmp_path, changes), tmp_path, only=[module])
    (finding,) = (each for each in verdict.findings if each.check == check)
    assert words in finding.message


@pytest.mark.parametrize("length", ["long long", "unsigned long long"])
def test_an_xof_reproduces_supercops_checksums_with_either_type(length, tmp_path):
    folder = tmp_path / "crypto_xof/shake128/openssl"
    folder.mkdir(parents=True)
    (folder / "api.h").touch()
    (folder / "xof.c").write_text(SHAKE.replace("LENGTH", length))
    (folder.parent / "checksumsmall").write_text(SHAKE_SMALL)
    (folder.parent / "checksumbig").write_text(SHAKE_BIG)
    verdict = verdict_on(folder, tmp_path, only=[checksums])
    assert verdict.status == "pass", verdict.reason
    assert any("checksumsmall and checksumbig" in note for note in verdict.notes)


@pytest.mark.parametrize(
    ("change", "start"),
    [
        (f"state[9] ^= (uint8_t)out_length; {ABSORB}", "xof(outlen=1, inlen=32) is not the start"),
        (f"state[9] ^= out_length == 1500; {ABSORB}", "xof(outlen=1500, inlen=32) is not the"),
    ],
)
def test_a_shorter_output_must_start_a_longer_one_even_with_no_reference(change, start, tmp_path):
    folder = changed_copy(tmp_path, XOF, {ABSORB: change}, "crypto_xof/new/ref")
    verdict = verdict_on(folder, tmp_path, only=[])
    assert checks(verdict) == ["output-prefix"]
    assert verdict.reason.startswith(start), verdict.reason


@pytest.mark.parametrize(
    ("shipped", "changes", "module", "check", "words"),
    [
        (XOF, {SQUEEZE: "squeeze(state, out, (uint16_t)out_length);"}, None, "reference", "65536"),
        (
            XOF,
            {SQUEEZE: "squeeze(state, out, (out_length + 7) / 8 * 8);"},
            fences,
            "out-of-bounds",
            "wrote past the end of out",
        ),
        (
            XOF,
            {SQUEEZE: f"{SQUEEZE} (void)*(volatile char *)out;"},
            null_buffers,
            "null-buffer",
            "xof(outlen=0,",
        ),
        (CXOF, {"^ 8 * length)": "^ (uint8_t)(8 * length))"}, None, "kat-digest", "cslen=32"),
        (CXOF, {"^ 8 * length)": "^ 8 * (uint8_t)length)"}, None, "reference", "cslen=256"),
    ],
)
def test_a_fault_in_an_xof_is_found(shipped, changes, module, check, words, tmp_path):
    folder = changed_copy(tmp_path, shipped, changes)
    verdict = verdict_on(folder, tmp_path, only=[module] if module else [])
    assert checks(verdict) == [check]
    assert words in verdict.reason


def test_they_are_measured_and_ranked_each_among_its_kind(tmp_path):
    folders = [siphash(tmp_path), bundled("crypto_xof/asconxof128/opt32")]
    folders.append(bundled("crypto_cxof/asconcxof128/opt32"))
    options = ["-p", "x86-64", "-p", "cortex-m4", "--build", "gcc-O2", "--depth", "quick"]
    run = lwcbench_here("bench", *folders, *options, "--lengths", "32,256,1024", workspace=tmp_path)
    cycles = {
        (r["implementation"].split("/")[0], r["platform"], r["function"], r["message_bytes"]): r
        for r in run.records("measurement")
        if r["metric"] == "cycles" and not r["ad_bytes"]
    }
    assert {key[:3] for key in cycles} == {
        (f"crypto_{operation}", platform, function)
        for operation, others in (
            ("xof", "squeeze"),
            ("cxof", "squeeze"),
            ("auth", "verify reject"),
        )
        for platform in ("x86-64", "cortex-m4")
        for function in (operation, *others.split())
    }

    def on_m4(function, length):
        return cycles["crypto_xof", "cortex-m4", function, length]["value"]

    # The same call; and then each further word costs a permutation, in or out.
    assert on_m4("xof", 32) == on_m4("squeeze", 32)
    assert on_m4("squeeze", 1024) == pytest.approx(on_m4("xof", 1024), rel=0.05)

    ranks = lwcbench_here("report", "latest", workspace=tmp_path).records("rank")
    assert {(r["implementation"].split("/")[0], r.get("function")) for r in ranks} >= {
        ("crypto_xof", "xof"),
        ("crypto_xof", "squeeze"),
        ("crypto_cxof", "cxof"),
        ("crypto_auth", "auth"),
    }
    asked = ["rank", "latest", "-p", "cortex-m4", "--operation", "auth"]
    (rank,) = lwcbench_here(*asked, workspace=tmp_path).records("rank")
    assert rank["implementation"] == "crypto_auth/siphash24/planted"


@pytest.mark.parametrize("shipped", [XOF, CXOF])
def test_the_generated_kat_is_the_published_one(shipped, shared, tmp_path):
    lwcbench("vectors", "generate", bundled(shipped), "--out", tmp_path, workspace=tmp_path)
    (published,) = (shared / "vectors/kat" / shipped.split("/")[1]).glob("*.txt")
    (made,) = tmp_path.glob("*.txt")
    assert made.read_bytes() == published.read_bytes()


@pytest.mark.parametrize("shipped", [XOF, CXOF])
def test_an_export_builds_and_its_example_runs(shipped, tmp_path):
    folder = changed_copy(tmp_path, shipped.replace("ref", "opt64"))
    script = "cc -std=c99 -Wall -Wextra -Werror -fsanitize=address,undefined *.c && ./a.out"
    done = subprocess.run(script, shell=True, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.strip())) == (0, 64), done.stderr


@pytest.mark.parametrize("operation", [Operation.XOF, Operation.CXOF, Operation.AUTH])
def test_a_skeleton_builds_fails_and_is_known_for_what_it_is(operation, tmp_path):
    lwcbench_here("new", f"{operation}/fresh/ref", workspace=tmp_path)
    folder = tmp_path / "implementations" / operation / "fresh/ref"
    assert checks(verdict_on(folder, tmp_path, depth=Depth.QUICK)) == ["return-value"]
    (bare,) = discover([folder.rename(tmp_path / "bare")], Cache(tmp_path)).implementations
    assert bare.operation is operation


def test_there_is_no_core_of_a_mac(tmp_path):
    result = lwcbench("new", "crypto_auth/fresh/rtl", "--core", workspace=tmp_path)
    assert result.status == 2
    assert "the hardware interfaces have no crypto_auth" in result.stderr


def python_adapter(root, identifier, bodies):
    (root / "library").mkdir()
    (root / "library/empty.py").touch()
    lwcbench_here("new", identifier, "--wrap", root / "library", "--out", root, workspace=root)
    adapter = root / identifier / "adapter.py"
    text = adapter.read_text().replace("import json", "import hashlib, hmac, json")
    for body in bodies:
        text = text.replace("raise NotImplementedError", f"return {body}", 1)
    adapter.write_text(text)
    return adapter.parent


def test_a_command_may_be_an_xof(tmp_path):
    body = "hashlib.shake_128(message).digest(length)"
    folder = python_adapter(tmp_path, "crypto_xof/shake128/python", [body])
    (folder.parent / "checksumsmall").write_text(SHAKE_SMALL)
    verdict = verdict_on(folder, tmp_path, depth=Depth.QUICK)
    assert verdict.status == "pass", verdict.reason


KEY = bytes(range(16))
TAG = hmac.digest(KEY, b"abc", hashlib.sha256).hex()
WRONG = TAG[:-1] + "01"[TAG[-1] == "0"]
MAC_FILES = {
    "nist.txt": f"Count = 1\nKey = {KEY.hex()}\nMsg = 616263\nTag = {TAG}\n",
    "cavp.rsp": "[L=32]\n"
    + "".join(
        f"Count = {n}\nKlen = 16\nTlen = 32\nKey = {KEY.hex()}\nMsg = 616263\nMac = {tag}\n"
        f"Result = {result}\n\n"
        for n, (tag, result) in enumerate([(TAG, "P"), (WRONG, "F (2 - MAC changed)")])
    ),
    "acvp.json": json.dumps(
        {
            "testGroups": [
                {
                    "macLen": 256,
                    "tests": [{"tcId": 1, "key": KEY.hex(), "msg": "616263", "mac": TAG}],
                },
                {
                    "macLen": 32,
                    "tests": [{"tcId": 2, "key": KEY.hex(), "msg": "", "mac": "00" * 4}],
                },
            ]
        }
    ),
    "wycheproof.json": json.dumps(
        {
            "tests": [
                {"tcId": n, "key": KEY.hex(), "msg": "616263", "tag": tag, "result": result}
                for n, (tag, result) in enumerate([(TAG, "valid"), (WRONG, "invalid")])
            ]
        }
    ),
}


def test_a_command_may_be_a_mac_and_every_format_has_files_of_one(tmp_path):
    bodies = ['hmac.digest(key, message, "sha256")', "hmac.compare_digest(auth(key, message), tag)"]
    folder = python_adapter(tmp_path, "crypto_auth/hmac/python", bodies)
    for name, text in MAC_FILES.items():
        (tmp_path / name).write_text(text)
    given = [word for name in MAC_FILES for word in ("--kat", tmp_path / name)]
    verdict = lwcbench_here(
        "check", folder, "-p", "x86-64", "--depth", "quick", *given, workspace=tmp_path
    ).verdict
    assert verdict["status"] == "pass", verdict["reason"]
    assert {c["file"]: (c["ran"], c.get("reason")) for c in verdict["coverage"] if "file" in c} == {
        "nist.txt": (1, None),
        "cavp.rsp": (2, None),
        "acvp.json": (1, "left out are 1 with a tag of another length"),
        "wycheproof.json": (2, None),
    }


def test_a_manifest_of_the_first_release_still_has_all_that_a_hash_needs(tmp_path):
    folder = tmp_path / "crypto_hash/asconhash256/mine"
    shutil.copytree(bundled("crypto_hash/asconhash256/ref"), folder)
    (folder / "api.h").write_text("#define CRYPTO_BYTES 32\n")
    names = [
        "portable/bytes.h",
        "ascon/generation.h",
        "ascon/permutation_ref.h",
        "ascon/hash_ref.c",
    ]
    (folder / "implementation.toml").write_text(f"common = {json.dumps(names)}\n")
    assert verdict_on(folder, tmp_path, depth=Depth.QUICK).status == "pass"
