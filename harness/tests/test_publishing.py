"""`lwcbench publish`: what it writes, and what it refuses."""

import gzip
import json
import re
import shlex

import pytest
from markdown_it import MarkdownIt

from lwcbench.base.errors import UserError
from lwcbench.base.workspace import Workspace
from lwcbench.report.publishing import publish_run
from made_up_runs import core, job, software, verdict, write_run
from support import lwcbench

HOSTILE = "</summary><img src=x>[a](b)|\\1"
README = "Mine.\n<!-- lwcbench headline -->old<!-- end of headline -->\nMore.\n"


def stored(workspace, *jobs, **fields):
    return write_run(workspace / "results/runs/a.jsonl", *jobs, **fields)


def records_of(workspace):
    text = gzip.decompress((workspace / "results/published/run.jsonl.gz").read_bytes())
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    root = tmp_path_factory.mktemp("my workspace")
    words = [f"{root}/code/toy", f"{root}-other/x", f"/deep{root}/y", "--workspace", str(root)]
    traces = {"repeat": shlex.join(["lwcbench", *words]), "log": f"{root}/results/logs/a.log"}
    stored(
        root,
        software("toy/fast", 10, setup=0, code=9000, platform="cortex-m4", judged=traces),
        software("toy/small", 50, code=900, platform="cortex-m4"),
        software(f"{HOSTILE.replace('/', '')}/ref", 20, setup=0, code=800, platform="cortex-m4"),
        [verdict(job("toy/broken", "cortex-m4"), "fail", reason=HOSTILE)],
        [verdict(job("toy/rtl", "conformance"), "skipped", reason="no tool")],
        core("toy/rtl", 1, 1600, 250, platform="ecp5"),
    )
    (root / "README.md").write_text(README)
    (root / "reports/published").mkdir(parents=True)
    (root / "reports/published/stale.md").touch()
    assert len(lwcbench("publish", "--json", workspace=root).records("written")) == 3
    return root


def test_every_record_is_kept_and_paths_become_relative(published):
    original = (published / "results/runs/a.jsonl").read_text().splitlines()
    pairs = zip(map(json.loads, original), records_of(published), strict=True)
    ((before, after),) = [(old, new) for old, new in pairs if old != new]
    assert shlex.split(after["repeat"]) == [
        *("lwcbench", "code/toy", f"{published}-other/x", f"/deep{published}/y"),
        *("--workspace", "."),
    ]
    assert before.keys() - after.keys() == {"log"}


def test_the_report_is_markdown_and_svg_with_no_dead_link(published):
    folder = published / "reports/published"
    files = {path for path in folder.rglob("*") if path.is_file()}
    assert {path.suffix for path in files} == {".md", ".svg"}
    linked = {folder / "README.md"}
    for page in folder.glob("*.md"):
        html = MarkdownIt("commonmark").enable("table").render(page.read_text())
        linked |= {folder / target for target in re.findall(r'(?:href|src)="([^"#]*)', html)}
        assert "<img src=x" not in html
    assert linked == files


def test_the_headline_has_each_criterions_best_figure_and_its_rank(published):
    row = "| toy | 10.0 (1) | 160 (1) | 900 (2) |"
    assert row in (published / "reports/published/README.md").read_text()
    readme = (published / "README.md").read_text()
    assert row in readme and "old" not in readme
    assert readme.startswith("Mine.\n") and readme.endswith("\nMore.\n")


def test_a_platforms_page_has_every_build_and_what_is_not_ranked(published):
    folder = published / "reports/published"
    page = (folder / "cortex-m4.md").read_text()
    assert "| toy | small | gcc-O2 | 900 | 3,300 | 76,900 | 50.0 | 900 | 940 | 208 |" in page
    assert "| toy | broken | gcc-O2 | fail |" in page
    assert "no tool" in (folder / "on-conformance.md").read_text()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda lines: lines[:-1], "is not a complete run"),
        (lambda lines: [], "is not a complete run"),
        (lambda lines: [lines[0], "{", *lines[1:]], "line 2: not a whole record$"),
        (lambda lines: [line for line in lines if "measurement" not in line], "holds no figures"),
        (
            lambda lines: [
                line.replace('"status"', '"depth": "quick", "status"') for line in lines
            ],
            "verdicts of depth quick, as on crypto_aead/toy/fast",
        ),
    ],
)
def test_a_run_that_is_not_whole_replaces_nothing(published, tmp_path, damage, message):
    def contents():
        return {path: path.read_bytes() for path in published.rglob("*") if path.is_file()}

    before = contents()
    lines = (published / "results/runs/a.jsonl").read_text().splitlines()
    (tmp_path / "b.jsonl").write_text("".join(f"{line}\n" for line in damage(lines)))
    with pytest.raises(UserError, match=message):
        publish_run(Workspace(published), tmp_path / "b.jsonl")
    assert contents() == before


def test_a_readme_without_the_markers_is_left_alone(tmp_path):
    (tmp_path / "README.md").write_text("Mine.\n")
    run = stored(tmp_path, software("toy/ref", 10, timing={"lengths": (16,)}))
    assert len(publish_run(Workspace(tmp_path), run)) == 2
    assert (tmp_path / "README.md").read_text() == "Mine.\n"
