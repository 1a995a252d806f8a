"""An implementation's own memory: overruns, undefined behaviour, and state that callers share."""

import pytest

from lwcbench.checks.answers import random_inputs, ranked_lengths
from lwcbench.checks.conduct import heap, sanitizers, shared_state
from planting import checks, coverage, examined
from small_support import c_hash, hash_folder, hash_target
from support import open_target

HEADERS = "#include <stdlib.h>\n#include <string.h>"
DIGEST = "memset(out, (int)n, 4)"
SANITIZED = {
    "stack": (
        "sanitizer",
        "wrote outside `block` on its stack, in crypto_hash (hash.c:4)",
        "char block[136]; memset(block, 1, n % 272 == 137 ? 137 : n % 99); out[0] = block[n & 1]",
    ),
    "static": (
        "sanitizer",
        "read outside `table` in its static data",
        "static const char table[9] = {1}; const char *volatile p = table; out[0] = p[n % 10]",
    ),
    "within a structure": (
        "sanitizer",
        "overran an array in crypto_hash (hash.c:4): index 8 out of bounds",
        "volatile struct { char a[8], b[8]; } s = {{0}}; s.a[n % 9] = 1",
    ),
    "freed": (
        "sanitizer",
        "read a heap block after freeing it",
        "volatile char *p = malloc(99); free((void *)p); p[50]",
    ),
    "shift": (
        "undefined-behaviour",
        "(hash.c:4): shift exponent 32 is too large",
        "uint32_t x = 5; out[0] = x << n % 32 | x >> (32 - n % 32)",
    ),
    "alignment": (
        "undefined-behaviour",
        "load of misaligned address for type",
        "if (n > 3) out[0] = *(const volatile uint32_t *)in",
    ),
    "on into the next row": (
        "undefined-behaviour",
        "index 4 out of bounds",
        "volatile char rows[4][4] = {{0}}; rows[0][n % 5] = 1",
    ),
}
OVERFLOW = "volatile int big = 0x7FFFFFFF, sum = big + (int)n; sum = big << n % 2"
ONCE = (
    "#include <pthread.h>\nstatic char table[99]; static void fill(void) { memset(table, 1, 99); }"
)
SHARED = {
    "wiped afterwards": (
        "writes to the static variable `scratch`, in crypto_hash (hash.c:4)",
        "static volatile char scratch[9]; scratch[3] = 1; scratch[3] = 0",
    ),
    "for long inputs": (
        "hash(inlen=1024) writes to the static variable `count`",
        "static volatile int count = 5; if (n > 1000) count++",
    ),
    "a table that is built on first use": (
        "on first use and with no lock",
        "static volatile char table[40]; if (!table[0]) for (int i = 0; i < 40; i++) table[i] = 1",
    ),
}
NOT_SHARED = {
    "thread-local": ("", "static __thread volatile int count; count++"),
    "one word on first use": ("", "static volatile int has_avx = -1; if (has_avx < 0) has_avx = 1"),
    "pthread_once": (
        ONCE,
        "static pthread_once_t once; pthread_once(&once, fill); out[0] = *table",
    ),
    "its heap and its output": ("#include <stdio.h>", "free(calloc(n, 1)); fflush(stdout)"),
}


def found_by(check, tmp_path, body, platform="x86-64", before=HEADERS):
    target = hash_target(tmp_path, platform, c_hash(f"{DIGEST}; {body}", before))
    return examined(target, random_inputs, ranked_lengths, check)


@pytest.mark.parametrize("name", SANITIZED)
def test_the_sanitizers_name_the_fault_and_its_line(name, tmp_path):
    check, words, body = SANITIZED[name]
    (finding,) = found_by(sanitizers, tmp_path, body).findings
    assert (finding.check, words in finding.message) == (check, True), finding.message


@pytest.mark.parametrize("build", ["gcc-Os", "clang-O3"])
def test_what_the_flags_define_is_no_finding(build, tmp_path):
    folder = hash_folder(tmp_path, c_hash(f"{DIGEST}; {OVERFLOW}; out[0] = 1 << n % 33", HEADERS))
    found = examined(open_target(folder, "x86-64", tmp_path, build), random_inputs, sanitizers)
    assert coverage(found)["sanitizer"].ran, coverage(found)["sanitizer"].reason
    assert ["shift exponent 32" in finding.message for finding in found.findings] == [True]


def test_code_that_cannot_be_built_with_the_sanitizers_says_so(tmp_path):
    found = found_by(
        sanitizers, tmp_path, "", before=f"{HEADERS}\n#if __SANITIZE_ADDRESS__\n?\n#endif"
    )
    entry = coverage(found)["sanitizer"]
    assert (found.findings, entry.ran) == ([], 0)
    assert entry.reason.startswith("it cannot be built with the sanitizers: hash.c:")


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m0plus", "atmega328p", "msp430"])
@pytest.mark.parametrize("name", SHARED)
def test_a_write_to_static_data_is_found(name, platform, tmp_path):
    words, body = SHARED[name]
    (finding,) = found_by(shared_state, tmp_path, body, platform).findings
    assert (finding.check, words in finding.message) == ("shared-state", True), finding.message


@pytest.mark.parametrize("name", NOT_SHARED)
def test_what_no_other_thread_can_spoil_is_no_finding(name, tmp_path):
    before, body = NOT_SHARED[name]
    assert found_by(shared_state, tmp_path, body, before=f"{HEADERS}\n{before}").findings == []


def test_the_c_librarys_own_data_is_not_the_implementations(tmp_path):
    body = (
        "void *volatile p = malloc(n); free(p); extern void randombytes(); randombytes(out, 0ull)"
    )
    assert found_by(shared_state, tmp_path, body, "cortex-m4").findings == []


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('if (open("/dev/null", 0) < 0) abort()', "leaves a file descriptor open each time"),
        ("mmap(0, 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)", "leaks 4096 bytes each time"),
        ('static __thread int kept; if (!kept) kept = open("/dev/null", 0)', None),
    ],
)
def test_descriptors_and_mappings_must_be_given_back(body, words, tmp_path):
    before = f"{HEADERS}\n#include <fcntl.h>\n#include <sys/mman.h>"
    found = found_by(heap, tmp_path, body, before=before)
    assert checks(found) == ["memory-leak"] * bool(words)
    assert not words or words in found.findings[0].message
