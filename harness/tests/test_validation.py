"""`validate` holds a package to NIST's rules, and writes what can be sent to its submitter."""

import hashlib
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.vocabulary import Operation
from lwcbench.base.workspace import Workspace
from lwcbench.results.validation import without_paths
from lwcbench.run.export import generate_kat
from lwcbench.run.stages.references import shipped_reference
from planting import DUPLEX_BEGINS, ENCRYPT_BEGINS, plant
from support import lwcbench

KAT = "LWC_AEAD_KAT_128_128.txt"
ONE_BUILD = ("-p", "x86-64", "--build", "gcc-O2")


@pytest.fixture(scope="module")
def kat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kat")
    ours = shipped_reference(Operation.AEAD, "ascon128v12")
    return generate_kat(ours, Workspace(folder), folder, 10)[0].read_text()


def variant(root, name, kat, implementation="ref", changes=None):
    folder = plant(root / "Implementations", changes, f"crypto_aead/{name}/{implementation}")
    if kat:
        (folder.parent / KAT).write_text(kat)
    return folder


def validated(package, tmp_path, *options):
    out = tmp_path / "answer"
    result = lwcbench("validate", package, "--out", out, *ONE_BUILD, *options, workspace=tmp_path)
    assert out.exists(), result.stderr
    return result, {path.suffix: path.read_text() for path in out.glob("*")}


def failures(xml):
    tests = ElementTree.fromstring(xml).iter("testcase")
    return {test.get("name"): test[0].get("message") for test in tests if test.findall("failure")}


def test_a_whole_package_is_accepted_and_its_answer_stands_alone(kat, tmp_path):
    shared = {DUPLEX_BEGINS: f"static volatile int calls; calls++; {DUPLEX_BEGINS}"}
    (variant(tmp_path / "sent", "minev1", kat, changes=shared) / KAT).write_text(kat)
    archive = Path(shutil.make_archive(tmp_path / "<b>mine", "zip", tmp_path / "sent"))
    result, files = validated(archive, tmp_path)
    assert (result.status, failures(files[".xml"])) == (0, {})
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    for text in (files[".md"], files[".html"]):
        for words in (digest, "The package is complete.", "warn: shared-state", "Key = "):
            assert words in text
        assert "reachable branches ran" in text
        assert "--only crypto_aead/minev1/ref -p x86-64 --build gcc-O2 --replay" in text
    assert not any(str(tmp_path) in text for text in files.values())
    assert not any(mark in files[".html"] for mark in ("<b>", "href=", "src="))


def test_every_lack_is_listed(kat, tmp_path):
    root = tmp_path / "sent"
    records = kat.split("\n\n")
    variant(root, "noref", kat, "opt")
    variant(root, "nokat", "")
    variant(root, "short", "\n\n".join(records[:1088]))
    variant(root, "repeats", "\n\n".join(records[:1] * 1089))
    variant(root, "cut", kat[:-30])
    variant(root, "wrong", kat.replace("CT = E355159F", "CT = E355FF9F"))
    variant(root, "broken", kat, changes={ENCRYPT_BEGINS: "not C"})
    variant(root, "crashes", kat, changes={ENCRYPT_BEGINS: "if (mlen == 9) abort();"})
    variant(root, "sizes", kat, changes={"CRYPTO_KEYBYTES 16": "CRYPTO_KEYBYTES 20"})
    (variant(root, "noapi", kat) / "api.h").unlink()
    shutil.rmtree(variant(root, "nocode", kat))
    result, files = validated(root, tmp_path, "--depth", "quick")
    found = {k.removeprefix("crypto_aead/"): v for k, v in failures(files[".xml"]).items()}
    expected = {
        "noref ref": "it has no ref, only opt",
        "nocode ref": "it has no code",
        "noapi api.h": "its ref has no api.h",
        "nokat complete KAT": "it has no KAT file",
        "short complete KAT": "only 1,088 of the 1,089 records",
        "repeats complete KAT": "only 1 of the 1,089 records",
        "cut complete KAT": "is it cut off?",
        "wrong KAT reproduced": f"its ref does not: {KAT}, Count = 1 ",
        "broken KAT reproduced": "could not be tried",
        "crashes KAT reproduced": "could not be tried",
        "sizes KAT reproduced": "only 0 of the 1,089 records",
    }
    assert {name for name in found if "gcc-O2" not in name} == set(expected)
    for name, words in expected.items():
        assert words in found[name]
    assert result.status == 1
    assert "crypto_aead/cut/ref" in result.stdout  # its code is checked all the same
    assert not any(str(tmp_path) in text for text in files.values())
    listing = "find * -type f | LC_ALL=C sort | xargs sha256sum | sha256sum"
    digest = subprocess.check_output(listing, shell=True, cwd=root, text=True).split()[0]
    assert digest in files[".md"]


def test_a_package_without_code_gets_an_answer_too(tmp_path):
    (tmp_path / "sent/Documents").mkdir(parents=True)
    result, files = validated(tmp_path / "sent", tmp_path)
    assert (result.status, list(failures(files[".xml"]))) == (1, ["the package layout"])


def test_check_writes_junit(tmp_path):
    plant(tmp_path / "code")
    plant(tmp_path / "code", {ENCRYPT_BEGINS: "not C"}, "crypto_aead/ascon128v12/broken")
    options = (*ONE_BUILD, "--depth", "quick", "--junit", tmp_path / "new/junit.xml")
    assert lwcbench("check", tmp_path / "code", *options, workspace=tmp_path).status == 1
    xml = (tmp_path / "new/junit.xml").read_text()
    assert list(failures(xml)) == ["crypto_aead/ascon128v12/broken gcc-O2"]
    assert ElementTree.fromstring(xml).get("tests") == "2"


@given(
    st.lists(st.text("ab_.-1", min_size=1), min_size=1), st.sampled_from(["in ", "'", "(", "-I"])
)
def test_no_folder_of_this_machine_is_left(folders, before):
    text = f"{before}/{'/'.join(folders)}/x.h:3 and/or ../own/y.c, /my home/sent/crypto_aead/z.c"
    cleaned = without_paths(text, ["/my home/sent"])
    assert cleaned == f"{before.removeprefix('-I')}x.h:3 and/or ../own/y.c, crypto_aead/z.c"
