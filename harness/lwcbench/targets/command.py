"""A program in any language, which answers requests in lines of JSON. See docs/libraries.md."""

import contextlib
import json
import shutil
import signal
from collections.abc import Sequence
from pathlib import Path

from lwcbench.base.errors import BuildError, MissingToolError
from lwcbench.base.vocabulary import Operation, Sources
from lwcbench.inputs.sources import declared_sizes
from lwcbench.operations import APIS, ENTRY_POINTS, Function
from lwcbench.operations.calls import Fault, FaultKind, Reply, Request
from lwcbench.system import process
from lwcbench.system.installations import installation
from lwcbench.system.sandbox import Limits
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.target import Budget, Target

# The names of each function's AD, of its input and of its output.
_NAMES = {
    Function.ENCRYPT: ("ad", "message", "ciphertext"),
    Function.DECRYPT: ("ad", "ciphertext", "message"),
    Function.HASH: ("", "message", "digest"),
    Function.XOF: ("", "message", "output"),
    Function.CXOF: ("customization", "message", "output"),
    Function.AUTH: ("", "message", "tag"),
    Function.VERIFY: ("message", "tag", ""),
}
_SHOWN_CHARACTERS = 80


class CommandTarget(Target):
    # Its work cannot be counted, so this suits an interpreter that takes a millisecond a call.
    budget = Budget(bulk=1e6, essential=4e6, longest=6e5, repeated=4e4)
    capacity = 1 << 20

    def __init__(self, sources: Sources, operation: Operation) -> None:
        self.api = APIS[operation]
        self.sizes = declared_sizes(sources, self.api)
        self.printed = ""  # to its standard error, in the last session that went wrong
        self._sources = sources
        self._command, self._installation = _located(sources)

    def run(self, requests: Sequence[Request], patience: float) -> list[Reply]:
        with scratch_folder() as scratch:
            folder = self._sources.write(scratch)
            if self._command[0].startswith("./"):
                (folder / self._command[0]).chmod(0o755)
            asked, answered = scratch / "requests", scratch / "replies"
            asked.write_text("".join(map(self._line, requests)))
            # Opened before untrusted code runs, which could put a link in its place.
            with answered.open("w+b") as file:
                outcome = process.run(
                    ["sh", "-c", 'exec "$@" < "$0"', asked, *self._command],
                    folder,
                    limits=Limits(seconds=patience, file_bytes=256 << 20),
                    readable=self._installation,
                    writable=[scratch],
                    environment={"PYTHONUNBUFFERED": "1"},
                    progress=lambda: min(file.seek(0, 2), _most_bytes(requests)),
                    output=answered,
                )
                file.seek(0)
                lines = [line for line in file if line.strip()]
        replies = read_replies(lines, requests, self.sizes.nsec)
        if len(replies) < len(requests) and not (replies and replies[-1].fault):
            replies.append(Reply(fault=_why_silent(outcome, patience)))
        if replies and replies[-1].fault:
            self.printed = outcome.output
        return replies

    def count_work(self, requests: Sequence[Request], patience: float) -> None:
        return None

    def _line(self, request: Request) -> str:
        ad, data, _ = _NAMES[request.function]
        values = {data: request.data}
        values |= {
            name: getattr(request, name) for name in ("key", "nonce") if name in self.api.inputs
        }
        values |= {ad: request.ad} if ad else {}
        values |= {"nsec": request.nsec} if request.nsec else {}
        fields: dict[str, object] = {"function": ENTRY_POINTS[request.function].name}
        fields |= {name: value.hex() for name, value in values.items()}
        fields |= {"length": request.output_bytes} if self.api.is_extendable else {}
        return json.dumps(fields) + "\n"


def read_replies(lines: Sequence[bytes], requests: Sequence[Request], nsec: int) -> list[Reply]:
    """Up to the first line that is no answer."""
    replies = []
    for line, request in zip(lines, requests, strict=False):
        replies.append(_reply(line, request, nsec))
        if replies[-1].fault:
            return replies
    if replies and len(lines) > len(requests):
        replies[-1] = Reply(fault=Fault(FaultKind.CRASH, "answered with more than one line"))
    return replies


def _reply(line: bytes, request: Request, nsec: int) -> Reply:
    output = _NAMES[request.function][2]
    may_refuse = request.function in (Function.DECRYPT, Function.VERIFY)
    with contextlib.suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError):
        fields = json.loads(line)
        if may_refuse and fields.get("rejected") is True and output not in fields:
            return Reply(code=-1)
        if not output and fields["rejected"] is False:
            return Reply()
        if not fields.get("rejected"):
            written = bytes.fromhex(fields[output])
            secret = bytes.fromhex(fields["nsec"]) if may_refuse and nsec else b""
            return Reply(length=len(written), written=written, nsec=secret)
    due = f'{{"{output}": HEX}}' if output else '{"rejected": false}'
    due += ' or {"rejected": true}' * may_refuse
    shown = line[:_SHOWN_CHARACTERS].decode(errors="replace").strip()
    return Reply(fault=Fault(FaultKind.CRASH, f"answered {shown!r}, where {due} is due"))


def _most_bytes(requests: Sequence[Request]) -> int:
    """That answers can take. To print more is no progress."""
    return sum(4 * (len(request.data) + request.output_bytes) + 4096 for request in requests)


def _why_silent(outcome: process.Outcome, patience: float) -> Fault:
    if outcome.timed_out:
        return Fault(FaultKind.HANG, f"did not answer in {patience:.3g} s", outcome.output)
    if outcome.status - 128 in set(signal.Signals):
        name = signal.Signals(outcome.status - 128).name
        return Fault(FaultKind.CRASH, f"crashed with {name}", outcome.output)
    said = f": {outcome.last_line[:200]}" if outcome.last_line else ""
    return Fault(FaultKind.EXIT, f"ended with status {outcome.status} and no answer{said}")


def _located(sources: Sources) -> tuple[list[str], list[Path]]:
    """The command, and what the sandbox must show for it."""
    program, *arguments = sources.command
    own = str(Path(program))
    if own in sources.files and ("/" in program or not shutil.which(program)):
        return [f"./{own}", *arguments], []
    if "/" in program and not Path(program).is_absolute():
        raise BuildError(f"its command {program} is not in its folder, nor among its sources")
    if not (found := shutil.which(program)):
        raise MissingToolError(f"its command {program} is missing; put it on PATH")
    return [str(Path(found).absolute()), *arguments], installation(Path(found).absolute())
