"""Our own implementations are the example of what we ask of others."""

import shutil
import subprocess

import pytest

from lwcbench.base.vocabulary import Depth, InputLimits, Operation
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.checks import answer_kat
from lwcbench.checks.answers import checksums
from lwcbench.checks.answers.patterns import kat_digest
from lwcbench.checks.forgeries import tags
from lwcbench.checks.layouts import fences, in_place
from lwcbench.inputs import discover
from lwcbench.inputs.vectors.catalogue import checksums_for, digests_for
from lwcbench.inputs.vectors.files import Taker, read_vector_file
from lwcbench.operations.calls import Request
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from planting import verdict_on
from support import REPOSITORY, bundled, open_target

FOUND = discover([BUNDLED_IMPLEMENTATIONS], Cache(REPOSITORY)).implementations
# Code for one instruction set, and the cores, have test files of their own.
SOFTWARE = [each for each in FOUND if each.name in ("ref", "opt", "opt32", "opt64", "openssl")]
PORTABLE = [each for each in SOFTWARE if each.name != "openssl"]
# One primitive for each set of files in common/; the others differ from it in parameters.
TYPICAL = ("ascon80pqv12", "asconhash256", "aceae128v1", "acehash256v1", "spoc64sliscplight192v1")
TYPICAL += ("icepole128v1", "aezv5", "aes128gcmv1", "chacha20poly1305", "sha256", "blake2s")


def each_of(implementations):
    return pytest.mark.parametrize("shipped", implementations, ids=lambda each: each.id)


def test_every_primitive_has_a_ref_and_an_optimised_version():
    names = {}
    for each in PORTABLE:
        names.setdefault((each.operation, each.primitive), set()).add(each.name)
    assert len(names) == 28
    assert all(
        found >= {"ref", "opt"} or found >= {"ref", "opt32", "opt64"} for found in names.values()
    )


# Of the other primitives, `ref` is checked here as the oracle, and `opt32` on the Cortex-M4. They
# get the checks that parameters bear on; the nightly gives them all.
@each_of([e for e in SOFTWARE if e.primitive in TYPICAL or e.name not in ("ref", "opt32")])
def test_passes_on_the_host(shipped, tmp_path):
    only = None if shipped.primitive in TYPICAL else [checksums, tags, fences, in_place]
    verdict = verdict_on(shipped.folder, tmp_path, only=only)
    assert verdict.status == "pass", verdict.reason
    assert shipped.name == "ref" or "our-ref" in verdict.evidence
    assert ("checksum" in verdict.evidence) == bool(
        checksums_for(shipped.operation, shipped.primitive)
    )
    assert any(note.startswith("reproduces the") for note in verdict.notes)


@each_of([e for e in PORTABLE if e.primitive in TYPICAL or e.name in ("opt", "opt32")])
def test_is_right_on_cortex_m4(shipped, tmp_path):
    if shipped.primitive in TYPICAL and shipped.name in ("opt", "opt32"):
        verdict = verdict_on(shipped.folder, tmp_path, "cortex-m4")
        assert verdict.status == "pass", verdict.reason
        return
    # The others answer NIST's pattern, for which Ascon-AEAD128 is listed under its earlier name.
    name = {"asconaead128": "ascon128av13"}.get(shipped.primitive, shipped.primitive)
    answers = answer_kat(open_target(shipped.folder, "cortex-m4", tmp_path), InputLimits(), 10)
    assert kat_digest(answers, shipped.operation) == digests_for(shipped.operation, name)[0].sha256


@each_of([each for each in SOFTWARE if each.primitive.startswith(("icepole", "aez"))])
def test_reproduces_the_long_vectors(shipped, shared, tmp_path):
    target = open_target(shipped.folder, "x86-64", tmp_path)
    file = read_vector_file(shared / "vectors" / "kat" / shipped.primitive / "LONG_KAT.txt")
    vectors = file.applicable(Taker(target.sizes))
    replies = target.run([Request.forward(v.inputs, target.api) for v in vectors], 10)
    assert len(vectors) == 100
    assert [reply.output for reply in replies] == [vector.output for vector in vectors]


@each_of([each for each in PORTABLE if each.primitive in TYPICAL])
def test_an_export_builds_alone_and_is_clean_under_sanitizers(shipped, tmp_path):
    folder = export_folder(shipped, tmp_path)
    for name in ("exercise.c", "crypto_aead.h", "crypto_hash.h"):
        if not (folder / name).exists():
            shutil.copy(REPOSITORY / "harness" / "tests" / "fixtures" / name, folder)
    kind = "-DHASH" if shipped.operation is Operation.HASH else ""
    strict = "-std=c99 -Wall -Wextra -Werror"
    sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all"
    script = (
        f"clang {strict} {kind} -fsyntax-only *.c && cc {strict} {sanitizers} {kind} *.c && ./a.out"
    )
    done = subprocess.run(script, shell=True, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@each_of([each for each in FOUND if each.name == "rtl-basic" and each.primitive == "ascon128v12"])
def test_an_exported_core_passes(shipped, tmp_path):
    folder = export_folder(shipped, tmp_path / "out")
    assert "../" not in (folder / "design.toml").read_text()
    assert verdict_on(folder, tmp_path, "artix7-yosys", "default").status == "pass"


def test_the_release_of_a_shared_library_is_recorded(tmp_path):
    asking = "#include <openssl/opensslv.h>\nOPENSSL_VERSION_STR"
    header = subprocess.run(["gcc", "-E", "-"], input=asking, capture_output=True, text=True)
    verdict = verdict_on(bundled("crypto_hash/sha256/openssl"), tmp_path, depth=Depth.QUICK)
    assert f'"{verdict.tools["libcrypto"]}"' == header.stdout.split()[-1]
