"""Vector files as they come: in halves, flat, by the folder, and for several ciphers at once."""

import hashlib
import json

import pytest

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Depth, Sizes
from lwcbench.base.workspace import Workspace
from lwcbench.inputs.vectors.files import Taker, gather
from lwcbench.run import Selection, Stages, make_plan
from planting import coverage, plant, verdict_on
from support import bundled, lwcbench

MESSAGES = [b"", b"abc", bytes(70)]
SHA, BLAKE = bundled("crypto_hash/sha256/ref"), bundled("crypto_hash/blake2s/ref")
ZEROS = {"key": "00" * 16, "iv": "00" * 16, "aad": "", "msg": "", "ct": "", "tag": "00" * 16}


def saved(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1))
    return path


def halves(folder, function, names=("prompt.json", "expectedResults.json")):
    prompt = [{"tcId": n, "msg": m.hex(), "len": 8 * len(m)} for n, m in enumerate(MESSAGES)]
    answers = [
        {"tcId": n, "md": hashlib.new(function, m).hexdigest()} for n, m in enumerate(MESSAGES)
    ]
    head = {"vsId": 42, "algorithm": function}
    return [
        saved(folder / name, head | {"testGroups": [{"tgId": 1, "tests": tests}]})
        for name, tests in zip(names, (prompt, answers[::-1]), strict=True)
    ]


def flat(path, function):
    tests = [
        {"tcId": n, "msg": m.hex(), "digest": hashlib.new(function, m).hexdigest(), "valid": True}
        for n, m in enumerate(MESSAGES)
    ]
    return saved(path, {"tests": tests})


def digests(file):
    return [vector.output for vector in file.applicable(Taker(Sizes(digest=32)))]


def planned(paths, files, tmp_path):
    selection = Selection(tuple(paths), ("x86-64",), ("gcc-O2",), kat_files=tuple(files))
    plan = make_plan(Workspace(tmp_path), selection, Stages(measure=False))
    given = {
        file.path.name: file.ciphers and {name for _, name in file.ciphers}
        for file in plan.options.given_files
    }
    return given, [path.name for path in plan.unused_vectors]


def test_halves_find_each_other(tmp_path):
    sha, blake = (halves(tmp_path, f, (f"{f}.req", f"{f}.ans")) for f in ("sha256", "blake2s"))
    prompt, answers = halves(tmp_path / "set", "sha256")
    expected = {f: [hashlib.new(f, m).digest() for m in MESSAGES] for f in ("sha256", "blake2s")}
    for paths in ([prompt, answers], [answers], [prompt], [prompt.parent], [prompt, prompt.parent]):
        assert list(map(digests, gather(paths))) == [expected["sha256"]]
    mixed = gather([blake[1], sha[0], sha[1], blake[0]])
    assert list(map(digests, mixed)) == list(expected.values())


def test_damage_in_a_half_is_blamed_on_that_half(tmp_path):
    prompt, answers = halves(tmp_path, "sha256")
    whole = answers.read_text()
    answers.write_text(whole.replace('"md": "e3', '"md": "g3'))
    with pytest.raises(UserError, match=r"expectedResults.json, line 18: .* not a hex digit"):
        gather([prompt])
    answers.write_text(whole.replace('"tcId": 1', '"tcId": 7'))
    with pytest.raises(UserError, match=r"prompt.json, line 13: tcId 1 has no answer in"):
        gather([prompt])
    answers.unlink()
    with pytest.raises(UserError, match=r"give both prompt\.json and expectedResults\.json"):
        gather([prompt])


@pytest.mark.parametrize("names", [["prompt.json", "expectedResults.json"], ["flat.json"]])
def test_real_files_of_an_aead(names, shared, tmp_path):
    files = tuple(shared / "cases/files" / name for name in names)
    folder = bundled("crypto_aead/asconaead128/ref")
    verdict = verdict_on(folder, tmp_path, depth=Depth.QUICK, kat_files=files)
    assert (verdict.status, coverage(verdict)["kat-file"].ran) == ("pass", 4)


def test_a_flat_record_that_is_not_valid_must_be_refused(tmp_path):
    path = saved(tmp_path / "flat.json", {"tests": [{"tcId": 1, "valid": False, **ZEROS}]})
    assert [vector.valid for file in gather([path]) for vector in file.vectors] == [False]


def test_each_cipher_gets_its_own_file_and_so_does_its_repeat(tmp_path):
    files = [flat(tmp_path / "a.json", "sha256"), flat(tmp_path / "b.json", "blake2s")]
    options = ("-p", "x86-64", "--build", "gcc-O2", "--depth", "quick", "--json")
    given = [word for path in files for word in ("--kat", path)]
    result = lwcbench("check", SHA, BLAKE, *given, *options, workspace=tmp_path)
    assert result.status == 0
    for verdict in result.records("verdict"):
        own, other = files if "sha256" in verdict["implementation"] else files[::-1]
        assert [each["file"] for each in verdict["coverage"] if "file" in each] == [own.name]
        assert (str(own) in verdict["repeat"], str(other) in verdict["repeat"]) == (True, False)


def test_a_file_that_no_cipher_answers_goes_to_all_that_can_take_it(tmp_path):
    files = [flat(tmp_path / "a.json", "sha3_256"), flat(tmp_path / "b.json", "md5")]
    given, _ = planned([SHA, BLAKE], files, tmp_path)
    assert given == {"a.json": {"sha256", "blake2s"}, "b.json": None}


def test_of_a_folder_only_the_files_of_the_selected_ciphers_count(tmp_path):
    for function in ("sha256", "blake2s", "md5"):
        flat(tmp_path / "all" / f"{function}.json", function)
    (tmp_path / "all/README.txt").write_text("Vectors.")
    given, unused = planned([SHA], [tmp_path / "all"], tmp_path)
    assert (given, unused) == ({"sha256.json": {"sha256"}}, ["blake2s.json", "md5.json"])
    with pytest.raises(UserError, match=r"none of the vector files in .* is for a selected cipher"):
        planned([plant(tmp_path)], [tmp_path / "all"], tmp_path)
    with pytest.raises(UserError, match="holds no vector file"):
        planned([SHA], [tmp_path / "crypto_aead"], tmp_path)


def test_a_new_ciphers_wrong_code_cannot_shed_a_file_of_the_folder(tmp_path):
    saved(tmp_path / "all/flat.json", {"tests": [{"tcId": 1, "valid": True, **ZEROS}]})
    folder = plant(tmp_path, identifier="crypto_aead/mine/ref")
    verdict = verdict_on(folder, tmp_path, depth=Depth.QUICK, kat_files=(tmp_path / "all",))
    assert verdict.status == "fail"
