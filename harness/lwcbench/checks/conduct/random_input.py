"""Does a masked core wait for its randomness? One that does not is right, but on stale masks."""

from lwcbench.checks import wording
from lwcbench.checks.check import Check
from lwcbench.checks.expectations import all_ways
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.targets.core import CoreTarget
from lwcbench.targets.core.playing import Ending, Pace

_SHAPES = ((64, 64), (21, 21), (0, 0))


def _check(subject: Subject, result: Result) -> None:
    target = subject.target_as(CoreTarget)
    requests = [each.request for each in all_ways(subject.api, subject.nearest_samples(*_SHAPES))]
    patience = subject.patience.for_all(requests, subject.plan.work)
    result.cover(Rule.RDI_VALID, Sample(len(requests), len(requests)))
    if any(
        each.ending is Ending.DONE for each in target.play(requests[:1], patience, Pace.NO_RANDOM)
    ):
        text = f"{wording.call(requests[0])} ran to its end although rdi_valid was never high"
        result.report(Rule.RDI_VALID, text, requests[0])
        return
    paces = (Pace.ZEROS_BETWEEN_RANDOM, Pace.ONES_BETWEEN_RANDOM)
    played = (target.play(requests, patience, pace) for pace in paces)
    for request, one, other in zip(requests, *played, strict=False):
        if one != other:
            text = (
                f"the shares of {wording.call(request)} depend on rdi_data while rdi_valid is low"
            )
            result.report(Rule.RDI_VALID, text, request)
            return


CHECK = Check(
    (Rule.RDI_VALID,),
    _check,
    CoreTarget,
    applies=lambda subject: subject.target_as(CoreTarget).ports.random_bits > 0,
)
