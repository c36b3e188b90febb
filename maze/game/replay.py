"""Reads a recording back, plays it again from its commands, and sums it up."""

import json
import re
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np

from maze.arrays import Floats, length_of
from maze.collision.verdict import Collision
from maze.errors import MazeError
from maze.game.command import TICK, Command
from maze.game.game import GOAL_REACH, Game
from maze.game.recording import COLUMNS, MAGIC, VERSION
from maze.level.level import Level
from maze.resources import LEVELS

ABOUT = (MAGIC, "level", "bundled", "sha256", "options", "started", "label")  # any other comment is the user's own
TOLERANCE = 0.001
LONGEST_STRIDE = 0.5  # a longer jump in one tick is a hazard sending the player back
KEPT_EVERY = 300


@dataclass
class Recording:
    path: Path
    about: dict[str, Any]
    commands: list[Command]
    positions: Floats
    collisions: list[Collision]
    warnings: list[str]

    def level_path(self) -> Path:
        if "bundled" in self.about:
            return LEVELS / Path(str(self.about["bundled"])).name
        named = self.path.resolve().parent / str(self.about.get("level", ""))
        found = next((path for path in (named, self.path.parent / named.name) if path.is_file()), None)
        if found is None or str(self.about.get("level")).startswith(("//", "\\\\")):
            raise MazeError(
                f"{self.path}: its maze file, {self.about.get('level')}, is missing (--maze says where it is now)"
            )
        return found

    def check_level(self, level: Level) -> None:
        if level.reading.digest != self.about.get("sha256"):
            raise ChangedMazeError(
                f"{self.path}: the maze file {level.reading.files[0]} has changed since this was recorded"
            )


class ChangedMazeError(MazeError):
    pass


def read_recording(path: Path, text: str) -> Recording:
    lines = text.split("\n")
    about: dict[str, Any] = {}
    for line in lines[:40]:
        if match := re.fullmatch(rf"# *({'|'.join(ABOUT)}): *(.*?)[,;\s]*", _unquoted(line)):
            try:
                about[match[1]] = json.loads(match[2])
            except (ValueError, RecursionError):
                raise MazeError(f"{path}: its {match[1]} line is damaged") from None
    if type(about.get(MAGIC)) is not int:
        raise MazeError(f"{path}: this is no recording; make one with `maze play FILE --record RUN.csv`")
    if about[MAGIC] > VERSION:
        raise MazeError(f"{path}: its version, {about[MAGIC]}, is newer than this program's; upgrade maze-explorer")

    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(" ,;\t") and not line.lstrip('" ').startswith("#")
    ]
    rows = list(dropwhile(lambda row: "yaw" not in row[1].lower(), rows))
    mark = max(",;\t", key=rows[0][1].count) if rows else ","
    header = [name.strip(' "').lower() for name in rows[0][1].split(mark)] if rows else []
    if missing := [name for name in COLUMNS if name not in header]:
        raise MazeError(f"{path}: its header has no column {missing[0]}; is the file cut off?")
    places = [header.index(name) for name in COLUMNS]
    recording = Recording(path, about, [], np.empty((0, 3)), [], [])
    positions = []
    for number, line in rows[1:]:
        try:
            cells = [cell.strip(' "').replace(",", ".") for cell in line.split(mark)]
            _, x, y, z, _, _, collision, forward, strafe, turn, look, run = (cells[place] for place in places)
            row = (
                Command(float(forward), float(strafe), float(turn), float(look), bool(float(run))),
                Collision[collision.upper()],
            )
            positions.append((float(x), float(y), float(z)))
        except (ValueError, KeyError, IndexError):
            if number != rows[-1][0]:
                raise MazeError(f"{path}: line {number} is damaged") from None
            recording.warnings.append(f"it is cut short at line {number}, and is replayed up to there")
        else:
            recording.commands.append(row[0])
            recording.collisions.append(row[1])
    recording.positions = np.array(positions).reshape(-1, 3)
    return recording


def _unquoted(line: str) -> str:
    """As it was before a spreadsheet saved it, quoting each cell that has quotes in it."""
    return re.sub(r'"((?:[^"]|"")*)"', lambda cell: cell[1].replace('""', '"'), line) if line.startswith('"') else line


class Playback:
    """The game at any tick. Copies are kept along the way, so that seeking need not start over."""

    def __init__(self, level: Level, recording: Recording) -> None:
        self._commands = recording.commands
        self._kept = [Game(level)]

    def at(self, tick: int) -> Game:
        game = self._kept[min(tick // KEPT_EVERY, len(self._kept) - 1)]._copy()
        for index in range(game.ticks, tick):
            game.step(self._commands[index])
            if game.ticks == len(self._kept) * KEPT_EVERY:
                self._kept.append(game._copy())
        return game


def first_difference(level: Level, recording: Recording) -> str | None:
    game = Game(level)
    for tick, (command, recorded) in enumerate(zip(recording.commands, recording.positions, strict=True), 1):
        game.step(command)
        if not (apart := float(np.linalg.norm(recorded - game.position))) <= TOLERANCE:
            return f"at t = {tick * TICK:.3f} s (row {tick}) the replay is {apart:.3f} m from the recorded position"
    return None


def trails(level: Level, recording: Recording) -> list[Floats]:
    path = np.vstack([level.start, recording.positions])
    return np.split(path, np.flatnonzero(np.linalg.norm(np.diff(path[:, ::2], axis=0), axis=1) > LONGEST_STRIDE) + 1)


def summary(level: Level, recording: Recording) -> dict[str, Any]:
    distance = sum(length_of(trail) for trail in trails(level, recording))
    touching = np.array([verdict is not Collision.NONE for verdict in recording.collisions], int)
    offsets = np.array(level.goals) - recording.positions[-1] if len(recording.positions) else np.full((1, 3), np.inf)
    finished = bool(((np.hypot(offsets[:, 0], offsets[:, 2]) < GOAL_REACH + 1e-4) & (np.abs(offsets[:, 1]) < 1)).any())
    shortest = level.route_length
    return {
        "label": recording.about.get("label"),
        "started": recording.about.get("started"),
        "finished": finished,
        "time": round(len(recording.commands) * TICK, 3),
        "distance": round(distance, 3),
        "shortest": round(shortest, 3) if len(level.route_line) else None,
        "efficiency": round(min(1.0, shortest / distance), 4) if finished and distance and shortest else None,
        "wall_contacts": int((np.diff(touching, prepend=0) == 1).sum()),
        "wall_seconds": round(int(touching.sum()) * TICK, 3),
        "warnings": recording.warnings,
    }
