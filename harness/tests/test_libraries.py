"""A library is checked where it lies, through a manifest and an adapter."""

import shutil
import subprocess
import tomllib
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from in_process import lwcbench_here
from lwcbench.base.errors import BuildError
from lwcbench.base.vocabulary import Depth, InputLimits
from lwcbench.inputs import discover, load_sources
from lwcbench.measure.footprint import measure_footprint
from lwcbench.run.export import manifest_text
from lwcbench.system.cache import Cache
from planting import DUPLEX_BEGINS, checks, coverage, plant, verdict_on
from support import lwcbench, open_target

ID = "crypto_aead/ascon128v12/wrapped"
RENAMED = {"crypto_aead_encrypt": "seal", "crypto_aead_decrypt": "open_sealed"}
HEADER = """
typedef unsigned char byte;
typedef unsigned long long size;
int seal(byte *, size *, const byte *, size, const byte *, size, const byte *, const byte *,
         const byte *);
int open_sealed(byte *, size *, byte *, const byte *, size, const byte *, size, const byte *,
                const byte *);
"""
ADAPTER = """
#include <cipher/public.h>
int crypto_aead_encrypt(byte *c, size *clen, const byte *m, size mlen, const byte *ad, size adlen,
                        const byte *nsec, const byte *npub, const byte *k) {
    return seal(c, clen, m, mlen, ad, adlen, nsec, npub, k);
}
int crypto_aead_decrypt(byte *m, size *mlen, byte *nsec, const byte *c, size clen, const byte *ad,
                        size adlen, const byte *npub, const byte *k) {
    return open_sealed(m, mlen, nsec, c, clen, ad, adlen, npub, k);
}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def library_in(root, changes=None):
    """With names of its own, headers in two places, and programs that are no part of it."""
    planted = plant(root.with_name("planted"), changes)
    code = (planted / "subject.c").read_text().replace('"crypto_aead.h"', "<cipher/public.h>")
    for old, new in RENAMED.items():
        code = code.replace(old, new)
    write(root / "src/mode/duplex.c", code.replace('"api.h"', '"sizes.h"'))
    write(root / "src/mode/sizes.h", (planted / "api.h").read_text())
    write(root / "src/util/bytes.h", (planted / "bytes.h").read_text())
    write(root / "src/mode/tool.c", "int main(void) { return no_such_thing; }")
    write(root / "tests/broken.c", "not C")
    write(root / "include/cipher/public.h", HEADER)
    return root


def wrapped(root, manifest=None):
    result = lwcbench_here("new", ID, "--wrap", root, workspace=root.parent)
    assert result.status == 0, result.stderr
    (folder,) = root.parent.rglob(ID)
    write(folder / "encrypt.c", ADAPTER)
    if manifest is not None:
        write(folder / "implementation.toml", manifest)
    return folder


def sources_of(path, tmp_path):
    (found,) = discover([path], Cache(tmp_path / "cache")).implementations
    return load_sources(found)


def archive_of(root, compiler="gcc", *flags):
    line = [compiler, *flags, "-O2", "-Iinclude", "-Isrc/util", "-c", "src/mode/duplex.c"]
    subprocess.run(line, cwd=root, check=True)
    subprocess.run(["ar", "rcs", f"lib-{compiler}.a", "duplex.o"], cwd=root, check=True)
    return f"../../../lib-{compiler}.a"


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_what_new_writes_needs_only_the_calls(platform, tmp_path):
    folder = wrapped(library_in(tmp_path / "odd [name]"))
    assert tomllib.loads((folder / "implementation.toml").read_text()) == {
        "sources": ["../../../src/mode/duplex.c"],
        "include": ["../../../include", "../../../src/util"],
        "defines": [],
    }
    assert verdict_on(folder, tmp_path, platform, depth=Depth.QUICK).status == "pass"


def test_in_a_git_checkout_the_folder_goes_to_the_workspace(tmp_path):
    (tmp_path / ".git").mkdir()
    folder = wrapped(library_in(tmp_path / "lib [1]"))
    assert folder == tmp_path / "implementations" / ID
    assert sources_of(folder, tmp_path).library.units == ("../../../../lib [1]/src/mode/duplex.c",)


def test_a_finding_names_the_librarys_line_and_a_macro_reaches_it(tmp_path):
    faulty = f"\n#if LEVEL == 2\nstatic volatile int calls; calls++;\n#endif\n{DUPLEX_BEGINS}"
    folder = wrapped(library_in(tmp_path / "lib", {DUPLEX_BEGINS: faulty}))
    manifest = folder / "implementation.toml"
    manifest.write_text(manifest.read_text().replace("defines = []", 'defines = ["LEVEL=2"]'))
    verdict = verdict_on(folder, tmp_path)
    assert checks(verdict) == ["shared-state"]
    assert "(duplex.c:" in verdict.findings[0].message


def test_a_file_that_lacks_a_header_matters_only_if_it_is_called(tmp_path):
    root = library_in(tmp_path / "lib")
    write(root / "src/port.c", "#include <rtos.h>\nint port(void) { return 0; }")
    verdict = verdict_on(folder := wrapped(root), tmp_path, depth=Depth.QUICK)
    assert verdict.status == "pass"
    assert (
        "../../../src/port.c was left out: it lacks rtos.h, and nothing calls it" in verdict.notes
    )
    calling = ADAPTER.replace("return seal", "int port(void); return port() + seal")
    write(folder / "encrypt.c", calling)
    assert "rtos.h: No such file" in verdict_on(folder, tmp_path, depth=Depth.QUICK).reason


def test_only_what_is_included_changes_the_source_hash(tmp_path):
    folder = wrapped(root := library_in(tmp_path / "lib"))
    first = sources_of(folder, tmp_path).digest
    write(root / "include/unused.h", "")
    assert sources_of(folder, tmp_path).digest == first
    write(root / "include/cipher/public.h", HEADER + "\n")
    assert sources_of(folder, tmp_path).digest != first


def test_a_header_that_a_macro_names_is_found(tmp_path):
    folder = wrapped(root := library_in(tmp_path / "lib"))
    write(root / "include/cipher/public.h", "#include CONFIGURATION\n")
    write(root / "include/ports/mine.h", HEADER)
    assert "../../../include/ports/mine.h" in sources_of(folder, tmp_path).files


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        ('sources = ["../../../src/*.c"]', "../../../src/*.c, which matches no C"),
        ('sources = ["../../../src/gone.c"]', "../../../src/gone.c, which is missing"),
        ('sources = ["../../../src/**.c"]', "which is no pattern"),
        ('sources = ["../../../../planted/**/*.c"]', "outside the named tree"),
        ('sources = ["/**/*.c"]', "outside the named tree"),
        ('sources = ["../../../*/l*.c"]', "link.c, which leads out of the named tree"),
        ('include = ["../../../.git"]', "outside the named tree"),
        ('include = ["../../../inc"]', "../../../inc under include, which is no folder"),
        ('defines = ["-DFAST"]', "write NAME or NAME=VALUE, without -D"),
        ('archives.x86-64 = ["api.h"]', "api.h under archives, which is no static library"),
    ],
)
def test_a_wrong_manifest_is_told_why(manifest, words, tmp_path):
    folder = wrapped(root := library_in(tmp_path / "lib"), manifest)
    (root / ".git").mkdir()
    (root / "tests/link.c").symlink_to(next((tmp_path / "planted").rglob("subject.c")))
    with pytest.raises(BuildError) as raised:
        sources_of(folder, tmp_path)
    assert words in raised.value.reason


def test_a_zip_cannot_reach_the_checkout_that_it_is_unpacked_in(tmp_path):
    (tmp_path / ".git").mkdir()
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        archive.writestr(f"{ID}/api.h", "")
        archive.writestr(f"{ID}/implementation.toml", 'include = ["../../../../.."]')
    with pytest.raises(BuildError, match="outside the named tree"):
        sources_of(tmp_path / "sent.zip", tmp_path)


def test_a_prebuilt_archive_is_checked_as_far_as_it_can_be(tmp_path):
    faulty = f"static volatile int calls; calls++; {DUPLEX_BEGINS}"
    root = library_in(tmp_path / "lib", {DUPLEX_BEGINS: faulty})
    archive_of(root)
    shutil.rmtree(root / "src")
    verdict = verdict_on(folder := wrapped(root), tmp_path)
    assert checks(verdict) == ["shared-state"]
    assert (coverage(verdict)["sanitizer"].ran, verdict.branches) == (0, None)
    assert any("lib-gcc.a is prebuilt" in note for note in verdict.notes)
    assert verdict_on(folder, tmp_path, "cortex-m4").reason == "it has archives only for x86-64"


def test_a_board_takes_its_parents_archive_and_counts_it_as_its_own_code(tmp_path):
    root = library_in(tmp_path / "lib")
    archive = archive_of(root, "arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb")
    manifest = f'include = ["../../../include"]\narchives.cortex-m3 = ["{archive}"]'
    write(tmp_path / "platforms/mine/platform.toml", 'extends = "cortex-m3"')
    with open_target(wrapped(root, manifest), "mine", tmp_path) as target:
        figures = measure_footprint(target, [16], InputLimits()).figures
    sizes = {figure.metric: figure.value for figure in figures}
    assert sizes["code_bytes"] > 800 > sizes["library_bytes"]


def test_new_says_why_it_cannot_wrap(tmp_path):
    root = library_in(tmp_path / "lib")
    (tmp_path / "empty").mkdir()
    for options, words in [
        (("--wrap", tmp_path / "gone"), "--wrap takes a library's folder"),
        (("--wrap", tmp_path / "empty"), "holds no C, C++, assembly"),
        (("--wrap", root, "--out", tmp_path / "apart"), "cannot take files from"),
    ]:
        result = lwcbench("new", ID, *options, workspace=tmp_path)
        assert (result.status, words in result.stderr) == (2, True)
    assert not list(tmp_path.rglob("wrapped"))
    assert "--wrap DIR" in lwcbench("check", root, workspace=tmp_path).stderr


@given(st.lists(st.text()))
def test_any_name_stays_text_in_a_manifest(names):
    assert tomllib.loads(manifest_text({"sources": names})) == {"sources": names}
