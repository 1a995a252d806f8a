"""Does it give back its memory and files? What is kept once is a cache; every time, a leak."""

from collections.abc import Sequence

from lwcbench.checks import wording
from lwcbench.checks.calling import attempt
from lwcbench.checks.check import Check
from lwcbench.checks.judging import ENDED_EARLY
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.calls import Option, Request
from lwcbench.targets.processor import ProcessorTarget

_MOST_SUSPECTS = 12  # of each function
_REPEATS = 4


def check(subject: Subject, result: Result, calls: Sequence[Request] | None = None) -> None:
    by_function: dict[Function, list[Request]] = {}
    kept_heap = subject.known.kept_heap if calls is None else calls
    for request in sorted(kept_heap, key=lambda request: request.size):
        by_function.setdefault(request.function, []).append(request)
    for suspects in by_function.values():
        chosen = suspects[:: len(suspects) // _MOST_SUSPECTS + 1]
        plain = [request.laid_out(options=Option.NONE, tight_output=False) for request in chosen]
        replies = attempt(subject, result, [request for request in plain for _ in range(_REPEATS)])
        last_two = zip(
            replies[_REPEATS - 2 :: _REPEATS], replies[_REPEATS - 1 :: _REPEATS], strict=False
        )
        result.cover(Rule.MEMORY_LEAK, Sample(len(plain), len(replies) // _REPEATS, ENDED_EARLY))
        for request, (before, last) in zip(plain, last_two, strict=False):
            # A FILE is both; the descriptor is what runs out.
            if before.kept_descriptor and last.kept_descriptor:
                text = f"{wording.call(request)} leaves a file descriptor open each time"
                result.report(Rule.MEMORY_LEAK, text, request, last)
            if before.heap_kept_bytes and last.heap_kept_bytes:
                text = f"{wording.call(request)} leaks {last.heap_kept_bytes} bytes each time"
                result.report(Rule.MEMORY_LEAK, text, request, last)


CHECK = Check((), check, ProcessorTarget)
