"""The page that sets our figures beside the papers': its data, its arithmetic and its verdicts."""

import math
import re

import pytest
from markdown_it import MarkdownIt

from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, BUNDLED_PLATFORMS, Workspace
from lwcbench.report import write_report
from lwcbench.report.papers import papers_page
from lwcbench.report.publishing import publish_run
from lwcbench.results.rankings.analysis import View, analyse
from lwcbench.results.rankings.counterparts import Counterparts
from lwcbench.results.rankings.papers import Ruling, figures_beside, judge, literature
from made_up_runs import calls, core, job, measurement, software, verdict, write_run

PAPERS = literature().papers
CLAIMS = [claim for paper in PAPERS for claim in paper.claims]
TABLES = {table.key: table for paper in PAPERS for table in paper.tables}
SPOC, GCM = "spoc64sliscplight192v1/rtl", "aes128gcmv1/rtl"
SMALLER = "SpoC-64 is smaller than AES-GCM on Artix-7"
CLOCKS_FASTER = "SpoC-64 clocks faster than AES-GCM on Artix-7"
BEATS_CHACHA = "On a Cortex-M3, Ascon-128 is faster"
LENGTHS = (0, 8, 16, 32, 64, 128, 1024, 1536)


@pytest.fixture
def analysis(tmp_path):
    def of(*jobs, **fields):
        return analyse([write_run(tmp_path / "a.jsonl", *jobs, **fields)], View(), pytest.fail)

    return of


def judged(analysis, start):
    (claim,) = [claim for claim in CLAIMS if claim.says.startswith(start)]
    return judge(claim, Counterparts(analysis))


def beside(analysis, key, label):
    (line,) = [line for line in TABLES[key].rows if line.label == label]
    figures = figures_beside(TABLES[key], line, Counterparts(analysis))
    return [figure and figure.value for figure in figures]


def built(records, build):
    return [record | {"build": build} for record in records]


def artix7_cores(luts=700, mhz=400, build="r1"):
    spoc = built(core(SPOC, 14, luts, mhz, platform="artix7-yosys"), build)
    return spoc, core(GCM, 0.625, 2000, 300, platform="artix7-yosys")


def on_sam3x8e(name, per_byte, **fields):
    return software(name, per_byte, setup=10 * per_byte, platform="sam3x8e", **fields)


def probes():
    yield from (claim.ours for claim in CLAIMS)
    for table in TABLES.values():
        yield from (table.ours.amended(r, c) for r in table.rows for c in table.columns)


def test_every_counterpart_is_shipped_and_every_row_is_whole():
    named = [probe for probe in probes() if probe.code and probe.quantity]
    for probe in (*named, *(each.amended(each.over) for each in named if each.over)):
        assert list(BUNDLED_IMPLEMENTATIONS.glob(f"crypto_*/{probe.code}")), probe.code
        assert (BUNDLED_PLATFORMS / probe.platform / "platform.toml").is_file(), probe.platform
    for table in TABLES.values():
        assert {len(row.paper) for row in table.rows} == {sum(c.in_paper for c in table.columns)}


def test_a_run_of_all_the_named_code_leaves_no_gap(analysis):
    named = [probe for probe in probes() if probe.code and probe.quantity]
    named += [probe.amended(probe.over) for probe in named if probe.over]
    named += [
        named[0].model_copy(update={"platform": "sam3x8e", "code": code, "build": ""})
        for code in ("chacha20poly1305", "blake2s")
    ]
    jobs = {}
    for probe in named:
        is_core = bool(re.search("yosys|ecp5|asic", probe.platform))
        code = probe.code if "/" in probe.code else f"{probe.code}/{'rtl' if is_core else 'ref'}"
        (folder,) = BUNDLED_IMPLEMENTATIONS.glob(f"crypto_*/{code}")
        name = f"{folder.parts[-3]}/{code}"
        owner = job(name, probe.platform, "r1")
        if is_core:
            area = "gate_equivalents" if "asic" in probe.platform else "luts"
            sizes = {area: 900, "ffs": 400}
            sizes |= {} if "6-yosys" in probe.platform else {"fmax_mhz": 200}
            sizes |= {"power_mw": 3} if "asic" in probe.platform else {}
            figures = list(calls(owner, 2, 40, "simulation", LENGTHS, key="new"))
        else:
            sizes = {"code_bytes": 900, "stack_bytes": 100}
            figures = [*calls(owner, 20, 90, lengths=LENGTHS), *calls(owner, 900, 90, batch=128)]
        figures += [measurement(owner, metric, value) for metric, value in sizes.items()]
        jobs[name, probe.platform] = [*figures, verdict(owner)]
    counterparts = Counterparts(analysis(*jobs.values()))

    of_ours = [claim for claim in CLAIMS if claim.ours.quantity != "place_among_finalists"]
    assert Ruling.UNMEASURED not in {judge(claim, counterparts).ruling for claim in of_ours}
    for table in TABLES.values():
        for line in table.rows:
            figures = figures_beside(table, line, counterparts)
            for heading, figure in zip(table.columns, figures, strict=True):
                probe = table.ours.amended(line, heading)
                is_wanted = probe.code and probe.quantity not in ("", *line.without)
                assert bool(figure) == bool(is_wanted), (table.key, line.label, heading.title)


@pytest.mark.parametrize(
    ("luts", "ruling"), [(1999, Ruling.HOLDS), (2000, Ruling.FAILS), (2600, Ruling.FAILS)]
)
def test_a_verdict_follows_the_figures(analysis, luts, ruling):
    judgement = judged(analysis(*artix7_cores(luts=luts)), SMALLER)
    assert (judgement.ruling, judgement.figure.value) == (ruling, luts / 2000)


@pytest.mark.parametrize(
    ("mhz", "ruling"),
    [(400, Ruling.HOLDS), (360, Ruling.CLOSE), (260, Ruling.CLOSE), (240, Ruling.FAILS)],
)
def test_two_estimates_within_their_error_decide_nothing(analysis, mhz, ruling):
    assert judged(analysis(*artix7_cores(mhz=mhz)), CLOCKS_FASTER).ruling == ruling


@pytest.mark.parametrize(("spread", "ruling"), [(0.001, Ruling.HOLDS), (0.15, Ruling.CLOSE)])
def test_a_timing_within_its_spread_decides_nothing(analysis, spread, ruling):
    timing = {"method": "counter", "spread": spread, "machine": "alpha"}
    timed = analysis(software("icepole128v1/opt", 8, platform="x86-64", timing=timing))
    assert judged(timed, "Plain C").ruling == ruling


def test_a_figure_of_another_kind_is_shown_but_settles_nothing(analysis):
    owner = job("aceae128v1/rtl", "asic-osu018", "r1")
    for area in (1000, 9000):
        records = [measurement(owner, "gate_equivalents", area, "synthesized"), verdict(owner)]
        judgement = judged(analysis(records), "One module")
        assert (judgement.ruling, judgement.figure.value) == (Ruling.UNTOLD, area)


def test_a_missing_or_failed_side_gives_no_verdict(analysis):
    spoc, gcm = artix7_cores()
    failed = [*gcm[:-1], gcm[-1] | {"status": "fail"}]
    imported = [record | {"imported": True} for record in gcm[:-1]] + gcm[-1:]
    for jobs in ([spoc], [spoc, failed], [spoc, imported], artix7_cores(build="r3")):
        assert judged(analysis(*jobs), SMALLER) == (Ruling.UNMEASURED, None, 0)


def test_a_users_code_is_on_neither_side_of_a_comparison(analysis):
    ours = on_sam3x8e("ascon128v12/ref", 200), on_sam3x8e("chacha20poly1305/opt", 100)
    theirs = on_sam3x8e("ascon128v12/mine", 1), on_sam3x8e("chacha20poly1305/mine", 2)
    judgement = judged(analysis(*ours, *theirs), BEATS_CHACHA)
    assert judgement.ruling == Ruling.FAILS
    assert judgement.figure.value == pytest.approx(0.5, rel=0.01)


def test_a_submission_with_our_ids_is_not_ours(analysis):
    assert papers_page(analysis(*artix7_cores(), selection={"paths": []}))
    assert not papers_page(analysis(*artix7_cores(), selection={"paths": ["theirs.zip"]}))


@pytest.mark.parametrize(
    ("key", "platform"), [("ace-msp430", "msp430"), ("ace-cortex-m3", "cortex-m3")]
)
def test_the_ace_papers_cycles_give_its_throughput_and_energy(analysis, key, platform):
    for line in TABLES[key].rows[:5]:
        cycles, kbps, nanojoules = line.paper[:3]
        operation = "hash" if "hash" in line.code else "aead"
        owner = job(f"crypto_{operation}/{line.code}/ref", platform)
        if line.block_bytes:
            records = calls(owner, cycles / line.block_bytes, 500)
        else:
            shape = {"message_bytes": line.message_bytes, "ad_bytes": line.ad_bytes}
            function = "hash" if operation == "hash" else "encrypt"
            records = [measurement(owner, "cycles", cycles, "model", function=function, **shape)]
        ours = beside(analysis([*records, verdict(owner)]), key, line.label)
        assert ours[:3] == pytest.approx([cycles, kbps, nanojoules], rel=0.002)


def test_a_row_is_of_one_code_and_adds_the_cost_of_ad(analysis):
    fast = software("aceae128v1/opt32", 100, setup=500, code=9000, platform="msp430")
    small = software("aceae128v1/ref", 300, code=900, platform="msp430")
    cycles, _, _, flash, _ = beside(analysis(fast, small), "ace-msp430", "With 16 B of AD")
    assert (cycles, flash) == (500 + 100 * (128 + 16), 9040)


def test_a_batch_is_counted_for_each_message(analysis):
    owner = job("aceae128v1/batch-avx2", "x86-64")
    records = [*calls(owner, 70, 0), *calls(owner, 128 * 10, 128 * 256, batch=128), verdict(owner)]
    assert beside(analysis(records), "ace-x86", "ACE-AE-128, AVX2")[-1] == 10 + 256 / 128
    assert beside(analysis(records), "ace-x86", "Permutation, AVX2")[-1] == 10 * 8 / 40


def aez_latency(length, *, mended):
    """Equations 4 to 11 of the AEZ paper, in bytes and with no AD."""
    if length < 16:
        return 36 + 15 + 14 * (length == 0) + 49 * (length > 0 or not mended)
    pairs, rest = divmod(length - 16, 32)
    full = 25 * (pairs + (rest > 0 and not mended)) + 5 if pairs else 0
    uv = 11 * math.ceil(rest / 16) + 13 + (2 if rest == 16 else 4) if rest else 0
    return 36 + 15 + 12 + full + uv + (38 if rest else 32)


def test_the_aez_curves_and_rows_are_the_papers_equations():
    table = TABLES["aez-length"]
    for index, curve in enumerate(table.curves):
        expected = [aez_latency(length, mended=bool(index)) for length in range(2048)]
        assert list(map(curve.cycles, range(2048))) == expected
        assert all(line.paper[index] == expected[line.message_bytes] for line in table.rows)


def test_a_published_report_has_the_page_and_says_what_is_missing(tmp_path):
    aez = core("aezv4/rtl", 0.75, 3000, platform="virtex6-yosys")
    ace = software("aceae128v1/msp430", 1000, setup=32000, platform="msp430")
    publish_run(Workspace(tmp_path), write_run(tmp_path / "a.jsonl", *artix7_cores(), aez, ace))
    folder = tmp_path / "reports/published"
    assert "(papers.md)" in (folder / "README.md").read_text()
    page = (folder / "papers.md").read_text()
    assert f"| {SMALLER} (0.88 times) | holds | 0.350 " in page
    assert "| SpoC-64 is smaller than AES-GCM on Spartan-6 | not in this run |" in page
    assert "| Encrypt 128 B | the paper | 1,445,059 | 11.34 | 1,461 | 1,740 | 330 |" in page
    assert "/msp430 (gcc-O2) | 160,000 | 102.4 | 161.7 | 1,040 | 208 |" in page
    assert "| Hash 16 B | ours: not in this run |" in page
    html = MarkdownIt("commonmark").enable("table").render(page)
    assert html.count("<table>") == 1 + len(PAPERS) + len(TABLES)
    plots = re.findall(r'src="([^"]*)', html)
    assert len(plots) == 2 and all((folder / plot).is_file() for plot in plots)


@pytest.mark.parametrize("is_shipped", [True, False])
def test_a_report_has_the_page_only_with_something_to_compare(tmp_path, is_shipped):
    name = "aezv4/rtl" if is_shipped else "aezv4/mine"
    run = write_run(tmp_path / "a.jsonl", core(name, 0.75, 3000, platform="virtex6-yosys"))
    folder = tmp_path / "report"
    write_report([run], folder, pytest.fail)
    assert ('href="papers.html"' in (folder / "index.html").read_text()) == is_shipped
    assert (folder / "papers.html").is_file() == is_shipped
    if is_shipped:
        page = (folder / "papers.html").read_text()
        assert '<span class="tag pass">holds</span>' in page
        files = re.findall(r'(?:href|src)="(?!data:)([^"#]+)', page)
        assert all((folder / file).is_file() for file in files)


RIVALS = ("elephant160v2", "giftcofb128v1", "grain128aeadv2", "isapa128av20", "romulusn")
RIVALS += ("photonbeetleaead128rate128v1", "schwaemm256128v2", "tinyjambu128v2", "xoodyakround3")


@pytest.mark.parametrize(
    ("ascons", "rivals", "ruling"),
    [
        (250, 9, Ruling.HOLDS),
        (50, 9, Ruling.FAILS),
        (290, 9, Ruling.CLOSE),
        (250, 8, Ruling.UNMEASURED),
    ],
)
def test_ascons_place_is_among_other_peoples_code_for_all_finalists(
    tmp_path, ascons, rivals, ruling
):
    speeds = {"ascon128v12": ascons} | {name: 100 * n for n, name in enumerate(RIVALS[:rivals], 1)}
    theirs = [software(f"{name}/x@them", n, platform="cortex-m4") for name, n in speeds.items()]
    ours = [
        software(f"{n}/ref", 1, platform="cortex-m4") for n in ("ascon128v12", "chacha20poly1305")
    ]
    origin = {"name": "them", "repository": "r", "commit": "0aee4ed"}
    files = [
        write_run(tmp_path / "a.jsonl", *ours),
        write_run(tmp_path / "b.jsonl", *theirs, origin=origin),
    ]
    found = judged(analyse(files, View(), pytest.fail), "On a Cortex-M3, Ascon is third")
    assert found.ruling == ruling
