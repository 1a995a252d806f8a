"""Runs Yosys on a core."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from lwcbench.base.errors import TimeLimitError, UnsuitableError
from lwcbench.building.rtl import yowasp
from lwcbench.building.rtl.verilog import Verilog
from lwcbench.system import tools
from lwcbench.system.cache import Cache, content_key
from lwcbench.system.scratch import scratch_folder

TOP = "lwcbench_top"  # what scripts call the top module

_ADAPTER = "lwcbench_adapter"
_AS_ONE_MODULE = (
    f"rename -top {TOP}",
    # Paths are timed within one module only.
    "setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy",
    # A tri-state bus inside the core becomes logic.
    "proc; flatten; tribuf -logic",
)


def run_script(
    verilog: Verilog,
    commands: Sequence[str],
    results: Sequence[str],
    inputs: Mapping[str, bytes] | None = None,
) -> list[str]:
    """Runs `commands` beside the core's text, and returns that of the files `results`.

    `inputs` are further files that the commands read.
    """
    with scratch_folder() as root:
        folder = verilog.write(root)
        for name, content in (inputs or {}).items():
            (folder / name).write_bytes(content)
        (folder / "lwcbench.ys").write_text("\n".join([*commands, ""]))
        outcome = yowasp.run(tools.YOSYS, ["-q", "-s", "lwcbench.ys"], folder)
        if outcome.timed_out:
            raise TimeLimitError("Yosys did not finish in time", outcome.output)
        if not outcome.ok:
            yowasp.blame_tool("Yosys", outcome)
            # Verilator has accepted this text. Tools differ in what they take, and the cause
            # may as well lie in the platform's file, or in what GHDL wrote.
            raise UnsuitableError(f"Yosys: {yowasp.first_error(outcome)}", outcome.output)
        return [(folder / name).read_text(errors="replace") for name in results]


def cached_run(
    verilog: Verilog,
    commands: Sequence[str],
    results: Sequence[str],
    cache: Cache,
    inputs: Mapping[str, bytes] | None = None,
) -> Path:
    """Returns a folder that holds the files `results`."""

    def fill(entry: Path) -> None:
        texts = run_script(verilog, commands, results, inputs)
        for name, text in zip(results, texts, strict=True):
            (entry / name).write_text(text)

    digests = {name: hashlib.sha256(text).hexdigest() for name, text in (inputs or {}).items()}
    key = content_key(verilog.digest, commands, results, digests, tools.version(tools.YOSYS))
    return cache.folder("synthesis", key, fill)


def elaboration(verilog: Verilog) -> list[str]:
    """Of the submission it holds only names and literals, which `load_design` keeps plain."""
    return [*_reading(verilog), *_AS_ONE_MODULE]


def measured_part(verilog: Verilog) -> list[str]:
    """As `elaboration`, but of the core within any adapter, with the parameters that this gives."""
    if not verilog.design.adapter:
        return elaboration(verilog)
    choice = "setattr -mod -unset top; setattr -mod -set top 1 @core; hierarchy"
    return [*_reading(verilog), *_core_chosen(verilog), choice, *_AS_ONE_MODULE]


def around_netlist(verilog: Verilog, file: str, models: Sequence[str]) -> list[str]:
    """The whole design, with the netlist in that file for its measured part."""
    if not verilog.design.adapter:
        return [f"read_json {file}", *models, f"hierarchy -top {TOP}"]
    return [
        *(*_reading(verilog), *_core_chosen(verilog), f"chtype -set {TOP} @core %C"),
        *(f"rename -top {_ADAPTER}", f"read_json {file}", *models, f"hierarchy -top {_ADAPTER}"),
    ]


def _reading(verilog: Verilog) -> list[str]:
    reader = _read_systemverilog if verilog.is_systemverilog else _read_verilog
    return [*reader(verilog), f"hierarchy -top {verilog.design.top}"]


def _core_chosen(verilog: Verilog) -> list[str]:
    """The readers add to a module's name what tells its instances apart."""
    assert verilog.design.adapter
    core = verilog.design.adapter.core
    names = (core, f"{core}$*", f"$paramod?{core}\\\\*", f"$paramod$*\\\\{core}")
    return [
        f"select -set core {' '.join(f'N:{name}' for name in names)}",
        "select -assert-count 1 @core %C",
    ]


def _read_verilog(verilog: Verilog) -> list[str]:
    parameters = "".join(f" -set {name} {value}" for name, value in verilog.parameters.items())
    return [
        f"read_verilog -defer {verilog.file_name}",
        f"chparam{parameters} $abstract\\{verilog.design.top}" if parameters else "",
    ]


def _read_systemverilog(verilog: Verilog) -> list[str]:
    """`read_verilog -sv` knows too little of the language. WebAssembly has only one thread."""
    options = "-j 1 --ignore-timing --ignore-assertions --allow-use-before-declare"
    options += " --best-effort-hierarchy" if verilog.design.adapter else ""
    parameters = "".join(f" -G {name}={value}" for name, value in verilog.parameters.items())
    return [f"read_slang {options} --top {verilog.design.top}{parameters} {verilog.file_name}"]
