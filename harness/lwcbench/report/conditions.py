"""How a category's figures were got, in sentences: compiler, flags, method and error."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from lwcbench.report.table import METHODS
from lwcbench.results.rankings.categories import Category
from lwcbench.results.rankings.conventions import stated_error
from lwcbench.results.rankings.merging import SYNTHESIS_TOOLS, Entry
from lwcbench.results.rankings.quantities import Quantity


def site_note(category: Category) -> str:
    site = category.site
    notes = [
        f"Timed on {site.machine}." if site.machine else "",
        "Imported: lwcbench did not check or measure these." if site.imported else "",
        "A code size may leave out subroutines that come from elsewhere."
        * (site.imported and site.platform.startswith("supercop-")),
        f"Figures are for one message in a batch of {category.batch}." * (category.batch > 1),
        "Masked code is ranked among its own kind. Software's cycles include sharing the inputs "
        "and combining the output." * bool(category.masking),
    ]
    return " ".join(filter(None, notes))


def conditions(
    category: Category, entries: Sequence[Entry], quantities: Iterable[Quantity]
) -> list[str]:
    built = synthesis(entries) if category.is_hardware else compilers(entries)
    methods = method_notes((each.method for each in quantities), category.site.platform)
    return list(filter(None, (*built, *libraries(entries), *methods, site_note(category))))


def method_notes(methods: Iterable[str], platform: str) -> Iterator[str]:
    used = [method for method in dict.fromkeys(methods) if method in METHODS]
    for method in [method for method in used if method != "exact"] or used:
        yield f"Method {method}: {METHODS[method]}. {stated_error(method, platform)}".rstrip()


def compilers(entries: Sequence[Entry]) -> Iterator[str]:
    """Of a build's lines, which an implementation may add to, the commonest."""
    lines: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for entry in entries:
        if (verdict := entry.measured_verdict) and verdict.flags:
            compiler, _, flags = verdict.flags.partition(" ")
            lines[entry.build][tools_of(entry).get(compiler, compiler), flags] += 1
    builds: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for build, counts in sorted(lines.items()):
        (((compiler, flags), _),) = counts.most_common(1)
        builds[compiler][build] = flags.split()
    for compiler, own in builds.items():
        yield f"Compiled by {compiler} with {_flags(own, is_one_of_several=len(lines) > 1)}."


def _flags(by_build: dict[str, list[str]], *, is_one_of_several: bool) -> str:
    """What all lines begin with is said once."""
    columns = zip(*(words[:-1] for words in by_build.values()), strict=False)
    shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
    ends = (
        (" ".join(words[len(shared) :]) or "no flags")
        + f" ({build})" * (is_one_of_several and words[len(shared) :] != [f"-{build}"])
        for build, words in by_build.items()
    )
    joint = " and " if len(by_build) > 1 else " "
    return joint.join(filter(None, (" ".join(shared), " or ".join(ends))))


def synthesis(entries: Sequence[Entry]) -> Iterator[str]:
    verdicts = [verdict for entry in entries if (verdict := entry.measured_verdict)]
    tools = {
        f"{name} {version}"
        for verdict in verdicts
        for name, version in (verdict.tools or {}).items()
        if name.startswith(SYNTHESIS_TOOLS)
    }
    parts = {verdict.part for verdict in verdicts if verdict.part}
    target = f" for {' or '.join(sorted(parts))}" * bool(parts)
    means = f" with {', '.join(sorted(tools))}" * bool(tools)
    if target or means:
        yield f"Synthesized{target}{means}."


def libraries(entries: Sequence[Entry]) -> Iterator[str]:
    found = {each for entry in entries if entry.calls_shared_library for each in called_by(entry)}
    if found:
        yield f"Shared libraries: {'; '.join(sorted(found))}."


def called_by(entry: Entry) -> list[str]:
    """Its shared libraries, each with its version if that was recorded."""
    verdict, tools = entry.measured_verdict, tools_of(entry)
    names = (f"lib{name}" for name in (verdict and verdict.shared_libraries) or ())
    return [f"{name} ({tools[name]})" if name in tools else name for name in names]


def tools_of(entry: Entry) -> dict[str, str]:
    job = entry.measured or entry.judged
    return (job.verdict and job.verdict.tools) or job.run.tools
