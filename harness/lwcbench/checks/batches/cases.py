"""The batches that are tried. What each item must give is known from the single calls."""

import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from lwcbench.base.vocabulary import Inputs
from lwcbench.checks.answers import answering
from lwcbench.checks.expectations import Answer, Expectation, Forgery, backward, forward
from lwcbench.checks.forgeries import tampering
from lwcbench.checks.forgeries.short_ciphertexts import cut_short
from lwcbench.checks.result import Result
from lwcbench.checks.subject import Subject
from lwcbench.operations import Function
from lwcbench.operations.cases import Case
from lwcbench.targets.lanes import ITEM_ROOM, MOST_ITEMS, TIMED_COUNTS

Member = TypeVar("Member")

_SHORT_BYTES = 600
_SHORTEST_TAG = 6  # chance could let one of some thousand forgeries past a shorter one
# Message and AD: nothing, whole blocks, partial blocks, and enough for a main loop in each input.
_EQUAL_SHAPES = ((0, 0), (16, 0), (64, 64), (33, 17), (1, 200), (1536, 0))


class Batches:
    """Each method gives calls of a batch function."""

    def __init__(self, subject: Subject, result: Result, lanes: int) -> None:
        self._subject, self._result = subject, result
        self._lanes = lanes
        self._group = max(lanes, 8)  # for cases that need only be tried once, in any lane
        self._over_two_groups = min(2 * lanes + 1, MOST_ITEMS)
        self.can_forge = bool(subject.api.backward) and (
            min(answer.tag_bytes for answer in subject.known.samples) >= _SHORTEST_TAG
        )
        self._random = random.Random("batches")
        known = sorted(subject.known.answers.values(), key=lambda answer: answer.inputs.size)
        self._known = [a for a in known if self._fits(a)]
        self._short = [a for a in self._known if a.inputs.size <= _SHORT_BYTES]
        self._equal = self._answered_alike()

    def of_every_count(self) -> list[Expectation]:
        """Empty, partly filled, full and more than full, with lengths at random."""
        lanes = self._lanes
        edges = [edge for edge in (32, 48, 64, 96, 128, lanes, 2 * lanes) if edge <= 2 * lanes]
        counts = {*range(18), *TIMED_COUNTS, *(edge + off for edge in edges for off in (-1, 0, 1))}
        return self._both_ways([self._ragged(n) for n in sorted(counts) if n <= MOST_ITEMS])

    def of_like_lengths(self) -> list[Expectation]:
        """Every short answer once, beside those nearest in length."""
        return self._both_ways(_in_groups(self._short, self._group))

    def of_equal_lengths(self) -> list[Expectation]:
        """Code may have a path of its own for these, and they are what is timed."""
        counts = sorted({self._lanes, self._over_two_groups, *TIMED_COUNTS})
        return self._both_ways([alike[:count] for count in counts for alike in self._equal])

    def for_layouts(self) -> list[Expectation]:
        """A few of each kind, to be repeated with their buffers placed in other ways."""
        groups = [self._ragged(count) for count in self._few_counts()]
        batches = self._both_ways(groups + [alike[: max(self._lanes, 2)] for alike in self._equal])
        return batches + (self._with_every_other_forged() if self.can_forge else [])

    def with_empty_inputs(self) -> list[Expectation]:
        empty = [a for a in self._short if not a.inputs.message or not a.inputs.ad]
        others = (self._random.choices(empty, k=count - 1) for count in self._few_counts())
        return self._both_ways([[self._short[0], *rest] for rest in others])

    def of_long_inputs(self) -> list[Expectation]:
        """Every long answer once; then the longest in every lane, and alone among short ones."""
        long = self._known[len(self._short) :]
        if not long:
            return []
        count = self._group
        longest = sorted(long, key=lambda answer: -len(answer.inputs.message))[:3]
        lonely = [*self._ragged(count - 2), longest[0], *self._ragged(1)]
        groups = [*_in_groups(long, count), (longest * count)[:count], lonely]
        return self._both_ways(groups)

    def with_one_forged_lane(self) -> list[Expectation]:
        """Each lane of a full batch, the last of one that is not full, and some of a longer one."""
        lanes, many = self._lanes, self._over_two_groups
        pool = self._forgeable(many)
        valid = [backward(answer) for answer in pool]
        places = [(lanes, lane) for lane in range(lanes)]
        places += [(count, count - 1) for count in (1, lanes // 2 + 1, lanes + 1)]
        places += [(many, lane) for lane in (0, lanes - 1, lanes, (lanes + many) // 2, many - 2)]
        batches = []
        for turn, (count, lane) in enumerate(places):
            items = valid[:count]
            items[lane] = _forged_tag(pool[lane], turn)
            batches.append(Expectation.batch(Function.DECRYPT, items))
        return batches

    def with_many_forged_lanes(self) -> list[Expectation]:
        """Every tag byte in every lane. Alike in all lanes, so that the errors could cancel."""
        pool = self._forgeable(self._lanes)
        turns = range(min(pool[0].tag_bytes, 32))
        batches = [
            Expectation.batch(Function.DECRYPT, [_forged_tag(a, turn) for a in pool])
            for turn in turns
        ]
        return batches + self._with_every_other_forged()

    def with_each_of(self, refused: Iterable[Forgery]) -> list[Expectation]:
        """The batch functions have a tag comparison of their own, which can be as faulty as any."""
        fitting = (each for each in refused if self._fits(each.original))
        ordered = sorted(fitting, key=lambda each: each.request.size)
        groups = _in_groups([Expectation.refusing(each) for each in ordered], self._group)
        return [Expectation.batch(Function.DECRYPT, items) for items in groups]

    def with_short_ciphertexts(self) -> list[Expectation]:
        """Every length below a tag's, with valid items around it."""
        shortest = min(len(answer.output) for answer in self._short)
        pool = self._forgeable(self._lanes + 1)
        batches = []
        for length in range(min(shortest, 32)):
            items = [backward(answer) for answer in pool]
            lane = length * 7 % len(pool)
            items[lane] = cut_short(pool[lane], length)
            batches.append(Expectation.batch(Function.DECRYPT, items))
        return batches

    def _both_ways(self, groups: Sequence[Sequence[Answer]]) -> list[Expectation]:
        api, batches = self._subject.api, []
        for group in groups:
            batches.append(
                Expectation.batch(api.forward.function, [forward(api, a) for a in group])
            )
            if api.backward:
                batches.append(Expectation.batch(api.backward.function, list(map(backward, group))))
        return batches

    def _with_every_other_forged(self) -> list[Expectation]:
        batches = []
        for first, count in enumerate(self._few_counts()):
            pool = enumerate(self._forgeable(count), first)
            items = [backward(answer) if n % 2 else _forged_tag(answer, n) for n, answer in pool]
            batches.append(Expectation.batch(Function.DECRYPT, items))
        return batches

    def _few_counts(self) -> tuple[int, ...]:
        return 1, self._lanes // 2 + 1, self._lanes, self._lanes + 1

    def _fits(self, answer: Answer) -> bool:
        return max(len(answer.output), answer.inputs.size) <= ITEM_ROOM

    def _ragged(self, count: int) -> list[Answer]:
        return self._random.choices(self._short, k=count)

    def _forgeable(self, count: int) -> list[Answer]:
        """Short, but with enough plaintext to be recognised if it is left behind."""
        samples = self._subject.known.samples
        fitting = [a for a in samples if 8 <= len(a.inputs.message) <= 40 and a.inputs.ad]
        return self._random.choices(fitting or self._short, k=count)

    def _answered_alike(self) -> list[Sequence[Answer]]:
        """For each shape, cases that share no input. The oracle has too few, so these are new."""
        subject, sizes = self._subject, self._subject.sizes
        count = max(self._over_two_groups, *TIMED_COUNTS)
        group = []
        for message, ad in _EQUAL_SHAPES:
            shape = (message, ad if subject.api.has_ad else 0)
            drawn = (Inputs.drawn(self._random.randbytes, shape, sizes) for _ in range(count))
            group += [
                Case("a case for a batch", inputs) for inputs in drawn if subject.allows(inputs)
            ]
        return _in_groups(answering.answer(subject, self._result, group), count)


def _in_groups(members: Sequence[Member], count: int) -> list[Sequence[Member]]:
    return [members[start : start + count] for start in range(0, len(members), count)]


def _forged_tag(answer: Answer, turn: int) -> Expectation:
    """Each turn spoils another byte of the tag."""
    at = len(answer.output) - 1 - turn % answer.tag_bytes
    return Expectation.refusing(tampering.changed(answer, {at: 1 << turn % 8}))
