"""Keeps a collider stocked with just the chunks and closed doors that are near the player."""

import math
from collections.abc import Callable

import numpy as np

from maze.arrays import Point
from maze.collision.collider import Collider
from maze.collision.engines import soup
from maze.game.touching import Neighbourhood
from maze.level.level import Level

REACH = 2.5
RESTOCK_AFTER = 1.2  # metres walked


class Surroundings:
    def __init__(self, level: Level) -> None:
        self.collider = Collider()
        self.items = Neighbourhood(level.items)
        self._level = level
        self._chunks: set[int] = set()
        self._doors: set[int] = set()
        self._centre = (math.inf, math.inf)

    def follow(self, position: Point, is_closed: Callable[[int], bool], margin: float = 0.0) -> None:
        """`margin` is for a move that is longer than a tick's."""
        level = self._level
        if math.dist(position[::2], self._centre) + margin > RESTOCK_AFTER:
            self._centre = position[::2]
            wanted = set(level.chunks_near(position, REACH + margin).tolist())
            for index in self._chunks - wanted:
                self.collider.remove(index)
            for index in sorted(wanted - self._chunks):
                triangles = np.concatenate([surface.triangles for surface in level.geometry.chunk(index)])
                self.collider.add(index, soup(triangles), level.world)
            self._chunks = wanted

        doors = {index for index, item in self.items.near(position) if item.kind == "door" and is_closed(index)}
        for index in self._doors - doors:
            self.collider.remove(("door", index))
        for index in doors - self._doors:
            door = level.items[index]
            self.collider.add(("door", index), soup(door.slab(level.headroom(door.position[1]))), door.placing(0))
        self._doors = doors
