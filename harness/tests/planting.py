"""Writes fixtures/subject.c, changed as a test asks, as an implementation folder."""

import dataclasses
import functools
import shutil
from pathlib import Path
from unittest.mock import patch

from lwcbench.base.vocabulary import InputLimits
from lwcbench.base.workspace import Workspace
from lwcbench.checks import References, examine
from lwcbench.checks.answers import (
    evidence,
    kat,
    long_inputs,
    output_lengths,
    random_inputs,
    ranked_lengths,
    rare_lengths,
)
from lwcbench.checks.registry import CHECKS
from lwcbench.inputs import discover
from lwcbench.run import Selection, Stages, make_plan
from lwcbench.run.export import export_folder
from lwcbench.run.stages import Runner
from lwcbench.system.cache import Cache
from support import bundled

ANSWERS = (kat, output_lengths, random_inputs, ranked_lengths, long_inputs, rare_lengths, evidence)
SUBJECT = Path(__file__).parent / "fixtures" / "subject.c"
API = """\
#define CRYPTO_KEYBYTES 16
#define CRYPTO_NSECBYTES 0
#define CRYPTO_NPUBBYTES 16
#define CRYPTO_ABYTES 16
"""

COMPARE = "int result = verify_bytes(tag, given, CRYPTO_ABYTES);"
WIPE = "wipe_if_rejected(result, m, count);"
SHORT = "if (clen < CRYPTO_ABYTES)\n        return -1;"
SET_CLEN = "*clen = mlen + CRYPTO_ABYTES;"
ENCRYPT_BEGINS, ENCRYPT_ENDS = "/* ENCRYPT BEGINS */", "/* ENCRYPT ENDS */"
DECRYPT_BEGINS, DECRYPT_ENDS = "/* DECRYPT BEGINS */", "/* DECRYPT ENDS */"
DUPLEX_BEGINS = "uint8_t s[40] = {0x80"
# Makes of it a cipher that no catalogue knows.
NEW_CIPHER = {"s[39] ^= 1;": "s[39] ^= 2;"}


def slowed(turns):
    """Changes that add so many turns of a loop, of about five instructions, to every call."""
    return {DUPLEX_BEGINS: f"for (volatile int i = {turns}; i; i--) {{}} {DUPLEX_BEGINS}"}


def plant(root, changes=None, identifier="crypto_aead/ascon128v12/planted"):
    """Each key of `changes` is text of subject.c or of api.h."""
    files = {"subject.c": SUBJECT.read_text(), "api.h": API}
    for old, new in (changes or {}).items():
        (name,) = (name for name, text in files.items() if old in text)
        files[name] = files[name].replace(old, new)
    folder = root / identifier
    folder.mkdir(parents=True)
    shutil.copy(bundled("common/portable/bytes.h"), folder)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def plant_masked(root, changes=None, data_shares=2):
    """Behind the interface for masked code alone. `changes` are to shared_interface.c."""
    folder = plant(root, identifier="crypto_aead/ascon128v12/shared")
    text = SUBJECT.with_name("shared_interface.c").read_text()
    for old, new in (changes or {}).items():
        assert old in text
        text = text.replace(old, new)
    (folder / "shared.c").write_text(text)
    counts = {"KEY": 2, **dict.fromkeys(("NPUB", "AD", "M", "C"), data_shares)}
    macros = "#ifndef NUM_SHARES_{0}\n#define NUM_SHARES_{0} {1}\n#endif\n"
    (folder / "api.h").write_text(API + "".join(macros.format(*each) for each in counts.items()))
    hidden = 'defines = ["crypto_aead_encrypt=seal", "crypto_aead_decrypt=unseal"]'
    (folder / "implementation.toml").write_text(hidden)
    return folder


def verdict_on(path, workspace, platform="x86-64", build="gcc-O2", only=None, **selected):
    """What `lwcbench check` would say, without the cost of starting it.

    With `only`, the checks of those modules are made, and those that establish the answers.
    """
    selection = Selection((path,), (platform,), (build,), **selected)
    plan = make_plan(Workspace(workspace), selection, Stages(measure=False))
    (job,) = plan.jobs
    wanted = [module.CHECK for module in (*ANSWERS, *only)] if only is not None else CHECKS
    some = functools.partial(examine, checks=[check for check in CHECKS if check in wanted])
    options = dataclasses.replace(plan.options, fresh=only is not None)
    with patch("lwcbench.run.stages.check.examine", some):
        return Runner(plan.platforms, Cache(plan.workspace.cache), options).run(job).verdict


def examined(target, *wanted, limits=None, timeout=10):
    """The conclusion of the checks in these modules alone, with nothing to compare answers with."""
    chosen = [module.CHECK for module in wanted]
    references = References("planted", is_shipped=True)
    with target:
        return examine(target, references, limits or InputLimits(), timeout, checks=chosen)


def coverage(verdict):
    return {entry.check: entry for entry in verdict.coverage}


def checks(verdict):
    return [finding.check for finding in verdict.findings]


def changed_copy(root, identifier, changes=None, name=None):
    """An export of bundled code. Each key of `changes` is text of exactly one of its files."""
    (found,) = discover([bundled(identifier)], Cache(root)).implementations
    folder = export_folder(found, root)
    edit(folder, changes or {})
    target = root / (name or f"{found.operation}/{found.primitive}/changed")
    target.parent.mkdir(parents=True, exist_ok=True)
    return folder.rename(target)


def edit(folder, changes):
    for old, new in changes.items():
        (path,) = (path for path in folder.iterdir() if old in path.read_text())
        path.write_text(path.read_text().replace(old, new))
