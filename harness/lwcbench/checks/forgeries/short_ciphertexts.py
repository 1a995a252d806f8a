"""Every length below the tag's. Many implementations crash here, so each length gets its turn."""

from collections.abc import Sequence

from lwcbench.base.vocabulary import Depth
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, Expectation
from lwcbench.checks.forgeries import tampering, trying
from lwcbench.checks.judging import ENDED_EARLY, Blame, hold
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Option
from lwcbench.targets.command import CommandTarget
from lwcbench.targets.processor import ProcessorTarget

_MOST_CRASHES = 40
_BLAME = Blame("", Rule.FORGED_LENGTH, Rule.SHORT_CIPHERTEXT)


def cut_short(base: Answer, length: int) -> Expectation:
    forgery = tampering.with_data("a ciphertext shorter than a tag", base, base.output[:length])
    return Expectation.refusing(forgery._replace(rule=Rule.FORGED_LENGTH))


def hold_each(subject: Subject, result: Result, calls: Sequence[Expectation], blame: Blame) -> int:
    """A crash at one length must not hide that another is accepted. Returns how many were made."""
    made = crashes = 0
    while made < len(calls) and crashes < _MOST_CRASHES and not result.timed_out:
        made += hold(subject, result, calls[made:], blame)
        crashes += 1
    return made


def _check(subject: Subject, result: Result) -> None:
    base = subject.known.samples[0]
    lengths = range(min(trying.shortest_ciphertext(subject), len(base.output)))
    # Junk that is not the missing byte, which a read past the end would take for it.
    prefixes = [cut_short(base, n).laid_out(junk=base.output[n] ^ 0xFF) for n in lengths]
    zeros = [e.laid_out(data=bytes(len(e.request.data)), ad=b"", junk=0) for e in prefixes[1:]]
    sides = (Option.FENCE_BEFORE, Option.FENCE_AFTER)
    others = [zeros, *([each.laid_out(options=side) for each in prefixes] for side in sides)]
    ran = hold_each(subject, result, prefixes, _BLAME)
    # Once it is known to crash, all that was still of interest is whether it accepts any.
    for group in others:
        if not result.has(Rule.SHORT_CIPHERTEXT):
            ran += hold(subject, result, group, _BLAME)
    planned = len(prefixes) + sum(map(len, others))
    result.cover(Rule.SHORT_CIPHERTEXT, Sample(planned, ran, ENDED_EARLY))


CHECK = Check(
    (Rule.SHORT_CIPHERTEXT,),
    _check,
    (ProcessorTarget, CommandTarget),
    needs_decryption=True,
    depth=Depth.QUICK,
    bears_on_answers=True,
)
