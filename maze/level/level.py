"""A maze, ready to be walked."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from maze.arrays import Coordinates, Floats, Ints, Pixels, Point, as_point, length_of, transform
from maze.level.geometry import Geometry, section, sight
from maze.level.graph import WalkGraph
from maze.level.items import Item
from maze.level.wayfinder import Wayfinder


@dataclass
class Reading:
    """How a file was understood. It is for reports: nothing that plays or draws a level depends on it."""

    format: str
    ends: str
    to_file: Floats  # a matrix from the world to the file's own coordinates
    flat: bool = True  # whether those leave out the height
    cells: tuple[int, int] | None = None
    warnings: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    digest: str = ""
    spots: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # where a legend's symbols stand
    origin: tuple[Path, dict[str, Any]] | None = None  # the file that holds the walls, and the flags it was read with
    flags: dict[str, Any] = field(default_factory=dict)

    @property
    def identity(self) -> str:
        """The same for the same maze read in the same way, wherever its file lies."""
        return self.digest + (json.dumps(self.flags, sort_keys=True) if self.flags else "")

    def label(self, point: Coordinates) -> str:
        """A place in the world, as the flags would name it."""
        place = self.in_file(np.array(point)).round(0 if self.flat else 2)
        return ",".join(f"{value + 0:g}" for value in place)

    def in_file(self, points: Floats) -> Floats:
        found = transform(points, self.to_file)
        return found[..., ::2] if self.flat else found


@dataclass
class Look:
    """What a level file asks for. Textures go by part (wall, floor, ceiling) and map (colour, normal, roughness)."""

    theme: str | None = None
    textures: dict[tuple[str, str], Pixels] = field(default_factory=dict)
    texture_metres: dict[str, float] = field(default_factory=dict)
    written: dict[str, dict[str, Path]] = field(default_factory=dict)  # the files that they came from


@dataclass(eq=False, repr=False)
class Level:
    """Get one from `maze.load`. Its public parts are `name`, `start`, `yaw`, `goals`, `route` and `warnings`."""

    geometry: Geometry
    world: Floats
    graph: WalkGraph
    start_place: int
    goal_places: list[int]
    reading: Reading
    storeys: tuple[float, ...] = (0.0,)  # the height of each floor
    facing: float | None = None
    name: str = ""
    items: list[Item] = field(default_factory=list)
    outline: Any = None  # its walls as a shapely polygon in the world, where those are known exactly
    look: Look = field(default_factory=Look)

    @property
    def start(self) -> Point:
        return as_point(self.graph.positions[self.start_place])

    @property
    def goals(self) -> list[Point]:
        return [as_point(goal) for goal in self.graph.positions[self.goal_places]]

    @cached_property
    def route(self) -> list[Point]:
        """Points from the start, by any keys that are needed, to the nearest goal; empty if there is no way."""
        return [(x, y, z) for x, y, z in self.route_line.tolist()]

    @property
    def warnings(self) -> list[str]:
        return self.reading.warnings

    @cached_property
    def wayfinder(self) -> Wayfinder:
        return Wayfinder(self)

    @cached_property
    def route_line(self) -> Floats:
        return self.wayfinder.route()

    @property
    def route_length(self) -> float:
        return length_of(self.route_line)

    def headroom(self, floor: float) -> float:
        """The metres from a floor to the next storey, or to the top of the walls."""
        above = [storey for storey in self.storeys if storey > floor + 1]
        return max((above[0] - 0.06 if above else float(self.bounds[1, 1])) - floor, 1.0)

    @cached_property
    def yaw(self) -> float:
        """The way to face at the start: down the longest open corridor, unless the file says."""
        if self.facing is not None:
            return self.facing
        yaws = np.linspace(0, 2 * np.pi, 72 if self.graph.weighted else 4, endpoint=False)
        ahead, aside = np.stack([-np.sin(yaws), -np.cos(yaws)], 1), np.stack([np.cos(yaws), -np.sin(yaws)], 1)
        walls = section(self.triangles_near(self.start, 20), self.start[1] + 1)
        shoulders = np.array(self.start[::2]) + np.multiply.outer([-0.28, 0.28], aside)
        room = np.minimum(sight(walls, shoulders, ahead).min(axis=0), 20)
        room[:: len(yaws) // 4] *= 1.5  # a view along the grid looks deliberate
        return float((yaws[np.argmax(room)] + np.pi) % (2 * np.pi) - np.pi)

    @cached_property
    def chunk_bounds(self) -> Floats:
        """Each chunk's least and greatest corner in the world."""
        low, high = self.geometry.bounds[:, 0], self.geometry.bounds[:, 1]
        middle, half = transform((low + high) / 2, self.world), (high - low) / 2 @ np.abs(self.world[:3, :3])
        return np.stack([middle - half, middle + half], axis=1)

    @cached_property
    def bounds(self) -> Floats:
        """The least and greatest corner of all that is visible. World matrices keep boxes along the axes."""
        return np.sort(transform(self.geometry.seen_bounds, self.world), axis=0)

    @cached_property
    def _chunk_edges(self) -> Floats:
        return self.chunk_bounds[:, :, ::2].reshape(-1, 4).T.copy()

    def chunks_near(self, point: Coordinates, reach: float) -> Ints:
        """The chunks that touch a square about the point, at any height."""
        (x0, z0, x1, z1), (x, _, z) = self._chunk_edges, point
        return np.flatnonzero((x0 <= x + reach) & (x1 >= x - reach) & (z0 <= z + reach) & (z1 >= z - reach))

    def triangles_near(self, point: Coordinates, reach: float) -> Floats:
        """The visible triangles of those chunks, in the world."""
        surfaces = [surface for index in self.chunks_near(point, reach) for surface in self.geometry.chunk(index)]
        triangles = [surface.triangles for surface in surfaces if surface.visible]
        return transform(np.concatenate([np.empty((0, 3, 3)), *triangles]), self.world)
