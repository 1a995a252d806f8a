"""Reads a core: its description, and the files that this names."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lwcbench.base.errors import BuildError, UnsuitableError, UserError
from lwcbench.base.vocabulary import (
    CORE_OPERATIONS,
    Implementation,
    InputLimits,
    Operation,
    Shares,
    Sizes,
    Sources,
)
from lwcbench.inputs import hdl
from lwcbench.inputs.descriptions import (
    Adapter,
    Builds,
    Description,
    Lwc,
    ParameterSet,
    read_description,
)
from lwcbench.inputs.file_reader import FileReader
from lwcbench.inputs.package_vectors import PackageVectors, package_vectors
from lwcbench.inputs.settings import suggest, validate
from lwcbench.system.cache import content_key

DEFAULT_BUILD = "default"  # the one build of a core that lists none

USUAL_ORDER = ("npub", "nsec", "ad", "data")

Value = bool | int | str

_DEFAULT_SIZES = Sizes(key=16, nonce=16, expansion=16, digest=32)
_SIZE_NAMES = ("key", "nonce", "nsec", "tag", "digest")
_INCLUDE = re.compile(rb'`include\s*"([^"\n\0]+)"')
_MEMORY_FILE = re.compile(rb'\$readmem[bh]\s*\(\s*"([^"\n\0]+)"')


@dataclass(frozen=True)
class Design:
    sources: Sources
    sizes: Sizes
    verilog: tuple[str, ...]  # those of `sources` that are compiled, in order
    vhdl: tuple[str, ...]
    is_vhdl_2008: bool
    top: str
    clock: str
    reset: str
    reset_active_high: bool
    parameters: Mapping[str, Value]
    defines: Mapping[str, Value]
    pdi_bits: int | None  # as declared; None leaves it to the top module's ports
    sdi_bits: int | None
    encrypt_order: tuple[str, ...]  # of "npub", "nsec", "ad", "data" and perhaps "length"
    decrypt_order: tuple[str, ...]
    block_bytes: Mapping[str, int]  # as declared, for "ad", "xt" (message) and "hm" (hash input)
    is_order_declared: bool = True  # if not, it is to be tried
    has_api_ports: bool = True
    adapter: Adapter | None = None
    notes: tuple[str, ...] = ()  # on what was guessed
    rdi_bits: int | None = None

    @property
    def digest(self) -> str:
        """Of the hardware. The builds of one core share their sources, but not this."""
        return content_key(self.sources.digest, self.top, sorted(self.parameters.items()))

    @property
    def has_vhdl_top(self) -> bool:
        return self.top in hdl.units({name: self.sources.files[name] for name in self.vhdl})


def build_names(implementation: Implementation) -> list[str] | None:
    """Those of a core's parameter sets, or None if `load_design` is going to refuse the file."""
    try:
        values = read_description(implementation.folder, implementation.description)
        return list(validate(Builds, values, "").builds) or [DEFAULT_BUILD]
    except UserError:
        return None


def load_design(
    implementation: Implementation, known: Sizes | None = None, build: str | None = None
) -> Design:
    """`known` stands in for sizes that the file does not give; `build` defaults to its first."""
    if implementation.operation not in CORE_OPERATIONS:
        raise UnsuitableError(f"the hardware interfaces have no {implementation.operation}")
    reader, label = FileReader(implementation), implementation.description or "the folder"
    description = _describe(implementation, reader, label)
    rtl, lwc = description.rtl, description.lwc
    _refuse_unsupported(description)
    listed = list(dict.fromkeys(_add(reader, name, label) for name in rtl.sources))
    if not any(hdl.is_verilog(name) or hdl.is_vhdl(name) for name in listed):
        raise BuildError(f"{label} names no .v, .sv or .vhd file")
    for name in rtl.includes:
        _add(reader, name, label)
    _add_mentioned_files(reader)
    top = hdl.find_top(reader.files, rtl.top)
    parameters = rtl.parameters | _chosen(description.builds, build, label).parameters
    limits = InputLimits(description.max_message_bytes, description.max_ad_bytes)
    blocks = lwc.block_bits
    blocks = dict.fromkeys(("ad", "xt", "hm"), blocks) if isinstance(blocks, int) else blocks
    shipped = package_vectors(implementation.folder, _package_of(implementation.folder))
    sizes, notes = _sizes(lwc, implementation.operation, known, shipped)
    sequences, has_api_ports = lwc.aead.input_sequence, hdl.has_api_ports(reader.files, top)
    own_clock = None if has_api_ports else hdl.clock_of(reader.files, top)
    return Design(
        sources=Sources(reader.files, limits=limits, unmasked=tuple(description.unmasked)),
        sizes=replace(sizes, shares=_shares(lwc, reader.files)),
        verilog=tuple(filter(hdl.is_verilog, listed)),
        vhdl=tuple(filter(hdl.is_vhdl, listed)),
        is_vhdl_2008=description.language.vhdl.standard not in (87, 93, 1987, 1993),
        top=top,
        clock=rtl.clock.port or own_clock or "clk",
        reset=rtl.reset.port or "rst",
        reset_active_high=_is_active_high(rtl.reset.active_high, parameters, reader.files, top),
        parameters=parameters,
        defines=rtl.defines,
        pdi_bits=lwc.ports.pdi.bit_width,
        sdi_bits=lwc.ports.sdi.bit_width,
        encrypt_order=_order(sequences.encrypt, shipped.encrypt_order),
        decrypt_order=_order(sequences.decrypt, shipped.decrypt_order),
        block_bytes={name.lower(): bits // 8 for name, bits in blocks.items() if bits >= 8},
        is_order_declared=bool(sequences.encrypt or sequences.decrypt),
        has_api_ports=has_api_ports,
        adapter=description.adapter,
        notes=notes,
        rdi_bits=lwc.ports.rdi.bit_width,
    )


def _package_of(folder: Path) -> Path:
    """The folder that holds src_rtl, in the layout of the LWC development package."""
    return next((each.parent for each in (folder, folder.parent) if each.name == "src_rtl"), folder)


def _describe(implementation: Implementation, reader: FileReader, label: str) -> Description:
    folder, name = implementation.folder, implementation.description
    if name:
        _add(reader, name, None)
    try:
        return validate(Description, read_description(folder, name), label)
    except UserError as error:
        raise BuildError(str(error).replace(f"{folder}/", "")) from error


def _chosen(builds: dict[str, ParameterSet], name: str | None, label: str) -> ParameterSet:
    builds = builds or {DEFAULT_BUILD: ParameterSet()}
    name = name or next(iter(builds))
    if name not in builds:
        raise BuildError(f"{label} has no build {name}; {suggest(name, builds)}")
    return builds[name]


def _refuse_unsupported(description: Description) -> None:
    """Before any source is read, so that nothing else is held against such a core."""
    for name in description.rtl.sources:
        if name.lower().endswith((".bsv", ".scala")):
            raise UnsuitableError(f"{name} needs a generator; list the Verilog made from it")
    if description.dependencies:
        raise UnsuitableError("its dependencies are not fetched; list their files in rtl.sources")


def _shares(lwc: Lwc, files: Mapping[str, bytes]) -> Shares | None:
    """By its description, or else by the constants of the API's package."""
    data = lwc.ports.pdi.num_shares or hdl.constant(files, "PDI_SHARES") or 1
    key = lwc.ports.sdi.num_shares or hdl.constant(files, "SDI_SHARES") or data
    return Shares(key, data, data, data, data) if max(key, data) > 1 else None


def _is_active_high(
    declared: bool | None, parameters: Mapping[str, Value], files: Mapping[str, bytes], top: str
) -> bool:
    if declared is not None:
        return declared
    for name, value in parameters.items():
        if name.upper() in ("ASYNC_RSTN", "G_ASYNC_RSTN"):
            return str(value).lower() in ("false", "0")
    return not hdl.asks_for_low_reset(files, top)


def _add(reader: FileReader, written: str, named_by: str | None) -> str:
    name = posixpath.normpath(written)
    reader.add(name, reader.folder / written)
    if name not in reader.files:
        subject = f"{named_by} names {written}, which" if named_by else name
        raise BuildError(f"{subject} {reader.unreadable[name]}")
    return name


def _add_mentioned_files(reader: FileReader) -> None:
    """Headers, from the design's folder or that of any source, and `$readmem` tables."""
    pending = list(reader.files)
    while pending:
        text = reader.files[pending.pop()]
        folders = sorted({posixpath.dirname(name) for name in reader.files})
        wanted = [os.fsdecode(name) for name in _MEMORY_FILE.findall(text)]
        for header in map(os.fsdecode, _INCLUDE.findall(text)):
            wanted += [posixpath.join(folder, header) for folder in folders]
        for name in map(posixpath.normpath, wanted):
            path = reader.folder / name
            if name not in reader.files and not posixpath.isabs(name) and os.path.isfile(path):  # noqa: PTH113
                reader.add(name, path)
                pending += [name] if name in reader.files else []


def _sizes(
    lwc: Lwc, operation: Operation, known: Sizes | None, shipped: PackageVectors
) -> tuple[Sizes, tuple[str, ...]]:
    """With notes on those that neither its description nor `known` gives."""
    aead, usual = lwc.aead, known or _DEFAULT_SIZES
    wanted = {
        "key": (aead.key_bits, usual.key),
        "nonce": (aead.npub_bits, usual.nonce),
        "nsec": (aead.nsec_bits, usual.nsec),
        "tag": (aead.tag_bits, usual.expansion - usual.nsec),
    }
    if operation is Operation.HASH:
        wanted = {"digest": (lwc.hash.digest_bits, usual.digest)}
    sizes, taken, assumed = {}, [], []
    for name, (bits, otherwise) in wanted.items():
        sizes[name] = bits // 8 if bits else otherwise
        if not bits and not known and shipped.sizes.get(name):
            sizes[name] = shipped.sizes[name]
            taken.append(f"{name} {sizes[name]}")
        elif not bits and not known and otherwise:
            assumed.append(f"{name} {otherwise}")
    notes = [f"sizes in bytes from its package's vectors: {', '.join(taken)}"] * bool(taken)
    notes += [f"sizes in bytes that nothing gives, and that were assumed: {', '.join(assumed)}"] * (
        bool(assumed)
    )
    key, nonce, nsec, tag, digest = (sizes.get(name, 0) for name in _SIZE_NAMES)
    return Sizes(key, nonce, nsec, nsec + tag, digest), tuple(notes)


def _order(declared: list[str] | None, shipped: tuple[str, ...]) -> tuple[str, ...]:
    sequence = declared or list(shipped)
    names = sequence[:-1] if sequence[-1:] == ["tag"] else sequence
    order = tuple("data" if name in ("pt", "ct") else name for name in names)
    if "nsec" not in order and "npub" in order:
        after_nonce = order.index("npub") + 1
        order = (*order[:after_nonce], "nsec", *order[after_nonce:])
    if sorted(name for name in order if name != "length") == sorted(USUAL_ORDER):
        return order
    if declared:
        raise UnsuitableError(
            f"its input sequence is {sequence}; only npub, ad, pt or ct, and optionally nsec and "
            "length, in any order and followed by the tag, are supported"
        )
    return USUAL_ORDER
