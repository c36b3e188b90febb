"""Reads a recording back, plays it again from its commands, and sums it up."""

import json
import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile
from pathlib import Path
from typing import Any

import numpy as np

from maze import release
from maze.arrays import Floats, length_of
from maze.collision.verdict import Collision
from maze.errors import MazeError
from maze.game.command import TICK, Command
from maze.game.game import Game, Pose, is_within_reach
from maze.game.recording import COLUMNS, MAGIC, VERSION
from maze.level.level import Level
from maze.resources import LEVELS

# Any other comment is the user's own.
ABOUT = (MAGIC, "level", "bundled", "sha256", "options", "started", "label", "release", "start", "goals")
TOLERANCE = 0.001
ROUNDING = 1e-4  # more than a written position has lost
LONGEST_STRIDE = 0.5  # a longer jump in one tick is a hazard sending the player back
KEPT_EVERY = 300


@dataclass
class Recording:
    path: Path
    about: dict[str, Any]
    commands: list[Command]
    poses: list[Pose]
    collisions: list[Collision]
    warnings: list[str]

    @cached_property
    def positions(self) -> Floats:
        return np.array([pose.position for pose in self.poses]).reshape(-1, 3)

    def ends(self, level: Level) -> tuple[Floats, Floats]:
        """The start and the goals as they were then, whatever a later release would choose."""
        try:
            start, goals = (np.array(self.about.get(key, getattr(level, key)), float) for key in ("start", "goals"))
            return start.reshape(3), goals.reshape(-1, 3)
        except (ValueError, TypeError, OverflowError):
            raise MazeError(f"{self.path}: its start or goals line is damaged") from None

    def new_game(self, level: Level) -> Game:
        return Game(level, first_release=self.about[MAGIC] < 2)

    def step(self, game: Game, command: Command) -> None:
        """Play the next tick, and then keep to the recorded pose, in case today's rules give another."""
        pose, game.finished = self.poses[game.ticks], False
        game.step(command)
        if math.dist(pose.position, game.position) > TOLERANCE:
            game._put(pose.position)
        if math.dist(pose[1:], (game.yaw, game.pitch)) > TOLERANCE:
            game.yaw, game.pitch = pose[1:]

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
    recording = Recording(path, _read_about(path, lines), [], [], [], [])
    _read_rows(recording, lines)
    return recording


def _read_about(path: Path, lines: list[str]) -> dict[str, Any]:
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
    return about


def _read_rows(recording: Recording, lines: list[str]) -> None:
    path = recording.path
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
    for number, line in rows[1:]:
        try:
            cells = [cell.strip(' "').replace(",", ".") for cell in line.split(mark)]
            command, pose, collision = _read_row([cells[place] for place in places])
        except (ValueError, KeyError, IndexError):
            if number != rows[-1][0]:
                raise MazeError(f"{path}: line {number} is damaged") from None
            recording.warnings.append(f"it is cut short at line {number}, and is replayed up to there")
        else:
            recording.commands.append(command)
            recording.poses.append(pose)
            recording.collisions.append(collision)


def _read_row(cells: list[str]) -> tuple[Command, Pose, Collision]:
    x, y, z, yaw, pitch = state = [float(cell) for cell in cells[1:6]]
    forward, strafe, turn, look, run = map(float, cells[7:])
    if not all(abs(value) < 1e9 for value in state):
        raise ValueError("not a pose")
    return Command(forward, strafe, turn, look, bool(run)), Pose((x, y, z), yaw, pitch), Collision[cells[6].upper()]


def _unquoted(line: str) -> str:
    """As it was before a spreadsheet saved it, quoting each cell that has quotes in it."""
    return re.sub(r'"((?:[^"]|"")*)"', lambda cell: cell[1].replace('""', '"'), line) if line.startswith('"') else line


class Playback:
    """The game at any tick. Copies are kept along the way, so that seeking need not start over."""

    def __init__(self, level: Level, recording: Recording) -> None:
        self._recording = recording
        self._kept = [recording.new_game(level)]

    def at(self, tick: int) -> Game:
        game = self._kept[min(tick // KEPT_EVERY, len(self._kept) - 1)]._copy()
        for index in range(game.ticks, tick):
            self._recording.step(game, self._recording.commands[index])
            if game.ticks == len(self._kept) * KEPT_EVERY:
                self._kept.append(game._copy())
        return game


def first_difference(level: Level, recording: Recording) -> str | None:
    game = recording.new_game(level)
    rows = zip(recording.commands, recording.poses, recording.collisions, strict=True)
    for row, (command, pose, collision) in enumerate(rows, 1):
        game.step(command)
        if not (apart := math.dist(pose.position, game.position)) <= TOLERANCE:
            difference = f"the replay is {apart:.3f} m from the recording"
        elif game.collision is not collision and not game.first_release:
            difference = f"the replay's collision is {game.collision.name}, and the recording's {collision.name}"
        else:
            continue
        made_by = recording.about.get("release", release.VERSION)
        cause = "" if made_by == release.VERSION else f"; it was recorded by release {made_by}"
        return f"at t = {row * TICK:.3f} s (row {row}) {difference}{cause}"
    return None


def trails(level: Level, recording: Recording) -> list[Floats]:
    path = np.vstack([recording.ends(level)[0], recording.positions])
    return np.split(path, np.flatnonzero(np.linalg.norm(np.diff(path[:, ::2], axis=0), axis=1) > LONGEST_STRIDE) + 1)


def summary(level: Level, recording: Recording) -> dict[str, Any]:
    distance = sum(length_of(trail) for trail in trails(level, recording))
    touching = np.array([verdict is not Collision.NONE for verdict in recording.collisions], int)
    goals = recording.ends(level)[1].tolist()
    finished = any(is_within_reach(pose.position, goal, ROUNDING) for pose in recording.poses[-1:] for goal in goals)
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
