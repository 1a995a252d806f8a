"""Opens a vector file, and tells its format from its content."""

import contextlib
import hashlib
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.errors import UserError
from lwcbench.base.text import decode_text
from lwcbench.base.vocabulary import Operation, Vector
from lwcbench.inputs.vectors.files import acvp, cavp, nist, wycheproof
from lwcbench.inputs.vectors.files.contents import Contents, DamageError, FileCase, Misfit, Taker
from lwcbench.inputs.vectors.files.json_tests import JsonTest, parse_tests
from lwcbench.inputs.vectors.files.text_records import parse_records, usual_fields

MAX_BYTES = 256 << 20

# A "[" alone is not enough: it also opens a CAVP section.
_JSON_START = re.compile(r'^[ \t]*(\{\s*("|\Z)|\[\s*\{)', re.MULTILINE)
# What UTF-16 leaves between the letters if it has no mark and its title begins beyond Latin-1.
_ZERO_HALF = re.compile(r"\0(?<!\0\0)(?!\0)")
_SNIFFED_CHARACTERS = 1 << 14
_VECTOR_FIELD = re.compile(rb"\b(?:Count|Key|Msg)\s*=", re.IGNORECASE)
_JSON_TESTS = re.compile(rb'"(?:testGroups|tcId)"\s*:', re.IGNORECASE)


@dataclass(frozen=True)
class VectorFile:
    path: Path
    digest: str  # SHA-256 of the file's bytes, in hex
    operation: Operation | None  # None: a kind that no operation takes, such as a block cipher's
    total: int  # records in the file, applicable or not
    _cases: tuple[FileCase, ...] = field(repr=False, compare=False)
    answers: Path | None = None  # the second file of an ACVP set
    # Of a file that the user gave: the primitives that it is for, where others were selected too.
    ciphers: frozenset[tuple[Operation, str]] | None = None

    @property
    def vectors(self) -> list[Vector]:
        return [case.vector for case in self._cases if not isinstance(case, Misfit)]

    def suits(self, operation: Operation) -> bool:
        """The files of a hash and of an XOF look alike."""
        return self.operation is (Operation.HASH if operation is Operation.XOF else operation)

    def is_for(self, operation: Operation, primitive: str) -> bool:
        is_among = self.ciphers is None or (operation, primitive) in self.ciphers
        return (self.operation is None or self.suits(operation)) and is_among

    def fitted(self, taker: Taker) -> list[Vector | Misfit]:
        """Each record as the implementation can take it, or why it cannot."""
        return [case if isinstance(case, Misfit) else case.fitted(taker) for case in self._cases]

    def applicable(self, taker: Taker) -> list[Vector]:
        return [each for each in self.fitted(taker) if isinstance(each, Vector)]


class Opened(NamedTuple):
    path: Path
    digest: str
    parsed: Contents | list[JsonTest]


def read_vector_file(path: Path) -> VectorFile:
    return vector_file(open_file(path))


def open_file(path: Path) -> Opened:
    data = _read_within_limit(path)
    with _blaming(path):
        return Opened(path, hashlib.sha256(data).hexdigest(), _parse(data, path))


def vector_file(opened: Opened, answers: Opened | None = None) -> VectorFile:
    contents = opened.parsed
    if isinstance(contents, list):
        with _blaming(opened.path):
            if answers and isinstance(answers.parsed, list):
                contents = acvp.answered(contents, answers.parsed)
            contents = (wycheproof if wycheproof.recognises(contents) else acvp).read(contents)
    return VectorFile(
        opened.path,
        hashlib.sha256((opened.digest + answers.digest).encode()).hexdigest()
        if answers
        else opened.digest,
        contents.operation,
        len(contents.cases),
        tuple(contents.cases),
        answers and answers.path,
    )


def is_meant_as_vectors(path: Path) -> bool:
    """A README_KAT.txt or a compiler's .rsp file is no damaged vector file."""
    with path.open("rb") as file:
        start = file.read(_SNIFFED_CHARACTERS).replace(b"\0", b"")  # UTF-16 too
    sign = _JSON_TESTS if path.suffix.lower() == ".json" else _VECTOR_FIELD
    return path.name.startswith("LWC_") or bool(sign.search(start))


@contextlib.contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except DamageError as damage:
        raise UserError(f"{damage.path or path}, {damage}") from None


def _read_within_limit(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)  # a pipe does not tell its size beforehand
            if len(data) <= MAX_BYTES:
                return data
    except OSError as error:
        raise UserError(f"{path}: cannot read this vector file: {error.strerror}") from None
    raise UserError(f"{path}: a vector file may hold at most {MAX_BYTES >> 20} MiB; split it")


def _parse(data: bytes, path: Path) -> Contents | list[JsonTest]:
    # A title may be in any encoding. In a value, the replacement character is refused.
    text = io.StringIO(_ZERO_HALF.sub("", decode_text(data, errors="replace")), newline=None)
    head = text.read(_SNIFFED_CHARACTERS)
    if start := _JSON_START.search(head):
        title_lines = head.count("\n", 0, start.start())
        return parse_tests("\n" * title_lines + head[start.start() :] + text.read(), path)

    text.seek(0)
    records = parse_records(text)
    if cavp.is_monte_carlo(records):
        return Contents(Operation.HASH, [Misfit.CHAIN] * (len(records) - 1))
    fields = usual_fields(records)
    return (
        nist.read(records, fields)
        or cavp.read(records, fields)
        or Contents.of_no_operation(len(records))
    )
