"""A maze, ready to be walked."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple, cast

import numpy as np
from pyrr import matrix44

from maze.arrays import XZ, Coordinates, Floats, Ints, Point, as_point, length_of, project, transform
from maze.layout.grid import Grid
from maze.layout.items import Item
from maze.layout.layout import Layout, Look, Provenance
from maze.layout.model import Model
from maze.meshing.geometry import Geometry, lifted, section, sight
from maze.meshing.tiles import TileGeometry
from maze.navigation import cells, diagnosis, hazards
from maze.navigation.ends import Settled
from maze.navigation.graph import WalkGraph
from maze.navigation.routes import Routes


class FileSpace(NamedTuple):
    """The coordinates that the user knows: cells, a picture's pixels or a model's units."""

    from_world: Floats
    flat: bool  # whether they leave out the height

    def in_file(self, points: Floats) -> Floats:
        found = project(points, self.from_world)
        return found[..., XZ] if self.flat else found

    def in_world(self, places: Floats) -> Floats:
        return project(lifted(places, 0) if self.flat else places, np.linalg.inv(self.from_world))

    def label(self, point: Coordinates) -> str:
        """A place in the world, as the flags would name it."""
        place = self.in_file(np.array(point)).round(0 if self.flat else 2)
        return ",".join(f"{value + 0:g}" for value in place)


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """Get one from `maze.load`. Its promised parts are `name`, `start`, `yaw`, `goals`, `route` and `warnings`."""

    layout: Layout
    geometry: Geometry
    world: Floats
    graph: WalkGraph
    ends: Settled
    guesses: tuple[str, ...] = ()  # what building it had to settle, beyond the ends
    storeys: tuple[float, ...] = (0.0,)  # the height of each floor
    items: tuple[Item, ...] = ()

    @property
    def name(self) -> str:
        return self.layout.name

    @property
    def intro(self) -> str:
        return self.layout.intro

    @property
    def look(self) -> Look:
        return self.layout.look

    @property
    def provenance(self) -> Provenance:
        return self.layout.provenance

    @property
    def is_grid(self) -> bool:
        return isinstance(self.layout, Grid)

    @property
    def tiles(self) -> TileGeometry:
        """Of a grid."""
        return cast(TileGeometry, self.geometry)

    @cached_property
    def space(self) -> FileSpace:
        from_world = reduce(np.matmul, self.layout.to_file, matrix44.inverse(self.world))
        return FileSpace(from_world, flat=not isinstance(self.layout, Model))

    @property
    def start(self) -> Point:
        return as_point(self.graph.positions[self.ends.start])

    @property
    def goals(self) -> list[Point]:
        return [as_point(goal) for goal in self.graph.positions[self.ends.goals]]

    @cached_property
    def route(self) -> list[Point]:
        """Points from the start, by any keys that are needed, to the nearest goal; empty if there is no way."""
        return [(x, y, z) for x, y, z in self.route_line.tolist()]

    @property
    def warnings(self) -> list[str]:
        return [*map(str, self.layout.doubts), *self.layout.warnings, *self.ends.warnings, *self.guesses]

    @property
    def sure(self) -> bool:
        """False if a person should look at the reading before trusting it. Few draw a maze with no way out."""
        is_blocked_picture = self.layout.backdrop is not None and not self.items and not len(self.route_line)
        return not (self.layout.doubts or self.ends.is_one_of_several or is_blocked_picture)

    @property
    def ignores_hazards(self) -> bool:
        is_too_large = self.is_grid and np.ptp(self.bounds, axis=0)[XZ].prod() > cells.MOST_SURVEYED
        return bool(is_too_large and hazards.fixed(self.items))

    @cached_property
    def routes(self) -> Routes:
        avoided = [] if self.ignores_hazards else hazards.fixed(self.items)
        if not (self.is_grid and avoided):
            return Routes(self.graph, self.ends.start, self.ends.goals, self.items, avoided)
        fine = cells.survey_cells(self.graph, self.triangles_near(self.start, np.inf))
        return Routes(fine, fine.nearest(self.start), [*map(fine.nearest, self.goals)], self.items, avoided)

    def obstacles(self) -> list[str]:
        """Why there is no route, if there is none."""
        bare = Routes(self.graph, self.ends.start, self.ends.goals, (), [])
        return diagnosis.obstacles(self.routes, bare, self.space.label)

    @cached_property
    def route_line(self) -> Floats:
        return self.routes.route()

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
        if isinstance(self.layout, Grid) and self.layout.facing is not None:
            return self.layout.facing
        yaws = np.linspace(0, 2 * np.pi, 4 if self.is_grid else 72, endpoint=False)
        ahead, aside = np.stack([-np.sin(yaws), -np.cos(yaws)], 1), np.stack([np.cos(yaws), -np.sin(yaws)], 1)
        walls = section(self.triangles_near(self.start, 20), self.start[1] + 1)
        shoulders = np.array(self.start[XZ]) + np.multiply.outer([-0.28, 0.28], aside)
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
        return self.chunk_bounds[:, :, XZ].reshape(-1, 4).T.copy()

    def chunks_near(self, point: Coordinates, reach: float) -> Ints:
        """The chunks that touch a square about the point, at any height."""
        (x0, z0, x1, z1), (x, _, z) = self._chunk_edges, point
        return np.flatnonzero((x0 <= x + reach) & (x1 >= x - reach) & (z0 <= z + reach) & (z1 >= z - reach))

    def triangles_near(self, point: Coordinates, reach: float) -> Floats:
        """The visible triangles of those chunks, in the world."""
        surfaces = [surface for index in self.chunks_near(point, reach) for surface in self.geometry.chunk(index)]
        triangles = [surface.triangles for surface in surfaces if surface.visible]
        return transform(np.concatenate([np.empty((0, 3, 3)), *triangles]), self.world)
