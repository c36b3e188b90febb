"""From a recording's `#` lines back to the level that it was made in."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from cachetools import LRUCache

from maze.errors import MazeError, located
from maze.formats.options import FLAGS
from maze.level.level import Level
from maze.level.placing import with_ends
from maze.loading import load_with
from maze.runs.packing import unpacked_array
from maze.runs.recording import Recording


class ChangedMazeError(MazeError):
    pass


def level_of(recording: Recording, moved_to: Path | None = None) -> Level:
    """Under the rules that held then. It needs none of the rows."""
    about = recording.about
    level = _read(recording, moved_to) if about.recipe is None else _generated(recording.path, about.recipe)
    with located(f"{recording.path}: its start_at or goal_at line is damaged"):
        level = with_ends(level, about.start_at, about.goal_at)
    return level.with_rules(about.rules or level.rules)


class LevelCache:
    """For many runs in few mazes. Of the rules, only the goal's radius is sure to be each run's own."""

    def __init__(self, moved: Sequence[Path] = ()) -> None:
        """`moved` are maze files to try where a run's own is missing or has changed."""
        self._moved = moved
        self._levels: LRUCache[bytes, Level] = LRUCache(32)
        self._failures: dict[tuple[bytes, Path, str], str] = {}

    def level_of(self, recording: Recording) -> Level:
        about, path = recording.about, recording.path
        radius = about.rules and about.rules.goal_radius
        key = msgspec.json.encode(
            [about.sha256, about.options, about.recipe, about.version < 2, about.start_at, about.goal_at, radius]
        )
        tried = key, path.parent, about.level
        if key not in self._levels and tried not in self._failures:
            try:
                self._levels[key] = self._found(recording)
            except MazeError as error:
                self._failures[tried] = str(error).removeprefix(f"{path}: ")
        if key not in self._levels:
            raise MazeError(f"{path}: {self._failures[tried]}")
        return self._levels[key]

    def _found(self, recording: Recording) -> Level:
        try:
            return level_of(recording)
        except MazeError:
            for path in self._moved:
                with suppress(MazeError):
                    return level_of(recording, path)
            raise


def _read(recording: Recording, moved_to: Path | None) -> Level:
    flags, path = recording.about.options, moved_to or recording.level_path()
    if flags.keys() - set(FLAGS):
        raise MazeError(f"{recording.path}: its options line is damaged")
    try:
        level = load_with(path, flags, first_release=recording.about.version < 2)
    except MazeError as error:
        kind = ChangedMazeError if path.exists() else MazeError
        raise kind(f"{recording.path}: its maze file has changed or is missing: {error}") from None
    if level.provenance.digest != recording.about.sha256:
        raise ChangedMazeError(f"{recording.path}: the maze file {path} has changed since this was recorded")
    return level


def _generated(path: Path, table: dict[str, Any]) -> Level:
    from maze.generate.recipe import Recipe  # slow to import

    try:
        silhouette = unpacked_array(table["silhouette"]) if table.get("silhouette") else None
        recipe = msgspec.convert(table | {"silhouette": silhouette}, Recipe, dec_hook=lambda _, array: array)
        return recipe.level(bool(table.get("gates")), bool(table.get("as_tiles")))
    except (ValueError, TypeError, OSError, MazeError) as error:
        raise MazeError(f"{path}: its recipe line is damaged ({error})") from None
