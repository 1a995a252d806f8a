"""Which verdict and figures stand when several runs hold one job."""

import pytest

from analysing import ranked, timed
from lwcbench.results.rankings.analysis import View, analyse
from made_up_runs import job, software, verdict, write_run


def merged(tmp_path, *runs):
    """`runs` are (machine, job...), oldest first; they are given newest first."""
    files = [
        write_run(tmp_path / f"{day}.jsonl", *jobs, machine=machine, day=day)
        for day, (machine, *jobs) in enumerate(runs, 1)
    ]
    return analyse(files[::-1], View(), pytest.fail)


def test_machines_share_modelled_figures_but_not_timings(tmp_path):
    analysis = merged(
        tmp_path,
        ("alpha", software("a/x", 1, **timed("alpha")), software("a/x", 10)),
        (
            "beta",
            software("b/x", 2, **timed("beta")),
            software("b/x", 20),
            [verdict(job("a/x", "host"), "fail"), verdict(job("a/x"), "skipped")],
        ),
    )
    assert {
        category.place: list(ranked(analysis, "long", category=n)["primitive"])
        for n, category in enumerate(analysis.categories)
    } == {"host on alpha": ["a"], "host on beta": ["b"], "mcu": ["a", "b"]}


@pytest.mark.parametrize(
    ("machine", "later", "costs"),
    [
        ("alpha", software("a/x", 7), [7]),
        ("alpha", [verdict(job("a/x"))], [10]),
        ("alpha", software("a/x", 7)[:-1], [10]),  # cut off before its verdict
        ("alpha", [verdict(job("a/x"), "fail")], []),
        ("beta", [verdict(job("a/x"), "fail")], []),
        ("alpha", [verdict(job("a/x", source_hash="edited"))], []),
    ],
)
def test_a_later_run_replaces_or_voids_figures(tmp_path, machine, later, costs):
    (category,) = merged(tmp_path, ("alpha", software("a/x", 10)), (machine, later)).categories
    assert [row.amounts["long"].value for row in category.contestants if row.amounts] == costs


def test_a_pass_elsewhere_does_not_hide_a_failure(tmp_path):
    analysis = merged(
        tmp_path, ("alpha", [verdict(job("a/x"), "fail")]), ("beta", software("a/x", 1))
    )
    assert [entry.status for entry in analysis.entries] == ["fail"]


def depth(name, status="pass", **fields):
    return {"judged": {"depth": name, "status": status, "flags": "gcc -O2", **fields}}


@pytest.mark.parametrize(
    ("earlier", "later", "status", "marks"),
    [
        (depth("standard", "unsafe"), depth("quick"), "unsafe", ("unsafe",)),
        (depth("thorough", "fail"), depth("standard"), "fail", ()),
        (depth(None, "fail"), depth("quick"), "fail", ()),
        (depth("standard"), depth("quick", "fail"), "fail", ("quick",)),
        (depth("standard"), depth("quick"), "pass", ()),
        (depth("standard"), depth("quick", flags="gcc -O2 -DX"), "pass", ("quick",)),
        (depth("standard"), depth("quick") | {"source_hash": "edited"}, "pass", ("quick",)),
        (depth("quick", "fail"), depth("standard"), "pass", ()),
        (depth("quick"), depth("quick"), "pass", ("quick",)),
    ],
)
def test_a_quick_verdict_is_marked_and_hides_no_deeper_one(tmp_path, earlier, later, status, marks):
    runs = [("alpha", software("a/x", 10, **fields)) for fields in (earlier, later)]
    (entry,) = merged(tmp_path, *runs).entries
    assert (entry.status, entry.marks) == (status, marks)
