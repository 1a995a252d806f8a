"""Ways to spoil a valid ciphertext. Each is aimed at a kind of faulty comparison."""

import itertools
import random
from collections.abc import Hashable, Iterator, Sequence

from lwcbench.checks.expectations import Answer, Forgery
from lwcbench.checks.rules import Rule
from lwcbench.operations.cases import flipped

_MOST_TAG_BYTES = 64
_WORD_BYTES = (1, 2, 4, 8, 16)
_TELLING_MASKS = (0x01, 0x7F, 0x80, 0x81, 0xFF)


def tag_positions(answer: Answer) -> range:
    """Where the tag usually is. Others are covered by changing all of a short ciphertext."""
    count = min(len(answer.output) - len(answer.plaintext), _MOST_TAG_BYTES)
    return range(len(answer.output) - count, len(answer.output))


def single_bits(answer: Answer, positions: Sequence[int]) -> Iterator[Forgery]:
    for position, bit in itertools.product(positions, range(8)):
        yield changed(answer, {position: 1 << bit}, (answer.label, position // 4))


def one_bit_each(answers: Sequence[Answer]) -> Iterator[Forgery]:
    """For a comparison that is skipped at some lengths."""
    for index, answer in enumerate(answers):
        if tag := tag_positions(answer):
            message, ad = answer.inputs.shape
            kind = (message > ad, max(message, ad).bit_length() // 4)
            yield changed(answer, {tag[index % len(tag)]: 1 << index % 8}, kind)


def cancelling(answer: Answer) -> Iterator[Forgery]:
    """For differences that are folded with XOR or addition, by bytes or by words."""
    text, tag = answer.output, tag_positions(answer)[-32:]
    for i, j in itertools.combinations(tag, 2):
        # Two changes cancel where they are a word apart, and some only at one byte of the word.
        place = (j - i, (i - tag.start) % (j - i)) if j - i in _WORD_BYTES else None
        up_and_down = {i: text[i] ^ (text[i] + 1) % 256, j: text[j] ^ (text[j] - 1) % 256}
        exchanged = dict.fromkeys((i, j), text[i] ^ text[j])
        ways = ({i: 1, j: 1}, {i: 0x80, j: 0x80}, {i: 1, j: 0xFF}, up_and_down, exchanged)
        for way, masks in enumerate(ways):
            yield changed(answer, masks, ("cancelling", way, place))


def every_value(answer: Answer) -> Iterator[Forgery]:
    """For a difference that is narrowed or sign-extended on its way to the result."""
    tag = tag_positions(answer)
    for position, mask in itertools.product(sorted({*tag[:1], *tag[-1:]}), range(1, 256)):
        yield changed(
            answer, {position: mask}, ("value", position, mask * (mask in _TELLING_MASKS))
        )


def whole_tags(answer: Answer, other: Answer) -> Iterator[Forgery]:
    positions = tag_positions(answer)
    body, tag = answer.output[: positions.start], answer.output[positions.start :]
    draw = random.Random(answer.label).randbytes
    tags = {
        "an all-zero tag": bytes(len(tag)),
        "an all-ones tag": b"\xff" * len(tag),
        "the complement of the tag": bytes(byte ^ 0xFF for byte in tag),
        "the tag reversed": tag[::-1],
        "the tag with its halves exchanged": tag[len(tag) // 2 :] + tag[: len(tag) // 2],
        "another message's tag": other.output[len(other.output) - len(tag) :],
    }
    for kind, (what, replacement) in enumerate(tags.items()):
        yield with_data(what, answer, body + replacement, ("whole", kind))
    for n in range(1, len(tag)):
        cut = tag[:n].ljust(len(tag), b"\0")
        yield with_data(f"a tag that is zero from byte {n}", answer, body + cut, "zero from")
    for n in range(24):
        yield with_data(f"random tag {n}", answer, body + draw(len(tag)), "random")


def after_zero_bytes(answers: Sequence[Answer]) -> Iterator[Forgery]:
    """For a comparison of strings, which stops at a zero. One tag is taken for each place of it."""
    seen: set[int] = set()
    for answer in answers:
        tag = tag_positions(answer)
        zero = answer.output.find(0, tag.start, tag.stop - 1)
        if tag and zero >= 0 and zero - tag.start not in seen:
            seen.add(zero - tag.start)
            for position in (zero, zero + 1, tag[-1]):
                forgery = changed(answer, {position: 0x10}, ("zero", position - zero))
                yield forgery._replace(what=f"{forgery}, where byte {zero} is zero")


def other_inputs(answer: Answer) -> Iterator[Forgery]:
    """The right tag, with other text or other AD."""
    valid = answer.back()
    ad, text_bytes, name = valid.ad, tag_positions(answer).start, _ad_name(answer)
    for n in _spread(text_bytes):
        forgery = changed(answer, {n: 1 << n % 8}, ("text", _place(n, text_bytes)))
        yield forgery._replace(rule=Rule.FORGED_INPUT)
    changes: list[tuple[str, bytes, Hashable]] = [
        (f"{name} changed in byte {n}", flipped(ad, n, 1 << n % 8), _place(n, len(ad)))
        for n in _spread(len(ad))
    ]
    changes += [
        (f"{name} extended by {b:02X}", ad + bytes([b]), (b, not ad)) for b in (0x00, 0x01, 0x80)
    ]
    changes += [
        (f"{name} without its last byte", ad[:-1], "cut"),
        (
            "the ciphertext without its AD" if answer.api.decrypts else "an empty message",
            b"",
            "none",
        ),
    ]
    for what, other, kind in changes:
        if other != ad:
            yield Forgery(what, valid._replace(ad=other), answer, ("ad", kind), Rule.FORGED_INPUT)


def far_inputs(answer: Answer) -> Iterator[Forgery]:
    """One changed bit at either end and in the middle of the text and of the AD. The last byte of
    the longer of the two is a kind of its own."""
    valid = answer.back()
    lengths = {"data": tag_positions(answer).start, "ad": len(valid.ad)}
    for name, length in lengths.items():
        for at in sorted({0, length // 2, length - 1}) if length else ():
            is_essential = at == length - 1 and length == max(lengths.values())
            what = f"{_ad_name(answer) if name == 'ad' else 'the ciphertext'} changed in byte {at}"
            request = valid.laid_out(**{name: flipped(getattr(valid, name), at, 1 << at % 8)})
            kind = answer.label if is_essential else None
            yield Forgery(what, request, answer, kind, Rule.FORGED_INPUT)


def far_lengths(answer: Answer) -> Iterator[Forgery]:
    text, end = answer.output, tag_positions(answer).start
    for how, data in (
        ("with 00 put before its tag", text[:end] + b"\0" + text[end:]),
        ("with 1 more at its end", text + b"\0"),
    ):
        forgery = with_data(f"a ciphertext {how}", answer, data, answer.label)
        yield forgery._replace(rule=Rule.FORGED_LENGTH)


def other_lengths(answer: Answer) -> Iterator[Forgery]:
    text, tag = answer.output, tag_positions(answer)
    changes = []
    for count in sorted({1, 2, 8, len(tag), 16} - {0}):
        changes += [
            (f"cut by {count} at its end", text[:-count]),
            (f"cut by {count} at its start", text[count:]),
            (f"with {count} more at its end", text + bytes(count)),
            (f"with {count} more at its start", bytes(count) + text),
        ]
    for byte in (b"\x00", b"\x01", b"\x80"):
        longer = text[: tag.start] + byte + text[tag.start :]
        changes.append((f"with {byte.hex()} put before its tag", longer))
    shorter = text[: max(tag.start - 1, 0)] + text[tag.start :]
    changes.append(("without the byte before its tag", shorter))
    for kind, (how, data) in enumerate(changes):
        forgery = with_data(f"a ciphertext {how}", answer, data, (kind, not answer.inputs.message))
        yield forgery._replace(rule=Rule.FORGED_LENGTH)


def changed(answer: Answer, masks: dict[int, int], kind: Hashable = None) -> Forgery:
    """`masks` has what to XOR into the ciphertext, by position."""
    text = bytearray(answer.output)
    for position, mask in masks.items():
        text[position] ^= mask
    return Forgery(masks, answer.back(bytes(text)), answer, kind)


def with_data(what: str, answer: Answer, data: bytes, kind: Hashable = None) -> Forgery:
    return Forgery(what, answer.back(data), answer, kind)


def _ad_name(answer: Answer) -> str:
    return "AD" if answer.api.decrypts else "a message"


def _place(position: int, length: int) -> Hashable:
    return "first" if position == 0 else "last" if position == length - 1 else position % 8


def _spread(count: int) -> list[int]:
    """Every position of a short input, and some of a long one."""
    return sorted({*range(0, count, count // 72 + 1), *range(max(count - 2, 0), count)})
