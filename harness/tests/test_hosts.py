"""Other machines than an x86-64 Debian: their processors, systems, compilers and tools."""

import ctypes
import json
import os
import shutil
import subprocess
import sys

import pytest

from hardware_support import BUNDLED_CORE
from lwcbench.base.workspace import NATIVE
from lwcbench.building.software import eras
from lwcbench.system import process, sandbox, tools
from lwcbench.targets.qemu import emulator
from planting import plant
from support import LWCBENCH, lwcbench, script
from toy_hash import add_settings, lay_out

needs_sandbox = pytest.mark.skipif(not sandbox.is_available(), reason="bubblewrap cannot run here")
QUICK = ("--build", "gcc-O2", "--depth", "quick", "--json")


def put_on_path(folder, monkeypatch):
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def test_our_ref_is_the_oracle_on_another_processor(tmp_path):
    def check(folder):
        command = ["setarch", "i686", LWCBENCH, "check", folder, "-p", "cortex-m4", *QUICK]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        records = map(json.loads, done.stdout.splitlines())
        return next(record for record in records if record["kind"] == "verdict")

    right = check(plant(tmp_path / "right"))
    assert (right["status"], "our-ref" in right["evidence"]) == ("pass", True)
    command = ["setarch", "i686", LWCBENCH, "check", tmp_path / "right", "-p", "x86-64"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "this machine is i686, not x86-64" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("system", "command", "advice"),
    [
        ("darwin", "check", "Linux virtual machine"),
        ("darwin", "doctor", "Linux virtual machine"),
        ("win32", "run", "wsl --install"),
        ("win32", "report", "wsl --install"),
    ],
)
def test_another_system_is_told_what_to_do(system, command, advice, tmp_path):
    pretend = f"""
import os, signal, sys, sysconfig, typer
sysconfig.get_config_vars()  # which are found by the name of the real system
sys.platform = {system!r}
del os.pidfd_open, os.sched_getaffinity
if sys.platform == "win32":
    del signal.SIGHUP, signal.SIGKILL
    sys.modules.update(fcntl=None, resource=None)
from lwcbench.cli import main
main()
"""
    words = [sys.executable, "-c", pretend, command]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, advice in line) == (2, True)


OLD_C = {
    "implicit-function-declaration": "int use(void) { return later(); }\nint later() { return 0; }",
    "implicit-int": "static count = 1; int use(void) { return count; }",
    "int-conversion": "long use(char *text) { return text; }",
    "pointer-types": "void take(int (*f)(int)) {}\nvoid give(void) { take(give); }",
}


@pytest.fixture(scope="module")
def strict_compiler():
    for name in filter(shutil.which, ["gcc", "clang", "clang-16"]):
        command = [name, "-fsyntax-only", "-x", "c", "-"]
        source = OLD_C["implicit-int"].encode()
        if subprocess.run(command, input=source, capture_output=True).returncode:
            return name
    pytest.skip("it takes GCC 14 or Clang 16")


def old_code(workspace, compiler, text, flags=()):
    lay_out(workspace, ["a"], builds=["new"])
    build = f'cc = "{compiler}"\nflags = {json.dumps(list(flags))}\n'
    add_settings(workspace, f"[platforms.x86-64.builds.new]\n{build}")
    (workspace / "implementations/crypto_hash/toy/a/old.c").write_text(text)
    arguments = ("check", "--suite", "nightly", "--depth", "quick", "--json")
    return lwcbench(*arguments, workspace=workspace).verdict


def test_old_c_builds_as_it_did_in_its_time(strict_compiler, tmp_path):
    text = "\n".join(code.replace("use(", f"use{n}(") for n, code in enumerate(OLD_C.values()))
    verdict = old_code(tmp_path, strict_compiler, text)
    assert verdict["status"] == "unverified"
    for name in OLD_C:
        assert any(
            note.startswith("old.c built with") and name in note for note in verdict["notes"]
        )


@pytest.mark.parametrize(
    ("text", "flags"), [("int broken(", []), (OLD_C["implicit-int"], ["-Werror=implicit-int"])]
)
def test_what_never_compiled_still_fails(text, flags, strict_compiler, tmp_path):
    assert old_code(tmp_path, strict_compiler, text, flags)["status"] == "fail"


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_a_build_may_name_a_strict_standard(platform, tmp_path):
    lay_out(tmp_path, ["a"], [platform], ["strict"])
    compiler = "gcc" if platform == "x86-64" else "arm-none-eabi-gcc"
    build = f'cc = "{compiler}"\ncxx = "{compiler[:-2]}++"\nflags = ["-std=c99"]\n'
    add_settings(tmp_path, f"[platforms.{platform}.builds.strict]\n{build}")
    result = lwcbench("bench", "--suite", "nightly", *QUICK[2:], workspace=tmp_path)
    assert (result.verdict["status"], result.records("gap")) == ("unverified", [])


def test_a_compiler_that_reads_c23_is_asked_for_c17(tmp_path, monkeypatch):
    script(tmp_path / "bin/cc23", 'exec clang -std=c2x "$@"')
    put_on_path(tmp_path / "bin", monkeypatch)
    verdict = old_code(tmp_path / "work", "cc23", "#if __STDC_VERSION__ > 201710\n#error\n#endif")
    assert "old.c built with -std=gnu17 as well" in verdict["notes"]
    assert eras.flags_of_its_era(["cc23", "-std=c2x"], "") == []


@pytest.mark.parametrize(
    ("release", "interface"),
    [("7.2.22", 1), ("8.2.2", 1), ("9.0.0", 2), ("11.0.1", 2), ("11.1.2", 7)],
)
def test_a_plugin_is_built_for_its_qemu(release, interface, tmp_path):
    qemu = script(tmp_path / "qemu", f"echo QEMU emulator version {release}")
    option = emulator.Emulator(str(qemu)).plugin(
        [NATIVE / "qemu/watch.c"], ['-DLWC_OPCODES="qemu/thumb.h"']
    )
    library = ctypes.CDLL(option.removeprefix("file="), os.RTLD_LAZY)
    assert ctypes.c_int.in_dll(library, "qemu_plugin_version").value == interface


def test_a_watcher_that_errs_on_known_calls_gives_no_verdict(tmp_path, monkeypatch):
    wrong = 'for word; do shift; set -- "$@" "$(echo "$word" | sed s/,trace=1//)"; done'
    version = 'case "$1" in --version) echo "$QEMU, blind"; exit;; esac'
    real, said = shutil.which("qemu-system-arm"), tools.version("qemu-system-arm")
    script(tmp_path / "bin/qemu-system-arm", f'QEMU="{said}"\n{version}\n{wrong}\nexec {real} "$@"')
    put_on_path(tmp_path / "bin", monkeypatch)
    result = lwcbench("check", plant(tmp_path), "-p", "cortex-m4", *QUICK, workspace=tmp_path)
    assert (result.status, result.verdict["status"]) == (2, "skipped")
    assert "the plugin cannot be trusted" in result.verdict["reason"]


def tool_with_library(prefix, libraries, *flags):
    """PREFIX/bin/tool, which ends with the status 0 only if it finds its library."""
    for folder in (prefix / "bin", libraries):
        folder.mkdir(parents=True, exist_ok=True)
    for source, words in (
        ("int part(void) { return 0; }", ["-shared", "-o", libraries / "libpart.so"]),
        (
            "int part(void); int main(void) { return part(); }",
            [f"-L{libraries}", "-lpart", *flags, "-o", prefix / "bin/tool"],
        ),
    ):
        subprocess.run(["gcc", "-x", "c", "-", *words], input=source.encode(), check=True)
    return prefix / "bin/tool"


@needs_sandbox
@pytest.mark.parametrize(
    "way", ["prefix", "link", "script", "script's root", "script's path", "home", "store", "module"]
)
def test_a_tool_finds_its_parts_in_the_sandbox(way, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    prefix = home if way == "home" else home / "tools"
    libraries = tmp_path / "other/lib" if way in ("store", "module") else prefix / "lib"
    flags = {"store": [f"-Wl,-rpath,{libraries}"], "module": []}
    tool = tool_with_library(prefix, libraries, *flags.get(way, ["-Wl,-rpath,$ORIGIN/../lib"]))
    front = tmp_path / "front/tool"
    scripts = {
        "script": f'exec {tool} "$@"',
        "script's root": f'ROOT={prefix}\nexec "$ROOT/bin/tool"',
        "script's path": f"PATH={prefix}/bin:$PATH exec tool",
    }
    if way in scripts:
        script(front, scripts[way])
    elif way == "link":
        front.parent.mkdir()
        front.symlink_to(tool)
    elif way == "module":
        monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries))
    put_on_path((front if front.exists() else tool).parent, monkeypatch)
    (work := tmp_path / "work").mkdir()
    outcome = process.run(["tool"], work, output=work / "printed")
    assert outcome.ok, outcome.output


@needs_sandbox
@pytest.mark.parametrize("place", ["bin", ".local/bin"])
def test_a_tool_at_home_does_not_open_the_users_files(place, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    private = [home / "notes", home / ".local/share/keys", home / "share/letter"]
    for file in private:
        script(file, "").chmod(0o600)
    tool = script(home / place / "tool", f"find {home} -type f")
    (work := tmp_path / "work").mkdir()
    assert process.run([tool], work).output.split() == [str(tool)]


@needs_sandbox
def test_a_verilator_whose_parts_lie_beside_its_bin(tmp_path, monkeypatch):
    script(tmp_path / "prefix/lib/start", f'exec {shutil.which("verilator")} "$@"')
    script(tmp_path / "prefix/bin/verilator", 'exec "$(dirname "$0")/../lib/start" "$@"')
    put_on_path(tmp_path / "prefix/bin", monkeypatch)
    job = (BUNDLED_CORE, "-p", "artix7-yosys", "--build", "default", "--depth", "quick", "--json")
    assert lwcbench("check", *job, workspace=tmp_path).verdict["status"] == "pass"


@needs_sandbox
def test_doctor_runs_each_tool_as_a_job_would(tmp_path, monkeypatch):
    (tmp_path / "settings").write_text("Verilator 5.0")
    script(tmp_path / "front/verilator", f"cat {tmp_path}/settings")
    put_on_path(tmp_path / "front", monkeypatch)
    found = lwcbench("doctor", "--json", workspace=tmp_path).records("tool")
    troubled = {
        each["tool"]: each["advice"] for each in found if each["version"] and each["advice"]
    }
    assert list(troubled) == ["verilator"]
    assert "does not run in a job's sandbox" in troubled["verilator"]
