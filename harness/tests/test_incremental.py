"""Start, update and finish are held to the answers of one call."""

import pytest

from in_process import lwcbench_here
from lwcbench.checks.conduct import sanitizers
from lwcbench.checks.forgeries import tags
from lwcbench.checks.steps import check as steps
from planting import changed_copy, checks, coverage, verdict_on

AEAD, HASH = "crypto_aead/asconaead128/opt32", "crypto_hash/asconhash256/opt32"
XOF = "crypto_xof/asconxof128/opt32"
ABSORB = "duplex(&h->duplex, RATE, NULL, in, (size_t)length, ABSORB);"
VERIFY = "return verify_bytes(right, tag, CRYPTO_ABYTES);"
# The first piece is taken in only when the next comes, from where it lay.
KEEPS_POINTER = {
    "#define CRYPTO_INCREMENTAL 48": "#define CRYPTO_INCREMENTAL 64",
    "uint8_t is_squeezing;": "uint8_t is_squeezing; const uint8_t *kept; size_t count;",
    ABSORB: "duplex(&h->duplex, RATE, NULL, h->kept, h->count, ABSORB);"
    "h->kept = in, h->count = length;",
    "    pad(&h->duplex);": "update(h, 0, 0); pad(&h->duplex);",
}
FAULTS = {
    "an empty piece of AD counts": (
        AEAD,
        {"if (adlen > 0)\n": ""},
        "incremental",
        "encrypt(mlen=0, adlen=0) in steps (m by 0, 0; ad by 0) is wrong",
    ),
    "an update is needed": (
        AEAD,
        {"    end_associated_data(a);\n    pad(": "    pad("},
        "incremental",
        "in steps (with no update)",
    ),
    "the finish compares too little": (
        AEAD,
        {VERIFY: "return verify_bytes(right, tag, 15);"},
        "forged-tag",
        "in steps",
    ),
    "the finish stops early": (
        AEAD,
        {VERIFY: "for (int i = 0; i < 16; i++) if (right[i] != tag[i]) return -1; return 0;"},
        "constant-time",
        "in steps, secret-dependent branch in crypto_aead_decrypt_finish",
    ),
    "an update claims too much": (
        AEAD,
        {"*written = length;": "*written = length + 1;"},
        "incremental",
        "has written more bytes than it has been given",
    ),
    "a piece fills a partial block exactly": (
        HASH,
        {ABSORB: f"if (h->duplex.at && h->duplex.at + length == 8) h->duplex.at--; {ABSORB}"},
        "incremental",
        "in steps (in by",
    ),
    "a long piece follows a partial block": (
        HASH,
        {ABSORB: f"if (h->duplex.at && length > 700) h->duplex.at = 0; {ABSORB}"},
        "incremental",
        "in steps",
    ),
    "a pointer is kept": (HASH, KEEPS_POINTER, "incremental", "is wrong"),
    "the state is not cleared": (
        HASH,
        {"*h = (hash_state){0};": "h->duplex = (duplex_state){0};"},
        "incremental",
        "hash(inlen=0) in steps",
    ),
    "the state is too small": (
        HASH,
        {"    h->is_squeezing = 1;": "h->is_squeezing = 1; ((char *)h)[48] = 0;"},
        "out-of-bounds",
        "wrote past the end of the state",
    ),
    "an empty piece is read": (
        HASH,
        {ABSORB: f"if (!in) (void)*(volatile char *)in; {ABSORB}"},
        "null-buffer",
        "in steps",
    ),
    "states share a buffer": (
        HASH,
        {ABSORB: f"static volatile size_t last; last += length + 1; {ABSORB}"},
        "shared-state",
        "in steps",
    ),
    "a second squeeze starts a new block": (
        XOF,
        {"    h->is_squeezing = 1;": "else h->duplex.at = RATE; h->is_squeezing = 1;"},
        "incremental",
        "out by 0, ",
    ),
}


@pytest.mark.parametrize(("shipped", "changes", "check", "words"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_found(shipped, changes, check, words, tmp_path):
    verdict = verdict_on(changed_copy(tmp_path, shipped, changes), tmp_path, only=[tags, steps])
    assert checks(verdict) == [check]
    assert words in verdict.reason


@pytest.mark.parametrize(("platform", "build"), [("cortex-m4", "gcc-O2"), ("atmega328p", "gcc-Os")])
def test_on_an_emulator_too(platform, build, tmp_path):
    folder = changed_copy(tmp_path, HASH.replace("opt32", "ref"), KEEPS_POINTER)
    assert checks(verdict_on(folder, tmp_path, platform, build, [steps])) == ["incremental"]


def test_the_sanitizers_see_the_steps(tmp_path):
    overrun = "volatile char block[8]; block[h->duplex.at && length > 8 ? 8 : 0] = 0;"
    folder = changed_copy(tmp_path, HASH, {ABSORB: overrun + ABSORB})
    verdict = verdict_on(folder, tmp_path, only=[sanitizers])
    assert checks(verdict)[0] == "sanitizer"
    assert "in steps" in verdict.reason


def test_an_update_may_hold_bytes_back_and_a_finish_may_be_the_last(tmp_path):
    holding = {
        "uint8_t phase;": "uint8_t phase, held, has_held;",
        "    a->phase = BEFORE_AD;": "a->phase = BEFORE_AD; a->has_held = 0;",
        "duplex(&a->duplex, ASCON_RATE, out, in, (size_t)length, how);": "",
        "*written = length;": """
            for (*written = 0; length--; a->has_held = 1) {
                if (a->has_held) out[(*written)++] = a->held;
                duplex(&a->duplex, ASCON_RATE, &a->held, in++, 1, how);
            }""",
        "    *clen = 0;": "aead_state *a = state; if ((*clen = a->has_held)) *c = a->held;",
        "    *mlen = 0;": "aead_state *a = state; if ((*mlen = a->has_held)) *m = a->held;",
    }
    once = {
        "#define CRYPTO_SQUEEZES 1": "",
        "    h->is_squeezing = 1;": "else return -1; h->is_squeezing = 1;",
    }
    for shipped, changes in ((AEAD, holding), (XOF, once)):
        verdict = verdict_on(changed_copy(tmp_path, shipped, changes), tmp_path, only=[steps])
        assert verdict.status == "pass", verdict.reason
        assert coverage(verdict)["incremental"].ran > 1000


def test_the_steps_count_in_no_figure(tmp_path):
    without = changed_copy(tmp_path, HASH, name="crypto_hash/asconhash256/without")
    (without / "hash_steps.c").unlink()
    (without / "api.h").write_text("#define CRYPTO_BYTES 32\n")
    options = ["-p", "cortex-m4", "--build", "gcc-O2", "--depth", "quick", "--lengths", "64"]
    run = lwcbench_here(
        "bench", without, changed_copy(tmp_path, HASH), *options, workspace=tmp_path
    )
    figures = [(each["metric"], each["value"]) for each in run.records("measurement")]
    assert "code_bytes" in dict(figures)
    assert len(figures) == 2 * len(set(figures))
