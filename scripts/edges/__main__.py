"""Writes vectors/edges/: `python scripts/edges [FOLDER]`, in the project's environment."""

import sys
from pathlib import Path

import aes_gcm
import chacha20_poly1305

from lwcbench.base.vocabulary import Operation
from lwcbench.inputs.vectors.catalogue import EDGES
from lwcbench.inputs.vectors.files import format_kat

folder = Path(sys.argv[1]) if sys.argv[1:] else EDGES
for name, vectors in (
    ("aes128gcmv1", aes_gcm.vectors()),
    ("chacha20poly1305", chacha20_poly1305.vectors()),
):
    (folder / f"{name}.txt").write_bytes(format_kat(vectors, Operation.AEAD))
