"""The framing of GDB's remote protocol, as the appendix of GDB's manual gives it."""

import re

_PACKET = re.compile(rb"\$([^$#]*)#([0-9a-fA-F]{2})")
_RUN = re.compile(rb"([^*])((?:\*.)+)", re.DOTALL)
_RUN_BIAS = 29


def framed(body: bytes) -> bytes:
    escaped = re.sub(rb"[#$}*]", lambda found: bytes([ord("}"), found[0][0] ^ 0x20]), body)
    return b"$%s#%02x" % (escaped, sum(escaped) % 256)


def first_packet(received: bytes) -> tuple[bytes | None, bytes]:
    """Its body, if a whole one has come, and what is left. Raises ValueError if it is damaged."""
    if not (found := _PACKET.search(received)):
        return None, received
    if sum(found[1]) % 256 != int(found[2], 16):
        raise ValueError("a packet has a wrong checksum")
    body = _RUN.sub(lambda run: run[1] * (1 + sum(n - _RUN_BIAS for n in run[2][1::2])), found[1])
    body = re.sub(rb"(?s)\}(.)", lambda escaped: bytes([escaped[1][0] ^ 0x20]), body)
    return body, received[found.end() :]
