"""Where things are: the read-only bundled data, and the folders that a run writes to."""

import os
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

_INSTALLED = (PACKAGE / "data").is_dir()
_DATA = PACKAGE / "data" if _INSTALLED else PACKAGE.parent.parent

NATIVE = _DATA / "native" if _INSTALLED else PACKAGE.parent / "native"
BUNDLED_IMPLEMENTATIONS = _DATA / "implementations"
BUNDLED_PLATFORMS = _DATA / "platforms"
BUNDLED_VECTORS = _DATA / "vectors"
BUNDLED_DOCS = _DATA / "docs"
BUNDLED_PUBLISHED = _DATA / "results" / "published"


def user_cache_folder() -> Path:
    """For tools that are slow to prepare and the same in every workspace."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "lwcbench"


def user_data_folder() -> Path:
    """Where the set-up scripts unpack what the system's packages do not give."""
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "lwcbench"


@dataclass(frozen=True)
class Workspace:
    """The user's folder: their settings and additions, and everything a run leaves behind."""

    root: Path

    @property
    def settings_file(self) -> Path:
        return self.root / "lwcbench.toml"

    @property
    def implementations(self) -> Path:
        return self.root / "implementations"

    @property
    def platforms(self) -> Path:
        return self.root / "platforms"

    @property
    def runs(self) -> Path:
        return self.root / "results" / "runs"

    @property
    def logs(self) -> Path:
        return self.root / "results" / "logs"

    @property
    def replays(self) -> Path:
        return self.root / "results" / "replays"

    @property
    def validations(self) -> Path:
        return self.root / "reports" / "validation"

    @property
    def latest_report(self) -> Path:
        return self.root / "reports" / "latest"

    @property
    def published_run(self) -> Path:
        return self.root / "results" / "published" / "run.jsonl.gz"

    @property
    def published_report(self) -> Path:
        return self.root / "reports" / "published"

    @property
    def cache(self) -> Path:
        return self.root / ".lwcbench" / "cache"
