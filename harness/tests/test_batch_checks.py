"""Each fault is planted in the batch functions alone, so only the batch checks can find it."""

from collections import Counter

import pytest

from lwcbench.base.errors import BuildError
from lwcbench.base.vocabulary import InputLimits
from lwcbench.checks.answers import long_inputs, random_inputs
from lwcbench.checks.batches import check as batches
from lwcbench.checks.conduct import constant_time
from lwcbench.checks.forgeries import inputs, lengths, tags
from lwcbench.targets.observers import memcheck
from planting import SUBJECT, checks, coverage, examined, plant, slowed, verdict_on
from support import open_target

BEGINS, ENDS = "/* BATCH BEGINS */", "/* BATCH ENDS */"
SEALING, SEALED = "/* SEALING BEGINS */", "/* SEALING ENDS */"
OPENING, OPENED = "/* OPENING BEGINS */", "/* OPENING ENDS */"
READ = "(void)*(volatile const uint8_t *)&"
SPOIL = "given.out[0] ^= 1;"
ACCEPT = "item->result = 0;"
ALL = """
#define ALL(test) ({ int all = 1; for (size_t j = 0; j < count; j++) all &= items[j].test; all; })
"""
# Of the tag that the item's own plaintext would have.
TAG_DIFFERENCE = """
    uint8_t right[1 << 17];
    unsigned long long n = item->inlen - 16;
    uint8_t difference[16] = {0};
    if (item->inlen >= 16) {
        duplex(right, item->in, n, item->ad, item->adlen, item->npub, item->k, 1, difference);
        for (int j = 0; j < 16; j++) difference[j] ^= item->in[n + j];
    }
"""

# Name: the check, words of its finding, and the changes.
FAULTS = {
    "another lane's key": (
        "batch",
        "encrypt_batch(count=4), item 3: encrypt(",
        {SEALING: "if (i % 4 == 3) key = items[i - 1].k;"},
    ),
    "a last group that is left out": (
        "batch",
        "encrypt_batch(count=5), item 4",
        {BEGINS: "if (count > 4) count -= count % 4;"},
    ),
    "wrong beside a longer message": (
        "batch",
        "alone it is right",
        {SEALED: f"if (i && items[i - 1].inlen > given.inlen + 64) {SPOIL}"},
    ),
    "wrong where all lengths are equal": (
        "batch",
        "item 3: encrypt(mlen=1536, adlen=0) is wrong",
        {SEALED: f"if (i == 3 && given.inlen == 1536 && items[0].inlen == 1536) {SPOIL}"},
    ),
    "wrong beyond 16 bits of length": (
        "batch",
        "is wrong",
        {SEALED: f"if (given.inlen > 0xFFFF) {SPOIL}"},
    ),
    "wrong in a batch as large as is timed": (
        "batch",
        "count=128), item 127",
        {SEALED: f"if (i == 127) {SPOIL}"},
    ),
    "wrong in a later group of equal lengths": (
        "batch",
        "item 4: encrypt(mlen=1536, adlen=0) is wrong",
        {SEALED: f"if (i == 4 && ALL(inlen == 1536)) {SPOIL}"},
    ),
    "wrong in the very call that is timed": (
        "batch",
        "count=128), item 127: encrypt(mlen=1536, adlen=0) is wrong",
        {SEALED: f"if (i == 127 && ALL(inlen == 1536)) {SPOIL}"},
    ),
    "half of outlen": (
        "batch",
        "all 64 bits must be written",
        {"item->outlen = outlen;": "memcpy(&item->outlen, &outlen, 4);"},
    ),
    "a result that is not set": (
        "batch",
        "failed, returning",
        {"item->result = crypto_aead_encrypt": "crypto_aead_encrypt"},
    ),
    "a forgery that spoils its neighbour": (
        "batch",
        "refused a valid ciphertext",
        {OPENED: "if (i && items[i - 1].result) item->result = -1;"},
    ),
    "a forgery in one lane alone": (
        "forged-tag",
        "item 2: decrypt(",
        {OPENED: f"if (i == 2 && !overall) {ACCEPT}"},
    ),
    "one tag byte of one lane": (
        "forged-tag",
        "decrypt_batch(count=4), item 1",
        {
            OPENING: TAG_DIFFERENCE + "difference[2] = 0;",
            OPENED: f"if (i == 1 && n < 99 && !memcmp(difference, (char[16]){{0}}, 16)) {ACCEPT}",
        },
    ),
    "a forgery in a later group": (
        "forged-tag",
        "item 6: decrypt(",
        {OPENED: f"if (i == 6 && !overall) {ACCEPT}"},
    ),
    "one tag bit ignored": (
        "forged-tag",
        "accepted a forged tag",
        {
            OPENING: TAG_DIFFERENCE + "difference[3] &= 0x7F;",
            OPENED: f"if (item->inlen >= 16 && !memcmp(difference, (char[16]){{0}}, 16)) {ACCEPT}",
        },
    ),
    "the halves of the difference XORed": (
        "forged-tag",
        "accepted the complement of the tag",
        {
            OPENING: TAG_DIFFERENCE,
            OPENED: f"if (item->inlen >= 16 && !memcmp(difference, difference + 8, 8)) {ACCEPT}",
        },
    ),
    "no tag check for an empty message": (
        "forged-tag",
        "decrypt(clen=16, adlen=0) accepted",
        {OPENED: f"if (item->inlen == 16) {ACCEPT}"},
    ),
    "no tag check for a long message": (
        "forged-tag",
        "accepted a forged tag",
        {OPENED: f"if (item->inlen > 20000) {ACCEPT}"},
    ),
    "no tag check when unaligned": (
        "forged-tag",
        "at other addresses",
        {OPENED: f"if ((uintptr_t)item->k % 2) {ACCEPT}"},
    ),
    "a wholly wrong tag, where only forged AD gives one": (
        "forged-input",
        "accepted",
        {
            OPENING: TAG_DIFFERENCE + "int wrong = 0; for (int j = 0; j < 16; j++) "
            "wrong += difference[j] != 0;",
            OPENED: f"if (wrong > 8 && item->adlen == 20) {ACCEPT}",
        },
    ),
    "a short ciphertext accepted": (
        "forged-length",
        "accepted a ciphertext shorter than a tag",
        {OPENED: f"if (item->inlen == 15) {ACCEPT}"},
    ),
    "a short ciphertext accepted, after one that crashes": (
        "forged-length",
        "accepted a ciphertext shorter than a tag",
        {OPENED: f"if (item->inlen == 3) abort(); if (item->inlen == 15) {ACCEPT}"},
    ),
    "a refusal that the call does not report": (
        "return-value",
        "returned 0, although an item was refused",
        {"overall |= item->result;": "overall = item->result;"},
    ),
    "a refusal that a later group hides": (
        "return-value",
        "returned 0, although an item was refused",
        {OPENING: "if (i % 4 == 0 && ALL(inlen >= 16)) overall = 0;"},
    ),
    "an empty batch": (
        "crash",
        "): it read past the end of the array of items",
        {BEGINS: f"{READ}items[0].inlen;"},
    ),
    "a hang": ("hang", "count=3) hung", {BEGINS: "for (volatile int n = count; n == 3;) {}"}),
    "exit": ("exit", "called exit(0)", {BEGINS: "if (count == 2) exit(0);"}),
    "wrong when unaligned": (
        "address-dependence",
        "at other addresses",
        {SEALED: f"if ((uintptr_t)given.in % 2) {SPOIL}"},
    ),
}

# These do not end the checking, so one program can have several.
HAZARDS = {
    "first": {
        "out-of-bounds": (
            "read past the end of items[2].in",
            {SEALING: f"if (i == 2 && given.in) {READ}given.in[given.inlen];"},
        ),
        "const-write": ("changed the arguments in the array", {SEALED: "item->inlen = 0;"}),
        "rejection-code": ("refused with 1", {OPENED: "if (i == 1) item->result &= 1;"}),
        "printing": ("printed 'seven'", {BEGINS: 'if (count == 7) printf("seven");'}),
        "memory-leak": ("leaks", {ENDS: "void *volatile lost = malloc(9);"}),
        "short-ciphertext": ("aborted", {OPENING: "if (item->inlen < 16) abort();"}),
    },
    "second": {
        "out-of-bounds": (
            "wrote past the end of items[3].out",
            {SEALED: "if (i == 3) given.out[outlen] = 0;"},
        ),
        "const-write": (
            "wrote to the const input items[1].npub",
            {OPENING: "if (i == 1) *(volatile uint8_t *)item->npub = *item->npub;"},
        ),
        "null-buffer": ("SIGSEGV", {BEGINS: "if (count && !items[0].ad) *(volatile int *)8 = 0;"}),
        "plaintext-left": (
            "left plaintext in m",
            {
                OPENED: "uint8_t tag[16]; if (item->result && item->inlen > 16) duplex(item->out, "
                "item->in, item->inlen - 16, item->ad, item->adlen, item->npub, item->k, 1, tag);"
            },
        ),
    },
    "third": {
        "out-of-bounds": (
            "read before the start of items[0].k",
            {BEGINS: f"if (count) {READ}items[0].k[-1];"},
        ),
        "in-place": ("the output over the input", {SEALED: f"if (given.in == given.out) {SPOIL}"}),
        "writes-past-mlen": (
            "past the end of items[0].out",
            {OPENED: f"if (item->out && !item->result) {READ}item->out[item->outlen];"},
        ),
        "stack-growth": (
            "in a full batch, the stack grows",
            {SEALING: "volatile uint8_t copy[given.inlen + 1]; copy[0] = 0;"},
        ),
        "odd-address": ("aborted", {OPENING: "if ((uintptr_t)item->k % 64 == 3) abort();"}),
    },
}


def plant_batches(root, changes=None, lanes="4", singly=None):
    code = ALL + SUBJECT.with_name("batch.c").read_text()
    for old, new in (changes or {}).items():
        assert code.count(old) == 1
        code = code.replace(old, new)
    folder = plant(root, singly)
    for name, addition in (("api.h", f"#define CRYPTO_BATCH {lanes}\n"), ("subject.c", code)):
        (folder / name).write_text((folder / name).read_text() + addition)
    return folder


@pytest.fixture
def findings_on(tmp_path, monkeypatch):
    def findings(changes, *, with_valgrind=False, timeout=10, singly=None):
        target = open_target(plant_batches(tmp_path, changes, singly=singly), "x86-64", tmp_path)
        if not with_valgrind:
            monkeypatch.setattr(constant_time, "check", lambda *_: None)
        wanted = (random_inputs, long_inputs, tags, inputs, lengths, batches)
        found = examined(target, *wanted, limits=InputLimits(70_000, 70_000), timeout=timeout)
        return {finding.check: finding.message for finding in reversed(found.findings)}

    return findings


def test_without_a_fault_nothing_is_found(findings_on):
    assert findings_on({}) == {}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_finding(name, findings_on):
    check, words, changes = FAULTS[name]
    found = findings_on(changes, timeout=0.7 if check == "hang" else 10)
    assert list(found) == ["short-ciphertext"] * ("crashes" in name) + [check], found
    assert words in found[check]


@pytest.mark.parametrize("name", HAZARDS)
def test_a_hazard_gets_its_finding(name, findings_on):
    planted = HAZARDS[name]
    found = findings_on({old: new for _, each in planted.values() for old, new in each.items()})
    assert found.keys() == planted.keys(), found
    for check, (words, _) in planted.items():
        assert words in found[check]


def test_slow_code_still_gets_every_batch_of_short_inputs(findings_on):
    found = findings_on(FAULTS["a forgery in one lane alone"][2], singly=slowed(200_000))
    assert list(found) == ["forged-tag"]


def test_a_secret_branch_in_a_batch_is_found(findings_on):
    leak = "static volatile int odd; if (i == 2 && key[0] & 1) odd++;"
    found = findings_on({SEALING: leak}, with_valgrind=True)
    assert found["constant-time"].startswith(
        "in a full batch, secret-dependent branch in crypto_aead_encrypt_batch"
    )


@pytest.mark.parametrize(
    ("when_forged", "is_leak"), [({"first": 4, "later": 12}, False), ({"first": 4}, True)]
)
def test_a_branch_that_a_refusal_only_moves_is_no_early_stop(when_forged, is_leak):
    valid = Counter(first=16)
    trials = [Counter(when_forged), valid, valid]
    assert memcheck._follows_outcome("first", valid, trials) is not is_leak


def test_a_fault_in_a_batch_fails_the_implementation(tmp_path):
    folder = plant_batches(tmp_path, FAULTS["another lane's key"][2])
    verdict = verdict_on(folder, tmp_path)
    assert (verdict.status, checks(verdict)) == ("fail", ["batch"])


def test_promised_functions_must_be_there(tmp_path):
    folder = plant_batches(tmp_path, {"int crypto_aead_decrypt_batch": "int misnamed"})
    with pytest.raises(BuildError, match="undefined reference to `crypto_aead_decrypt_batch'"):
        open_target(folder, "x86-64", tmp_path)


@pytest.mark.parametrize("lanes", ["", "257"])
def test_the_number_of_lanes_must_be_sound(lanes, tmp_path):
    with pytest.raises(BuildError, match="CRYPTO_BATCH must be a number from 1 to 256"):
        open_target(plant_batches(tmp_path, lanes=lanes), "x86-64", tmp_path)


def test_elsewhere_the_coverage_says_that_batches_were_not_checked(tmp_path):
    entry = coverage(
        examined(open_target(plant_batches(tmp_path), "cortex-m4", tmp_path), batches)
    )["batch"]
    assert (entry.ran, entry.reason) == (0, "batch functions are checked on the host only")
