"""The headers, macros and subroutines that submissions expect SUPERCOP to supply.

SUPERCOP renames the entry points so that many implementations fit in one library. Here each has a
program to itself, so the namespace is just the operation, and the standard names stay.
"""

import functools
import re
from pathlib import Path

from lwcbench.base.vocabulary import Operation, Sources
from lwcbench.base.workspace import BUNDLED_IMPLEMENTATIONS, NATIVE
from lwcbench.operations import APIS
from lwcbench.operations.api import IN, LENGTH, OUT
from lwcbench.operations.xof import SIGNED_LENGTH
from lwcbench.system.cache import content_key, tool_cache

_FOLDER = NATIVE / "supercop"
_EXTENSIONS = tuple(
    BUNDLED_IMPLEMENTATIONS / "common" / name / f"crypto_{name}.h"
    for name in ("batch", "incremental")
)

_CORES = (
    "aes128encrypt",
    "aes128decrypt",
    "aes256encrypt",
    "keccakf160032bits",
    "keccakf160064bits",
)
_SUBROUTINES = {
    **{f"crypto_verify_{count}": ("int", IN, IN) for count in (8, 16, 32)},
    **{f"crypto_core_{name}": ("int", OUT, IN, IN, IN) for name in _CORES},
    **{f"crypto_hashblocks_{n}": ("int", OUT, IN, LENGTH) for n in ("md5", "sha256", "sha512")},
    **{f"crypto_xof_shake{n}": ("int", OUT, "long long", IN, "long long") for n in (128, 256)},
    "crypto_declassify": ("void", "const void *", LENGTH),
    "randombytes": ("void", OUT, LENGTH),
}

_INTEGER_HEADER = """\
#include <inttypes.h>
#define {name} {type}
static inline {type} {name}_bottombit_01({type} x) {{ return x & 1; }}
static inline {type} {name}_bitmod_01({type} x, {type} j) {{ return (x >> (j & {top})) & 1; }}
static inline {type} {name}_shlmod({type} x, {type} j) {{ return (uint{bits}_t)x << (j & {top}); }}
static inline {type} {name}_bitmod_mask({type} x, {type} j) {{
    const volatile {type} bit = {name}_bitmod_01(x, j); /* or the compiler might branch on it */
    return -bit;
}}
static inline {type} {name}_equal_mask({type} x, {type} y) {{
    const uint{bits}_t difference = x ^ y;
    return ~{name}_bitmod_mask(difference | -difference, {top});
}}
static inline {type} {name}_load(const unsigned char *bytes) {{
    uint{bits}_t x = 0;
    unsigned i;
    for (i = 0; i < sizeof x; i++)
        x |= (uint{bits}_t)bytes[i] << 8 * i;
    return x;
}}
static inline void {name}_store(unsigned char *bytes, {type} x) {{
    unsigned i;
    for (i = 0; i < sizeof x; i++)
        bytes[i] = (unsigned char)(x >> 8 * i);
}}
static inline void {name}_store_bigendian(unsigned char *bytes, {type} x) {{
    unsigned i;
    for (i = 0; i < sizeof x; i++)
        bytes[i] = (unsigned char)(x >> ({top} - 7 - 8 * i));
}}
"""


def macros(operation: Operation) -> list[str]:
    """For the command line of every source, assembly included."""
    defined = ["-DSUPERCOP=1", "-DCRYPTO_ALIGN(n)=__attribute__((aligned(n)))"]
    for lead in ("", "_"):
        defined.append(f"-D{lead}CRYPTO_NAMESPACETOP={lead}{operation}")
        for macro in ("CRYPTO_NAMESPACE", "CRYPTO_SHARED_NAMESPACE"):
            defined.append(f"-D{lead}{macro}(x)={lead}{operation}_##x")
    return defined


def operation_headers(
    operation: Operation, primitive: str, api: bytes, *, is_unsigned: bool = False
) -> dict[str, bytes]:
    """`crypto_aead.h` or its like, and its twins that are named for the primitive.

    SUPERCOP's XOF has signed lengths, and ascon-c's unsigned ones.
    """
    word = re.sub(r"\W", "_", primitive, flags=re.ASCII)
    own = f"{operation}_{word}"
    lines = [
        # The sizes are there, but not under api.h's names, which some sources define differently.
        re.sub(r"(?<=[\s(])CRYPTO_", "LWC_API_", api.decode("latin-1").removeprefix("ï»¿")),
        '#include "lwc_entry_points.h"',
        f'#define {operation}_PRIMITIVE "{word}"',
        f'#define {operation}_IMPLEMENTATION "{operation}/{word}"',
        '#ifndef LWC_API_VERSION\n#define LWC_API_VERSION "-"\n#endif',
    ]
    for size in (*APIS[operation].macros, "VERSION"):
        lines += [f"#define {prefix}_{size} LWC_API_{size}" for prefix in (operation, own)]
    prototypes = {
        name: tuple(LENGTH if is_unsigned and each == SIGNED_LENGTH else each for each in types)
        for name, types in _prototypes(operation).items()
    }
    for name in prototypes:
        lines.append(f"#define {name.replace(operation, own)} {name}")
    redirect = f'#include "lwc_supercop_{operation}.h"\n'
    headers = {
        # A folder that has two operations is compiled whole for each.
        **{f"{other}.h": _declarations(_prototypes(other)) for other in APIS},
        f"lwc_supercop_{operation}.h": _guarded(operation, "\n".join(lines)),
        "lwc_entry_points.h": _guarded("entry_points", _declarations(prototypes)),
        "lwc_api.h": '#include "api.h"\n',
        **{f"{name}.h": redirect for name in (operation, own, f"{own}_publicinputs")},
    }
    return {name: text.encode("latin-1") for name, text in headers.items()}


def plain_header(operation: Operation) -> str:
    """Prototypes only, for a folder that is built without any harness."""
    return _guarded(operation, _declarations(_prototypes(operation)))


def extension_headers(sources: Sources) -> dict[str, bytes]:
    """Those of the batch and the incremental functions, if the sources name them."""
    return {
        path.name: path.read_bytes()
        for path in _EXTENSIONS
        if any(path.name.encode() in content for content in sources.files.values())
    }


def _prototypes(operation: Operation) -> dict[str, tuple[str, ...]]:
    return {each.symbol: ("int", *each.types) for each in APIS[operation].entry_points}


def support_folder() -> Path:
    """The headers that are the same for every implementation."""

    def write(folder: Path) -> None:
        for name, text in _support_headers().items():
            (folder / name).write_text(text)

    return tool_cache().folder("headers", support_digest(), write)


@functools.cache
def support_digest() -> str:
    return content_key(_support_headers())


def subroutines_named(sources: Sources) -> list[Path]:
    """Each file's name is the start of the names that it defines."""
    return [
        source
        for source in sorted(_FOLDER.glob("*.c"))
        if (sources.is_masked and source.stem == "randombytes")
        or any(
            name.encode() in content
            for name in _SUBROUTINES
            if name.startswith(source.stem)
            for content in sources.files.values()
        )
    ]


def _support_headers() -> dict[str, str]:
    bodies = {name: _declarations({name: types}) for name, types in _SUBROUTINES.items()}
    for bits in (8, 16, 32, 64):
        for kind in (f"int{bits}", f"uint{bits}"):
            name = f"crypto_{kind}"
            bodies[name] = _INTEGER_HEADER.format(
                name=name, type=f"{kind}_t", bits=bits, top=bits - 1
            )
    written = {path.name: path.read_text() for path in (*sorted(_FOLDER.glob("*.h")), *_EXTENSIONS)}
    return written | {f"{name}.h": _guarded(name, body) for name, body in bodies.items()}


def _declarations(functions: dict[str, tuple[str, ...]]) -> str:
    return "".join(
        f'#ifdef __cplusplus\nextern "C"\n#endif\n{result} {name}({", ".join(parameters)});\n'
        for name, (result, *parameters) in functions.items()
    )


def _guarded(name: str, body: str) -> str:
    return f"#ifndef LWC_{name}_H\n#define LWC_{name}_H\n{body}\n#endif\n"
