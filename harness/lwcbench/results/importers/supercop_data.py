"""Reads SUPERCOP's `data` file.

Every line starts `VERSION HOST ABI DATE OPERATION PRIMITIVE/SECURITY-MODEL KIND`. Each pair of an
implementation and a compiler is tested and timed once; only the fastest is measured in full.
"""

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import NamedTuple

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import FunctionName
from lwcbench.base.vocabulary import Operation

_FUNCTIONS: dict[str, FunctionName] = {
    "encrypt_cycles": "encrypt",
    "decrypt_cycles": "decrypt",
    "forgery_decrypt_cycles": "reject",
    "cycles": "hash",
}
_AD_FACTOR = 1_000_000  # an AEAD's two lengths are packed into one number
_OPERATIONS = (Operation.AEAD, Operation.HASH)
_GZIP_MAGIC = b"\x1f\x8b"
_DATE = re.compile(r"[0-9]{8}")
_COUNT = re.compile(r"[0-9]{1,15}")
_DEVIATION = re.compile(r"[+-][0-9]{1,19}")
_DEVIATIONS = re.compile(f"(?:{_DEVIATION.pattern})+")

Call = tuple[FunctionName, int, int]  # with the lengths of message and AD


class CycleCounts(NamedTuple):
    cycles: float
    spread: float | None  # half the distance between the quartiles of the samples


@dataclass
class Attempt:
    """What the file says of one implementation and compiler."""

    checksum: str = ""  # "ok", "unknown" or "fails"; empty if the test never finished
    selection: CycleCounts | None = None
    crash: list[str] = field(default_factory=list)
    diagnostic: str = ""  # the compiler's first error, or else its first line
    has_error: bool = False
    timecop: str = ""  # "pass", "fail" or "error"
    objects: dict[str, tuple[int, int, int]] = field(default_factory=dict)  # text, data, bss
    timings: dict[Call, CycleCounts] = field(default_factory=dict)


@dataclass
class Bench:
    """One host and ABI of a file."""

    host: str
    abi: str
    version: str
    date: str
    cpuid: str = ""
    counter: str = ""
    compilers: dict[str, str] = field(default_factory=dict)  # command: version
    # By the implementation's path and the compiler's command, with underscores for spaces.
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=lambda: defaultdict(Attempt))


def read_data(path: Path, warn: Warn) -> list[Bench]:
    """Its AEADs and hashes. Each damaged line gets a warning."""
    parser, problems = _Parser(), []
    for number, line in _lines(path, warn):
        try:
            parser.take(line)
        except ValueError as error:
            problems.append(f"{path}, line {number}: {error}; it is left out")
    parser.close_measurement()
    benches = [bench for bench in parser.benches.values() if bench.attempts]
    if not benches:
        if parser.has_data_lines:
            raise UserError(f"{path} holds no result for {' or '.join(_OPERATIONS)}")
        raise UserError(f"{path} is not a SUPERCOP data file (bench/HOST/data or data.gz)")
    for problem in problems:
        warn(problem)
    return benches


def _lines(path: Path, warn: Warn) -> Iterator[tuple[int, str]]:
    number = 0
    try:
        with path.open("rb") as raw:
            is_compressed = raw.peek(2).startswith(_GZIP_MAGIC)
            for number, line in enumerate(gzip.GzipFile(fileobj=raw) if is_compressed else raw, 1):
                yield number, line.decode(errors="replace")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        warn(f"{path}, line {number + 1}: the compressed file is damaged or cut off here")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


@dataclass
class _Measurement:
    """The lines that follow an `implementation` line."""

    bench: Bench
    primitive: str  # operation/primitive/model
    implementation: str
    compiler: str = ""
    statistics: dict[Call, list[int]] = field(default_factory=lambda: defaultdict(list))
    samples: dict[Call, list[int]] = field(default_factory=lambda: defaultdict(list))


class _Parser:
    def __init__(self) -> None:
        self.benches: dict[tuple[str, str], Bench] = {}
        self.has_data_lines = False
        self._measurement: _Measurement | None = None

    def take(self, line: str) -> None:
        words = line.split()
        if not words or words[0] == "+":  # a full run appends its log so
            return
        if len(words) < 7 or not _DATE.fullmatch(words[3]):
            raise ValueError("not a line of SUPERCOP data")
        # With its samples begun, everything before them is whole.
        if not line.endswith("\n") and not _DEVIATIONS.fullmatch(words[-1]):
            raise ValueError("the file stops in this line")
        self.has_data_lines = True
        version, host, abi, date, operation, primitive, kind, *rest = words
        if operation not in _OPERATIONS:
            return
        if (host, abi) not in self.benches:
            self.benches[host, abi] = Bench(host, abi, version, date)
        bench = self.benches[host, abi]
        try:
            self._take_fields(bench, f"{operation}/{primitive}", kind, rest)
        except IndexError:
            raise ValueError(f"too few fields for a {kind} line") from None

    def _take_fields(self, bench: Bench, primitive: str, kind: str, rest: list[str]) -> None:
        def attempt(at: int = 0) -> Attempt:
            return bench.attempts[_implementation(primitive, rest[at]), rest[at + 1].strip("_")]

        if kind in _FUNCTIONS:
            self._take_timing(self._current(bench, primitive), _FUNCTIONS[kind], rest)
        elif kind == "implementation":
            self.close_measurement()
            self._measurement = _Measurement(bench, primitive, _implementation(primitive, rest[0]))
        elif kind == "compiler":
            self._current(bench, primitive).compiler = command = rest[0].strip("_")
            bench.compilers[command] = " ".join(rest[1:])
        elif kind == "cpuid":
            bench.cpuid = rest[0].strip("_-")
        elif kind == "cpucycles_implementation":
            bench.counter = rest[0]
        elif kind == "try":
            if rest[1] not in ("ok", "unknown", "fails"):
                raise ValueError(f"unknown test result {rest[1]!r}")
            cycles = _count(rest[2])
            timing = CycleCounts(cycles, _spread(_samples(cycles, rest[7:])))
            tried = attempt(at=5)
            if tried.checksum != "fails":
                tried.checksum, tried.selection = rest[1], timing
        elif kind == "tryfails":
            attempt().crash.append(" ".join(rest[2:]))
        elif kind == "fromcompiler":
            tried, text = attempt(), " ".join(rest[3:])
            is_error = bool(re.search(r"\berror\b|undefined reference", text, re.IGNORECASE))
            if not tried.diagnostic or (is_error and not tried.has_error):
                tried.diagnostic, tried.has_error = text, is_error
        elif kind == "objsize" and rest[5].endswith(".o"):
            attempt().objects[rest[5]] = (_count(rest[2]), _count(rest[3]), _count(rest[4]))
        elif kind in ("timecop_pass", "timecop_fail", "timecop_error"):
            attempt().timecop = kind.removeprefix("timecop_")

    def _current(self, bench: Bench, primitive: str) -> _Measurement:
        current = self._measurement
        if current is None or current.bench is not bench or current.primitive != primitive:
            raise ValueError("no implementation line comes before it")
        return current

    def _take_timing(self, current: _Measurement, function: FunctionName, rest: list[str]) -> None:
        length, cycles = _count(rest[0]), _count(rest[1])
        samples = _samples(cycles, rest[2:])
        ad, message = (0, length) if function == "hash" else divmod(length, _AD_FACTOR)
        current.statistics[function, message, ad].append(cycles)
        current.samples[function, message, ad] += samples

    def close_measurement(self) -> None:
        """The sweep runs several times; a call's figure is the median of its statistics."""
        current, self._measurement = self._measurement, None
        if current and current.statistics:
            attempt = current.bench.attempts[current.implementation, current.compiler]
            for call, statistics in current.statistics.items():
                attempt.timings[call] = CycleCounts(
                    median(statistics), _spread(current.samples[call])
                )


def _implementation(primitive: str, path: str) -> str:
    """SUPERCOP's path of an implementation is its ID."""
    folder = "/".join(primitive.split("/")[:2]) + "/"
    if not path.startswith(folder) or path == folder:
        raise ValueError(f"{path!r} is not an implementation in {folder!r}")
    return path


def _count(word: str) -> int:
    if not _COUNT.fullmatch(word):
        raise ValueError(f"{word!r} is not a count")
    return int(word)


def _samples(statistic: int, words: list[str]) -> list[int]:
    """Signed deviations, run together; or else the samples themselves."""
    if len(words) == 1 and _DEVIATIONS.fullmatch(words[0]):
        return [statistic + int(deviation) for deviation in _DEVIATION.findall(words[0])]
    return [_count(word) for word in words]


def _spread(samples: list[int]) -> float | None:
    if len(samples) < 2:
        return None
    ordered = sorted(samples)
    quarter = len(ordered) // 4
    return (ordered[-1 - quarter] - ordered[quarter]) / 2
