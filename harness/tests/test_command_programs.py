"""A program in any language is checked through lines of JSON."""

import json
import re
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.vocabulary import Depth
from lwcbench.operations import Function
from lwcbench.operations.calls import Request
from lwcbench.targets.command import read_replies
from planting import API, checks, coverage, verdict_on
from support import REPOSITORY, lwcbench

TOY = """
import hashlib, json, os, sys
calls = 0
for line in sys.stdin:
    request = json.loads(line)
    key, nonce, ad = (bytes.fromhex(request[name]) for name in ("key", "nonce", "ad"))
    def mask(data):
        stream = hashlib.shake_128(key + nonce).digest(len(data))
        return bytes(a ^ b for a, b in zip(data, stream))
    def tag(body):
        return hashlib.sha3_256(repr((key, nonce, ad, body)).encode()).digest()[:16]
    if request["function"] == "encrypt":
        body = mask(bytes.fromhex(request["message"]))
        answer = {"ciphertext": (body + tag(body)).hex()}
    else:
        whole = bytes.fromhex(request["ciphertext"])
        body = whole[:-16]
        is_right = whole[-16:] == tag(body)
        answer = {"message": mask(body).hex()} if is_right else {"rejected": True}
    print(json.dumps(answer))
"""
ANSWERING = "print(json.dumps(answer))"
PYTHON = f"command = {json.dumps([sys.executable, '-S', 'toy.py'])}"


def toy(root, changes=None, manifest=PYTHON, name="ref"):
    (folder := root / "crypto_aead/toy" / name).mkdir(parents=True)
    code = TOY
    for old, new in (changes or {}).items():
        assert old in code
        code = code.replace(old, new)
    for file, text in {"toy.py": code, "api.h": API, "implementation.toml": manifest}.items():
        (folder / file).write_text(text)
    return folder


def test_the_example_of_the_manual_passes_in_one_job_without_figures(tmp_path):
    page = (REPOSITORY / "docs/libraries.md").read_text()
    (folder := tmp_path / "crypto_hash/sha256/python").mkdir(parents=True)
    (folder / "adapter.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    (folder / "api.h").write_text("#define CRYPTO_BYTES 32 /* SHA-256 */\r\n")
    (folder / "implementation.toml").write_text('command = "python3 adapter.py"')
    result = lwcbench("run", folder, "-p", "x86-64", "--json", workspace=tmp_path)
    assert (result.status, result.verdict["status"]) == (0, "pass"), result.verdict["reason"]
    assert result.records("measurement") == []
    assert verdict_on(folder, tmp_path, "cortex-m4").reason.endswith("runs only on the host")


def test_a_command_is_a_reference_for_others_and_says_what_was_not_checked(tmp_path):
    toy(tmp_path)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/toy.py").write_text(f"#!/usr/bin/env python3\n{TOY}")
    manifest = 'command = ["../../../lib/toy.py"]\nsources = ["../../../lib/*"]'
    verdict = verdict_on(toy(tmp_path, manifest=manifest, name="other"), tmp_path)
    assert (verdict.status, verdict.evidence) == ("pass", ["submitted"]), verdict.reason
    ran = {name: entry.ran > 0 for name, entry in coverage(verdict).items()}
    assert (ran["forged-tag"], ran["hidden-state"], ran["constant-time"]) == (True, True, False)


def test_new_wraps_a_python_library(tmp_path):
    (tmp_path / "lib/hashes").mkdir(parents=True)
    (tmp_path / "lib/hashes/__init__.py").write_text("from hashlib import sha256")
    lwcbench("new", "crypto_hash/sha256/py", "--wrap", tmp_path / "lib", workspace=tmp_path)
    adapter = tmp_path / "lib/crypto_hash/sha256/py/adapter.py"
    calling = "import hashes; return hashes.sha256(message).digest()"
    adapter.write_text(adapter.read_text().replace("raise NotImplementedError", calling))
    assert verdict_on(adapter.parent, tmp_path, depth=Depth.QUICK).status == "pass"


FAULTS = {
    "a tag half compared": (
        "forged-tag",
        {"whole[-16:] == tag(body)": "whole[-16:-8] == tag(body)[:8]"},
    ),
    "no tag at all": ("forged-length", {"is_right = ": "is_right = not whole or "}),
    "an assertion": ("short-ciphertext", {"body = whole[:-16]": "body = whole[:-16]; whole[15]"}),
    "an exception": ("exit", {ANSWERING: f"assert len(ad) != 9; {ANSWERING}"}),
    "a signal": ("crash", {ANSWERING: "os.abort()"}),
    "a hang": ("hang", {ANSWERING: "import time; time.sleep(99)"}),
    "garbage": ("crash", {ANSWERING: "print(answer)"}),
    "an answer twice": ("crash", {ANSWERING: f"{ANSWERING}; {ANSWERING}"}),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_finding(name, tmp_path):
    check, changes = FAULTS[name]
    verdict = verdict_on(toy(tmp_path, changes), tmp_path, depth=Depth.QUICK, timeout=1)
    assert check in checks(verdict), verdict.reason


def test_hidden_state_is_found(tmp_path):
    changes = {
        "calls = 0": "refused = False",
        "(body + tag(body)).hex()": "(body + tag(body + bytes(refused))).hex()",
        ANSWERING: f'refused = "rejected" in answer; {ANSWERING}',
    }
    assert "hidden-state" in checks(verdict_on(toy(tmp_path, changes), tmp_path))


@pytest.mark.parametrize(
    ("manifest", "status", "words"),
    [
        ('command = ["no-such-language"]', "skipped", "no-such-language is missing"),
        ('command = ["./gone.sh"]', "fail", "./gone.sh is not in its folder"),
        ("command = []", "fail", "give a program and its arguments"),
    ],
)
def test_a_command_that_cannot_start(manifest, status, words, tmp_path):
    verdict = verdict_on(toy(tmp_path, manifest=manifest), tmp_path)
    assert (verdict.status, words in verdict.reason) == (status, True), verdict.reason


VALUES = st.none() | st.booleans() | st.integers() | st.text("0af g") | st.lists(st.integers())
OBJECTS = st.dictionaries(st.sampled_from(["message", "rejected", "digest"]), VALUES)


@given(st.binary() | (OBJECTS | VALUES).map(lambda value: json.dumps(value).encode()))
def test_only_a_clear_answer_counts_as_one(line):
    (reply,) = read_replies([line], [Request(Function.DECRYPT)], 0)
    if not reply.fault:
        fields = json.loads(line)
        assert ("message" in fields, bool(fields.get("rejected"))) == (
            not reply.code,
            bool(reply.code),
        )
