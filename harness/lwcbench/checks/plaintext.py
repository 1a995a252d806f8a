"""Recognises plaintext in what a refusal has left behind."""

from lwcbench.checks.expectations import Answer
from lwcbench.operations.calls import Buffer, Option, Reply, Request

_RUN_BYTES = 8  # so many right bytes in a row are no chance
_WINDOW_BYTES = 600


def left(original: Answer, request: Request, reply: Reply) -> Buffer | None:
    """Where there is some of the plaintext that the forgery was made from."""
    for buffer, secret, content in (
        (Buffer.OUTPUT, original.inputs.message, reply.written),
        (Buffer.NSEC, original.inputs.nsec, reply.nsec),
    ):
        # In place, what is neither zero nor junk may be what is left of an input.
        if _shows(secret, content, request.junk, only_runs=Option.IN_PLACE in request.options):
            return buffer
    return None


def _shows(secret: bytes, content: bytes, junk: int, *, only_runs: bool) -> bool:
    """Whether a buffer holds part of a secret, rather than zeros, junk or noise."""
    filler, content = bytes([0, junk]), content[: len(secret)]
    start, end = len(content) - len(content.lstrip(filler)), len(content.rstrip(filler))
    if start >= end or len(secret) < _RUN_BYTES or len(set(secret[:_WINDOW_BYTES])) < 7:
        return False
    if only_runs or len(secret) > _WINDOW_BYTES:
        same = int.from_bytes(secret[start:end]) ^ int.from_bytes(content[start:end])
        if bytes(_RUN_BYTES) in same.to_bytes(end - start):
            return True
    windows = [slice(at, at + _WINDOW_BYTES) for at in {start, max(end - _WINDOW_BYTES, start)}]
    return not only_runs and any(_matches(secret[w], content[w], junk) for w in windows)


def _matches(secret: bytes, content: bytes, junk: int) -> bool:
    filler = {0, junk}
    if len(set(content)) < len(content) / 2:
        filler.add(max(set(content), key=content.count))
    matches = [a == b for a, b in zip(secret, content, strict=False) if b not in filler]
    return bool(matches) and (all(matches) or sum(matches) >= 6 + len(matches) / 16)
