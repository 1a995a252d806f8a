"""Findings point at the place, limits are named, and a verdict says what no case reached."""

import pytest

from lwcbench.checks.answers import random_inputs
from lwcbench.checks.layouts import null_buffers, odd_addresses
from planting import ENCRYPT_BEGINS, ENCRYPT_ENDS, checks, examined, plant, verdict_on
from small_support import c_hash, hash_folder, hash_target
from support import lwcbench, open_target

HEADERS = "#include <assert.h>\n#include <stdlib.h>\n#include <string.h>"
HERE = "crypto_hash (hash.c:5)"
PLATFORMS = ["x86-64", "cortex-m4", "rv32imc", "atmega328p", "msp430"]


def message_of(tmp_path, platform, body, *more, before=HEADERS):
    target = hash_target(tmp_path, platform, c_hash(f"memset(out, 0, 4); {body}", before))
    return examined(target, random_inputs, *more).findings[0].message


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("assert(n != 7)", [f"aborted in {HERE}"]),
        ("if (n == 7) exit(3)", [f"called exit(3) in {HERE}"]),
        ("if (n == 7) for (;;) *(const volatile char *)in++", [HERE, "read past the end of in"]),
        ("out[4] = 0", [f"wrote past the end of out, in {HERE}"]),
    ],
    ids=["assert", "exit", "runaway", "overrun"],
)
def test_a_fault_gives_function_line_and_buffer(body, words, platform, tmp_path):
    message = message_of(tmp_path, platform, body)
    assert all(each in message for each in words), message


def test_a_crash_in_the_c_library_gives_the_line_that_called_it(tmp_path):
    message = message_of(tmp_path, "x86-64", "volatile size_t size = 1 << 30; memset(out, 1, size)")
    assert f"in a library, called from {HERE}: it wrote past the end of out" in message


def test_a_crash_in_an_unusual_layout_names_the_buffer(tmp_path):
    unaligned = "if (n > 3) *(const volatile uint32_t *)in"
    message = message_of(tmp_path / "a", "cortex-m0plus", unaligned, odd_addresses)
    assert message.endswith(f"in {HERE}, because in starts 3 past a 64-byte boundary")
    message = message_of(tmp_path / "b", "x86-64", "*(const volatile char *)in", null_buffers)
    assert message.endswith(f"on a null pointer in {HERE}, because in is null")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for (;;) *(volatile char *)malloc(1 << 20) = 1", "the limit of 1024 MiB of memory"),
        ("void *volatile p = malloc(3u << 30); if (!p) return -1", "the limit of its memory"),
        ("volatile char a[9999]; a[0] = crypto_hash(out, in, n)", "limit of 256 MiB of stack"),
        (
            'static char b[1 << 21]; FILE *f = fopen("log", "w"); fwrite(b, 1, sizeof b, f)',
            "more than the limit of 1 MiB to files",
        ),
        ("static volatile char big[1500u << 20]; big[n] = 1", "takes 1500 MiB, against the limit"),
    ],
    ids=["heap", "heap, handled", "stack", "files", "static data"],
)
def test_a_limit_that_was_hit_is_named(body, words, tmp_path):
    folder = hash_folder(tmp_path, c_hash(body, f"{HEADERS}\n#include <stdio.h>"))
    assert words in verdict_on(folder, tmp_path).reason


def test_a_size_that_is_no_number_is_blamed_on_api_h(tmp_path):
    verdict = verdict_on(plant(tmp_path, {"NPUBBYTES 16": "NPUBBYTES 16;"}), tmp_path)
    assert verdict.reason.startswith("api.h:3: error: CRYPTO_NPUBBYTES is `16;`")


def test_the_page_lists_the_lines_that_no_case_ran(tmp_path):
    never = 'if (adlen * adlen == 57 && ad[0]) {\nputs("");\nabort();\n}'
    unused = (
        'int unused(int x) { return x ? puts("") : rand(); }\ntypedef unsigned long long length'
    )
    changes = {ENCRYPT_ENDS: never, "typedef unsigned long long length": unused}
    changes["#define CRYPTO_ABYTES 16"] = "#define CRYPTO_ABYTES 16\n#define CRYPTO_NOOVERLAP 1"
    folder = plant(tmp_path, changes)
    first = (folder / "subject.c").read_text().splitlines().index('puts("");') + 1
    options = ("-p", "x86-64", "--build", "gcc-O2", "--json")
    verdict = lwcbench("check", folder, *options, workspace=tmp_path).verdict
    branches = verdict["branches"]
    assert branches["lines_not_run"] == [f"subject.c:{first}-{first + 1}"]
    assert 0.8 < branches["ran"] / branches["reachable"] < 1
    assert (verdict["status"], verdict["no_overlap"]) == ("pass", True)

    lwcbench("report", workspace=tmp_path)
    (page,) = (tmp_path / "reports/latest").rglob("*planted*.html")
    for words in (branches["lines_not_run"][0], "reachable branches ran", "CRYPTO_NOOVERLAP"):
        assert words in page.read_text()


def test_data_among_assembly_gets_no_breakpoint(tmp_path):
    # The table reads as conditional jumps.
    code = """.globl crypto_hash
        crypto_hash: lea table(%rip), %rax; mov 2(%rax), %eax; mov %eax, (%rdi); xor %eax, %eax; ret
        table: .fill 16, 2, 0x0074"""
    with hash_target(tmp_path, "x86-64", {"hash.S": code + "\n"}) as target:
        assert target.flow.destinations == set()
        assert len(target.flow.every_address()) == 5
    assert checks(verdict_on(tmp_path / "crypto_hash/toy/mine", tmp_path, only=[])) == [
        "no-reference"
    ]


def test_no_breakpoint_is_set_in_the_driver_whose_handler_could_not_survive_one(tmp_path):
    calling = {ENCRYPT_BEGINS: "void *volatile block = malloc(1); free(block);"}
    with open_target(plant(tmp_path, calling), "x86-64", tmp_path) as target:
        probed = {target.places.function_at(address) for address in target.flow.instructions}
    assert "crypto_aead_encrypt" in probed
    assert probed.isdisjoint({"malloc", "free"})
