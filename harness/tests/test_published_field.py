"""Other people's figures: how they are published, and how they stand beside a user's own."""

import gzip
import json
import re

import pytest

from in_process import lwcbench_here
from lwcbench.base.errors import UserError
from lwcbench.results.published import parse_origin
from made_up_runs import job, software, verdict, write_run
from support import lwcbench

ORIGIN = "them=example.org/them/code@0aee4ed"
SECRET = "/home/me/code/aead.c"
TOOLS = {"cc": "12", "platform.toml": "1", "cycle model": "1", "qemu": "7"}


def built(name, cycles, platform="cortex-m4", tools=TOOLS, **judged):
    judged = {"flags": "cc -O2", "tools": tools, **judged}
    return software(name, cycles, platform=platform, judged=judged)


def ranks(workspace, *words):
    done = lwcbench_here("rank", *words, "--each", "implementation", workspace=workspace)
    return {
        each["implementation"].removeprefix("crypto_aead/"): each.get("marks", [])
        for each in done.records("rank")
    }


@pytest.fixture
def workspace(tmp_path):
    finding = {"check": "null-buffer", "severity": "unsafe", "message": SECRET, "case": [SECRET]}
    texts = {"reason": SECRET, "notes": [SECRET], "repeat": SECRET, "later_field": SECRET}
    run = write_run(
        tmp_path / "theirs.jsonl",
        built("toy/fast", 10, status="unsafe", findings=[finding], **texts),
        built("toy/ref", 30, flags=f"cc -I{SECRET} -O2"),
        built("toy/ref", 30, platform="rv32imc"),
        [verdict(job("toy/neon", "cortex-m4"), "skipped", reason=SECRET)],
        [verdict(job("toy/big", "cortex-m4"), "skipped", reason=f"{SECRET} does not fit in flash")],
        command=f"lwcbench bench {SECRET}",
        selection={"paths": [SECRET]},
    )
    assert lwcbench_here("publish", run, "--origin", ORIGIN, workspace=tmp_path).status == 0
    return tmp_path


def test_only_figures_and_the_names_of_checks_are_published(workspace):
    text = gzip.decompress((workspace / "results/published/from-them.jsonl.gz").read_bytes())
    assert b"aead.c" not in text
    start, *records = map(json.loads, text.splitlines())
    assert start["origin"]["commit"] == "0aee4ed"
    assert {r["implementation"]: r["reason"] for r in records if r["kind"] == "verdict"} == {
        "crypto_aead/toy/fast@them": "the check null-buffer fired",
        "crypto_aead/toy/ref@them": "",
        "crypto_aead/toy/big@them": "it does not fit in flash",
    }
    index = (workspace / "reports/published/README.md").read_text()
    assert "example.org/them/code at commit 0aee4ed" in index


def test_ones_own_run_is_published_beside_them(workspace):
    own = write_run(workspace / "own.jsonl", built("toy/ref", 20), id="own")
    lwcbench_here("publish", own, workspace=workspace)
    assert list(ranks(workspace, "-p", "cortex-m4")) == ["toy/fast@them", "toy/ref", "toy/ref@them"]
    lines = lwcbench("rank", "-p", "cortex-m4", workspace=workspace).stdout.splitlines()
    assert lines[-4] == "example.org/them/code at commit 0aee4ed"
    assert lines[-1] == "lwcbench export crypto_aead/toy/ref --out exported"


def test_ones_own_best_code_is_compared_with_theirs(workspace):
    page = workspace / "reports/published/comparisons.md"
    assert not page.exists()
    jobs = built("toy/ref", 50), built("toy/opt", 20), built("other/ref", 5)
    lwcbench_here(
        "publish", write_run(workspace / "own.jsonl", *jobs, id="own"), workspace=workspace
    )
    rows = [
        line.strip("| ").split(" | ") for line in page.read_text().splitlines() if "| toy" in line
    ]
    assert rows[0][2:] == ["opt, gcc-O2", "20.1", r"fast\@them, gcc-O2 !!", "10.1", "0.50"]
    assert "other" not in page.read_text().partition("\n")[2]
    assert "(comparisons.md)" in (workspace / "reports/published/README.md").read_text()


def test_with_no_run_of_ones_own_the_published_results_stand_alone(workspace):
    found = ranks(workspace, "--with-published", "-p", "cortex-m4")
    assert list(found) == ["toy/fast@them", "toy/ref@them"]


@pytest.mark.parametrize(
    ("tools", "marks"),
    [
        ({"qemu": "8"}, []),
        ({"cc": "13"}, ["other conditions"]),
        ({"platform.toml": "2"}, ["other conditions"]),
        ({"cycle model": "2"}, ["other conditions"]),
    ],
)
def test_a_published_figure_is_marked_where_its_conditions_differ(workspace, tools, marks):
    write_run(
        workspace / "results/runs/a.jsonl", built("mine/ref", 20, tools=TOOLS | tools), id="a"
    )
    found = ranks(workspace, "--with-published")
    assert list(found) == ["toy/fast@them", "mine/ref", "toy/ref@them"]
    assert (found["mine/ref"], found["toy/ref@them"]) == ([], marks)


def test_another_machines_timings_are_never_ranked_with_ones_own(tmp_path):
    timed = {"platform": "x86-64", "timing": {"method": "calibrated"}}
    theirs = write_run(tmp_path / "theirs.jsonl", software("toy/ref", 10, **timed))
    lwcbench_here("publish", theirs, "--origin", ORIGIN, workspace=tmp_path)
    write_run(tmp_path / "results/runs/a.jsonl", software("mine/ref", 20, **timed), id="a")
    assert list(ranks(tmp_path, "--with-published")) == ["mine/ref"]


@pytest.mark.parametrize("origin", ["them", "../x=repo@0aee4ed", "them=repo@main", ""])
def test_an_origin_needs_a_name_a_repository_and_a_commit(origin):
    with pytest.raises(UserError, match="--origin takes NAME=REPOSITORY@COMMIT"):
        parse_origin(origin)


def test_ones_own_slow_code_is_printed_among_the_best_of_many(tmp_path):
    many = (built(f"toy{n % 2}/v{n}", n) for n in range(1, 80))
    lwcbench_here(
        "publish",
        write_run(tmp_path / "theirs.jsonl", *many),
        "--origin",
        ORIGIN,
        workspace=tmp_path,
    )
    own = write_run(tmp_path / "own.jsonl", built("mine/ref", 500), id="own")
    text = lwcbench("report", own, "--with-published", workspace=tmp_path).stdout
    assert re.findall(r"^ *(\d+) +(\w+/\S+)", text, re.M) == [
        ("1", "toy1/v1@them"),
        ("2", "toy0/v2@them"),
        ("80", "mine/ref"),
    ]
