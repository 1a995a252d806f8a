"""What an implementation is compared with, and what its verdict then says."""

import json
import shutil

import pytest

from lwcbench.base.vocabulary import Operation, Sizes
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import host_library
from lwcbench.inputs.vectors.catalogue import checksums_for
from lwcbench.inputs.vectors.checksums import Checksummer
from lwcbench.operations import APIS
from planting import COMPARE, ENCRYPT_ENDS, NEW_CIPHER, checks, plant, verdict_on
from support import bundled, lwcbench

KAT = "LWC_AEAD_KAT_128_128.txt"
NOVEL = "crypto_aead/novel"


def generate(folder, out, workspace):
    assert lwcbench("vectors", "generate", folder, "--out", out, workspace=workspace).status == 0
    return out / KAT


def test_checksum_inputs_are_those_of_supercop():
    checksummer = Checksummer(host_library(NATIVE / "checksum" / "checksum.c"))
    aead = APIS[Operation.AEAD], Sizes(16, 16, 0, 16)
    lengths = {
        test: [(len(i.message), len(i.ad)) for i in checksummer.inputs(test, *aead)[:3]]
        for test in ("small", "big")
    }
    assert lengths["small"] == [(53, 97), (8, 73), (115, 123)]
    assert lengths["big"] == [(1915, 1306), (832, 2817), (1040, 1104)]


def test_a_generated_kat_is_the_official_file(shared, tmp_path):
    made = generate(bundled("crypto_aead/ascon128v12/ref"), tmp_path, tmp_path)
    assert made.read_bytes() == (shared / "vectors/kat/ascon128v12" / KAT).read_bytes()


def test_generating_keeps_a_different_file_of_the_same_name(tmp_path):
    (tmp_path / KAT).write_text("mine")
    assert generate(plant(tmp_path), tmp_path, tmp_path).read_text().startswith("Count = 1\n")
    assert (tmp_path / f"{KAT}.1").read_text() == "mine"


def test_a_new_cipher_is_unverified_until_it_has_vectors(tmp_path):
    folder = plant(tmp_path, NEW_CIPHER, f"{NOVEL}/ref")
    assert verdict_on(folder, tmp_path).status == "unverified"
    generate(folder, folder.parent, tmp_path)
    (folder / "README_KAT.txt").write_text("Prose, which is left alone.")
    verdict = verdict_on(folder, tmp_path)
    assert (verdict.status, verdict.evidence) == ("pass", ["submitted"])


def test_its_own_kat_does_not_make_wrong_code_right(tmp_path):
    folder = plant(tmp_path, NEW_CIPHER)
    generate(folder, folder, tmp_path)
    assert checks(verdict_on(folder, tmp_path)) == ["kat-digest"]


def test_a_mismatch_shows_record_field_and_bytes(tmp_path):
    folder = plant(tmp_path)
    kat = generate(folder, tmp_path, tmp_path)
    kat.write_text(kat.read_text().replace("CT = E355159F", "CT = E355FF9F"))
    verdict = verdict_on(folder, tmp_path, kat_files=(kat,))
    assert checks(verdict) == ["kat-file"]
    for part in ("Count = 1", "CT differs from byte 2", "expected E355FF9F", "got E355159F"):
        assert part in verdict.reason


def test_a_kat_of_another_variant_is_named(tmp_path):
    kat = generate(bundled("crypto_aead/ascon128av12/ref"), tmp_path, tmp_path)
    verdict = verdict_on(plant(tmp_path), tmp_path, kat_files=(kat,))
    assert "that file is the KAT of ascon128av12" in verdict.reason


def test_code_of_another_variant_is_named(tmp_path):
    folder = tmp_path / "crypto_aead/ascon128v12/slip"
    shutil.copytree(bundled("crypto_aead/asconaead128/opt64"), folder)
    verdict = verdict_on(folder, tmp_path)
    assert verdict.status == "fail"
    assert "the code computes ascon128av13 = asconaead128" in verdict.reason


def test_a_bare_folder_is_recognised_by_its_answers(tmp_path):
    late_fault = {ENCRYPT_ENDS: "if (mlen == 200) c[0] ^= 1;"}
    right = verdict_on(plant(tmp_path, None, "downloads/mine"), tmp_path)
    assert (right.status, right.evidence) == ("pass", ["official", "checksum", "our-ref"])
    assert checks(verdict_on(plant(tmp_path, late_fault, "downloads/late"), tmp_path)) == [
        "reference"
    ]


@pytest.mark.parametrize(
    ("fault_in_ref", "status"), [({}, "fail"), ({COMPARE: "int result = 0;"}, "unverified")]
)
def test_a_submitted_ref_is_the_oracle_unless_it_fails(fault_in_ref, status, tmp_path):
    plant(tmp_path, NEW_CIPHER | fault_in_ref, f"{NOVEL}/ref")
    other = plant(tmp_path, {"s[39] ^= 1;": "s[39] ^= count == 99 ? 4 : 2;"}, f"{NOVEL}/opt")
    verdict = verdict_on(other, tmp_path)
    assert verdict.status == status
    assert f"{NOVEL}/ref" in verdict.reason + "".join(verdict.notes)


def test_checksums_in_the_tree_verify_and_fail(tmp_path):
    # SUPERCOP's published value for Ascon-128, here under a name that has another KAT.
    published = checksums_for(Operation.AEAD, "ascon128v12")
    folder = plant(tmp_path, None, "crypto_aead/wageae128v1/ref")
    assert checks(verdict_on(folder, tmp_path)) == ["kat-digest"]
    (folder.parent / "checksumsmall").write_text(published.small + "\n")
    assert verdict_on(folder, tmp_path).evidence == ["checksum"]
    (folder.parent / "checksumbig").write_text("0" * 64)
    assert checks(verdict_on(folder, tmp_path)) == ["checksum"]


def test_a_fault_that_the_checksum_misses_is_said_to_be_one(tmp_path):
    verdict = verdict_on(
        plant(tmp_path, {ENCRYPT_ENDS: "if (!mlen && !adlen) return 1;"}), tmp_path
    )
    assert (verdict.status, verdict.evidence) == ("fail", ["checksum"])


def test_declared_limits_make_longer_cases_not_applicable(tmp_path):
    folder = plant(tmp_path, {ENCRYPT_ENDS: "if (mlen > 100 || adlen > 40) abort();"})
    (folder / "implementation.toml").write_text("max_message_bytes = 100\nmax_ad_bytes = 40\n")
    verdict = verdict_on(folder, tmp_path)
    assert verdict.status == "pass", verdict.reason
    assert any("max_message_bytes is 100" in note for note in verdict.notes)


def wycheproof(path, **case):
    test = {"tcId": 1, "key": "00" * 16, "iv": "00" * 16, "aad": "", "msg": "", "ct": "", **case}
    group = {
        "type": "AeadTest",
        "keySize": 128,
        "ivSize": 4 * len(test["iv"]),
        "tagSize": 128,
        "tests": [test],
    }
    path.write_text(
        json.dumps({"algorithm": "ASCON128", "numberOfTests": 1, "testGroups": [group]})
    )
    return path


def test_a_record_that_must_be_rejected_is_run_as_such(tmp_path):
    counting = bytes(range(16)).hex()
    right_tag = "e355159f292911f794cb1432a0103a8a"
    file = wycheproof(
        tmp_path / "v.json", key=counting, iv=counting, tag=right_tag, result="invalid"
    )
    assert "must be rejected" in verdict_on(plant(tmp_path), tmp_path, kat_files=(file,)).reason


def test_a_file_with_nothing_applicable_is_no_pass(tmp_path):
    file = wycheproof(tmp_path / "v.json", iv="00" * 12, tag="00" * 16, result="valid")
    assert verdict_on(plant(tmp_path), tmp_path, kat_files=(file,)).status == "unverified"


@pytest.mark.parametrize(
    ("identifier", "file", "summary"),
    [
        ("crypto_aead/aes128gcmv1/opt", "cavp/gcmDecrypt128.rsp", "2625 records checked, 5250 not"),
        ("crypto_aead/asconaead128/opt64", "acvp/Ascon-AEAD128-SP800-232.json", "records checked"),
        ("crypto_hash/asconxof128/opt64", "acvp/Ascon-XOF128-SP800-232.json", "records checked"),
    ],
)
def test_published_files_of_other_formats(identifier, file, summary, shared, tmp_path):
    verdict = verdict_on(bundled(identifier), tmp_path, kat_files=(shared / "vectors" / file,))
    assert verdict.status == "pass", verdict.reason
    assert any(summary in note for note in verdict.notes)
