"""Every check's name in records, and the status that it gives. docs/checks.md explains each."""

from enum import Enum

from lwcbench.base.vocabulary import Status
from lwcbench.operations.calls import Buffer, Fault, FaultKind, Request, Side, Trespass


class Rule(Enum):
    BUILD = ("build", Status.FAIL)
    API_SIZES = ("api-sizes", Status.FAIL)
    KAT_FILE = ("kat-file", Status.FAIL)
    KAT_DIGEST = ("kat-digest", Status.FAIL)
    CHECKSUM = ("checksum", Status.FAIL)
    REFERENCE = ("reference", Status.FAIL)
    ROUND_TRIP = ("round-trip", Status.FAIL)
    RETURN_VALUE = ("return-value", Status.FAIL)
    OUTPUT_LENGTH = ("output-length", Status.FAIL)
    OUTPUT_PREFIX = ("output-prefix", Status.FAIL)
    FORGED_TAG = ("forged-tag", Status.FAIL)
    FORGED_INPUT = ("forged-input", Status.FAIL)
    FORGED_LENGTH = ("forged-length", Status.FAIL)
    UNINITIALISED = ("uninitialised", Status.FAIL)
    HIDDEN_STATE = ("hidden-state", Status.FAIL)
    ADDRESS_DEPENDENCE = ("address-dependence", Status.FAIL)
    BATCH = ("batch", Status.FAIL)
    INCREMENTAL = ("incremental", Status.FAIL)
    MASKS = ("masks", Status.FAIL)
    CRASH = ("crash", Status.FAIL)
    HANG = ("hang", Status.FAIL)
    EXIT = ("exit", Status.FAIL)

    NO_REFERENCE = ("no-reference", Status.UNVERIFIED)

    OUT_OF_BOUNDS = ("out-of-bounds", Status.UNSAFE)
    CONST_WRITE = ("const-write", Status.UNSAFE)
    SHORT_CIPHERTEXT = ("short-ciphertext", Status.UNSAFE)
    NULL_BUFFER = ("null-buffer", Status.UNSAFE)
    ODD_ADDRESS = ("odd-address", Status.UNSAFE)
    IN_PLACE = ("in-place", Status.UNSAFE)
    STACK_GROWTH = ("stack-growth", Status.UNSAFE)
    CALLING_CONVENTION = ("calling-convention", Status.UNSAFE)
    SANITIZER = ("sanitizer", Status.UNSAFE)

    PLAINTEXT_LEFT = ("plaintext-left", Status.WARN)
    REJECTION_CODE = ("rejection-code", Status.WARN)
    WRITES_PAST_MLEN = ("writes-past-mlen", Status.WARN)
    MEMORY_LEAK = ("memory-leak", Status.WARN)
    CONSTANT_TIME = ("constant-time", Status.WARN)
    UNDEFINED_BEHAVIOUR = ("undefined-behaviour", Status.WARN)
    SHARED_STATE = ("shared-state", Status.WARN)
    SYSTEM_RESOURCES = ("system-resources", Status.WARN)
    PRINTING = ("printing", Status.WARN)
    STALLS = ("stalls", Status.WARN)
    KEY_REUSE = ("key-reuse", Status.WARN)
    SPLIT_SEGMENTS = ("split-segments", Status.WARN)
    START_VALUES = ("start-values", Status.WARN)
    SHARE_BUFFERS = ("share-buffers", Status.WARN)
    RDI_VALID = ("rdi-valid", Status.WARN)

    def __init__(self, check: str, severity: Status) -> None:
        self.check = check
        self.severity = severity

    @classmethod
    def for_fault(cls, fault: Fault) -> "Rule":
        """In an ordinary call."""
        return {FaultKind.HANG: cls.HANG, FaultKind.EXIT: cls.EXIT}.get(fault.kind, cls.CRASH)

    @classmethod
    def for_trespass(cls, found: Trespass, request: Request) -> "Rule":
        if request.tight_output and found[:2] == (Buffer.OUTPUT, Side.AFTER):
            return cls.WRITES_PAST_MLEN
        return cls.CONST_WRITE if found.side is Side.INSIDE else cls.OUT_OF_BOUNDS
