"""A level file that is being edited, with every state that it has had."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from maze.editor.document import with_keys
from maze.editor.reading import Reader
from maze.errors import MazeError, located
from maze.export import text
from maze.files import relative_to
from maze.formats import level_file, registry
from maze.formats.level_items import Table
from maze.formats.options import Options
from maze.formats.picture.bitmap import decode_reduced
from maze.formats.source import Source
from maze.formats.text import decode
from maze.layout.edits.plans import resized
from maze.layout.grid import Grid
from maze.level.build import build
from maze.level.level import Level
from maze.resources import ASSETS

BLANK_ROOMS, BLANK_TILES = (10, 7), (21, 15)


class Draft:
    def __init__(self, base: Path, document: Table, original: str = "", target: Path | None = None) -> None:
        """The document names other files as if it lay at `base`. `original` is its text, if it was read from there."""
        self.base, self.original = base.absolute(), original
        self.target = target  # where Save writes, once that is known
        self.on_disk = original  # what that file held when it was last read or written
        self.reader = Reader()
        self.saved: Table | None = document
        self._states, self._now = [document], 0
        self._gesture: object = None

    @classmethod
    def of_file(cls, path: Path, flags: dict[str, Any] | None = None, name: str = "") -> "Draft":
        """A level file itself, or a new one that names any other maze. The reading flags become its keys."""
        with located(path):
            source, options = Source(path), Options.checked(flags or {})
            if registry.recognise(source, options.format).name != "level":
                document = {"version": level_file.VERSION, "name": _encodable(name or path.stem), "source": path.name}
                return cls(path.with_name(f"{path.name}.toml"), document | _as_keys(options))
            document = level_file.parse(source) | _as_keys(replace(options, format=None))
            is_whole_file = source.prose == decode(source.data, has_prose=True)  # and no block among other notes
            may_replace = is_whole_file and ASSETS not in path.resolve().parents
            return cls(
                path,
                document,
                source.prose if is_whole_file else source.prose.lstrip(),
                path.absolute() if may_replace else None,
            )

    @classmethod
    def of_level(cls, level: Level) -> "Draft":
        """For one that was generated."""
        base = Path("generated.toml")
        return cls(base, tomllib.loads(text.level_file(level, base).decode()))

    @classmethod
    def blank(cls, rooms: bool = True) -> "Draft":
        columns, rows = BLANK_ROOMS if rooms else BLANK_TILES
        solid, edge = resized(np.ones((1, 1), bool), (columns, rows), rooms), int(not rooms)
        ends = [(edge, edge)], [(columns - 1 - edge, rows - 1 - edge)]
        return cls.of_level(build(Grid(solid, rooms, ends={"marked": ends}, name="My maze")))

    @property
    def document(self) -> Table:
        return self._states[self._now]

    @property
    def name(self) -> str:
        return str(self.document.get("name") or self.base.stem)

    @property
    def is_unsaved(self) -> bool:
        return self.document != self.saved

    @property
    def can_undo(self) -> bool:
        return self._now > 0

    @property
    def can_redo(self) -> bool:
        return self._now < len(self._states) - 1

    def change(self, document: Table, gesture: object = None) -> None:
        """Changes that follow one another in one gesture, such as typing a name, are undone together."""
        if document == self.document:
            return
        if gesture is None or gesture != self._gesture:
            self._now += 1
        self._states[self._now :], self._gesture = [document], gesture

    def set(self, gesture: object = None, **keys: Any) -> None:
        self.change(with_keys(self.document, **keys), gesture)

    def undo(self) -> None:
        self._now, self._gesture = self._now - self.can_undo, None

    def redo(self) -> None:
        self._now, self._gesture = self._now + self.can_redo, None

    def name_of(self, file: Path) -> str:
        """As the document should name it."""
        if (name := relative_to(file, self.base)) != _encodable(name):
            raise MazeError(f"a level file holds only names that are UTF-8; rename {name}")
        return name

    def picture_named(self, file: Path) -> str:
        """The same, once it is known to be one."""
        with located(file.name):
            decode_reduced(Source(file).data, 64)
        return self.name_of(file)

    def source(self) -> Source:
        """Through which the files that it names are read."""
        return Source(self.base, self.original.encode())


def _as_keys(options: Options) -> Table:
    return {name: np.array(value).tolist() for name, value in options.stated().items()}


def _encodable(name: str) -> str:
    return name.encode(errors="replace").decode()
