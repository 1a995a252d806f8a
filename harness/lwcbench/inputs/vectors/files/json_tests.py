"""The `testGroups` and `tests` structure that ACVP and Wycheproof files share."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from lwcbench.inputs.vectors.files.contents import DamageError, fit_to_bits, parse_hex

_KEY_STRING_OR_BRACE = re.compile(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?|[{}]')


class _Object(dict[str, Any]):
    """A JSON object that can find its place in the text, which the json module does not keep."""

    source: str
    path: Path | None
    ordinal: int  # how many objects close before this one

    def damage(self, problem: str, key: str = "") -> DamageError:
        position = self._position(key)
        return DamageError(self.source.count("\n", 0, position) + 1, problem, self.path)

    def _position(self, key: str) -> int:
        """Of `key`, or else of the opening brace."""
        open_objects: list[int] = []
        closed = 0
        for token in _KEY_STRING_OR_BRACE.finditer(self.source):
            if token.group() == "{":
                open_objects.append(token.start())
            elif token.group() == "}":
                position = open_objects.pop()
                if closed == self.ordinal:
                    return position
                closed += 1
            elif token.group(2) and token.group(1).lower() == key:
                open_objects[-1] = token.start()
        return 0

    def objects(self, name: str) -> list["_Object"]:
        members = self.get(name.lower())
        if not isinstance(members, list) or not all(isinstance(m, _Object) for m in members):
            raise self.damage(
                f'expected a list of objects named "{name}", as in ACVP and Wycheproof files',
                name.lower(),
            )
        return members


@dataclass(frozen=True)
class JsonTest:
    """One test. What it does not say itself, its group may."""

    own: _Object
    group: _Object
    vector_set: _Object
    answer: _Object | None = None  # from ACVP's second file

    @property
    def label(self) -> str:
        return f"tcId {self.number('tcId')}"

    def _holder(self, name: str) -> _Object:
        key = name.lower()
        if self.answer and key in self.answer:
            return self.answer
        return self.group if key in self.group and key not in self.own else self.own

    def get(self, name: str) -> Any:
        return self._holder(name).get(name.lower())

    def has(self, name: str) -> bool:
        return self.get(name) is not None

    def damage(self, problem: str, name: str = "") -> DamageError:
        return self._holder(name).damage(problem, name.lower())

    def number(self, name: str) -> int:
        if not (whole := re.fullmatch(r"([0-9]{1,18})(\.0+)?", str(self.get(name)))):
            raise self.damage(f'this test needs a whole number as "{name}"', name)
        return int(whole[1])

    def flag(self, name: str, default: bool) -> bool:
        return self.word(name, ("true", "false")) == "true" if self.has(name) else default

    def word(self, name: str, choices: tuple[str, ...]) -> str:
        if (word := str(self.get(name)).strip().lower()) not in choices:
            raise self.damage(f'"{name}" should be one of {", ".join(choices)}', name)
        return word

    def hex(self, name: str) -> bytes:
        if not isinstance(text := self.get(name), str):
            raise self.damage(f'{self.label} needs a hex string as "{name}"', name)
        try:
            return parse_hex(f'"{name}"', text)
        except ValueError as problem:
            raise self.damage(str(problem), name) from None

    def whole_bytes(self, name: str, length_name: str) -> bytes | None:
        """A value held against its declared length; None if that is not whole bytes."""
        bits = self.number(length_name) if self.has(length_name) else None
        try:
            return fit_to_bits(f'"{name}"', self.hex(name), bits)
        except ValueError as problem:
            raise self.damage(str(problem), name) from None


def parse_tests(source: str, path: Path | None = None) -> list[JsonTest]:
    root = _parse(source.rstrip().removesuffix("```"), path)  # as copied from a Markdown page
    # The ACVP protocol wraps a vector set in a list, behind an object that holds its version.
    parts = root if isinstance(root, list) else [root]
    sets = [part for part in parts if isinstance(part, _Object) and "testgroups" in part]
    tests = list(_tests(sets or parts[:1]))
    if not tests:
        raise parts[0].damage("the file holds no test", "testgroups")
    return tests


def _tests(sets: list[_Object]) -> Iterator[JsonTest]:
    for vector_set in sets:
        is_flat = "tests" in vector_set and "testgroups" not in vector_set
        for group in [vector_set] if is_flat else vector_set.objects("testGroups"):
            for test in group.objects("tests"):
                yield JsonTest(test, group, vector_set)


def names_in_use(tests: list[JsonTest]) -> set[str]:
    """The lower-case names that any test has."""
    holders = (holder for test in tests for holder in (test.own, test.answer) if holder)
    return {name for holder in holders for name, value in holder.items() if value is not None}


def _parse(source: str, path: Path | None) -> Any:
    closed = 0

    def close(pairs: list[tuple[str, Any]]) -> _Object:
        nonlocal closed
        result = _Object((name.lower(), value) for name, value in pairs)
        result.source, result.path, result.ordinal = source, path, closed
        closed += 1
        return result

    try:
        # Decimal, because int() refuses a very long number without saying where it stands.
        return json.loads(source, object_pairs_hook=close, parse_int=Decimal)
    except json.JSONDecodeError as error:
        problem = error.msg.removesuffix(" at").removesuffix(" starting").lower()
        raise DamageError(
            error.lineno, f"the JSON is cut off or garbled at column {error.colno}: {problem}"
        ) from None
    except RecursionError:
        raise DamageError(1, "the JSON is nested too deeply to be a vector file") from None
