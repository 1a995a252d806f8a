"""The experiments on software, and from their points back to instructions and source lines."""

import functools
import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.records import Assessment, Grade, LeakFinding
from lwcbench.base.vocabulary import Inputs, Shape, Shares
from lwcbench.building.software.toolchain import printed_by
from lwcbench.measure.leakage import statistics
from lwcbench.measure.leakage.statistics import Points, Scores, Tested, Trial, fixed_bytes
from lwcbench.measure.leakage.tracer import PARTS, Calls, Experiment, Traced, Tracer
from lwcbench.targets.firmware.target import FirmwareTarget

# As `enum channel` in native/leakage/processor.h.
_CHANNELS: tuple[tuple[str, Grade], ...] = (
    ("value", "value"),
    ("register", "overwrite"),
    ("memory cell", "overwrite"),
    ("operand bus A", "pipeline"),
    ("operand bus B", "pipeline"),
    ("shifted operand", "pipeline"),
    ("result bus", "pipeline"),
    ("memory bus", "pipeline"),
)
_GRADES = ("value", "overwrite", "pipeline")
_SHORT, _WITH_WHOLE_BLOCKS = Shape(4, 4), Shape(17, 17)
_FORGERY_TRACES = 300
_ADDRESSES_AT_ONCE = 2000


class _Place(NamedTuple):
    functions: list[str]  # the innermost first, of those that are in line
    line: str

    def __str__(self) -> str:
        return self.functions[0] + f" ({self.line})" * bool(self.line)


def assess_software(target: FirmwareTarget, traces: int, unmasked: Sequence[str]) -> Assessment:
    shares = target.sizes.shares or Shares()
    source = _Source(Tracer(target), unmasked)
    trials = [_Trials(source, each) for each in _experiments(target, shares)]
    statistics.require_controls(trials[0].run, traces)
    tested = [statistics.confirmed(each.run, Trial(traces)) for each in trials]

    by_place: dict[tuple[int | None, str], LeakFinding] = {}
    for each, result in zip(trials, tested, strict=True):
        for finding in each.findings(result):
            by_place.setdefault((finding.address, finding.channel), finding)
    # A value that leaks takes every other channel with it.
    findings = [
        f for f in by_place.values() if f.grade == "value" or (f.address, "value") not in by_place
    ]
    findings.sort(key=lambda each: (_GRADES.index(each.grade), -each.t))

    steps = np.cumsum([0, *(len(each.traced.addresses) for each in trials)])
    notes = [each.summary() for each in trials]
    if not shares.kind:
        notes.append("it is not masked")
    elif not shares.is_levelled and not any(each.grade == "value" for each in findings):
        notes += _when_refusing(source, trials[0].experiment)
    count = len({each.address for each in findings})
    found = statistics.concluded(
        findings,
        traces,
        f"{count:,} instruction{'s' * (count > 1)}",
        notes=notes + statistics.unused_declarations(unmasked, source.used, "function that ran"),
        unmasked=source.used,
        points=sum(each.points for each in tested),
        threshold=round(max(each.threshold for each in tested), 2),
        steps=int(steps[-1]),
        curve=statistics.curve_of(
            [
                (r.scores, e.traced.points[:, 0] + at)
                for r, e, at in zip(tested, trials, steps, strict=False)
            ],
            int(steps[-1]),
        ),
    )
    if shares.is_levelled and not unmasked and (stretch := trials[0].in_the_clear(tested[0])):
        why = (
            f"it is {stretch}. Only some of its inputs are shared, so name the functions that "
            "are unmasked by design with --unmasked GLOB"
        )
        return found.model_copy(update={"outcome": "inconclusive", "reason": why})
    return found


def _experiments(target: FirmwareTarget, shares: Shares) -> Iterator[Experiment]:
    """What is not shared differs between the groups by right, and so is not varied."""
    data = tuple(name for name in PARTS[1:] if getattr(shares, name) > 1 or not shares.kind)
    calls = Calls.ENCRYPTS if shares.is_levelled else Calls.ENCRYPTS | Calls.DECRYPTS
    limits = target.recipe.sources.limits
    if not limits.allow(*_SHORT):
        raise UnsuitableError(f"it does not take the {_SHORT} bytes that are traced")
    longer = _WITH_WHOLE_BLOCKS if limits.allow(*_WITH_WHOLE_BLOCKS) else _SHORT

    def fixed(name: str, shape: Shape) -> Inputs:
        labels = iter(range(5))
        return Inputs.drawn(lambda n: fixed_bytes(f"{name} {next(labels)}", n), shape, target.sizes)

    yield Experiment("key", fixed("key", _SHORT if data else longer), ("key",), calls)
    if data:
        yield Experiment("data", fixed("data", longer), data, calls)


def _when_refusing(source: "_Source", usual: Experiment) -> list[str]:
    """The last step of a comparison of tags is often in the clear by design, so this is a note."""
    trials = _Trials(source, usual._replace(name="forgery", calls=Calls.REFUSES))
    try:
        stretch = trials.in_the_clear(statistics.confirmed(trials.run, Trial(_FORGERY_TRACES)))
    except UnsuitableError as error:
        return [f"the refusal of a forgery was not traced: {error.reason}"]
    return [f"when it refuses a forgery, it is {stretch}"] if stretch else []


class _Source:
    """Where instructions come from, and whether that is declared to be unmasked."""

    def __init__(self, tracer: Tracer, unmasked: Sequence[str]) -> None:
        self.tracer = tracer
        self.unmasked = unmasked
        self.used: list[str] = []
        self.places: dict[int, _Place] = {}

    def look_up(self, addresses: set[int]) -> None:
        target, new = self.tracer.target, sorted(addresses - self.places.keys())
        for at in range(0, len(new), _ADDRESSES_AT_ONCE):
            asked = map(hex, new[at : at + _ADDRESSES_AT_ONCE])
            command = [Tracer.binutil(target, "addr2line"), "-afiC", *asked, "-e"]
            text = printed_by(command, target.program.driver)
            for address, lines in re.findall(r"^(0x\w+)\n((?:(?!0x).*\n)+)", text, re.MULTILINE):
                functions, places = lines.splitlines()[::2], lines.splitlines()[1::2]
                line = posixpath.basename(places[0].partition(" (")[0])
                self.places[int(address, 16)] = _Place(functions, "" if "?" in line else line)

    def declared_steps(self, addresses: list[int]) -> Points:
        """With what those functions call. One more comes last, for what is before the call."""
        self.look_up(set(addresses))
        is_declared = functools.cache(self._is_declared)
        steps, returns_to = np.zeros(len(addresses) + 1, np.bool_), None
        for step, address in enumerate(addresses if self.unmasked else ()):
            returns_to = None if address == returns_to else returns_to
            steps[step] = is_declared(address) or returns_to is not None
            instruction = self.tracer.instructions[address]
            if steps[step] and returns_to is None and instruction.is_call:
                returns_to = address + instruction.size
        return steps

    def describe(self, address: int) -> str:
        return f"`{self.tracer.instructions[address]}` in {self.places[address]}"

    def _is_declared(self, address: int) -> bool:
        # The compiler adds to the names of the copies that it makes.
        names = [name.partition(".")[0] for name in self.places[address].functions]
        globs = [glob for glob in self.unmasked if any(fnmatchcase(n, glob) for n in names)]
        self.used += [glob for glob in globs if glob not in self.used]
        return bool(globs)


class _Trials:
    """The runs of one experiment. They all take one course, that of `traced`."""

    traced: Traced

    def __init__(self, source: _Source, experiment: Experiment) -> None:
        self.source = source
        self.experiment = experiment

    def run(self, trial: Trial) -> Scores:
        self.traced = scores, points, addresses = self.source.tracer.run(self.experiment, trial)
        declared = self.source.declared_steps(addresses.tolist())
        scores[declared[points[:, 0]] | declared[points[:, 1]]] = np.nan
        return scores

    def summary(self) -> str:
        name, fixed, varied, calls = self.experiment
        what = "encryption" + " and its decryption" * (Calls.DECRYPTS in calls)
        return (
            f"experiment {name}: an {what} of {fixed.shape} bytes, "
            f"{len(self.traced.addresses):,} instructions, with {', '.join(varied)} fixed or random"
        )

    def findings(self, tested: Tested) -> Iterator[LeakFinding]:
        """The strongest point of each instruction and channel."""
        _, points, addresses = self.traced
        leaking, seen = np.flatnonzero(tested.leaking), set()
        for point in leaking[np.argsort(-tested.scores[leaking], kind="stable")]:
            step, earlier_step, number = points[point].tolist()
            if (key := (address := int(addresses[step]), number)) in seen:
                continue
            seen.add(key)
            (channel, grade), place = _CHANNELS[number], self.source.places[address]
            t, earlier = round(float(tested.scores[point]), 1), None
            if grade != "value" and earlier_step >= 0:
                earlier = self.source.describe(int(addresses[earlier_step]))
            yield LeakFinding(
                grade=grade,
                channel=channel,
                t=t,
                experiment=self.experiment.name,
                message=f"{grade}{f', {channel}' * (channel != grade)}, t = {t}: "
                + self.source.describe(address)
                + (f", after {earlier}" if earlier else ""),
                address=address,
                instruction=str(self.source.tracer.instructions[address]),
                function=place.functions[0],
                line=place.line or None,
                earlier=earlier,
            )

    def in_the_clear(self, tested: Tested) -> str:
        """From the first value that leaks to the last; empty if none does."""
        _, points, addresses = self.traced
        if not len(steps := points[tested.leaking & (points[:, 2] == 0), 0]):
            return ""
        first, last = (self.source.places[int(addresses[step])] for step in steps[[0, -1]])
        return f"unmasked between {first} and {last}"
