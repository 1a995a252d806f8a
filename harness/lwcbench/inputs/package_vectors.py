"""What the pdi.txt, sdi.txt and do.txt of a core's package tell of its sizes and its segments."""

import re
from pathlib import Path
from typing import NamedTuple

from lwcbench.base.text import decode_text

_PUBLIC_INPUT = "pdi.txt"
_READ_BYTES = 1 << 18
_WORD = re.compile(r"^\s*(INS|HDR)\s*=\s*([0-9a-f])(?:[0-9a-f]{3}([0-9a-f]{4}))?", re.I | re.M)
_INPUTS = {
    "D": "npub",
    "E": "nsec",
    "F": "nsec",
    "1": "ad",
    "4": "data",
    "5": "data",
    "A": "length",
}
_SIZES = {"C": "key", "D": "nonce", "E": "nsec", "8": "tag", "9": "digest"}
_ENCRYPT, _DECRYPT = "2", "3"


class PackageVectors(NamedTuple):
    sizes: dict[str, int] = {}
    encrypt_order: tuple[str, ...] = ()  # of the first such operation
    decrypt_order: tuple[str, ...] = ()


def package_vectors(folder: Path, package: Path) -> PackageVectors:
    """Of the files beside a core in `folder`, else of its variant's in the package's KAT folder."""
    own = [folder, folder / "KAT", package / "KAT" / folder.name, package / "KAT"]
    places = [*own, *sorted((package / "KAT").glob("*"))]
    place = next((each for each in places if (each / _PUBLIC_INPUT).is_file()), None)
    if place is None:
        return PackageVectors()
    return read_vectors(*(_start_of(place / name) for name in (_PUBLIC_INPUT, "sdi.txt", "do.txt")))


def read_vectors(pdi: str, *others: str) -> PackageVectors:
    sizes: dict[str, int] = {}
    for text in (pdi, *others):
        for word, kind, length in _WORD.findall(text):
            if word.upper() == "HDR" and kind.upper() in _SIZES and length:
                sizes.setdefault(_SIZES[kind.upper()], int(length, 16))
    orders: dict[str, list[str]] = {}
    order: list[str] = []
    for word, kind, _ in _WORD.findall(pdi):
        if word.upper() == "INS":
            orders.setdefault(kind, order := [])
        elif (name := _INPUTS.get(kind.upper())) and name not in order:
            order.append(name)
    encrypt, decrypt = (tuple(orders.get(code, ())) for code in (_ENCRYPT, _DECRYPT))
    return PackageVectors(sizes, encrypt or decrypt, decrypt or encrypt)


def _start_of(path: Path) -> str:
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return decode_text(file.read(_READ_BYTES), errors="replace")
