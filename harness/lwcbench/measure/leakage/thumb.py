"""What each Thumb instruction reads and writes, from its text as objdump prints it.

The tracer holds this against the registers that really change, so a mistake cannot hide a leak.
"""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

NONE, CONSTANT = 255, 254
_SP, _LR, _PC, _FPU = 13, 14, 15, 16
_LAYOUT = struct.Struct("<8BI4xQQ")
_NUMBERS = {f"r{n}": n for n in range(16)} | {"sb": 9, "sl": 10, "fp": 11, "ip": 12}
_NUMBERS |= {"sp": _SP, "lr": _LR, "pc": _PC} | {f"s{n}": _FPU + n for n in range(32)}
_SHIFTS = ("", "lsl", "lsr", "asr", "ror")

_LINE = re.compile(
    r"^ *([0-9a-f]+):\t([0-9a-f]{4})( [0-9a-f]{4})? *\t([a-z]\S*)\t?([^@;\n]*)", re.M
)
_REGISTER = re.compile(r"\b([rsd])(\d+)(?:-[rsd](\d+))?\b|\b(?:sb|sl|fp|ip|sp|lr|pc)\b")
_CONSTANT = re.compile(r"#(-?(?:0x[0-9a-f]+|\d+))(?![.\d])")
_SHIFT = re.compile(r", (lsl|lsr|asr|ror) #(\d+)$")
_CONDITION = "(?:eq|ne|cs|cc|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)?"
_CALL = re.compile(rf"blx?{_CONDITION}")
_BRANCH = re.compile(rf"(?:b|bx|tb[bh]|nop|[di]sb|dmb|pld|msr|vmsr|cps\w+){_CONDITION}|it[te]*")
_ONLY_READS = ("cmp", "cmn", "tst", "teq", "cbz", "cbnz", "vcmp")
_TWO_RESULTS = ("umull", "smull", "umlal", "umaal", "smlald", "smlsld", "smlal")
# With two operands, the others also read their first.
_ONE_SOURCE = ("mov", "mvn", "neg", "uxt", "sxt", "rev", "rbit", "clz", "adr", "v", "mrs")


class Operands(NamedTuple):
    """`struct instruction` in native/leakage/processor.c, less its first two fields."""

    a: int = NONE  # the registers on the two operand buses
    b: int = NONE
    shift: int = 0
    shift_count: int = 0
    shift_register: int = NONE
    transfers: int = 0  # words to or from memory
    constant: int = 0
    results: tuple[int, ...] = ()
    moved: tuple[int, ...] = ()  # other registers that change, and hold addresses


class Instruction(NamedTuple):
    address: int
    size: int
    is_in_it_block: bool
    mnemonic: str
    text: str  # of its operands

    def __str__(self) -> str:
        return f"{self.mnemonic} {self.text}".strip()

    @property
    def is_call(self) -> bool:
        return bool(_CALL.fullmatch(self._name))

    def packed(self) -> bytes:
        *fields, results, moved = self.operands()
        masks = (sum(1 << n for n in set(each) - {_PC}) for each in (results, results + moved))
        return _LAYOUT.pack(self.size, self.is_in_it_block, *fields, *masks)

    def operands(self) -> Operands:
        name = self._name
        if self.is_call:
            return Operands(moved=(_LR,))
        if _BRANCH.fullmatch(name):
            return Operands()
        if name.removeprefix("v").startswith(("push", "pop", "ldm", "stm")):
            return _of_a_list(name, self.text)
        if name.removeprefix("v").startswith(("ldr", "str")):
            return _of_a_transfer(name, self.text)
        return _of_arithmetic(name, self.text.partition("<")[0])

    @property
    def _name(self) -> str:
        return self.mnemonic.partition(".")[0]


def instructions_in(disassembly: str) -> Iterator[Instruction]:
    conditional = 0
    for address, _, second_half, mnemonic, text in _LINE.findall(disassembly):
        size = 4 if second_half else 2
        yield Instruction(int(address, 16), size, conditional > 0, mnemonic, text.strip())
        conditional = len(mnemonic) - 1 if re.fullmatch("it[te]*", mnemonic) else conditional - 1


def _registers(text: str) -> list[int]:
    numbers: list[int] = []
    for found in _REGISTER.finditer(text):
        kind, first, last = found.groups()
        for number in range(int(first), int(last or first) + 1) if kind else ():
            names = [f"s{2 * number}", f"s{2 * number + 1}"] if kind == "d" else [f"{kind}{number}"]
            numbers += [_NUMBERS[name] for name in names if name in _NUMBERS]
        numbers += [] if kind else [_NUMBERS[found[0]]]
    return numbers


def _of_a_list(name: str, text: str) -> Operands:
    head, _, listed = text.partition("{")
    base, registers = (_registers(head) or [_SP])[0], tuple(_registers(listed))
    loaded = registers if "pop" in name or "ldm" in name else ()
    return Operands(a=base, transfers=len(registers), results=loaded, moved=(base,))


def _of_a_transfer(name: str, text: str) -> Operands:
    head, _, address = text.partition("[")
    data, (base, *index) = _registers(head), _registers(address) or [_PC]
    if name.startswith(("ldrd", "strd")) and len(data) == 1:
        data.append(data[0] + 1)
    if "ldr" in name:
        b = index[0] if index else NONE
        return Operands(base, b, transfers=len(data), results=tuple(data), moved=(base,))
    status = tuple(data[:1]) if name.startswith("strex") else ()
    return Operands(
        base, data[-1] if data else NONE, transfers=len(data) - len(status), moved=(base, *status)
    )


def _of_arithmetic(name: str, text: str) -> Operands:
    if name.startswith("cb"):
        text = text.partition(",")[0]
    shift, count = "", 0
    if found := _SHIFT.search(text):
        text, shift, count = text[: found.start()], found[1], int(found[2])
    registers, constants = _registers(text), [int(each, 0) for each in _CONSTANT.findall(text)]
    written = 0 if name.startswith(_ONLY_READS) else 2 if name.startswith(_TWO_RESULTS) else 1
    if name.startswith("v") and (text.startswith("d") or len(registers) == 4):
        written = 2
    results, sources = tuple(registers[:written]), registers[written:]
    if written and text.count(",") == 1 and not name.startswith(_ONE_SOURCE):
        sources = registers
    if name[:3] in _SHIFTS[1:] and sources:
        count, by = (constants[0], NONE) if constants else (0, sources[-1])
        return Operands(NONE, sources[0], _SHIFTS.index(name[:3]), count, by, results=results)
    if len(constants) == 1:
        a = sources[0] if sources else NONE
        return Operands(a, CONSTANT, constant=constants[0] & 0xFFFFFFFF, results=results)
    a, b = [NONE, NONE, *sources[:2]][-2:]
    return Operands(a, b, _SHIFTS.index(shift), count, results=results)
