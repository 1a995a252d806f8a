"""How verdicts compare with each other, and what a gap accounts for."""

import re

from lwcbench.base.records import Branches, Omission, Verdict
from lwcbench.base.vocabulary import Depth, Shape, Status
from lwcbench.results.old_records import says_constant_time_was_not_checked

TOO_BIG = re.compile(r"does not fit in (flash|memory|RAM)")  # in the reason of a verdict or a gap
_STATUSES, _DEPTHS = list(Status), list(Depth)


def severity(verdict: Verdict) -> int:
    """Orders verdicts on the same code. One that was skipped says nothing against it."""
    return -1 if verdict.status is Status.SKIPPED else _STATUSES.index(verdict.status)


def depth_of(verdict: Verdict) -> Depth:
    return verdict.depth or Depth.STANDARD


def thoroughness(verdict: Verdict) -> int:
    return _DEPTHS.index(depth_of(verdict))


def is_shallower(verdict: Verdict, other: Verdict) -> bool:
    return thoroughness(verdict) < thoroughness(other)


def lacks_constant_time_check(verdict: Verdict) -> bool:
    if verdict.coverage is None:
        return says_constant_time_was_not_checked(verdict)
    return any(each.check == "constant-time" and not each.ran for each in verdict.coverage)


def longest_input(verdict: Verdict) -> str:
    """Empty for a verdict that does not say."""
    if verdict.longest_message_bytes is None:
        return ""
    ad = f" and {verdict.longest_ad_bytes:,} of AD" if verdict.longest_ad_bytes else ""
    return f"{verdict.longest_message_bytes:,} bytes of message{ad}"


def share_of(branches: Branches) -> str:
    # Rounded down, so that 100 % means all.
    percent = 100 * branches.ran // branches.reachable if branches.reachable else 100
    return f"{branches.ran:,} of {branches.reachable:,} reachable branches ran ({percent} %)"


def shape_of(gap: Omission) -> Shape:
    return Shape(gap.message_bytes or 0, gap.ad_bytes or 0)


def explains(gap: Omission, metric: str, message_bytes: int | None, ad_bytes: int | None) -> bool:
    """Whether the gap is why this figure is missing. One without lengths holds for all."""
    return gap.metric == metric and (
        (gap.message_bytes is None and gap.ad_bytes is None)
        or shape_of(gap) == (message_bytes, ad_bytes or 0)
    )
