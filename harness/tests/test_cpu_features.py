"""`cpu_features` in a manifest: where a folder is skipped, and what its verdict admits."""

import re
import subprocess

import pytest

from lwcbench.cli.verdicts import print_verdicts
from lwcbench.inputs import discover, load_sources
from lwcbench.inputs.cpu_features import MACROS
from lwcbench.run.export import export_folder
from lwcbench.run.stages import JobResult
from lwcbench.system import tools
from lwcbench.system.cache import Cache
from planting import checks, coverage, plant, verdict_on
from support import REPOSITORY
from x86_support import skip_without


def needing(features, root):
    folder = plant(root)
    (folder / "implementation.toml").write_text(f"cpu_features = {features}\n")
    return folder


def test_a_processor_without_the_feature_skips_it(tmp_path, monkeypatch):
    older = tools.processor() | {"flags": "sse2 aes avx512fx"}
    monkeypatch.setattr(tools, "processor", lambda: older)
    verdict = verdict_on(needing(["aes", "vaes", "avx512f"], tmp_path), tmp_path)
    assert verdict.status == "skipped"
    assert verdict.reason == "it needs vaes, avx512f, which this processor lacks"


def test_another_instruction_set_skips_it(tmp_path):
    verdict = verdict_on(needing(["sse2"], tmp_path), tmp_path, "cortex-m4")
    assert (verdict.status, verdict.reason) == ("skipped", "it needs x86-64 with sse2")


def test_a_build_that_forbids_the_feature_skips_it(tmp_path):
    skip_without("avx2")
    build = '[platforms.x86-64.builds]\nold = { cc = "gcc", flags = ["-mno-avx2"] }\n'
    (tmp_path / "lwcbench.toml").write_text(build)
    verdict = verdict_on(needing(["sse2", "avx2"], tmp_path), tmp_path, build="old")
    assert verdict.status == "skipped"
    assert re.fullmatch(
        r"it needs avx2, which the build .*-mno-avx2. does not enable", verdict.reason
    )


@pytest.mark.parametrize(
    ("features", "hint"),
    [
        (["avx512"], "no feature is called 'avx512'; did you mean avx512f?"),
        (["AVX2"], "did you mean avx2?"),
        ([""], "choose from adx, aes,"),
        ('"avx2"', "valid tuple"),
    ],
)
def test_a_misspelt_feature_fails_the_build(features, hint, tmp_path):
    verdict = verdict_on(needing(features, tmp_path), tmp_path)
    assert (verdict.status, checks(verdict)) == ("fail", ["build"])
    assert verdict.reason.startswith("implementation.toml: cpu_features: ")
    assert hint in verdict.reason


def test_an_export_keeps_the_features(tmp_path):
    (found,) = discover([needing(["aes", "avx2"], tmp_path)], Cache(tmp_path)).implementations
    (copy,) = discover([export_folder(found, tmp_path / "out")], Cache(tmp_path)).implementations
    assert load_sources(copy).cpu_features == ("aes", "avx2")


def test_code_beyond_valgrind_passes_and_says_what_was_not_checked(tmp_path, capsys):
    skip_without("sha_ni")
    verdict = verdict_on(needing(["sse2", "sha_ni"], tmp_path), tmp_path)
    entry = coverage(verdict)["constant-time"]
    assert (verdict.status, 0 < entry.ran < entry.planned) == ("pass", True)
    print_verdicts([JobResult(None, verdict)])
    assert "but not its addresses: Valgrind cannot run sha_ni" in capsys.readouterr().out
    many = [verdict.model_copy(update={"implementation": str(n)}) for n in range(50)]
    print_verdicts([JobResult(None, each) for each in many])
    assert "not checked: constant-time" in capsys.readouterr().out


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_compilers_know_every_macro(compiler):
    command = [compiler, "-march=icelake-server", "-dM", "-E", "-"]
    defined = subprocess.run(command, input="", capture_output=True, text=True).stdout.split()
    assert set(MACROS.values()) <= set(defined)


def test_every_feature_is_documented():
    page = (REPOSITORY / "docs" / "submissions.md").read_text()
    assert [name for name in MACROS if f"`{name}`" not in page] == []
