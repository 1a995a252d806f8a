"""Platforms are data: a `platform.toml` each, bundled or in the workspace."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import field_validator

from lwcbench.base.errors import UserError
from lwcbench.base.workspace import BUNDLED_PLATFORMS, Workspace
from lwcbench.inputs.settings import Build, Model, Settings, TomlTable, read_toml, suggest, validate


class Processor(TomlTable):
    instruction_set: str
    assembly_signs: tuple[str, ...] = ()  # patterns that tell its assembly from others'
    abis: tuple[str, ...] = ()  # the words of an `architectures` file that admit it
    markers: tuple[str, ...] = ()  # the `lwc_arch_*` files that admit it
    flags: tuple[str, ...] = ()  # for every build, before the build's own
    libraries: tuple[str, ...] = ()  # those that an implementation may call

    @field_validator("assembly_signs")
    @classmethod
    def _are_patterns(cls, signs: tuple[str, ...]) -> tuple[str, ...]:
        for sign in signs:
            try:
                re.compile(sign.encode())
            except re.error as error:
                raise ValueError(f"{sign!r} is no regular expression: {error}") from error
        return signs


class _Head(TomlTable):
    description: str
    backend: str
    extends: str | None = None
    default: bool = False
    processor: Processor | None = None
    builds: dict[str, Build] = {}


@dataclass(frozen=True)
class Platform:
    name: str
    file: Path
    description: str
    backend: str
    default: bool  # used when no platform is named
    processor: Processor | None  # None where cores run
    builds: dict[str, Build]
    sections: dict[str, Any]  # further tables, each checked by the module that reads it
    ancestors: tuple[str, ...] = ()  # those that it extends, the nearest first

    def section(self, name: str, model: type[Model]) -> Model:
        return validate(model, self.sections.get(name, {}), f"{self.file} [{name}]")


def load_platforms(workspace: Workspace, settings: Settings) -> dict[str, Platform]:
    """A workspace's platform replaces a bundled one of the same name."""
    files = {
        file.parent.name: file
        for root in (BUNDLED_PLATFORMS, workspace.platforms)
        for file in sorted(root.glob("*/platform.toml"))
    }
    for name in settings.platforms.keys() - files.keys():
        raise UserError(f"{workspace.settings_file}: no platform {name}; {suggest(name, files)}")
    return {name: _load(name, files, settings) for name in files}


def _load(name: str, files: dict[str, Path], settings: Settings) -> Platform:
    values = _with_inherited(name, files, ())
    sections = {
        key: value
        for key, value in values.items()
        if isinstance(value, dict) and key not in _Head.model_fields
    }
    head = validate(_Head, {k: v for k, v in values.items() if k not in sections}, files[name])
    added = settings.platforms[name].builds if name in settings.platforms else {}
    if head.processor and not head.builds:
        raise UserError(f"{files[name]}: a processor needs at least one [builds.NAME] table")
    return Platform(
        name,
        files[name],
        head.description,
        head.backend,
        head.default,
        head.processor,
        head.builds | added,
        sections,
        _ancestors(head.extends, files),
    )


def _ancestors(parent: str | None, files: dict[str, Path]) -> tuple[str, ...]:
    if parent is None:
        return ()
    return (parent, *_ancestors(read_toml(files[parent]).get("extends"), files))


def _with_inherited(name: str, files: dict[str, Path], heirs: tuple[str, ...]) -> dict[str, Any]:
    """Tables are merged key by key with those of the platform that `extends` names."""
    values = read_toml(files[name])
    parent = values.get("extends")
    if not isinstance(parent, str):
        return values
    if parent not in files:
        raise UserError(
            f"{files[name]}: extends {parent}, which is unknown; {suggest(parent, files)}"
        )
    if parent in (*heirs, name):
        raise UserError(f"{files[name]}: `extends` goes round in a circle through {parent}")
    merged = _with_inherited(parent, files, (*heirs, name)) | {"default": False}
    for key, value in values.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both_tables else value
    return merged
