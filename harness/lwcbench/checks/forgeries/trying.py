"""Tries forgeries, and tells a faulty comparison from chance."""

import math
from collections.abc import Iterable, Sequence

from lwcbench.checks import wording
from lwcbench.checks.calling import ask, with_junk
from lwcbench.checks.expectations import Answer, Forgery
from lwcbench.checks.judging import check_refusal
from lwcbench.checks.result import Result
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Reply, Request

_FALSE_ALARM_CHANCE = 1e-7


def bases(subject: Subject) -> list[Answer]:
    """Ciphertexts to forge from: with and without text and AD, in whole and partial blocks."""
    return subject.nearest_samples(
        (0, 0), (21, 21), (16, 16), (0, 8), (1, 0), (32, 0), (64, 64), (255, 257)
    )


def shortest_ciphertext(subject: Subject) -> int:
    return min(len(answer.output) for answer in subject.known.samples)


def drawn(
    subject: Subject, result: Result, candidates: Iterable[Forgery], allowed: float
) -> list[Forgery]:
    """Of those that forge anything. They are counted as tried."""
    forgeries = [forgery for forgery in candidates if _applies(subject, forgery)]
    some, sample = subject.plan.draw(
        forgeries, allowed, lambda f: f.request.size, lambda f: [f.kind]
    )
    if forgeries:
        result.cover(forgeries[0].rule, sample)
    return some


def try_all(subject: Subject, result: Result, forgeries: Sequence[Forgery]) -> None:
    requests = with_junk([forgery.request for forgery in forgeries])
    accepted = []
    for forgery, request, reply in zip(
        forgeries, requests, ask(subject, result, requests), strict=True
    ):
        if reply.code != 0:
            check_refusal(result, forgery.original, request, reply)
            subject.known.refused.append(forgery)
        elif not _is_valid_under_other_key(subject, result, forgery.original, request, reply):
            accepted.append((forgery, request, reply))

    bits = 8 * max(min(answer.tag_bytes for answer in subject.known.samples), 0)
    is_chance = len(accepted) <= allowed_by_chance(len(forgeries), bits)
    for forgery, request, reply in sorted(accepted, key=lambda row: row[1].size):
        original = forgery.original
        # Chance cannot give one message two ciphertexts.
        is_second = request.data != original.output and reply.output == original.plaintext
        if not is_chance or (is_second and reply.nsec == original.inputs.nsec):
            count = f" ({len(accepted)} of {len(forgeries)} such forgeries were accepted)"
            text = f"{wording.call(request)} accepted {forgery}{count}"
            result.fail(forgery.rule, text, request, reply)
    if accepted:
        result.note(f"with a {bits}-bit tag, a few forgeries pass by chance")


def allowed_by_chance(attempts: int, tag_bits: int) -> int:
    """How many forgeries a correct implementation may accept, but for a negligible chance."""
    mean = attempts / 2.0 ** min(tag_bits, 256)
    if mean > 100:
        return math.ceil(mean + 8 * math.sqrt(mean))
    allowed, term = 0, math.exp(-mean)
    beyond = -math.expm1(-mean)
    while beyond > _FALSE_ALARM_CHANCE:
        allowed += 1
        term *= mean / allowed
        beyond -= term
    return allowed


def _applies(subject: Subject, forgery: Forgery) -> bool:
    """Exchanging two equal bytes, say, forges nothing."""
    request, valid = forgery.request, forgery.original.back()
    sent = (request.data, request.ad, request.key, request.nonce)
    if sent == (valid.data, valid.ad, valid.key, valid.nonce):
        return False
    message, ad = request.shape(subject.sizes)
    return subject.limits.allow(message, ad) and message <= subject.target.capacity


def _is_valid_under_other_key(
    subject: Subject, result: Result, original: Answer, request: Request, reply: Reply
) -> bool:
    """Where part of the key only enciphers, the ciphertext is that of another message under it."""
    if request.key == original.inputs.key or reply.output == original.plaintext:
        return False
    again = request._replace(function=Function.ENCRYPT, data=reply.output, nsec=reply.nsec)
    return ask(subject, result, [again])[0].output == request.data
