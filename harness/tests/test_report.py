import csv
import io
import itertools
import json
import random
import re
import shutil
import subprocess
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from lwcbench.report import print_rankings, write_report
from lwcbench.report.drawing.scales import round_values
from lwcbench.report.formats import as_csv, as_markdown
from lwcbench.report.table import Cell, Column, Table, printable
from made_up_runs import core, crowd, job, measurement, software, verdict, write_run
from support import lwcbench

HOSTILE = "=<img src=x onerror=document.title='owned'>\\input{x}$^_#%&|[a](b)\x1b[2J\"é漢\n"
NOISY = {"method": "calibrated", "machine": "alpha", "spread": 0.02, "noisy": True}
FINDING = {"check": "leak", "severity": "warn", "message": HOSTILE, "replay": "lwcbench check x"}
JOBS = [
    software("toy/fast", 10, code=9000),
    software("toy/small", 50, code=900, stack=900),
    software("chacha20poly1305/opt", 20, code=1900),
    software("aes128gcmv1/opt", 40, code=2020),
    software(
        f"{HOSTILE}/{HOSTILE}",
        99,
        code=5000,
        build=HOSTILE,
        judged={"status": "warn", "findings": [FINDING], "repeat": "lwcbench bench y"},
    ),
    software("novel/ref", 1, judged={"status": "unverified", "reason": "no vectors"}),
    [verdict(job("broken/ref"), "fail", reason=HOSTILE + "x" * 5000)],
    core("toy/rtl", 1, 1600, 250),
    core("toy/rtl-x4", 0.25, 9000, 100),
    core("aes128gcmv1/rtl", 2, 3000, 200),
    *crowd([f"crypto_hash/h{n}" for n in range(110)], platform="host", timing=NOISY),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report([write_run(folder / "run.jsonl", *JOBS)], folder / "latest", pytest.fail)
    return folder / "latest"


def table_rows(report, name):
    return json.loads((report / f"tables/{name}.json").read_text())["rows"]


def terminal(run):
    console = Console(file=io.StringIO(), width=80)
    print_rankings([run], console, pytest.fail)
    return console.file.getvalue()


def test_every_link_leads_to_a_file_of_the_report(report):
    for page in report.rglob("*.html"):
        text = page.read_text()
        assert "<img src=x" not in text
        for link in set(re.findall(r'(?:href|src)="([^"#?]+)', text)) - {"data:,"}:
            is_citation = page.name == "accuracy.html" and link.startswith("https://")
            assert is_citation or (page.parent / link).is_file(), (page, link)
    for page in ("index.html", "platforms/mcu-aead.html", "report.md"):
        assert "accuracy.html" in (report / page).read_text()


def test_the_accuracy_page_is_the_manuals_without_dead_links(tmp_path, monkeypatch):
    source = tmp_path / "model.md"
    source.write_text("# Model\n\n| Error |\n|---|\n| 2 % |\n\nSee [checks](checks.md).\n")
    monkeypatch.setattr("lwcbench.report.pages._ACCURACY_SOURCES", [source])
    jobs = software("a/x", 3, code=0, timing={"lengths": (0,)})
    write_report([write_run(tmp_path / "run.jsonl", jobs)], tmp_path / "out", pytest.fail)
    page = (tmp_path / "out/accuracy.html").read_text()
    assert "<td>2 %</td>" in page
    assert "checks.md" not in page


def test_an_implementation_has_a_page_with_all_that_is_known(report):
    (page,) = (report / "implementations").glob("*img*")
    text = unescape(page.read_text())
    for fact in (HOSTILE, "lwcbench check x", "lwcbench bench y", "ab12", "12.2.0", "152,164"):
        assert fact in text


def test_what_is_not_ranked_has_its_reason(report):
    novel, broken = table_rows(report, "mcu-aead-not-ranked")
    assert (novel["status"], novel["reason"], novel["long"]) == ("unverified", "no vectors", 1)
    assert (broken["status"], broken["long"]) == ("fail", None)


def test_overview_and_hardware_tables(report):
    toy = table_rows(report, "overview-aead")[0]
    assert (toy["primitive"], toy["mcu-aead"], toy["fpga-aead"]) == ("toy", 1, 1)
    best = table_rows(report, "fpga-aead-throughput-and-area")[0]
    wanted = ("implementation", "throughput", "area", "area_rank", "throughput-per-area")
    assert [best[key] for key in wanted] == ["crypto_aead/toy/rtl", 2000, 1600, 1, 1.25]


def test_a_noisy_figure_is_marked_in_every_format(report):
    for suffix, mark in (
        ("md", "\\~ |"),
        ("tex", r"$\sim$ &"),
        ("csv", ",noisy"),
        ("json", '"noisy"'),
    ):
        assert (report / f"tables/host-hash-long-primitives.{suffix}").read_text().count(
            mark
        ) >= 110
    assert "~ noisy" in (report / "plots/host-hash-length.svg").read_text()


def test_plots_are_well_formed(report):
    plots = sorted((report / "plots").glob("*.svg"))
    assert len(plots) == 8  # the hashes have no baseline
    for plot in plots:
        assert not [tag for tag in ElementTree.parse(plot).iter() if tag.tag.endswith("img")]
        assert plot.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(report, tmp_path):
    alone = tmp_path / "alone.tex"
    alone.write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}"
        r"\input{tables/mcu-aead-long-primitives.tex}\end{document}"
    )
    for document in (alone, report / "report.tex"):
        options = ["-halt-on-error", "-no-shell-escape", f"-output-directory={tmp_path}"]
        done = subprocess.run(
            ["pdflatex", "-interaction=nonstopmode", *options, document],
            cwd=report,
            capture_output=True,
            errors="replace",
        )
        assert done.returncode == 0, done.stdout[-2000:]
    assert "too high" not in done.stdout


@given(st.text(st.sampled_from(HOSTILE + "*`~:@+- w."), min_size=1) | st.text(min_size=1))
def test_any_name_stays_text(name):
    table = Table("t", "T", [Column("name", "Name")], [[Cell(name)]])
    (_,), (cell,) = csv.reader(io.StringIO(as_csv(table)))
    assert cell in (printable(name), "'" + printable(name))
    assert not cell.lstrip().startswith(tuple("=+-@"))
    html = MarkdownIt().enable(["table", "strikethrough"]).render(as_markdown(table))
    (shown,) = re.findall(r"<td[^>]*>([^<]*)</td>", html)
    assert unescape(shown) == printable(name).strip()


def test_the_summary_fits_80_columns_and_cuts_no_figure(tmp_path):
    long_name = software("spoc128sliscplight256v1/opt64", 2000, code=120000, build="clang-O3")
    text = terminal(write_run(tmp_path / "run.jsonl", *JOBS[:10], long_name))
    assert max(map(len, text.splitlines())) <= 80
    assert not {"\x1b", "…"} & set(text)
    assert "broken" not in text
    for fact in ("novel/ref", "120,000", "model", "1,600", "250.0", "estimate"):
        assert fact in text


@pytest.mark.parametrize(
    "jobs",
    [
        [],
        [[verdict(job("a/x")), verdict(job("b/x", "other"), "fail")]],
        [software("a/x", 3, code=0, timing={"lengths": (0,)})],
        [software("a/x", 3, timing={"lengths": (7, 100000)}, judged={"status": "unverified"})],
        [software("a/x", 3, timing={"lengths": (5,), "metric": "nanoseconds", "method": "clock"})],
        [[measurement(job("a/x"), "luts", 9, "routed", imported=True)]],
        [[measurement(job("a/x"), "fmax_mhz", 9, "estimate", met=False), verdict(job("a/x"))]],
    ],
    ids=["empty", "verdicts", "length-0", "unverified", "nanoseconds", "unchecked", "clock-alone"],
)
def test_sparse_runs_get_a_report_in_place_of_the_last(tmp_path, jobs):
    run = write_run(tmp_path / "run.jsonl", *jobs)
    (tmp_path / "out/stale").mkdir(parents=True)
    write_report([run], tmp_path / "out", pytest.fail)
    assert {path.name for path in tmp_path.iterdir()} == {"run.jsonl", "out"}
    assert not (tmp_path / "out/stale").exists()
    assert ("crypto_aead/a/x" in (tmp_path / "out/index.html").read_text()) == bool(jobs)
    has_figures = any(record["kind"] == "measurement" for records in jobs for record in records)
    assert ("a/x" in terminal(run)) == has_figures


def test_the_command_gives_the_same_bytes_for_the_same_results(tmp_path):
    records = [record for records in JOBS[:10] for record in records]
    write_report([write_run(tmp_path / "run.jsonl", records)], tmp_path / "first", pytest.fail)
    random.Random(1).shuffle(records)
    write_run(tmp_path / "results/runs/run.jsonl", records)
    result = lwcbench("report", "--json", workspace=tmp_path)
    assert result.status == 0

    def contents(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    first, second = contents(tmp_path / "first"), contents(tmp_path / "reports/latest")
    assert [name for name in first | second if first.get(name) != second.get(name)] == []
    ranks = result.records("rank")
    assert len(ranks) == len(result.stdout.splitlines())
    best = next(rank for rank in ranks if rank["table"] == "mcu-aead-1536b-primitives")
    wanted = ("rank", "implementation", "metric", "function", "message_bytes", "value")
    assert [best[key] for key in wanted] == [
        1,
        "crypto_aead/toy/fast",
        "cycles",
        "encrypt",
        1536,
        15460,
    ]


def test_a_report_takes_over_only_what_is_unchanged(tmp_path):
    def written(folder, name, per_byte, *more):
        jobs = software("a/x", 10), software("a/x", per_byte, platform="host"), *more
        write_report([write_run(tmp_path / f"{name}.jsonl", *jobs)], tmp_path / folder, pytest.fail)
        files = (path for path in (tmp_path / folder).rglob("*") if path.is_file())
        return {path.relative_to(tmp_path / folder): path.read_bytes() for path in files}

    kept = tmp_path / "out/tables/mcu-aead-code-primitives.tex"
    written("out", "monday", 5)
    before = kept.stat().st_ino
    assert written("out", "tuesday", 6) == written("afresh", "tuesday", 6)
    assert kept.stat().st_ino == before
    kept.write_text("edited for a paper")
    assert written("out", "tuesday", 6) == written("afresh", "tuesday", 6)
    elsewhere = software("b/x", 1, platform="host")
    assert written("out", "friday", 6, elsewhere) == written("anew", "friday", 6, elsewhere)
    assert "b (it was not run on this platform)" in kept.read_text()


def test_the_command_selects_and_warns(tmp_path):
    run = write_run(tmp_path / "run.jsonl", *JOBS[:10])
    run.write_bytes(run.read_bytes()[:-9])
    options = ["-p", "mcu", "--only", "*/toy/*", "--baseline", "chacha20poly1305"]
    result = lwcbench("report", run, *options, "--table", "*long-impl*", workspace=tmp_path)
    assert result.status == 0
    assert "not a whole record" in result.stderr
    assert Path(re.search("As LaTeX: (.*)", result.stdout)[1]).read_text().startswith("\\begin")
    assert re.search(r"2 +toy +small +gcc-O2 +50.0 +5.00 +2.50", result.stdout)
    assert "not a whole record" in (tmp_path / "reports/latest/index.html").read_text()
    result = lwcbench("report", run, "--table", "mcu-aead-code-prim", workspace=tmp_path)
    assert (result.status, "name is mcu-aead-code-primitives" in result.stderr) == (2, True)


def test_a_ranking_that_is_cut_short_names_its_whole_table(tmp_path):
    jobs = (software(f"a/{n}", n, timing={"lengths": [16]}) for n in range(1, 63))
    text = terminal(write_run(tmp_path / "run.jsonl", *jobs))
    assert "The report has 2 more" in text
    assert "lwcbench report --table mcu-aead-16b-implementations" in text


@given(st.floats(1e-3, 1e6), st.floats(2, 1e6))
def test_ticks_are_few_and_keep_clear_of_each_other(low, span):
    ticks = round_values(low, low * span)
    assert 2 <= len(ticks) <= 8
    assert all(b / a > 0.999 * span**0.1 for a, b in itertools.pairwise(ticks))


def test_cores_are_ranked_by_frequency(report):
    rows = table_rows(report, "fpga-aead-frequency-implementations")
    assert [(row["rank"], row["frequency"]) for row in rows] == [(1, 250), (2, 200), (3, 100)]
