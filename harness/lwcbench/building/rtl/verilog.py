"""Makes one Verilog text of a design, which simulation and synthesis both read.

Left to themselves, the two tools would see different hardware: they predefine different macros,
only one of them obeys `translate_off`, and only the other a sensitivity list.
"""

import json
import posixpath
import re
from dataclasses import dataclass, replace
from pathlib import Path

from lwcbench.building.rtl import verilator, vhdl
from lwcbench.building.rtl.ghdl import find_ghdl
from lwcbench.building.software.toolchain import Log
from lwcbench.inputs.design import Design, Value
from lwcbench.system import tools
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.own_code import tree_digest
from lwcbench.system.scratch import scratch_folder

_PIECE = re.compile(
    r'(?P<line>^`line \d+ "[^\n]*" \d$)|(?P<comment>//[^\n]*|/\*.*?\*/)'
    r'|"(?:\\.|[^"\\\n])*"|\\\S+|[^"\\/\n]+|.',
    re.DOTALL | re.MULTILINE,
)
_TRANSLATE = re.compile(r"(?:synopsys|synthesis|pragma)\s+translate_(on|off)\b")
_KEPT_COMMENT = re.compile(
    r"verilator\s+lint_\w+(?:\s+\w+)?|(?:synopsys|synthesis)(?:\s+(?:full|parallel)_case)+"
    r"|[\w./-]+\.(?i:vhdl?):\d+:\d+$"  # GHDL's, on where a statement comes from
)
_SENSITIVITY_LIST = re.compile(
    r"(\balways\s*@\s*)\((?![^()]*\b(?:pos|neg)?edge\b)([^()]*)\)", re.ASCII
)


@dataclass(frozen=True)
class Verilog:
    design: Design
    text: bytes
    notes: tuple[str, ...] = ()  # on how the text came about
    latches: tuple[str, ...] = ()  # those that are known already

    @property
    def digest(self) -> str:
        """For cache keys: text, parameters and `$readmem` tables."""
        return content_key(self.design.digest, self.text)

    @property
    def text_without_vhdl(self) -> bytes:
        return self.text.partition(f'`line 1 "{vhdl.CONVERTED_FILE}"'.encode())[0]

    @property
    def measured_clock(self) -> str:
        """Of the module whose area and frequency count."""
        return (self.design.adapter or self.design).clock

    @property
    def is_systemverilog(self) -> bool:
        return any(name.lower().endswith(".sv") for name in self.design.verilog)

    @property
    def file_name(self) -> str:
        return "lwcbench_core.sv" if self.is_systemverilog else "lwcbench_core.v"

    @property
    def parameters(self) -> dict[str, str]:
        """The top module's, as Verilog literals."""
        given = {} if self.design.has_vhdl_top else self.design.parameters  # GHDL applies them
        return {name: _literal(value) for name, value in given.items()}

    def write(self, root: Path) -> Path:
        """Returns the folder that holds the text, from which `$readmem` finds its tables."""
        folder = self.design.sources.write(root)
        (folder / self.file_name).write_bytes(self.text)
        return folder


def preprocess(design: Design, cache: Cache) -> Verilog:
    tools.require(["verilator"])
    converter = (find_ghdl().version, design.digest) if design.vhdl else None
    code = tree_digest(Path(__file__).parent)
    key = content_key(design.sources.digest, tools.version("verilator"), converter, code)
    stored = cache.load("verilog", key)
    if stored is None:
        stored = json.dumps(_one_text(design)).encode()
        cache.save("verilog", key, stored)
    text, notes, latches = json.loads(stored)
    design = replace(design, clock=_port_spelling(text, design.top, design.clock))
    if adapter := design.adapter:
        core = _module_spelling(text, adapter.core)
        spelling = {"core": core, "clock": _port_spelling(text, core, adapter.clock)}
        design = replace(design, adapter=adapter.model_copy(update=spelling))
    return Verilog(design, text.encode("latin-1"), tuple(notes), tuple(latches))


def synthesizable_part(text: str) -> str:
    """Drops `translate_off` regions, and all comments but hints and places. Lines stay put."""
    kept, is_on = [], True
    for piece in _PIECE.finditer(text):
        line_ends = "\n" * piece[0].count("\n")
        if piece["line"]:
            _, number, rest = piece[0].split(" ", 2)
            name = re.sub(r"[^\w./-]", "_", rest[1:-3].removeprefix("./"), flags=re.ASCII)
            kept.append(f'`line {number} "{name}" 0')
        elif piece["comment"]:
            words = " ".join(piece[0].strip("/*").split())
            if switch := _TRANSLATE.match(words):
                is_on = switch[1] == "on"
            hint = _KEPT_COMMENT.match(words) if is_on else None
            kept.append((f"/* {hint[0]} */" if hint else " ") + line_ends)
        else:
            kept.append(piece[0] if is_on else line_ends)
    return "".join(kept)


def _plain(value: Value) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _literal(value: Value) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    # Verilator cuts a number without a size to 32 bits, and Yosys does not.
    return f"{value.bit_length()}'d{value}" if value >= 1 << 31 else _plain(value)


def _sensitive_to_all(text: str) -> str:
    """Makes `always @(a or b)` the combinational logic that synthesis takes it for."""
    return _SENSITIVITY_LIST.sub(lambda found: f"{found[1]}* " + "\n" * found[2].count("\n"), text)


def _one_text(design: Design) -> tuple[str, list[str], list[str]]:
    expanded = _expand(design).decode("latin-1") if design.verilog else ""
    text = _sensitive_to_all(synthesizable_part(expanded))
    if not design.vhdl:
        return text, [], []
    converted, notes, latches = vhdl.convert(design, text)
    # The Verilog's own setting may have been none, which GHDL's text does not expect.
    return f"{text}\n`default_nettype wire\n{synthesizable_part(converted)}", notes, latches


def _module_spelling(text: str, name: str) -> str:
    spellings = re.findall(rf"\bmodule\s+({name})\b", text, re.IGNORECASE)
    return spellings[0] if spellings and name not in spellings else name


def _port_spelling(text: str, top: str, port: str) -> str:
    """Simulation takes a port in any case, but a timing constraint does not."""
    header = re.search(rf"\bmodule\s+{top}\b(?:\s*import\b[^;]*;)*([^;]*)", text)
    spellings = re.findall(rf"\b{port}\b", header[1] if header else "", re.IGNORECASE)
    return spellings[-1] if spellings and port not in spellings else port


def _expand(design: Design) -> bytes:
    folders = sorted({posixpath.dirname(name) for name in design.sources.files})
    command = [
        *("verilator", "-E", "--pp-comments", "-Wno-fatal", "-UVERILATOR", "-DSYNTHESIS"),
        *(f"-D{name}={_plain(value)}" for name, value in design.defines.items()),
        "--relative-includes",
        *(f"-I{folder or '.'}" for folder in folders),
        *(f"./{name}" for name in design.verilog),
    ]
    with scratch_folder() as root:
        log, result = Log(), root / "expanded.v"
        outcome = log.run(command, design.sources.write(root), root, output=result)
        if not outcome.ok:
            raise verilator.refusal(outcome.output, str(log))
        return result.read_bytes()
