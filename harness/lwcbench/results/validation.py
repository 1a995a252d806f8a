"""What `validate` concludes about a package, in a form that can be sent to its submitter."""

import glob
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lwcbench.base.records import Verdict
from lwcbench.base.vocabulary import Depth

# The folders of an absolute path.
_FOLDERS = re.compile(r"(?<![\w.)\]/*<>~-])(?:-[IL]|)/(?:[^\s/:'\"`]+/)+")


class Requirement(NamedTuple):
    """One of the rules for a package, applied to one variant."""

    variant: str
    name: str
    problem: str = ""  # empty if it is met


@dataclass(frozen=True)
class Validation:
    package: str  # its name alone
    sha256: str
    requirements: Sequence[Requirement]
    verdicts: Sequence[Verdict]
    passed_over: Mapping[str, str]  # a folder of the package: why it is no implementation

    @property
    def unmet(self) -> list[Requirement]:
        return [each for each in self.requirements if each.problem]

    @property
    def is_accepted(self) -> bool:
        return not self.unmet and all(each.status.acceptable for each in self.verdicts)


def without_paths(text: str, roots: Sequence[str]) -> str:
    """Paths below one of `roots` start there, and any other is cut to its last name."""
    for root in sorted(roots, key=len, reverse=True):
        text = re.sub(rf"(?<![\w.]){re.escape(root)}/", "", text) if root != "/" else text
    return _FOLDERS.sub("", text)


def for_the_submitter(verdict: Verdict, package: str, roots: Sequence[str]) -> Verdict:
    """With nothing of the checking machine, and with commands that hold on theirs."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: cleaned(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(cleaned, value))
        return without_paths(value, roots) if isinstance(value, str) else value

    own = Verdict.model_validate(cleaned(verdict.model_dump(mode="json", by_alias=True)))
    own.log = own.machine = None
    words = ["lwcbench", "check", package, "--only", glob.escape(own.implementation)]
    words += ["-p", own.platform, "--build", own.build]
    words += ["--depth", own.depth] if own.depth and own.depth is not Depth.STANDARD else []
    own.repeat = shlex.join(words)
    for finding in own.findings:
        finding.replay = f"{own.repeat} --replay {finding.check}"
    return own
