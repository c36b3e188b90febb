"""Finds the shaders, assets and bundled levels."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside the package, a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "shaders").is_dir() else _PACKAGE.parent

SHADERS = _ROOT / "shaders"
ASSETS = _ROOT / "assets"
LEVELS = ASSETS / "levels"


class Bundled(NamedTuple):
    path: Path
    name: str
    companions: list[str]

    @property
    def thumbnail(self) -> Path:
        return self.path.with_suffix(".jpg")


def bundled_levels() -> list[Bundled]:
    """In the order of the numbers that their names begin with."""
    paths = sorted(LEVELS.glob("*.toml"), key=lambda path: int(path.name.partition("-")[0]))
    documents = {path: tomllib.loads(path.read_text("utf-8")) for path in paths}
    return [Bundled(path, level["name"], _companions(level)) for path, level in documents.items()]


def _companions(level: dict[str, Any]) -> list[str]:
    """The files that it names, in the order in which they are read."""
    names = [level.get("source", ""), *(item.get("hazard", "") for item in level.get("items", []))]
    return [name for name in names if "." in name]
