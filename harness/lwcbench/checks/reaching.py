"""The known answers beyond the short ones that every check is to reach."""

from collections.abc import Hashable, Iterator, Sequence

from lwcbench.checks.expectations import Answer
from lwcbench.checks.plan import Sample
from lwcbench.checks.subject import Subject

_RUNG_FACTOR = 6
_THRESHOLD_FACTOR = 16  # a length that the code compares with is worth that much more work


def far_answers(subject: Subject, share: float = 1) -> tuple[list[Answer], Sample]:
    """Shortest first: every ranked length, a ladder up to the longest in each input, and lengths
    that the code compares with. `share` is of the work that one repeated call may be."""
    plan, known = subject.plan, subject.known
    most = share * plan.budget.repeated
    rungs = [each for which in subject.api.varying for each in _ladder(known.long, which)]
    ladder = [
        each
        for which in subject.api.varying
        for each in _ladder([a for a in known.long if plan.work.of(a.inputs.size) <= most], which)
    ]
    tops = [max((each.inputs.shape[which] for each in ladder), default=0) for which in (0, 1)]

    def kinds(answer: Answer) -> list[Hashable]:
        """A path that starts below the top of the ladder has been entered already."""
        return [
            (which, length.bit_length())
            for which, length in enumerate(answer.inputs.shape)
            if length > tops[which] and length % 2
        ]

    affordable = [
        each
        for each in known.compared
        if plan.work.of(each.inputs.size) <= _THRESHOLD_FACTOR * most
    ]
    compared, _ = plan.draw(affordable, most, lambda each: each.inputs.size, kinds)
    chosen = sorted({*known.ranked, *ladder, *compared}, key=lambda a: (a.inputs.size, a.label))
    left_out = sum(plan.work.of(each.inputs.size) > most for each in rungs)
    why = plan.why_shorter(max((max(each.inputs.shape) for each in chosen), default=0))
    if not left_out and (left_out := len(known.compared) - len(compared)):
        why = plan.why_fewer
    return chosen, Sample(len(chosen) + left_out, len(chosen), why)


def _ladder(answers: Sequence[Answer], which: int) -> Iterator[Answer]:
    """Downwards from the longest in one of its lengths."""
    ceiling = float("inf")
    for answer in sorted(answers, key=lambda each: -each.inputs.lengths[which]):
        length = answer.inputs.lengths[which]
        if 4 * (answer.inputs.size - length) < length <= ceiling:
            ceiling = length / _RUNG_FACTOR
            yield answer
