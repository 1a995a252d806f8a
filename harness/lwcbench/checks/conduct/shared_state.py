"""Does a call write static data, which another thread or an interrupt handler would share?"""

import re
from collections import Counter
from collections.abc import Sequence

from lwcbench.checks import wording
from lwcbench.checks.calling import attempt
from lwcbench.checks.check import Check
from lwcbench.checks.judging import ENDED_EARLY
from lwcbench.checks.layouts.repeating import LESSER_SHARE, calls_to_repeat
from lwcbench.checks.plan import Sample
from lwcbench.checks.result import Result
from lwcbench.checks.rules import Rule
from lwcbench.checks.subject import Subject
from lwcbench.operations.calls import Option, Request
from lwcbench.targets.processor import ProcessorTarget

# With one of these in its objects, what it sets up on first use is taken to be set up safely.
_RUNS_ONCE = re.compile(rb"(?:_once|mutex_lock|mtx_lock|__cxa_guard_acquire)\0")
_WORD_BYTES = 8


def check(subject: Subject, result: Result, requests: Sequence[Request], sample: Sample) -> None:
    target = subject.target_as(ProcessorTarget)
    if why := target.why_unwatched():
        result.cover(Rule.SHARED_STATE, Sample(len(requests), 0, f"writes cannot be seen: {why}"))
        return
    watched = [request.laid_out(options=Option.WATCH_STATICS) for request in requests]
    replies = attempt(subject, result, watched)
    why = ENDED_EARLY if len(replies) < len(watched) else sample.reason
    result.cover(Rule.SHARED_STATE, Sample(sample.scaled(len(watched)), len(replies), why))
    writes = [(q, r, r.event) for q, r in zip(watched, replies, strict=False) if r.event]
    times = Counter(event.data_address for _, _, event in writes)
    runs_once = writes and _RUNS_ONCE.search((target.program.folder / "library.a").read_bytes())
    for request, reply, event in sorted(writes, key=lambda row: times[row[2].data_address] == 1):
        name = target.places.variable_at(event.data_address)
        what = f"the static variable `{name}`" if name else "static data"
        place = target.places.describe([event.code_address])
        text = f"{wording.call(request)} writes to {what}" + (f", in {place}" if place else "")
        if times[event.data_address] > 1:
            result.report(Rule.SHARED_STATE, text, request, reply)
        # One word, such as the features of the processor, is the same whichever thread sets it.
        elif runs_once or (event.extent <= _WORD_BYTES and not reply.heap_kept_bytes):
            result.note(f"on first use, {text}")
        else:
            result.report(
                Rule.SHARED_STATE, f"on first use and with no lock, {text}", request, reply
            )


def _check(subject: Subject, result: Result) -> None:
    calls, sample = calls_to_repeat(subject, 1 / 4, LESSER_SHARE)
    check(subject, result, [call.request for call in calls], sample)


CHECK = Check((Rule.SHARED_STATE,), _check, ProcessorTarget)
