"""What can be told from Verilog and VHDL text without compiling it."""

import re
from collections.abc import Iterator, Mapping

from lwcbench.base.errors import BuildError, UnsuitableError

OTHER_PORTS = (
    "it has ports of its own, not those of the LWC or the CAESAR API. `lwcbench new ID --core "
    "--wrap DIR` lays out an adapter, and `synth --unchecked` gives area and frequency without one"
)

_VERILOG = (".v", ".sv", ".vh", ".svh")
_VHDL = (".vhd", ".vhdl")
_USUAL_TOPS = ("lwc", "lwc_2pass", "aead", "lwc_sca", "lwc_sca_2pass")

_VERILOG_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_VHDL_COMMENT = re.compile(r"--[^\n]*|/\*.*?\*/", re.DOTALL)
_MODULE = re.compile(r"\bmodule\s+(\w+)(.*?)(?:\bendmodule\b|\Z)", re.DOTALL | re.ASCII)
_ENTITY = re.compile(r"\bentity\s+(\w+)\s+is\b(.*?)\bend\b", re.DOTALL | re.IGNORECASE | re.ASCII)
_DATA_INPUT = re.compile(r"\binput\b[^;]*\bpdi_data\b|\bpdi_data\b[\w\s,]*:\s*in\b", re.IGNORECASE)
_INPUT = re.compile(r"\binput\b|:\s*in\b", re.IGNORECASE)
_INSTANCE = r"\b{0}\s*(?:#|\s(?!is\b)\w+\s*\()|:\s*(?:entity\s+\w+\.|component\s+)?{0}\b"
_CLOCK = re.compile(r"\b(?:\w+_)?(?:a?clk|clock)(?:_?i|_in)?\b", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_RESET_SWITCH = r"\b(?:G_)?ASYNC_RSTN\s*:\s*boolean\s*:=\s*(true|false)\b"


def is_verilog(name: str) -> bool:
    return name.lower().endswith(_VERILOG)


def is_vhdl(name: str) -> bool:
    return name.lower().endswith(_VHDL)


def is_source(name: str) -> bool:
    return not name.startswith(".") and (is_verilog(name) or is_vhdl(name))


def units(files: Mapping[str, bytes]) -> dict[str, str]:
    """Each module's and entity's declaration, by its name."""
    return {
        unit[1]: unit[2]
        for name, text in _without_comments(files)
        for unit in (_ENTITY if is_vhdl(name) else _MODULE).finditer(text)
    }


def find_top(files: Mapping[str, bytes], declared: str | None) -> str:
    """As the sources spell it. The APIs come from VHDL, where `LWC` and `lwc` are one name."""
    found = units(files)
    if declared in found:
        return declared
    spellings = {name.lower(): name for name in found}
    if declared:
        return spellings.get(declared.lower(), declared)
    if not found:
        return "LWC"  # the tools will say better what is wrong with such sources
    usual = [spellings[name] for name in _USUAL_TOPS if name in spellings]
    with_ports = [name for name, text in found.items() if _has_data_ports(text)]
    # A part of the core may have a usual name too.
    only_with_ports = with_ports if len(with_ports) == 1 else []
    if likely := [name for name in usual if name in with_ports] or only_with_ports or usual:
        return likely[0]
    if with_ports:
        raise BuildError(
            f"{' and '.join(with_ports)} could each be the top module; "
            "name one as rtl.top in a design.toml"
        )
    roots = outermost(files)
    if len(roots) != 1:
        raise UnsuitableError(f"{OTHER_PORTS}, once a design.toml names its rtl.top")
    return roots[0]


def outermost(files: Mapping[str, bytes]) -> list[str]:
    """The modules and entities with inputs that no other such one holds."""
    found: list[str] = []
    bodies: list[str] = []
    for name, text in _without_comments(files):
        own = {u: body for u, body in units({name: files[name]}).items() if _INPUT.search(body)}
        found += own
        bodies += [text] if own and is_vhdl(name) else own.values()
    held = "\n".join(bodies)
    return [unit for unit in found if not re.search(_INSTANCE.format(unit), held, re.IGNORECASE)]


def words_of(name: str, content: bytes) -> set[str]:
    """Of one file, outside its comments, in lower case."""
    return {
        w.lower() for _, text in _without_comments({name: content}) for w in _WORD.findall(text)
    }


def has_api_ports(files: Mapping[str, bytes], top: str) -> bool:
    """True too if there is no telling, as when its ports come from a macro."""
    declaration = units(files).get(top, "")
    return not _INPUT.search(declaration) or bool(re.search("(?i)pdi_data|`", declaration))


def constant(files: Mapping[str, bytes], name: str) -> int | None:
    """Where the sources give it one plain number."""
    pattern = re.compile(rf"\b{name}\s*(?::[^;:]*:)?=\s*(\d{{1,3}})\s*[;,)]", re.IGNORECASE)
    values = {int(found) for _, text in _without_comments(files) for found in pattern.findall(text)}
    return values.pop() if len(values) == 1 else None


def clock_of(files: Mapping[str, bytes], top: str) -> str | None:
    """The first name in its declaration that a clock would have."""
    declaration = units(files).get(top, "")
    inputs = _INPUT.search(declaration)
    is_verilog_input = inputs and inputs[0].lower() == "input"
    found = _CLOCK.search(declaration, inputs.start() if inputs and is_verilog_input else 0)
    return found[0] if found else None


def asks_for_low_reset(files: Mapping[str, bytes], top: str) -> bool:
    """By the switch that the APIs' development packages have for it.

    That is a generic of the top or a constant; the default of an inner generic says nothing.
    """
    generic = re.search(_RESET_SWITCH, units(files).get(top, ""), re.IGNORECASE)
    constants = (
        re.search(rf"\bconstant\s+{_RESET_SWITCH}\s*;", text, re.IGNORECASE)
        for _, text in _without_comments(files)
    )
    switches = [generic] if generic else filter(None, constants)
    return any(switch[1].lower() == "true" for switch in switches)


def _has_data_ports(declaration: str) -> bool:
    text = declaration.lower()
    return bool(_DATA_INPUT.search(text)) and "sdi_data" in text and "do_data" in text


def _without_comments(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for name, content in files.items():
        if is_vhdl(name) or is_verilog(name):
            comment = _VHDL_COMMENT if is_vhdl(name) else _VERILOG_COMMENT
            yield name, comment.sub(" ", content.decode("latin-1"))
