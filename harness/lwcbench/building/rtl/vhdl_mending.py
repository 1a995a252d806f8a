"""Makes up for what GHDL 5 refuses in VHDL, and for what it gets wrong in the Verilog it writes."""

import re
from collections.abc import Mapping

# Lines of the APIs' development packages that vendor tools take, each with another way to say it.
_RESPELLINGS = (
    (rb'(\buse\s+ieee\.math_real\.)"(\w+)"', rb"\1\2"),
    # Too short for some widths, but only in a generate branch that is not taken at those.
    (rb'(\bdo_data_internal\b[^;<\n]*<=\s*)(x"00")(?=\s*;)', rb"\1std_logic_vector'(\2)"),
    (
        rb"(\bmux_size\s*<=[^;]*\belse\s*)\(LOG2_WB => '1', others => '0'\)",
        rb"\1std_logic_vector(to_unsigned(2 ** LOG2_WB, mux_size'length))",
    ),
    # A second driver of a signal that is not read in that generate branch.
    (rb"(\bgenerate\s+is_ciph_exp_len\s*<= '0';\s*)ld_ciph_exp_len\s*<= '0';", rb"\1"),
)
_COMPLAINT = re.compile(r"^\./(.+?):(\d+):\d+:error: (.*)", re.MULTILINE)
_CONSTANT = re.compile(rb"\bconstant\s+(\w+)\s*:\s*(\w+)(\s*\([^;]*?:=[^;]*;)", re.IGNORECASE)
_BOUND = rb"((?:[^();]|\((?:[^();]|\([^();]*\))*\))+?)"
_SLICE = re.compile(
    rb"\b(\w+)\s*\(%s\b(downto|to)\b%s\)\s*:=\s*" % (_BOUND, _BOUND)
    + rb"(?:(\w+)\s*\(\2\3\4\)|\(\s*others\s*=>\s*('.')\s*\))\s*;",
    re.IGNORECASE,
)
_UNDRIVEN = re.compile(r"(^ *assign \S+ += \d+'b)X+;(?= // \(signal\))", re.MULTILINE)
_MEMORY_PORT = re.compile(
    r"if \((?P<enable>[^\n]+)\)\s+(?P<written>\w+)\[(?P<to>[^\n]+)\] <= (?P<data>[^\n;]+);"
    r"|(?<== )(?P<read>\w+)\[(?P<at>[^\n]+)\](?=;)"
    r"|^endmodule",
    re.MULTILINE,
)


def respelt(files: Mapping[str, bytes], refusal: str) -> dict[str, bytes]:
    """`files`, with the same said in other words where GHDL has refused them. Lines stay put."""
    files = dict(files)
    for name, number, message in dict.fromkeys(_COMPLAINT.findall(refusal)):
        for words, pattern, respell in (
            ("conform with the deferred constant", _CONSTANT, _through_second_constant),
            ("either constant or dynamic", _SLICE, _bit_by_bit),
        ):
            if words in message and name in files:
                lines = files[name].split(b"\n")
                before, rest = lines[: int(number) - 1], b"\n".join(lines[int(number) - 1 :])
                if (found := pattern.search(rest)) and b"\n" not in rest[: found.start()]:
                    rest = rest[: found.start()] + respell(found) + rest[found.end() :]
                    files[name] = b"\n".join([*before, rest])
    for pattern_text, replacement in _RESPELLINGS:
        files = {
            name: re.sub(pattern_text, replacement, text, flags=re.IGNORECASE)
            for name, text in files.items()
        }
    return files


def _through_second_constant(found: re.Match[bytes]) -> bytes:
    """One that was declared without bounds takes those of its value."""
    name, kind, rest = found.groups()
    return b"constant lwc_%s : %s%s constant %s : %s := lwc_%s;" % (
        *(name, kind, rest),
        *(name, kind, name),
    )


def _bit_by_bit(found: re.Match[bytes]) -> bytes:
    """A slice of a variable, of a length that varies, from the same slice or from one value."""
    target, left, direction, right, source, value = found.groups()
    low, high = (right, left) if direction.lower() == b"downto" else (left, right)
    condition = b"lwc_i >= (%s) and lwc_i <= (%s)" % (low, high)
    step = b"%s(lwc_i) := %s;" % (target, value or source + b"(lwc_i)")
    loop = b"for lwc_i in %s'range loop if %s then %s end if; end loop;" % (target, condition, step)
    return loop + b"\n" * (found[0].count(b"\n") - loop.count(b"\n"))


def mended(verilog: str) -> str:
    """An undriven signal is left to chance. To VHDL it is never '1', so it is tied to 0."""
    return _with_fresh_reads(_UNDRIVEN.sub(r"\g<1>0;", verilog))


def _with_fresh_reads(verilog: str) -> str:
    """A process that writes an array variable and then reads it must see the new value.

    GHDL says so only by putting that read after the write, which means nothing in Verilog. A read
    that is to see the old value comes before the write.
    """
    writes: dict[str, list[re.Match[str]]] = {}

    def mend(port: re.Match[str]) -> str:
        if port["written"]:
            writes.setdefault(port["written"], []).append(port)
        elif not port["read"]:
            writes.clear()
        value = port[0]
        for write in writes.get(port["read"], ()):
            value = (
                f"{write['enable']} && {write['to']} == {port['at']} ? {write['data']} : {value}"
            )
        return value

    return _MEMORY_PORT.sub(mend, verilog)
