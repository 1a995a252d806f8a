"""Finds secret-dependent branches and addresses with Valgrind's memcheck.

Secrets are marked undefined, so memcheck reports every branch and address that follows from them.
That includes the branch on accepting or rejecting, which is no leak. It is told apart by marking
one byte of the tag at a time: a branch on the outcome alone is reached by every byte, and as often
as by the key, whereas a comparison that stops early takes each byte to a branch of its own.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lwcbench.operations.calls import Inquiry, Option, Reply, Request
from lwcbench.targets.observers.leaks import Leak, LeakSearch, SecretCalls

LOG_NAME = "memcheck.log"
COMMAND = (
    "valgrind",
    "--tool=memcheck",
    f"--log-file={LOG_NAME}",
    "--verbose",  # without it, asking for all errors gives only their number
    "--error-limit=no",
    "--leak-check=no",
    "--vgdb=no",
    "--num-callers=6",
    "--run-libc-freeres=no",
    "--run-cxx-freeres=no",
)

_UNKNOWN_FEATURES = ("avx512", "vaes", "vpclmulqdq", "gfni", "sha_ni")  # how their names begin

_REPORT = re.compile(r"lwcbench: call ended\n(.*?)lwcbench: report ended", re.DOTALL)
_ERROR = re.compile(
    r"== (\d+) errors in context \d+ of \d+:\n(?:==\d+== Thread.*\n)?"
    r"==\d+== (Conditional jump|Use of uninit).*\n((?:==\d+== +(?:at|by) .*\n)+)"
)
# The driver leaks on purpose here. A report in which that cannot be found is not believed.
_SENTINEL = "lwc_port_report_secret_uses"
_BUILD_ID = re.compile(rb"\x14\0\0\0\x03\0\0\0GNU\0(.{20})", re.DOTALL)
_BLOCKS_RUN = re.compile(r"scheduler: ([\d,]+) event checks")
_INSTRUCTIONS_IN_A_BLOCK = 16  # as a rule; Valgrind counts only the blocks
_CALLERS = ("lwc_guarded_call", "call_guarded", "call_through")
_FRAME = re.compile(r"(?:at|by) (0x[0-9A-F]+): (.*)")


class _Site(NamedTuple):
    what: str
    frames: tuple[tuple[str, str], ...]  # address and description, innermost first

    @property
    def place(self) -> str:
        """The innermost function; for a library's, also the submission's line that called it."""
        descriptions = [description for _, description in self.frames]
        own = next((text for text in descriptions if not _is_library(text)), descriptions[0])
        if own == descriptions[0]:
            return own
        return f"{descriptions[0].partition(' (')[0]}, called from {own}"


# Makes calls under memcheck, and gives the last reply and the log. None if Valgrind cannot.
Run = Callable[[Sequence[Request]], tuple[Reply, str] | None]


class _EndedError(Exception):
    def __init__(self, search: LeakSearch | None) -> None:
        self.search = search


def search(shapes: Sequence[SecretCalls], run: Run) -> LeakSearch | None:
    """The typical shapes come first. None if Valgrind cannot run the code."""
    typical = sum(shape.is_typical for shape in shapes)
    # Table-based code is very slow under memcheck, and one call is enough to show it up.
    edges = sorted({0, 1, typical, len(shapes)})
    searcher = _Searcher(run)
    try:
        for start, end in itertools.pairwise(edges):
            part = shapes[start:end]
            if leaks := searcher.examine(part) if start < typical else searcher.screen(part):
                return LeakSearch(end, tuple(leaks))
            searcher.searched = end
    except _EndedError as error:
        return error.search
    return LeakSearch(len(shapes))


class _Searcher:
    """A report lists every site so far, which is slow for table-based code. So each trial is
    several calls, with one report at its end."""

    def __init__(self, run: Run) -> None:
        self.searched = 0
        self._run = run
        self._harmless: set[_Site] = set()

    def screen(self, shapes: Sequence[SecretCalls]) -> list[Leak]:
        """With the fewest calls. Only a shape that reaches a new site is examined."""
        trials = [list(map(_secret, _fewest(shape))) for shape in shapes]
        for shape, sites in zip(shapes, self._sites_of(trials), strict=True):
            if not self._harmless.issuperset(sites) and (leaks := self.examine([shape])):
                return leaks
        return []

    def examine(self, shapes: Sequence[SecretCalls]) -> list[Leak]:
        forward = [shape.forward[0] for shape in shapes]
        pairs = [(shape.accepted[0], shape.refused) for shape in shapes if shape.refused]
        valid = [each for each, _ in pairs]
        trials = [[*forward, *valid], *([_secret(each)] for each in forward)]
        if pairs:
            trials += [
                [_secret(each) for each in valid],
                [_secret(_with_key(refused[-1], each)) for each, refused in pairs],
                [_one_byte(each, refused[0]) for each, refused in pairs],
                [_one_byte(each, refused[-1]) for each, refused in pairs],
                [_one_byte(refused[0], each) for each, refused in pairs],
            ]
        unmarked, *rest = self._sites_of(trials)
        found = [(site, call) for call, trial in zip(forward, rest, strict=False) for site in trial]
        if pairs:
            secret, *tag_trials, after_refusal = rest[len(forward) :]
            found += [
                (site, valid[0])
                for site in secret
                if not _follows_outcome(site, secret, tag_trials)
            ]
            # What only a refusal reaches follows from the outcome if the wrong byte reaches it.
            forged = (site for site in tag_trials[0] if site not in secret + after_refusal)
            found += [(site, pairs[0][1][0]) for site in forged]
        leaks: dict[tuple[str, str], Leak] = {}
        for site, request in found:
            # What is reported with nothing marked comes from uninitialised memory.
            if site not in unmarked:
                leaks.setdefault((site.what, site.place), Leak(site.what, site.place, request))
        self._harmless.update(*rest)
        return list(leaks.values())

    def _sites_of(self, trials: Sequence[Sequence[Request]]) -> list[Counter[_Site]]:
        # No stack is filled, which would itself be reported.
        requests = [
            request._replace(
                stack_window=0,
                inquiry=Inquiry.SECRET_USES if number == len(trial) else Inquiry.NOTHING,
            )
            for trial in trials
            for number, request in enumerate(trial, 1)
        ]
        if (seen := self._run(requests)) is None:
            raise _EndedError(None)
        if fault := seen[0].fault:
            raise _EndedError(LeakSearch.ended_by(fault, "under Valgrind", self.searched))
        counts = _counts_by_trial(seen[1])
        if len(counts) != len(trials):
            raise _EndedError(LeakSearch(self.searched, obstacle="Valgrind gave no report"))
        return counts


def counted(request: Request) -> Request:
    return request._replace(inquiry=Inquiry.WORK, stack_window=0)


def work_in(log: str) -> list[float] | None:
    """Of each `counted` call, in instructions."""
    totals = [int(number.replace(",", "")) for number in _BLOCKS_RUN.findall(log)]
    pairs = zip(totals[::2], totals[1::2], strict=False)
    return [_INSTRUCTIONS_IN_A_BLOCK * (after - before) for before, after in pairs] or None


@functools.cache
def libc_debug_files() -> list[Path]:
    """Valgrind spends most of its start-up on these, and no finding needs them."""
    mapped = re.search(r"/\S*/libc\.so\.6", Path("/proc/self/maps").read_text())
    note = _BUILD_ID.search(Path(mapped[0]).read_bytes()[:4096]) if mapped else None
    name = note[1].hex() if note else "none"
    return list(Path("/usr/lib/debug/.build-id", name[:2]).glob(f"{name[2:]}.debug"))


def cannot_run(cpu_features: Sequence[str]) -> list[str]:
    return [name for name in cpu_features if name.startswith(_UNKNOWN_FEATURES)]


def met_unknown_instruction(log: str) -> bool:
    return "Unrecognised instruction" in log or "unhandled instruction" in log


def _secret(request: Request) -> Request:
    return request._replace(options=Option.MARK_SECRETS)


def _fewest(shape: SecretCalls) -> list[Request]:
    """A refusal differs from an accepted call only in what becomes of the message."""
    (forward, *_), refused = shape.forward, shape.refused[:1]
    return [forward, *shape.accepted[:1], *(refused if len(forward.data) > len(forward.ad) else ())]


def _with_key(request: Request, model: Request) -> Request:
    return request._replace(key=model.key)


def _one_byte(valid: Request, forged: Request) -> Request:
    """The first call, with only the byte marked in which the second differs."""
    position = next(at for at, byte in enumerate(valid.data) if byte != forged.data[at])
    return valid._replace(options=Option.MARK_BYTE, marked_byte=position)


def _follows_outcome(
    site: _Site, valid: Counter[_Site], tag_trials: Sequence[Counter[_Site]]
) -> bool:
    forged, *single_bytes = tag_trials
    count = valid[site]
    # In a loop over a batch, a refusal can move the branch for the next item to another site.
    only_moved = forged.total() == valid.total()
    # In a wide-block cipher every byte reaches everything; there, stopping early shows as this.
    stops_early = 0 < forged[site] < count and not only_moved
    return not stops_early and all(trial[site] == count for trial in single_bytes)


def _counts_by_trial(log: str) -> list[Counter[_Site]]:
    """Memcheck gives running totals."""
    trials, before = [], Counter[_Site]()
    own_frames = functools.cache(lambda stack: _own_frames(_FRAME.findall(stack)))
    for report in _REPORT.findall(log):
        errors = _ERROR.findall(report)
        if not any(_SENTINEL in stack for _, _, stack in errors):
            break
        totals = Counter[_Site]()
        for count, kind, stack in errors:
            if frames := own_frames(stack):
                what = "branch" if kind.startswith("Conditional") else "address"
                totals[_Site(what, frames)] += int(count)
        trials.append(totals - before)
        before = totals
    return trials


def _own_frames(frames: list[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Those above the driver's call of the implementation; none if the driver itself is meant."""
    for depth, (_, description) in enumerate(frames):
        if description.startswith(_CALLERS):
            return tuple(frames[:depth])
    return () if any(text.startswith("lwc_") for _, text in frames) else tuple(frames)


def _is_library(description: str) -> bool:
    return "(in /" in description or "vg_replace" in description or "(heap.c" in description
