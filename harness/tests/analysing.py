"""Rankings of made-up runs, as frames that a test can ask about."""

import pandas as pd


def ranked(analysis, key, level="primitive", category=0):
    """A frame of the ranking's entries and amounts."""
    category = analysis.categories[category]
    ranking = analysis.ranking(category, category.criteria[key], level)
    best, baseline = ranking.places[0].amount, ranking.baseline and ranking.baseline.amounts[key]
    return pd.DataFrame(
        {name: getattr(row.entry, name) for name in ("primitive", "name", "build", "marks")}
        | {name: each.value for name, each in row.amounts.items()}
        | {"rank": rank, "spread": own.spread, "noisy": own.noisy}
        | {
            "to_best": own.value / best.value,
            "to_baseline": baseline and own.value / baseline.value,
        }
        for rank, row, own in ranking.places
    )


def listed(rows, *columns):
    return [tuple(row) for row in rows[list(columns)].to_numpy()]


def timed(machine, **fields):
    return {"platform": "host", "timing": {"method": "calibrated", "machine": machine, **fields}}
