"""Builds a crate with cargo, offline and in the sandbox, into objects that link as C's do."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Any

from lwcbench.base.errors import BuildError, JobError, MissingToolError, UnsuitableError
from lwcbench.base.text import decode_text
from lwcbench.base.vocabulary import CARGO_MANIFEST, Operation, Sources
from lwcbench.building.software.toolchain import Log, Toolchain, printed_by
from lwcbench.inputs.settings import read_toml
from lwcbench.inputs.sources import declared_sizes
from lwcbench.operations import APIS
from lwcbench.system import tools
from lwcbench.system.installations import installation

TOOLS = ("cargo", "rustc")

_GLUE = Path(__file__).with_name("rust_glue")
_ARM_TARGETS = {
    "cortex-m0": "thumbv6m",
    "cortex-m0plus": "thumbv6m",
    "cortex-m3": "thumbv7m",
    "cortex-m4": "thumbv7em",
    "cortex-m7": "thumbv7em",
    "cortex-m33": "thumbv8m.main",
}
# What a crate without std leaves to the program, by the compiler's words for its lack.
_SUPPLIED = {"`#[panic_handler]` function required": "panic", "no global memory allocator": "heap"}
_NOT_FETCHED = re.compile(r"--offline|offline mode|no matching package named|failed to download")
_TOO_OLD = re.compile(
    r"requires rustc|feature `edition\d+` is required|parse the `edition` key|lock file version"
)
_IN_A_DEPENDENCY = re.compile(r"/lwc/cargo/registry/src/[^/]+/([^/]+)/")
_ERROR = re.compile(r"^(?:\S+: )?error\b.*(?:\n+Caused by:\n.*)*", re.MULTILINE)


def has_c_interface(sources: Sources, operation: Operation) -> bool:
    """Else it has SUPERCOP's, of slices."""
    exported = re.compile(
        rb'extern\s+(?:"C"\s+)?fn\s+%s\b' % APIS[operation].forward.symbol.encode()
    )
    return any(
        exported.search(text) for name, text in sources.files.items() if name.endswith(".rs")
    )


def options_for(toolchain: Toolchain) -> list[str]:
    """rustc's nearest to the build's own flags."""
    level = toolchain.option("-O", "0") or "1"
    options = [f"-Copt-level={ {'fast': '3', 'g': '1'}.get(level, level) }"]
    if extensions := toolchain.riscv_extensions:
        features = ",".join(f"+{name}" for name in extensions[1:])
        return [*options, f"-Ctarget-feature={features}"]
    cpu = toolchain.option("-mcpu=") or toolchain.option("-march=")
    return [*options, *([f"-Ctarget-cpu={cpu}"] if cpu else [])]


def target_for(toolchain: Toolchain) -> str:
    """Raises if there is none, or if its library is not installed."""
    tools.require(TOOLS)
    if architecture := _ARM_TARGETS.get(toolchain.option("-mcpu=")):
        is_hard = toolchain.option("-mfloat-abi=") == "hard"
        target = f"{architecture}-none-eabi{'hf' * is_hard}"
    elif extensions := toolchain.riscv_extensions:
        target = f"riscv32i{'mc' * ({'m', 'c'} <= set(extensions))}-unknown-none-elf"
    elif toolchain.processor.instruction_set == "x86-64":
        target = "x86_64-unknown-linux-gnu"
    else:
        raise UnsuitableError("it is a crate, and Rust has no prebuilt target for this processor")
    if not Path(
        tools.answer("rustc", "--print", "target-libdir", "--target", target) or "?"
    ).is_dir():
        raise MissingToolError(f"Rust's {target} is missing; to get it: rustup target add {target}")
    return target


def compile_crate(
    sources: Sources,
    operation: Operation,
    toolchain: Toolchain,
    folder: Path,
    scratch: Path,
    log: Log,
) -> list[Path]:
    """`folder` has a copy of the crate, which is changed, and lies in `scratch`."""
    target = target_for(toolchain)
    root, edition = _make_static_library(folder)
    if not has_c_interface(sources, operation):
        _append(root, operation, edition, vars(declared_sizes(sources, APIS[operation])))
    # rustup's proxies would need its whole home, and might fetch a toolchain that the crate names.
    own = Path(tools.answer("rustc", "--print", "sysroot")) / "bin"
    cargo, rustc = (shutil.which(tool, path=own) or shutil.which(tool) or tool for tool in TOOLS)
    fetched = list(_make_cargo_home(scratch / "cargo"))
    options = [*options_for(toolchain), "--cap-lints=warn", f"--remap-path-prefix={scratch}=/lwc"]
    profile = {"LTO": "fat", "CODEGEN_UNITS": "1", "PANIC": "abort", "DEBUG": "1", "STRIP": "none"}
    environment = {
        "CARGO_HOME": str(scratch / "cargo"),
        "CARGO_TARGET_DIR": str(scratch / "target"),
        "CARGO_ENCODED_RUSTFLAGS": "\x1f".join(options),
        "RUSTC": rustc,
        **{f"CARGO_PROFILE_RELEASE_{name}": value for name, value in profile.items()},
    }
    command = [cargo, "build", "--lib", "--release", "--offline", "--target", target]
    command += ["--quiet", "--message-format=short", "--jobs=1"]
    readable = [*fetched, *installation(Path(rustc))]
    lacks = dict(_SUPPLIED)
    while not (done := log.run(command, folder, scratch, readable, environment=environment)).ok:
        if not (lacking := [words for words in lacks if words in done.output]):
            raise _explain(done.output, str(log))
        for words in lacking:
            _append(root, lacks.pop(words), edition, {})
    return _objects_of(next((scratch / "target" / target / "release").glob("*.a")), scratch, log)


def _make_static_library(folder: Path) -> tuple[Path, str]:
    """Returns the crate's root file and its edition."""
    # Late, since every job imports this module, and few have a crate.
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    path = folder / CARGO_MANIFEST
    try:
        manifest: Any = tomlkit.parse(decode_text(path.read_bytes(), errors="replace")).unwrap()
        manifest.setdefault("lib", {})["crate-type"] = ["staticlib"]
        root = folder / manifest["lib"].get("path", "src/lib.rs")
        edition = str(manifest["package"].get("edition", ""))
    except (TOMLKitError, KeyError, TypeError, AttributeError) as error:
        raise BuildError(f"{CARGO_MANIFEST} describes no package: {error}") from error
    if not (root.resolve().is_relative_to(folder.resolve()) and root.is_file()):
        raise BuildError(f"the crate has no library: its folder lacks {root.name}")
    if "workspace" not in str(manifest["package"]):
        manifest.setdefault("workspace", {})  # or a crate that it lies in would claim it
    path.write_text(tomlkit.dumps(manifest), encoding="utf-8")
    return root, edition


def _append(root: Path, glue: str, edition: str, values: dict[str, object]) -> None:
    """At the end, so that the crate's lines keep their numbers."""
    is_old = edition in ("", "2015", "2018", "2021")
    words = {
        "export": "no_mangle" if is_old else "unsafe(no_mangle)",
        "extern": "extern" if is_old else "unsafe extern",
    }
    with root.open("a") as file:
        file.write("\n" + Template((_GLUE / f"{glue}.rs").read_text()).substitute(values, **words))


def _make_cargo_home(home: Path) -> Iterator[Path]:
    """With the user's downloads and mirrors, but not their tokens. Yields what it links to."""
    import tomlkit

    users = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo").absolute()
    for part in ("registry/index", "registry/cache", "git/db"):
        (home / part).parent.mkdir(parents=True, exist_ok=True)
        if (users / part).is_dir():
            (home / part).symlink_to(users / part)
            yield users / part
    if (users / "config.toml").is_file():
        mirrors = read_toml(users / "config.toml").get("source", {})
        (home / "config.toml").write_text(tomlkit.dumps({"source": mirrors}), encoding="utf-8")


def _explain(output: str, log: str) -> JobError:
    found = _ERROR.search(output)
    line = " ".join((found[0] if found else output).split())[:300]
    if _TOO_OLD.search(output):
        return MissingToolError(f"it needs a newer Rust: {line}", log)
    if _NOT_FETCHED.search(output):
        advice = "its dependencies are not all here; run `cargo fetch` in its folder"
        return MissingToolError(f"{advice} ({line})", log)
    if "can't find crate for `std`" in output:
        return UnsuitableError("it needs Rust's std, which this platform lacks", log)
    if fetched := _IN_A_DEPENDENCY.match(line):
        return UnsuitableError(f"this Rust does not compile its dependency {fetched[1]}", log)
    return BuildError(line, log)


def _objects_of(archive: Path, scratch: Path, log: Log) -> list[Path]:
    """Without Rust's own memcpy and division, so that it calls those that C code does."""
    members = printed_by(["ar", "t"], archive).splitlines()
    own = [name for name in members if not name.startswith("compiler_builtins-")]
    (folder := scratch / "members").mkdir()
    if not log.run(["ar", "x", archive, *own], folder, scratch).ok:
        raise BuildError("cargo left no static library that can be read", str(log))
    return [folder / name for name in dict.fromkeys(own)]
