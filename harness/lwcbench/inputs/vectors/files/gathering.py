"""The vector files that the user's paths lead to, with the halves of each ACVP set put together."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from lwcbench.base.errors import UserError
from lwcbench.inputs.vectors.files import acvp
from lwcbench.inputs.vectors.files.reader import (
    Opened,
    VectorFile,
    is_meant_as_vectors,
    open_file,
    vector_file,
)

_SUFFIXES = (".txt", ".rsp", ".json", ".kat")
_OTHER_HALF = {"prompt.json": "expectedResults.json", "expectedResults.json": "prompt.json"}


def gather(paths: Sequence[Path]) -> dict[VectorFile, Path | None]:
    """Each file, and the folder by which it was named, if it was not named itself."""
    folders: dict[Path, Path | None] = {}
    for path in sorted(paths, key=Path.is_dir):
        for each in _below(path) if path.is_dir() else _with_other_half(path):
            if not any(each.absolute() == other.absolute() for other in folders):
                folders[each] = path if path.is_dir() else None
    opened = list(map(open_file, folders))
    answers = [each for each in opened if _is(each, answers=True)]
    prompts = [each for each in opened if _is(each, answers=False)]
    partners: dict[Path, Opened] = {}
    for half in answers:
        if prompt := _prompt_of(half, [other for other in prompts if other.path not in partners]):
            partners[prompt.path] = half
    taken = {each.path for each in partners.values()}
    return {
        vector_file(each, partners.get(each.path)): folders[each.path]
        for each in opened
        if each.path not in taken
    }


def _with_other_half(path: Path) -> list[Path]:
    other = path.parent / _OTHER_HALF.get(path.name, "")
    if not (path.is_file() and other.is_file()):
        return [path]
    opened = open_file(path)
    return [path, other] if _is(opened, answers=True) or _is(opened, answers=False) else [path]


def _below(folder: Path) -> Iterator[Path]:
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _SUFFIXES
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
        and is_meant_as_vectors(path)
    ]
    if not found:
        raise UserError(f"{folder} holds no vector file whose name ends in {', '.join(_SUFFIXES)}")
    yield from found


def _is(opened: Opened, *, answers: bool) -> bool:
    """Which half of an ACVP set."""
    tests = opened.parsed
    return isinstance(tests, list) and (acvp.are_answers if answers else acvp.is_prompt)(tests)


def _prompt_of(answers: Opened, prompts: Sequence[Opened]) -> Opened | None:
    tests = answers.parsed
    assert isinstance(tests, list)
    fitting = [
        each
        for each in prompts
        if isinstance(each.parsed, list) and acvp.belong_together(each.parsed, tests)
    ]
    beside = (each for each in fitting if each.path.parent == answers.path.parent)
    return next(beside, fitting[0] if fitting else None)
