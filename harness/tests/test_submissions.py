"""Folders are built as their authors shipped them, and kept in the sandbox."""

import hashlib

import pytest

from in_process import lwcbench_here
from lwcbench.base.vocabulary import Depth, InputLimits, Operation
from lwcbench.checks import answer_kat
from lwcbench.checks.answers.patterns import kat_digest, names_with_digest
from lwcbench.measure.footprint import measure_footprint
from lwcbench.operations import Function
from lwcbench.operations.calls import Request
from lwcbench.system import sandbox
from planting import API, COMPARE, ENCRYPT_BEGINS, SET_CLEN, plant, verdict_on
from small_support import BUILDS
from support import open_target
from toy_hash import add_settings, lay_out

HEADER = '#include "crypto_aead.h"'
MAIN = "int main(void) { return 1; }"
THUMB = ".syntax unified\n.thumb\n.global turn\nturn: eors r0, r1\nbx lr\n"

# What to change in subject.c, and which files to add.
QUIRKS = {
    "never includes the header": ({HEADER: ""}, {}),
    "ships an empty header": ({}, {"crypto_aead.h": ""}),
    "ships a stale generated header": ({}, {"crypto_aead.h": '#include "crypto_aead_gone.h"'}),
    "genkat and NIST's glue": (
        {},
        {"genkat_aead.c": MAIN, "lwc_crypto_aead.c": "#include <absent.h>"},
    ),
    "entry points named in NIST's glue": (
        {HEADER: "", "int crypto_aead_": "int own_"},
        {
            "lwc_crypto_aead.c": '#include "lwc_crypto_aead.h"\n'
            'aead_ctx lwc_aead_cipher = {"a", "b", 16, 16, 16, own_encrypt, own_decrypt};'
        },
    ),
    "self-test in the cipher's file": ({HEADER: f"{HEADER}\n{MAIN}"}, {}),
    "test program that does not compile": ({}, {"test.c": f"#include <absent.h>\n{MAIN}"}),
    "includes a .c file": (
        {SET_CLEN: '#include "part.c"'},
        {"part.c": SET_CLEN},
    ),
    "includes from the folder above": ({SET_CLEN: '#include "../up.h"'}, {"../up.h": SET_CLEN}),
    "includes in another letter case": (
        {
            SET_CLEN: '#include "PART.H"',
            "<string.h>": "<String.h>",
            HEADER: '#include "Crypto_AEAD.h"',
        },
        {"Part.h": SET_CLEN},
    ),
    "includes with backslashes": (
        {SET_CLEN: '#include "..\\UP.h"'},
        {"../up.h": '#include "planted\\part.h"', "part.h": SET_CLEN},
    ),
    "a whole file that another includes": ({}, {"all.c": '#include "subject.c"'}),
    "a weak entry point beside the real one": (
        {},
        {"weak.c": "__attribute__((weak)) int crypto_aead_decrypt() { return 0; }"},
    ),
    "two helpers that are alike": (
        {ENCRYPT_BEGINS: "int helper(void); helper();"},
        dict.fromkeys(("one.c", "two.c"), "int helper(void) { return 7; }"),
    ),
    "a hash in the same folder": (
        {},
        {
            "hash.c": '#include "crypto_hash.h"\nint crypto_hash(unsigned char *out, '
            "const unsigned char *in, unsigned long long n) { return 0; }"
        },
    ),
    "own endian.h": ({}, {"endian.h": "#error not the system's"}),
    "awkward file names": ({}, {"-o x.c": "int a;", "@b $(c).c": "int b;"}),
    "common symbols": (
        {HEADER: "int twice;"},
        {"other.c": "int twice; int f(void) { return twice; }", "x.h": ""},
    ),
    "inline with no external definition": (
        {"static void permute": "__attribute__((noinline)) inline void permute"},
        {},
    ),
    "integer types made from eSTREAM's": (
        {},
        {"types.c": '#include "ecrypt-portable.h"\ntypedef u64 uint64_t;'},
    ),
    "a Makefile, which is not run": ({}, {"Makefile": "all:\n\tfalse\n"}),
    "api.h is arbitrary C": (
        {},
        {
            "api.h": '\ufeff#include "p.h"\r\n'
            + API.replace("16", "(N / 8U) // bytes").replace("\n", "\r\n"),
            "p.h": "#define N 128",
        },
    ),
    "api.h has a guard, and comes second": (
        {'#include "api.h"\n': "", HEADER: f'{HEADER}\n#include "api.h"'},
        {"api.h": f"#ifndef API_H\n#define API_H\n{API}#endif\n"},
    ),
    "SUPERCOP's headers and macros": (
        {
            HEADER: HEADER
            + "".join(
                f'\n#include "{name}.h"'
                for name in (
                    "crypto_int64",
                    "crypto_verify_16",
                    "crypto_declassify",
                    "brg_endian",
                    "ecrypt-portable",
                )
            ),
            "int crypto_aead_encrypt": "int CRYPTO_NAMESPACE(encrypt)",
            COMPARE: "int result = crypto_verify_16(tag, given); crypto_declassify(&result, 4);",
            SET_CLEN: "CRYPTO_ALIGN(16) crypto_int64 one = crypto_int64_bitmod_01(U32V(8), 3);"
            "*clen = mlen + crypto_aead_ABYTES * one * (PLATFORM_BYTE_ORDER == IS_LITTLE_ENDIAN);",
        },
        {},
    ),
    "a namespace of its own": ({HEADER: "", "int crypto_aead_": "int crypto_aead_mine_ref_"}, {}),
    "absolute addresses in assembly": (
        {ENCRYPT_BEGINS: "void old(void); old();"},
        {"old.S": ".global old\nold: movq $old, %rax\nret\n"},
    ),
    "libcrypto": (
        {
            HEADER: "#include <openssl/crypto.h>",
            COMPARE: "int result = -!!CRYPTO_memcmp(tag, given, 16);",
        },
        {},
    ),
}


def with_files(root, changes, files):
    folder = plant(root / "a tree", changes)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def computes(folder, workspace, platform="x86-64"):
    answers = answer_kat(open_target(folder, platform, workspace), InputLimits(), 10)
    return names_with_digest([kat_digest(answers, Operation.AEAD)])


@pytest.mark.parametrize("name", QUIRKS)
def test_a_quirk_builds(name, tmp_path):
    assert computes(with_files(tmp_path, *QUIRKS[name]), tmp_path) == ["ascon128v12"]


def test_names_in_capitals_are_built_with_a_note(tmp_path):
    folder = plant(tmp_path)
    for name in ("api.h", "subject.c"):
        (folder / name).rename(folder / name.upper())
    verdict = verdict_on(tmp_path / "crypto_aead", tmp_path, depth=Depth.QUICK)
    assert verdict.status == "pass"
    assert verdict.notes[:2] == ["API.H was taken for api.h", "SUBJECT.C was taken for C"]


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4", "msp430"])
@pytest.mark.parametrize("copied", ["subject.c", "verify.c"])
def test_a_backup_copy_fails_the_build(copied, platform, tmp_path):
    verify = (
        '#include "bytes.h"\nint verify(void *a, const void *b) { return verify_bytes(a, b, 16); }'
    )
    folder = with_files(
        tmp_path, {COMPARE: "int verify(), result = verify(tag, given);"}, {"verify.c": verify}
    )
    (folder / f"old {copied}").write_text((folder / copied).read_text().replace("b, 16", "b, 8"))
    verdict = verdict_on(folder, tmp_path, platform, BUILDS.get(platform, "gcc-O2"))
    assert verdict.status == "fail"
    assert f"is defined in both old {copied} and {copied}" in verdict.reason


def test_cxx_with_a_static_object_is_sized_on_cortex_m(tmp_path):
    static = "struct Lasting { ~Lasting() { abort(); } } lasting;"
    folder = plant(tmp_path, {HEADER: f"{HEADER}\n{static}"})
    (folder / "subject.c").rename(folder / "subject.cpp")
    with open_target(folder, "cortex-m4", tmp_path) as target:
        assert len(measure_footprint(target, [16], InputLimits()).figures) == 5


def test_c_is_timed_in_a_build_that_names_no_cxx(tmp_path):
    workspace = lay_out(tmp_path, ["a"], builds=["mine"])
    add_settings(workspace, '[platforms.x86-64.builds.mine]\ncc = "gcc"\nflags = ["-std=c99"]\n')
    result = lwcbench_here("bench", "--suite", "nightly", "--depth", "quick", workspace=workspace)
    assert "cycles" in {each["metric"] for each in result.records("measurement")}


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_cxx_without_c_linkage(platform, tmp_path):
    folder = plant(
        tmp_path, {HEADER: "#include <vector>", ENCRYPT_BEGINS: "std::vector<int> v(mlen);"}
    )
    (folder / "subject.c").rename(folder / "subject.cpp")
    assert computes(folder, tmp_path, platform) == ["ascon128v12"]


SUBROUTINES = {
    "crypto_core_aes128encrypt": (
        "unsigned char zero[16] = {0}; crypto_core_aes128encrypt(out, zero, zero, 0);",
        "66e94bd4ef8a2c3b884cfa59ca342b2e",
    ),
    "crypto_xof_shake128": (
        "crypto_xof_shake128(out, 16, in, 0);",
        hashlib.shake_128().hexdigest(16),
    ),
    "crypto_core_keccakf160064bits": (
        "unsigned char s[200] = {0x1F, [167] = 0x80}; crypto_core_keccakf160064bits(s, s, 0, 0);"
        "memcpy(out, s, 16);",
        hashlib.shake_128().hexdigest(16),
    ),
    "crypto_hashblocks_md5": (
        'unsigned char block[64] = {0x80}; memcpy(out, "\\x01\\x23\\x45\\x67\\x89\\xab\\xcd\\xef'
        '\\xfe\\xdc\\xba\\x98\\x76\\x54\\x32\\x10", 16); crypto_hashblocks_md5(out, block, 64);',
        hashlib.md5().hexdigest(),
    ),
}


@pytest.mark.parametrize("name", SUBROUTINES)
def test_a_supercop_subroutine_is_supplied(name, tmp_path):
    body, expected = SUBROUTINES[name]
    (tmp_path / "h").mkdir()
    (tmp_path / "h/api.h").write_text("#define CRYPTO_BYTES 16")
    (tmp_path / "h/hash.c").write_text(
        f'#include <string.h>\n#include "{name}.h"\nint crypto_hash(unsigned char *out,'
        f"const unsigned char *in, unsigned long long inlen) {{ {body} return 0; }}"
    )
    target = open_target(tmp_path / "h", "x86-64", tmp_path)
    assert target.run([Request(Function.HASH)], 10)[0].output.hex() == expected


LOW_REGISTERS = ", ".join(f'"=l"(v[{n}])' for n in range(9))
NOT_FOR_HERE = {
    "architectures": ("x86-64", {}, {"architectures": "arm\narmeabi\n"}, "lists arm, armeabi"),
    "NIST's marker": ("cortex-m4", {}, {"lwc_arch_avr": ""}, "lwc_arch_avr"),
    "Thumb assembly": ("x86-64", {}, {"turn.S": THUMB}, "another processor"),
    "Thumb-2 on the M0+": (
        "cortex-m0plus",
        {},
        {"t.S": THUMB + "eor r8, r9, r1, ror 3\n"},
        "another",
    ),
    "AVR assembly that is compiled out": (
        "cortex-m4",
        {ENCRYPT_BEGINS: "extern void turn(void); turn();"},
        {"turn.S": "#ifdef __AVR__\n#include <avr/io.h>\nturn: eor r18, r19\n#endif\n"},
        "another processor",
    ),
    "registers shared out for the M0+": (
        "cortex-m4",
        {ENCRYPT_BEGINS: f'int v[9]; __asm__ volatile("eors %0, %1" : {LOW_REGISTERS});'},
        {},
        "another processor",
    ),
    "x86 intrinsics": ("cortex-m4", {HEADER: "#include <immintrin.h>"}, {}, "another processor"),
    "libcrypto": ("cortex-m4", {HEADER: "#include <openssl/aes.h>"}, {}, "openssl/aes.h"),
    "too big": (
        "cortex-m4",
        {ENCRYPT_BEGINS: "static volatile char big[300000]; big[mlen] = 1;"},
        {},
        "does not fit",
    ),
    "an instruction that no processor has now": (
        "x86-64",
        {ENCRYPT_BEGINS: '__asm__("vprotd $1, %xmm0, %xmm0");'},
        {},
        "this processor lacks",
    ),
    "says what it needs": ("x86-64", {HEADER: '#error "XOP is required"'}, {}, "XOP is required"),
}


@pytest.mark.parametrize("name", NOT_FOR_HERE)
def test_code_for_another_platform_is_skipped(name, tmp_path):
    platform, changes, files, reason = NOT_FOR_HERE[name]
    verdict = verdict_on(with_files(tmp_path, changes, files), tmp_path, platform)
    assert verdict.status == "skipped", verdict.reason
    assert reason in verdict.reason


BROKEN = {
    "a slip beside foreign code": (
        {SET_CLEN: "*clen = ;"},
        {"avr.h": "#include <avr/io.h>"},
        "subject.c",
    ),
    "a slip in native assembly": ({}, {"a.S": "movq %rax, %rbx\nmvoq %rax, %rbx\n"}, "mvoq"),
    "an #error of its own": ({HEADER: "#error assertion in this submission"}, {}, "assertion"),
    "no decrypt": ({"int crypto_aead_decrypt": "int open_box"}, {}, "crypto_aead_decrypt"),
    "no sizes": ({"CRYPTO_NPUBBYTES": "NONCE"}, {}, "api.h does not define"),
    "a misspelt manifest": ({}, {"implementation.toml": "comon = []"}, "did you mean common"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_code_fails_with_the_cause(name, tmp_path):
    changes, files, reason = BROKEN[name]
    verdict = verdict_on(with_files(tmp_path, changes, files), tmp_path)
    assert verdict.status == "fail"
    assert reason in verdict.reason


def test_links_are_followed_within_the_tree_only(tmp_path):
    folder = plant(tmp_path / "tree")
    inside, outside = tmp_path / "tree/crypto_aead/bytes.h", tmp_path / "bytes.h"
    (folder / "bytes.h").rename(inside)
    (folder / "bytes.h").symlink_to("../../bytes.h")
    assert computes(folder, tmp_path) == ["ascon128v12"]
    inside.rename(outside)
    assert "bytes.h is a dangling link" in verdict_on(folder, tmp_path).reason
    inside.symlink_to(outside)
    assert "bytes.h leads out of the named tree" in verdict_on(folder, tmp_path).reason


@pytest.mark.skipif(not sandbox.is_available(), reason="bubblewrap cannot run here")
def test_a_submission_sees_none_of_the_users_files(tmp_path, monkeypatch):
    monkeypatch.setenv("USERS_SECRET", "1")
    (tmp_path / "private.h").write_text("")
    prying = (
        f'if (getenv("USERS_SECRET") || fopen("{tmp_path}/private.h", "r")) abort();'
        f'fopen("{tmp_path}/planted", "w");'
    )
    assert computes(plant(tmp_path / "a", {ENCRYPT_BEGINS: prying}), tmp_path) == ["ascon128v12"]
    assert not (tmp_path / "planted").exists()
    including = plant(tmp_path / "b", {HEADER: f'#include "{tmp_path}/private.h"'})
    assert "No such file" in verdict_on(including, tmp_path).reason
