"""Which builds are meant: compiler lines for software, parameter sets for cores."""

from collections.abc import Collection, Iterable, Sequence

from lwcbench.base.errors import UserError
from lwcbench.base.vocabulary import Implementation
from lwcbench.inputs.design import DEFAULT_BUILD, build_names
from lwcbench.inputs.platforms import Platform
from lwcbench.inputs.settings import Settings, SuitePart, suggest
from lwcbench.inputs.sources import is_command
from lwcbench.run.selection import Selection


def suite_parts(
    asked: Selection, selection: Selection, settings: Settings, platforms: dict[str, Platform]
) -> dict[str, SuitePart]:
    """The choice on each platform. What the command line names overrides the suite's parts."""
    parts = dict.fromkeys(platforms, SuitePart(builds=selection.builds))
    for name, part in (settings.suites[selection.suite].on if selection.suite else {}).items():
        if name not in platforms:
            raise UserError(f"suite {selection.suite}: no platform {name}; {suggest(name, parts)}")
        if platforms[name].processor:
            check_build_names(part.builds, [platforms[name]], [])
        parts[name] = SuitePart(
            builds=asked.builds or part.builds or selection.builds,
            only=() if asked.only else part.only,
        )
    return parts


def check_build_names(
    names: Sequence[str], platforms: Sequence[Platform], implementations: Sequence[Implementation]
) -> None:
    known = compiler_lines(platforms)
    if any(platform.processor is None for platform in platforms):
        for core in (each for each in implementations if each.is_core):
            # A file that cannot be read may have any name; its verdict will say what is wrong.
            known.update(build_names(core) or names)
    for name in names:
        if name not in known:
            where = ", ".join(platform.name for platform in platforms)
            raise UserError(f"no build {name} on {where}; {suggest(name, known)}")


def compiler_lines(platforms: Iterable[Platform]) -> set[str]:
    return {name for platform in platforms if platform.processor for name in platform.builds}


def builds_of(
    subject: Implementation, platform: Platform, wanted: Collection[str], compilers: set[str]
) -> list[str]:
    """`compilers` are the names of all platforms' compiler lines."""
    if not subject.is_core:
        # A command is the same under every compiler.
        return _among(platform.builds, wanted)[: 1 if is_command(subject) else None]
    names = build_names(subject)
    # Names of compiler lines say nothing about cores.
    return _among(names, set(wanted) - compilers) if names else [DEFAULT_BUILD]


def _among(names: Iterable[str], wanted: Collection[str]) -> list[str]:
    return [name for name in names if not wanted or name in wanted]
