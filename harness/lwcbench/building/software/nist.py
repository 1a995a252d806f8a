"""The glue files of NIST's benchmarking framework. Most only name the standard entry points, and
are left out; a few hold the entry points themselves, or name others."""

import re

from lwcbench.base.vocabulary import Operation, Sources
from lwcbench.operations import APIS

GLUE = re.compile(r"lwc_(crypto_aead|crypto_hash)\.c(?:pp)?")

_CONTEXT = re.compile(rb"\b(?:aead|hash)_ctx\s+\w+\s*=\s*\{([^}]*)\}")
_HEADER = """\
#include "lwc_entry_points.h"
typedef struct {{
    const char *variant, *implementation;
    int {sizes};
{functions}}} {kind}_ctx;
"""


def glue_file(sources: Sources, operation: Operation) -> str | None:
    matches = (GLUE.fullmatch(name) for name in sources.files)
    return next((match[0] for match in matches if match and match[1] == operation), None)


def glue_headers(operation: Operation) -> list[tuple[str, bytes]]:
    """What the glue includes, by name and content, if the framework has this operation."""
    if not APIS[operation].glue_sizes:
        return []
    functions = "".join(
        f"    int (*{each.symbol}_pointer)({', '.join(each.types)});\n"
        for each in APIS[operation].entry_points
    )
    sizes = ", ".join(APIS[operation].glue_sizes)
    text = _HEADER.format(sizes=sizes, functions=functions, kind=operation.removeprefix("crypto_"))
    return [(f"lwc_{operation}.h", text.encode())]


def renaming_flags(glue: bytes, operation: Operation) -> tuple[str, ...]:
    """Gives the functions at the end of the glue's structure their standard names."""
    context = _CONTEXT.search(glue)
    fields = re.findall(rb"\w+", context[1]) if context else []
    standard = [each.symbol for each in APIS[operation].entry_points]
    pairs = zip((field.decode() for field in fields[-len(standard) :]), standard, strict=False)
    return tuple(f"-D{own}={name}" for own, name in pairs if own != name)
