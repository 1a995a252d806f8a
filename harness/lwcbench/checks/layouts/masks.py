"""Does a result of masked code depend on its masks, or on what its buffers of shares held?"""

from lwcbench.checks.check import Check
from lwcbench.checks.judging import Blame, hold_and_cover
from lwcbench.checks.layouts.repeating import short_calls
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import ONE_MASKS, ZERO_MASKS, Option
from lwcbench.targets.processor import ProcessorTarget

_MASKS = {
    ZERO_MASKS: "with masks of all zeros",
    ONE_MASKS: "with masks of all ones",
    **{seed: f"with the masks of seed {seed}" for seed in (3, 4, 5)},
}


def _check(subject: Subject, result: Result) -> None:
    subject.known.uses_heap = True  # the driver does, for the shares
    result.note("it was called through its shared functions alone, with new masks in every call")
    calls, sample = short_calls(subject, 1 / 2)
    for masks, when in _MASKS.items():
        varied = [each.laid_out(masks=masks) for each in calls]
        hold_and_cover(subject, result, Rule.MASKS, varied, sample, Blame(when, Rule.MASKS))
    # The interface does not say that the caller clears them, and some authors' own callers do.
    dirty = [each.laid_out(options=Option.JUNK_IN_SHARES) for each in calls if not each.forgery]
    blame = Blame("unless its buffers of shares start as zeros", Rule.SHARE_BUFFERS)
    hold_and_cover(subject, result, Rule.SHARE_BUFFERS, dirty, sample, blame)


CHECK = Check(
    (Rule.MASKS, Rule.SHARE_BUFFERS),
    _check,
    ProcessorTarget,
    applies=lambda subject: bool(subject.sizes.shares),
)
