"""What a job is given, and what it gives back."""

from dataclasses import dataclass, field

from lwcbench.base.errors import UnsuitableError
from lwcbench.base.records import Assessment, Figure, JobKey, Omission, Verdict
from lwcbench.base.vocabulary import Depth, Implementation, Length
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.vectors.files import VectorFile
from lwcbench.measure import synthesis
from lwcbench.measure.host_timing import Candidate
from lwcbench.measure.profile import Profile
from lwcbench.targets.backends import is_native, processor_backend
from lwcbench.targets.core import CoreTarget

Entry = tuple[str, str]  # the kind and key of a value in the cache


@dataclass(frozen=True)
class Options:
    """What is the same for all the jobs of a run."""

    timeout: float
    lengths: tuple[Length, ...] = ()
    measure: bool = False
    profiled: tuple[Length, ...] = ()
    fresh: bool = False  # check again, even if the verdict is cached
    given_files: tuple[VectorFile, ...] = ()
    depth: Depth = Depth.STANDARD
    replayed: str = ""  # the check whose finding is to be debugged
    unchecked: bool = False  # a core with ports of its own is to be synthesized all the same
    traces: int = 0  # of a test for leakage; 0 for none
    assesses_all: bool = False  # and not masked code alone
    unmasked: tuple[str, ...] = ()  # besides what the code declares


@dataclass(frozen=True)
class Job:
    implementation: Implementation
    platform: Platform
    build: str

    @property
    def key(self) -> JobKey:
        return self.implementation.id, self.platform.name, self.build

    @property
    def is_native(self) -> bool:
        return is_native(self.platform)

    def tools(self, options: Options) -> list[str]:
        """What it cannot do without."""
        if self.platform.processor:
            compiler = self.platform.builds[self.build].cc
            return [compiler, *processor_backend(self.platform).tools(self.platform)]
        for_figures = synthesis.tools(self.platform)
        return [*CoreTarget.tools(), *(for_figures if options.measure else [])]

    def needs(self, options: Options) -> tuple[str, ...]:
        """As `tools`, but none if it cannot run on this machine whatever is installed."""
        try:
            return tuple(self.tools(options))
        except UnsuitableError:
            return ()


@dataclass
class JobResult:
    job: Job
    verdict: Verdict
    log: str = ""
    figures: list[Figure] = field(default_factory=list)
    gaps: list[Omission] = field(default_factory=list)
    assessment: Assessment | None = None
    profiles: list[Profile] = field(default_factory=list)
    replay: dict[str, bytes] = field(default_factory=dict)  # files, by their names
    to_time: Candidate | None = None  # timing waits until nothing else runs
    worked: bool = False  # whether anything was checked or measured anew
    machine_fault: str = ""  # what kept it from a verdict or a figure, other than a missing tool
    entries: dict[Entry, bytes] = field(default_factory=dict)  # that spare the work next time
