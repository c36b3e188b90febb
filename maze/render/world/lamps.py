"""Where the lamps go. Each depends only on its own neighbourhood, so it is the same whenever it is first seen.

The world is ruled into squares, with at most one lamp near each crossing of the lines and a reach that ends before
the next crossing. Any square, called a patch, is thus lit by just the four lamps at its corners.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from types import UnionType
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cachedmethod

from maze.arrays import XZ, Floats, Point, as_point
from maze.layout.items import Item, Sign
from maze.level.plan import storey_of
from maze.render.themes import Colour, Theme
from maze.render.world.terrain import Terrain

PATCH = 7.0
OFFSET = 0.37  # keeps the lines off walls that stand at round coordinates
LAMP_HEIGHT = 2.0
OFF_WALL = 0.3
CLEAR_OF_SIGNS = 0.15
GOAL_LIGHT = (4.2, 3.3, 1.0)
Key = tuple[int, int, int]  # column, row, storey


class Mount(NamedTuple):
    """A spot on a wall, at floor level, and the way that the wall faces."""

    at: Point
    normal: Point


class Lamp(NamedTuple):
    position: Point
    reach: float
    colour: Colour
    seed: int
    mount: Mount | None = None
    fitted: bool = True  # the goal's light has no fitting


def seed_of(key: Key, salt: int = 0) -> int:
    mixed = (key[0] * 73_856_093 ^ key[1] * 19_349_663 ^ (key[2] + 7 * salt) * 83_492_791) * 2_654_435_761
    return mixed >> 16 & 0xFFFFFF


def crossing(column: float, row: float) -> tuple[float, float]:
    return OFFSET + column * PATCH, OFFSET + row * PATCH


def patch_at(x: float, z: float) -> tuple[int, int]:
    return math.floor((x - OFFSET) / PATCH), math.floor((z - OFFSET) / PATCH)


def filed_by_patch(items: Sequence[Item], kind: type[Item] | UnionType) -> dict[tuple[int, int], list[int]]:
    """For each patch, the numbers of the items of one kind that may reach into it."""
    filed = defaultdict(list)
    for index, item in enumerate(items):
        if isinstance(item, kind):
            x0, z0, x1, z1 = item.extent
            (left, top), (right, bottom) = patch_at(x0, z0), patch_at(x1, z1)
            for square in product(range(left, right + 1), range(top, bottom + 1)):
                filed[square].append(index)
    return dict(filed)


class Lamps:
    def __init__(self, terrain: Terrain, theme: Theme) -> None:
        self._terrain, self._theme, self._level = terrain, theme, terrain.level
        self._goals = {
            (*patch_at(x + PATCH / 2, z + PATCH / 2), int(storey_of(self._level, y))): (x, y + 1.3, z)
            for x, y, z in self._level.goals
        }
        self._known: LRUCache[Key, Lamp | None] = LRUCache(4000)
        signs = [item for item in self._level.items if isinstance(item, Sign)]
        self._sign_places = np.array([sign.position for sign in signs]).reshape(-1, 3)
        self._sign_reaches = np.array([sign.size / 2 + CLEAR_OF_SIGNS for sign in signs])

    def around(self, key: Key) -> list[Lamp | None]:
        """The lamps at a patch's four corners."""
        return [self._place((key[0] + right, key[1] + down, key[2])) for down in (0, 1) for right in (0, 1)]

    @cachedmethod(lambda self: self._known)
    def _place(self, key: Key) -> Lamp | None:
        x, z = crossing(key[0], key[1])

        def lamp(position: Point, mount: Mount | None = None) -> Lamp:
            reach = PATCH - max(abs(position[0] - x), abs(position[2] - z))
            return Lamp(position, reach, self._theme.lamp, seed_of(key), mount)

        if key in self._goals:
            dimming = min(1.0, 0.25 + self._theme.lamp[0] / 5)
            return lamp(self._goals[key])._replace(
                colour=as_point([dimming * part for part in GOAL_LIGHT]), fitted=False
            )
        places = self.places(x, z, 3.0, key[2])
        if not len(places):
            return None
        mount = None if self._theme.fitting == "panel" else self.mount(places, x, z, key[2], 0.2)
        if mount is not None:
            (wall_x, floor, wall_z), (out_x, _, out_z) = mount.at, mount.normal
            return lamp((wall_x + out_x * OFF_WALL, floor + LAMP_HEIGHT, wall_z + out_z * OFF_WALL), mount)
        place_x, floor, place_z = places[0].tolist()
        return lamp((place_x, floor + LAMP_HEIGHT + 0.2, place_z))

    def places(self, x: float, z: float, reach: float, storey: int) -> Floats:
        """Spots of a storey's floor with room around them, nearest to a point first."""
        graph, floor = self._level.graph, self._level.storeys[storey]
        near = graph.within((x, 0, z), reach)
        if not self._level.is_grid:
            ends = graph.regions[[self._level.ends.start, *self._level.ends.goals[:8]]]
            near = near[(np.abs(graph.positions[near, 1] - floor) < 0.3) & np.isin(graph.regions[near], ends)]
            costs = graph.links.data[graph.links.indptr[near].clip(0, len(graph.links.data) - 1)]
            near = near[costs <= 1.3 * costs.min(initial=np.inf)][::3]
        places = graph.positions[near]
        return places[np.argsort(np.hypot(places[:, 0] - x, places[:, 2] - z), kind="stable")[:8]]

    def mount(self, places: Floats, x: float, z: float, storey: int, room: float) -> Mount | None:
        """The best spot near a point on the walls that stand closest to these places, and so are in plain sight."""
        walls = self._terrain.walls(x, z, 5.3, storey)
        if not len(walls) or self._terrain.top - places[0, 1] < LAMP_HEIGHT + 0.15:
            return None
        spans = walls[:, 1] - walls[:, 0]
        lengths = np.hypot(*spans.T)
        offsets = places[:, None, XZ] - walls[:, 0]
        along = np.vecdot(offsets, spans) / lengths
        beyond = along - along.clip(0, lengths)
        aside = (offsets[..., 1] * spans[:, 0] - offsets[..., 0] * spans[:, 1]) / lengths
        distances = np.hypot(aside, beyond)
        margins = np.minimum(along, lengths - along)
        good = (
            (distances < distances.min(axis=1, keepdims=True) + 0.009) & (distances < 2.2) & (margins > min(room, 0.2))
        )
        good &= margins > room - 0.3
        best = None
        for place, wall in np.argwhere(good & (lengths > 2 * room)).tolist():
            direction = spans[wall] / lengths[wall]
            at = walls[wall, 0] + direction * min(max(along[place, wall], room), lengths[wall] - room)
            off_centre = max(abs(at[0] - x), abs(at[1] - z))
            if off_centre < 3.2 and (best is None or off_centre < best[0]):
                side = math.copysign(1, aside[place, wall])
                normal = as_point((-direction[1] * side, 0, direction[0] * side))
                mount = Mount(as_point((at[0], places[place, 1], at[1])), normal)
                best = best if self._is_by_a_sign(mount, room) else (off_centre, mount)
        return None if best is None else best[1]

    def _is_by_a_sign(self, mount: Mount, room: float) -> bool:
        return bool((np.linalg.norm(self._sign_places - mount.at, axis=1) < self._sign_reaches + room).any())
