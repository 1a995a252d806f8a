"""The command line, as a user meets it."""

import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from in_process import lwcbench_here
from lwcbench import __version__
from lwcbench.base.records import Finding, Verdict
from lwcbench.cli.verdicts import print_verdicts
from lwcbench.run.stages import JobResult
from planting import ENCRYPT_BEGINS, SET_CLEN, WIPE, plant
from support import LWCBENCH, REPOSITORY, lwcbench

HOST = ("-p", "x86-64", "--build", "gcc-O2")
HALF_TAG = {"given, CRYPTO_ABYTES": "given, 8"}


def without(tool, tmp_path):
    """An environment whose PATH has everything but one tool."""
    folder = tmp_path / "path"
    folder.mkdir()
    for program in Path("/usr/bin").iterdir():
        if program.name != tool:
            (folder / program.name).symlink_to(program)
    return os.environ | {"PATH": str(folder)}


@pytest.fixture
def installed(tmp_path):
    """An environment in which lwcbench comes from a wheel, and not from the checkout."""
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    return os.environ | {"PYTHONPATH": str(tmp_path / "site")}


def test_installed_from_a_wheel_it_ranks_and_exports(installed, tmp_path):
    assert {each.name.partition("-")[0] for each in (tmp_path / "site").iterdir()} == {"lwcbench"}
    ranked = lwcbench("rank", workspace=tmp_path, env=installed)
    assert (ranked.status, str(tmp_path / "site") in ranked.stderr) == (0, True)
    name = "crypto_aead/asconaead128/avr"
    lwcbench("export", name, "--out", tmp_path / "out", workspace=tmp_path, env=installed)
    licence = tmp_path / "out" / name / "LICENSE"
    assert licence.read_text() == (REPOSITORY / "LICENSE").read_text()


def test_installed_from_a_wheel_it_runs_in_an_empty_folder(installed, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    only = ("--only", "*/ascon128v12/opt64", "--only", "*/ascon128v12/rtl-basic")
    done = subprocess.run(
        [LWCBENCH, "run", "--suite", "quick", *only, "--lengths", "16,1536", "--json"],
        cwd=empty,
        env=installed,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    (stored,) = (empty / "results/runs").iterdir()
    assert stored.read_text() == done.stdout
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [records[0]["kind"], records[-1]["kind"]] == ["run", "end"]
    verdicts = [record for record in records if record["kind"] == "verdict"]
    assert [verdict["status"] for verdict in verdicts] == ["pass"] * 3
    assert all(str(tmp_path / "site") in verdict["repeat"] for verdict in verdicts)
    figures = {(r["platform"], r["metric"], r["method"]) for r in records if "metric" in r}
    assert figures >= {
        ("x86-64", "nanoseconds", "clock"),
        ("x86-64", "code_bytes", "exact"),
        ("cortex-m4", "cycles", "model"),
        ("cortex-m4", "code_bytes", "exact"),
        ("artix7-yosys", "cycles", "simulation"),
        ("artix7-yosys", "luts", "synthesized"),
        ("artix7-yosys", "fmax_mhz", "estimate"),
    }
    assert "ascon128v12" in (empty / "reports/latest/index.html").read_text()


def test_each_failure_costs_one_row_and_has_a_log(tmp_path):
    plant(tmp_path, {WIPE: ""}, "crypto_aead/ascon128v12/careless")
    plant(tmp_path, {SET_CLEN: "*clen = ;"}, "crypto_aead/ascon128v12/unfinished")
    plant(tmp_path, {ENCRYPT_BEGINS: "abort();"}, "crypto_aead/ascon128v12/\x1b[2J[red]")
    result = lwcbench("check", tmp_path / "crypto_aead", *HOST, workspace=tmp_path)
    assert result.status == 1
    assert "1 warn, 2 fail" in result.stderr
    assert "\x1b" not in result.stdout
    assert "[2J[red]" in result.stdout
    logs = [line.split("log: ")[1] for line in result.stdout.splitlines() if "log: " in line]
    assert len(logs) == 3
    assert "expected expression" in Path(logs[2]).read_text()


def test_a_finding_can_be_replayed_from_anywhere_until_it_is_mended(tmp_path):
    folder = plant(tmp_path / "it's here", HALF_TAG)
    relative = folder.relative_to(tmp_path)
    verdict = lwcbench("check", relative, *HOST, "--json", workspace=tmp_path, cwd=tmp_path).verdict
    (finding,) = verdict["findings"]

    def replay():
        command = [LWCBENCH, *shlex.split(finding["replay"])[1:]]
        return subprocess.run(command, cwd="/", capture_output=True, text=True)

    again = replay()
    assert again.returncode == 1
    assert all(line in again.stdout for line in (finding["message"], *finding["case"]))
    (folder / "subject.c").write_text((plant(tmp_path) / "subject.c").read_text())
    assert replay().returncode == 0
    assert len(list((tmp_path / "results/runs").iterdir())) == 1


def test_only_a_change_is_built_again(tmp_path):
    compiler, count = tmp_path / "counting-cc", tmp_path / ".lwcbench/cache/programs"
    compiler.write_text('#!/bin/sh\nexec gcc "$@"\n')
    compiler.chmod(0o755)
    (tmp_path / "lwcbench.toml").write_text(
        f'[platforms.x86-64.builds.mine]\ncc = "{compiler}"\nflags = ["-O1"]\n'
    )
    folder = plant(tmp_path)

    def check():
        arguments = ("check", folder, "-p", "x86-64", "--build", "mine", "--json")
        return lwcbench(*arguments, workspace=tmp_path).verdict

    first = check()
    assert (first["status"], first["flags"].split()[-1]) == ("pass", "-O1")
    shutil.rmtree(count)
    assert check() == first
    assert not count.exists()

    (stored,) = (p for p in tmp_path.glob(".lwcbench/cache/checked/*") if not p.suffix)
    stored.write_bytes(stored.read_bytes().replace(b'"pass"', b'"warn"'))
    assert check() == first

    (folder / "bytes.h").write_text((folder / "bytes.h").read_text().replace("|=", "^="))
    assert check()["status"] == "fail"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_child(number, tmp_path):
    folder = plant(tmp_path, {ENCRYPT_BEGINS: "for (volatile int on = 1; on;) {}"})
    command = [LWCBENCH, "check", folder, *HOST, "--timeout", "300", "--workspace", tmp_path]
    harness = psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def spinning():
        try:
            family = harness.children(recursive=True)
            return (
                family
                if any(c.name() == "driver" and c.cpu_times().user > 0.2 for c in family)
                else []
            )
        except psutil.NoSuchProcess:
            return []

    while not (children := spinning()):
        assert harness.poll() is None
        time.sleep(0.1)
    harness.send_signal(number)
    _, errors = harness.communicate(timeout=60)
    assert (harness.returncode, "Traceback" in errors) == (130, False)
    _, alive = psutil.wait_procs(children, timeout=10)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check absent", "absent does not exist"),
        ("check empty", "holds an api.h"),
        ("check cut.txt", "neither a folder nor"),
        ("check -p cortex-m44", "did you mean cortex-m4"),
        ("check -p cortex-m4 --build clang-O2", "no build clang-O2 on cortex-m4"),
        ("check --only ascon", "no ID matches"),
        ("check --suite quik", "did you mean quick"),
        ("check --timeout 0", "positive"),
        ("check --as nonsense crypto_aead", "is not an ID"),
        ("check crypto_aead --kat cut.txt", "cut.txt, line"),
        ("check crypto_aead --kat absent.txt", "absent.txt"),
        ("check crypto_aead --replay forged", "forged-tag"),
        ("bench --lengths 16,big", "--lengths"),
        ("bench -p artix7-yosys", "lwcbench synth"),
        ("synth crypto_aead", "C is not synthesized"),
        ("export crypto_aead/ascon128v12/opt --out x", "did you mean"),
        ("new crypto_aead/../x", "is not an ID"),
        ("report", "no run is stored"),
    ],
)
def test_a_bad_request_gets_one_message(arguments, message, tmp_path):
    plant(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.txt").write_text("Count = 1\nKey = 000")
    result = lwcbench(*arguments.split(), workspace=tmp_path, cwd=tmp_path)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("lwcbench.toml", "[suites.a]\nplatfroms = []", "did you mean platforms"),
        ("lwcbench.toml", "[suites", "not valid TOML"),
        ("lwcbench.toml", "[platforms.x86.builds]", "no platform x86"),
        ("platforms/mine/platform.toml", 'extends = "mine"', "circle"),
    ],
)
def test_a_mistake_in_the_settings_is_named(file, text, message, tmp_path):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(text)
    result = lwcbench("list", workspace=tmp_path)
    assert result.status == 2
    assert message in result.stderr
    assert file in result.stderr


def test_a_missing_tool_skips_a_platform_unless_it_was_named(tmp_path):
    folder, environment = plant(tmp_path), without("qemu-system-arm", tmp_path)
    advice = "apt-get install qemu-system-arm"
    named = lwcbench("check", folder, "-p", "cortex-m4", workspace=tmp_path, env=environment)
    assert (named.status, advice in named.stderr) == (2, True)
    result = lwcbench(
        "check", folder, "--build", "gcc-O2", "--json", workspace=tmp_path, env=environment
    )
    statuses = {v["platform"]: v["status"] for v in result.records("verdict")}
    assert (result.status, statuses["x86-64"], statuses["cortex-m4"]) == (0, "pass", "skipped")
    assert advice in lwcbench("doctor", workspace=tmp_path, env=environment).stdout


def test_doctor_gives_one_command_for_all_missing_packages(tmp_path):
    result = lwcbench("doctor", workspace=tmp_path, env=os.environ | {"PATH": str(tmp_path)})
    packages = result.stdout.splitlines()[-1].partition("sudo apt-get install ")[2].split()
    assert {"clang", "qemu-system-arm", "libnewlib-arm-none-eabi", "verilator"} <= set(packages)
    assert len(packages) == len(set(packages))
    assert "missing; install Rust" in result.stdout


def test_without_bubblewrap_the_run_says_so(tmp_path):
    environment = without("bwrap", tmp_path)
    result = lwcbench(
        "check", plant(tmp_path), *HOST, "--json", workspace=tmp_path, env=environment
    )
    assert (result.verdict["status"], result.records("run")[0]["sandbox"]) == ("pass", False)
    assert "no sandbox" in result.stderr


def test_nothing_but_skips_is_no_success(tmp_path):
    (plant(tmp_path) / "architectures").write_text("avr")
    result = lwcbench("check", tmp_path / "crypto_aead", "--json", workspace=tmp_path)
    assert result.status == 2
    assert {verdict["status"] for verdict in result.records("verdict")} == {"skipped"}


def test_the_profile_names_the_permutation(tmp_path):
    arguments = ("-p", "cortex-m4", "--build", "gcc-Os", "--lengths", "64", "--profile")
    result = lwcbench("bench", plant(tmp_path), *arguments, workspace=tmp_path)
    assert result.status == 0
    assert "cycles  permute" in result.stdout


@pytest.mark.parametrize(
    ("identifier", "options", "check"),
    [
        ("crypto_aead/mine/ref", (), "return-value"),
        ("crypto_hash/sha256/mine", (), "return-value"),
        ("crypto_aead/ascon128v12/mine", ("--core",), "hang"),
    ],
)
def test_a_skeleton_builds_but_does_not_pass(identifier, options, check, tmp_path):
    made = lwcbench("new", identifier, *options, workspace=tmp_path)
    assert "TODO" in made.stdout
    where = ("-p", "artix7-yosys") if options else HOST
    verdict = lwcbench("check", *where, "--json", workspace=tmp_path).verdict
    assert (verdict["implementation"], verdict["findings"][0]["check"]) == (identifier, check)
    assert lwcbench("new", identifier, *options, workspace=tmp_path).status == 2


def test_export_never_overwrites_a_changed_file(tmp_path):
    arguments = ("export", "crypto_hash/sha256/ref", "--out", tmp_path / "out")
    assert [lwcbench(*arguments, workspace=tmp_path).status for _ in range(2)] == [0, 0]
    (api := tmp_path / "out/crypto_hash/sha256/ref/api.h").write_text("mine")
    assert (lwcbench(*arguments, workspace=tmp_path).status, api.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    ("identifier", "printed"),
    [
        ("crypto_aead/asconaead128/opt32", "hello"),
        ("crypto_hash/sha256/openssl", hashlib.sha256(b"abc").hexdigest()),
    ],
)
def test_an_export_builds_by_the_line_in_its_example(identifier, printed, tmp_path):
    lwcbench("export", identifier, "--out", tmp_path, workspace=tmp_path)
    folder = tmp_path / identifier
    line = re.search(r"To build it: (.*) \*/", (folder / "example.c").read_text())[1]
    script = f"{line} -Wall -Wextra -Werror && ./example"
    done = subprocess.run(script, shell=True, cwd=folder, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (printed, "")
    assert (folder / "LICENSE").read_text().startswith("MIT License")
    options = ("-p", "x86-64", "--build", "gcc-O2", "--depth", "quick", "--json")
    assert lwcbench("check", folder, *options, workspace=tmp_path).verdict["status"] == "pass"


def test_an_export_keeps_a_header_and_a_manifest_that_are_there(tmp_path):
    (folder := tmp_path / "crypto_hash/sha256/openssl").mkdir(parents=True)
    there = {"crypto_hash.h": "mine", "implementation.toml": "libraries = ['crypto']\n"}
    for name, text in there.items():
        (folder / name).write_text(text)
    arguments = ("export", "crypto_hash/sha256/openssl", "--out", tmp_path)
    assert lwcbench(*arguments, workspace=tmp_path).status == 0
    assert {name: (folder / name).read_text() for name in there} == there


def test_our_licence_is_not_put_on_a_users_code(tmp_path):
    lwcbench("new", "crypto_hash/mine/ref", workspace=tmp_path)
    lwcbench("export", "crypto_hash/mine/ref", "--out", tmp_path / "out", workspace=tmp_path)
    names = {path.name for path in (tmp_path / "out/crypto_hash/mine/ref").iterdir()}
    assert names == {"api.h", "hash.c", "crypto_hash.h", "example.c"}


def test_the_version_and_the_manual_can_be_found():
    def answer(option):
        return subprocess.run([LWCBENCH, option], capture_output=True, text=True, check=True).stdout

    assert answer("--version") == f"lwcbench {__version__}\n"
    assert Path(answer("--help").partition("begins with ")[2].strip()).is_file()
    assert "..." not in answer("--help").partition("Commands:")[2]


def steps_after_new(identifier, *options, workspace):
    return lwcbench("new", identifier, *options, workspace=workspace, cwd=workspace).stdout


def test_the_steps_of_new_lead_a_cipher_without_vectors_to_a_pass(tmp_path):
    steps = steps_after_new("crypto_hash/mine/ref", workspace=tmp_path)
    code = tmp_path / "implementations/crypto_hash/mine/ref/hash.c"
    body = """
        unsigned h = 1;
        for (unsigned long long i = 0; i < inlen; i++) h = (h ^ in[i]) * 16777619u + 1;
        for (int i = 0; i < CRYPTO_BYTES; i++) out[i] = (h = h * 16777619u + 1) >> 24;
        return 0;"""
    code.write_text(code.read_text().replace("return -1;", body))
    generate, check, _ = map(shlex.split, re.findall(r": lwcbench (.*)", steps))
    generated = lwcbench(*generate, workspace=tmp_path, cwd=tmp_path)
    assert (generated.status, generated.stderr) == (0, "")
    checked = lwcbench(*check, "-p", "x86-64", "--json", workspace=tmp_path, cwd=tmp_path)
    assert (checked.verdict["status"], checked.verdict["evidence"]) == ("pass", ["submitted"])
    assert checked.stderr.startswith("1 job: 1 implementation on x86-64\n")
    assert "--kat" in lwcbench(*generate[:3], workspace=tmp_path, cwd=tmp_path).stderr


def test_the_steps_of_new_suit_what_is_known_of_the_cipher(tmp_path):
    shipped = steps_after_new("crypto_aead/ascon128v12/mine", workspace=tmp_path)
    assert "mine --with-bundled --only '*/ascon128v12/*'" in shipped
    assert "KAT" not in shipped
    assert "ascon128v12" in steps_after_new("crypto_aead/ascon128v21/mine", workspace=tmp_path)
    core = steps_after_new("crypto_aead/own/rtl", "--core", workspace=tmp_path)
    assert "lwcbench new crypto_aead/own/ref" in core
    assert "vectors generate" in steps_after_new("crypto_aead/own/ref", workspace=tmp_path)
    second = steps_after_new("crypto_aead/own/opt", workspace=tmp_path)
    assert "as in implementations/crypto_aead/own/ref" in second
    assert "vectors generate" not in second
    assert "--with-bundled" in lwcbench("list", workspace=tmp_path).stderr


def test_a_selection_that_leaves_out_the_users_code_is_pointed_out(tmp_path):
    selection = ("--with-bundled", "--only", "*/ascon128v12/avr", *HOST)
    result = lwcbench("check", plant(tmp_path), *selection, workspace=tmp_path)
    assert "is selected, only bundled code" in result.stderr


def test_the_first_nightly_claims_no_comparison(tmp_path):
    arguments = (
        "nightly",
        plant(tmp_path),
        "-p",
        "cortex-m4",
        "--build",
        "gcc-Os",
        "--lengths",
        "16",
    )
    first, second = (lwcbench_here(*arguments, workspace=tmp_path) for _ in range(2))
    assert "nothing to compare with yet" in first.stderr
    assert "nothing has changed" in second.stderr


def verdict_of(name, status, build="gcc-O2", **fields):
    where = {"implementation": f"crypto_hash/toy/{name}", "platform": "x86-64", "build": build}
    return Verdict(source_hash="0", status=status, **where, **fields)


def test_what_holds_for_some_builds_is_not_said_of_all(capsys):
    verdicts = [
        verdict_of("a", "pass", notes=["of both"]),
        verdict_of("a", "pass", "clang-O2", notes=["of both", "of one"]),
        verdict_of("b", "skipped", reason="gcc is missing"),
        verdict_of("b", "skipped", "clang-O2", reason="clang is missing"),
    ]
    print_verdicts([JobResult(None, each) for each in verdicts])
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "pass crypto_hash/toy/a x86-64 gcc-O2 clang-O2",
        "note: of both",
        "note (clang-O2): of one",
        "skipped crypto_hash/toy/b x86-64 gcc-O2",
        "gcc is missing",
        "skipped crypto_hash/toy/b x86-64 clang-O2",
        "clang is missing",
    ]


def test_a_long_list_counts_like_skips_and_explains_a_warning(capsys):
    skips = [verdict_of(number, "skipped", reason="it is for AVR") for number in range(20)]
    hazard = Finding(check="printing", severity="warn", message="it printed", replay="again")
    others = [
        verdict_of("a", "skipped", reason="too big"),
        verdict_of("b", "warn", findings=[hazard]),
    ]
    print_verdicts([JobResult(None, each) for each in skips + others])
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "skipped 20 jobs 20 implementations on x86-64",
        "it is for AVR",
        "skipped crypto_hash/toy/a x86-64 gcc-O2",
        "too big",
        "warn printing 1 job",
        "crypto_hash/toy/b x86-64 gcc-O2: it printed",
        "replay: again",
        "`warn` means that the answers are right, but there is a hazard.",
    ]
