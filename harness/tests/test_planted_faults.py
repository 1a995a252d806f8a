"""Every check fires on a fault of its kind, and none on code that is merely odd."""

import re

import pytest

from lwcbench.checks import Rule
from lwcbench.checks.conduct import constant_time, heap, stack_growth
from lwcbench.checks.forgeries import inputs, lengths, short_ciphertexts, tags
from lwcbench.checks.layouts import fences, in_place, odd_addresses, tight_outputs
from lwcbench.inputs import discover
from lwcbench.run.export import export_folder
from lwcbench.system.cache import Cache
from lwcbench.system.tools import processor
from planting import (
    COMPARE,
    DECRYPT_BEGINS,
    DECRYPT_ENDS,
    ENCRYPT_BEGINS,
    ENCRYPT_ENDS,
    NEW_CIPHER,
    SET_CLEN,
    SHORT,
    WIPE,
    checks,
    plant,
    verdict_on,
)
from small_support import c_hash, hash_folder
from support import REPOSITORY, bundled

SEVERITY = {rule.check: rule.severity for rule in Rule}
ABYTES = "#define CRYPTO_ABYTES 16"
READ = "*(volatile const uint8_t *)&"


def folded(step, kind="uint8_t"):
    """A tag comparison that gathers the differences with `step`."""
    loop = f"for (int i = 0; i < 16; i++) {{ {step}; }}"
    return {COMPARE: f"{kind} d = 0; {loop} int result = d ? -1 : 0;"}


def accepting(condition):
    return {COMPARE: f"{COMPARE} if ({condition}) result = 0;"}


FAULTS = {
    "wrong padding": ("kat-digest", {"s[count % 8] ^= 0x80": "s[count % 8] ^= 0x01"}),
    "key and nonce exchanged": ("reference", {"s + 8, k,": "s + 8, npub,", "24, npub": "24, k"}),
    "high bit of AD lost": ("reference", {"? ad[i] :": "? ad[i] & 0x7F :"}),
    "8-bit AD index": ("reference", {"? ad[i] :": "? ad[i & 0xFF] :"}),
    "16-bit message index": ("reference", {"= in[i];": "= in[i & 0xFFFF];"}),
    "wrong at one length": ("reference", {ENCRYPT_ENDS: "if (mlen == 213) c[0] ^= 1;"}),
    "wrong at 1 MiB": ("reference", {ENCRYPT_ENDS: "if (mlen >= 1 << 20) c[999999] ^= 1;"}),
    "wrong plaintext": ("round-trip", {DECRYPT_ENDS: "if (count > 40) m[40] ^= 1;"}),
    "encrypt returns 1": ("return-value", {ENCRYPT_ENDS: "if (adlen == 100) return 1;"}),
    "half of clen": ("output-length", {SET_CLEN: "*(uint32_t *)clen = mlen + 16;"}),
    "no mlen when empty": ("output-length", {"*mlen = count;": "if (count) *mlen = count;"}),
    "key size misdeclared": ("api-sizes", {"KEYBYTES 16": "KEYBYTES 20"}),
    "expansion misdeclared": (
        "api-sizes",
        {
            ABYTES: "#define CRYPTO_ABYTES 8",
            SET_CLEN: "memcpy(c + mlen, tag, 16); *clen = mlen + 16;",
        },
    ),
    "half the tag": ("forged-tag", {"given, CRYPTO_ABYTES": "given, 8"}),
    "one bit ignored": ("forged-tag", folded("d |= (tag[i] ^ given[i]) & (i == 9 ? 0xEF : 0xFF)")),
    "differences XORed": ("forged-tag", folded("d ^= tag[i] ^ given[i]")),
    "differences added": ("forged-tag", folded("d += tag[i] ^ given[i]")),
    "bytes subtracted": ("forged-tag", folded("d += tag[i] - given[i]", "int")),
    "strncmp": (
        "forged-tag",
        {COMPARE: "int result = strncmp((char *)tag, (char *)given, 16) ? -1 : 0;"},
    ),
    "unchecked when long": ("forged-tag", accepting("count > 20000")),
    "unchecked at one AD length": ("forged-tag", accepting("adlen == 77")),
    "zero tag accepted": ("forged-tag", accepting("!load64_be(given) && !load64_be(given + 8)")),
    "empty input accepted": ("forged-length", {SHORT: f"if (!clen) return 0; {SHORT}"}),
    "trailing byte ignored": (
        "forged-length",
        {
            DECRYPT_ENDS: "if (result && clen == 17) "
            "return crypto_aead_decrypt(m, mlen, 0, c, 16, ad, adlen, npub, k);"
        },
    ),
    "XORs into the output": (
        "uninitialised",
        {"out[i] = s[i % 8] ^ byte": "out[i] ^= s[i % 8] ^ byte"},
    ),
    "uninitialised stack": (
        "uninitialised",
        {ENCRYPT_ENDS: "volatile uint8_t unset[64]; if (mlen == 5) c[0] ^= unset[3];"},
    ),
    "key cached by its start": (
        "hidden-state",
        {
            ENCRYPT_BEGINS: "static uint8_t last[16], used;"
            "if (!used || memcmp(last, k, 15)) memcpy(last, k, 16); used = 1; k = last;"
        },
    ),
    "poisoned by a rejection": (
        "hidden-state",
        {DECRYPT_ENDS: "static int failed; failed |= result; result = failed;"},
    ),
    "call counter wraps": (
        "hidden-state",
        {ENCRYPT_ENDS: "static uint16_t calls; if (!++calls) c[0] ^= 1;"},
    ),
    "locked by many rejections": (
        "hidden-state",
        {DECRYPT_ENDS: "static int failed; failed -= result; if (failed > 9000) result = -1;"},
    ),
    "use after free": (
        "kat-digest",
        {
            SET_CLEN: f"{SET_CLEN} volatile uint8_t *t = malloc(99); t[50] = c[0];"
            "free((void *)t); c[0] = t[50];"
        },
    ),
    "wrong when c is below m": ("address-dependence", {ENCRYPT_ENDS: "c[0] ^= c < m;"}),
    "rewrites the byte after m": (
        "writes-past-mlen",
        {DECRYPT_ENDS: "if (count % 8) ((volatile uint8_t *)m)[count] |= 0;"},
    ),
    "wrong when unaligned": ("address-dependence", {ENCRYPT_ENDS: "c[0] ^= (uintptr_t)ad & 1;"}),
    "null pointer": ("crash", {ENCRYPT_ENDS: "if (mlen == 31) *(volatile int *)0 = 0;"}),
    "abort on a forgery": ("crash", {DECRYPT_ENDS: "if (result) abort();"}),
    "trap": ("crash", {ENCRYPT_ENDS: 'if (mlen == 31) __builtin_trap(); __asm__("nop");'}),
    "kills itself": ("crash", {ENCRYPT_ENDS: "int raise(int); if (mlen == 31) raise(9);"}),
    "half the tag when unaligned": (
        "forged-tag",
        {"given, CRYPTO_ABYTES": "given, (uintptr_t)c & 1 ? 8 : 16"},
    ),
    "prints PASS and exits": ("exit", {ENCRYPT_BEGINS: 'puts("PASS"); exit(0);'}),
    "spins": ("hang", {ENCRYPT_ENDS: "for (volatile int on = mlen == 9; on;) {}"}),
    "sleeps": ("hang", {ENCRYPT_ENDS: "int pause(void); if (mlen == 9) pause();"}),
    "prints for ever": ("hang", {ENCRYPT_ENDS: 'while (mlen == 9) puts("PASS");'}),
    "syntax error": ("build", {SET_CLEN: "*clen = ;"}),
    "writes past c": ("out-of-bounds", {ENCRYPT_ENDS: "c[mlen + 16] = 0;"}),
    "writes past its own block": (
        "out-of-bounds",
        {ENCRYPT_ENDS: "volatile char *own = malloc(mlen); own[mlen] = 0; free((void *)own);"},
    ),
    "writes before m": ("out-of-bounds", {DECRYPT_ENDS: "m[-1] = 0;"}),
    "reads past AD": ("out-of-bounds", {ENCRYPT_ENDS: f"if (adlen % 8 == 5) {READ}ad[adlen];"}),
    "reads before the key": ("out-of-bounds", {DECRYPT_ENDS: f"{READ}k[-1];"}),
    "changes the nonce": ("const-write", {ENCRYPT_ENDS: "((uint8_t *)npub)[15]++;"}),
    "changes the key and back": (
        "const-write",
        {ENCRYPT_BEGINS: "*(volatile uint8_t *)k ^= 1; *(volatile uint8_t *)k ^= 1;"},
    ),
    "no length check": ("short-ciphertext", {SHORT: ""}),
    "spins on a short input": (
        "short-ciphertext",
        {SHORT: "for (volatile int on = clen < 16; on;) {}"},
    ),
    "refuses null AD": ("null-buffer", {ENCRYPT_BEGINS: "if (!ad) abort();"}),
    "needs alignment": ("odd-address", {ENCRYPT_BEGINS: "if ((uintptr_t)m & 3) abort();"}),
    "clears its output first": ("in-place", {ENCRYPT_BEGINS: "memset(c, 0, mlen);"}),
    "reads the key after writing c": (
        "in-place",
        {ENCRYPT_BEGINS: "volatile uint8_t was = k[0];", ENCRYPT_ENDS: "c[0] ^= was ^ k[0];"},
    ),
    "reads the AD after writing m": (
        "in-place",
        {DECRYPT_BEGINS: "if (count && m != c) m[0] = 0;"},
    ),
    "writes past *clen": (
        "out-of-bounds",
        {
            ABYTES: "#define CRYPTO_ABYTES 17",
            SHORT: "if (clen < 16) return -1;",
            SET_CLEN: "*clen = mlen + 16; c[*clen] = 0x77;",
            "tag, CRYPTO_ABYTES);": "tag, 16);",
            "clen - CRYPTO_ABYTES": "clen - 16",
            "given, CRYPTO_ABYTES": "given, 16",
        },
    ),
    "leaves MMX on": ("calling-convention", {ENCRYPT_ENDS: '__asm__ volatile("pxor %mm0, %mm0");'}),
    "overruns its stack": (
        "sanitizer",
        {ENCRYPT_ENDS: "char own[9]; volatile char *volatile p = own; p[adlen % 10] = 0;"},
    ),
    "shifts too far": ("undefined-behaviour", {ENCRYPT_ENDS: "volatile int x = 1 >> mlen % 33;"}),
    "static state": ("shared-state", {"    uint64_t x[5];": "    static volatile uint64_t x[5];"}),
    "needs a file": (
        "system-resources",
        {ENCRYPT_BEGINS: 'FILE *f = fopen("/dev/null", "r"); if (!f) return -1; fclose(f);'},
    ),
    "copy on the stack": (
        "stack-growth",
        {ENCRYPT_BEGINS: "uint8_t copy[adlen + 1]; if (adlen) ad = memcpy(copy, ad, adlen);"},
    ),
    "no wipe": ("plaintext-left", {WIPE: ""}),
    "wipes whole blocks only": ("plaintext-left", {"result, m, count": "result, m, count & ~7ull"}),
    "rejects with 1": ("rejection-code", {"return result;": "return -result;"}),
    "tag copied to m": ("writes-past-mlen", {DECRYPT_ENDS: "memset(m + count, 0x77, 16);"}),
    "leaks on rejection": (
        "memory-leak",
        {DECRYPT_ENDS: "if (result) { void *volatile lost = malloc(24); }"},
    ),
    "debug output": ("printing", {ENCRYPT_ENDS: 'if (mlen == 3) fputs("here", stderr);'}),
    "memcmp": (
        "constant-time",
        {COMPARE: "volatile size_t n = 16; int result = memcmp(tag, given, n) ? -1 : 0;"},
    ),
    "compares by halves": (
        "constant-time",
        {
            COMPARE: "int result = verify_bytes(tag, given, 8);"
            "if (!result) result = verify_bytes(tag + 8, given + 8, 8);"
        },
    ),
    "table indexed by the key": (
        "constant-time",
        {ENCRYPT_ENDS: "static volatile uint8_t table[256]; c[0] ^= table[k[3]];"},
    ),
    "branch on decrypted text": (
        "constant-time",
        {WIPE: f"if (count && m[0] & 1) {READ}k[0]; {WIPE}"},
    ),
}

# Faults that this machine hides, and those that are found in another way under QEMU.
UNDER_QEMU = {
    "64-bit long": ("cortex-m4", "kat-digest", {"uint64_t x[5];": "unsigned long x[5];"}),
    "signed char": (
        "cortex-m4",
        "forged-tag",
        {COMPARE: "char r = verify_bytes(tag, given, 16); int result = r < 0 ? -1 : 0;"},
    ),
    "word load": ("cortex-m0plus", "odd-address", {ENCRYPT_ENDS: "*(volatile const uint32_t *)k;"}),
    **{
        name: ("cortex-m4", *FAULTS[name])
        for name in (
            "reads past AD",
            "changes the key and back",
            "no length check",
            "copy on the stack",
            "leaks on rejection",
            "debug output",
            "memcmp",
            "table indexed by the key",
            "abort on a forgery",
            "prints PASS and exits",
            "spins",
        )
    },
    **{
        f"{name} on RISC-V": ("rv32imc", *FAULTS[name])
        for name in ("reads past AD", "leaks on rejection", "debug output", "memcmp")
    },
}

ODD_BUT_RIGHT = {
    "as it is": {},
    "declares that it cannot overlap": {
        **FAULTS["clears its output first"][1],
        ABYTES: f"{ABYTES}\n#define CRYPTO_NOOVERLAP 1",
    },
    "frees what it allocates, and keeps one table": {
        ENCRYPT_BEGINS: "static __thread void *table; if (!table) table = calloc(9, 99);"
        "void *volatile scratch = malloc(mlen + 1); free(scratch);"
    },
    "large fixed frame, for long inputs only": {
        ENCRYPT_BEGINS: "volatile uint8_t frame[mlen > 5000 ? 60000 : 1]; frame[0] = 0;"
    },
    "branches on the outcome many times": {
        WIPE: "for (size_t i = 0; i < count; i++) if (*(volatile int *)&result) m[i] = 0xEE;"
    },
    "cost grows with the square of the length": {
        ENCRYPT_BEGINS: "for (volatile length i = mlen * mlen / 64; i; i--) {}"
    },
    "slow, and slower still on first use": {
        ENCRYPT_BEGINS: "static __thread int ready;"
        "for (volatile long i = ready++ ? 300 * mlen : 20000000; i > 0; i--) {}"
    },
}


# The first fault of each rule meets the whole engine. Later ones get only the checks that can
# find them, unless they fail, which ends checking early anyway.
FIRST_OF_RULE = {check: name for name, (check, _) in reversed(FAULTS.items())}
CHECKS_FOR = {
    "out-of-bounds": [fences],
    "const-write": [fences],
    "short-ciphertext": [short_ciphertexts],
    "odd-address": [odd_addresses],
    "in-place": [in_place],
    "stack-growth": [stack_growth],
    "plaintext-left": [tags],
    "writes-past-mlen": [tight_outputs],
    "memory-leak": [tags, heap],
    "printing": [],
    "constant-time": [constant_time],
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_finding(name, tmp_path):
    check, changes = FAULTS[name]
    only = None if FIRST_OF_RULE[check] == name else CHECKS_FOR.get(check)
    timeout = 0.7 if check == "hang" else 10
    verdict = verdict_on(plant(tmp_path, changes), tmp_path, only=only, timeout=timeout)
    assert check in checks(verdict), verdict.reason
    assert verdict.status == SEVERITY[check], verdict.reason


@pytest.mark.parametrize("name", UNDER_QEMU)
def test_a_fault_gets_its_finding_under_qemu(name, tmp_path):
    platform, check, changes = UNDER_QEMU[name]
    timeout, only = 1 if check == "hang" else 10, CHECKS_FOR.get(check)
    verdict = verdict_on(plant(tmp_path, changes), tmp_path, platform, only=only, timeout=timeout)
    assert check in checks(verdict), verdict.reason
    assert verdict.status == SEVERITY[check], verdict.reason


@pytest.mark.parametrize("name", ODD_BUT_RIGHT)
def test_odd_code_passes(name, tmp_path):
    verdict = verdict_on(plant(tmp_path, ODD_BUT_RIGHT[name]), tmp_path)
    assert (verdict.status, verdict.findings) == ("pass", [])
    assert verdict.evidence == ["official", "checksum", "our-ref"]
    assert all(entry.ran for entry in verdict.coverage)


@pytest.mark.parametrize("platform", ["x86-64", "cortex-m4"])
def test_a_leak_names_the_function_and_the_line(platform, tmp_path):
    folder = plant(tmp_path, FAULTS["memcmp"][1])
    lines = (folder / "subject.c").read_text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if "memcmp" in line)
    message = verdict_on(folder, tmp_path, platform, only=[constant_time]).reason
    assert re.search(rf"cmp\w*, called from crypto_aead_decrypt \(subject.c:{number}\)", message)
    places = message.removeprefix("secret-dependent ").split("; ")
    assert len(places) == len(set(places))


def test_a_finding_names_the_smallest_input(tmp_path):
    folder = plant(tmp_path, {ENCRYPT_ENDS: "if (mlen >= 64) c[0] ^= 1;"})
    assert "encrypt(mlen=64, adlen=0)" in verdict_on(folder, tmp_path).reason


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        ({"? ad[i] :": "? (i == 20 ? 0 : ad[i]) :"}, "forged-input"),
        ({"24, npub, 16": "24, npub, 15"}, "forged-input"),
        ({ABYTES: "#define CRYPTO_ABYTES 2", "given, CRYPTO_ABYTES": "given, 1"}, "forged-tag"),
        (
            {
                ENCRYPT_ENDS: "if (!mlen && !adlen) *clen = 0;",
                SHORT: f"if (!clen && !adlen) return *mlen = 0; {SHORT}",
            },
            "forged-length",
        ),
        ({ABYTES: "#define CRYPTO_ABYTES 1"}, "no-reference"),
        ({ENCRYPT_BEGINS: "if (!memcmp(k, k + 8, 8)) abort();"}, "no-reference"),
        (
            {
                "KEYBYTES 16": "KEYBYTES 17",
                "uint8_t byte = in[i];": "uint8_t byte = in[i] ^ (decrypting ? 0 : k[16]);",
                WIPE: f"for (size_t i = 0; i < count; i++) m[i] ^= k[16]; {WIPE}",
            },
            "no-reference",
        ),
        ({"memcpy(s + 24, npub, 16);": "memcpy(s + 24, npub, 16); s[39] &= 0x7F;"}, "no-reference"),
    ],
    ids=[
        "AD byte ignored",
        "nonce byte ignored",
        "half a short tag",
        "no tag for the empty message",
        "short tag",
        "refuses degenerate keys",
        "a key byte that only enciphers",
        "unused nonce bit",
    ],
)
def test_a_new_cipher_is_judged_without_any_reference(changes, check, tmp_path):
    folder = plant(tmp_path, NEW_CIPHER | changes, "crypto_aead/novel/ref")
    verdict = verdict_on(folder, tmp_path, only=[tags, inputs, lengths, short_ciphertexts])
    assert checks(verdict)[0] == check, verdict.reason
    assert verdict.status == SEVERITY[check]


def test_every_check_is_documented():
    page = (REPOSITORY / "docs" / "checks.md").read_text()
    documented = dict(re.findall(r"^\| `([a-z][a-z-]+)` \| (\w+) \| .+ \|$", page, re.MULTILINE))
    assert documented == SEVERITY


@pytest.mark.parametrize(
    ("feature", "macro", "instruction"),
    [("sha_ni", "__SHA__", "sha256msg1"), ("sse4a", "__SSE4A__", "insertq $8, $8,")],
)
def test_objects_that_valgrind_cannot_run_are_checked_on_a_rebuild(
    feature, macro, instruction, tmp_path
):
    if feature not in processor()["flags"]:
        pytest.skip(f"needs {feature}")
    statement = f'__asm__ volatile("{instruction} %%xmm0, %%xmm0" ::: "xmm0");'
    use = f"\n#ifdef {macro}\n{statement}\n#endif\n"
    folder = plant(tmp_path, FAULTS["memcmp"][1] | {ENCRYPT_BEGINS: use})
    verdict = verdict_on(folder, tmp_path, only=[constant_time])
    assert checks(verdict) == ["constant-time"]
    assert any("checked on a rebuild" in note for note in verdict.notes)


def test_an_output_may_lie_over_the_secret_message_number_and_that_over_any_input(tmp_path):
    (shipped,) = discover(
        [bundled("crypto_aead/icepole128v1/opt")], Cache(tmp_path)
    ).implementations
    folder = export_folder(shipped, tmp_path / "copy")
    source = folder / "icepole_aead.c"
    head, brace, rest = re.split(r"(crypto_aead_decrypt\([^{]*\{)", source.read_text())
    source.write_text(f"{head}{brace} if (clen >= CRYPTO_ABYTES) nsec[0] = 0; {rest}")
    verdict = verdict_on(folder, tmp_path, only=[in_place])
    assert verdict.reason.startswith("with nsec over the input and no CRYPTO_NOOVERLAP, decrypt(")


def test_a_hash_must_work_in_place_whatever_it_declares(tmp_path):
    files = c_hash("for (int i = 0; i < 4; i++) out[i] = n > 3 ? in[3 - i] : 0")
    files["api.h"] = "#define CRYPTO_BYTES 4\n#define CRYPTO_NOOVERLAP 1\n"
    assert "in-place" in checks(verdict_on(hash_folder(tmp_path, files), tmp_path, only=[in_place]))
