"""Writes a run as CSV: `#` lines about it, a header, then a row a tick."""

import json
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from maze import release
from maze.errors import MazeError
from maze.files import cannot_write, check_not_input, relative_to, set_aside, write_atomically
from maze.game.command import Command
from maze.game.game import Game
from maze.resources import LEVELS
from maze.runs.recording import COLUMNS, MAGIC, VERSION


class Recorder:
    """Each row reaches the system in one write as it is made, so even a killed process leaves only whole rows."""

    def __init__(
        self, path: Path, game: Game, started: datetime, label: str | None, tell: Callable[[str], None]
    ) -> None:
        provenance = game.level.provenance
        check_not_input(path, provenance.files)
        about = {
            MAGIC: VERSION,
            "level": relative_to(provenance.files[0], path),
            "bundled": provenance.files[0].name if provenance.files[0].resolve().parent == LEVELS else None,
            "sha256": provenance.digest,
            "options": provenance.flags,
            "started": started.isoformat(timespec="seconds"),
            "label": label,
            "release": release.VERSION,
            "start": np.round(game.level.start, 5).tolist(),
            "goals": np.round(game.level.goals, 5).tolist(),
            "to_picture": game.level.space.from_world.ravel().tolist() if game.level.layout.backdrop else None,
        }
        lines = [f"# {key}: {_one_cell(value)}" for key, value in about.items() if value is not None]
        self._path, self._game = path, game
        if earlier := _make_way(path):
            tell(f"the earlier {path.name} is kept as {earlier.name}")
        write_atomically(path, "\n".join([*lines, ",".join(COLUMNS), ""]).encode())
        self._file = path.open("ab", buffering=0)

    def write(self, command: Command) -> None:
        """The tick that the game has just made with this command."""
        game = self._game
        state = (f"{value:.5f}" for value in (game.time, *game.position, game.yaw, game.pitch))
        # Commands keep every digit, or a replay would drift.
        wish = (repr(float(value)) for value in (command.forward, command.strafe, command.turn, command.look))
        row = ",".join([*state, game.collision.name, *wish, str(int(command.run))]).encode() + b"\n"
        end = self._file.tell()
        try:
            if self._file.write(row) != len(row):
                raise OSError(0, "No space left on device")
        except OSError as error:
            self._file.truncate(end)
            raise MazeError(f"{self._path}: the recording stops here: {error.strerror}") from None

    def close(self) -> None:
        self._file.close()


def _make_way(path: Path) -> Path | None:
    """Where a file of this name has been moved to, if there was one. A person's run cannot be made again."""
    try:
        return set_aside(path.resolve(), "earlier") if path.is_file() and path.stat().st_size else None
    except OSError as error:
        raise cannot_write(path, error) from None


def _one_cell(value: Any) -> str:
    """JSON whose strings cannot start a new line or a new cell, where a spreadsheet might take them for a formula."""

    def escaped(text: str) -> str:
        return json.dumps(text).replace(",", "\\u002c").replace(";", "\\u003b")

    if isinstance(value, dict):
        return "{" + ", ".join(f"{escaped(key)}: {_one_cell(item)}" for key, item in value.items()) + "}"
    return escaped(value) if isinstance(value, str) else json.dumps(value)
