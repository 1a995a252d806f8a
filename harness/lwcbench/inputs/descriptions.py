"""The files that describe a core: a `design.toml` or another in Xeda's schema, or a source list."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    StrictBool,
)

from lwcbench.base.errors import UserError
from lwcbench.base.text import decode_text
from lwcbench.inputs import hdl
from lwcbench.inputs.settings import TomlTable, read_toml, validate

DESCRIPTION = "design.toml"
SOURCE_LISTS = ("source_list.txt", "sources_list.txt")
LONGEST_SEGMENT = 0xFFFF  # a header has 16 bits for the length

# Where packages keep the files that a list names, from the list's folder.
_PLACES_OF_LISTED_FILES = (
    *("", "LWC/", "src_rtl/", "src_rtl/LWC/", "../", "../LWC/"),
    *(f"{'../' * up}LWC_rtl/" for up in range(4)),
)
_FOLDER_VARIABLE = re.compile(r"^\$(?:\(\w+\)|\{\w+\}|\w+)/")  # which the package's makefile sets
_LIST_COMMENT = re.compile(r"(?:^|\s)(?:#|--|//).*")


def _short_for(key: str) -> BeforeValidator:
    """Lets a string stand for a table that has only `key`."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


def _file_name(source: object) -> object:
    return source.get("file", source.get("path")) if isinstance(source, dict) else source


# Names and values go into command lines and Yosys scripts, so only plain ones are let in.
_Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_Value = StrictBool | int | Annotated[str, Field(pattern=r"^[A-Za-z0-9_.]*$")]
_BuildName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]
_Path = Annotated[str, Field(pattern=r"^[^/\x00-\x1f][^\x00-\x1f]*$"), BeforeValidator(_file_name)]
_Bits = Annotated[int, Field(gt=0, le=8 * LONGEST_SEGMENT, multiple_of=8)]


class _Loose(BaseModel):
    """A table that other tools read too, so an unknown key is no error."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class _Pin(_Loose):
    port: _Identifier | None = Field(default=None, validation_alias=AliasChoices("port", "pin"))
    active_high: bool | None = None


class _Rtl(_Loose):
    sources: list[_Path] = Field(min_length=1)
    includes: list[_Path] = []
    top: _Identifier | None = None
    clock: Annotated[_Pin, _short_for("port")] = Field(
        default_factory=_Pin, validation_alias=AliasChoices("clock", "clock_port")
    )
    reset: Annotated[_Pin, _short_for("port")] = Field(default_factory=_Pin)
    parameters: dict[_Identifier, _Value] = Field(
        default={}, validation_alias=AliasChoices("parameters", "generics")
    )
    defines: dict[_Identifier, _Value] = {}


class _Vhdl(_Loose):
    standard: int = Field(default=2008, validation_alias=AliasChoices("standard", "version"))


class _Language(_Loose):
    vhdl: Annotated[_Vhdl, _short_for("standard")] = Field(default_factory=_Vhdl)


class _Sequences(_Loose):
    encrypt: list[str] | None = None
    decrypt: list[str] | None = None


class _Aead(_Loose):
    key_bits: _Bits | None = None
    npub_bits: _Bits | None = None
    nsec_bits: _Bits | None = None
    tag_bits: _Bits | None = None
    input_sequence: _Sequences = Field(default_factory=_Sequences)


class _Hash(_Loose):
    digest_bits: _Bits | None = None


class _Port(_Loose):
    bit_width: int | None = None
    num_shares: Annotated[int, Field(ge=1)] | None = None


class _Ports(_Loose):
    pdi: _Port = Field(default_factory=_Port)
    sdi: _Port = Field(default_factory=_Port)
    rdi: _Port = Field(default_factory=_Port)


class Lwc(_Loose):
    aead: _Aead = Field(default_factory=_Aead)
    hash: _Hash = Field(default_factory=_Hash)
    ports: _Ports = Field(default_factory=_Ports)
    block_bits: _Bits | dict[str, NonNegativeInt] = {}


class ParameterSet(TomlTable):
    parameters: dict[_Identifier, _Value] = {}


class Adapter(TomlTable):
    core: _Identifier  # the module or entity within the top whose area and frequency count
    clock: _Identifier = "clk"


class Builds(_Loose):
    builds: dict[_BuildName, ParameterSet] = {}


class Description(Builds):
    rtl: _Rtl
    lwc: Lwc = Field(default_factory=Lwc)
    language: _Language = Field(default_factory=_Language)
    adapter: Adapter | None = None
    unmasked: list[str] = []
    dependencies: list[Any] = []
    max_message_bytes: NonNegativeInt | None = None
    max_ad_bytes: NonNegativeInt | None = None


def read_description(folder: Path, name: str | None) -> dict[str, Any]:
    """As the tables of a `design.toml`, whatever its kind. None means all HDL in the folder."""
    if name is None:
        return {"rtl": {"sources": hdl_files(folder)}}
    if not (folder / name).is_file():
        raise UserError(f"{name} is not a file")
    if name.endswith(".toml"):
        return read_toml(folder / name)
    return {"rtl": {"sources": [_located(folder, entry) for entry in _read_list(folder / name)]}}


def hdl_files(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("*") if hdl.is_source(path.name))


def source_names(file: Path) -> list[str]:
    """None if the file is damaged, which its own job will say."""
    try:
        return validate(Description, read_toml(file), file).rtl.sources
    except UserError:
        return []


def algorithms(file: Path) -> dict[str, str]:
    """The ciphers that a Xeda file names, under "aead" and "hash"; none for any other file."""
    try:
        lwc = read_toml(file).get("lwc") if file.suffix == ".toml" and file.is_file() else None
    except UserError:
        return {}
    tables = lwc if isinstance(lwc, dict) else {}
    names = {
        kind: table.get("algorithm")
        for kind in ("aead", "hash")
        if isinstance(table := tables.get(kind), dict)
    }
    return {
        kind: name
        for kind, name in names.items()
        if isinstance(name, str) and re.fullmatch(r"\w[\w.+-]*", name, re.ASCII)
    }


def _read_list(file: Path) -> list[str]:
    try:
        text = decode_text(file.read_bytes())
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{file.name} cannot be read as text: {error}") from error
    lines = (_LIST_COMMENT.sub("", line).strip() for line in text.splitlines())
    if names := [line.replace("\\", "/") for line in lines if line]:
        return names
    raise UserError(f"{file.name} names no file")


def _located(folder: Path, name: str) -> str:
    plain = _FOLDER_VARIABLE.sub("", name)
    candidates = (place + plain for place in _PLACES_OF_LISTED_FILES)
    return next((path for path in candidates if os.path.lexists(folder / path)), name)
