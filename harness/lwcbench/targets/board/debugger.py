"""A connection to a GDB server. Whatever goes wrong with it is the machine's fault."""

import re
import socket
import time

from lwcbench.base.errors import MachineError
from lwcbench.system import process
from lwcbench.targets.board.packets import first_packet, framed

_ANSWER_SECONDS = 120  # erasing flash is slow
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.2
_MOST_PACKET_BYTES = 4096
_HEAD_BYTES = 32  # for a packet's command and framing
_STOP = re.compile(rb"[ST][0-9a-fA-F]{2}")
_CONSOLE = re.compile(rb"O(?:[0-9a-fA-F]{2})+")


class Debugger:
    def __init__(self, host: str, port: int) -> None:
        self._name = f"the GDB server at {host}:{port}"
        self._received = b""
        try:
            self._socket = socket.create_connection((host, port), _CONNECT_SECONDS)
        except OSError as error:
            raise self.failure(f"cannot be reached: {error.strerror or error}") from error
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._socket.close()

    def failure(self, what: str) -> MachineError:
        return MachineError(f"{self._name} {what}")

    def ask(self, body: bytes) -> bytes:
        self._send(framed(body))
        # A server may tell unasked that it has stopped the processor for a new connection.
        while _STOP.match(answer := self._await_answer()):
            pass
        return answer

    def order(self, body: bytes, what: str) -> None:
        if (answer := self.ask(body)) != b"OK":
            raise self.failure(f"refused to {what} ({answer[:40]!r})")

    def monitor(self, command: str) -> None:
        self.order(b"qRcmd," + command.encode().hex().encode(), f"do `{command}`")

    def document(self, kind: str, name: str = "") -> bytes:
        """Empty if the server has none of that kind."""
        text, answer = b"", b"m" * (f"qXfer:{kind}:read+".encode() in self._features)
        while answer.startswith(b"m"):
            answer = self.ask(f"qXfer:{kind}:read:{name}:{len(text):x},{self.chunk:x}".encode())
            text += answer[1:] if answer.startswith((b"m", b"l")) else b""
        return text

    def read(self, address: int, count: int) -> bytes:
        parts = []
        for at in range(address, address + count, self.chunk):
            size = min(self.chunk, address + count - at)
            parts.append(self._bytes(b"m%x,%x" % (at, size), size, f"memory at {at:#x}"))
        return b"".join(parts)

    def write(self, address: int, content: bytes) -> None:
        for at in range(0, len(content), self.chunk):
            part = content[at : at + self.chunk]
            body = b"M%x,%x:%s" % (address + at, len(part), part.hex().encode())
            self.order(body, f"write to {address + at:#x}")

    def register(self, number: int) -> int:
        return int.from_bytes(self._bytes(b"p%x" % number, 4, "a register"), "little")

    def set_register(self, number: int, value: int) -> None:
        self.order(b"P%x=%s" % (number, value.to_bytes(4, "little").hex().encode()), "set the pc")

    def run(self, seconds: float) -> bool:
        """Lets the processor run. False if it has not stopped by itself, and so was stopped."""
        self._send(framed(b"c"))
        answer = self._answer(seconds)
        if answer is None:
            self._send(b"\x03")
        if not _STOP.match(answer or self._await_answer()):
            raise self.failure("has lost the processor")
        return answer is not None

    def _greet(self) -> None:
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._send(b"+")
        self._features = self.ask(b"qSupported")
        offered = re.search(rb"PacketSize=([0-9a-fA-F]+)", self._features)
        packet_bytes = min(int(offered[1], 16) if offered else 256, _MOST_PACKET_BYTES)
        self.chunk = max((packet_bytes - _HEAD_BYTES) // 8 * 4, 4)  # a byte may take two
        # QEMU sets single registers only for those who have asked for this.
        self.document("features", "target.xml")
        self._send(framed(b"?"))
        self._await_answer()

    def _bytes(self, body: bytes, count: int, what: str) -> bytes:
        answer = self.ask(body)
        if not re.fullmatch(rb"[0-9a-fA-F]{%d}" % (2 * count), answer):
            raise self.failure(f"cannot read {what} ({answer[:40]!r})")
        return bytes.fromhex(answer.decode())

    def _await_answer(self) -> bytes:
        if (answer := self._answer(_ANSWER_SECONDS)) is None:
            raise self.failure("does not answer")
        return answer

    def _answer(self, seconds: float) -> bytes | None:
        deadline = time.monotonic() + seconds
        while True:
            try:
                body, self._received = first_packet(self._received)
            except ValueError as error:
                raise self.failure(f"cannot be understood: {error}") from error
            if body is not None:
                self._send(b"+")
                if not _CONSOLE.fullmatch(body):
                    return body
            elif not self._receive() and time.monotonic() > deadline:
                return None

    def _receive(self) -> bool:
        process.check_cancelled()
        self._socket.settimeout(_POLL_SECONDS)
        try:
            received = self._socket.recv(1 << 16)
        except TimeoutError:
            return False
        except OSError as error:
            raise self.failure("has closed the connection") from error
        if not received:
            raise self.failure("has closed the connection")
        self._received += received
        return b"$" in self._received

    def _send(self, content: bytes) -> None:
        self._socket.settimeout(_ANSWER_SECONDS)
        try:
            self._socket.sendall(content)
        except OSError as error:
            raise self.failure("has closed the connection") from error
