"""Vector files: NIST LWC text, CAVP responses, ACVP and Wycheproof JSON."""

from lwcbench.inputs.vectors.files.contents import Misfit, Taker
from lwcbench.inputs.vectors.files.gathering import gather
from lwcbench.inputs.vectors.files.nist import format_kat
from lwcbench.inputs.vectors.files.reader import VectorFile, is_meant_as_vectors, read_vector_file

__all__ = [
    "Misfit",
    "Taker",
    "VectorFile",
    "format_kat",
    "gather",
    "is_meant_as_vectors",
    "read_vector_file",
]
