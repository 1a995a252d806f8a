"""Stored runs that are old, damaged or newer than this release, and `lwcbench.load`."""

import gzip
import json
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lwcbench
from analysing import listed
from lwcbench.base.errors import UserError
from lwcbench.results.rankings.loading import read_runs
from lwcbench.results.store import read_numbered
from made_up_runs import calls, core, job, measurement, software, verdict, write_run


def figures_read(file, problems):
    return sum(len(job.figures) for job in read_runs([file], problems.append).jobs)


@pytest.mark.parametrize(("kind", "is_core"), [("software", False), ("core", True), (None, True)])
def test_a_core_is_known_by_its_type_and_guessed_only_without(analysed, kind, is_core):
    owner = job("a/x")
    (category,) = analysed(
        calls(owner, 2, 40, "simulation"), [verdict(owner, type=kind)]
    ).categories
    assert category.is_hardware == is_core


def test_a_note_is_not_read_where_there_is_coverage(analysed):
    notes = ["constant time not checked: x", "not measured at 16+0 bytes (message+AD): no room"]
    new, old = analysed(
        [verdict(job("a/new"), notes=notes, coverage=[])], [verdict(job("a/old"), notes=notes)]
    ).entries
    assert (new.marks, new.gaps) == ((), [])
    assert [(each.message_bytes, each.reason) for each in old.gaps] == [(16, "no room")]


def test_damage_costs_only_its_own_line(tmp_path):
    owner = job("a/x")
    bad = [measurement(owner, "code_bytes", value) for value in ("many", -1, math.nan, 10**400)]
    file = write_run(
        tmp_path / "run.jsonl", [*bad, {"schema": 1, "kind": "new"}], software("a/x", 1)
    )
    file.write_bytes(file.read_bytes()[:-20])
    problems = []
    assert figures_read(file, problems) == len(software("a/x", 1)) - 1
    last = len(file.read_bytes().splitlines())
    lines = [int(problem.split("line ")[1].split(":")[0]) for problem in problems]
    assert lines == [2, 3, 4, 5, last, last - 1]


def test_a_cut_off_archive_gives_what_is_whole(tmp_path):
    text = write_run(tmp_path / "run.jsonl", software("a/x", 1)).read_bytes()
    file = tmp_path / "run.jsonl.gz"
    file.write_bytes(gzip.compress(text, compresslevel=0)[: len(text) // 2])
    problems = []
    assert figures_read(file, problems) >= text.count(b"\n") // 2 - 3
    assert "cut off" in problems[0]


def test_one_platform_is_not_taken_for_another_whose_name_begins_alike(tmp_path):
    names = ["rv32imc", "rv32imc-zbkb", "rv32im"]
    figures = [{"schema": 1, "kind": "measurement", "platform": name} for name in names]
    lines = [json.dumps(each, separators=(",", ":")) for each in figures]
    file = tmp_path / "run.jsonl"
    file.write_text("\n".join([*lines, lines[0].partition('"platform"')[0]]))
    problems = []
    found = read_numbered(file, problems.append, ["rv32imc"])
    assert [(line, record["platform"]) for line, record in found] == [(1, "rv32imc")]
    assert "line 4: not a whole record" in problems[0]


def test_a_newer_schema_asks_for_an_upgrade(analysed):
    with pytest.raises(UserError, match=r"line 2.*upgrade"):
        analysed([{"schema": 2, "kind": "verdict"}])


_RECORD = measurement(
    job("a/x"), "cycles", 5, "ticks", message_bytes=1, spread=1, batch=1, met=True
)
_JSON = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.lists(st.none())


@given(
    st.dictionaries(st.sampled_from(sorted(_RECORD.keys() - {"schema", "kind"})), _JSON, max_size=2)
)
def test_any_field_values_give_a_row_or_a_warning(tmp_path_factory, changes):
    file = write_run(tmp_path_factory.getbasetemp() / "fields.jsonl", [_RECORD | changes])
    problems = []
    assert figures_read(file, problems) + len(problems) == 1


def test_load_gives_frames(tmp_path):
    file = write_run(
        tmp_path / "results/runs/one.jsonl", software("a/x", 10), core("b/rtl", 1, 900)
    )
    measurements, verdicts = lwcbench.load(workspace=tmp_path)
    assert list(verdicts["status"]) == ["pass", "pass"]
    query = "primitive == 'a' and function == 'encrypt' and message_bytes == 16 and ad_bytes == 0"
    assert listed(measurements.query(query), "run", "status", "value") == [("one", "pass", 260)]
    with file.open("a") as stream:
        stream.write(json.dumps(_RECORD)[:30])
    with pytest.warns(UserWarning, match="not a whole record"):
        assert len(lwcbench.load(file).measurements) == len(measurements)


def test_importing_the_package_imports_nothing_heavy():
    """Nor does the ranking that ends a `bench`, which is part of the edit loop."""
    script = (
        "import sys, lwcbench.cli.terminal, lwcbench.report.terminal;"
        "sys.exit(bool({'pandas', 'numpy', 'matplotlib', 'jinja2'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_older_record_gives_its_gaps_in_a_note(analysed):
    note = "not measured at 64+64, 1024 bytes (message+AD): that does not fit in memory"
    old = software("a/x", 1, timing={"lengths": (16,)}, judged={"notes": [note]})
    (entry,) = analysed(old).entries
    assert [(each.message_bytes, each.ad_bytes, each.reason) for each in entry.gaps] == [
        (64, 64, "that does not fit in memory"),
        (1024, 0, "that does not fit in memory"),
    ]
