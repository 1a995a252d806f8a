"""The readers of vector files. Sample values are made up: the readers compute nothing."""

import contextlib
import hashlib
import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Inputs, Operation, Sizes
from lwcbench.inputs.vectors.files import Taker, format_kat, read_vector_file

AEAD = Sizes(key=4, nonce=2, expansion=4)
HASH = Sizes(digest=4)
KEY, NONCE, TAG = bytes.fromhex("a0a1a2a3"), bytes.fromhex("b0b1"), bytes.fromhex("f0f1f2f3")

AEAD_RECORDS = [
    (Inputs(b"\xc0" * m, b"\xd0" * a, KEY, NONCE), b"\xe0" * m + TAG)
    for m in range(3)
    for a in range(2)
]
HASH_RECORDS = [(Inputs(b"\xc0" * m), TAG) for m in range(3)]
NIST_AEAD = format_kat(AEAD_RECORDS, Operation.AEAD).decode()
NIST_HASH = format_kat(HASH_RECORDS, Operation.HASH).decode()

CAVP_AEAD = """\
[Keylen = 32]
[IVlen = 16]
[PTlen = 8]
[AADlen = 0]
[Taglen = 16]

Count = 0
Key = a0a1a2a3
IV = b0b1
CT = e0
AAD =
Tag = f0f1
PT = c0

[Taglen = 32]

Count = 0
Key = a0a1a2a3
IV = b0b1
CT = e1
AAD =
Tag = f0f1f2f3
FAIL

Count = 1
Key = a0a1a2a3
IV = b0b1
CT = e0
AAD =
Tag = f0f1f2f3
PT = c0
"""
CAVP_SHARED_FIELDS = """\
Alen = 0
Plen = 1

[Nlen = 2, Tlen = 4]

Key = a0a1a2a3

Count = 0
Nonce = b0b1
Adata = 00
CT = e1f0f1f2f3
Result = Fail

Count = 1
Nonce = b0b1
Adata = 00
CT = e0f0f1f2f3
Result = Pass
Payload = c0
"""
CAVP_HASH = """\
[L = 4]

Len = 0
Msg = 00
MD = f0f1f2f3

Len = 5
Msg = c0
MD = f0f1f2f3

Len = 8
Msg = c0
MD = f0f1f2f3
"""
CAVP_XOF = "[Input Length = 8]\n" + "".join(
    f"\nCOUNT = {n}\nOutputlen = {8 * n}\nMsg = c0\nOutput = {(TAG * 2)[:n].hex()}\n"
    for n in (2, 4, 6)
)


def vector_set(*groups):
    return json.dumps({"testGroups": groups}, indent=1) + "\n"


def acvp_test(number, **changes):
    values = {"key": KEY.hex(), "nonce": NONCE.hex(), "ad": "", "pt": "c0", "ct": "e0"}
    return {"tcId": number, **values, "tag": TAG.hex(), "payloadLen": 8, **changes}


def wycheproof_test(number, result, **changes):
    values = {"key": KEY.hex(), "iv": NONCE.hex(), "aad": "", "msg": "c0", "ct": "e0"}
    return {"tcId": number, **values, "tag": TAG.hex(), "result": result, **changes}


ACVP_AEAD = vector_set(
    {"tgId": 1, "supportsNonceMasking": True, "tests": [acvp_test(1, secondKey="11")]},
    {
        "tgId": 2,
        "tests": [
            acvp_test(2, payloadLen=5),
            acvp_test(3, tag="f0f1", tagLen=16),
            acvp_test(4, ct="e1", testPassed=False),
            acvp_test(5),
        ],
    },
)
ACVP_XOF = vector_set(
    {
        "tgId": 1,
        "tests": [
            {"tcId": n, "msg": "c0", "len": 8, "md": (TAG * 2)[:n].hex(), "outLen": 8 * n}
            for n in (2, 4, 6)
        ],
    },
    {"tgId": 2, "testType": "MCT", "tests": [{"tcId": 7, "msg": "c0", "resultsArray": []}]},
)
WYCHEPROOF = vector_set(
    {
        "type": "AeadTest",
        "tagSize": 32,
        "tests": [
            wycheproof_test(1, "acceptable"),
            wycheproof_test(2, "invalid", iv=""),
            wycheproof_test(3, "invalid", ct="e1"),
            wycheproof_test(4, "valid"),
        ],
    }
)

TEXTS = {
    "nist-aead": NIST_AEAD,
    "nist-hash": NIST_HASH,
    "cavp-aead": CAVP_AEAD,
    "cavp-shared-fields": CAVP_SHARED_FIELDS,
    "cavp-hash": CAVP_HASH,
    "cavp-xof": CAVP_XOF,
}
SAMPLES = {**TEXTS, "acvp-aead": ACVP_AEAD, "acvp-xof": ACVP_XOF, "wycheproof": WYCHEPROOF}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "misleading.rsp"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_vector_file(path)

    return read


def cases(file, sizes=None, extendable=False):
    sizes = sizes or (HASH if file.operation is Operation.HASH else AEAD)
    return [(v.inputs, v.output, v.valid) for v in file.applicable(Taker(sizes, extendable))]


def test_kat_is_written_as_genkat_writes_it():
    assert format_kat([(Inputs(b"", b"\xab", b"\1", b"\2", b"\3"), b"\xcd")], Operation.AEAD) == (
        b"Count = 1\nKey = 01\nNonce = 02\nNSEC = 03\nPT = \nAD = AB\nCT = CD\n\n"
    )
    assert NIST_HASH.startswith("Count = 1\nMsg = \nMD = F0F1F2F3\n\nCount = 2\n")


def test_file_facts(read):
    file = read(NIST_AEAD)
    assert (file.operation, file.total) == (Operation.AEAD, 6)
    assert file.digest == hashlib.sha256(NIST_AEAD.encode()).hexdigest()
    assert file.applicable(Taker(AEAD))[1].label == "Count = 2 (line 8)"


@given(st.lists(st.tuples(st.binary(max_size=9), st.binary(max_size=9)), min_size=1), st.binary())
def test_what_is_written_is_read_back(read, texts, nsec):
    records = [(Inputs(m, ad, KEY, NONCE, nsec), m + TAG) for m, ad in texts]
    file = read(format_kat(records, Operation.AEAD))
    assert cases(file, Sizes(4, 2, len(nsec), 4)) == [(*record, True) for record in records]


@pytest.mark.parametrize(
    ("name", "total"),
    [("cavp-aead", 3), ("cavp-shared-fields", 2), ("acvp-aead", 5), ("wycheproof", 4)],
)
def test_forgeries_are_marked_and_the_inexpressible_left_out(read, name, total):
    file = read(SAMPLES[name])
    assert file.total == total
    assert cases(file) == [
        (Inputs(b"", b"", KEY, NONCE), b"\xe1" + TAG, False),
        (Inputs(b"\xc0", b"", KEY, NONCE), b"\xe0" + TAG, True),
    ]


def test_acvp_in_its_protocol_wrapper_with_the_tag_inside_ct(read):
    test = {"tcId": 1, "key": KEY.hex(), "iv": "b0b1", "aad": "", "pt": "c0", "ct": "e0f0f1f2f3"}
    group = {"tgId": 1, "payloadLen": 8, "tests": [test]}
    file = read(json.dumps([{"acvVersion": "1.0"}, {"testGroups": [group]}]))
    assert cases(file) == [(Inputs(b"\xc0", b"", KEY, NONCE), b"\xe0" + TAG, True)]


def test_cavp_hash_has_an_empty_message_and_no_bit_lengths(read):
    assert cases(read(CAVP_HASH)) == [(Inputs(b""), TAG, True), (Inputs(b"\xc0"), TAG, True)]


@pytest.mark.parametrize("text", [CAVP_XOF, ACVP_XOF], ids=["cavp", "acvp"])
def test_longer_outputs_apply_to_an_xof_only(read, text):
    assert cases(read(text)) == [(Inputs(b"\xc0"), TAG, True)]
    assert cases(read(text), extendable=True) == [(Inputs(b"\xc0"), TAG, True)] * 2


def test_nist_outputs_of_another_length_stay_so_that_they_fail(read):
    assert len(cases(read(NIST_AEAD), Sizes(4, 2, expansion=8))) == 6
    assert cases(read(NIST_HASH), Sizes(digest=2), extendable=True)[0][1] == TAG


@pytest.mark.parametrize("sizes", [Sizes(5, 2, 0, 4), Sizes(4, 3, 0, 4), HASH])
def test_other_sizes_are_not_applicable(read, sizes):
    assert cases(read(NIST_AEAD), sizes) == []


def test_secret_message_number(read):
    assert cases(read(NIST_AEAD), Sizes(4, 2, 3, 4))[0][0].nsec == bytes(3)
    assert cases(read(NIST_AEAD.replace("PT =", "NSEC = 01\nPT =")), Sizes(4, 2, 3, 4)) == []


def test_a_padding_cipher_is_not_taken_for_a_cut(read):
    padded = [(Inputs(bytes(n), b"", KEY, NONCE), bytes(8)) for n in range(4)]
    text = format_kat(padded, Operation.AEAD).strip()
    assert read(text).total == 4
    with pytest.raises(UserError, match="line 27: the last CT has 7 bytes where 8"):
        read(text[:-2])


@pytest.mark.parametrize(
    ("text", "operation"),
    [
        ("Count = 1\nKey = 00\nMsg = \nTag = 00\n", Operation.AUTH),
        ("Count = 1\nMsg = \nZ = \nMD = 00\n", Operation.CXOF),
        ("[ENCRYPT]\nCOUNT = 0\nKEY = 00\nPLAINTEXT = 00\nCIPHERTEXT = 00\n", None),
        ("[L = 4]\nSeed = f0f1f2f3\n\nCOUNT = 0\nMD = f0f1f2f3\n", Operation.HASH),
        (
            vector_set(
                {"tgId": 1, "tests": [{"tcId": 1, "msg": "", "functionName": "", "md": "00"}]}
            ),
            None,
        ),
        (vector_set({"tests": [{"tcId": 1, "msg": "", "tag": "00", "result": "valid"}]}), None),
    ],
)
def test_other_kinds_are_counted_but_not_applicable(read, text, operation):
    file = read(text)
    assert (file.operation, file.total) == (operation, 1)
    assert not file.suits(Operation.AEAD)
    assert not file.suits(Operation.HASH) or cases(file, HASH) == []


RESPELLINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "utf-16-le title": lambda text: f"Данные\r\n{text}".encode("utf-16-le"),
    "utf-16-be title": lambda text: f"测试向量\n{text}".encode("utf-16-be"),
    "upper": lambda text: re.sub("TRUE|FALSE", lambda word: word[0].lower(), text.upper()),
    "lower": str.lower,
    "tight": lambda text: text.replace(" = ", "=").replace("\n\n", "\n").strip(),
    "loose": lambda text: text.replace(" = ", "\t=\u00a0 ").replace("\n", " \n\n  "),
    "title": lambda text: f"Caf\xe9 v1 (rounds = 12)\n=====\n{text}".encode("latin-1"),
}


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_spelling_does_not_matter(read, respell):
    for text in SAMPLES.values():
        assert cases(read(respell(text))) == cases(read(text)) != []


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_comments_and_grouped_digits(read, text):
    assert cases(read(text.replace("\n", " # why\n// Key = 00\n"))) == cases(read(text))
    assert cases(read(re.sub("(?i)= (a0|f0)", r"= 0x\1 ", text))) == cases(read(text))


@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
def test_every_cut_inside_the_last_record_is_refused(read, text):
    text = text.rstrip()
    last_record = text.rfind("\n\n") + 2 if "\n\n" in text else 0
    for end in range(last_record + 1, len(text)):
        with pytest.raises(UserError, match=r"misleading\.rsp, line \d+: "):
            read(text[:end])


@pytest.mark.parametrize(
    ("text", "old", "new", "problem"),
    [
        (NIST_AEAD, "AD = D0", "AD = DO", "AD holds 'o'"),
        (NIST_AEAD, "AD = D0", "AD = D", "odd number"),
        (NIST_AEAD, "AD = D0", "AD D0", "expected `Name = value`"),
        (NIST_AEAD, "AD = D0", "AX = D0", "AX is not among"),
        (NIST_AEAD, "Count = 2", "Count = two", "should be a number"),
        (CAVP_AEAD, "CT = e1", "CT = e1e1", "16 bits, but the file declares 8"),
        (CAVP_SHARED_FIELDS, "Result = Fail", "Result = F", "Pass or Fail"),
        (CAVP_HASH, "MD = f0f1f2f3", "MD = f0f1", "under .L = 4"),
        (ACVP_AEAD, '"ct": "e1"', '"ct": "g1"', "holds 'g'"),
        (ACVP_AEAD, '"ct": "e1"', '"ct": "e1e1"', "declares 8"),
        (ACVP_AEAD, '"ct": "e1"', '"ct": 1', "needs a hex string"),
        (ACVP_AEAD, '"ct": "e1"', '"ct" "e1"', "cut off or garbled"),
        (ACVP_AEAD, "false", '"perhaps"', "one of true, false"),
        (WYCHEPROOF, '"valid"', '"vlid"', "one of valid"),
    ],
    ids=lambda value: value[:20],
)
def test_damage_is_reported_at_its_line(read, text, old, new, problem):
    line = text.count("\n", 0, text.index(old)) + 1
    with pytest.raises(UserError, match=f"misleading.rsp, line {line}: .*{problem}"):
        read(text.replace(old, new, 1))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "without a test vector"),
        ("<html>404</html>", "without a test vector"),
        (CAVP_AEAD + "[Keylen = 32]\n", "no records"),
        ('{"name": 1}', "testGroups"),
        ('{"testGroups": []}', "no test"),
        ('{"a":' * 100_000, "nested too deeply"),
        (vector_set({"tests": [{"tcId": 1, "msg": "00", "len": 8}]}), "internalProjection"),
        (vector_set({"tests": [{"tcId": 1, "md": "00"}]}), "internalProjection"),
    ],
    ids=lambda value: value[:20],
)
def test_files_without_vectors(read, text, problem):
    with pytest.raises(UserError, match=problem):
        read(text)


@pytest.mark.parametrize("text", SAMPLES.values(), ids=SAMPLES)
@given(start=st.integers(0, 999), length=st.integers(0, 40), new=st.text('[]{}":=,\n0aZ \0'))
def test_no_damage_escapes_as_another_error(read, text, start, length, new):
    start %= len(text)
    with contextlib.suppress(UserError):
        file = read(text[:start] + new + text[start + length :])
        assert len(cases(file)) <= file.total


def test_unreadable_and_oversized_files(tmp_path):
    with pytest.raises(UserError, match="cannot read"):
        read_vector_file(tmp_path)
    (huge := tmp_path / "huge.txt").touch()
    os.truncate(huge, (256 << 20) + 1)
    with pytest.raises(UserError, match="at most 256 MiB"):
        read_vector_file(huge)


@pytest.mark.parametrize(
    ("name", "sizes", "total", "applicable", "forgeries"),
    [
        ("cavp/gcmDecrypt128.rsp", Sizes(16, 12, 0, 16), 7875, 375, 196),
        ("cavp/SHA256ShortMsg.rsp", Sizes(digest=32), 65, 65, 0),
        ("acvp/Ascon-Hash256-SP800-232.json", Sizes(digest=32), 60, 60, 0),
        ("acvp/Ascon-CXOF128-SP800-232.json", Sizes(digest=32), 60, 0, 0),
    ],
)
def test_published_files(shared, name, sizes, total, applicable, forgeries):
    file = read_vector_file(shared / "vectors" / name)
    vectors = file.applicable(Taker(sizes))
    assert (file.total, len(vectors)) == (total, applicable)
    assert sum(not vector.valid for vector in vectors) == forgeries


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("ascon128v12/LWC_AEAD_KAT_128_128.txt", Sizes(16, 16, 0, 16)),
        ("icepole128v1/LWC_AEAD_KAT_128_128.txt", Sizes(16, 16, 16, 32)),
        ("sha256/LWC_HASH_KAT_256.txt", Sizes(digest=32)),
    ],
)
def test_published_kats_are_written_back_byte_for_byte(shared, name, sizes):
    file = read_vector_file(shared / "vectors" / "kat" / name)
    records = [(vector.inputs, vector.output) for vector in file.applicable(Taker(sizes))]
    assert format_kat(records, file.operation) == file.path.read_bytes()
