import os
from pathlib import Path

import pytest
from hypothesis import settings

from lwcbench.results.rankings.analysis import View, analyse
from made_up_runs import write_run
from support import REPOSITORY

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """Published vectors and figures, which are not part of the repository."""
    folder = Path(os.environ.get("LWCBENCH_REFERENCE_DATA", REPOSITORY.parent / "shared"))
    if not (folder / "vectors").is_dir():
        pytest.skip("no reference data; LWCBENCH_REFERENCE_DATA names its folder")
    return folder


@pytest.fixture
def analysed(tmp_path):
    """The analysis of a run of made-up jobs."""

    def analysis(*jobs, **selection):
        file = write_run(tmp_path / "run.jsonl", *jobs)
        return analyse([file], View(**selection), pytest.fail)

    return analysis
