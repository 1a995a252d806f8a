"""A stage's key holds the code that decides its outcome, and no other."""

import shutil
import subprocess
import sys

import grimp
import pytest

from lwcbench.base.workspace import PACKAGE, Workspace
from lwcbench.run import Selection, Stages, make_plan
from lwcbench.run.stages import Runner, check
from lwcbench.run.stages.keys import CODE
from lwcbench.system.cache import Cache
from planting import ENCRYPT_BEGINS, plant
from support import REPOSITORY, bundled
from toy_hash import lay_out

# What they do shows in the other parts of a key, or they only carry and store what others decide.
IN_NO_KEY = (
    *("__init__.py", "base", "inputs", "system"),
    *("run/stages/job.py", "run/stages/keys.py", "run/stages/outcomes.py"),
    *("run/stages/product.py", "run/stages/oracle.py", "run/stages/references.py"),
    *("measure/host_timing", "measure/profile.py"),  # never cached
)


def is_within(path, places):
    return any(path == place or path.startswith(f"{place}/") for place in places)


def test_all_that_a_stage_imports_is_in_a_key():
    graph = grimp.build_graph("lwcbench", cache_dir=None)
    files = {
        ".".join(("lwcbench", *path.with_suffix("").parts)).removesuffix(".__init__"): str(path)
        for path in (file.relative_to(PACKAGE) for file in PACKAGE.rglob("*.py"))
    }
    keyed = [place for places in CODE.values() for place in places]
    assert [place for place in keyed if not (PACKAGE / place).exists()] == []
    imported = {
        files[other]
        for module, path in files.items()
        if is_within(path, keyed)
        for other in graph.find_modules_directly_imported_by(module)
    }
    assert sorted(path for path in imported if not is_within(path, (*keyed, *IN_NO_KEY))) == []


def test_an_edit_to_lwcbench_redoes_only_what_it_bears_on(tmp_path):
    def redone_after_editing(name):
        with (copy / "harness" / name).open("a") as file:
            file.write("\n")
        before = stored()
        subprocess.run(command, cwd=copy / "harness", capture_output=True)
        return {kind for kind, _ in stored() - before} & {"built", "checked", "measured"}

    def stored():
        return {path.parts[-2:] for path in Workspace(workspace).cache.glob("*/*")}

    copy, workspace = tmp_path / "copy", lay_out(tmp_path / "work", ["a"], ["cortex-m4"])
    for part in ("harness/lwcbench", "harness/native", "implementations", "platforms", "vectors"):
        shutil.copytree(REPOSITORY / part, copy / part)
    command = [sys.executable, "-c", "from lwcbench.cli import main; main()", "bench", "--json"]
    command += ["--suite", "nightly", "--depth", "quick", "--workspace", workspace]
    assert redone_after_editing("lwcbench/cli/run.py") == {"built", "checked", "measured"}
    assert redone_after_editing("lwcbench/run/doctor.py") == set()
    assert redone_after_editing("lwcbench/measure/footprint.py") == {"measured"}
    assert redone_after_editing("lwcbench/checks/layouts/junk.py") == {"checked"}
    header = "../implementations/common/batch/crypto_batch.h"
    assert redone_after_editing(header) == {"built", "checked", "measured"}


def verdicts(folder, workspace, *platforms):
    plan = make_plan(Workspace(workspace), Selection((folder,), platforms, ("gcc-O2",)), Stages())
    runner = Runner(plan.platforms, Cache(plan.workspace.cache), plan.options)
    return [runner.run(job) for job in plan.jobs]


@pytest.fixture
def examined_on(monkeypatch):
    """The platforms on which the checks have really been made."""

    def noting(target, *arguments, **named):
        platforms.append(target.recipe.platform.name)
        return examine(target, *arguments, **named)

    platforms, examine = [], check.examine
    monkeypatch.setattr(check, "examine", noting)
    return platforms


def test_a_board_shares_its_parents_checks_but_has_its_own_cycles(tmp_path, examined_on):
    folder = bundled("crypto_hash/asconhashv12/opt32")
    parent, board = verdicts(folder, tmp_path, "cortex-m4", "nrf52840")
    assert examined_on == ["cortex-m4"]
    assert (board.verdict.status, board.verdict.coverage) == ("pass", parent.verdict.coverage)
    assert board.figures != parent.figures


def test_a_board_is_checked_itself_where_its_memory_may_matter(tmp_path, examined_on):
    heap = {ENCRYPT_BEGINS: "void *volatile p = malloc(mlen); free(p);"}
    verdicts(plant(tmp_path, heap), tmp_path, "cortex-m0plus", "samd21")
    assert examined_on == ["cortex-m0plus", "samd21"]


def test_code_for_another_processor_is_settled_at_planning(tmp_path):
    selection = Selection(platforms=("x86-64", "cortex-m4"), only=("*/ascon128v12/armv7m-fast",))
    plan = make_plan(Workspace(tmp_path), selection, Stages())
    assert set(plan.settled) == {job.key for job in plan.jobs if job.platform.name == "x86-64"}
    for result in plan.settled.values():
        assert result.verdict.status == "skipped"
        assert result.verdict.reason == "it is marked lwc_arch_armv7m"
