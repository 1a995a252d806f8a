"""Probes a masked core's gates with native/leakage/prober.cpp."""

import itertools
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

import numpy as np

from lwcbench.base.errors import MachineError, UnsuitableError
from lwcbench.base.records import Assessment, LeakFinding
from lwcbench.base.vocabulary import Inputs, Shape
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software.toolchain import host_program
from lwcbench.measure.leakage import statistics
from lwcbench.measure.leakage.circuit import Circuit
from lwcbench.measure.leakage.statistics import Scores, Tested, Trial, fixed_bytes
from lwcbench.measure.sample_calls import PATIENCE_SECONDS
from lwcbench.operations.calls import Request
from lwcbench.system import process
from lwcbench.system.cache import Cache
from lwcbench.system.sandbox import Limits
from lwcbench.system.scratch import scratch_folder
from lwcbench.targets.core import CoreTarget
from lwcbench.targets.core.playing import Pace
from lwcbench.targets.core.segments import Field, Segment

_SHAPE = Shape(20, 4)
_TESTS = ("rank test", "chi-squared test")
_CLEAR, _SHARED, _VARIED, _OUTPUT = range(4)  # `enum Source`
_MOST_RANKED = 400
_CYCLES_BEFORE_INPUT = 4
_OBSTACLES = {
    "path": "its handshakes depend on its data or its masks, so runs cannot be compared",
    "long": "an operation is too long to probe",
}


def assess_core(core: CoreTarget, traces: int, unmasked: Sequence[str], cache: Cache) -> Assessment:
    if core.ports.is_two_pass or core.sizes.nsec or not core.ports.has_do_last:
        raise UnsuitableError("only a one-pass core of the LWC API, with no nsec, can be probed")
    prober = _Prober(core, Circuit(core, cache), unmasked)
    statistics.require_controls(prober.run, traces)
    tested = statistics.confirmed(prober.run, Trial(traces))
    findings, circuit = list(prober.findings(tested)), prober.circuit
    probed = int(np.count_nonzero(~np.isnan(tested.scores[:, :, 0])))
    too_wide, beyond_rank = (int(np.count_nonzero(prober.widths > n)) for n in (0, _MOST_RANKED))
    notes = [
        f"an encryption of {_SHAPE} bytes and its decryption were probed on {circuit.gate_count:,} "
        f"gates, with glitches and transitions: {probed:,} probes over all cycles",
        *statistics.unused_declarations(unmasked, prober.used, "register or port"),
    ]
    steps = np.indices(tested.scores.shape)[0]
    found = statistics.concluded(
        findings,
        traces,
        f"{len(findings):,} net{'s' * (len(findings) > 1)}",
        notes=notes,
        unmasked=prober.used,
        points=tested.points,
        too_wide=too_wide,
        threshold=round(tested.threshold, 2),
        steps=len(steps) // circuit.steps_in_a_cycle,
        curve=statistics.curve_of([(tested.scores.ravel(), steps.ravel())], len(steps)),
    )
    if too_wide:
        found.reason += (
            f"; {too_wide:,} of {probed:,} probes were too wide for the chi-squared test"
            + f", and {beyond_rank:,} for the rank test too" * bool(beyond_rank)
            + ", and are not known to be clean"
        )
    return found


class _Prober:
    def __init__(self, core: CoreTarget, circuit: Circuit, unmasked: Sequence[str]) -> None:
        self.core, self.circuit = core, circuit
        self.program = host_program([NATIVE / "leakage/prober.cpp"], ["-O3", "-lstdc++", "-lm"])
        self.used = [
            g for g in unmasked if any(_matches(n, g) for p in circuit.probes for n in p.names)
        ]
        self.probes = [
            probe._replace(names=names)
            for probe in circuit.probes
            if (names := [n for n in probe.names if not any(_matches(n, g) for g in self.used)])
        ]
        self.widths = np.zeros(0, np.float32)  # of the last run's probes that were too wide
        self.streams, self.output = self._stimulus()

    def run(self, trial: Trial) -> Scores:
        """By step, probe and test."""
        core, circuit = self.core, self.circuit
        head = [*trial, core.design.reset_active_high, 2, core.ports.shares, core.ports.key_shares]
        head += [circuit.stable_count, len(self.probes)]
        lists = [*circuit.lists, *self.streams, *(probe.cone for probe in self.probes)]
        numbers = itertools.chain(head, *([len(each), *each] for each in lists))
        with scratch_folder() as folder:
            (folder / "plan").write_text(" ".join(str(int(number)) for number in numbers))
            (progress := folder / "progress").touch()
            outcome = process.run(
                [self.program],
                folder,
                limits=Limits(PATIENCE_SECONDS),
                readable=[self.program],
                progress=lambda: progress.stat().st_size,
            )
            word, _, detail = outcome.last_line.partition(" ")
            if not outcome.ok or word not in ("done", *_OBSTACLES):
                raise MachineError("the simulation of probes broke down", outcome.output)
            if word in _OBSTACLES:
                raise UnsuitableError(_OBSTACLES[word])
            if bytes.fromhex(detail) != self.output:
                raise UnsuitableError("its gates give another answer than its source")
            table = np.fromfile(folder / "t", np.float32).reshape(-1, max(len(self.probes), 1), 3)
        self.widths = table[:, :, 2]
        return table[:, :, :2]

    def findings(self, tested: Tested) -> Iterator[LeakFinding]:
        """Of each net, the first cycle in which it leaks; the earliest come first."""
        seen = set()
        for step, probe, test in np.argwhere(tested.leaking).tolist():
            if probe in seen:
                continue
            seen.add(probe)
            t, net = round(float(tested.scores[step, probe, test]), 1), self.probes[probe].names[0]
            cycle = step // self.circuit.steps_in_a_cycle - _CYCLES_BEFORE_INPUT + 1
            yield LeakFinding(
                grade="probe",
                channel=_TESTS[test],
                t=t,
                experiment="all that is shared",
                message=f"{_TESTS[test]}, t = {t}: what feeds {net}, in cycle {cycle}",
                net=net,
                cycle=cycle,
            )

    def _stimulus(self) -> tuple[list[list[int]], bytes]:
        """The bytes of PDI and SDI, and the output that the fixed inputs must give."""
        core, framing, labels = self.core, self.core.framing, itertools.count()
        fixed = Inputs.drawn(lambda n: fixed_bytes(str(next(labels)), n), _SHAPE, core.sizes)
        there = Request.forward(fixed, core.api)
        sealed = core.run_once([there], PATIENCE_SECONDS)[0].output
        back = Request.backward(fixed, sealed, core.api)
        first, second = core.play([there, back], PATIENCE_SECONDS, Pace.SMOOTH)
        starts = {Segment.CIPHERTEXT: 0, Segment.TAG: len(fixed.message)}
        lengths = {
            Segment.KEY: len(fixed.key),
            Segment.NONCE: len(fixed.nonce),
            Segment.AD: len(fixed.ad),
            Segment.PLAINTEXT: len(fixed.message),
            Segment.CIPHERTEXT: len(fixed.message),
            Segment.TAG: len(sealed) - len(fixed.message),
        }

        def sources(fields: list[Field], *, varies: bool) -> Iterator[int]:
            for content, kind in fields:
                for at, value in enumerate(content):
                    if kind is None or at >= lengths.get(kind, 0):
                        yield from (_SHARED if kind else _CLEAR, value, 0)
                    elif kind in starts:
                        place = framing.place_of(there, first.output, starts[kind] + at)
                        yield from (_OUTPUT, value, place)
                    else:
                        yield from (_VARIED if varies else _SHARED, value, kind << 16 | at)

        public = [framing.public_fields(each, new_key=True, split=False) for each in (there, back)]
        streams = [
            list(sources(public[0] + public[1], varies=core.ports.shares > 1)),
            list(sources(framing.secret_fields(fixed.key) * 2, varies=True)),
        ]
        return streams, first.output + second.output


def _matches(name: str, glob: str) -> bool:
    """With or without its instance's path, and its index."""
    whole = name.partition("[")[0]
    return any(fnmatchcase(each, glob) for each in (name, whole, whole.rpartition(".")[2]))
