"""`run`, `check`, `bench`, `synth`, `leakage` and `nightly`: one pipeline, with other stages on."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any

import typer

from lwcbench.cli.arguments import Arguments

_NOT_FOR_ALL = {"replay", "junit", "profile", "resume", "threshold", "unchecked"}
_OF_LEAKAGE = {"traces", "unmasked"}
_OF_RANKINGS = {"lengths", "with_published"}
_NOT_FOR_ALL |= _OF_LEAKAGE | _OF_RANKINGS


def register(app: typer.Typer) -> None:
    _add(app, run, _OF_RANKINGS)
    _add(app, check, {"lengths", "replay", "junit"})
    _add(app, bench, {"profile", *_OF_RANKINGS})
    _add(app, synth, {"unchecked", *_OF_RANKINGS})
    _add(app, leakage, _OF_LEAKAGE)
    _add(app, nightly, {"lengths", "resume", "threshold", *_OF_LEAKAGE})


def _add(app: typer.Typer, command: Callable[[Arguments], int], extras: set[str]) -> None:
    """Typer takes a command's options from its signature, which is made here from `Arguments`."""

    def start(**given: Any) -> None:
        raise typer.Exit(command(Arguments(**given)))

    fields = inspect.signature(Arguments).parameters.values()
    taken = [field for field in fields if field.name not in _NOT_FOR_ALL - extras]
    start.__signature__ = inspect.Signature(taken)  # type: ignore[attr-defined]
    start.__annotations__ = {field.name: field.annotation for field in taken}
    app.command(command.__name__, help=command.__doc__)(start)


def run(given: Arguments) -> int:
    """Check, measure, synthesize, store and report."""
    return _run(given, report=True)


def check(given: Arguments) -> int:
    """Give verdicts only."""
    from lwcbench.cli import outcome

    return outcome.replay(given, given.replay) if given.replay else _run(given, measure=False)


def bench(given: Arguments) -> int:
    """Check, then measure software."""
    return _run(given, cores=False, profile=given.profile)


def synth(given: Arguments) -> int:
    """Check, then measure hardware cores."""
    return _run(given, software=False, unchecked=given.unchecked)


def leakage(given: Arguments) -> int:
    """Check, then test for power leakage in a simulation."""
    is_unnamed = not (given.paths or given.only or given.suite)
    given = dataclasses.replace(given, only=["*"]) if is_unnamed else given
    return _run(given, measure=False, assesses_all=True, only_masked=is_unnamed)


def nightly(given: Arguments) -> int:
    """Run everything, and report what has changed."""
    from lwcbench.cli import outcome

    return outcome.nightly(given)


def _run(given: Arguments, *, report: bool = False, **stages: Any) -> int:
    from lwcbench.cli import outcome
    from lwcbench.run import Stages

    return outcome.run(given, Stages(**stages), report=report)
