"""The records of a result file. Fields may be added; none is renamed or changes meaning."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from lwcbench.base.vocabulary import Depth, Evidence, Status

SCHEMA = 1
JOB_FIELDS = ("implementation", "platform", "build")  # together they name a job within a run
JobKey = tuple[str, str, str]

Metric = Literal[
    "cycles",
    "nanoseconds",
    "instructions",
    "code_bytes",
    "library_bytes",
    "static_ram_bytes",
    "stack_bytes",
    "heap_bytes",
    "luts",
    "ffs",
    "slices",
    "brams",
    "dsps",
    "gate_equivalents",
    "fmax_mhz",
    "power_mw",
    "energy_pj",
    "random_bytes",
    "generator_cycles",
]
Method = Literal[
    "counter",
    "calibrated",
    "ticks",
    "clock",
    "board",
    "model",
    "simulation",
    "exact",
    "synthesized",
    "routed",
    "estimate",
]
# Figures got by these methods hold for one machine only.
TIMED_METHODS = frozenset({"counter", "calibrated", "ticks", "clock"})
FunctionName = Literal[
    "encrypt", "decrypt", "reject", "hash", "xof", "cxof", "squeeze", "auth", "verify"
]


def storable(text: str) -> str:
    """A file name that is not valid UTF-8 must not keep a record from being written."""
    return text.encode(errors="replace").decode()


class _Open(BaseModel):
    """Keeps fields that it does not know, so that a later release's records stay whole."""

    model_config = ConfigDict(extra="allow", populate_by_name=True, defer_build=True)


class Record(_Open):
    schema_version: int = Field(default=SCHEMA, alias="schema")
    kind: str

    def to_line(self) -> str:
        return self.model_dump_json(by_alias=True, exclude_none=True) + "\n"


class JobRecord(Record):
    """A record about one job."""

    implementation: str
    platform: str
    build: str

    @property
    def job(self) -> JobKey:
        return self.implementation, self.platform, self.build


class Origin(_Open):
    """Where the code of a published run is from, if it is other people's."""

    name: str  # ends the IDs of that code, after an @
    repository: str
    commit: str

    def __str__(self) -> str:
        return f"{self.repository} at commit {self.commit}"


class Run(Record):
    kind: Literal["run"] = "run"
    id: str
    started: str  # ISO 8601, UTC
    version: str
    command: str
    suite: str = ""
    selection: dict[str, JsonValue] = {}
    machine: str  # the host's name and processor model
    tools: dict[str, str] = {}
    sandbox: bool | None = None
    nightly: bool | None = None
    request: dict[str, JsonValue] | None = None  # what the command line itself selected
    workers: list[str] | None = None  # the machines of a cluster, as the run began
    origin: Origin | None = None


class Finding(_Open):
    check: str
    severity: Status
    message: str
    replay: str = ""
    case: list[str] = []  # the call that showed it, one "Name = value" a line


class Coverage(_Open):
    """How many of a check's cases were tried."""

    check: str
    planned: int  # for code that is fast enough, and a platform with room, to take them all
    ran: int  # 0 if the check could not be made
    reason: str | None = None  # why they differ
    file: str | None = None  # of vectors
    longest_bytes: int | None = None  # of a message or an AD that it tried


class Branches(_Open):
    """How much of the compiled code the checks' calls have run."""

    reachable: int  # places that a conditional or indirect jump can lead to
    ran: int
    lines_not_run: list[str] = []  # for each file, as in "encrypt.c:12-15,40"
    lines_partly_run: list[str] = []


class Verdict(JobRecord):
    kind: Literal["verdict"] = "verdict"
    source_hash: str
    status: Status
    reason: str = ""
    evidence: list[Evidence] = []
    findings: list[Finding] = []
    notes: list[str] = []  # what was matched, left out or not checked
    depth: Depth | None = None  # absent from older records, which count as `standard`
    coverage: list[Coverage] | None = None
    longest_message_bytes: int | None = None  # that was tried
    longest_ad_bytes: int | None = None
    branches: Branches | None = None  # on the host
    no_overlap: bool | None = None  # it declares CRYPTO_NOOVERLAP, so no overlap was tried
    addresses_unchecked: bool | None = None  # of constant time, only the rest could be checked
    type: Literal["software", "core"] | None = None  # absent from older records
    part: str | None = None  # the device or cell library that a core was synthesized for
    parameters: dict[str, str] | None = None  # of a core, in this build
    shares: dict[str, int] | None = None  # of masked code: the fields of `Shares`
    flags: str | None = None  # the compiler line
    shared_libraries: list[str] | None = None  # code that calls one has no size rank
    repeat: str | None = None  # the command that does this job again
    log: str | None = None
    tools: dict[str, str] | None = None  # the versions of those that this job needed
    machine: str | None = None  # where native code was built and checked
    imported: bool | None = None
    extends: list[str] | None = None  # of a board: those platforms, the nearest first
    unchecked: bool | None = None  # a core that was synthesized and never simulated
    machine_fault: bool | None = None  # kept it from a verdict or a figure


class Figure(_Open):
    """A number and how it was got, before it is tied to an implementation."""

    metric: Metric
    method: Method
    value: int | float
    function: FunctionName | None = None
    message_bytes: int | None = None
    ad_bytes: int | None = None
    batch: int | None = None
    key: Literal["new", "reused"] | None = None
    spread: float | None = None  # in the unit of `value`, to either side of it
    noisy: bool | None = None
    machine: str | None = None
    imported: bool | None = None
    met: bool | None = None
    confidence: str | None = None
    clock_mhz: float | None = None  # of a power or an energy that is not at the highest frequency


class Measurement(Figure, JobRecord):
    kind: Literal["measurement"] = "measurement"
    source_hash: str


class Omission(_Open):
    """A figure that could not be taken, before it is tied to an implementation."""

    metric: Metric
    reason: str
    message_bytes: int | None = None  # both absent if it holds for every length
    ad_bytes: int | None = None


class Gap(Omission, JobRecord):
    kind: Literal["gap"] = "gap"


LeakOutcome = Literal["leaks", "none-found", "inconclusive"]
Grade = Literal["value", "overwrite", "pipeline", "probe"]  # the last is of a core


class LeakFinding(_Open):
    """Of software, an instruction and a channel; of a core, a net."""

    grade: Grade
    channel: str
    t: float  # the largest
    experiment: str
    message: str
    address: int | None = None
    instruction: str | None = None
    function: str | None = None
    line: str | None = None
    earlier: str | None = None  # the other instruction of the pair, with its place
    net: str | None = None
    cycle: int | None = None


class Assessment(_Open):
    """What a test for leakage has shown, before it is tied to an implementation."""

    outcome: LeakOutcome
    traces: int  # of each experiment
    reason: str  # the outcome in a sentence
    findings: list[LeakFinding] = []  # the gravest first
    notes: list[str] = []
    unmasked: list[str] = []  # what was declared to be, and so was left out
    points: int = 0  # that were tested
    too_wide: int | None = None  # of a core's probes, those that did not get both tests
    threshold: float | None = None
    steps: int = 0  # the instructions or cycles of a trace
    curve: list[float] = []  # the largest t in each of so many equal parts of those


class Leakage(Assessment, JobRecord):
    kind: Literal["leakage"] = "leakage"


class End(Record):
    kind: Literal["end"] = "end"
    finished: str


class Rank(Record):
    kind: Literal["rank"] = "rank"
    table: str
    platform: str
    metric: str
    rank: int
    implementation: str
    build: str
    value: int | float
    method: str | None = None
    function: FunctionName | None = None
    message_bytes: int | None = None
    ad_bytes: int | None = None
    batch: int | None = None
    machine: str | None = None
    imported: bool | None = None
    name: str | None = None  # of the cipher, as people know it
    family: str | None = None
    standing: str | None = None
    marks: list[str] | None = None
    masking: str | None = None  # the kind of masked code that is ranked


ABSENT = "absent"  # as `before` or `after`: there was no such job or figure
Cause = Literal["source", "flags", "tool", "machine"]


class Change(JobRecord):
    kind: Literal["change"] = "change"
    metric: str  # or "status", "depth" or "leakage"
    before: int | float | str
    after: int | float | str
    regression: bool
    differs: list[Cause] = []
    detail: str = ""  # how it differs, in words
    reason: str | None = None  # of the verdict after, or of the gap that a figure has become
    method: str | None = None
    function: str | None = None
    message_bytes: int | None = None
    ad_bytes: int | None = None
    batch: int | None = None
    key: str | None = None
    machine: str | None = None
    second: int | float | None = None  # the timing that agreed
