"""Cycles by the chip's own counter (native/driver/firmware/counter.c)."""

from collections.abc import Sequence

from lwcbench.base.errors import UnsuitableError
from lwcbench.operations.calls import FaultKind, Request
from lwcbench.targets.board.mailbox import LOOP_TURNS
from lwcbench.targets.observers.meter import Count, Meter, Tally
from lwcbench.targets.target import Target

_WRAPPED = (1 << 32) - 1  # TOO_MANY_CYCLES
# A call is given up within twice this, before 32 bits can have wrapped at 500 MHz.
_FIRST_CALL_SECONDS = 4
_SLACK_CYCLES = 16  # for entering the loop and leaving it


def check_counter(name: str, loop_cycles: Sequence[int], least_each: int) -> None:
    """Raises unless each further turn of the known loop takes the same whole number of cycles."""
    _, short, long, again = loop_cycles
    each = round((again - short) / LOOP_TURNS)
    is_whole = abs(again - short - each * LOOP_TURNS) <= _SLACK_CYCLES
    starts_at_zero = abs(short - each * LOOP_TURNS) <= 4 * _SLACK_CYCLES
    if each < least_each or not is_whole or not starts_at_zero or abs(again - long) > _SLACK_CYCLES:
        raise UnsuitableError(
            f"the counter `{name}` does not count cycles: it gave {short} for {LOOP_TURNS} turns "
            f"of a loop of at least {least_each} cycles, and {long} and {again} for twice as many"
        )


class CounterMeter(Meter):
    """Cycles stand for instructions in its budget and its counts."""

    method = "board"
    counts_instructions = False
    remembers = True
    obstacle = "a board has no trace"
    too_slow = "a call takes too long for the board's counter, or for the budget of cycles"

    def __init__(self, target: Target) -> None:
        self.target = target

    def count(self, requests: Sequence[Request], plan: str, budget: int, patience: float) -> Tally:
        tally = Tally()
        # A session for each round of the plan, so that none lasts long enough to be interrupted.
        for first in range(0, len(requests), len(plan)):
            seconds = _FIRST_CALL_SECONDS if plan == "c" else patience
            for reply in self.target.run(requests[first : first + len(plan)], seconds):
                budget -= reply.cycles
                is_slow = plan == "c" and reply.fault and reply.fault.kind is FaultKind.HANG
                if is_slow or reply.cycles == _WRAPPED or budget < 0:
                    return tally
                tally.replies.append(reply)
                if reply.fault:
                    return tally
                tally.counts.append(Count(reply.cycles, reply.cycles))
        return tally
