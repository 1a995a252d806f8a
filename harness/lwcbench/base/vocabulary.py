"""The vocabulary that every layer shares."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

LONGEST_MEASURED = 1 << 20  # bytes; no longer input is checked
RANKED_LENGTHS = (0, 8, 16, 32, 64, 128, 1024, 1536)  # by the built-in suites; always checked


class Operation(StrEnum):
    AEAD = "crypto_aead"
    HASH = "crypto_hash"
    XOF = "crypto_xof"
    CXOF = "crypto_cxof"
    AUTH = "crypto_auth"


CORE_OPERATIONS = (Operation.AEAD, Operation.HASH)  # that the hardware interfaces have


class Status(StrEnum):
    """From best to worst."""

    PASS = "pass"
    WARN = "warn"
    UNSAFE = "unsafe"
    UNVERIFIED = "unverified"
    FAIL = "fail"
    SKIPPED = "skipped"

    @property
    def ranked(self) -> bool:
        return self in (Status.PASS, Status.WARN, Status.UNSAFE)

    @property
    def measured(self) -> bool:
        return self.ranked or self is Status.UNVERIFIED

    @property
    def acceptable(self) -> bool:
        return self in (Status.PASS, Status.WARN, Status.SKIPPED)


def worst(statuses: Iterable[Status]) -> Status:
    return max(statuses, key=list(Status).index, default=Status.PASS)


def tally(statuses: Iterable[Status]) -> str:
    """As in "12 pass, 1 fail"."""
    counts = Counter(statuses)
    return ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])


class Depth(StrEnum):
    """How hard an implementation is checked."""

    QUICK = "quick"
    STANDARD = "standard"
    THOROUGH = "thorough"


class Evidence(StrEnum):
    """What an implementation's answers were compared with."""

    OFFICIAL = "official"
    CHECKSUM = "checksum"
    OUR_REF = "our-ref"
    SUBMITTED = "submitted"


# What a verdict names among its tools, beside the programs that its job called.
PLATFORM_FILE, CYCLE_MODEL = "platform.toml", "cycle model"


class Shares(NamedTuple):
    """Into how many each part of a masked call is split; 1 is in the clear."""

    key: int = 1
    nonce: int = 1
    ad: int = 1
    message: int = 1
    ciphertext: int = 1

    @property
    def is_levelled(self) -> bool:
        """Whether it is by design that some of its work is done in the clear."""
        return min(self.message, self.ciphertext) == 1 < max(self)

    @property
    def kind(self) -> str:
        """Code of one kind is ranked together. Empty if nothing is masked."""
        if self.is_levelled:
            return f"key in {max(self)} shares"
        return f"masked in {min(self.key, self.message)} shares" if max(self) > 1 else ""


@dataclass(frozen=True)
class Sizes:
    """What `api.h` declares, in bytes. A MAC's tag is its `digest`, and an XOF has none."""

    EXACT: ClassVar = ("key", "nonce", "nsec", "digest")

    key: int = 0
    nonce: int = 0
    nsec: int = 0
    expansion: int = 0  # CRYPTO_ABYTES: an upper bound on clen - mlen
    digest: int = 0
    no_overlap: bool = False
    state: int = 0  # CRYPTO_INCREMENTAL: 0 unless it has the incremental functions
    squeezes: bool = False  # their finish may be called again
    shares: Shares | None = None  # if it is called through an interface for masked code

    def agree_with(self, other: "Sizes") -> bool:
        """Whether both could be of one cipher. Expansions, being upper bounds, may differ."""
        return all(getattr(self, name) == getattr(other, name) for name in self.EXACT)


@dataclass(frozen=True)
class AeadOptions:
    """What a cipher's standard leaves open, and an implementation chooses by its sizes."""

    short_tags: tuple[int, ...] = ()  # lengths of a tag that is the start of the whole one
    masks_nonce: bool = False  # a second key, after the first, is XORed into the nonce

    def used_by(self, own: Sizes, usual: Sizes) -> list[str]:
        """In words. Empty too if the sizes differ in any other way."""
        is_masked = self.masks_nonce and own.key == usual.key + usual.nonce
        if not usual.agree_with(replace(own, key=usual.key) if is_masked else own):
            return []
        is_short = own.expansion in self.short_tags
        return [f"a tag of {own.expansion} bytes"] * is_short + ["nonce masking"] * is_masked


@dataclass(frozen=True)
class InputLimits:
    """The longest input that a cipher or an implementation claims to take."""

    max_message_bytes: int | None = None
    max_ad_bytes: int | None = None

    def allow(self, message_bytes: int, ad_bytes: int) -> bool:
        return (self.max_message_bytes is None or message_bytes <= self.max_message_bytes) and (
            self.max_ad_bytes is None or ad_bytes <= self.max_ad_bytes
        )

    def __and__(self, other: "InputLimits") -> "InputLimits":
        def lower(*limits: int | None) -> int | None:
            return min((limit for limit in limits if limit is not None), default=None)

        return InputLimits(
            lower(self.max_message_bytes, other.max_message_bytes),
            lower(self.max_ad_bytes, other.max_ad_bytes),
        )


class Shape(NamedTuple):
    """The lengths of a message and its AD."""

    message_bytes: int
    ad_bytes: int

    def __str__(self) -> str:
        return f"{self.message_bytes}+{self.ad_bytes}" if self.ad_bytes else f"{self.message_bytes}"


# To measure at. A plain number stands for that much message, that much AD, and both.
Length = int | Shape


def parse_length(text: str) -> Length:
    """`16`, or `32+8` for 32 bytes of message with 8 of AD. Raises ValueError."""
    parts = re.fullmatch(r"\s*([0-9]{1,20})\s*(?:\+\s*([0-9]{1,20})\s*)?", text)
    if not parts:
        raise ValueError(f"{text!r} is neither a number of bytes nor MESSAGE+AD, as in 32+8")
    if max(int(part or 0) for part in parts.groups()) > LONGEST_MEASURED:
        raise ValueError(f"a length goes up to {LONGEST_MEASURED}, the longest that is checked")
    return Shape(int(parts[1]), int(parts[2])) if parts[2] else int(parts[1])


def written_length(length: Length) -> int | str:
    """As `parse_length` reads it, and as records hold it."""
    return "+".join(map(str, length)) if isinstance(length, Shape) else length


@dataclass(frozen=True, slots=True)
class Inputs:
    """What one forward call is given. A customisation string counts as AD."""

    message: bytes = b""
    ad: bytes = b""
    key: bytes = b""
    nonce: bytes = b""
    nsec: bytes = b""
    output_bytes: int = 0  # that an XOF is asked for

    @property
    def size(self) -> int:
        return len(self.message) + len(self.ad) + self.output_bytes

    @property
    def lengths(self) -> tuple[int, int, int]:
        """All that a caller chooses."""
        return len(self.message), len(self.ad), self.output_bytes

    @classmethod
    def drawn(cls, draw: Callable[[int], bytes], shape: tuple[int, int], sizes: Sizes) -> "Inputs":
        message, ad, key, nonce, nsec = map(draw, (*shape, sizes.key, sizes.nonce, sizes.nsec))
        return cls(message, ad, key, nonce, nsec)

    def changed(self, **values: Any) -> "Inputs":
        return replace(self, **values)

    def masked(self, mask: bytes) -> "Inputs":
        """With the mask XORed into the nonce."""
        return replace(self, nonce=bytes(a ^ b for a, b in zip(self.nonce, mask, strict=True)))

    @property
    def shape(self) -> Shape:
        return Shape(len(self.message), len(self.ad))


@dataclass(frozen=True, slots=True)
class Vector:
    """One record of a vector file."""

    label: str  # as its file knows it, such as "Count = 34 (line 233)"
    inputs: Inputs
    output: bytes  # ciphertext with its tag, or digest
    valid: bool = True  # if not, `output` must be refused, and an AEAD's message may be unknown
    # By how much the record's tag is longer than the implementation's. If it is, it has been cut.
    tag_excess: int = 0


@dataclass(frozen=True)
class Implementation:
    """A folder that holds software (it has `api.h`) or a core."""

    operation: Operation
    primitive: str
    name: str  # may hold slashes
    folder: Path
    tree: Path  # links and relative includes are followed within this folder only
    primitive_folder: Path | None = None  # where KAT and checksum files are looked for
    is_core: bool = False
    is_bare: bool = False  # no operation's folder above it, so `primitive` is a guess
    origin: str = ""  # set only to tell two folders with one ID apart
    locator: tuple[str, ...] = ()  # the command-line words that name this folder again
    description: str | None = "design.toml"  # of a core; None if the folder has only its sources
    checkout: Path | None = None  # of git, around the tree; a manifest may name files in it
    ignores_damaged_vectors: bool = False  # beside it, where those are reported apart
    shares: int = 0  # that masked code is to be built with, if not with its own number

    @property
    def id(self) -> str:
        plain = f"{self.operation}/{self.primitive}/{self.name}"
        shares = f"+{self.shares}-shares" if self.shares else ""
        return plain + shares + (f"@{self.origin}" if self.origin else "")


def is_selected(identifier: str, only: Collection[str]) -> bool:
    """The rule of `--only`: a glob matches the whole ID, and without any, all are selected."""
    return not only or any(fnmatchcase(identifier, glob) for glob in only)


CARGO_MANIFEST = "Cargo.toml"
CXX_SUFFIXES = (".cc", ".cpp", ".cxx")
COMPILED_SUFFIXES = (".c", ".s", ".S", *CXX_SUFFIXES)


@dataclass(frozen=True)
class Library:
    """What a manifest adds to the build of its folder, by paths from there."""

    units: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    archives: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by platform


@dataclass(frozen=True)
class Sources:
    """An implementation's files by their paths from its folder, with links resolved."""

    files: Mapping[str, bytes]
    libraries: tuple[str, ...] = ()
    limits: InputLimits = field(default_factory=InputLimits)
    unreadable: Mapping[str, str] = field(default_factory=dict)  # path: why it is not in `files`
    cpu_features: tuple[str, ...] = ()  # those that it cannot run without
    notes: tuple[str, ...] = ()  # what was mended on the way
    library: Library = field(default_factory=Library)
    command: tuple[str, ...] = ()  # a program that answers requests, in place of a build
    unmasked: tuple[str, ...] = ()  # globs on the functions or nets that are in the clear by design
    shares: int = 0  # that were asked for, if any

    @cached_property
    def is_masked(self) -> bool:
        """Whether it has GMU's interface for protected software."""
        texts = self.files.values()
        words = (b"crypto_aead_encrypt_shared", b"generate_shares_encrypt", b"NUM_SHARES_KEY")
        return not (self.command or self.is_crate) and all(
            any(word in text for text in texts) for word in words
        )

    @property
    def is_crate(self) -> bool:
        return CARGO_MANIFEST in self.files and not self.command

    @cached_property
    def digest(self) -> str:
        total = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            total.update(name.encode(errors="surrogateescape") + b"\0")
            total.update(hashlib.sha256(content).digest())
        return total.hexdigest()

    def write(self, root: Path) -> Path:
        """Lay the files out below `root`; returns the implementation's own folder there."""
        depth = max((Path(name).parts.count("..") for name in self.files), default=0)
        folder = root.joinpath("source", *["nested"] * depth)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return folder
