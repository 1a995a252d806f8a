"""Criteria, ties and marks of rankings."""

import pytest

from analysing import listed, ranked, timed
from lwcbench.base.errors import UserError
from lwcbench.report.findings import conformance_table
from lwcbench.results.rankings.ranking import pareto_front, shared_ranks
from lwcbench.results.rankings.relative import relative_speeds
from lwcbench.results.rankings.speed import Amount
from lwcbench.results.rankings.speed_quantities import lengths_to_feature
from made_up_runs import calls, core, gap, job, measurement, software, verdict


def relative(analysis, primitive):
    places = relative_speeds(analysis.categories[0]).places
    (row,) = [place.row for place in places if place.row.entry.primitive == primitive]
    return {key: amount.value for key, amount in row.amounts.items()}


def test_a_primitive_stands_by_its_best_code_for_each_criterion(analysed):
    analysis = analysed(
        software("a/fast", 10, code=9000),
        software("a/fast", 12, code=7000, build="gcc-Os"),
        software("a/small", 90, code=500),
        software("aes128gcmv1/ref", 40, code=2000),
    )
    speed = ranked(analysis, "long")
    assert listed(speed, "rank", "name", "build", "long", "to_best", "to_baseline") == [
        (1, "fast", "gcc-O2", 10, 1, 0.25),
        (2, "ref", "gcc-O2", 40, 4, 1),
    ]
    assert listed(speed, "setup", "16B", "1536B", "flash", "ram")[0] == (100, 260, 15460, 9040, 208)
    assert listed(ranked(analysis, "code", "implementation"), "name", "code") == [
        ("small", 500),
        ("ref", 2000),
        ("fast", 7000),
    ]


def test_only_checked_code_is_ranked_and_hazards_are_marked(analysed):
    analysis = analysed(
        *(software(f"{s}/x", 1, judged={"status": s}) for s in ("fail", "skipped", "unverified")),
        software("unjudged/x", 1)[:-1],
        software("warned/x", 2, judged={"status": "warn"}),
        software("unsafe/x", 3, judged={"status": "unsafe"}),
        software("own/x", 4, judged={"evidence": ["submitted"]}),
        software("both/x", 5, judged={"evidence": ["submitted", "official"]}),
    )
    assert listed(ranked(analysis, "1536B"), "primitive", "marks") == [
        ("warned", ("warn",)),
        ("unsafe", ("unsafe",)),
        ("own", ("own vectors",)),
        ("both", ()),
    ]


@pytest.mark.parametrize(
    ("note", "is_marked"),
    [
        ("constant time not checked: valgrind is missing", True),
        ("constant time and reads outside buffers not checked: no plugins", True),
        ("constant time checked on a rebuild with -mno-sha, because Valgrind cannot", False),
        ("stack growth was not checked: too few lengths could be run", False),
    ],
)
def test_a_pass_without_the_constant_time_check_is_marked(analysed, note, is_marked):
    analysis = analysed(
        software("a/x", 2, build="clang-O3"), software("a/x", 1, judged={"notes": [note]})
    )
    marks = ("constant time not checked",) * is_marked
    assert listed(ranked(analysis, "1536B"), "build", "marks") == [("gcc-O2", marks)]
    assert conformance_table(analysis).texts == [["crypto_aead/a/x", "pass" + " ^" * is_marked]]


def test_a_wrapper_of_a_shared_library_has_no_size_rank(analysed):
    analysis = analysed(
        software("a/wrapper", 1, code=90, judged={"shared_libraries": ["crypto"]}),
        software("b/ref", 5),
    )
    assert list(ranked(analysis, "long")["primitive"]) == ["a", "b"]
    assert (
        list(ranked(analysis, "code")["primitive"])
        == list(ranked(analysis, "ram")["primitive"])
        == ["b"]
    )


@pytest.mark.parametrize(
    ("figures", "ranks"),
    [
        ([(100, 2), (101, 2), (110, 2)], [1, 1, 3]),
        ([(100, 0), (100, 0), (101, 0)], [1, 1, 3]),
        ([(100, 3), (102, 3), (104, 3), (106, 3)], [1, 1, 3, 3]),  # no chain
        ([(100, 50), (110, 1), (140, 1)], [1, 1, 3]),  # one vague figure does not join two
    ],
)
def test_figures_within_the_spread_share_a_rank(figures, ranks):
    assert shared_ranks(Amount(*each) for each in figures) == ranks


def test_a_slope_carries_the_spread_and_noise_of_its_ends(analysed):
    analysis = analysed(software("a/x", 10, **timed("alpha", spread=0.01, noisy=True)))
    (row,) = ranked(analysis, "long").to_dict("records")
    assert row["spread"] == pytest.approx((103.4 + 154.6) / 512)
    assert row["noisy"]


def timings(name, build, by_length):
    owner = job(name, "host", build)
    call = {"function": "encrypt", "ad_bytes": 0, "machine": "alpha"}
    return [verdict(owner)] + [
        measurement(owner, "cycles", cycles, "calibrated", message_bytes=n, spread=spread, **call)
        for n, (cycles, spread) in by_length.items()
    ]


def test_an_unsteady_timing_does_not_win_the_long_ranking(analysed):
    analysis = analysed(
        timings("a/x", "unsteady", {64: (50, 1), 128: (299, 2), 1024: (620, 83), 1536: (651, 2)}),
        timings("b/x", "steady", {128: (200, 1), 1024: (500, 2), 1536: (600, 2)}),
    )
    assert listed(ranked(analysis, "long"), "build", "long") == [
        ("steady", 100 / 512),
        ("unsteady", 352 / 1408),
    ]


def test_a_slope_that_is_lost_in_its_spread_is_left_out(analysed):
    analysis = analysed(
        timings("a/x", "unsteady", {64: (250, 1), 1024: (620, 83), 1536: (651, 2)}),
        timings("b/x", "steady", {1024: (500, 2), 1536: (600, 2)}),
    )
    assert list(ranked(analysis, "long")["build"]) == ["steady"]


def test_code_measured_only_on_short_messages_has_no_long_figure(analysed):
    analysis = analysed(
        software("a/x", 9, timing={"lengths": (0, 16, 64, 128)}), software("b/x", 10)
    )
    assert list(ranked(analysis, "16B")["primitive"]) == ["a", "b"]
    assert list(ranked(analysis, "long")["primitive"]) == ["b"]


@pytest.mark.parametrize(
    ("measured", "chosen"),
    [
        ({0, 16, 64, 128, 1024, 1536}, [16, 64, 1536]),
        ({16, 64, 1536, 8192}, [16, 64, 1536, 8192]),
        ({7, 100}, [7, 100]),
        ({0}, [0]),
        (set(range(4097)), [16, 64, 1536]),
    ],
)
def test_featured_lengths(measured, chosen):
    assert lengths_to_feature(measured) == chosen


def test_methods_and_batches_are_ranked_apart(analysed):
    analysis = analysed(
        software("a/x", 10),
        calls(job("a/x"), 7, 0, "exact", metric="instructions"),
        calls(job("a/x"), 16, 0, batch=8),
        software("b/x", 5, timing={"metric": "instructions", "method": "exact"}),
    )
    assert {
        category.place: listed(ranked(analysis, "long", category=n), "primitive", "long")
        for n, category in enumerate(analysis.categories)
    } == {
        "mcu, cycles model": [("a", 10)],
        "mcu, cycles model, batches of 8": [("a", 2)],
        "mcu, instructions exact": [("b", 5)],
    }


def test_hardware_figures_match_the_aez_paper(analysed):
    """Its core takes 25 cycles for 32 bytes: 3434 Mbit/s and 0.747 Mbit/s/LUT in Table 3."""
    analysis = analysed(
        core("aezv5/rtl", 25 / 32, 4597, 335.3, power=500), core("b/rtl", 2, 500, 100)
    )
    rows = ranked(analysis, "throughput-per-area")
    assert list(rows["primitive"]) == ["b", "aezv5"]
    aez = rows.iloc[1]
    assert aez["throughput"] == pytest.approx(3434, abs=1)
    assert aez["throughput-per-area"] == pytest.approx(0.747, abs=0.0005)
    assert aez["energy"] == pytest.approx(0.5 / 3433.47e6 * 1e12)
    assert aez["16B"] == 40 + 12.5  # with a new key
    assert aez["latency"] == pytest.approx(52.5 / 335.3e6 * 1e9)
    assert analysis.categories[0].quantities["throughput"].method == "estimate"


def test_without_a_frequency_throughput_is_in_bits_per_cycle(analysed):
    analysis = analysed(core("a/rtl", 0.5, 1000))
    assert analysis.categories[0].quantities["throughput"].unit == "bits/cycle"
    assert list(ranked(analysis, "throughput")["throughput"]) == [16]


@pytest.mark.parametrize(("platform", "weight"), [("mcu", 3), ("atmega328p", 1)])
def test_the_aead_average_is_a_ratio_of_summed_times(analysed, platform, weight):
    analysis = analysed(
        software("chacha20poly1305/opt", 10, 1000, platform=platform),
        software("a/x", 20, 100, platform=platform),
    )
    row = relative(analysis, "a")
    assert (row["encrypt_128"], row["decrypt_16"]) == pytest.approx((2280 / 2660, 1170 / 430))
    expected = (2280 + 2290 + weight * (1160 + 1170)) / (2660 + 2670 + weight * (420 + 430))
    assert row["average"] == pytest.approx(expected)


def test_the_hash_average_is_a_mean_of_ratios(analysed):
    analysis = analysed(
        software("crypto_hash/blake2s/x", 10, 1000), software("crypto_hash/a/x", 20)
    )
    row = relative(analysis, "a")
    assert row["average"] == pytest.approx((11240 / 20580 + 2280 / 2660 + 1160 / 420) / 3)


def test_the_pareto_front_leaves_out_what_is_beaten(analysed):
    points = {"tiny": (100, 50), "tied": (100, 60), "beaten": (300, 50), "fast": (900, 5)}
    analysis = analysed(
        *(software(f"{n}/x", cost, code=size) for n, (size, cost) in points.items())
    )
    (category,) = analysis.categories
    front = pareto_front(
        category.contestants, category.quantities["code"], category.quantities["long"]
    )
    assert [row.entry.primitive for row in front] == ["tiny", "fast"]


def test_selection_keeps_the_baseline(analysed):
    jobs = [software("a/x", 10), software("b/x", 5), software("aes128gcmv1/x", 20)]
    jobs.append(software("a/x", 1, platform="other"))
    analysis = analysed(*jobs, only=["*/a/*"], platforms=["mcu"])
    assert len(analysis.categories) == 1
    assert listed(ranked(analysis, "long"), "primitive", "to_baseline") == [("a", 0.5)]
    for name in ("b", "crypto_aead/b/x"):
        assert list(ranked(analysed(*jobs, baselines=[name]), "long")["to_baseline"]) == [1, 2, 4]


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"platforms": ["mcv"]}, "did you mean mcu"),
        ({"only": ["zzz"]}, "nothing in these runs matches zzz"),
        ({"baselines": ["ascon12"]}, "did you mean ascon128"),
    ],
)
def test_a_selection_of_nothing_is_refused(analysed, selection, message):
    with pytest.raises(UserError, match=message):
        analysed(software("ascon128/x", 1), **selection)


def test_a_size_with_a_gap_in_it_is_not_ranked_as_a_small_one(analysed):
    partial = [each for each in software("a/x", 1) if each.get("metric") != "static_ram_bytes"]
    analysis = analysed(
        [gap(job("a/x"), "static_ram_bytes", "no map")], partial, software("b/x", 2)
    )
    assert list(ranked(analysis, "ram")["primitive"]) == ["b"]
    assert list(ranked(analysis, "code")["primitive"]) == ["a", "b"]


@pytest.mark.parametrize(
    ("reason", "others", "headline"),
    [
        ("that does not fit in memory", 2, "64B"),
        ("that does not fit in memory", 3, "1536B"),
        ("it is too slow", 2, "1536B"),
    ],
)
def test_the_headline_is_at_a_length_that_most_code_has_room_for(
    analysed, reason, others, headline
):
    no_room = gap(job("a/x"), "cycles", reason, message_bytes=1536, ad_bytes=0)
    cramped = [no_room, *software("a/x", 1, timing={"lengths": (16, 64)})]
    (category,) = analysed(cramped, *(software(f"b/x{n}", 2) for n in range(others))).categories
    assert category.headline.key == headline
