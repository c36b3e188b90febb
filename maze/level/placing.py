"""Makes items from their descriptions, fitted to the place where they stand."""

import math
from typing import Any

import numpy as np

from maze.arrays import Floats, Point, as_point, transform
from maze.errors import MazeError
from maze.level.geometry import lifted, section, sight
from maze.level.items import DOOR_THICKNESS, Item, Sprite, bundled_sprite
from maze.level.level import Level

# Size in metres and spin in degrees a second, unless the level says otherwise.
HAZARDS = {"lava": (2.3, 0), "pool": (2.0, 0), "blade": (1.9, 80), "ember": (0.7, 0)}
OWN_HAZARD = (0.7, 0)  # small enough to step round in any corridor, whatever its shape
WIDEST_DOOR = 9.0


def place_of(level: Level, written: tuple[float, ...]) -> Point:
    """The point on the floor for a place in the maze file's own coordinates."""
    reading = level.reading
    if len(written) != (2 if reading.flat else 3):
        raise MazeError(f"a place here has {'two' if reading.flat else 'three'} numbers")
    point = transform(
        lifted(np.array(written), 0) if reading.flat else np.array(written), np.linalg.inv(reading.to_file)
    )
    nearest = level.graph.positions[level.graph.nearest(point)]
    if np.abs(nearest - point)[::2].max() > max(level.graph.pitch / 2, 0.55) + 1e-6:
        raise MazeError(f"{','.join(f'{value:g}' for value in written)} is in a wall or outside the maze")
    return as_point((point[0], nearest[1], point[2]))


def make_item(
    level: Level, written: dict[str, Any], at: Point, patrol: tuple[Point, ...] = (), own: Sprite | None = None
) -> Item:
    """`written` is a checked entry of a level file, and `own` the picture that it names, if any."""
    if "door" in written:
        return _door(level, written, at)
    details: dict[str, Any] = {"size": 1.15, "spin": 0, "angle": 0}
    if "key" in written:
        colour = written["key"]
        details |= {
            "kind": "key",
            "colour": colour,
            "sprite": bundled_sprite(f"plate_{colour}"),
            "icon": bundled_sprite(f"key_{colour}"),
        }
    elif "checkpoint" in written:
        details |= {"kind": "checkpoint", "sprite": bundled_sprite("checkpoint"), "size": 1.6}
    elif "hazard" in written:
        size, spin = HAZARDS.get(written["hazard"], OWN_HAZARD)
        details |= {"kind": "hazard", "sprite": own or bundled_sprite(written["hazard"]), "size": size, "spin": spin}
        if written["hazard"] == "lava":  # its safe path runs along the corridor
            details["angle"] = math.degrees(_narrowest(level, at)[0])
    else:
        details |= {
            "kind": "gem",
            "sprite": own or bundled_sprite("plate_gem"),
            "icon": own or bundled_sprite("gem"),
            "size": 0.9,
        }
    details |= {key: written[key] for key in ("size", "angle", "spin", "speed") if key in written}
    details["angle"], details["spin"] = math.radians(details["angle"]), math.radians(details["spin"])
    return Item(position=at, patrol=patrol, written=written, **details)


def _narrowest(level: Level, at: Point, degrees: float | None = None) -> tuple[float, Floats]:
    """The turn that lays an item's width across the corridor, and the metres to the wall on its right and left."""
    angles = np.arange(0, np.pi, np.pi / (36 if level.graph.weighted else 2))
    angles = angles if degrees is None else np.radians([degrees])
    rights = np.stack([np.cos(angles), -np.sin(angles)], axis=1)
    walls = section(level.triangles_near(at, WIDEST_DOOR), at[1] + 1)
    reaches = np.minimum(sight(walls, np.array(at[::2]), np.stack([rights, -rights], axis=1)), WIDEST_DOOR)
    best = int(reaches.sum(axis=1).argmin())
    return float(angles[best]), reaches[best]


def _door(level: Level, written: dict[str, Any], at: Point) -> Item:
    angle, (right, left) = _narrowest(level, at, written.get("angle"))
    depth, pitch = DOOR_THICKNESS, level.graph.pitch
    if not level.graph.weighted and right + left > 1.01 * pitch:  # a corner or a junction: the door fills the cell
        angle, right, left, depth = 0.0, pitch / 2 - 0.07, pitch / 2 - 0.07, pitch - 0.02
    elif right + left > WIDEST_DOOR:
        raise MazeError(f"a door needs walls on both sides, at most {WIDEST_DOOR:g} m apart")
    if level.graph.weighted:  # among slanted walls the narrowest way may be a tie, so a saved copy keeps this one
        written = written | {"angle": round(math.degrees(angle), 3)}
    shift = (right - left) / 2
    middle = (at[0] + shift * math.cos(angle), at[1], at[2] - shift * math.sin(angle))
    return Item(
        "door",
        as_point(middle),
        colour=written["door"],
        size=right + left + 0.12,
        depth=depth,
        angle=angle,
        written=written,
    )
