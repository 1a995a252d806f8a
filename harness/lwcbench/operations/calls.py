"""What the harness asks of a target, and what comes back."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum, IntFlag
from typing import Any, NamedTuple

from lwcbench.base.vocabulary import Inputs, Shape, Sizes
from lwcbench.operations import ENTRY_POINTS, Api, Function


class Buffer(IntEnum):
    KEY = 0
    NONCE = 1
    NSEC = 2
    AD = 3
    INPUT = 4
    OUTPUT = 5
    LENGTH = 6

    def parameter(self, function: Function) -> str:
        """Its name in the C prototype."""
        return ("k", "npub", "nsec", *ENTRY_POINTS[function].parameters)[self]


class Option(IntFlag):
    NONE = 0
    IN_PLACE = 1  # an output starts where an input does; `overlap` says which
    NULL_IF_EMPTY = 2
    READ_ONLY = 4  # a write to a const input is a fault
    FENCE_BEFORE = 8  # an access just before any buffer is a fault
    FENCE_AFTER = 16
    MEASURE_STACK = 32
    MARK_SECRETS = 64  # for memcheck: key, and the message and nsec that are given
    MARK_BYTE = 128  # for memcheck: byte `marked_byte` of the input alone
    UNGUARDED = 256  # called directly, and so not held to the calling convention
    INTERRUPTED = 512  # only for `run_interrupted`
    WATCH_STATICS = 1024  # the reply's event is the first write to static data
    NO_RESOURCES = 2048  # on the host, it can neither open a file nor start a thread
    JUNK_IN_SHARES = 4096  # the buffers for shares start as junk, and not as zeros
    DRAW_TWICE = 8192  # the generator of masks does its work twice


class Inquiry(IntEnum):
    """What the driver looks into besides the result."""

    NOTHING = 0
    SECRET_USES = 1  # memcheck lists what it has found so far
    WORK = 2  # memcheck says how much has run, before the call and after
    STATE = 3  # whether the last of the calls changed any static data
    RANDOM_BYTES = 4  # the extent of the reply's event is how many it has drawn


ZERO_MASKS, ONE_MASKS = 1, 2  # as `masks`; any greater number is a seed


class Overlap(NamedTuple):
    output: Buffer = Buffer.OUTPUT
    input: Buffer = Buffer.INPUT


class HugeStep(IntEnum):
    """As native/driver/huge.h numbers them."""

    FORWARDS = 0  # the reply has the output, or a fingerprint of each MiB of a huge one
    AND_BACK = 1  # its one item is of the decryption, and has the place of the first wrong byte
    AND_BACK_IN_PLACE = 2
    FIRST_EXCERPT = 3  # plus N: the reply has MiB N of the output


class Huge(NamedTuple):
    """Zeros that the driver puts before the data or the AD."""

    buffer: Buffer
    mebibytes: int
    step: int = HugeStep.FORWARDS

    @property
    def goes_back(self) -> bool:
        return self.step in (HugeStep.AND_BACK, HugeStep.AND_BACK_IN_PLACE)


class Interrupts(NamedTuple):
    most: int  # after which the call goes on undisturbed
    gap: int = 1  # in instructions, where each one costs much


class Pieces(NamedTuple):
    """The lengths in which the incremental functions get each input, and give an XOF's output.

    They are taken in turn, each at least once, and again until all is used up.
    """

    data: tuple[int, ...]
    ad: tuple[int, ...] = ()
    output: tuple[int, ...] = ()


MOST_PIECES = 7


class Request(NamedTuple):
    """One call. `data` is the message, ciphertext or tag; the rest says how it is laid out."""

    function: Function
    data: bytes = b""
    ad: bytes = b""
    key: bytes = b""
    nonce: bytes = b""
    nsec: bytes = b""
    options: Option = Option.NONE
    junk: int = 0xA5  # fills outputs, stack, heap and the bytes around each buffer
    shifts: bytes = bytes(6)  # how far KEY to OUTPUT each start past a 64-byte boundary
    stack_window: int | None = None  # how much stack is filled, if not the target's usual amount
    calls: int = 1  # made again until the result changes; the reply is of the last one
    marked_byte: int = 0
    inquiry: Inquiry = Inquiry.NOTHING
    tight_output: bool = False  # decryption gets clen - CRYPTO_ABYTES bytes for m, not clen
    swapped: bool = False  # the output lies below the input, instead of above
    overlap: Overlap = Overlap()
    never_null: tuple[Buffer, ...] = ()
    interrupts: Interrupts | None = None
    output_bytes: int = 0  # that an XOF is asked for
    # The other ways to call. Only the host has the last two.
    pieces: Pieces | None = None
    items: "tuple[Request, ...] | None" = None  # go to the batch function together
    huge: Huge | None = None
    masks: int = 0  # 0 gives masked code other ones in every call

    @classmethod
    def forward(cls, inputs: Inputs, api: Api, junk: int = 0xA5) -> "Request":
        given = (inputs.message, inputs.ad, inputs.key, inputs.nonce, inputs.nsec)
        function = api.forward.function
        return cls(function, *given, Option.NONE, junk, output_bytes=inputs.output_bytes)

    @classmethod
    def backward(cls, inputs: Inputs, output: bytes, api: Api) -> "Request":
        if api.decrypts:
            return cls(Function.DECRYPT, output, inputs.ad, inputs.key, inputs.nonce)
        return cls(Function.VERIFY, output, inputs.message, inputs.key)

    @classmethod
    def batch(cls, function: Function, items: "tuple[Request, ...]") -> "Request":
        """The call as a whole is laid out as its last item is."""
        model = items[-1] if items else cls(function)
        return model._replace(data=b"", ad=b"", key=b"", nonce=b"", nsec=b"", items=items)

    def laid_out(self, **layout: Any) -> "Request":
        if self.items:
            layout["items"] = tuple([item._replace(**layout) for item in self.items])
        return self._replace(**layout)

    @property
    def size(self) -> int:
        """In a batch, every lane may take as long as the longest."""
        if self.items:
            return len(self.items) * max([len(item.data) + len(item.ad) for item in self.items])
        zeros = self.huge.mebibytes << 20 if self.huge else 0
        return len(self.data) + len(self.ad) + self.output_bytes + zeros

    def shape(self, sizes: Sizes) -> Shape:
        """Of the message, as far as a ciphertext tells; of a batch, the longest."""
        if self.items:
            return Shape(*map(max, zip(*(item.shape(sizes) for item in self.items), strict=True)))
        if self.function is Function.VERIFY:
            return Shape(len(self.ad), 0)
        tag = sizes.expansion if self.function is Function.DECRYPT else 0
        lengths = {Buffer.INPUT: max(len(self.data) - tag, 0), Buffer.AD: len(self.ad)}
        if self.huge:
            lengths[self.huge.buffer] += self.huge.mebibytes << 20
        return Shape(*lengths.values())

    def output_capacity(self, sizes: Sizes) -> int:
        room_for = ENTRY_POINTS[self.function].room
        room = room_for(len(self.data), sizes) if room_for else self.output_bytes
        return room - sizes.expansion if self.tight_output else room


class Side(Enum):
    BEFORE = "before the start of"
    INSIDE = "to the const input"
    AFTER = "past the end of"


class Trespass(NamedTuple):
    """An access that the calling convention does not allow."""

    buffer: Buffer | None  # None: a block that it allocated itself
    side: Side
    is_write: bool = True
    item: int | None = None  # of a batch, in which None stands for the array of items
    frames: tuple[int, ...] = ()  # the instruction and its callers, where they are known


class FaultKind(Enum):
    CRASH = "crash"
    EXIT = "exit"
    HANG = "hang"
    UNKNOWN_INSTRUCTION = "unknown instruction"
    OUT_OF_MEMORY = "out of memory"


@dataclass(frozen=True)
class Fault:
    """Why a call did not return."""

    kind: FaultKind
    description: str  # completes "encrypt ...", as in "crashed with SIGSEGV"
    output: str = ""  # what was printed on the way
    repeats: bool = False  # a hang that was counted in cycles, and so owes nothing to the machine
    frames: tuple[int, ...] = field(default=(), compare=False)  # the instruction and its callers
    is_call: bool = field(default=False, compare=False)  # of abort, say, whose code is no matter
    is_at_limit: bool = False  # of the host's memory or stack


class Event(NamedTuple):
    """A write to static data, or the last interrupt."""

    code_address: int
    data_address: int
    extent: int  # the bytes from the first to the last that were changed, or what was counted


class Reply(NamedTuple):
    code: int = 0  # the return value
    length: int = 0  # *clen or *mlen, all 64 bits; or the room for an output of known length
    written: bytes = b""  # the output buffer, up to `length` or its last changed byte
    nsec: bytes = b""  # from decryption
    fault: Fault | None = None
    trespasses: tuple[Trespass, ...] = ()
    printed: bytes = b""  # the start of it
    stack_bytes: int = 0
    heap_peak_bytes: int = 0
    heap_kept_bytes: int = 0  # allocated in this call and not freed
    cycles: int = 0  # where the processor counts them itself
    changed_state: bool = False  # if that was inquired
    breaches: int = 0  # a bit for each thing that the caller owns and that was changed
    kept_descriptor: bool = False
    lacked_memory: bool = False  # an allocation failed, or the stack ran out
    event: Event | None = None
    items: "tuple[Reply, ...]" = ()  # of a batch; their trespasses count as the call's

    @property
    def output(self) -> bytes:
        return self.written[: self.length]
