"""The words of the LWC and CAESAR Hardware APIs: a request on PDI and SDI, and a reply from DO.

As in SUPERCOP, a ciphertext is the encrypted secret message number, the message's ciphertext and
the tag, in that order.
"""

import functools
import math
import operator
import random
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum, IntFlag
from typing import NamedTuple

from lwcbench.base.vocabulary import Shares
from lwcbench.inputs.design import Design
from lwcbench.operations import Function
from lwcbench.operations.calls import Reply, Request

_HEADER = struct.Struct(">BBH")
_LENGTHS = struct.Struct(">II")
_GUESSED_BLOCK_BYTES = 16


class Code(IntEnum):
    ENC = 0x2
    DEC = 0x3
    LDKEY = 0x4
    ACTKEY = 0x7
    HASH = 0x8
    SUCCESS = 0xE
    FAILURE = 0xF


class Segment(IntEnum):
    AD = 0x1
    PLAINTEXT = 0x4
    CIPHERTEXT = 0x5
    HASH_MESSAGE = 0x7
    TAG = 0x8
    DIGEST = 0x9
    LENGTHS = 0xA
    KEY = 0xC
    NONCE = 0xD
    NSEC = 0xE
    ENCRYPTED_NSEC = 0xF


class Flag(IntFlag):
    NONE = 0
    LAST = 1  # of the operation
    EOT = 2  # the last of its type
    EOI = 4  # the last input that holds data


_BLOCK_NAMES = {
    Segment.AD: "ad",
    Segment.PLAINTEXT: "xt",
    Segment.CIPHERTEXT: "xt",
    Segment.HASH_MESSAGE: "hm",
}
_OUTPUTS = {
    Function.ENCRYPT: (Segment.ENCRYPTED_NSEC, Segment.CIPHERTEXT, Segment.TAG),
    Function.DECRYPT: (Segment.NSEC, Segment.PLAINTEXT),
    Function.HASH: (Segment.DIGEST,),
}
_NSECS = (Segment.NSEC, Segment.ENCRYPTED_NSEC)
_NEVER_EOI = (Segment.TAG, Segment.LENGTHS)


class MalformedOutputError(Exception):
    """Its text completes "encrypt ..."."""

    def __init__(self, text: str, at: int) -> None:
        super().__init__(text)
        self.at = at  # the first byte of the output that is wrong


class Field(NamedTuple):
    """Whole words of a stream."""

    content: bytes
    kind: Segment | None = None  # whose data they are; None for an instruction or a header


@dataclass(frozen=True)
class Framing:
    """Streams are bytes: a word is `word_bytes` of them, the first at its top. For a masked core,
    each word of input is followed by its other shares."""

    design: Design
    word_bytes: int  # of PDI and DO
    key_word_bytes: int

    def secret_input(self, key: bytes) -> bytes:
        return _shared(self.secret_fields(key), self.key_word_bytes, self._shares.key)

    def public_input(self, request: Request, *, new_key: bool, split: bool) -> bytes:
        fields = self.public_fields(request, new_key=new_key, split=split)
        return _shared(fields, self.word_bytes, self._shares.message)

    def secret_fields(self, key: bytes) -> list[Field]:
        on_sdi = replace(self, word_bytes=self.key_word_bytes)
        return [Field(on_sdi._word(Code.LDKEY)), *on_sdi._segment(Segment.KEY, key, ~Flag.NONE)]

    def public_fields(self, request: Request, *, new_key: bool, split: bool) -> list[Field]:
        code, parts = self._inputs(request)
        filled = [kind for kind, data in parts if data and kind not in _NEVER_EOI]
        end_of_input = filled[-1] if filled else parts[0][0]
        fields = [Field(self._word(Code.ACTKEY) if new_key else b""), Field(self._word(code))]
        for kind, data in parts:
            *first_pieces, last_piece = self._pieces(kind, data) if split else [data]
            for piece in first_pieces:
                fields += self._segment(kind, piece, Flag.NONE)
            flags = Flag.EOT
            flags |= Flag.EOI if kind is end_of_input else Flag.NONE
            flags |= Flag.LAST if kind is parts[-1][0] else Flag.NONE
            fields += self._segment(kind, last_piece, flags)
        return fields

    def reply(self, request: Request, output: bytes) -> Reply:
        """`output` is all that DO gave, up to the word that ended the operation."""
        is_failure = output[-self.word_bytes :] == self._word(Code.FAILURE)
        if is_failure and not self._is_within_limits(request):
            # A core may see only midway that the input is too long, so any output can come first.
            return Reply(code=-1)
        places, padding, end = self._read_segments(request.function, output)
        self._check_status(output, end)
        contents = {kind: b"".join(output[p] for p in own) for kind, own in places.items()}
        nsec = contents.pop(Segment.NSEC, b"")
        data = b"".join(contents.values())
        if is_failure:
            # The API releases plaintext before the tag is checked, so that is no finding.
            due = self._message_bytes(request)
            if request.function is Function.DECRYPT and len(data) != due:
                raise MalformedOutputError(f"gave {len(data)} bytes before FAILURE, not {due}", 0)
            return Reply(code=-1, length=len(data))
        if spoilt := [part for part in padding if any(output[part])]:
            unused = b"".join(output[part] for part in padding).hex().upper()
            text = f"left {unused} in the unused bytes of a last word, which must be 0"
            raise MalformedOutputError(text, spoilt[0].start)
        return Reply(code=0, length=len(data), written=data, nsec=nsec)

    def place_of(self, request: Request, output: bytes, byte: int) -> int:
        """Where that byte of a reply lies in all that DO gave."""
        places, _, end = self._read_segments(request.function, output)
        places.pop(Segment.NSEC, None)
        every = [at for own in places.values() for part in own for at in range(len(output))[part]]
        return every[byte] if byte < len(every) else end

    @property
    def _shares(self) -> Shares:
        return self.design.sizes.shares or Shares()

    @property
    def _tag_bytes(self) -> int:
        return self.design.sizes.expansion - self.design.sizes.nsec

    def _message_bytes(self, request: Request) -> int:
        is_sealed = request.function is Function.DECRYPT
        return len(request.data) - (self.design.sizes.expansion if is_sealed else 0)

    def _is_within_limits(self, request: Request) -> bool:
        return self.design.sources.limits.allow(self._message_bytes(request), len(request.ad))

    def _inputs(self, request: Request) -> tuple[Code, list[tuple[Segment, bytes]]]:
        if request.function is Function.HASH:
            return Code.HASH, [(Segment.HASH_MESSAGE, request.data)]
        lengths = _LENGTHS.pack(len(request.ad), self._message_bytes(request))
        parts = {
            "npub": (Segment.NONCE, request.nonce),
            "ad": (Segment.AD, request.ad),
            "length": (Segment.LENGTHS, lengths),
        }
        if request.function is Function.ENCRYPT:
            code, order = Code.ENC, self.design.encrypt_order
            parts["nsec"] = (Segment.NSEC, request.nsec)
            parts["data"] = (Segment.PLAINTEXT, request.data)
        else:
            code, order = Code.DEC, (*self.design.decrypt_order, "tag")
            text_at, tag_at = self.design.sizes.nsec, len(request.data) - self._tag_bytes
            parts["nsec"] = (Segment.ENCRYPTED_NSEC, request.data[:text_at])
            parts["data"] = (Segment.CIPHERTEXT, request.data[text_at:tag_at])
            parts["tag"] = (Segment.TAG, request.data[tag_at:])
        return code, [parts[name] for name in order if self._is_used(parts[name][0])]

    def _is_used(self, kind: Segment) -> bool:
        return kind not in _NSECS or self.design.sizes.nsec > 0

    def _read_segments(
        self, function: Function, output: bytes
    ) -> tuple[dict[Segment, list[slice]], list[slice], int]:
        """Where the data of each type lies, and what fills up last words, and where they end."""
        kinds = [kind for kind in _OUTPUTS[function] if self._is_used(kind)]
        fixed = {Segment.TAG: self._tag_bytes, **dict.fromkeys(_NSECS, self.design.sizes.nsec)}
        places: dict[Segment, list[slice]] = {kind: [] for kind in kinds}
        padding, at = [], 0
        for kind in kinds:
            total, is_whole, header_at = 0, False, at
            while not is_whole:
                header_at, start = at, at + self._in_words(_HEADER.size)
                length, is_whole = self._header(output[at:start], at, kind, kind is kinds[-1])
                at = start + self._in_words(length)
                if at >= len(output):
                    raise MalformedOutputError(
                        f"ended its output early: a {_name(kind)} header announced {length} "
                        f"bytes, and {len(output[start:at])} followed, the status included",
                        len(output) - 1,
                    )
                places[kind].append(slice(start, start + length))
                padding.append(slice(start + length, at))
                total += length
            if total != fixed.get(kind, total):
                text = f"gave a {_name(kind)} of {total} bytes, not {fixed[kind]}"
                raise MalformedOutputError(text, header_at)
        return places, padding, at

    def _pieces(self, kind: Segment, data: bytes) -> Iterator[bytes]:
        """One block, then two, then three, and so on; the last piece is what is left."""
        if kind in _BLOCK_NAMES:
            guess = math.lcm(_GUESSED_BLOCK_BYTES, self.word_bytes)
            block = self.design.block_bytes.get(_BLOCK_NAMES[kind], guess)
            size = block
            while len(data) > size:
                yield data[:size]
                data, size = data[size:], size + block
        yield data

    def _in_words(self, size: int) -> int:
        return size + -size % self.word_bytes

    def _padded(self, data: bytes) -> bytes:
        return data.ljust(self._in_words(len(data)), b"\0")

    def _word(self, code: Code) -> bytes:
        return self._padded(bytes([code << 4]))

    def _segment(self, kind: Segment, data: bytes, flags: Flag) -> list[Field]:
        header = _HEADER.pack(kind << 4 | flags, 0, len(data))
        return [Field(self._padded(header)), Field(self._padded(data), kind)]

    def _header(self, header: bytes, at: int, kind: Segment, is_last: bool) -> tuple[int, bool]:
        """The length that it announces, and whether it is the last of its type."""
        if len(header) < _HEADER.size:
            raise MalformedOutputError(f"ended its output where a {_name(kind)} header belongs", at)
        first, reserved, length = _HEADER.unpack_from(header)
        flags = Flag(first & 7)
        ends_type = Flag.EOT in flags
        if first >> 4 != kind:
            problem = f"its type is {first >> 4:X}, not {kind:X}"
        elif Flag.EOI in flags:
            problem = "EOI must be 0 on output"
        elif (Flag.LAST in flags) != (is_last and ends_type):
            problem = "Last must be set on the operation's last segment alone, and with EOT"
        elif reserved:
            problem = "bits 23 to 16 must be 0"
        elif any(header[_HEADER.size :]):
            problem = "the word must be 0 below its top 32 bits"
        else:
            return length, ends_type
        shown = header.hex().upper()
        raise MalformedOutputError(f"gave {shown} as a {_name(kind)} header: {problem}", at)

    def _check_status(self, output: bytes, at: int) -> None:
        status = output[at : at + self.word_bytes]
        if status not in (self._word(Code.SUCCESS), self._word(Code.FAILURE)):
            raise MalformedOutputError(f"gave {status.hex().upper()} where the status belongs", at)
        if output[at:] != status:
            text = "gave its status without do_last, and more words after it"
            raise MalformedOutputError(text, at)


def _name(kind: Segment) -> str:
    return "secret message number" if kind in _NSECS else kind.name.lower()


def _shared(fields: list[Field], word_bytes: int, shares: int) -> bytes:
    """Instructions and headers are in the clear, with zeros for their other shares."""
    plain = b"".join(field.content for field in fields)
    if shares == 1:
        return plain
    draw, words = random.Random(plain).getrandbits, []
    for content, kind in fields:
        for at in range(0, len(content), word_bytes):
            masks = [draw(8 * word_bytes) if kind else 0 for _ in range(shares - 1)]
            first = functools.reduce(
                operator.xor, masks, int.from_bytes(content[at : at + word_bytes])
            )
            words += [share.to_bytes(word_bytes) for share in (first, *masks)]
    return b"".join(words)
