"""What a software folder may say about itself, in `implementation.toml`."""

import re
import shlex

from pydantic import NonNegativeInt, field_validator

from lwcbench.inputs import cpu_features
from lwcbench.inputs.settings import TomlTable, suggest

MANIFEST = "implementation.toml"
_MACRO = re.compile(r"[A-Za-z_]\w*(?:\([\w, .]*\))?(?:=[^\r\n\0]*)?", re.ASCII)
_PATH = re.compile(r"[^\r\n\0]+")


class Manifest(TomlTable):
    common: tuple[str, ...] = ()  # paths below common/, laid out flat beside the folder's own files
    # A library where it lies, by paths from the manifest.
    sources: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    archives: dict[str, tuple[str, ...]] = {}  # by platform
    command: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    cpu_features: tuple[str, ...] = ()
    unmasked: tuple[str, ...] = ()
    max_message_bytes: NonNegativeInt | None = None
    max_ad_bytes: NonNegativeInt | None = None

    @field_validator("sources", "include")
    @classmethod
    def _paths(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        for path in paths:
            if not _PATH.fullmatch(path):
                raise ValueError(f"{path!r} is no path")
        return tuple(path.replace("\\", "/") for path in paths)

    @field_validator("archives")
    @classmethod
    def _paths_of_each(cls, table: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {platform: cls._paths(paths) for platform, paths in table.items()}

    @field_validator("command", mode="before")
    @classmethod
    def _words(cls, command: object) -> object:
        words = shlex.split(command) if isinstance(command, str) else command
        if not words or (isinstance(words, list) and any("\0" in str(word) for word in words)):
            raise ValueError('give a program and its arguments, as in ["python3", "adapter.py"]')
        return words

    @field_validator("defines")
    @classmethod
    def _macros(cls, macros: tuple[str, ...]) -> tuple[str, ...]:
        for macro in macros:
            if not _MACRO.fullmatch(macro):
                raise ValueError(f"{macro!r} is no macro; write NAME or NAME=VALUE, without -D")
        return macros

    @field_validator("libraries")
    @classmethod
    def _plain_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.fullmatch(r"\w[\w+.-]*", name) for name in names):
            raise ValueError("give library names such as crypto, without -l or a path")
        return names

    @field_validator("cpu_features")
    @classmethod
    def _known_features(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name not in cpu_features.MACROS:
                hint = suggest(name.lower(), cpu_features.MACROS)
                raise ValueError(f"no feature is called {name!r}; {hint}")
        return tuple(dict.fromkeys(names))
