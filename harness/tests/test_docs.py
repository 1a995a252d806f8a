"""The manual's links, command lines and settings, held against the program. Nothing is run.

A TOML example names its file in a comment on its first line. In a command line, a name in capitals
is a placeholder, and an ID or a path with a part that starts with `my` is the reader's own.
"""

import re
import shlex
import shutil
import tomllib
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from lwcbench.base.workspace import Workspace
from lwcbench.cli import app
from lwcbench.inputs.descriptions import Description
from lwcbench.inputs.design import build_names
from lwcbench.inputs.manifest import Manifest
from lwcbench.inputs.platforms import load_platforms
from lwcbench.inputs.settings import load_settings, validate
from lwcbench.run import Selection, Stages, find_implementations, make_plan
from support import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
PROGRAM = typer.main.get_command(app)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def blocks(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def code_blocks(page):
    return [block for block in blocks(page) if block.type in ("code_block", "fence")]


def anchors(page):
    """As GitHub makes them of the headings."""
    found = []
    for before, block in zip(blocks(page), blocks(page)[1:], strict=False):
        if before.type == "heading_open":
            text = "".join(span.content for span in block.children)
            found.append(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-"))
    return found


def calls(page, program):
    """The arguments of each mention of `program` in code, and whether that is within a sentence."""
    lines = [(span.content, True) for span in spans(page) if span.type == "code_inline"]
    for block in code_blocks(page):
        lines += [(line, False) for line in block.content.replace("\\\n", " ").splitlines()]
    start = rf"(?:^\s*|\$ |&& |replay: )(?:[A-Z_]+=\S+ )*(?:\S*/bin/)?{program} "
    return [
        (shlex.split(re.split(r" (?:\d?>|\||&&)", line[found.end() :])[0], comments=True), inline)
        for line, inline in lines
        for found in re.finditer(start, line)
    ]


def toml_examples(page):
    """Each file's name and text."""
    return [
        (block.content.splitlines()[0].removeprefix("# ").strip(), block.content)
        for block in code_blocks(page)
        if block.info == "toml" or is_toml(block.content)
    ]


def is_toml(text):
    try:
        return bool(tomllib.loads(text))
    except tomllib.TOMLDecodeError:
        return False


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text, encoding="utf-8")


def is_readers_own(name):
    return name.isupper() or bool(re.search(r"(^|[/*])my", name))


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("empty"))
    return find_implementations(workspace, Selection()).implementations


@each_page
def test_links_lead_somewhere(page):
    broken = []
    for span in spans(page):
        link = urlsplit(unquote(span.attrs.get("href") or span.attrs.get("src") or ""))
        target = (page.parent / link.path).resolve() if link.path else page
        if link.scheme:
            continue
        if not target.exists() or (link.fragment and link.fragment not in anchors(target)):
            broken.append(link.geturl())
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = REPOSITORY / "README.md"
    linked = {REPOSITORY / urlsplit(span.attrs.get("href", "")).path for span in spans(readme)}
    assert [page.name for page in PAGES if page not in {readme, *linked}] == []


@each_page
def test_make_targets_exist(page):
    targets = re.findall(r"^([\w-]+):(?!=)", (REPOSITORY / "Makefile").read_text(), re.MULTILINE)
    named = {word for words, _ in calls(page, "make") for word in words if "=" not in word}
    assert named <= set(targets)


@each_page
def test_command_lines_parse_and_name_what_exists(page, bundled, tmp_path):
    for name, text in toml_examples(page):
        if name == "lwcbench.toml" or name.startswith("platforms/"):
            earlier = tmp_path / name
            write(tmp_path, name, (earlier.read_text() if earlier.exists() else "") + text)
    shutil.copytree(REPOSITORY / "docs/boards", tmp_path / "platforms", dirs_exist_ok=True)
    settings = load_settings(Workspace(tmp_path))
    platforms = load_platforms(Workspace(tmp_path), settings)
    core_builds = {name for each in bundled if each.is_core for name in build_names(each)}

    for words, inline in calls(page, "lwcbench"):
        given = parse(words, inline)
        chosen = [name for name in given.get("platforms") or () if not name.isupper()]
        assert set(chosen) <= set(platforms), words
        builds = core_builds.union(*(platforms[name].builds for name in chosen or platforms))
        assert {name for name in given.get("builds") or () if not name.isupper()} <= builds, words
        assert given.get("suite") in (None, "NAME", *settings.suites), words
        exported = [given["identifier"]] if words[0] == "export" and given else []
        for pattern in (*(given.get("only") or ()), *exported):
            is_shipped = any(fnmatchcase(each.id, pattern) for each in bundled)
            assert is_shipped or is_readers_own(pattern), words
        for path in map(str, given.get("paths") or ()):
            if path.startswith(("implementations", "crypto_")) and not is_readers_own(path):
                assert (REPOSITORY / path).exists(), words


def parse(words, inline):
    """The values that the command would get. A sentence may name a command and no more."""
    command, rest = PROGRAM, list(words)
    while hasattr(command, "commands") and rest and not rest[0].startswith("-"):
        assert rest[0] in command.commands, words
        command = command.commands[rest.pop(0)]
    if rest in (["--help"], ["--version"]) or (inline and not rest):
        return {}
    return command.make_context(shlex.join(words), rest).params


def test_every_command_and_option_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    table = (REPOSITORY / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in PROGRAM.commands if f"`{name}" not in table] == []
    groups = [getattr(each, "commands", {"": each}) for each in PROGRAM.commands.values()]
    parameters = [each for group in groups for command in group.values() for each in command.params]
    options = {name for each in parameters for name in each.opts if name.startswith("-")}
    assert [name for name in options if not re.search(rf"[ `]{name}[ `\n]", manual)] == []


def test_every_platform_and_suite_is_documented(tmp_path):
    settings = load_settings(Workspace(tmp_path))
    names = [*load_platforms(Workspace(tmp_path), settings), *settings.suites]
    table = (REPOSITORY / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in table] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [pytest.param(*each, id=page.name) for page in PAGES for each in toml_examples(page)],
)
def test_toml_examples_are_accepted(name, text, tmp_path):
    values = tomllib.loads(text)
    if model := {"design.toml": Description, "implementation.toml": Manifest}.get(Path(name).name):
        validate(model, values, name)
        return
    assert re.fullmatch(r"lwcbench\.toml|platforms/[\w-]+/platform\.toml", name), "name the file"
    write(tmp_path, name, text)
    if name == "lwcbench.toml":
        selections = [Selection(suite=suite) for suite in values.get("suites", ["quick"])]
    else:
        selections = [Selection(platforms=(Path(name).parent.name,))]
    for selection in selections:
        # A back end reads its own tables when it is asked for its tools.
        assert make_plan(Workspace(tmp_path), selection, Stages()).tools()
