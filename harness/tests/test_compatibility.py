"""What users of a release rely on stays: its names, and the files that it wrote or read.

If a test here fails, mend the code and not `fixtures/release-0.1/`. Its `nightly` is a real run
with the paths made relative; the other two are imports of made-up figures.
"""

import json
import re
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import get_args

import pandas as pd
import pytest
from typer.main import get_command

import lwcbench
from in_process import lwcbench_here
from lwcbench.base import records
from lwcbench.base.vocabulary import Depth, Evidence, Status
from lwcbench.base.workspace import PACKAGE, Workspace
from lwcbench.checks import Rule
from lwcbench.cli import app
from lwcbench.inputs.descriptions import Description
from lwcbench.inputs.manifest import Manifest
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings
from lwcbench.measure import synthesis
from lwcbench.report.chapters import chapters_of
from lwcbench.results import store
from lwcbench.results.rankings.analysis import View, analyse
from lwcbench.results.regressions.changes import changes_between
from lwcbench.results.regressions.nights import read_night
from lwcbench.run import Selection
from lwcbench.targets.backends import processor_backend
from support import REPOSITORY

RELEASE = Path(__file__).parent / "fixtures" / "release-0.1"
RUNS = sorted(RELEASE.glob("runs/*.jsonl"))
EMPTY = Workspace(RELEASE / "runs")  # has no settings and no platforms
STORED = (records.Run, records.Verdict, records.Measurement, records.Change, records.End)
OTHERS = (records.Finding, records.Rank, records.Coverage, records.Gap, records.Branches)
OTHERS += (records.Leakage, records.LeakFinding)
MODELS = {model.__name__.lower(): model for model in (*STORED, *OTHERS)}


def commands():
    program = get_command(app)
    return {"lwcbench": words_of(program), **dict(commands_in(program))}


def commands_in(group, prefix=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_in(command, f"{name} ")
        else:
            yield prefix + name, words_of(command)


def words_of(command):
    """Its options, and the names of its arguments."""
    words = (p.opts if p.param_type_name == "option" else [p.metavar] for p in command.params)
    return {word.strip("[.]") for group in words for word in group}


def fields_of(model):
    return {field.alias or name for name, field in model.model_fields.items()}


def record_fields():
    return {kind: fields_of(model) for kind, model in MODELS.items()}


def printed_records():
    with tempfile.TemporaryDirectory() as folder:
        calls = (("new", "crypto_hash/mine/ref"), ("list",), ("doctor",))
        text = "".join(lwcbench_here(*call, workspace=folder).stdout for call in calls)
    return {record["kind"]: set(record) for record in map(json.loads, text.splitlines())}


def values():
    return {
        "status": set(Status),
        "depth": set(Depth),
        "evidence": set(Evidence),
        "metric": set(get_args(records.Metric)),
        "method": set(get_args(records.Method)),
        "function": set(get_args(records.FunctionName)),
        "differs": set(get_args(records.Cause)),
        "request": set(vars(Selection())),
    }


def checks():
    by_severity = defaultdict(set)
    for rule in Rule:
        by_severity[rule.severity.value].add(rule.check)
    return by_severity


def platforms():
    found = load_platforms(EMPTY, load_settings(EMPTY))
    return {name: set(platform.builds) for name, platform in found.items()}


def settings():
    return {
        "suites": set(load_settings(EMPTY).suites),
        "manifest": fields_of(Manifest),
        "design": set(keys_of(Description)),
        "environment": {
            name
            for file in PACKAGE.rglob("*.py")
            for name in re.findall(
                r"""["']((?:LWCBENCH|XDG)_\w+|CARGO_HOME)["']""", file.read_text()
            )
        },
    }


def keys_of(model):
    """Dotted, in each spelling that is read."""
    for name, field in model.model_fields.items():
        for key in getattr(field.validation_alias, "choices", [name]):
            yield key
            for inner in (field.annotation, *get_args(field.annotation)):
                if hasattr(inner, "model_fields"):
                    yield from (f"{key}.{rest}" for rest in keys_of(inner))


def frames():
    return {name: set(frame) for name, frame in lwcbench.load(*RUNS)._asdict().items()}


def rankings():
    by_metric = defaultdict(set)
    for rank in ranks():
        by_metric[rank.metric].add(rank.table)
    return by_metric


def ranks():
    analysis = analyse([RELEASE / "runs/nightly.jsonl"], View(), pytest.fail)
    return [rank for chapter in chapters_of(analysis) for rank in chapter.rank_records()]


TODAY = {
    "commands": commands,
    "records": record_fields,
    "printed": printed_records,
    "values": values,
    "checks": checks,
    "platforms": platforms,
    "settings": settings,
    "load": frames,
    "rankings": rankings,
}


@pytest.mark.parametrize("section", TODAY)
def test_every_released_name_is_still_there(section):
    today = TODAY[section]()
    for file in (RELEASE / "names.toml", RELEASE.with_name("more_names.toml")):
        released = tomllib.loads(file.read_text()).get(section, {})
        assert released.keys() - today.keys() == set()
        gone = [(key, name) for key, names in released.items() for name in set(names) - today[key]]
        assert gone == []


def test_every_field_and_value_of_a_record_is_documented():
    page = (REPOSITORY / "docs" / "records.md").read_text()
    names = set().union(*record_fields().values(), *values().values())
    assert [name for name in names if f"`{name}`" not in page] == []


@pytest.mark.parametrize("file", RUNS, ids=lambda file: file.stem)
def test_a_released_run_opens_whole(file):
    written = [json.loads(line) for line in file.read_text().splitlines()]
    assert list(store.read_run(file, pytest.fail)) == written
    for record in written:
        model = MODELS[record["kind"]].model_validate(record)
        assert model.model_extra == {}
        assert record.items() <= json.loads(model.to_line()).items()

    measurements, verdicts = lwcbench.load(file)
    for kind, frame in (("measurement", measurements), ("verdict", verdicts)):
        own = [record for record in written if record["kind"] == kind]
        for record, row in zip(own, frame.to_dict("records"), strict=True):
            if record.get("batch") == 0:
                assert pd.isna(row["batch"])
                del record["batch"]
            assert record.items() <= (row | {"schema": 1, "kind": kind}).items()


def test_a_released_nightly_is_still_ranked_and_compared(tmp_path):
    figures = {(rank.table, rank.implementation): rank.value for rank in ranks()}
    assert figures["cortex-m4-aead-1536b-primitives", "crypto_aead/ascon128v12/opt32"] == 120417
    assert figures["artix7-yosys-aead-area-primitives", "crypto_aead/ascon128v12/rtl-basic"] == 953
    night = read_night(RELEASE / "runs/nightly.jsonl", pytest.fail)
    assert (night.is_complete, len(night.jobs), len(night.changes)) == (True, 5, 1)

    slower = (RELEASE / "runs/nightly.jsonl").read_text().replace(":120417,", ":120418,")
    (tmp_path / "later.jsonl").write_text(slower.replace('"batch":0,', ""))
    changes = changes_between(night, read_night(tmp_path / "later.jsonl", pytest.fail), 0)
    assert {(each.before, each.after, each.regression) for each in changes} == {
        (120417, 120418, True)
    }


def test_released_settings_open_whole():
    opened = load_settings(Workspace(RELEASE)).model_dump(mode="json", exclude_unset=True)
    opened["suites"] = {"small": opened["suites"]["small"]}
    assert opened == tomllib.loads((RELEASE / "lwcbench.toml").read_text())


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASE.glob("platforms/*")))
def test_a_released_platform_opens_whole(name, monkeypatch):
    workspace = Workspace(RELEASE)
    platform = load_platforms(workspace, load_settings(workspace))[name]
    section, read = type(platform).section, set()

    def noted(self, table, model):
        read.add(table)
        return section(self, table, model)

    # An unknown key is an error, so a table that is read is understood in full.
    monkeypatch.setattr(type(platform), "section", noted)
    assert (processor_backend(platform) if platform.processor else synthesis).tools(platform)
    assert read >= platform.sections.keys()
