"""Tells which of a run's ciphers each of the user's vector files is for.

Files seldom say, and many ciphers have the same sizes, so each cipher is tried on a few records.
A file that no cipher answers goes to all that can take it: it may be that the code is wrong.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import IntEnum
from pathlib import Path

from lwcbench.base.errors import JobError, UserError
from lwcbench.base.vocabulary import Implementation, Operation
from lwcbench.checks import References
from lwcbench.checks.answers.patterns import kat_digest, names_with_digest
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.vectors import catalogue
from lwcbench.inputs.vectors.files import Taker, VectorFile, gather
from lwcbench.operations.calls import Request
from lwcbench.run.hosting import open_on_host
from lwcbench.run.stages.references import known_name, shipped_reference
from lwcbench.system.cache import Cache
from lwcbench.targets.target import Target

_TRIED_RECORDS = 8
_TRIED_FOLDERS = 3
_TELLING_BYTES = 4

_Cipher = tuple[Operation, str]


class _Fit(IntEnum):
    NO_RECORD = 0  # has the cipher's sizes
    ANOTHER_CIPHER = 1  # by our own `ref`, or by the catalogue
    POSSIBLE = 2
    ANSWERED = 3


def given_vectors(
    paths: Sequence[Path],
    implementations: Collection[Implementation],
    platforms: Collection[Platform],
    cache: Cache,
    timeout: float,
) -> tuple[tuple[VectorFile, ...], list[Path]]:
    """The files to use, and those in a named folder that are for no cipher of the run."""
    folders = gather(paths)
    ciphers: dict[_Cipher, list[Implementation]] = defaultdict(list)
    for each in implementations:
        ciphers[each.operation, known_name(each)].append(each)
    for file, folder in folders.items():
        if not folder and file.operation and not any(file.suits(each[0]) for each in ciphers):
            raise UserError(
                f"{file.path} holds {file.operation} vectors, but no such code is selected"
            )
    if not folders or (len(ciphers) == 1 and not any(folders.values())):
        return tuple(folders), []

    fits: dict[VectorFile, dict[_Cipher, _Fit]] = {file: {} for file in folders}
    for cipher, members in ciphers.items():
        if own := [file for file in folders if file.suits(cipher[0])]:
            tried = _try(cipher, members, own, platforms, cache, timeout)
            for file, fit in zip(own, tried, strict=True):
                fits[file][cipher] = fit
    used, unused = [], []
    for file, folder in folders.items():
        best = max(fits[file].values(), default=_Fit.NO_RECORD)
        if folder and best < _Fit.POSSIBLE:
            unused.append(file)
        elif best is _Fit.NO_RECORD:
            used.append(file)
        else:
            own_ciphers = frozenset(each for each, fit in fits[file].items() if fit is best)
            used.append(dataclasses.replace(file, ciphers=own_ciphers))
    for folder in dict.fromkeys(filter(None, folders.values())):
        if all(file in unused for file in folders if folders[file] == folder):
            raise UserError(f"none of the vector files in {folder} is for a selected cipher")
    return tuple(used), [file.path for file in unused]


def _try(
    cipher: _Cipher,
    members: Sequence[Implementation],
    files: Sequence[VectorFile],
    platforms: Collection[Platform],
    cache: Cache,
    timeout: float,
) -> list[_Fit]:
    entries = catalogue.digests_for(*cipher)
    taker = References(cipher[1], entries).taker
    ours = shipped_reference(*cipher)
    theirs = sorted(members, key=lambda each: (each.is_core, each.name != "ref"))
    for implementation in [ours] if ours else theirs[:_TRIED_FOLDERS]:
        try:
            with open_on_host(implementation, platforms, cache) as target:
                return [
                    _by_trial(file, target, taker(target.sizes), timeout, is_trusted=bool(ours))
                    or _by_the_catalogue(file, cipher, taker(target.sizes))
                    for file in files
                ]
        except JobError:
            continue  # its job will say what is wrong
    usual = taker(entries[0].sizes) if entries else None
    return [_by_the_catalogue(file, cipher, usual) for file in files]


def _by_trial(
    file: VectorFile, target: Target, taker: Taker, timeout: float, *, is_trusted: bool
) -> _Fit | None:
    valid = (each for each in file.applicable(taker) if each.valid)
    # An output of a byte or two could be right by chance.
    shortest = sorted(
        (each for each in valid if len(each.output) >= _TELLING_BYTES),
        key=lambda each: each.inputs.size,
    )[:_TRIED_RECORDS]
    if not (tried := [each for each in shortest if each.inputs.size < target.capacity]):
        return None
    replies = target.run([Request.forward(each.inputs, target.api) for each in tried], timeout)
    for vector, reply in zip(tried, replies, strict=False):
        output = reply.written[: reply.length + min(vector.tag_excess, 0)]
        if not reply.fault and output == vector.output:
            return _Fit.ANSWERED
    return _Fit.ANOTHER_CIPHER if is_trusted else None


def _by_the_catalogue(file: VectorFile, cipher: _Cipher, taker: Taker | None) -> _Fit:
    if taker and not file.applicable(taker):
        return _Fit.NO_RECORD
    operation, primitive = cipher
    digest = kat_digest(((each.inputs, each.output) for each in file.vectors), operation)
    owners = names_with_digest([digest])
    if primitive in owners:
        return _Fit.ANSWERED
    # Code under a name of its own may well be meant to compute a cipher of the catalogue.
    return _Fit.ANOTHER_CIPHER if owners and catalogue.digests_for(*cipher) else _Fit.POSSIBLE
