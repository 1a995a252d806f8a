"""The numbers in source text that could be lengths at which the code does something else.

This is no parser of C. It may take a number that is no length, which costs only a few more cases.
"""

import ast
import itertools
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from lwcbench.base.vocabulary import Sources

_LARGEST = 1 << 33
_CODE = re.compile(r".*\.(?:[chs]|cc|[ch]pp|cxx|inc|i|asm|macros|s?vh?|vhdl?)", re.IGNORECASE)
_COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"', re.DOTALL)
_TABLE = re.compile(r"(?:\b[0-9]\w*\s*,\s*){6,}|^\s*\.(?:byte|short|h?word|long|quad).*", re.M)
_LITERAL = re.compile(
    r"(?<![\w.'])(?:0[xX]([0-9a-fA-F']+)|0[bB]([01']+)|\d*'h([0-9a-fA-F_]+)|(?:\d*'d)?(\d[\d'_]*))"
    r"[uUlLzZ]*(?![\w.])"
)
_CAST = re.compile(
    r"\(\s*(?:(?:const|unsigned|signed|long|int|short|\w+_t|u\d+)\s*)+\)|\bU?INT\d+_C\b"
)
_DEFINITIONS = (
    re.compile(r"#[ \t]*define[ \t]+(\w+)[ \t]+(.+)"),
    re.compile(r"\.(?:equ|set)[ \t]+(\w+)[ \t]*,(.+)"),
    re.compile(r"\b([A-Za-z_]\w*)[ \t]*:?=([^=;,{}\n]+)"),
    # An array stands for its size, as after `sizeof`.
    re.compile(r"\b(?:char|\w+_t|u8|byte)[ \t]+(\w+)\[([^]\n]+)\]"),
)
_COMPARISON = re.compile(
    r"[=!]=|(?<![<>-])[<>](?![<>])|\b(?:case|cmp\w?|cpi|b(?:eq|ne|lt|ge)u?|\w*(?:min|max))\b",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(r"^#\s*(?:if|elif|include).*", re.MULTILINE)
_NAME = re.compile(r"\b[A-Za-z_]\w*")
_NUMBER = re.compile(r"\b\d+\b")
_ARITHMETIC = re.compile(r"(?:\b\d+\b|<<|>>|[-+*/() \t])+")
_PRODUCT = re.compile(r"\b\d+ *(?:\*|<<) *\d+\b")
_LOOSE_ENDS = "<>-+*/ \t"
_LONGEST_EXPRESSION = 200
_MOST_DEPTH = 6
_MOST_IN_A_CONDITION = 4
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: lambda a, b: a << min(b, 64),
    ast.RShift: operator.rshift,
}


class Constants(NamedTuple):
    compared: frozenset[int] = frozenset()  # on a line with a comparison
    others: frozenset[int] = frozenset()  # anywhere but in a table
    pairs: frozenset[tuple[int, int]] = frozenset()  # compared on one line

    def union(self, other: "Constants") -> "Constants":
        return Constants(
            self.compared | other.compared, self.others | other.others, self.pairs | other.pairs
        )


def constants_in(sources: Sources) -> Constants:
    files = (content for name, content in sources.files.items() if _CODE.fullmatch(name))
    macros = (f"#define {macro.replace('=', ' ', 1)}" for macro in sources.library.defines)
    return constants_of_text("\n".join([*macros, *(each.decode("latin-1") for each in files)]))


def constants_of_text(source: str) -> Constants:
    text = _TABLE.sub(" ", _COMMENT_OR_STRING.sub(" ", source.replace("\r", "")))
    lines = dict.fromkeys(line.strip() for line in text.replace("\\\n", " ").split("\n"))
    text = _CAST.sub(" ", _LITERAL.sub(_decimal, _DIRECTIVE.sub("", "\n".join(lines)))).replace(
        "sizeof", " "
    )
    names = _named_values(text)
    compared: set[int] = set()
    pairs: set[tuple[int, int]] = set()
    for line in filter(_COMPARISON.search, text.split("\n")):
        values = _plausible(_values_in(_substituted(line, names)))
        compared |= values
        if len(values) <= _MOST_IN_A_CONDITION and "&&" in line:
            pairs.update(itertools.permutations(values, 2))
    expressions = {*_NUMBER.findall(text), *_PRODUCT.findall(text)}
    others = _plausible([*map(_evaluate, expressions), *names.values()])
    return Constants(frozenset(compared), frozenset(others - compared), frozenset(pairs))


def _decimal(literal: re.Match[str]) -> str:
    digits = literal[literal.lastindex or 0].replace("'", "").replace("_", "")
    is_octal = literal[4] and re.fullmatch("0[0-7]+", digits)
    base = 8 if is_octal else 10 if literal[4] else 2 if literal[2] else 16
    return str(int(digits, base)) if 0 < len(digits) <= 40 else "_"


def _plausible(values: Iterable[int | None]) -> set[int]:
    return {value for value in values if value and 0 < value <= _LARGEST}


def _named_values(text: str) -> dict[str, int]:
    """Of a name with several, such as a variable, the greatest."""
    pending: dict[str, set[str]] = defaultdict(set)
    for pattern in _DEFINITIONS:
        for name, body in pattern.findall(text):
            if len(body) <= _LONGEST_EXPRESSION and not re.search(r"[\[^~&|]", body):
                pending[name].add(body)
    values: dict[str, int] = {}
    for _ in range(_MOST_DEPTH):
        found = {
            name: max(known)
            for name, bodies in pending.items()
            if (known := _plausible(_evaluate(_substituted(body, values)) for body in bodies))
        }
        if not found:
            break
        values |= found
        pending = {name: bodies for name, bodies in pending.items() if name not in found}
    return values


def _substituted(text: str, values: Mapping[str, int]) -> str:
    return _NAME.sub(lambda name: str(values.get(name[0], name[0])), text)


def _values_in(line: str) -> Iterator[int | None]:
    """Of each stretch of arithmetic, or else of the numbers in it."""
    for stretch in _ARITHMETIC.findall(line):
        for part in _balanced_parts(stretch):
            if (value := _evaluate(part.strip(_LOOSE_ENDS))) is not None:
                yield value
            else:
                yield from map(_evaluate, _NUMBER.findall(part))


def _balanced_parts(stretch: str) -> list[str]:
    """It is cut at each bracket whose partner lies outside."""
    opened: list[int] = []
    cuts = []
    for at, character in enumerate(stretch):
        if character == "(":
            opened.append(at)
        elif character == ")" and opened:
            opened.pop()
        elif character == ")":
            cuts.append(at)
    edges = [-1, *sorted(cuts + opened), len(stretch)]
    return [stretch[start + 1 : end] for start, end in itertools.pairwise(edges)]


def _evaluate(expression: str) -> int | None:
    expression = expression.strip()
    if len(expression) > _LONGEST_EXPRESSION or not _ARITHMETIC.fullmatch(expression):
        return None
    try:
        if expression.isdigit():
            return int(expression)
        return _value_of(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value_of(node: ast.expr) -> int:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS:
        return _OPERATORS[type(node.op)](_value_of(node.left), _value_of(node.right))
    raise ValueError(node)
