"""A recording, read back from its file."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from maze import release
from maze.arrays import Floats, Point, Spot
from maze.collision.verdict import Collision
from maze.errors import MazeError
from maze.game.command import Command
from maze.game.progress import Event
from maze.game.snapshot import Pose
from maze.layout.rules import Rules
from maze.resources import LEVELS
from maze.runs.events import ENDINGS, from_cell
from maze.runs.view import View

VERSION = 3
MAGIC = "maze-recording"
COLUMNS = ("t", "x", "y", "z", "yaw", "pitch", "collision", "forward", "strafe", "turn", "look", "run")
CLOCK, EVENTS = "wall_clock", "events"  # the columns that version 3 added


class About(msgspec.Struct):
    """The `#` lines. Any other comment is the user's own."""

    version: int = msgspec.field(name=MAGIC)
    level: str = ""
    bundled: str | None = None
    sha256: str = ""
    options: dict[str, Any] = {}
    started: Any = None
    label: Any = None
    release: str = release.VERSION
    start: Point | None = None  # with the goals: as they were then, whatever a later release would choose
    goals: list[Point] | None = None
    to_picture: Annotated[list[float], msgspec.Meta(min_length=16, max_length=16)] | None = None  # from the world
    recipe: dict[str, Any] | None = None  # of a generated maze, which has no `level`
    rules: Rules | None = None
    view: View = View()
    # Of a trial in a study:
    participant: str | None = None
    block: str | None = None
    trial: int | None = None  # from 1, through the whole study, in the order in which they were run
    attempt: int = 1
    maze: str | None = None  # as the study file names it
    start_at: Annotated[Spot, msgspec.Meta(min_length=2, max_length=3)] | None = None  # in place of the maze's own
    target: Point | None = None  # of a pointing task
    dry_run: bool = False


@dataclass
class Recording:
    path: Path
    about: About
    commands: list[Command] = field(default_factory=list)
    poses: list[Pose] = field(default_factory=list)
    collisions: list[Collision] = field(default_factory=list)
    events: list[tuple[int, Event]] = field(default_factory=list)  # each with its tick: 1 for the first row
    warnings: list[str] = field(default_factory=list)

    @property
    def ending(self) -> Event | None:
        """None if it was broken off, or is older than events."""
        return next((event for _, event in reversed(self.events) if event.what in ENDINGS), None)

    @cached_property
    def positions(self) -> Floats:
        return np.array([pose.position for pose in self.poses]).reshape(-1, 3)

    def level_path(self) -> Path:
        if self.about.bundled:
            return LEVELS / Path(self.about.bundled).name
        named = self.path.resolve().parent / self.about.level
        is_local = not self.about.level.startswith(("//", "\\\\"))
        for path in (named, self.path.parent / named.name):
            if is_local and path.is_file():
                return path
        raise MazeError(f"{self.path}: its maze file, {self.about.level}, is missing (--maze says where it is now)")


def read_recording(path: Path, text: str) -> Recording:
    lines = text.split("\n")
    recording = Recording(path, read_about(path, lines))
    _read_rows(recording, lines)
    return recording


def read_about(path: Path, lines: list[str]) -> About:
    about: dict[str, Any] = {}
    for line in lines[:60]:
        if match := re.fullmatch(rf"# *({'|'.join(About.__struct_encode_fields__)}): *(.*?)[,;\s]*", _unquoted(line)):
            try:
                about[match[1]] = json.loads(match[2])
            except (ValueError, RecursionError):
                raise MazeError(f"{path}: its {match[1]} line is damaged") from None
    if type(about.get(MAGIC)) is not int:
        raise MazeError(f"{path}: this is no recording; make one with `maze play FILE --record RUN.csv`")
    if about[MAGIC] > VERSION:
        raise MazeError(f"{path}: its version, {about[MAGIC]}, is newer than this program's; upgrade maze-explorer")
    try:
        return msgspec.convert(about, About)
    except msgspec.ValidationError as error:
        raise MazeError(f"{path}: a line above its header is damaged ({error})") from None


def _read_rows(recording: Recording, lines: list[str]) -> None:
    path = recording.path
    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(" ,;\t") and not re.match(r'[" ]*(#(?![A-Z/0]+[!?])|```)', line)
    ]
    rows = list(dropwhile(lambda row: "yaw" not in row[1].lower(), rows))
    mark = max(",;\t", key=rows[0][1].count) if rows else ","
    header = [name.strip(' "').lower() for name in rows[0][1].split(mark)] if rows else []
    if missing := [name for name in COLUMNS if name not in header]:
        raise MazeError(f"{path}: its header has no column {missing[0]}; is the file cut off?")
    places = [header.index(name) for name in COLUMNS]
    events_at = header.index(EVENTS) if EVENTS in header else None
    for number, line in rows[1:]:
        try:
            cells = [cell.strip(' "').replace(",", ".") for cell in line.split(mark)]
            command, pose, collision = _read_row([cells[place] for place in places])
            events = [] if events_at is None else from_cell(cells[events_at])
        except (ValueError, KeyError, IndexError):
            if number != rows[-1][0]:
                raise MazeError(f"{path}: line {number} is damaged") from None
            recording.warnings.append(f"it is cut short at line {number}, and is replayed up to there")
        else:
            recording.commands.append(command)
            recording.poses.append(pose)
            recording.collisions.append(collision)
            recording.events += [(len(recording.poses), event) for event in events]


def _read_row(cells: list[str]) -> tuple[Command, Pose, Collision]:
    x, y, z, yaw, pitch = state = [float(cell) for cell in cells[1:6]]
    forward, strafe, turn, look, run = map(float, cells[7:])
    if not all(abs(value) < 1e9 for value in state):
        raise ValueError("not a pose")
    return Command(forward, strafe, turn, look, bool(run)), Pose((x, y, z), yaw, pitch), Collision[cells[6].upper()]


def _unquoted(line: str) -> str:
    """As it was before a spreadsheet saved it, quoting each cell that has quotes in it."""
    return re.sub(r'"((?:[^"]|"")*)"', lambda cell: cell[1].replace('""', '"'), line) if line.startswith('"') else line
