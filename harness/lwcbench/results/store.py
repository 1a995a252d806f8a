"""Result files: one JSON Lines file for each run."""

import contextlib
import gzip
import os
import re
import secrets
import zlib
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC, datetime
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple, cast

from pydantic_core import from_json

from lwcbench.base.errors import UserError, Warn
from lwcbench.base.records import JOB_FIELDS, SCHEMA, JobKey, Record, Run
from lwcbench.base.workspace import Workspace
from lwcbench.inputs.settings import suggest
from lwcbench.system.locks import locked

_FIGURE = b'{"schema":1,"kind":"measurement",'
_BLOCK_BYTES = 1 << 16


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_run_id() -> str:
    """Sorts by time, to the millisecond; the random end keeps simultaneous runs apart."""
    moment = datetime.now(UTC)
    return f"{moment:%Y%m%d-%H%M%S}-{moment.microsecond // 1000:03}{secrets.token_hex(2)}"


@contextlib.contextmanager
def begun(workspace: Workspace, run: Run) -> Iterator[Path]:
    """A new run's file. It is locked for as long as its writer lives."""
    path = workspace.runs / f"{run.id}.jsonl"
    draft = path.with_suffix(".draft")
    with locked(draft):
        try:
            append(draft, [run])
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
        _sync_folder(path.parent)
        yield path


def append(path: Path, records: Iterable[Record]) -> None:
    """All of them or, if the disk is full, none."""
    rest = memoryview("".join(record.to_line() for record in records).encode())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab", buffering=0) as file:
            length = file.tell()
            try:
                while rest:
                    rest = rest[file.write(rest) :]
                os.fdatasync(file.fileno())
            except BaseException:
                file.truncate(length)
                raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error


class FinishedPart(NamedTuple):
    """What an interrupted run is known to have stored whole."""

    records: list[dict[str, Any]]
    length: int  # in bytes
    timed: set[JobKey]


def finished_part(path: Path) -> FinishedPart:
    records: list[dict[str, Any]] = []
    judged: set[JobKey] = set()
    timed: set[JobKey] = set()
    kept = (0, 0)
    length, being_timed, has_figure = 0, None, False
    with path.open("rb") as file:
        for line in file:
            if not line.endswith(b"\n") or not (record := _parse(line)):
                break
            # Such a job is done again. What follows it comes from the cache.
            if record.get("machine_fault"):
                break
            # A verdict closes its job's other figures. Timings come after it, and only what
            # follows them shows that they are whole.
            job = cast(JobKey, tuple(str(record.get(name)) for name in JOB_FIELDS))
            timing = job if record["kind"] in ("measurement", "gap") and job in judged else None
            if being_timed and timing != being_timed and has_figure:
                kept = (len(records), length)
                timed.add(being_timed)
            has_figure = record["kind"] == "measurement" or (has_figure and timing == being_timed)
            records.append(record)
            length, being_timed = length + len(line), timing
            if record["kind"] == "verdict":
                judged.add(job)
            if record["kind"] in ("run", "verdict", "end"):
                kept = (len(records), length)
    return FinishedPart(records[: kept[0]], kept[1], timed)


def stored_runs(workspace: Workspace) -> dict[str, Path]:
    """By id, oldest first. A run may have been compressed with gzip."""
    packed = {
        path.name.removesuffix(".jsonl.gz"): path for path in workspace.runs.glob("*.jsonl.gz")
    }
    plain = {path.stem: path for path in workspace.runs.glob("*.jsonl")}
    return dict(sorted((packed | plain).items()))


def find_run(workspace: Workspace, name: str | None = None) -> Path:
    """`name` is a run's id or file, `previous` or `latest`; without one, the latest."""
    stored = stored_runs(workspace)
    if name == "previous" and not Path(name).is_file():
        if len(stored) < 2:
            raise UserError(f"there is no previous run: {workspace.runs} holds {len(stored)}")
        return list(stored.values())[-2]
    if name is None or (name == "latest" and not Path(name).is_file()):
        if not stored:
            raise UserError(f"no run is stored in {workspace.runs}; `lwcbench run` makes one")
        return stored[max(stored)]
    if name in stored:
        return stored[name]
    if Path(name).is_file():
        return Path(name)
    raise UserError(
        f"{name} is neither a file nor a stored run; {suggest(name, list(stored)[-5:])}"
    )


def read_head(path: Path) -> Run | None:
    """The `run` record alone, if it is whole."""
    first = next(read_run(path, warn=lambda _: None), None)
    with contextlib.suppress(ValueError):
        return Run.model_validate(first)
    return None


def read_run(path: Path, warn: Warn) -> Iterator[dict[str, Any]]:
    """Every whole record, as it was stored. Each damaged line gets a warning."""
    return (record for _, record in read_numbered(path, warn))


def read_numbered(
    path: Path, warn: Warn, figures_of: Collection[str] = ()
) -> Iterator[tuple[int, dict[str, Any]]]:
    """As `read_run`, with each record's line number.

    If `figures_of` names platforms, most measurements of others are passed over unparsed.
    """
    number = 0
    names = "|".join(map(re.escape, figures_of))
    is_of_another = re.compile(rf'"platform":"(?!(?:{names})")[\w.-]+"'.encode()).search
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            for number, line in enumerate(_lines(file), 1):
                if names and line.startswith(_FIGURE) and is_of_another(line):
                    continue
                if record := _parse(line):
                    if record["schema"] > SCHEMA:
                        raise UserError(
                            f"{path}, line {number}: written with schema {record['schema']}, but "
                            f"this lwcbench reads up to {SCHEMA}; upgrade lwcbench"
                        )
                    yield number, record
                elif line.strip():
                    warn(f"{path}, line {number}: not a whole record; it is left out")
    except (EOFError, zlib.error, gzip.BadGzipFile):
        warn(f"{path}, line {number + 1}: the compressed file is damaged or cut off here")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def _lines(file: BufferedIOBase) -> Iterator[bytes]:
    """Twice as fast as gzip's own lines. `read1` gives all that comes before a cut."""
    rest = b""
    while block := file.read1(_BLOCK_BYTES):
        *lines, rest = (rest + block).split(b"\n")
        yield from lines
    yield rest


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = from_json(line)
    except ValueError:
        return None
    is_record = isinstance(record, dict) and isinstance(record.get("schema"), int)
    return record if is_record and "kind" in record else None


def _sync_folder(folder: Path) -> None:
    """Else a power cut can take a new file's name, and with it all that it holds."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # not every file system can
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
