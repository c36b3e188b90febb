"""Keeps a collider stocked with just the chunks of a level that are near the player."""

import math

import numpy as np

from maze.arrays import Point
from maze.collision.collider import Collider
from maze.collision.engines import soup
from maze.level.level import Level

REACH = 6.0
RESTOCK_AFTER = 3.0  # metres walked


class Surroundings:
    def __init__(self, level: Level, position: Point) -> None:
        self.collider = Collider()
        self._level = level
        self._chunks: set[int] = set()
        self._centre = (math.inf, math.inf)
        self.follow(position)

    def follow(self, position: Point) -> None:
        if math.dist(position[::2], self._centre) < RESTOCK_AFTER:
            return
        self._centre = position[::2]
        wanted = set(self._level.chunks_near(position, REACH).tolist())
        for index in self._chunks - wanted:
            self.collider.remove(index)
        for index in sorted(wanted - self._chunks):
            triangles = np.concatenate([surface.triangles for surface in self._level.geometry.chunk(index)])
            self.collider.add(index, soup(triangles), self._level.world)
        self._chunks = wanted
