"""The results that this repository holds, as `make publish` must leave them."""

import gzip
import re

import pytest

from lwcbench.base.workspace import Workspace
from lwcbench.results import store
from lwcbench.results.published import files_in
from support import REPOSITORY, lwcbench

OURS = Workspace(REPOSITORY)
FILES = files_in(OURS.published_run.parent)


@pytest.fixture(scope="module")
def run():
    return list(store.read_run(OURS.published_run, pytest.fail))


def test_it_is_one_whole_run_of_the_published_suite(run):
    (start,) = [record for record in run if record["kind"] == "run"]
    assert start["command"] == "lwcbench run --suite published"
    assert (run[0], run[-1]["kind"]) == (start, "end")
    verdicts = {record["status"] for record in run if record["kind"] == "verdict"}
    assert verdicts <= {"pass", "warn", "skipped"}


def test_its_commands_work_in_any_checkout(run):
    programs = {record["repeat"].split()[0] for record in run if "repeat" in record}
    assert programs in ({"lwcbench"}, {".venv/bin/lwcbench"})


def test_it_is_small_enough_to_commit():
    assert OURS.published_run.stat().st_size < 5_000_000
    assert sum(file.stat().st_size for file in FILES) < 10_000_000


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_it_names_no_folder_of_the_machine_that_made_it(file):
    text = gzip.decompress(file.read_bytes()).decode()
    assert re.findall(r"(?<![\w.])/(?:home|root|tmp)/[^\s\"]*", text) == []


def test_the_readme_has_the_headline_of_the_report():
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")
    headline = re.search(r"<!-- lwcbench headline -->(.*)<!-- end of headline -->", readme, re.S)
    rows = [line for line in headline[1].splitlines() if line.startswith("|")]
    assert len(rows) > 2
    assert "\n".join(rows) in (OURS.published_report / "README.md").read_text(encoding="utf-8")


def test_no_conclusion_of_a_paper_lacks_its_figures():
    """Rows of other tables may: not every machine can run AVX-512."""
    page = (OURS.published_report / "papers.md").read_text(encoding="utf-8")
    conclusions = re.findall(r"### Conclusions\n(.*?)\n#", page, re.S)
    assert len(conclusions) == 5
    assert "not in this run" not in "".join(conclusions)


def test_all_ten_finalists_are_ranked_in_an_empty_folder(tmp_path):
    ranks = lwcbench("rank", "--only", "finalist", "--json", workspace=tmp_path).records("rank")
    assert len({each["family"] for each in ranks}) == 10
    assert {each["platform"] for each in ranks} == {"cortex-m4"}


def test_every_origin_is_in_the_manual():
    page = (REPOSITORY / "docs/field.md").read_text(encoding="utf-8")
    origins = [store.read_head(file).origin for file in FILES if file != OURS.published_run]
    listed = re.findall(r"^\| `([\w-]+)` \| (\S+) \| (\w+) \|", page, re.M)
    assert {(o.name, o.repository.removeprefix("github.com/"), o.commit) for o in origins} == set(
        listed
    )


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_one_platform_is_read_without_the_figures_of_others(file):
    """That is what lets `rank` answer at once."""
    records = (record for _, record in store.read_numbered(file, pytest.fail, ["cortex-m4"]))
    assert {each["platform"] for each in records if each["kind"] == "measurement"} <= {"cortex-m4"}


def test_a_cipher_that_is_too_large_for_a_part_is_said_to_be(tmp_path):
    table = lwcbench("rank", "-p", "atmega328p", "--format", "markdown", workspace=tmp_path).stdout
    assert "TinyJAMBU-128 |" in table  # at a length that leaves room for the finalists
    assert "AEZ (it was skipped: the code does not fit in flash" in table
