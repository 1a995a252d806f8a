"""What a report tells its reader: coverage, gaps, standings, absences, and what is for print."""

import csv
import json
import re
import shutil
import subprocess
from html import unescape

import pytest
from pypdf import PdfReader

from every_verdict import JOBS
from lwcbench.report import write_report
from made_up_runs import write_run


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report([write_run(folder / "run.jsonl", *JOBS)], folder / "latest", pytest.fail)
    return folder / "latest"


def table(report, name):
    return json.loads((report / f"tables/{name}.json").read_text())


def words_on_page(report, name):
    (page,) = (report / "implementations").glob(f"crypto-aead-{name}-????????.html")
    return " ".join(unescape(re.sub("<[^>]*>", " ", page.read_text())).split())


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("asconaead128-small", "Coverage 7,115 of 7,121 cases"),
        ("asconaead128-small", "round-trip 2,419 2,425 \N{EN DASH} no room for the longest"),
        ("chacha20poly1305-openssl", "0 of 8 cases; not made: constant-time"),
        ("chacha20poly1305-openssl", "Shared libraries libcrypto (OpenSSL 3.0.17)"),
        ("aceae128v1-opt", "Not measured Cycles at 1536 bytes: it does not fit the RAM"),
        ("ascon128v12-opt", "gcc-O2 pass quick"),
        ("asconaead128-rtl", "Part LFE5U-45F Parameters ROUNDS = 2"),
        ("asconaead128-rtl", "Frequency 250.0 MHz, routed: after placing and routing."),
    ],
)
def test_an_implementations_page_says_how_far_it_was_checked_and_measured(report, name, words):
    assert words in words_on_page(report, name)


def test_a_quick_figure_is_marked_in_every_format(report):
    marks = {"md": "| opt q |", "tex": "opt q\\strut", "csv": "/opt,quick,", "json": '"quick"'}
    for suffix, mark in marks.items():
        text = (report / f"tables/cortex-m4-aead-1536b-primitives.{suffix}").read_text()
        assert text.count(mark) == 1, suffix


def test_every_ranking_shows_the_standing_and_has_a_form_with_a_row_for_each_family(report):
    rows = table(report, "cortex-m4-aead-1536b-families")["rows"]
    assert [(row["name"], row["standing"]) for row in rows] == [
        ("ICEPOLE-128 v1", "attacked"),
        ("Ascon-AEAD128", "standard"),
        ("ChaCha20-Poly1305", "standard"),
        ("AEZ v5", "eliminated"),
        ("AES-128-GCM", "standard"),
    ]
    for file in (report / "tables").glob("*.md"):
        if re.search(r"^\| (Rank|Family|Primitive) ", text := file.read_text(), re.M):
            assert "| Standing |" in text, file.name


def test_every_measured_length_has_a_ranking(report):
    for length in (0, 16, 64, 128, 1024, 1536):
        rows = table(report, f"cortex-m0plus-aead-{length}b-families")["rows"]
        assert rows[0][f"{length}B"] == 600 + 40 * length


def test_the_overview_has_a_short_packet_beside_the_long_message(report):
    ascon = table(report, "overview-aead-families")["rows"][0]
    figures = [ascon[f"cortex-m4-aead{part}_figure"] for part in ("-16b", "")]
    assert (ascon["family"], figures) == ("Ascon", [620, pytest.approx(31020 / 1536)])


@pytest.mark.parametrize(
    ("ranking", "name", "reason"),
    [
        ("cortex-m4-aead-1536b", "ACE", "at 1536 bytes: it does not fit the RAM"),
        ("cortex-m4-aead-1536b", "SpoC", "it failed: a wrong tag"),
        ("cortex-m4-aead-1536b", "Xoodyak", "it was skipped: it is for x86"),
        ("cortex-m4-aead-1536b", "novel", "it could not be verified: no vectors"),
        ("cortex-m4-aead-code", "ChaCha20-Poly1305", "it calls a shared library"),
        ("cortex-m0plus-aead-code", "AEZ", "it was not run on this platform"),
        ("ecp5-aead-area", "AEZ", "it has no core"),
    ],
)
def test_what_is_absent_from_a_table_has_its_reason(report, ranking, name, reason):
    absent = table(report, f"{ranking}-families")["absent"]
    assert reason in next(each["reason"] for each in absent if each["name"] == name)
    assert reason in (report / f"tables/{ranking}-families.md").read_text()


def test_what_is_absent_from_a_plot_has_its_reason(report):
    notes = (report / "plots/cortex-m4-aead-pareto.md").read_text()
    assert "ChaCha20-Poly1305 (it calls a shared library" in notes
    assert "SpoC-64 (it failed: a wrong tag)" in notes


@pytest.mark.parametrize("file", ["tables/{}-1536b-families.tex", "plots/{}-length.tex"])
def test_a_caption_states_compiler_flags_method_and_error(report, file):
    text = (report / file.format("cortex-m4-aead")).read_text().replace(r"\allowbreak{}", "")
    text = text.replace(r"\mbox{-}", "-")
    (caption,) = re.findall(r"\\caption.*", text)
    for fact in ("GCC 12.2.1", "-mcpu=cortex-m4", "-O2", "Method model", r"median error is 1.7\%"):
        assert fact in caption


def test_the_documents_carry_the_findings(report):
    inputs = re.findall(r"\\input{(.*)}", (report / "report.tex").read_text())
    latex = "".join((report / name).read_text() for name in inputs[:2])
    for text in (latex, (report / "report.md").read_text()):
        for finding in ("a wrong tag", "it reads past the AD", "The leader in each ranking"):
            assert finding in text


def fonts_of(page):
    return [font.get_object() for font in page["/Resources"]["/Font"].values()]


def test_a_plot_embeds_its_fonts(report):
    (page,) = PdfReader(report / "plots/cortex-m4-aead-pareto.pdf").pages
    assert "Ascon-AEAD128" in page.extract_text()
    assert ["/FontFile2" in font["/FontDescriptor"] for font in fonts_of(page)] == [True]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_and_plots_fit_one_column_with_no_text_under_7_points(report, tmp_path):
    files = [*report.glob("tables/*-aead-1536b-families.tex"), *report.glob("plots/*.tex")]
    files.append(report / "tables/ecp5-aead-throughput-per-area-families.tex")
    body = "".join(file.read_text() + r"\clearpage" for file in files)
    assert "table*" not in body
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        rf"\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", f"-output-directory={tmp_path}", tmp_path / "paper"]
    done = subprocess.run(command, cwd=report, capture_output=True, errors="replace", check=True)
    assert "Overfull" not in done.stdout
    sizes = set()

    def note_size(text, matrix, text_matrix, _font, size):
        if text.strip():
            sizes.add(size * max(map(abs, matrix[:2])) * max(map(abs, text_matrix[:2])))

    for page in PdfReader(tmp_path / "paper.pdf").pages:
        page.extract_text(visitor_text=note_size)
    assert 7 <= min(sizes) < 7.5


@pytest.mark.parametrize(
    ("name", "start"),
    [
        (
            "cortex-m0plus-aead-ram-primitives",
            "Rank|Primitive|Implementation|Build|RAM|To best|To baseline|Stack|Static|Code|Long",
        ),
        ("overview-aead", "Primitive|cortex-m0plus|cortex-m4|"),
    ],
)
def test_newer_columns_of_a_csv_file_come_after_the_older(report, name, start):
    headings = next(csv.reader((report / f"tables/{name}.csv").read_text().splitlines()))
    assert "|".join(each.partition(" (")[0] for each in headings).startswith(start)
    assert "Standing" in headings
