"""What the user asked for, and the implementations and platforms that it stands for."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Depth, Implementation, Operation, is_selected
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, Workspace
from lwcbench.inputs import Discovery, discover
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import Settings, WrittenLength, suggest
from lwcbench.inputs.sources import is_masked
from lwcbench.system.cache import Cache
from lwcbench.targets.backends import is_native

DEFAULT_SUITE = "quick"
NIGHTLY_SUITE = "nightly"


@dataclass(frozen=True)
class Selection:
    """A run stores these fields by name, as its `request`, so none can be renamed."""

    paths: tuple[Path, ...] = ()
    platforms: tuple[str, ...] = ()
    builds: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    suite: str | None = None
    with_bundled: bool = False
    named: str | None = None
    kat_files: tuple[Path, ...] = ()
    lengths: tuple[WrittenLength, ...] = ()
    timeout: float | None = None
    depth: Depth | None = None
    shares: tuple[int, ...] = ()
    traces: int | None = None
    unmasked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stages:
    software: bool = True
    cores: bool = True
    measure: bool = True
    profile: bool = False
    replayed: str = ""
    unchecked: bool = False
    ignores_damaged_vectors: bool = False
    assesses_masked: bool = False  # for leakage
    assesses_all: bool = False
    only_masked: bool = False


NIGHTLY_STAGES = Stages(assesses_masked=True)


def with_suite(asked: Selection, settings: Settings, workspace: Workspace) -> Selection:
    name = asked.suite
    selects = asked.paths or asked.platforms or asked.builds or asked.only
    if name is None and not selects and default_path(workspace) == BUNDLED_IMPLEMENTATIONS:
        name = DEFAULT_SUITE
    if name is None:
        return asked
    if name not in settings.suites:
        raise UserError(
            f"no suite {name} in {workspace.settings_file}; {suggest(name, settings.suites)}"
        )
    suite = settings.suites[name]
    return dataclasses.replace(
        asked,
        suite=name,
        platforms=asked.platforms or suite.platforms,
        builds=asked.builds or suite.builds,
        only=asked.only or suite.only,
        lengths=asked.lengths or suite.lengths,
        depth=asked.depth or suite.depth,
    )


def find_implementations(workspace: Workspace, selection: Selection) -> Discovery:
    paths = selection.paths or (default_path(workspace),)
    for path in paths:
        if len(path.parts) > 2 and path.parts[0] in list(Operation) and not path.exists():
            raise UserError(f"{path} does not exist; to select by ID, give --only {path}")
    found = discover(
        paths, Cache(workspace.cache), with_bundled=selection.with_bundled, named=selection.named
    )
    if not found.implementations:
        hints = "".join(f"; {folder}: {why}" for folder, why in list(found.passed_over.items())[:3])
        raise UserError(
            f"nothing to check: no folder in {', '.join(map(str, paths))} "
            f"holds an api.h or a design.toml, a Xeda file or a source_list.txt{hints}. "
            "For a library, `lwcbench new ID --wrap DIR` writes a folder that calls it. "
            "A folder of Verilog or VHDL alone needs --as ID"
        )
    if selection.only:
        example = found.implementations[0].id
        found.implementations = [
            each for each in found.implementations if is_selected(each.id, selection.only)
        ]
        found.passed_over = {}
        if not found.implementations:
            raise UserError(_why_no_match(selection.only, example, workspace))
    if selection.shares:
        found.implementations = _in_shares(found.implementations, selection.shares)
    return found


def _in_shares(found: list[Implementation], counts: Sequence[int]) -> list[Implementation]:
    """Masked software once for each number of shares, and the rest as it is."""
    if not (masked := {each for each in found if not each.is_core and is_masked(each)}):
        raise UserError("--shares is for masked software, and none is selected")
    return [
        dataclasses.replace(each, shares=count, locator=(*each.locator, "--shares", str(count)))
        if count
        else each
        for each in found
        for count in (counts if each in masked else [0])
    ]


def _why_no_match(only: Sequence[str], example: str, workspace: Workspace) -> str:
    ours = discover([BUNDLED_IMPLEMENTATIONS], Cache(workspace.cache)).implementations
    hint = (
        "A bundled one does; add --with-bundled"
        if any(is_selected(each.id, only) for each in ours)
        else f"A pattern must match a whole ID, such as {example}; * stands for any part of it"
    )
    return f"nothing to check: no ID matches {' or '.join(only)}. {hint}"


def default_path(workspace: Workspace) -> Path:
    return (
        workspace.implementations if workspace.implementations.is_dir() else BUNDLED_IMPLEMENTATIONS
    )


def choose_platforms(
    platforms: dict[str, Platform], selection: Selection, stages: Stages, *, named: bool
) -> list[Platform]:
    for name in selection.platforms:
        if name not in platforms:
            raise UserError(f"no platform {name}; {suggest(name, platforms)}")
    takes_all = selection.suite == NIGHTLY_SUITE
    names = selection.platforms or [n for n, each in platforms.items() if each.default or takes_all]
    chosen = []
    for platform in (platforms[name] for name in dict.fromkeys(names)):
        if stages.software if platform.processor else stages.cores:
            chosen.append(platform)
        elif named:
            other = "bench" if platform.processor else "synth"
            raise UserError(f"{platform.name} is measured by `lwcbench {other}` or `lwcbench run`")
    # The host first: it is the quickest to tell that something is wrong.
    return sorted(chosen, key=lambda platform: not is_native(platform))
