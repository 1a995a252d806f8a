"""QEMU's GDB server as a board, behind a relay that sees every packet and can cut the line."""

import contextlib
import socket
import subprocess
import threading
import time

from lwcbench.targets.board.packets import first_packet, framed

# By the platform that the board extends: the machine, its flash and its RAM.
MACHINES = {
    "cortex-m4": ("qemu-system-arm -M mps2-an386", 0, 0x20000000),
    "cortex-m0plus": ("qemu-system-arm -M mps2-an385", 0, 0x20000000),
    # Only here does a counter count something like cycles.
    "rv32imc": ("qemu-system-riscv32 -M virt -bios none -icount shift=0", 0x80000000, 0x80800000),
}
FLASH_BYTES, RAM_BYTES = 0x20000, 0x10000


class Board:
    def __init__(self, root, parent):
        self.root, self.parent = root, parent
        self.machine, self.flash, self.ram = MACHINES[parent]
        self.packets = []
        self.cut_at = None  # the number of the packet
        self.block_bytes = None  # with this, it has flash as OpenOCD's and pyOCD's boards do
        self.drops_writes = False
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.describe()

    def describe(self, gdb="", **memory):
        memory = {"flash_start": self.flash, "flash_bytes": FLASH_BYTES} | memory
        memory = {"ram_start": self.ram, "ram_bytes": RAM_BYTES, "stack_bytes": 8192} | memory
        self.folder = self.root / "platforms/desk"
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "platform.toml").write_text(
            f'description = "On the desk"\nextends = "{self.parent}"\nbackend = "gdb"\n[memory]\n'
            + "".join(f"{name} = {value}\n" for name, value in memory.items())
            + f'[gdb]\naddress = "127.0.0.1:{self.listener.getsockname()[1]}"\n'
            + f'reset = "system_reset"\n{gdb}'
        )

    def written(self):
        """The start and the end of all that was written or erased."""
        for packet in self.packets:
            if packet.startswith((b"M", b"vFlashErase:")):
                place = packet.removeprefix(b"M").removeprefix(b"vFlashErase:").split(b":")[0]
                start, length = (int(each, 16) for each in place.split(b","))
                yield start, start + length

    def __enter__(self):
        self.socket = self.root / "gdb"
        quiet = ["-display", "none", "-monitor", "none", "-serial", "none", "-nic", "none"]
        server = ["-S", "-gdb", "unix:gdb,server=on,wait=off"]
        command = [*self.machine.split(), *quiet, *server]
        self.qemu = subprocess.Popen(command, cwd=self.root, stderr=subprocess.DEVNULL)
        while not self.socket.exists():
            assert self.qemu.poll() is None
            time.sleep(0.01)
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        self.qemu.kill()
        self.qemu.wait()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                threading.Thread(target=self._relay, args=[client], daemon=True).start()

    def _relay(self, client):
        with client, socket.socket(socket.AF_UNIX) as qemu, contextlib.suppress(OSError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            qemu.connect(str(self.socket))
            threading.Thread(target=self._pass_answers, args=[qemu, client], daemon=True).start()
            with contextlib.ExitStack() as stack:
                stack.callback(client.shutdown, socket.SHUT_RDWR)
                stack.callback(qemu.shutdown, socket.SHUT_RDWR)
                self._pass_requests(client, qemu)

    def _pass_requests(self, client, qemu):
        received = b""
        while more := client.recv(1 << 16):
            if more.strip(b"+") == b"\x03":
                qemu.sendall(b"\x03")
                continue
            packet, received = first_packet(received + more)
            if packet is None:
                continue
            if len(self.packets) == self.cut_at:
                return
            self.packets.append(packet)
            if answer := self._own_answer(packet):
                client.sendall(framed(answer))
                continue
            if packet.startswith(b"vFlashWrite:"):
                _, address, data = packet.split(b":", 2)
                packet = b"M%s,%x:%s" % (address, len(data), data.hex().encode())
            qemu.sendall(b"+" + framed(packet))

    def _own_answer(self, packet):
        if self.drops_writes and packet.startswith(b"vFlashWrite:%x:" % (self.flash + 496 * 2)):
            return b"OK"
        if packet.startswith((b"vFlashErase", b"vFlashDone")):
            return b"OK"
        if packet.startswith(b"qXfer:memory-map"):
            return (
                b'l<memory-map><memory type="flash" start="%#x" length="0x100000">'
                b'<property name="blocksize">%#x</property></memory></memory-map>'
            ) % (self.flash, self.block_bytes)
        return None

    def _pass_answers(self, qemu, client):
        with contextlib.suppress(OSError):
            while answer := qemu.recv(1 << 16):
                if self.block_bytes and b"PacketSize" in answer:
                    answer = framed(b"PacketSize=400;qXfer:features:read+;qXfer:memory-map:read+")
                client.sendall(answer)
            client.shutdown(socket.SHUT_RDWR)
