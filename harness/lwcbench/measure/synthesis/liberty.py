"""Reads a cell library in the Liberty format."""

import bisect
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lwcbench.base.errors import UnsuitableError

_TOKEN = re.compile(r'/\*.*?\*/|\\\s|"(?P<text>[^"]*)"|(?P<word>[(){}:;]|[^\s(){}:;,"\\]+)', re.S)
_NUMBER = re.compile(r"[-+]?[\d.]+(?:[eE][-+]?\d+)?")


@dataclass
class Group:
    kind: str
    names: list[str]
    values: dict[str, str] = field(default_factory=dict)  # a list's items have spaces between
    groups: list["Group"] = field(default_factory=list)

    def all(self, *kinds: str) -> Iterator["Group"]:
        return (group for group in self.groups if group.kind in kinds)

    def by_name(self, *kinds: str) -> dict[str, "Group"]:
        return {name: group for group in self.all(*kinds) for name in group.names}

    def numbers(self, name: str) -> list[float]:
        return [float(each) for each in _NUMBER.findall(self.values.get(name, ""))]

    def number(self, name: str) -> float:
        return next(iter(self.numbers(name)), 0.0)


def read_library(text: str) -> Group:
    open_groups = [Group("", [])]
    words: list[str] = []  # of the statement so far, without its punctuation
    closing = ""  # `:` while a value is awaited, and `)` after a list
    for token in _TOKEN.finditer(text):
        word = token["word"]
        if word is None and token["text"] is None:
            continue
        if closing == ")" and word != "{" and words:
            open_groups[-1].values[words[0]] = " ".join(words[1:])
            words = []
        if word == "{" and words:
            open_groups[-1].groups.append(group := Group(words[0], words[1:]))
            open_groups.append(group)
            words = []
        elif word == "}" and len(open_groups) > 1:
            open_groups.pop()
        elif word == ";":
            words = []
        elif word not in ("(", ")", ":", "{", "}"):
            words.append(token["text"] if word is None else word)
            if closing == ":":
                open_groups[-1].values[words[0]] = words[-1]
                words = []
        closing = word if word in (":", ")") else ""
    if not (library := next(open_groups[0].all("library"), None)):
        raise UnsuitableError("the cell library is not in the Liberty format")
    return library


class Table:
    """Of one or two variables. Beyond its ends it goes on in a straight line."""

    def __init__(self, group: Group, templates: Mapping[str, Group]) -> None:
        template = templates.get(group.names[0] if group.names else "", group)
        self._values = group.numbers("values")
        self._axes = [
            (
                "capacitance" in template.values[f"variable_{n}"],
                group.numbers(f"index_{n}") or template.numbers(f"index_{n}"),
            )
            for n in (1, 2)
            if f"variable_{n}" in template.values
        ]

    def at(self, slew: float, load: float) -> float:
        corners = [(0, 1.0)]  # a place among the values, and its weight
        for is_load, axis in self._axes:
            if len(axis) > 1:
                value = load if is_load else slew
                low = min(max(bisect.bisect(axis, value) - 1, 0), len(axis) - 2)
                share = (value - axis[low]) / (axis[low + 1] - axis[low])
                corners = [
                    (place * len(axis) + low + step, weight * (share if step else 1 - share))
                    for place, weight in corners
                    for step in (0, 1)
                ]
        return sum(self._values[place] * weight for place, weight in corners)
