"""Answers a reader's question with one ranking, and says how to get the winner's code."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Operation, Shape
from lwcbench.inputs.settings import suggest
from lwcbench.operations import api_named
from lwcbench.report.links import whereabouts
from lwcbench.report.ranking_tables import Choice, ranking_table, stem_of
from lwcbench.report.strips import NAME_KEYS
from lwcbench.report.table import MARKS, Table
from lwcbench.results.ciphers import Standing, plain
from lwcbench.results.rankings.absences import lack
from lwcbench.results.rankings.analysis import Analysis
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.merging import Entry
from lwcbench.results.rankings.quantities import Quantity, Row
from lwcbench.results.rankings.ranking import Level, Ranking, best_first, firsts, fits
from lwcbench.results.rankings.speed_quantities import key_of


class Question(NamedTuple):
    operation: str | None
    shape: Shape | None
    by: str | None
    level: Level
    limits: Mapping[str, float]


class Recommendation(NamedTuple):
    ranking: Ranking
    table: Table
    advice: list[str]  # its last line is a command or a path, if there is a winner


def answers(analysis: Analysis, question: Question, choice: Choice) -> Iterator[Recommendation]:
    """Several only where the platform's figures are of several machines or methods."""
    for category in _categories(analysis, question):
        cost = _cost(category, question.shape)
        quantity = _criterion(category, question, cost)
        if missing := sorted(question.limits.keys() - category.quantities.keys()):
            raise UserError(
                f"--max-{missing[0]} does not apply: {category.title} has no such figure"
            )
        # Whatever it is ranked by, the code must be able to take the reader's length.
        able = {cost.key: math.inf} if cost and question.shape else {}
        ranking = analysis.ranking(category, quantity, question.level, {**question.limits, **able})
        if category.is_hardware:
            sizes = ["area", "frequency", "throughput"]
        else:
            sizes = ["flash"] * (quantity.key != "code" or "flash" in question.limits) + ["ram"]
        speed = [cost.key] if cost and (question.shape or not category.is_hardware) else []
        columns = choice.columns or ("rank", *NAME_KEYS, quantity.key, *speed, *sizes)
        unranked = _unverified(ranking)[: choice.top]
        table = ranking_table(
            analysis, stem_of(category), ranking, choice._replace(columns=columns), unranked
        )
        yield Recommendation(ranking, table, list(_advice(ranking, unranked)))


def _categories(analysis: Analysis, question: Question) -> list[Category]:
    single = [each for each in analysis.categories if each.batch == 1]
    measured = [each for each in single if any(row.shown and row.amounts for row in each.rows)]
    platforms = sorted({each.site.platform for each in measured})
    if len(platforms) > 1:
        raise UserError(f"say which platform with -p; choose from {', '.join(platforms)}")
    if not measured:
        entry = next((entry for entry in analysis.entries if entry.reason), None)
        why = f" ({entry.implementation} is {entry.status}: {entry.reason})" if entry else ""
        raise UserError(f"nothing that is selected has figures in these runs{why}")
    operations = {each.operation.removeprefix("crypto_"): each.operation for each in measured}
    usual = next((each for each in Operation if each in operations.values()), min(operations))
    name = (question.operation or usual).lower().removeprefix("crypto_")
    name = "auth" if name == "mac" else name
    if name not in operations:
        raise UserError(f"{platforms[0]} has no figures for {name}; {suggest(name, operations)}")
    api = api_named(operations[name])
    if not api.has_ad and question.shape and question.shape.ad_bytes:
        article = "an" if api.is_extendable else "a"
        raise UserError(
            f"{article} {api.title} takes no AD, so --length {question.shape} does not apply"
        )
    chosen = [each for each in measured if each.operation == operations[name]]
    # Published masked code is ranked only if nothing else was asked for.
    return [each for each in chosen if not (each.masking and _is_published(each))] or chosen


def _is_published(category: Category) -> bool:
    return all(row.entry.judged.is_published for row in category.rows if row.shown)


def _cost(category: Category, shape: Shape | None) -> Quantity | None:
    if shape is None:
        return category.longest_fitting(category.quantities.values())
    if key_of(shape) not in category.quantities:
        row = next(row for row in category.rows if row.shown and row.amounts)
        why = lack(row, Quantity("", "", "", "", function=category.function, shape=shape)).reason
        raise UserError(
            f"the cost at {shape} bytes is not known on {category.place}, and cannot be worked "
            f"out ({row.entry.implementation}: {why}); --lengths {shape} asks a run for it"
        )
    return category.quantities[key_of(shape)]


def _criterion(category: Category, question: Question, cost: Quantity | None) -> Quantity:
    known = {key: each for key, each in category.quantities.items() if each.metric}
    if question.by is None:
        usual = category.headline if category.is_hardware and not question.shape else cost
        if found := usual or category.headline or next(iter(known.values()), None):
            return found
    choices = ({"cycles": cost, cost.metric: cost} if cost else {}) | known
    by = question.by or "cycles"
    for key, quantity in choices.items():
        if plain(key) == plain(by):
            return quantity
    raise UserError(f"{category.title} cannot be ranked by {by}; {suggest(by, choices)}")


def _unverified(ranking: Ranking) -> list[Row]:
    rows = [row for row in ranking.category.rows if row.shown and not row.entry.ranked]
    fitting = (row for row in rows if fits(row, ranking.limits))
    return firsts(best_first(fitting, ranking.quantity), ranking.level)


def _advice(ranking: Ranking, unranked: list[Row]) -> Iterator[str]:
    if unranked:
        yield f"A row without a rank is {unranked[0].entry.status}: {unranked[0].entry.reason}."
    if not ranking.places:
        if not unranked:
            is_limited = any(map(math.isfinite, ranking.limits.values()))
            yield "Nothing fits these limits." if is_limited else "Nothing is ranked."
        return
    shape = ranking.quantity.shape
    if shape and any(place.amount.estimated for place in ranking.places):
        yield f"An estimate can be off by a block's cost; `--lengths {shape}` measures it."
    entry = ranking.places[0].row.entry
    cipher, ties = entry.cipher, sum(place.rank == 1 for place in ranking.places) - 1
    shared = f", level with {ties} more" * bool(ties)
    yield f"First: {cipher.name}, in {entry.name} built as {entry.build}{shared}."
    yield from (f"Marked {mark}: {MARKS[mark][1]}." for mark in entry.marks)
    if cipher.standing in (Standing.ELIMINATED, Standing.ATTACKED):
        yield f"It is {cipher.standing}. {cipher.because} `--only standard` leaves it out."
    label, text = whereabouts(entry)
    yield from (f"{label}:", text)
    if entry.judged.run.origin and (ours := _best_without_origin(ranking)):
        label, text = whereabouts(ours)
        yield f"The best code at hand: {ours.cipher.name}, in {ours.name} built as {ours.build}."
        yield from (f"{label}:", text)


def _best_without_origin(ranking: Ranking) -> Entry | None:
    rows = [row for row in ranking.category.rows if row.shown and row.entry.ranked]
    fitting = (row for row in rows if fits(row, ranking.limits) and not row.entry.judged.run.origin)
    return next((row.entry for row in best_first(fitting, ranking.quantity)), None)
