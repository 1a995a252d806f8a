"""Is the right tag refused with other ciphertext, AD, nonce or key?"""

from lwcbench.base.vocabulary import Depth, Evidence
from lwcbench.checks.answers import answering
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import Answer, Forgery
from lwcbench.checks.forgeries import tampering, trying
from lwcbench.checks.reaching import far_answers
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.cases import Case, flipped


def _check(subject: Subject, result: Result) -> None:
    bases, budget = trying.bases(subject), subject.plan.budget
    # Any one byte may be the one that is left out, so for the shortest all are essential.
    shortest = (f for base in bases[:3] for f in tampering.other_inputs(base))
    others = (f for base in bases[3:] for f in tampering.other_inputs(base))
    forgeries = trying.drawn(subject, result, shortest, budget.essential)
    forgeries += trying.drawn(subject, result, others, budget.bulk / 2)
    far = (f for answer in far_answers(subject)[0] for f in tampering.far_inputs(answer))
    forgeries += trying.drawn(subject, result, far, budget.bulk / 4)
    base = bases[min(2, len(bases) - 1)]
    for name in ("nonce", "key"):
        forgeries += _other_secrets(subject, result, base, name)
    trying.try_all(subject, result, forgeries)


def _other_secrets(subject: Subject, result: Result, base: Answer, name: str) -> list[Forgery]:
    """Some ciphers leave bits of the nonce or key unused; changing those forges nothing."""
    value: bytes = getattr(base.inputs, name)
    changes = [(position, mask) for position in range(len(value)) for mask in (0x01, 0x80, 0x7E)]
    group = [
        Case(
            f"{name} changed in byte {at} by {mask:02X}",
            base.inputs.changed(**{name: flipped(value, at, mask)}),
        )
        for at, mask in changes
    ]
    answered = answering.answer(subject, result, group)
    matters = [answer.output != base.output for answer in answered]
    used = {position for (position, _), counts in zip(changes, matters, strict=True) if counts}
    is_by_design = subject.known.evidence & {Evidence.CHECKSUM, Evidence.OUR_REF}
    if not all(matters):
        output = "ciphertext" if subject.api.decrypts else "tag"
        result.note(f"some bits of the {name} do not affect the {output}")
    forgeries = [
        Forgery(f"a {a.label}", a.back(base.output), base, at, Rule.FORGED_INPUT)
        for a, (at, _), counts in zip(answered, changes, matters, strict=True)
        if counts or (at not in used and not is_by_design)
    ]
    return trying.drawn(subject, result, forgeries, subject.plan.budget.bulk / 2)


CHECK = Check(
    (Rule.FORGED_INPUT,), _check, needs_backward=True, depth=Depth.QUICK, bears_on_answers=True
)
