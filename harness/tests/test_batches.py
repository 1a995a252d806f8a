"""Our batch implementations, and the figures and tables that batches get."""

import shutil
import subprocess

import pytest

from lwcbench.base.vocabulary import InputLimits
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS
from lwcbench.checks.answers import long_inputs, random_inputs
from lwcbench.checks.batches import check as batches
from lwcbench.checks.conduct import constant_time
from lwcbench.checks.forgeries import inputs, lengths, tags
from lwcbench.inputs import discover, load_sources
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from planting import examined
from support import REPOSITORY, bundled, lwcbench, open_target
from x86_support import skip_unless_runnable

FOUND = {
    each.id.partition("/")[2]: each
    for each in discover([BUNDLED_IMPLEMENTATIONS], Cache(REPOSITORY)).implementations
    if not each.id.startswith(("crypto_xof", "crypto_cxof"))
}
# With the one that is benchmarked below: every source file, each layout of lanes in every width,
# and every parameter. The nightly run checks all folders in all builds.
TYPICAL = (
    "ascon80pqv12/batch-avx512",
    "asconaead128/batch-avx2",
    "asconhashav12/batch-sse2",
    "aceae128v1/batch-avx2",
    "acehash256v1/batch-sse2",
    "spoc64sliscplight192v1/batch-sse2",
    "spoc128sliscplight256v1/batch-avx512",
)


def test_three_families_have_every_width_from_the_same_files():
    primitives = {each.primitive for each in FOUND.values() if each.name == "opt64"}
    assert len(primitives) == 14
    for primitive in primitives:
        widths = [load_sources(FOUND[f"{primitive}/batch-{x}"]) for x in ("sse2", "avx2", "avx512")]
        own = ("api.h", "params.h", "implementation.toml")
        shared = [{n: text for n, text in each.files.items() if n not in own} for each in widths]
        assert shared[0] == shared[1] == shared[2]
        assert [each.cpu_features[0] for each in widths] == ["sse2", "avx2", "avx512f"]
        # All else is as in the portable code, which is checked in full.
        portable = load_sources(FOUND[f"{primitive}/opt64"]).files
        for each in widths:
            assert all(each.files[n].startswith(portable[n]) for n in portable if n != own[2])


@pytest.mark.parametrize("name", TYPICAL)
def test_every_lane_agrees_with_the_portable_code(name, tmp_path, monkeypatch):
    skip_unless_runnable(FOUND[name])
    monkeypatch.setattr(constant_time, "check", lambda *_: None)
    target = open_target(FOUND[name].folder, "x86-64", tmp_path, "gcc-Os")  # quickest to build
    wanted = (random_inputs, long_inputs, tags, inputs, lengths, batches)
    found = examined(target, *wanted, limits=InputLimits(4200, 4200))
    assert found.findings == []
    assert found.notes[-1].startswith("its batch functions were checked")


def test_a_batch_is_checked_timed_and_ranked_apart(tmp_path):
    folder = bundled("crypto_aead/ascon128v12/batch-sse2")
    options = ("-p", "x86-64", "--build", "gcc-O2", "--lengths", "64", "--json")
    run = lwcbench("bench", folder, *options, workspace=tmp_path)
    assert (run.verdict["status"], run.verdict["evidence"][-1]) == ("pass", "our-ref")
    assert all(entry["ran"] for entry in run.verdict["coverage"])

    figures = run.records("measurement")
    cycles = {
        (each["function"], each.get("batch")): each["value"]
        for each in figures
        if each["metric"] == "cycles" and not each["ad_bytes"]
    }
    in_batches = {(function, count) for function in ("encrypt", "decrypt") for count in (16, 128)}
    assert cycles.keys() - in_batches == {("encrypt", None), ("decrypt", None), ("reject", None)}
    assert cycles["encrypt", 128] > cycles["encrypt", 16] > cycles["encrypt", None]
    # One message takes less stack than this, so the batch functions were measured too.
    assert next(each["value"] for each in figures if each["metric"] == "stack_bytes") > 1000

    ranks = lwcbench("report", "--json", workspace=tmp_path).records("rank")
    ranks = [each for each in ranks if each["table"].endswith("64b-implementations")]
    assert len({each["table"] for each in ranks}) == 3
    for each in ranks:
        count = each.get("batch")
        assert each["value"] == pytest.approx(cycles["encrypt", count] / (count or 1), abs=0.51)


@pytest.mark.parametrize(
    ("name", "compiler"), [("aceae128v1/batch-avx512", "cc"), ("asconxof128/batch-avx2", "clang")]
)
def test_an_export_compiles_without_flags_for_the_processor(name, compiler, tmp_path):
    folder = export_folder(FOUND[name], tmp_path)
    for header in (REPOSITORY / "harness" / "tests" / "fixtures").glob("crypto_*.h"):
        shutil.copy(header, folder)
    script = f"{compiler} -std=c99 -Wall -Wextra -Werror -c *_batch.c"
    done = subprocess.run(script, shell=True, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
