"""AEZ's general interface, aez.h, which reaches the paths that crypto_aead cannot."""

import ctypes
import hashlib
import json
import random
import shutil
import subprocess
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from x86_support import skip_without

IMPLEMENTATIONS = Path(__file__).resolve().parents[2] / "implementations"
FOLDERS = sorted(path.parent for path in IMPLEMENTATIONS.glob("crypto_aead/aez*/*/api.h"))
FOLDERS = [folder for folder in FOLDERS if folder.name != "armv7m"]  # its mode is that of `opt`
# One version of each x86 width is enough here, beside test_x86_code.py and the nightly run.
TESTED_ELSEWHERE = [
    IMPLEMENTATIONS / "crypto_aead" / name
    for name in ("aezv4/aesni", "aezv5/vaes256", "aezv4/vaes512")
]
# Bitsliced code picks its word size by processor, so also try what a microcontroller would get.
BUILDS = [(folder, ()) for folder in FOLDERS if folder not in TESTED_ELSEWHERE] + [
    (folder, ("-DAES_WORD_BITS=32",)) for folder in FOLDERS if folder.name == "opt"
]
FILL = b"\xa5"
GUARD = FILL * 64

# The empty message, each round count of AEZ-tiny, each ragged case of AEZ-core, and both sides of
# an offset doubling (8 pairs) and of a batch (16 pairs). On x86, pipelines of 1 to 4 groups.
LENGTHS = [*range(67), 255, 256, 289, 511, 512, 513, 545, 900, 1100]
# Over 32, a decryption's output no longer holds every pair.
EXPANSIONS = [0, 1, 4, 15, 16, 17, 32, 33, 48, 600]


class CString(ctypes.Structure):
    _fields_ = (("bytes", ctypes.c_char_p), ("length", ctypes.c_size_t))


class CParameters(ctypes.Structure):
    _fields_ = (
        ("key", CString),
        ("nonce", CString),
        ("ad", ctypes.POINTER(CString)),
        ("ad_count", ctypes.c_size_t),
        ("expansion", ctypes.c_size_t),
    )


def c_string(data: bytes) -> CString:
    return CString(data or None, len(data))


@dataclass(frozen=True)
class Parameters:
    key: bytes = b"a key of any length"
    nonce: bytes = b"nonce"
    ad: tuple[bytes, ...] = (b"first", b"second")
    expansion: int = 16

    def for_c(self) -> CParameters:
        ad = (CString * len(self.ad))(*map(c_string, self.ad)) if self.ad else None
        key, nonce = c_string(self.key), c_string(self.nonce)
        return CParameters(key, nonce, ad, len(self.ad), self.expansion)


@dataclass(frozen=True)
class Aez:
    """One compiled folder. Empty buffers are passed as null, and every output has a guard."""

    primitive: str
    library: ctypes.CDLL

    def encrypt(self, message: bytes, parameters: Parameters, *, in_place: bool = False) -> bytes:
        length = len(message) + parameters.expansion
        return self._call("aez_encrypt", message, length, parameters, in_place)[1]

    def decrypt(
        self, ciphertext: bytes, parameters: Parameters, *, in_place: bool = False
    ) -> tuple[int, bytes]:
        length = max(len(ciphertext) - parameters.expansion, 0)
        return self._call("aez_decrypt", ciphertext, length, parameters, in_place)

    def _call(
        self, function: str, data: bytes, length: int, parameters: Parameters, in_place: bool
    ) -> tuple[int, bytes]:
        before = (data if in_place else b"").ljust(length, FILL) + GUARD
        buffer = ctypes.create_string_buffer(before, len(before))
        result = self.library[function](
            buffer if length else None,
            buffer if in_place else data or None,
            ctypes.c_size_t(len(data)),
            ctypes.byref(parameters.for_c()),
        )
        assert buffer.raw[length:] == before[length:], "wrote past the output"
        return result, buffer.raw[:length]


def compile_folder(folder: Path, flags: tuple[str, ...], flat: Path) -> Aez:
    shutil.copytree(folder, flat, dirs_exist_ok=True)
    manifest = tomllib.loads((folder / "implementation.toml").read_text())
    skip_without(*manifest.get("cpu_features", []))
    for name in manifest["common"]:
        shutil.copy(IMPLEMENTATIONS / "common" / name, flat)
    (flat / "crypto_aead.h").touch()
    sources = sorted(path.name for path in flat.glob("*.c"))
    options = ["-std=c99", "-Og", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", *flags]
    subprocess.run(["cc", *options, *sources, "-o", "aez.so"], cwd=flat, check=True)
    return Aez(folder.parent.name, ctypes.CDLL(str(flat / "aez.so")))


@pytest.fixture(
    scope="module",
    params=BUILDS,
    ids=[f"{folder.parent.name}/{folder.name}{''.join(flags)}" for folder, flags in BUILDS],
)
def aez(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Aez:
    folder, flags = request.param
    return compile_folder(folder, flags, tmp_path_factory.mktemp("aez"))


def some_bytes(length: int) -> bytes:
    return random.Random(length).randbytes(length)


def flipped(data: bytes, position: int) -> bytes:
    changed = bytearray(data)
    changed[position] ^= 1 << position % 8
    return bytes(changed)


def test_both_versions_are_found() -> None:
    assert {folder.parent.name for folder in FOLDERS} == {"aezv4", "aezv5"}


def test_reference_vectors(aez: Aez, shared: Path) -> None:
    records = json.loads((shared / "vectors/kat" / aez.primitive / "general.json").read_text())
    assert records
    for record in records:
        key, nonce, message, ciphertext = (
            bytes.fromhex(record[field]) for field in ("key", "nonce", "pt", "ct")
        )
        ad = tuple(map(bytes.fromhex, record["ad"]))
        parameters = Parameters(key, nonce, ad, record["abytes"])
        assert aez.encrypt(message, parameters) == ciphertext, record
        assert aez.decrypt(ciphertext, parameters) == (0, message), record


def test_round_trip_apart_and_in_place(aez: Aez) -> None:
    for expansion in EXPANSIONS:
        parameters = Parameters(expansion=expansion)
        for message in map(some_bytes, LENGTHS):
            case = f"{len(message)} bytes, expansion {expansion}"
            ciphertext = aez.encrypt(message, parameters)
            assert aez.encrypt(message, parameters, in_place=True) == ciphertext, case
            assert aez.decrypt(ciphertext, parameters) == (0, message), case
            assert aez.decrypt(ciphertext, parameters, in_place=True) == (0, message), case


@pytest.fixture(scope="module")
def refs(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Aez]:
    return {
        folder.parent.name: compile_folder(folder, (), tmp_path_factory.mktemp("ref"))
        for folder in FOLDERS
        if folder.name == "ref"
    }


def test_long_expansions_agree_with_ref(aez: Aez, refs: dict[str, Aez]) -> None:
    """Pairs that reach into the zeros take a path of their own, which a round trip cannot judge."""
    for expansion in (33, 48, 300, 600):
        parameters = Parameters(expansion=expansion)
        for message in map(some_bytes, (1, 255, 256, 289, 900)):
            expected = refs[aez.primitive].encrypt(message, parameters)
            assert aez.encrypt(message, parameters) == expected, (len(message), expansion)


def test_changed_ciphertext_is_rejected_and_output_wiped(aez: Aez) -> None:
    for expansion in (8, 16, 17, 48, 100):
        parameters = Parameters(expansion=expansion)
        for length in (0, 1, 15, 16, 33, 100):
            ciphertext = aez.encrypt(some_bytes(length), parameters)
            for position in range(len(ciphertext)):
                outcome = aez.decrypt(flipped(ciphertext, position), parameters)
                assert outcome == (-1, bytes(length)), (expansion, length, position)


def test_a_short_expansion_accepts_only_real_ciphertexts(aez: Aez) -> None:
    """With one byte of expansion, exactly one in 256 of all two-byte ciphertexts is authentic."""
    parameters = Parameters(expansion=1)
    authentic = {aez.encrypt(bytes([byte]), parameters) for byte in range(256)}
    assert len(authentic) == 256
    for ciphertext in (value.to_bytes(2) for value in range(2048)):
        assert (aez.decrypt(ciphertext, parameters)[0] == 0) == (ciphertext in authentic)


def test_other_parameters_are_rejected(aez: Aez) -> None:
    right = Parameters(ad=(b"first", b"second"))
    wrong = [
        replace(right, key=right.key + b"\0"),
        replace(right, nonce=right.nonce + b"\0"),
        replace(right, ad=(b"second", b"first")),
        replace(right, ad=(b"firstsecond",)),
        replace(right, ad=(b"first", b"second", b"")),
        replace(right, ad=()),
        replace(right, expansion=right.expansion - 1),
    ]
    for length in (0, 5, 70):
        ciphertext = aez.encrypt(some_bytes(length), right)
        for parameters in wrong:
            assert aez.decrypt(ciphertext, parameters)[0] == -1, (length, parameters)


def test_ciphertext_shorter_than_the_expansion_is_rejected(aez: Aez) -> None:
    parameters = Parameters(expansion=20)
    ciphertext = aez.encrypt(b"", parameters)
    for length in range(len(ciphertext)):
        assert aez.decrypt(ciphertext[:length], parameters) == (-1, b"")


def test_each_place_in_a_long_ad_list_counts(aez: Aez) -> None:
    """v4 gives string j the multiple 2^(j-3) of L, which outgrows any machine integer."""
    count = 70
    lists = [tuple(b"x" if t == place else b"" for t in range(count)) for place in range(count)]
    assert len({aez.encrypt(b"", Parameters(ad=ad)) for ad in lists}) == count


def test_keys_of_other_lengths_are_hashed_with_blake2b(aez: Aez) -> None:
    for key in map(some_bytes, (0, 1, 16, 47, 49, 127, 128, 129, 256, 257, 1000)):
        extracted = hashlib.blake2b(key, digest_size=48).digest()
        expected = aez.encrypt(b"message", Parameters(key=extracted))
        assert aez.encrypt(b"message", Parameters(key=key)) == expected, len(key)
