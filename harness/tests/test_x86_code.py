"""Our one-message folders for x86-64 extensions. The nightly run checks each in every build."""

import re
import subprocess

import pytest

from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.inputs import discover, load_sources
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from planting import coverage, verdict_on
from support import REPOSITORY
from x86_support import skip_unless_runnable

FIXTURES = REPOSITORY / "harness" / "tests" / "fixtures"
NAMES = ("ssse3", "avx2", "avx512", "aesni", "vaes256", "vaes512")
GCM = ("aes128gcmv1/aesni", "aes128gcmv1/vaes256")
FOLDERS = {
    f"{each.primitive}/{each.name}": each
    for each in discover([BUNDLED_IMPLEMENTATIONS], Cache(REPOSITORY)).implementations
    if each.name in NAMES
}


def test_every_variant_has_every_width():
    icepole = [f"icepole{size}v{version}" for size in ("128", "128a", "256a") for version in (1, 2)]
    assert set(FOLDERS) == {
        *(f"{primitive}/{name}" for primitive in icepole for name in ("avx2", "avx512")),
        *(f"aezv{version}/{name}" for version in (4, 5) for name in NAMES[3:]),
        "spoc64sliscplight192v1/ssse3",
        *GCM,
    }


@pytest.mark.parametrize("name", [name for name in FOLDERS if name not in GCM])
def test_parameters_are_the_primitives_and_the_code_is_the_widths(name):
    """So the folders that are run below stand for the others."""
    own = FOLDERS[name].folder
    portable = next(own.parent.glob("opt*"))
    model = next(e.folder for key, e in FOLDERS.items() if e.name == own.name and key not in GCM)

    def numbers(folder):
        return set(re.findall(r"#define (\w+) (\d+)\n", (folder / "params.h").read_text()))

    assert (own / "api.h").read_text() == (portable / "api.h").read_text()
    assert numbers(portable) - numbers(own) <= {("AES_BITSLICED", "1")}
    assert numbers(own) - numbers(portable) == numbers(model) - numbers(
        next(model.parent.glob("opt*"))
    )
    assert (own / "implementation.toml").read_text() == (model / "implementation.toml").read_text()


# test_aez_general.py has vaes256, and the other version of AEZ for the other widths.
@pytest.mark.parametrize(
    ("name", "valgrind_can_run_it"),
    [
        ("spoc64sliscplight192v1/ssse3", True),
        ("icepole256av2/avx2", True),
        ("icepole128v1/avx512", False),
        ("aezv4/aesni", True),
        ("aezv4/vaes512", False),
        ("aes128gcmv1/aesni", True),
        ("aes128gcmv1/vaes256", False),
    ],
)
def test_passes(name, valgrind_can_run_it, tmp_path):
    skip_unless_runnable(FOLDERS[name])
    verdict = verdict_on(FOLDERS[name].folder, tmp_path)
    assert verdict.status == "pass", verdict.reason
    assert "checksum" in verdict.evidence
    assert coverage(verdict)["constant-time"].ran
    assert bool(verdict.addresses_unchecked) != valgrind_can_run_it


@pytest.mark.parametrize(
    "name", ["spoc64sliscplight192v1/ssse3", "icepole256av2/avx512", "aezv5/vaes512", *GCM]
)
def test_an_export_builds_without_machine_flags_and_runs(name, tmp_path):
    folder = export_folder(FOLDERS[name], tmp_path)
    declared = set(load_sources(FOLDERS[name]).cpu_features)
    compiler = ["clang", "-std=c99", "-Wall", "-Wextra", "-Werror", f"-I{FIXTURES}"]
    sources = sorted(path.name for path in folder.glob("*.c"))

    def output_of(*command):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    # The compiler refuses any extension but these, so the manifest leaves none out.
    targets = re.findall(r'target\("([\w,]+)"\)', output_of(*compiler, "-E", *sources))
    features = {feature for target in targets for feature in target.split(",")}
    assert {"pclmulqdq" if each == "pclmul" else each for each in features} == declared
    output_of(*compiler, *sources, FIXTURES / "exercise.c", "-I.")
    skip_unless_runnable(FOLDERS[name])
    output_of("./a.out")
